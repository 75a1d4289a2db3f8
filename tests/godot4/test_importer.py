"""Avatars that go through the editor's importer. With a BoneMap, it renames their bones and replaces their axes."""
import json

import pytest
from scipy.spatial.transform import Rotation

import figures
from avatars import assert_limbs_follow, assert_on_the_stream, from_corpus, roles_in, serve_capture, write_bone_map
from gltf import Gltf
from projects import run_editor

FILES = {"a_pose": lambda: figures.avatar(arm_drop=45).glb(),
         "unreal_names": lambda: from_corpus("avatars/unreal_names.glb")}
SKELETONS = {"a_pose": "Rig/Skeleton3D", "unreal_names": "Armature/Skeleton3D"}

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


@pytest.fixture(scope="module", params=[(name, fix) for name in FILES for fix in (False, True)], ids=str)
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


@pytest.mark.parametrize("name", ["mixamo_capoeira", "kenney_character"])
def test_an_fbx_avatar_that_keeps_its_names_is_within_a_millimetre(engine, stage, real_clips, name):
    """The second has controls, and starts in a pose that is not its bind pose."""
    path = engine.project / f"{name}.fbx"
    path.write_bytes(from_corpus(f"fbx/{name}.fbx"))
    run_editor(engine.project, "--import")
    probe = engine.avatar(serve_capture(stage, real_clips, rig=path), scene=f"res://{path.name}")
    assert_on_the_stream(stage, probe)
