"""Which nodes are joints, and where they are. The places were worked out by hand from FBX's formula:

T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1
"""
import pytest

from fbx_scene import Scene, arm, raising
from poses import assert_near

ARM = ["Upper", "Fore", "Hand"]


def test_the_files_own_numbers_are_kept(mocapd):
    assert mocapd.facts(arm())["format"] == "fbx"
    assert_near(list(mocapd.paths(arm()).values()), [[[0, 100, 0]], [[30, 100, 0]], [[50, 100, 0]]], 1e-4)


@pytest.mark.parametrize("settings, hand", [
    ({}, [0.5, 1, 0]),
    ({"UnitScaleFactor": 2.54}, [1.27, 2.54, 0]),
    ({"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}, [0.5, 0, -1]),
], ids=["centimetres", "inches", "z_up"])
def test_units_and_axes(mocapd, settings, hand):
    scene = arm(scene=Scene(**settings))
    assert_near(mocapd.paths(scene, "--units", "m", "--up", "y")["Hand"], [hand], 1e-5)
    assert mocapd.facts(scene)["warnings"] == []


# The properties of Upper, and the hand's place from (0, 100, 0) before and after a quarter turn about Z.
TRANSFORMS = {
    "plain": ({}, [50, 0, 0], [0, 50, 0]),
    "pre_rotation": ({"PreRotation": (90, 0, 0)}, [50, 0, 0], [0, 0, 50]),
    "post_rotation": ({"PostRotation": (0, 90, 0)}, [0, 0, 50], [0, 0, 50]),
    "both": ({"PreRotation": (90, 0, 0), "PostRotation": (0, 0, 90)}, [0, 0, -50], [50, 0, 0]),
    "inactive": ({"PreRotation": (0, 90, 0), "RotationActive": 0}, [50, 0, 0], [0, 50, 0]),
    "rotation_pivot": ({"RotationPivot": (10, 0, 0), "RotationOffset": (0, 0, 5)}, [50, 0, 5], [10, 40, 5]),
    "scaling_pivot": ({"S": (2, 2, 2), "ScalingPivot": (10, 0, 0), "ScalingOffset": (0, 3, 0)},
                      [90, 3, 0], [-3, 90, 0]),
    "geometric": ({"GeometricTranslation": (7, 7, 7), "GeometricRotation": (0, 90, 0)}, [50, 0, 0], [0, 50, 0]),
    "own_properties": ({"Cue": 5, "Tint": (1, 0, 0, 1)}, [50, 0, 0], [0, 50, 0]),
    "mirrored": ({"S": (-1, 1, 1), "PostRotation": (0, 90, 0)}, [0, 0, -50], [0, 0, -50]),
}


@pytest.mark.parametrize("name", TRANSFORMS)
def test_each_part_of_a_transform(mocapd, name):
    properties, before, after = TRANSFORMS[name]
    assert_near(mocapd.paths(arm(**properties))["Hand"] - [0, 100, 0], [before], 1e-3)
    assert_near(mocapd.paths(raising(arm(**properties)))["Hand"][[0, -1]] - [0, 100, 0], [before, after], 1e-3)


@pytest.mark.parametrize("order, hand", [(0, [0, 150, 0]), (5, [0, 100, 50])], ids=["xyz", "zyx"])
def test_rotation_orders(mocapd, order, hand):
    assert_near(mocapd.paths(arm(RotationOrder=order, R=(90, 0, 90)))["Hand"], [hand], 1e-3)
    scene = arm(RotationOrder=order).take().keys("Upper", "R", [0, 1], [(0, 0, 0), (90, 0, 90)])
    assert_near(mocapd.paths(scene)["Hand"][-1], hand, 1e-3)


def test_a_group_above_the_joints_scales_turns_and_moves_them(mocapd):
    scene = Scene()
    scene.node("Armature", kind="Null", R=(-90, 0, 0), S=(2, 2, 2))
    paths = mocapd.paths(arm("Armature", scene).take().keys("Armature", "T", [0, 1], [(0, 0, 0), (0, 6, 0)]))
    assert list(paths) == ARM
    assert_near(paths["Hand"][[0, -1]], [[100, 0, -200], [100, 6, -200]], 1e-3)


def test_cameras_lights_and_markers_are_not_joints(mocapd):
    scene = raising(arm())
    for name, parent, kind in [("Lens", "Hand", "Camera"), ("Lamp", "Fore", "Light"), ("Dot", 0, "OpticalMarker"),
                               ("Socket", "Upper", "Null"), ("Target", 0, "Null")]:
        scene.node(name, parent, kind, T=(1, 2, 3))
        scene.keys(name, "T", [0, 1], [(0, 0, 0), (9, 9, 9)])
    assert mocapd.joint_names(mocapd.save(scene)) == ARM
    assert "1 2 3" not in mocapd.convert(mocapd.save(scene), "out.bvh").read_text()


def test_a_null_between_joints_is_a_joint_and_one_at_the_tip_is_an_end_site(mocapd):
    scene = arm()
    scene.node("Wrist", "Hand", "Null", T=(1, 0, 0))
    scene.node("Finger", "Wrist", T=(4, 0, 0))
    scene.node("Nail", "Finger", "Null", T=(3, 0, 0))
    assert mocapd.joint_names(mocapd.save(scene)) == [*ARM, "Wrist", "Finger"]
    end_site = mocapd.convert(mocapd.save(scene), "out.bvh").read_text().split("End Site")[1].split()
    assert [float(word) for word in end_site[2:5]] == [3, 0, 0]


def test_animated_nulls_are_the_joints_where_there_are_no_bones(mocapd):
    scene = Scene()
    scene.node("Upper", kind="Null")
    scene.node("Fore", "Upper", "Null", T=(30, 0, 0))
    assert_near(mocapd.paths(raising(scene))["Fore"][-1], [0, 30, 0], 1e-3)


def test_namesakes_keep_their_own_keys(mocapd):
    scene = Scene().take()
    scene.node("Hips")
    for x in (10, -10):
        scene.keys(scene.node("Leg", "Hips"), "T", [0, 1], [(x, 0, 0), (x, x, 0)])
    ends = {name: path[-1].round(3).tolist() for name, path in mocapd.paths(scene).items()}
    assert ends == {"Hips": [0, 0, 0], "Leg": [10, 10, 0], "Leg_2": [-10, -10, 0]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_names(mocapd, encoding):
    scene = arm()
    scene.node("rig:Hüfte {1}; a", "Hand")
    path = mocapd.file("scene.fbx", scene.text().replace("\n", "\r\n").encode(encoding))
    assert mocapd.joint_names(path) == [*ARM, "rig:Hüfte {1}; a"]
