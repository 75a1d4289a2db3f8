"""mocapd finds the same joints and vertices in a glTF file as the specification gives."""
import base64

import numpy as np
import pytest

from checks import assert_same_motion, assert_same_paths
from figures import FACES, TETRAHEDRON, avatar, bending, gltf_tube, turn
from gltf_builder import Builder
from pictures import SWATCH, bmp, png, read_png
from poses import assert_near

FIVE_KEYS = np.arange(5) / 10
SIXTY_HERTZ = np.arange(25) / 60


@pytest.fixture
def check(mocapd):
    def plays_at(model, times, skin=True):
        path, expected = mocapd.file("model.glb", model.glb()), model.parsed()
        info = mocapd.info(path)
        assert info["frames"] == len(times) and info["rate"] == pytest.approx(1 / (times[1] - times[0]), rel=1e-5)
        assert_same_paths(mocapd.positions(path), expected.positions(times))
        if skin:
            assert_same_motion(mocapd.export(path).skinned(times - times[0]), expected.skinned(times))
        return info
    return plays_at


def test_a_pose_worked_by_hand(mocapd):
    model = gltf_tube().keys("Middle", "rotation", [0, 1], turn("z", [0, 90]))
    path = mocapd.file("model.glb", model.glb())
    assert_near(mocapd.positions(path)["Top"], [[0, 1, 0], [-0.5, 0.5, 0]])
    assert_near(model.parsed().positions([0.5])["Top"], [[-0.5 ** 1.5, 0.5 + 0.5 ** 1.5, 0]])
    info = mocapd.info(path)
    assert [(joint["name"], joint["parent"], joint["end_site"]) for joint in info["joints"]] == [
        ("Base", None, None), ("Middle", "Base", None), ("Top", "Middle", [0, 0.5, 0])]
    assert info["detected"]["metres_per_unit"] == 1


@pytest.mark.parametrize("times", [FIVE_KEYS, FIVE_KEYS + 7, np.arange(1, 6) / 24, np.arange(9) * 1001 / 30000,
                                   np.arange(9) / 240], ids=["10", "late", "24", "29.97", "240"])
def test_linear_keys_on_a_grid_are_frames(check, times):
    check(bending(gltf_tube(), times), times)


def test_channels_with_different_keys_of_one_grid(check):
    check(bending(gltf_tube()).keys("Top", "rotation", [0.1, 0.3], turn("y", [10, 80])), FIVE_KEYS)


def test_irregular_keys_are_sampled_at_60_hertz(check):
    check(bending(gltf_tube(), [0, 0.0371, 0.1618, 0.2903, 0.4]), SIXTY_HERTZ)


def test_step_keys(check):
    check(bending(gltf_tube(), interpolation="STEP"), SIXTY_HERTZ)


def test_fast_step_keys_are_frames(check):
    check(bending(gltf_tube(), np.arange(6) / 120, "STEP"), np.arange(6) / 120)


def test_step_keys_that_never_change_leave_the_rate_alone(check):
    check(bending(gltf_tube()).keys("Top", "rotation", [0, 0.4], turn("y", [30, 30]), "STEP"), FIVE_KEYS)


@pytest.mark.parametrize("rise", [1, 0], ids=["moving", "only_tangents"])
def test_cubic_keys(check, rise):
    random, model = np.random.default_rng(2), gltf_tube()
    for node, path, points in (("Base", "translation", np.eye(3) * rise),
                               ("Middle", "rotation", np.array(turn("z", np.array([0, 50, -20]) * rise)))):
        arriving, leaving = random.uniform(-2, 2, (2, *points.shape))
        model.keys(node, path, [0, 0.2, 0.4], np.stack([arriving, points, leaving], 1).reshape(9, -1), "CUBICSPLINE")
    check(model, SIXTY_HERTZ)


def test_rotations_take_the_short_way(check):
    keys = np.array(turn("z", [0, 100, 170])) * [[1], [-1], [1]]
    check(gltf_tube().keys("Middle", "rotation", [0, 0.1618, 0.4], keys), SIXTY_HERTZ)


