"""Morph targets and their weights come through `convert` and `render` as the specification gives them."""
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from checks import assert_same_motion, assert_same_points
from figures import add_face, bending, gltf_tube, morphing_tube, turn
from gltf import Gltf
from gltf_builder import Builder
from poses import assert_near
from stages import LITERAL, character, cut

TIMES = np.arange(25) / 60
KEYS = TIMES[::6]
SHIFTS = np.random.default_rng(7).uniform(-0.2, 0.2, (4, 28, 3))


@pytest.fixture
def check(mocapd):
    def comes_through(model, times=TIMES):
        written = mocapd.export(mocapd.file("model.glb", model.glb()))
        assert_same_motion(written.skinned(times), model.parsed().skinned(times))
        assert_same_motion(written.skinned(), model.parsed().skinned())
        return written
    return comes_through


def with_targets(*names, **options):
    model = gltf_tube(**options)
    for name, shifts in zip(names, SHIFTS):
        model.morph("Body", name, shifts)
    return model


@pytest.mark.parametrize("interpolation, rows", [("LINEAR", 3), ("STEP", 3), ("CUBICSPLINE", 9)])
def test_each_kind_of_keys(check, interpolation, rows):
    weights = np.random.default_rng(8).uniform(0, 1, 4 * rows)
    model = with_targets(*"abcd").keys("Body", "weights", [0, 0.1, 0.4], weights, interpolation)
    found, expected = check(model).curves(TIMES), model.parsed().curves(TIMES)
    assert_near([found[name] for name in "abcd"], [expected[name] for name in "abcd"])


def test_weights_worked_by_hand(check):
    model = with_targets("a", "b").keys("Body", "weights", [0, 0.4], [0, 1.5, 1, -0.5])
    assert_near(list(check(model).curves([0.1]).values()), [[0.25], [1]])


@pytest.mark.parametrize("kind", ["u1", "i1", "<u2", "<i2"])
def test_normalised_weights(check, kind):
    check(with_targets("a", "b").keys("Body", "weights", [0, 0.4], [0, 1, 0.8, 0.2], kind=kind, normalized=True))


@pytest.mark.parametrize("of_node", [None, [0.9, 0]])
def test_default_weights_hold_without_keys(check, of_node):
    model = bending(with_targets("a", "b"))
    model.json["meshes"][0]["weights"] = [0.25, 0.5]
    model.named("Body").update({"weights": of_node} if of_node else {})
    assert_near(list(check(model, KEYS).curves([0.2]).values()), np.transpose([of_node or [0.25, 0.5]]))


def test_unnamed_targets_are_named_for_their_mesh(check):
    model = with_targets(None, None).keys("Body", "weights", [0, 0.4], [0, 1, 1, 0.5])
    model.json["meshes"][0]["name"] = "Skin"
    assert list(check(model).curves()) == ["Skin_0", "Skin_1"]


def test_two_targets_of_a_mesh_with_one_name_stay_apart(check):
    assert len(check(with_targets("a", "a").keys("Body", "weights", [0, 0.4], [0, 1, 1, 0.5])).curves()) == 2


def test_sparse_targets(check):
    check(morphing_tube(sparse=True), KEYS)


@pytest.mark.parametrize("rest", [{"rotation": turn("x", -90), "scale": [0.5] * 3}, {"scale": [-1, 1, 1]}], ids=str)
def test_targets_follow_the_transforms_above_a_skin_and_a_prop(check, rest):
    model = bending(with_targets("a", rest={"Stand": rest, "Top": {"rotation": turn("z", 50)}}))
    model.named("Middle")["rotation"] = turn("y", 40)
    add_face(model.keys("Body", "weights", KEYS, 2 * KEYS), {"b": 1 - KEYS}, KEYS, "Top")
    model.named("Face").update(scale=[2, 1, 3], rotation=turn("x", 30))
    check(model, KEYS)


def test_one_name_in_several_meshes_is_one_curve(mocapd, check):
    model = with_targets("a", "shared").keys("Body", "weights", [0, 0.4], [0, 1, 1, 0.5])
    written = check(add_face(model, {"shared": [1, 0.5], "b": [0.2, 0.6]}, [0, 0.4], "Top"))
    assert written.curves().keys() == {"a", "shared", "b"} and "warning" not in mocapd.log


def test_meshes_that_move_one_name_differently_get_a_warning(mocapd):
    model = with_targets("shared").keys("Body", "weights", [0, 1], [0, 1])
    add_face(model, {"shared": [1, 0]}, [0, 1], "Top")
    assert "shared" in str(mocapd.info(mocapd.file("model.glb", model.glb()))["warnings"])


def test_a_face_with_no_skeleton(check):
    model = add_face(Builder(), {"jawOpen": [0, 1, 0.5], "smile": [1, 0, 0]}, [0, 0.2, 0.4])
    model.named("Face").update(translation=[0, 1.5, 0], rotation=turn("y", 30))
    assert list(check(model).curves()) == ["jawOpen", "smile"]


def test_the_normals_of_a_target_are_kept(mocapd):
    model = morphing_tube(rings=7, names=["a"])
    primitive, = model.json["meshes"][0]["primitives"]
    primitive["attributes"]["NORMAL"] = model.accessor([[0, 0, 1]] * 28)
    primitive["targets"][0]["NORMAL"] = model.accessor(SHIFTS[0])
    found, expected = (np.hstack([file.skinned()[0], file.accessor(file.primitives[0]["targets"][0]["NORMAL"])])
                       for file in (mocapd.export(mocapd.file("model.glb", model.glb())), model.parsed()))
    assert_same_points(found, expected)


@pytest.mark.parametrize("options, space", [((), np.eye(3)), (("--units", "cm"), 100 * np.eye(3)),
                                            (("--up", "z"), Rotation.from_euler("x", np.pi / 2).as_matrix())], ids=str)
def test_convert_and_render_in_other_units_and_axes(mocapd, options, space):
    path = mocapd.file("clips/tube.glb", morphing_tube().glb())
    rendered = mocapd.render("show.glb", character(cut("tube")), options=options, tube=LITERAL)
    for written, times in ((mocapd.export(path, *options), KEYS), (Gltf.read(rendered), KEYS[:-1])):
        assert_same_motion(written.skinned(times) @ np.linalg.inv(space).T, morphing_tube().parsed().skinned(times))


def test_a_part_at_another_rate_and_a_second_conversion(mocapd):
    once = mocapd.convert(mocapd.file("tube.glb", morphing_tube().glb()), "once.glb", "--in", 0.1, "--rate", 60)
    found = mocapd.export(once).curves(TIMES[:19])
    for name, weights in morphing_tube().parsed().curves(TIMES[6:]).items():
        assert_near(found[name], weights)


@pytest.mark.parametrize("shifts, weights", [(SHIFTS[0, :5], [0, 1]), (SHIFTS[0, :, :2], [0, 1]),
                                             (SHIFTS[0] * 1e30, [0, 1]), (SHIFTS[0], [0, 1, 0])],
                         ids=["few_rows", "narrow", "far", "too_many_weights"])
def test_a_broken_target_or_channel(mocapd, shifts, weights):
    model = gltf_tube().morph("Body", "a", shifts).keys("Body", "weights", [0, 1], weights)
    mocapd.refusal(mocapd.file("bad.glb", model.glb()))
