"""A glTF file's textures, UVs and colours look the same in the model that mocapd writes."""
import numpy as np
import pytest

from checks import assert_same_points
from figures import gltf_tube
from pictures import SWATCH, read_png, webp
from poses import assert_near


@pytest.fixture
def model():
    return gltf_tube()


def texture_use(model):
    return model.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]


def add_attribute(model, name, values, **storage):
    model.json["meshes"][0]["primitives"][0]["attributes"][name] = model.accessor(values, **storage)


def attribute_of(model, name):
    return model.attribute(model.primitives[0], name)


def export(mocapd, model):
    return mocapd.export(mocapd.file("model.glb", model.glb()))


@pytest.mark.parametrize("transform, expected", [
    ({"offset": [0.25, 0.5], "scale": [2, -3]}, lambda u, v: [0.25 + 2 * u, 0.5 - 3 * v]),
    ({"rotation": np.pi / 2}, lambda u, v: [v, -u]),
    ({"offset": [0, 1], "rotation": np.pi / 2, "scale": [0.5, 4]}, lambda u, v: [4 * v, 1 - u / 2]),
], ids=["shifted", "turned", "both"])
def test_a_texture_transform_goes_into_the_uvs(mocapd, model, transform, expected):
    written = export(mocapd, model.extend(texture_use(model), "KHR_texture_transform", **transform))
    assert texture_use(written).keys() <= {"index", "texCoord"} and not texture_use(written).get("texCoord")
    assert_near(attribute_of(written, "TEXCOORD_0").T, expected(*attribute_of(written, "POSITION").T[:2] / 2))


@pytest.mark.parametrize("by_transform", [False, True])
def test_a_texture_has_the_set_of_uvs_that_it_names(mocapd, model, by_transform):
    add_attribute(model, "TEXCOORD_1", attribute_of(model.parsed(), "POSITION")[:, 1:])
    if by_transform:
        model.extend(texture_use(model), "KHR_texture_transform", texCoord=1)
    else:
        texture_use(model)["texCoord"] = 1
    written = export(mocapd, model)
    assert not texture_use(written).get("texCoord")
    assert_near(attribute_of(written, "TEXCOORD_0"), attribute_of(written, "POSITION")[:, 1:])


@pytest.mark.parametrize("width, storage", [(3, {}), (4, {}), (4, {"kind": "u1", "normalized": True}),
                                            (4, {"kind": "<u2", "normalized": True})], ids=str)
def test_vertex_colours_are_kept(mocapd, model, width, storage):
    points = attribute_of(model.parsed(), "POSITION")
    colours = np.ones((len(points), 4))
    colours[:, :width] = np.random.default_rng(6).integers(0, 256, (len(points), width)) / 255
    add_attribute(model, "COLOR_0", colours[:, :width], **storage)
    written = export(mocapd, model)
    assert_same_points(np.hstack([attribute_of(written, "POSITION"), attribute_of(written, "COLOR_0")]),
                       np.hstack([points, colours]))


def test_the_cutoff_and_the_sampler_are_kept(mocapd, model):
    sampler = {"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9986}
    model.json["materials"][0] |= {"alphaMode": "MASK", "alphaCutoff": 0.1}
    model.json["textures"][0]["sampler"] = model.add("samplers", **sampler)
    written = export(mocapd, model).json
    assert written["materials"][0]["alphaMode"] == "MASK"
    assert written["materials"][0]["alphaCutoff"] == pytest.approx(0.1)
    assert written["samplers"][written["textures"][0]["sampler"]] == sampler


def with_webp(model, data):
    texture = model.json["textures"][0] = {}
    model.json["extensionsRequired"] = ["EXT_texture_webp"]
    return model.extend(texture, "EXT_texture_webp",
                        source=model.add("images", bufferView=model.view(data), mimeType="image/webp"))


def test_a_webp_texture_is_written_as_png(mocapd, model):
    written = export(mocapd, with_webp(model, webp(SWATCH)))
    assert (read_png(written.texture(written.primitives[0])) == SWATCH).all()


def test_a_damaged_webp_texture_is_a_warning(mocapd, model):
    written = export(mocapd, with_webp(model, webp(SWATCH)[:-20]))
    assert written.texture(written.primitives[0]) is None and "warning" in mocapd.log
