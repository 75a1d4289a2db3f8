"""Blender finds the same joints and skin in mocapd's .glb files, within 1 mm, and mocapd in Blender's."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

import gtf
from checks import assert_same_motion, assert_same_paths
from figures import avatar, gtf_scene
from gltf import Gltf
from pictures import SWATCH, bmp, png
from skeletons import ODD
from stages import character, cut
from workshop import BOXING, JUMPS, VICK, needs_corpus

MILLIMETRE = 1e-3


def there_and_back(mocapd, path, textures=0):
    model, rate = Gltf.read(path), round(mocapd.info(path)["rate"])
    frames = np.linspace(0, len(model.times) - 1, 5).astype(int)
    joints, vertices = model.positions(frames / rate), model.skinned(frames / rate)
    result = subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                             Path(__file__).with_name("in_blender.py"), "--", path, *map(str, [rate, *frames])],
                            capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr

    found = json.loads(path.with_name("blender.json").read_text())
    assert sorted(found["joints"]) == sorted(model.joint_names)
    assert_same_paths(found["joints"], joints, MILLIMETRE)
    assert_same_motion(found["vertices"], vertices, MILLIMETRE)
    assert len(found["images"]) == textures and all(width for width, _ in found["images"])

    for name in ("sampled.glb", "separate.gltf"):
        exported = path.with_name(name)
        info, again = mocapd.info(exported), mocapd.export(exported)
        assert (info["frames"], info["rate"]) == (len(model.times), pytest.approx(rate))
        assert sorted(again.joint_names) == sorted(model.joint_names)
        assert len(again.json.get("images", [])) == textures
        assert_same_paths({name: path[frames] for name, path in mocapd.positions(exported).items()}, joints, MILLIMETRE)
        assert_same_motion(again.skinned(frames / rate), vertices, MILLIMETRE)


def test_a_capture_on_the_mannequin(mocapd):
    there_and_back(mocapd, mocapd.convert(JUMPS, "out.glb", "--units", "m", "--in", 1, "--out", 2))


def test_a_playlist_on_an_avatar(mocapd):
    mocapd.file("clips/avatar.glb", avatar(arm_drop=45).glb())
    ada = character(cut(JUMPS.stem, 1, 2), {"clip": BOXING.stem, "in": 11, "out": 12}, rig="avatar")
    there_and_back(mocapd, mocapd.render("show.glb", ada, ["clips", JUMPS.parent]), textures=1)


@pytest.mark.parametrize("name", ["one_joint.bvh", "several_roots.bvh", "names.bvh", "markers.bva"])
def test_odd_skeletons(mocapd, name):
    there_and_back(mocapd, mocapd.convert(mocapd.file(name, ODD[name]), "out.glb"))


def test_a_gtf_model(mocapd):
    mocapd.file("skin.bmp", bmp(SWATCH))
    mocapd.file("prop.png", png(SWATCH[::-1]))
    there_and_back(mocapd, mocapd.convert(mocapd.file("scene.gtf", gtf.write(gtf_scene())), "out.glb"), textures=2)


@needs_corpus
def test_the_real_gtf_model(mocapd):
    there_and_back(mocapd, mocapd.convert(VICK["skinned"], "out.glb", "--units", "m"), textures=1)
