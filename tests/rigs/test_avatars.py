"""Clips on other people's rigs: what the skin, the head, the hands and the floor show."""
import numpy as np
import pytest

from moves import ARMS_DOWN, bvh, cycle, grounded, places
from rigs import deforms, foreign, ik_feet, loose_limbs, skinned, two_bodies, with_foot, with_link
from skeletons import person
from studio import degrees_between

PERSON = person()


def add_walk(studio):
    return studio.add("walk.bvh", bvh(PERSON, cycle(PERSON)))


def still(pose, clearance=0.01):
    return bvh(PERSON, [grounded(PERSON, pose, clearance)] * 8)


@pytest.mark.parametrize("rows, prefix", [(ik_feet(), ""), (loose_limbs(), ""), (two_bodies(), "B-")],
                         ids=["ik_feet", "loose_limbs", "two_bodies"])
def test_a_rig_in_pieces_shows_what_the_same_body_in_one_piece_does(studio, rows, prefix):
    studio.add("whole.glb", skinned(foreign(PERSON)))
    rows = foreign(rows)
    studio.add("pieces.glb", skinned(rows, lambda name: prefix in name and deforms(name)))
    items = [{"clip": add_walk(studio), "out": 0.7}, {"clip": "walk", "in": 0.1, "mirror": True, "turn": 40}]
    whole, pieces = (studio.render(items, seconds=3, rig=rig) for rig in ("whole", "pieces"))
    assert whole.skin()[-1, :, 2].max() > 2
    assert np.abs(pieces.skin() - whole.skin()).max() < 0.002

    parents = pieces.model.parents
    for name, parent, _ in rows:
        assert not (name and parent) or parents[pieces.nodes[name]] == pieces.nodes[parent]


def test_a_t_pose_frame_that_looks_down_does_not_make_the_take_look_up(studio):
    calibration = grounded(PERSON, {"Spine": (-7, 0, 0), "Neck": (12, 0, 0), "Head": (11, 0, 0)})
    take = [grounded(PERSON, ARMS_DOWN | {"Chest": (10, 0, 0), "Head": (-10, 0, 0)})] * 8
    rig = studio.add("rig.bvh", bvh(foreign(PERSON), [{}]))
    shown = studio.render(studio.add("take.bvh", bvh(PERSON, [calibration, *take])), rig=rig)
    assert studio.info("take")["detected"]["leading_t_pose"]
    assert np.degrees(shown.turn("my_Head").magnitude()).max() < 0.1
    assert np.allclose(np.degrees(shown.turn("my_Chest").as_rotvec()), [10, 0, 0], atol=0.1)


KNEELING = ARMS_DOWN | {side + joint: (degrees, 0, 0) for side in ("Left", "Right")
                        for joint, degrees in (("Leg", 95), ("Foot", 55))}
FLOOR_WORK = {
    "on the back": ({"Hips": (-90, 0, 0)}, 0.06, "Hips"),
    "on the front": ({"Hips": (90, 0, 0), "LeftFoot": (60, 0, 0), "RightFoot": (60, 0, 0)}, 0.05, "Hips"),
    "a crunch": ({"Hips": (-90, 0, 0), "Spine": (25, 0, 0), "LeftUpLeg": (-90, 0, 0), "RightUpLeg": (-90, 0, 0),
                  "LeftLeg": (90, 0, 0), "RightLeg": (90, 0, 0)}, 0.08, "Hips"),
    "kneeling": (KNEELING, 0.02, "LeftLeg"),
}


@pytest.mark.parametrize("work", FLOOR_WORK)
@pytest.mark.parametrize("legs", [1, 0.6, 1.2])
def test_floor_work_stays_on_the_floor(studio, work, legs):
    pose, clearance, joint = FLOOR_WORK[work]
    rig = studio.add("rig.bvh", bvh(foreign(person(legs=legs)), [{}]))
    shown = studio.render(studio.add("take.bvh", still(pose, clearance)), rig=rig)
    height = places(PERSON, grounded(PERSON, pose, clearance))[joint][1]
    assert shown["my_" + joint][:, 1] == pytest.approx(height, abs=0.005 if legs == 1 else 0.04)
    assert shown.joints()[..., 1].min() > -0.005


