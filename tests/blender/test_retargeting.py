"""An artist's humanoid that is not the character's rig is moved through its links."""
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import avatars
import bvh
import figures
import poses
import skeletons
import vrm_figures
from remote import TO_BLENDER
from stages import LITERAL

ADD_METARIG = """
import addon_utils
addon_utils.enable("rigify", default_set=True)
bpy.ops.object.armature_human_metarig_add()
bpy.context.object.name = "hero"
pick()
"""


def known_links(blender, names):
    return blender.get(f"mocapd_blender.naming_schemes.known_links({names.split()!r})")


def t_pose_rotations(description):
    """In the world, in Blender's axes, by name."""
    _, rotations = bvh.to_world([joint.parent for joint in description.joints], *poses.transforms_of(description.tPose))
    return dict(zip(poses.names_of(description), Rotation.from_matrix(TO_BLENDER @ rotations @ TO_BLENDER.T)))


def test_an_a_pose_takes_the_limbs_of_a_capture_whatever_its_object_does(blender, stage):
    avatars.load(blender, stage)
    blender.run("hero().delta_rotation_quaternion = 0.8, 0, 0, 0.6; hero().location.y = 4; hero().scale *= 0.5")
    client = avatars.connect(blender, stage)
    for time in (2, 13.77):
        avatars.assert_limbs_point_as_joints(blender, stage.frame_at(client, time))
    assert "ada drives hero through 21 links" in blender.get("update()")


def test_the_same_names_in_other_proportions_keep_their_shape_and_scale_the_travel(blender, stage):
    """The clip's person is in a T-pose at first, and has legs that are half as long as the avatar's."""
    stage.add_clip("short.bvh", skeletons.bvh_of(skeletons.person(legs=0.5)))
    avatars.load(blender, stage)
    rest = avatars.matrices(blender)
    client = avatars.connect(blender, stage, "short", {"folders": ["clips"], "clips": {"short": LITERAL}})
    avatars.until_tick(blender, stage.frame_at(client, 0))
    start = avatars.heads(blender)
    poses.assert_near(start["LeftHand"] - start["LeftArm"], [0.53, 0, 0])
    for name in ("Hips", "LeftFoot", "Head"):
        poses.assert_near(start[name], rest[name][:3, 3], 0.01)  # The person's soles are just off the floor.

    frame = stage.frame_at(client, 3 / 30)  # The person has gone 0.5 m.
    avatars.until_tick(blender, frame)
    posed, joints = avatars.matrices(blender), avatars.joints_in(frame)
    poses.assert_near(posed["Hips"][:3, 3], start["Hips"] + [0, -1, 0], 0.02)
    poses.assert_near(np.linalg.norm(posed["LeftLeg"][:3, 3] - posed["LeftFoot"][:3, 3]), 0.4)
    t_pose = t_pose_rotations(frame.description)
    drops = dict.fromkeys(["LeftArm", "LeftHand"], -40) | dict.fromkeys(["Hips", "Chest", "Head", "RightFoot"], 0)
    for name, drop in drops.items():
        expected = joints[name][1] * t_pose[name].inv() * Rotation.from_euler("y", drop, degrees=True)
        assert (avatars.turn_between(rest[name], posed[name]) * expected.inv()).magnitude() < 1e-3, name


def test_the_streams_own_map_is_used_whatever_its_joints_are_called(blender, stage):
    dance = vrm_figures.vrma(vrm_figures.body(legs=0.8, arms=1.3), [0, 0.5, 1], seed=1)
    (stage.folder / "clips/dance.vrma").write_bytes(dance.glb())
    avatars.load(blender, stage)
    avatars.assert_limbs_point_as_joints(blender, stage.frame_at(avatars.connect(blender, stage, "dance"), 0.5))


