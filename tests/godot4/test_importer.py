"""Avatars that go through the editor's importer. With a BoneMap, it renames their bones and replaces their axes."""
import json

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import figures
from avatars import (MILLIMETRE, assert_limbs_follow, assert_on_the_stream, bone_positions, from_corpus, roles_in,
                     serve_capture, write_bone_map)
from fit_checks import serve_standing_person
from gltf import Gltf
from poses import assert_near
from projects import run_editor


def shift_joints(model, **shifts):
    for name, shift in shifts.items():
        parent = next(index for index, node in enumerate(model.json["nodes"])
                      if model.index(name) in node.get("children", []))
        in_parent = np.linalg.solve(model.parsed().worlds()[0, parent, :3, :3], shift)
        model.named(name)["translation"] = (model.named(name)["translation"] + in_parent).tolist()
    return model


def avatar_in_boots():
    """Its ankles are 14 cm above its soles and its toe joints 7 cm. Its spine is curved, and its hips lean."""
    model = figures.avatar(arm_drop=45)
    shift_joints(model, Hips=[0, 0.06, 0], Spine=[0, 0, 0.05], Chest=[0, 0, -0.06], Neck=[0, 0, -0.07])
    joints = model.json.pop("skins")[0]["joints"]
    model.skin([model.json["nodes"][joint]["name"] for joint in joints])
    return model


FILES = {"a_pose": lambda: figures.avatar(arm_drop=45).glb(),
         "unreal_names": lambda: from_corpus("avatars/unreal_names.glb"),
         "boots": lambda: avatar_in_boots().glb()}
SKELETONS = {"a_pose": "Rig/Skeleton3D", "boots": "Rig/Skeleton3D", "unreal_names": "Armature/Skeleton3D"}

SETTINGS = """[remap]
importer="scene"
importer_version=1
type="PackedScene"
[params]
_subresources={{"nodes": {{"PATH:{skeleton}": {{
"retarget/bone_map": Resource("res://{bone_map}"),
"retarget/rest_fixer/fix_silhouette/enable": {fix_silhouette}
}}}}}}
"""


class Imported:
    def __init__(self, project, name, fix_silhouette):
        self.path = project / f"{name}_{fix_silhouette}.glb"
        self.path.write_bytes(FILES[name]())
        self.scene = f"res://{self.path.name}"
        self.bones = roles_in(self.path) | ({"Root": "root"} if name == "unreal_names" else {})
        bone_map = write_bone_map(self.path.with_suffix(".tres"), self.bones)
        self.path.with_suffix(".glb.import").write_text(SETTINGS.format(
            skeleton=SKELETONS[name], bone_map=bone_map.name, fix_silhouette=json.dumps(fix_silhouette)))
        run_editor(project, "--import")


@pytest.fixture(scope="module", params=[(name, fix) for name in ("a_pose", "unreal_names") for fix in (False, True)],
                ids=str)
def imported(project, request):
    return Imported(project, *request.param)


def test_it_is_within_a_millimetre_of_the_stream_of_its_own_rig(engine, stage, real_clips, imported):
    probe = engine.avatar(serve_capture(stage, real_clips, rig=imported.path), scene=imported.scene)
    assert 0.8 < probe.until_tick(0)["motion_scale"] < 0.99, "the importer sets that to the height of the hips"
    assert_on_the_stream(stage, probe, {bone: role for role, bone in imported.bones.items()}, Rotation.identity())


def test_it_points_its_limbs_as_another_rig_does(engine, stage, real_clips, imported):
    places = Gltf.read(imported.path).positions()
    probe = engine.avatar(serve_capture(stage, real_clips, "Boxing_Toes"), scene=imported.scene)
    assert_limbs_follow(stage, probe, {role: role for role in imported.bones},
                        {role: places[bone][0] for role, bone in imported.bones.items()})


@pytest.mark.parametrize("fix_silhouette", [False, True])
def test_it_stands_on_its_soles_with_its_feet_and_trunk_as_they_were_modelled(engine, stage, fix_silhouette):
    imported = Imported(engine.project, "boots", fix_silhouette)
    line = engine.avatar(serve_standing_person(stage), scene=imported.scene).until_tick(0)
    assert line["fit"] == "HUMANOID"
    assert_near([bone_positions(line)[bone][1] for bone in ("LeftFoot", "RightToes")], [0.14, 0.07], MILLIMETRE)
    for bone in ("Hips", "Spine", "Chest", "Neck", "Head", "LeftFoot", "RightToes"):
        assert np.degrees(Rotation.from_quat(line["skinning"][bone]).magnitude()) < 0.1, bone


@pytest.mark.parametrize("shifts, ankle", [({"Hips": [0, -0.2, 0]}, 0.14),
                                           ({"LeftLeg": [0, 0.03, 0], "RightLeg": [0, 0.03, 0]}, 0.17)],
                         ids=["sunk", "shortened"])
def test_a_rest_that_has_moved_since_the_skin_was_bound_still_finds_the_floor(engine, stage, shifts, ankle):
    path = stage.folder / "moved.glb"
    path.write_bytes(shift_joints(avatar_in_boots(), **shifts).glb())
    line = engine.avatar(serve_standing_person(stage), file=str(path)).until_tick(0)
    assert_near(bone_positions(line)["LeftFoot"][1], ankle, MILLIMETRE)


@pytest.mark.parametrize("name", ["mixamo_capoeira", "kenney_character"])
def test_an_fbx_avatar_that_keeps_its_names_is_within_a_millimetre(engine, stage, real_clips, name):
    """The second has controls, and starts in a pose that is not its bind pose."""
    path = engine.project / f"{name}.fbx"
    path.write_bytes(from_corpus(f"fbx/{name}.fbx"))
    run_editor(engine.project, "--import")
    probe = engine.avatar(serve_capture(stage, real_clips, rig=path), scene=f"res://{path.name}")
    assert_on_the_stream(stage, probe)
