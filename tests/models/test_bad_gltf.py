"""A bad glTF file is refused, with the byte at fault where it has one."""
import struct

import numpy as np
import pytest

from checks import assert_survived
from figures import bending, gltf_tube
from workshop import ASSIMP

PRIMITIVE = "meshes/0/primitives/0"
SAMPLER = "animations/0/samplers/1"


def at(model, path):
    value = model.json
    for key in filter(None, path.split("/")):
        value = value[int(key) if key.isdigit() else key]
    return value


def put(model, path, value):
    holder, _, key = path.rpartition("/")
    at(model, holder)[int(key) if key.isdigit() else key] = value


@pytest.fixture
def model():
    return bending(gltf_tube())


@pytest.mark.parametrize("suffix", ["glb", "gltf"])
@pytest.mark.parametrize("accessor, offset, data", [
    (f"{PRIMITIVE}/indices", 10, struct.pack("<H", 28)),
    (f"{PRIMITIVE}/attributes/JOINTS_0", 8, b"\3"),
    (f"{PRIMITIVE}/attributes/WEIGHTS_0", 16, struct.pack("<f", np.nan)),
    (f"{PRIMITIVE}/attributes/POSITION", 24, struct.pack("<f", np.inf)),
    ("skins/0/inverseBindMatrices", 64, struct.pack("<f", np.nan)),
    (f"{SAMPLER}/input", 8, struct.pack("<f", 0.05)),
    (f"{SAMPLER}/input", 8, struct.pack("<f", np.nan)),
    (f"{SAMPLER}/output", 16, struct.pack("<f", np.nan)),
], ids=["index", "joint", "weight", "vertex", "bind", "time_goes_back", "time", "key"])
def test_a_value_out_of_range(mocapd, model, suffix, accessor, offset, data):
    byte = model.start_of(at(model, accessor)) + offset
    model.buffer[byte:byte + len(data)] = data
    content = getattr(model, suffix)()
    start = len(content) - len(model.buffer) if suffix == "glb" else 0
    assert mocapd.refused_byte(mocapd.file(f"bad.{suffix}", content)) == start + byte


def test_a_sparse_index_out_of_range(mocapd):
    model = gltf_tube().keys("Base", "translation", [0, 1], [[0, 0, 0], [1, 1, 1]], sparse=True)
    byte = model.json["bufferViews"][-2]["byteOffset"]
    model.buffer[byte] = 2
    assert mocapd.refused_byte(mocapd.file("bad.gltf", model.gltf())) == byte


@pytest.mark.parametrize("size", [0, 3, 11, 19, 100, -2000, -1])
def test_a_truncated_glb_file(mocapd, model, size):
    data = model.glb()[:size]
    assert mocapd.refused_byte(mocapd.file("bad.glb", data)) in (0, 8, len(data))


def test_truncated_json(mocapd, model):
    assert "line 1, column 201" in mocapd.refusal(mocapd.file("bad.gltf", model.gltf()[:200]))


def test_a_truncated_buffer(mocapd, model):
    mocapd.file("model.bin", model.buffer[:100])
    assert "100" in mocapd.refusal(mocapd.file("bad.gltf", model.gltf("model.bin"))).replace(str(mocapd.folder), "")


@pytest.mark.parametrize("field", ["file", "json", "buffer"])
def test_a_length_beyond_the_glb_file(mocapd, model, field):
    data = bytearray(model.glb())
    byte = {"file": 8, "json": 12, "buffer": len(data) - len(model.buffer) - 8}[field]
    struct.pack_into("<I", data, byte, 0xfffffff0)
    assert mocapd.refused_byte(mocapd.file("bad.glb", data)) in (byte, len(data))


@pytest.mark.parametrize("count", [1000, 2**31 - 1, 2**62])
@pytest.mark.parametrize("accessor", [f"{PRIMITIVE}/indices", f"{PRIMITIVE}/attributes/POSITION", f"{SAMPLER}/input",
                                      "skins/0/inverseBindMatrices"])
def test_a_count_beyond_its_view(mocapd, model, accessor, count):
    index = at(model, accessor)
    model.json["accessors"][index]["count"] = count
    assert mocapd.refused_byte(mocapd.file("bad.gltf", model.gltf())) == model.start_of(index)


@pytest.mark.parametrize("count", [40_000_000, 2**31 - 1])
@pytest.mark.parametrize("accessor", [f"{PRIMITIVE}/attributes/POSITION", f"{PRIMITIVE}/attributes/WEIGHTS_0",
                                      f"{SAMPLER}/input", f"{SAMPLER}/output"])