def test_rigifys_metarig_is_linked_and_moved_with_its_fingers(blender, stage):
    stage.add_clip("fingers.bvh", skeletons.PEOPLE["fingers.bvh"])
    blender.run(ADD_METARIG)
    links = blender.get("links()")
    assert len(links) == 52 and links["Hips"] == "spine" and links["RightLittleDistal"] == "f_pinky.03.R"
    frame = stage.frame_at(avatars.connect(blender, stage, "fingers"), 0.15)
    avatars.assert_limbs_point_as_joints(blender, frame)
    heads, joints = avatars.heads(blender), avatars.joints_in(frame)
    ours = heads["f_index.03.L"] - heads["f_index.02.L"]
    poses.assert_near(ours / np.linalg.norm(ours), (joints["LeftHandIndex3"][0] - joints["LeftHandIndex2"][0]) / 0.025,
                      1e-3)


def test_missing_links_are_named_until_the_artist_gives_them(blender, stage):
    avatars.load(blender, stage)
    blender.run("hero().data.bones['LeftHand'].name = 'main'; hero().data.bones['RightLeg'].name = 'tibia'")
    frame = stage.frame_at(avatars.connect(blender, stage), 5)
    blender.until_status("it has no bone for the link to LeftHand (LeftHand), RightLeg (RightLowerLeg)")
    blender.run("avatar = bpy.context.scene.mocapd.avatars[0]; avatar.armature = hero()")
    blender.until_status("ada cannot drive hero: it needs a link for LeftHand, RightLowerLeg")
    blender.run("avatar.links['LeftHand'].bone = avatar.links['RightLowerLeg'].bone = 'main'")
    blender.until_status("there is more than one link to main")
    blender.run("avatar.links['RightLowerLeg'].bone = 'tibia'; del avatar")
    avatars.assert_limbs_point_as_joints(blender, frame)


def test_a_character_that_is_no_humanoid_is_refused(blender, stage):
    avatars.load(blender, stage, figures.gltf_tube())
    avatars.connect(blender, stage, "north")
    blender.until_status("ada cannot drive hero: it has no bone called Boom, Hook, and only a humanoid is retargeted")


@pytest.mark.parametrize("expected", [
    {"Hips": "hips", "LeftThumbProximal": "leftThumbProximal", "LeftThumbIntermediate": "leftThumbIntermediate"},
    {"Hips": "hips", "LeftThumbProximal": "leftThumbMetacarpal", "LeftThumbIntermediate": "leftThumbProximal"},
    {"Hips": "Hips", "RightLowerLeg": "LowerLeg.R"},
    {"Neck": "J_Bip_C_Neck", "RightToes": "J_Bip_R_ToeBase", "LeftLittleDistal": "J_Bip_L_Little3"},
    {"Hips": "mixamorig12:Hips", "Chest": "mixamorig12:Spine1", "LeftLowerLeg": "mixamorig12:LeftLeg"},
    {"Hips": "Neo_Hips", "RightLittleProximal": "Neo_RightHandPinky1"},
    {"Chest": "spine_02", "UpperChest": "spine_03", "LeftToes": "ball_l", "RightRingDistal": "ring_03_r"},
])
def test_well_known_names_are_linked(blender, expected):
    assert known_links(blender, " ".join(expected.values()) + " root LeftForeArmTwist") == expected


def test_a_long_spine_is_spread_and_other_names_are_not_guessed(blender):
    assert known_links(blender, "spine_01 spine_02 spine_03 spine_04 spine_05") == {
        "Spine": "spine_01", "Chest": "spine_03", "UpperChest": "spine_05"}
    assert known_links(blender, "my_pelvis left_hand L_Foot") == {}


def test_the_manuals_script_picks_an_avatar(blender, stage):
    avatars.load(blender, stage)
    blender.run("bpy.ops.mocapd.remove_avatar(index=0); hero().name = 'Armature'")
    blender.run_from_manual("avatars.add()")
    assert blender.get("links()['LeftLowerArm'], 'Neck' in links()") == ["LeftForeArm", False]
