"""A VRMA animation plays on a VRM avatar in `mocapd render` as it does in three-vrm, on every frame."""
import numpy as np
import pytest

from avatars import ANIMATIONS, AVATARS, REAL_ANIMATIONS, REAL_AVATARS, add_to_library
from checks import assert_same_motion
from gltf import Gltf
from poses import assert_near
from programs import run
from stages import character, cut
from three_vrm import MOST_METRES, assert_bones_are_at
from vrm_figures import EXPRESSIONS


@pytest.fixture
def play(stage, three_vrm):
    def by_both(avatar, animation):
        """What mocapd wrote, and three-vrm's pose at each of its frames."""
        files = add_to_library(stage, avatar, animation)
        run("mocapd", "render", "--config", stage.write(character(cut("dance"), rig="avatar")), stage.folder / "a.glb")
        written = Gltf.read(stage.folder / "a.glb")
        assert len(written.times) >= 60
        return written, three_vrm.play(*files, written.times)
    return by_both


@pytest.mark.parametrize("avatar", [*AVATARS, *REAL_AVATARS])
@pytest.mark.parametrize("animation", [*ANIMATIONS, *REAL_ANIMATIONS])
def test_bones(play, avatar, animation):
    written, poses = play(avatar, animation)
    # The joints that mocapd writes rest with no rotation, so a joint's rotation is its turn.
    for joints, pose in zip(written.worlds(written.times)[:, written.joints], poses, strict=True):
        assert_bones_are_at(pose["bones"], dict(zip(written.joint_names, joints[:, :3, 3])),
                            dict(zip(written.joint_names, joints[:, :3, :3])))


@pytest.mark.parametrize("avatar", ["alike", "version_0", "rest_rotations"])
@pytest.mark.parametrize("animation", ["rest_rotations", *REAL_ANIMATIONS])
def test_expressions_and_the_face_that_they_move(play, avatar, animation):
    written, poses = play(avatar, animation)
    curves = written.curves(written.times)
    assert np.ptp(curves["happy"]) > 0.5
    for name in EXPRESSIONS:
        assert_near(curves[name], [pose["expressions"][name] for pose in poses])
    assert_same_motion(written.skinned(written.times), np.array([pose["vertices"] for pose in poses]), MOST_METRES)
