"""Blender finds the same joints and skin in FBX files as mocapd does, within 1 mm, and what mocapd writes is valid."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from checks import assert_same_motion, assert_same_paths
from fbx_scene import raising
from gltf import Gltf
from importing import BAKED, BINARY, FbxWorkshop
from pictures import SWATCH, png
from test_models import UVS, with_sleeve
from test_validator import errors_in  # noqa: F401
from workshop import ASSIMP, needs_corpus

MILLIMETRE = 1e-3
EXPORTS = ["usual.fbx", "z_up_metres.fbx"]
SAMPLES = [BINARY, ASSIMP / "FBX/animation_with_skeleton.fbx"]
FILES = [*EXPORTS, *(path.name for path in SAMPLES), *(pytest.param(path.name, marks=needs_corpus) for path in BAKED)]

# Blender raises one of its morph weights to 0, and leaves behind its three vertices that have no weights.
JOINTS_ONLY = "barbarian.fbx"


def run_in_blender(script, argument):
    result = subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                             Path(__file__).with_name(script), "--", argument],
                            capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    """By an FBX file's name: some `times`, Blender's `result` at those, and the `glb` that mocapd makes of it."""
    mocapd = FbxWorkshop(tmp_path_factory.mktemp("blender"))
    run_in_blender("blender_export.py", mocapd.folder)
    found = {}
    for path in [*(mocapd.folder / name for name in EXPORTS), *SAMPLES, *filter(Path.exists, BAKED)]:
        facts = mocapd.info(path)
        assert facts["warnings"] == []
        found[path.name] = {"file": str(path), "result": str(mocapd.folder / f"{path.stem}.npz"),
                            "times": list(np.linspace(0, facts["frames"] - 1, 9).round() / facts["rate"]),
                            "glb": str(mocapd.convert(path, f"{path.stem}.glb", "--units", "m", "--up", "y"))}
    run_in_blender("blender_import.py", mocapd.file("jobs.json", json.dumps(list(found.values()))))
    return found


@pytest.mark.parametrize("name", FILES)
def test_blender_agrees(jobs, name):
    job = jobs[name]
    model, blender = Gltf.read(Path(job["glb"])), np.load(job["result"])
    assert sorted(model.joint_names) == sorted(blender["names"])
    assert_same_paths(dict(zip(blender["names"], blender["joints"].swapaxes(0, 1))), model.positions(job["times"]),
                      MILLIMETRE)
    if blender["vertices"].size and name != JOINTS_ONLY:
        assert_same_motion(model.skinned(job["times"]), blender["vertices"], MILLIMETRE)


@pytest.mark.parametrize("name", FILES)
def test_real_files_give_valid_gltf(jobs, errors_in, name):  # noqa: F811
    assert errors_in(jobs[name]["glb"]) == []


def test_colours_textures_and_morphs_give_valid_gltf(mocapd, errors_in):  # noqa: F811
    scene, sleeve = with_sleeve(layers=UVS | {"Normals": [(0, 0, 2)] * 4, "Colors": [(1, 0.5, 0, 1)] * 4})
    scene.texture(scene.material("Sleeve"), "skin.png", png(SWATCH))
    scene.morph(scene.blend_shape(sleeve), "smile", {0: (0, 0, 2)})
    raising(scene).keys("smile", "DeformPercent", [0, 1], [0, 100])
    assert errors_in(mocapd.convert(mocapd.save(scene), "out.glb")) == []