RESTS = {
    "rotations": {"Base": {"rotation": turn("y", 70)}, "Middle": {"rotation": turn("xz", [30, 60])},
                  "Top": {"rotation": turn("x", 180)}},
    "above": {"Stand": {"rotation": turn("x", -90), "translation": [1, 2, 3], "scale": [0.5] * 3}},
    "scales": {"Base": {"scale": [2] * 3}, "Middle": {"scale": [0.3] * 3, "rotation": turn("x", 40)}},
    "matrix": {"Stand": {"matrix": [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 0, 3, 1]}},
    "mirrored": {"Stand": {"scale": [-1, 1, 1]}},
}


@pytest.mark.parametrize("rest", RESTS)
def test_rest_rotations_and_scales_go_into_the_offsets(mocapd, check, rest):
    model = bending(gltf_tube(rest=RESTS[rest]))
    joints, default = check(model, FIVE_KEYS)["joints"], model.parsed().positions()
    offsets = [*(joint["offset"] for joint in joints), joints[-1]["end_site"]]
    assert_near(np.cumsum(offsets, axis=0), [default[name][0] for name in ("Base", "Middle", "Top", "Tip")])


def test_an_uneven_scale_above_the_joints_puts_them_right(check):
    check(bending(gltf_tube(rest={"Stand": {"scale": [1, 2, 3]}})), FIVE_KEYS, skin=False)


def test_a_bind_pose_that_is_not_the_default_pose(mocapd, check):
    model = bending(gltf_tube(rest=RESTS["rotations"]))
    model.named("Middle").update(rotation=turn("z", -80), translation=[0.1, 0.6, 0])
    model.named("Top").update(rotation=turn("y", 45))
    check(model, FIVE_KEYS)
    assert_same_motion(mocapd.export(mocapd.folder / "model.glb").skinned(), model.parsed().skinned())


def test_no_inverse_bind_matrices(check):
    model = bending(gltf_tube())
    del model.json["skins"][0]["inverseBindMatrices"]
    check(model, FIVE_KEYS)


def test_a_skinned_meshs_own_transform_is_ignored(check):
    model = bending(gltf_tube())
    model.named("Body").update(translation=[5, 0, 0], scale=[3, 3, 3])
    check(model, FIVE_KEYS)


def test_an_animated_node_above_the_joints_carries_them(check):
    check(bending(gltf_tube()).keys("Stand", "rotation", FIVE_KEYS, turn("x", FIVE_KEYS * 200)), SIXTY_HERTZ)


def test_a_changing_scale_moves_the_joints_below_with_a_warning(check):
    model = bending(gltf_tube()).keys("Base", "scale", FIVE_KEYS, np.outer(1 + FIVE_KEYS, [1, 1, 1]))
    assert "scale" in str(check(model, FIVE_KEYS, skin=False)["warnings"])


def test_a_node_between_joints_is_a_joint_and_their_order_is_free(check):
    model = bending(gltf_tube())
    model.json["skins"].clear()
    model.skin(["Tip", "Base", "Top"])
    assert [joint["name"] for joint in check(model, FIVE_KEYS)["joints"]] == ["Base", "Middle", "Top", "Tip"]


def test_a_mesh_below_a_joint_rides_on_it(check):
    model = bending(gltf_tube(rest=RESTS["rotations"]))
    hat = {"attributes": {"POSITION": model.accessor(TETRAHEDRON[FACES])}}
    model.node("Hat", "Top", mesh=model.add("meshes", primitives=[hat]), translation=[0, 1, 0], scale=[0.2, 0.1, 0.3])
    assert len(check(model, FIVE_KEYS)["joints"]) == 3


def test_with_no_skin_the_animated_nodes_are_joints(check):
    model = Builder()
    for name, parent in (("Base", None), ("Middle", "Base"), ("Top", "Middle"), ("Tip", "Top"), ("Lamp", None)):
        model.node(name, parent, translation=[0, 0.5, 0])
    joints = check(bending(model), FIVE_KEYS, skin=False)["joints"]
    assert [joint["name"] for joint in joints] == ["Base", "Middle", "Top"] and joints[-1]["end_site"] == [0, 0.5, 0]