def test_a_great_count_of_zeros_that_take_no_room(mocapd, model, accessor, count):
    entry = model.json["accessors"][at(model, accessor)]
    entry["count"] = count
    del entry["bufferView"]
    mocapd.refusal(mocapd.file("bad.glb", model.glb()))


@pytest.mark.parametrize("path, value", [
    ("nodes/0/children/0", 99), ("nodes/0/children/0", -1), ("nodes/4/children", [0]), ("nodes/4/children", [4]),
    ("nodes/0/children", [1, 2]), ("nodes/5/mesh", 99), ("nodes/5/skin", 99), ("nodes/1/rotation", [0, 0, 0, 0]),
    ("nodes/1/translation", [1e300, 0, 0]), ("nodes/1/translation", [1, 2]), ("nodes/0/matrix", [1, 2, 3]),
    ("skins/0/joints/1", 99), ("skins/0/joints/1", -1), ("skins/0/joints", [1, 2, 3, 4]),
    ("skins/0/inverseBindMatrices", 99), ("skins/0/inverseBindMatrices", 1),
    (f"{PRIMITIVE}/indices", 99), (f"{PRIMITIVE}/material", 99), (f"{PRIMITIVE}/attributes/POSITION", 99),
    (f"{PRIMITIVE}/attributes/POSITION", 0), (f"{PRIMITIVE}/attributes/WEIGHTS_0", 9),
    (f"{SAMPLER}/input", 99), (f"{SAMPLER}/output", 99), (f"{SAMPLER}/output", 4), (f"{SAMPLER}/output", 7),
    (f"{SAMPLER}/interpolation", "CUBICSPLINE"), (f"{SAMPLER}/interpolation", "WOBBLY"),
    ("animations/0/channels/0/sampler", 99), ("animations/0/channels/0/target/node", 99),
    ("accessors/1/bufferView", 99), ("accessors/1/byteOffset", 2**40), ("accessors/1/componentType", 5124),
    ("accessors/6/count", 0), ("bufferViews/1/buffer", 99), ("bufferViews/1/byteOffset", 2**63),
    ("bufferViews/1/byteLength", 2**40), ("bufferViews/1/byteStride", 4), ("bufferViews/1/byteStride", 252),
    ("buffers", [{"byteLength": 2**40}]), ("asset/version", "1.0"),
], ids=str)
def test_a_broken_structure(mocapd, model, path, value):
    put(model, path, value)
    mocapd.refusal(mocapd.file("bad.glb", model.glb()))


def test_a_required_extension_that_is_unknown_is_named(mocapd, model):
    model.extend(model.json, "ACME_folding").json["extensionsRequired"] = ["ACME_folding"]
    assert "ACME_folding" in mocapd.refusal(mocapd.file("bad.glb", model.glb()))
    del model.json["extensionsRequired"]
    assert mocapd.info(mocapd.file("optional.glb", model.glb()))["frames"] == 5


@pytest.mark.parametrize("extras", [{"rate": 0}, {"rate": -1}, {"rate": 1e300}, {"rate": "x"}, {"order": "XXQ"},
                                    {"metres_per_unit": -1}, {"end_site": [1]}, {"end_site": [1e300, 0, "x"]}, 7],
                         ids=str)
def test_nonsense_in_our_extras_is_survived(mocapd, model, extras):
    for holder in ("asset", "animations/0", "nodes/3"):
        put(model, f"{holder}/extras", {"mocapd": extras})
    assert_survived(mocapd, mocapd.file("odd.glb", model.glb()))


def test_keys_too_far_apart_to_sample(mocapd):
    mocapd.refusal(mocapd.file("bad.glb", bending(gltf_tube(), [0, 0.0371, 1e9]).glb()))


def test_deep_json(mocapd, model):
    nested = model.gltf()[:-1] + b',"extras":' + b"[" * 100_000 + b"]" * 100_000 + b"}"
    assert "64" in mocapd.refusal(mocapd.file("bad.gltf", nested))


def test_a_very_long_chain_of_nodes(mocapd, model):
    model.named("Tip")["children"] = [6]
    model.json["nodes"] += [{"children": [index + 1]} for index in range(6, 60_000)] + [{}]
    model.json["skins"][0] = {"joints": [1, 2, 60_000]}
    assert_survived(mocapd, mocapd.file("long.glb", model.glb()))


def test_assimps_samples_sound_and_broken(mocapd):
    paths = [path for path in ASSIMP.glob("glTF*/**/*") if path.suffix in (".gltf", ".glb")]
    assert paths
    for path in paths:
        assert_survived(mocapd, path)
