"""A model that gltfpack or Draco has packed plays as the one that they were given, and a damaged one is refused."""
import numpy as np
import pytest

from checks import assert_same_motion, assert_same_points, assert_survived
from gltf_builder import Builder
from packed import COMMANDS, PACKED, draco_of, original
from poses import assert_near

ROUNDING = 4e-3  # Weights, normals and curves are packed into bytes.


def corners(model):
    """A row for each corner of each triangle: its place, its UV, and the place of the next, which gives the winding."""
    part, = model.primitives
    places, uvs, triangles = model.skinned()[0], model.attribute(part, "TEXCOORD_0"), model.triangles(part)
    return np.hstack([places[triangles.ravel()], uvs[triangles.ravel()], places[np.roll(triangles, 1, 1).ravel()]])


def normals(model):
    return np.hstack([model.skinned()[0], model.attribute(model.primitives[0], "NORMAL")])


def meshopt_views(model):
    return [view["extensions"]["EXT_meshopt_compression"] for view in model.json["bufferViews"] if "extensions" in view]


@pytest.fixture
def meshopt():
    return Builder.read(PACKED / "meshopt_filters.glb")


@pytest.fixture
def draco():
    return Builder.read(PACKED / "draco.glb")


@pytest.mark.parametrize("name", [*COMMANDS, "draco.glb"])
def test_it_plays_as_the_original(mocapd, name):
    written, expected = mocapd.export(PACKED / name), original().parsed()
    assert "warning" not in mocapd.log
    assert_same_motion(written.skinned(expected.times), expected.skinned(expected.times), ROUNDING)
    assert_same_points(corners(written), corners(expected), ROUNDING)
    assert_same_points(normals(written), normals(expected), 3 * ROUNDING)
    for curve, weights in expected.curves(expected.times).items():
        assert_near(written.curves(expected.times)[curve], weights, ROUNDING)


def test_the_fixture_has_every_filter(meshopt):
    assert {view.get("filter") for view in meshopt_views(meshopt)} == {None, "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"}


@pytest.mark.parametrize("mode, key, value", [
    *((mode, key, value) for mode in ("ATTRIBUTES", "TRIANGLES")
      for key, value in (("count", 0), ("count", 47), ("count", 2**31 - 2), ("byteStride", 3), ("byteStride", 260),
                         ("byteLength", 20), ("byteLength", 2**30), ("byteOffset", 1), ("buffer", 1), ("buffer", 9),
                         ("mode", "FOLDED"), ("mode", "INDICES"), ("filter", "BLUR"))),
    ("TRIANGLES", "filter", "QUATERNION")])
def test_a_broken_meshopt_view(mocapd, meshopt, mode, key, value):
    next(view for view in meshopt_views(meshopt) if view["mode"] == mode)[key] = value
    mocapd.refusal(mocapd.file("bad.glb", meshopt.glb()))


@pytest.mark.parametrize("size", [1, 8, 20, 100])
def test_draco_data_that_is_cut_short(mocapd, draco, size):
    draco.json["bufferViews"][draco_of(draco)["bufferView"]]["byteLength"] = size
    assert "Draco" in mocapd.refusal(mocapd.file("bad.glb", draco.glb()))


@pytest.mark.parametrize("change", [{"bufferView": 99}, {"bufferView": "x"}, {"attributes": {"POSITION": 99}},
                                    {"attributes": 7}], ids=str)
def test_a_broken_draco_extension(mocapd, draco, change):
    draco_of(draco).update(change)
    mocapd.refusal(mocapd.file("bad.glb", draco.glb()))


def test_a_morph_target_that_does_not_fit_its_draco_mesh(mocapd, draco):
    draco.json["meshes"][0]["primitives"][0]["targets"][0]["POSITION"] = draco.accessor(np.ones((5, 3)))
    assert "morph target" in mocapd.refusal(mocapd.file("bad.glb", draco.glb()))


def test_changed_bytes_are_survived(mocapd, meshopt, draco):
    random = np.random.default_rng(4)
    for model, views in ((meshopt, meshopt_views(meshopt)),
                         (draco, [draco.json["bufferViews"][draco_of(draco)["bufferView"]]] * 10)):
        sound = bytes(model.buffer)
        for view in views:
            model.buffer = bytearray(sound)
            model.buffer[view.get("byteOffset", 0) + random.integers(view["byteLength"])] ^= random.integers(1, 256)
            assert_survived(mocapd, mocapd.file("odd.glb", model.glb()))