def test_joints_with_no_name_or_the_same_name_get_their_own(mocapd):
    model = bending(gltf_tube())
    del model.named("Base")["name"]
    model.named("Top")["name"] = "Middle"
    names = mocapd.joint_names(mocapd.file("model.glb", model.glb()))
    assert all(names) and len(set(names)) == 3


def test_no_animation_is_one_frame_in_the_default_pose(mocapd):
    path = mocapd.file("avatar.glb", avatar().glb())
    assert_same_paths(mocapd.positions(path), avatar().parsed().positions())
    assert_same_motion(mocapd.export(path).skinned([0]), avatar().parsed().skinned())
    assert mocapd.info(path)["humanoid"]["missing"] == []


@pytest.mark.parametrize("kind", ["i1", "u1", "<i2", "<u2"])
def test_normalised_rotations(check, kind):
    keys = turn("z", FIVE_KEYS * (-200 if "i" in kind else 200))
    check(gltf_tube().keys("Middle", "rotation", FIVE_KEYS, keys, kind=kind, normalized=True), FIVE_KEYS)


@pytest.mark.parametrize("storage", [{"kind": "u1", "normalized": True}, {"kind": "<u2", "normalized": True},
                                     {"sparse": True}, {"gap": 8}], ids=["bytes", "shorts", "sparse", "strided"])
def test_ways_to_store_a_mesh(check, storage):
    check(bending(gltf_tube(rings=6, **storage)), FIVE_KEYS)


@pytest.mark.parametrize("base", [False, True], ids=["over_zeros", "over_a_view"])
def test_sparse_keys(check, base):
    model = gltf_tube().keys("Base", "translation", FIVE_KEYS, np.outer([0, 1, 0, 0, 2], [1, 2, 3]), sparse=True)
    if base:
        model.json["accessors"][-1]["bufferView"] = model.view(np.full(15, 0.5, "<f4").tobytes())
    check(model, FIVE_KEYS)


def test_several_animations(mocapd):
    model = gltf_tube()
    for name, node, degrees in (("Bow", "Base", 90), ("Wave", "Middle", 60)):
        model.animation(name=name)
        model.keys(node, "rotation", [0, 0.5, 1], turn("z", [0, degrees, -degrees]))
    path = mocapd.file("model.glb", model.glb())
    for number, options in ((0, ()), (0, ("--animation", "Bow")), (1, ("--animation", "Wave"))):
        assert_same_paths(mocapd.positions(path, *options), model.parsed().positions([0, 0.5, 1], number))
    message = mocapd.refusal(path, "--animation", "Jig")
    assert "Bow" in message and "Wave" in message


@pytest.mark.parametrize("uri", [None, "model.bin", "data/my%20model.bin"])
def test_a_gltf_file_holds_its_buffer_or_names_it(mocapd, uri):
    model = bending(gltf_tube())
    if uri:
        mocapd.file(uri.replace("%20", " "), model.buffer)
    written = mocapd.export(mocapd.file("model.gltf", model.gltf(uri)))
    assert_same_motion(written.skinned(FIVE_KEYS), model.parsed().skinned(FIVE_KEYS))


@pytest.mark.parametrize("image", [None, {"uri": "maps/my%20skin.png"}, {"uri": "skin.bmp"},
                                   {"uri": "data:image/png;base64," + base64.b64encode(png(SWATCH)).decode()}],
                         ids=["view", "file", "bmp", "data"])
def test_textures_uvs_and_colours_are_kept(mocapd, image):
    mocapd.file("maps/my skin.png", png(SWATCH))
    mocapd.file("skin.bmp", bmp(SWATCH))
    model = gltf_tube(image=image)
    model.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = [0.25, 0.5, 0.75, 1]
    written = mocapd.export(mocapd.file("model.gltf", model.gltf()))
    part, = written.primitives
    assert (read_png(written.texture(part)) == SWATCH).all()
    assert_near(written.attribute(part, "TEXCOORD_0"), written.attribute(part, "POSITION")[:, :2] / 2)
    assert written.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] == [0.25, 0.5, 0.75, 1]
