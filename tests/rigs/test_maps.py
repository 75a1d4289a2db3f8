"""Which joint is taken for which bone, and what is said when that is in doubt."""
import numpy as np
import pytest

from moves import bvh, cycle, trot
from programs import run
from rigs import dog, ik_feet, loose_limbs, named_by, renamed, skinned, two_bodies, with_foot, with_link
from skeletons import person

BALL, TIP = [0, -0.07, 0.13], [0, 0, 0.06]

SMPL = named_by(person(), {"Hips": "pelvis", "UpLeg": "{}_hip", "Leg": "{}_knee", "Foot": "{}_ankle",
                           "ToeBase": "{}_foot", "Shoulder": "{}_collar", "Arm": "{}_shoulder",
                           "ForeArm": "{}_elbow", "Hand": "{}_wrist"}, ("left", "right"))
KINECT = named_by(person(), {"Hips": "SpineBase", "UpLeg": "Hip{}", "Leg": "Knee{}", "Foot": "Ankle{}",
                             "ToeBase": "Foot{}", "Shoulder": "Clavicle{}", "Arm": "Shoulder{}",
                             "ForeArm": "Elbow{}", "Hand": "Wrist{}"})
CHARACTER_CREATOR = renamed(
    named_by(with_foot(("ToeBaseShareBone", "Foot", BALL), (None, "ToeBaseShareBone", [0, 0.01, 0]),
                       ("ToeBase", "Foot", BALL), ("BigToe1", "ToeBase", [0.01, 0, 0.03]), (None, "BigToe1", TIP)),
             {"UpLeg": "{}Thigh", "Leg": "{}Calf", "Arm": "{}Upperarm"}, ("L_", "R_")),
    lambda name: "CC_Base_" + name)
BEAT = with_foot(("ForeFoot", "Foot", [0, -0.04, 0.04]), ("ToeBase", "ForeFoot", [0, -0.03, 0.09]),
                 ("ToeBaseEnd", "ToeBase", TIP), (None, "ToeBaseEnd", [0, 0, 0]))
MMD = named_by(person(), {"Hips": "センター", "Spine": "上半身", "Chest": "上半身2", "Neck": "首", "Head": "頭",
                          "UpLeg": "{}足", "Leg": "{}ひざ", "Foot": "{}足首", "ToeBase": "{}つま先", "Shoulder": "{}肩",
                          "Arm": "{}腕", "ForeArm": "{}ひじ", "Hand": "{}手首"}, "左右")
NUMBERED_SPINE = named_by(person(), {"Hips": "spine", "Spine": "spine.001", "Chest": "spine.002", "Neck": "spine.003",
                                     "Head": "spine.004"})
MARKED_FOOT = named_by(person(), {"Foot": "{}Talocrural"}) + [
    row for side in ("Left", "Right")
    for row in ((side + "Foot", side + "Leg", [0, -0.4, 0]), (None, side + "Foot", [0, 0, 0]))]
TWO_BONE_FOREARM = with_link(with_link(person(), "LeftRadius", "LeftHand", 0.1), "RightRadius", "RightHand", 0.1)

EXPECTED = {
    "smpl": (SMPL, {"LeftFoot": "left_ankle", "LeftToes": "left_foot", "RightUpperArm": "right_shoulder"}),
    "kinect": (KINECT, {"LeftFoot": "AnkleLeft", "RightToes": "FootRight", "LeftHand": "WristLeft"}),
    "character_creator": (CHARACTER_CREATOR, {"LeftFoot": "CC_Base_L_Foot", "LeftToes": "CC_Base_L_ToeBase"}),
    "beat": (BEAT, {"LeftFoot": "LeftFoot", "LeftToes": "LeftToeBase"}),
    "mmd": (MMD, {"Hips": "センター", "Head": "頭", "LeftUpperLeg": "左足", "LeftFoot": "左足首", "RightToes": "右つま先",
                  "RightLowerArm": "右ひじ"}),
    "numbered_spine": (NUMBERED_SPINE, {"Hips": "spine", "Neck": "spine.003", "Head": "spine.004"}),
    "marked_foot": (MARKED_FOOT, {"LeftFoot": "LeftTalocrural", "LeftToes": "LeftToeBase", "LeftLowerLeg": "LeftLeg"}),
    "two_bone_forearm": (TWO_BONE_FOREARM, {"LeftUpperArm": "LeftArm", "LeftLowerArm": "LeftForeArm"}),
}


@pytest.mark.parametrize("family", EXPECTED)
def test_a_family_of_rigs_is_mapped_without_a_warning(studio, family):
    rows, expected = EXPECTED[family]
    info = studio.info(studio.add("rig.bvh", bvh(rows, [{}])))
    assert {bone: info["humanoid"]["map"].get(bone) for bone in expected} == expected
    assert info["humanoid"]["missing"] == info["warnings"] == []


def test_the_bones_that_move_the_skin_are_chosen_over_a_tidier_tree(studio):
    info = studio.info(studio.add("rig.glb", skinned(two_bodies(), lambda name: name.startswith("B-"))))
    assert info["humanoid"]["missing"] == []
    assert all(joint.startswith("B-") for joint in info["humanoid"]["map"].values())


@pytest.mark.parametrize("rows", [ik_feet(), loose_limbs()], ids=["ik_feet", "loose_limbs"])
def test_info_and_the_log_say_that_parts_were_joined(studio, rows):
    warning, = studio.info(studio.add("rig.glb", skinned(rows)))["warnings"]
    assert "rig.glb: its humanoid map is in doubt" in warning and "joined by where they lie" in warning
    assert warning.partition("rig.glb")[2] in run("mocapd", "--config", studio.stage("rig"), "--check").stderr


def test_skin_that_the_hips_would_leave_behind_is_named(studio):
    warning, = studio.info(studio.add("rig.glb", skinned(person() + [("Hat", None, [5, 5, 5])])))["warnings"]
    assert "do not hang from the Hips" in warning and "Hat" in warning


def test_a_dog_is_not_a_humanoid(studio):
    poses = cycle(dog(), 15, (0, 0.9), pose_at=trot, strides=2)
    info = studio.info(studio.add("dog.bvh", bvh(dog(), poses, scale=100)))
    assert info["humanoid"]["four_legged"] and (info["detected"]["up"], info["detected"]["units"]) == ("y", "cm")
    assert studio.render("dog", rate=30)["Hips"][:30, 1] == pytest.approx([pose["at"][1] for pose in poses[:30]],
                                                                          abs=1e-4)


def test_a_figure_on_its_head_is_stood_up_with_a_warning(studio):
    poses = [{"Hips": (180, 0, 0), "at": (0, -0.95, -frame / 30)} for frame in range(10)]
    warning, = studio.info(studio.add("flipped.bvh", bvh(person(), poses)))["warnings"]
    assert '"up"' in warning
    assert np.allclose(studio.render("flipped")["Head"][:, 1], 1.57, atol=0.02)


def test_a_handstand_on_the_floor_is_left_as_it_is(studio):
    poses = [{"Hips": (180, 0, 0), "LeftArm": (0, 0, 90), "RightArm": (0, 0, -90), "at": (0, 1.18, 0)}] * 10
    info = studio.info(studio.add("handstand.bvh", bvh(person(), poses)))
    assert (info["detected"]["up"], info["warnings"]) == ("y", [])
