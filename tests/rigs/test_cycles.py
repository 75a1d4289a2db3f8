"""Short authored cycles keep their course, their turn and their poses when they loop."""
import json
import re

import numpy as np
import pytest

from moves import ARMS_DOWN, bvh, cycle, grounded, places, stride, trot
from programs import run
from rigs import dog, foreign, ik_feet, skinned, under_root, with_link
from skeletons import person
from studio import bearing

PERSON = person()
TRAVELS = {"forwards": (0, 1.3), "in place": (0, 0), "backwards": (0, -0.9), "sideways": (0.8, 0),
           "tiny steps": (0, 0.2)}


def turn_a_pass(shown, ticks, joint="Hips"):
    turns = shown.turn(joint)
    return np.degrees((turns[3 * ticks] * turns[2 * ticks].inv()).as_rotvec()[1])


@pytest.mark.parametrize("travel", TRAVELS)
@pytest.mark.parametrize("frames, sway", [(8, 20), (14, 12), (30, 8), (45, 20)])
@pytest.mark.parametrize("last", [None, -1], ids=["closed", "a frame short"])
def test_a_straight_cycle_does_not_turn(studio, travel, frames, sway, last):
    poses = cycle(PERSON, frames, TRAVELS[travel], sway=sway, facing=70)[:last]
    ticks = 2 * (len(poses) - 1)
    shown = studio.render(studio.add("walk.bvh", bvh(PERSON, poses)), seconds=ticks / 20)
    assert abs(turn_a_pass(shown, ticks)) < 0.1


@pytest.mark.parametrize("turn", [1, -4, 15, 90])
@pytest.mark.parametrize("travel", ["forwards", "in place"])
@pytest.mark.parametrize("rig", ["walk", "other"])
def test_a_cycle_that_was_authored_to_turn_keeps_its_turn(studio, turn, travel, rig):
    studio.add("other.bvh", bvh(foreign(person(legs=0.7)), [{}]))
    shown = studio.render(studio.add("walk.bvh", bvh(PERSON, cycle(PERSON, 30, TRAVELS[travel], turn))), 3, rig=rig)
    assert turn_a_pass(shown, 60, "Hips" if rig == "walk" else "my_Hips") == pytest.approx(turn, abs=0.2)


@pytest.mark.parametrize("turn", [0, 20])
def test_four_legs_keep_their_course_too(studio, turn):
    poses = cycle(dog(), 15, (0, 0.9), turn, sway=10, pose_at=trot)
    shown = studio.render(studio.add("dog.bvh", bvh(dog(), poses, scale=100)), seconds=1.5)
    assert turn_a_pass(shown, 30) == pytest.approx(turn, abs=0.1)


@pytest.mark.parametrize("travel, direction", [("forwards", 0), ("backwards", 180), ("sideways", 90)])
@pytest.mark.parametrize("yaw", [0, -50])
def test_yaw_is_the_heading_without_the_sway_of_frame_0(studio, travel, direction, yaw):
    poses = cycle(PERSON, 30, TRAVELS[travel], sway=14, facing=130)
    hips = studio.render(studio.add("walk.bvh", bvh(PERSON, poses)), 10, place={"yaw": yaw})["Hips"]
    way = np.radians(direction + yaw)
    distance = 10 * np.hypot(*TRAVELS[travel])
    assert (hips[600] - hips[0])[::2] == pytest.approx([distance * np.sin(way), distance * np.cos(way)], abs=0.01)


def test_a_cycle_in_place_faces_its_yaw_on_average(studio):
    poses = cycle(PERSON, 30, (0, 0), sway=14, facing=130)
    shown = studio.render(studio.add("walk.bvh", bvh(PERSON, poses)), 1, place={"yaw": 20})
    assert bearing(shown.turn("Hips")[:60].apply([0, 0, 1])).mean() == pytest.approx(20, abs=0.5)


def test_a_cycle_in_place_stays_there_on_another_rig(studio):
    rig = studio.add("other.bvh", bvh(foreign(person(legs=0.6)), [{}]))
    hips = studio.render(studio.add("walk.bvh", bvh(PERSON, cycle(PERSON, travel=(0, 0)))), 10, rig=rig)["my_Hips"]
    assert hips[600] == pytest.approx(hips[0], abs=0.005)


