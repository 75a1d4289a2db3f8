"""The avatars and animations that three-vrm is tried with: generated ones, and the corpus's."""
import numpy as np
import pytest

from vrm_figures import OPTIONAL, body, vrm, vrma
from workshop import SHARED

KEYS = np.arange(11) / 10

AVATARS = {
    "version_1": vrm(body()),
    "version_0": vrm(body(legs=0.8), version=0),
    "rest_rotations": vrm(body(legs=1.2), seed=2),
    "child": vrm(body(legs=0.4, arms=0.5)),
    "bent_limbs": vrm(body(bend=0.08), version=0),
    "no_upper_chest": vrm(body(without=["upperChest"]), seed=6),
    "fewest_bones": vrm(body(without=OPTIONAL)),
}
ANIMATIONS = {
    "plain": vrma(body(), KEYS),
    "rest_rotations": vrma(body(legs=1.1, bend=0.03), KEYS, seed=1),
    "fewest_bones": vrma(body(without=OPTIONAL), KEYS, seed=3),
    "one_arm": vrma(body(), KEYS, seed=4, moving=["rightUpperArm"], velocity=None),
}
REAL_AVATARS = ["expressions.vrm", "uv_animation.vrm"]
REAL_ANIMATIONS = ["test.vrma"]


def content_of(name, generated):
    if name in generated:
        return generated[name].glb()
    path = SHARED / "corpus/vrm" / name
    if not path.exists():
        pytest.skip("there is no corpus in ../shared")
    return path.read_bytes()


def add_to_library(stage, avatar, animation):
    """Writes them as the clips `avatar` and `dance`, and returns their paths."""
    paths = stage.folder / "clips/avatar.vrm", stage.folder / "clips/dance.vrma"
    paths[0].write_bytes(content_of(avatar, AVATARS))
    paths[1].write_bytes(content_of(animation, ANIMATIONS))
    return paths
