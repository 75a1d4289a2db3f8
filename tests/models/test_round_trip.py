"""A clip that is written as .glb has the same poses there, and is the same clip when read back."""
import importlib

import numpy as np
import pytest

import bvh
from checks import assert_same_motion, assert_same_paths
from figures import avatar
from gltf import Gltf
from poses import assert_near
from skeletons import ODD, PEOPLE, bvh_of, chain
from workshop import BOXING, CORPUS, JUMPS, SHARED, short_name


def assert_comes_back(mocapd, clip):
    written = mocapd.convert(clip, "out.glb")
    before, after = mocapd.info(clip), mocapd.info(written)
    assert (after["frames"], after["rate"]) == (before["frames"], pytest.approx(before["rate"], rel=1e-6))
    for found, expected in zip(after["joints"], before["joints"], strict=True):
        for key in ("name", "parent"):
            assert found[key] == expected[key]
        assert found["end_site"] == (expected["end_site"] and pytest.approx(expected["end_site"], rel=1e-5, abs=1e-6))
    assert after["humanoid"]["map"] == before["humanoid"]["map"]
    model = Gltf.read(written)
    assert model.joint_names == [joint["name"] for joint in before["joints"]]
    assert_near(model.times, np.arange(before["frames"]) / before["rate"])
    return written


@pytest.mark.parametrize("name", PEOPLE | ODD)
def test_generated_clips(mocapd, name):
    clip = mocapd.file(name, (PEOPLE | ODD)[name])
    written, expected = assert_comes_back(mocapd, clip), mocapd.positions(clip)
    tolerance = 1e-4 * max(1, abs(np.array(list(expected.values()))).max())
    assert_same_paths(mocapd.positions(written), expected, tolerance)
    assert_same_paths(expected, Gltf.read(written).positions(Gltf.read(written).times), tolerance)


@pytest.mark.parametrize("clip", [JUMPS, BOXING], ids=short_name)
def test_real_clips(mocapd, clip):
    written, original = assert_comes_back(mocapd, clip), bvh.read(clip)
    again, model = bvh.read(mocapd.convert(written, "again.bvh")), Gltf.read(written)
    assert [joint.channels[-3:] for joint in again.joints] == [joint.channels[-3:] for joint in original.joints]
    for frame in (0, 100, len(original.rows) - 1):
        positions, rotations = bvh.world_pose(original.joints, original.rows[frame])
        worlds = model.worlds(model.times[[frame]])[0, model.joints]
        assert_near(worlds[:, :3, 3], positions, 1e-3)
        assert_near(worlds[:, :3, :3], rotations)
        assert_near(bvh.world_pose(again.joints, again.rows[frame])[0], positions, 1e-2)


@pytest.mark.parametrize("clip", CORPUS, ids=[short_name(path) for path in CORPUS])
def test_the_corpus(mocapd, monkeypatch, clip):
    monkeypatch.syspath_prepend(SHARED / "tools")
    expected = importlib.import_module("reference").read(clip)
    model = Gltf.read(assert_comes_back(mocapd, clip))
    frames = [0, len(expected.positions) // 2, -1]
    assert_same_paths(dict(zip(expected.names, expected.positions[frames].swapaxes(0, 1))),
                      model.positions(model.times[frames]), 1e-4 * expected.size)


@pytest.mark.parametrize("rate, frames", [(29.97, 3000), (0.5, 3), (1000, 5000), (60, 36001), (23.976, 2), (77, 1)])
def test_rates_and_lengths(mocapd, rate, frames):
    assert_comes_back(mocapd, mocapd.file("clip.bvh", bvh_of(chain("Only"), frames, 1 / rate)))


def test_a_clip_that_never_moves_keeps_its_frames(mocapd):
    still = "ROOT a { OFFSET 0 0 0 CHANNELS 1 Xrotation } MOTION Frames: 4 Frame Time: 0.04\n0\n0\n0\n0\n"
    assert_comes_back(mocapd, mocapd.file("still.bvh", still))


def test_units_and_axes_are_kept_with_a_warning_unless_converted(mocapd):
    metres = mocapd.positions(mocapd.file("metres.bvh", PEOPLE["t_pose.bvh"]))["Hips"]
    for name, options in (("centimetres.bvh", ("--units", "m")), ("z_up.bvh", ("--up", "y"))):
        clip = mocapd.file(name, PEOPLE[name])
        kept = mocapd.convert(clip, "kept.glb")
        assert "warning" in mocapd.log and " ".join(options) in mocapd.log
        for source in (clip, kept):
            model = mocapd.export(source, *options)
            assert "warning" not in mocapd.log
            assert_near(model.positions(model.times)["Hips"], metres)


@pytest.mark.parametrize("name", ["t_pose.bvh", "centimetres.bvh", "z_up.bvh"])
def test_the_skin_comes_back_and_follows_a_change_of_units(mocapd, name):
    first = mocapd.convert(mocapd.file(name, PEOPLE[name]), "first.glb")
    before = Gltf.read(first)
    options = "--clip-units", "m", "--units", "cm"
    assert_same_motion(mocapd.export(first, *options).skinned([0, 0.1]) / 100, before.skinned([0, 0.1]), 1e-3)


def test_a_model_follows_a_change_of_axes(mocapd):
    model = avatar().keys("Spine", "translation", [0, 1], [[0, 0, 0], [10, 20, 30]])
    x, y, z = model.parsed().skinned([0, 1]).T
    written = mocapd.export(mocapd.file("avatar.glb", model.glb()), "--up", "z")
    assert_same_motion(written.skinned([0, 1]), np.array([x, -z, y]).T)
