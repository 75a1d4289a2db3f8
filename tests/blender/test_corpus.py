"""Other people's avatars, through Blender's own importers. CI leaves them out, to stay quick."""
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import avatars
from gltf_builder import Builder
from programs import ROOT

CORPUS = Path(os.environ.get("MOCAPD_CORPUS", ROOT.parent / "shared/corpus"))
HUMANOIDS = ["avatars/unreal_names.glb", "fbx/cmu_85_04.fbx", "fbx/kenney_character.fbx", "fbx/mixamo_capoeira.fbx"]


@pytest.fixture(autouse=True)
def needs_corpus(pytestconfig):
    if not pytestconfig.getoption("extension") and "MOCAPD_CORPUS" not in os.environ:
        pytest.skip("it needs --extension or MOCAPD_CORPUS")
    if not CORPUS.is_dir():
        pytest.skip("../shared/corpus is absent")


def load(blender, stage, name, **options):
    path = shutil.copy(CORPUS / name, stage.folder / f"clips/hero{Path(name).suffix}")
    blender.run(f"import_avatar({str(path)!r}, **{options!r}); pick()")


@pytest.mark.parametrize("name", HUMANOIDS)
def test_a_capture_that_the_server_fits_to_the_avatar(blender, stage, name):
    load(blender, stage, name)
    client = avatars.connect(blender, stage, rig="hero")
    for time in (2, 13.77):
        avatars.until_on_joints(blender, stage.frame_at(client, time))
    assert blender.get("update()").endswith("ada drives hero by name")


@pytest.mark.parametrize("name", HUMANOIDS)
def test_a_capture_that_the_add_on_fits_to_the_avatar(blender, stage, name):
    load(blender, stage, name)
    avatars.assert_limbs_point_as_joints(blender, stage.frame_at(avatars.connect(blender, stage), 13.77))


def test_the_add_on_turns_limbs_and_fingers_as_the_server_does(blender, stage):
    load(blender, stage, "avatars/unreal_names.glb")
    shutil.copy(CORPUS / "fbx/mixamo_capoeira.fbx", stage.folder / "clips")
    results = []
    for rig in ("hero", "mixamo_capoeira"):
        avatars.until_tick(blender, stage.frame_at(avatars.connect(blender, stage, "mixamo_capoeira", rig=rig), 1.5))
        results.append(avatars.matrices(blender))
        blender.run("bpy.ops.mocapd.disconnect()")
    served, ours = results
    for bone, name in blender.get("links()").items():
        # The server also lifts toes off the floor, and straightens the tips of fingers.
        if not bone.endswith(("Toes", "Distal")):
            assert np.degrees(avatars.turn_between(served[name], ours[name]).magnitude()) < 1, name
    assert np.linalg.norm(served["pelvis"][:3, 3] - ours["pelvis"][:3, 3]) < 0.02


@pytest.mark.parametrize("is_oriented", [False, True])
@pytest.mark.parametrize("name", ["barbarian", "kenney_character", "mixamo_capoeira"])
def test_a_files_own_animation_turns_each_bone_as_blender_plays_it(blender, stage, name, is_oriented):
    load(blender, stage, f"fbx/{name}.fbx", anim_offset=0, automatic_bone_orientation=is_oriented)
    blender.run("bpy.context.scene.frame_set(12)")
    played = avatars.matrices(blender)
    blender.run("bpy.context.scene.frame_set(5)")
    frame = stage.frame_at(avatars.connect(blender, stage, "hero"), 12 / blender.get("bpy.context.scene.render.fps"))
    avatars.until_on_joints(blender, frame)
    for bone, matrix in avatars.matrices(blender).items():
        assert np.degrees(avatars.turn_between(played[bone], matrix).magnitude()) < 0.5, bone


def test_a_vrm(blender, stage):
    """It has no skin, and without one Blender's glTF importer makes no armature."""
    shutil.copy(CORPUS / "vrm/expressions.vrm", stage.folder / "clips/avatar.vrm")
    shutil.copy(CORPUS / "vrm/test.vrma", stage.folder / "clips")
    model = Builder.read(CORPUS / "vrm/expressions.vrm")
    bones = model.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].values()
    model.skin(model.json["nodes"][bone["node"]]["name"] for bone in bones)
    avatars.load(blender, stage, model)
    assert len(blender.get("links()")) == 22
    avatars.until_on_joints(blender, stage.frame_at(avatars.connect(blender, stage, "test", rig="avatar"), 1))
    assert blender.get("update()").endswith("No shape key for blink, happy")  # They only move its textures.
