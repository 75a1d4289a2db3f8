"""The avatars and animations that three-vrm is tried with: generated ones, and the corpus's."""
import pytest

import test_vrm
from vrm_figures import body, vrm
from workshop import SHARED

AVATARS = test_vrm.AVATARS | {"no_upper_chest": vrm(body(without=["upperChest"]), seed=6)}
ANIMATIONS = test_vrm.ANIMATIONS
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
