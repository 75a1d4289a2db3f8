"""Blender's own human rig, with its face and fingers, as each of its three exports."""
import subprocess
from pathlib import Path

import numpy as np
import pytest

from moves import bvh, cycle
from skeletons import person

EXPORTS = {"metarig": "", "default": "DEF-", "deform_only": "DEF-"}  # With the prefix of the bones that deform.


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rigify")
    result = subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                             Path(__file__).with_name("make_rigify.py"), "--", folder],
                            capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout + result.stderr
    return folder


@pytest.mark.parametrize("export, prefix", EXPORTS.items())
def test_the_bones_that_deform_are_mapped(studio, exports, export, prefix):
    found = studio.info(studio.add("rig.glb", exports / f"{export}.glb"))["humanoid"]["map"]
    expected = {"Hips": "spine", "Neck": "spine.004", "Head": "spine.006", "LeftUpperLeg": "thigh.L",
                "LeftLowerLeg": "shin.L", "LeftFoot": "foot.L", "RightToes": "toe.R", "LeftShoulder": "shoulder.L",
                "RightUpperArm": "upper_arm.R", "RightLowerArm": "forearm.R", "RightHand": "hand.R"}
    assert {bone: found.get(bone) for bone in expected} == {bone: prefix + name for bone, name in expected.items()}


@pytest.mark.parametrize("export, prefix", EXPORTS.items())
def test_all_of_the_skin_walks_and_the_face_turns_with_the_head(studio, exports, export, prefix):
    poses = [pose | {"Hips": (0, 0, 0), "Chest": (0, 0, 0), "Head": (0, 50, 0)} for pose in cycle(person())]
    clip = studio.add("walk.bvh", bvh(person(), poses))
    shown = studio.render(clip, seconds=2, rate=30, rig=studio.add("rig.glb", exports / f"{export}.glb"))
    skin = shown.skin()
    travel = skin[60] - skin[30]
    assert travel[:, 2].min() > 1 and np.ptp(travel, axis=0).max() < 0.002
    assert -0.01 < skin[..., 1].min() < 0.02
    assert np.ptp(shown.bend(*(prefix + name for name in ("thigh.L", "shin.L", "foot.L")))) == pytest.approx(44, abs=2)
    for joint in ("spine.006", "nose", "ear.L", "chin", "lid.T.R"):
        assert np.allclose(np.degrees(shown.turn(prefix + joint).as_rotvec()), [0, 50, 0], atol=2), joint