def change_in_pass_2(studio, name, poses):
    """The furthest that any joint is from where the file has it, both taken from the hips."""
    ticks = len(poses) - 1
    shown = studio.render(studio.add(name + ".bvh", bvh(PERSON, poses)), seconds=ticks / 10, rate=30)
    authored = [places(PERSON, pose) for pose in poses[:-1]]
    return max(np.linalg.norm((shown[joint] - shown["Hips"])[ticks:2 * ticks]
                              - [at[joint] - at["Hips"] for at in authored], axis=1).max() for joint in shown.nodes)


@pytest.mark.parametrize("frames, travel", [(12, (0, 3)), (30, (0, 1.3)), (20, (0, 0))])
def test_a_seamless_cycle_plays_as_it_was_authored(studio, frames, travel):
    assert change_in_pass_2(studio, "walk", cycle(PERSON, frames, travel)) < 0.001


def test_the_correction_grows_with_the_gap_and_never_jumps(studio):
    def with_gap(degrees):
        return [pose | {"LeftUpLeg": np.add(pose["LeftUpLeg"], (-degrees * frame / 30, 0, 0))}
                for frame, pose in enumerate(cycle(PERSON))]

    gaps = np.array([0.1, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8])
    changes = np.array([change_in_pass_2(studio, f"gap{n}", with_gap(gap)) for n, gap in enumerate(gaps)])
    at_the_toe = np.radians(gaps) * 0.9
    assert (changes > 0.3 * at_the_toe).all() and (changes < 2 * at_the_toe).all(), changes / at_the_toe


def best_loop(studio, clip):
    return json.loads(run("mocapd", "suggest", studio.path(clip), "--json").stdout)["loops"][0]


def test_a_root_that_stays_behind_plays_no_part_in_suggest(studio):
    poses = cycle(PERSON, strides=4)
    text = bvh(PERSON, poses)
    header, rest = text.split("ROOT ")
    body, motion = rest.split("MOTION")
    rooted = f"{header}ROOT joint_Root\n{{\nOFFSET 0 0 0\nCHANNELS 0\nJOINT {body}}}\nMOTION{motion}"
    loop = best_loop(studio, studio.add("rooted.bvh", rooted))
    assert loop["cost_cm"] < 0.1
    assert loop["out"] - loop["in"] == pytest.approx(round(loop["out"] - loop["in"]))


def test_a_loop_costs_about_the_same_on_any_rig(studio):
    studio.add("walk.bvh", bvh(PERSON, cycle(PERSON, strides=2)))
    rigs = {"walk": None, "fingers": person(fingers=True), "child": person(legs=0.8), "controls": ik_feet(),
            "rooted": under_root(with_link(PERSON, "LeftForeArmTwist", "LeftHand", 0.5), ("HandIK", "LeftHand"))}
    costs = []
    for name, rows in rigs.items():
        if rows:
            studio.add(name + ".glb", skinned(rows))
        stage = studio.stage([{"clip": "walk", "out": 1.1}], rig=name, loop=True)
        costs.append(float(re.search(r"([\d.]+) cm", run("mocapd", "--config", stage, "--check").stdout)[1]))
    assert costs[0] > 2 and costs == pytest.approx([costs[0]] * len(costs), rel=0.15)


@pytest.mark.parametrize("frames", [1, 3, 5])
@pytest.mark.parametrize("height", [0, 1.4])
def test_a_lead_in_from_a_t_pose_does_not_drive_the_feet_through_the_floor(studio, frames, height):
    walk = cycle(PERSON, strides=2)
    start = {"at": (0, height, 0)}
    lead_in = [{key: np.add(np.multiply(start.get(key, (0, 0, 0)), 1 - n / frames), np.multiply(value, n / frames))
                for key, value in walk[0].items()} for n in range(frames)]
    shown = studio.render(studio.add("walk.bvh", bvh(PERSON, lead_in + walk)), seconds=5)
    assert shown.joints()[..., 1].min() > 0
    if frames <= 3:  # A slower one is hard to tell from a take, and is played.
        assert studio.info("walk")["detected"]["first_frame"] == frames


@pytest.mark.parametrize("frame", [0, 1, -2, -1])
def test_nor_does_a_glitch_at_a_cut(studio, frame):
    poses = [grounded(PERSON, stride(n / 40, 3) | ARMS_DOWN) for n in range(50)]
    poses[frame] |= {"at": np.add(poses[frame]["at"], (0, 0.4, 0))}
    shown = studio.render(studio.add("walk.bvh", bvh(PERSON, poses)), seconds=4)
    assert shown.joints()[..., 1].min() > -0.005