@pytest.mark.parametrize("frames", [12, 30])
def test_long_toes_stay_out_of_the_floor(studio, frames):
    clown = with_foot(("ToeBase", "Foot", [0, -0.07, 0.2]), (None, "ToeBase", [0, 0, 0.15]))
    poses = [grounded(PERSON, pose | {"LeftFoot": (pose["LeftLeg"][0], 0, 15)}) for pose in cycle(PERSON, frames)]
    studio.add("walk.bvh", bvh(PERSON, poses))
    items = [{"clip": "walk"}, {"clip": "walk", "in": frames / 90}]
    lowest = studio.render(items, rig=studio.add("clown.glb", skinned(foreign(clown)))).skin()[..., 1].min(axis=1)
    assert lowest.min() > -0.01 and np.median(lowest) < 0.02


def curl(shown):
    return shown.bend("LeftHandMiddle1", "LeftHandMiddle2", "LeftHandMiddle3")


def test_fingers_that_the_clip_lacks_are_relaxed_unless_that_is_turned_off(studio):
    rig = studio.add("rig.bvh", bvh(person(fingers=True), [{}]))
    clip = studio.add("take.bvh", still({"Head": (0, 20, 0)}))
    relaxed = studio.render(clip, rig=rig)
    assert 15 < curl(relaxed).min() and curl(relaxed).max() < 50
    for side in ("Left", "Right"):  # The palms face down.
        assert (relaxed[side + "HandMiddle3"][:, 1] < relaxed[side + "Hand"][:, 1] - 0.02).all()
    assert curl(studio.render(clip, rig=rig, relaxed_hands=False)).max() < 0.1


def test_fingers_that_the_clip_has_are_its_own(studio):
    rig = studio.add("rig.bvh", bvh(person(legs=0.8, fingers=True), [{}]))
    clip = studio.add("take.bvh", bvh(foreign(person(fingers=True)), [{"my_LeftHandMiddle2": (0, 0, -70)}] * 8))
    assert curl(studio.render(clip, rig=rig)) == pytest.approx(70, abs=0.1)


@pytest.mark.parametrize("in_chain", [True, False])
def test_a_twist_joint_takes_its_share_of_the_roll(studio, in_chain):
    rows = (with_link(PERSON, "LeftForeArmTwist", "LeftHand", 0.5) if in_chain
            else PERSON + [("LeftForeArmTwist", "LeftForeArm", [0.125, 0, 0])])
    clip = studio.add("take.bvh", bvh(foreign(PERSON), [{"my_LeftHand": (80, 0, 0)}] * 8))
    shown = studio.render(clip, rig=studio.add("rig.glb", skinned(rows)))
    for joint, degrees in (("LeftForeArm", 0), ("LeftForeArmTwist", 40), ("LeftHand", 80)):
        assert np.allclose(np.degrees(shown.turn(joint).as_rotvec()), [degrees, 0, 0], atol=0.5)
    assert degrees_between(shown["LeftHand"] - shown["LeftForeArm"], np.array([1, 0, 0])).max() < 0.1


@pytest.mark.parametrize("bones", [("LeftLeg", "LeftFoot"), ("RightForeArm", "RightHand"), ("LeftFoot",)])
def test_a_limb_of_no_length_still_gives_numbers(studio, bones):
    rows = [(name, parent, [0, 0, 0] if name in bones else offset) for name, parent, offset in PERSON]
    items = [{"clip": add_walk(studio), "out": 0.7}]
    shown = studio.render(items, seconds=2, rig=studio.add("rig.glb", skinned(foreign(rows))))
    assert np.isfinite(shown.joints()).all()
