"""A cycle that is in place gets the travel that its planted feet imply."""
import json

import numpy as np
import pytest

from moves import ARMS_DOWN, bvh, rotation
from programs import run
from rigs import foreign, under_root
from skeletons import person
from studio import Shown

PERSON = person()
OFFSETS = {name: np.array(offset) for name, _, offset in PERSON if name}
THIGH, SHIN = (np.linalg.norm(OFFSETS[name]) for name in ("LeftLeg", "LeftFoot"))
DROP = 0.85 * (THIGH + SHIN)  # From the hip to a planted ankle.
ANKLE = 0.07


def leg_reaching(side, ahead, lift):
    """The angles that put a level foot so far ahead of its hip and above the ground."""
    reach = np.hypot(ahead, DROP - lift)
    hip = np.arctan2(ahead, DROP - lift) + np.arccos((THIGH**2 + reach**2 - SHIN**2) / (2 * THIGH * reach))
    knee = np.pi - np.arccos((THIGH**2 + SHIN**2 - reach**2) / (2 * THIGH * SHIN))
    hip, knee = np.degrees([hip, knee])
    return {side + "UpLeg": (-hip, 0, 0), side + "Leg": (knee, 0, 0), side + "Foot": (hip - knee, 0, 0)}


def treadmill(speed, frames=30, stance=0.6, facing=0):
    """One stride at 30 Hz. Each foot is down for the share `stance` of it, and slides back at `speed`."""
    sweep = speed * stance * frames / 30
    poses = []
    for frame in range(frames + 1):
        pose = ARMS_DOWN | {"Hips": (0, facing, 0), "at": (0, ANKLE + DROP - OFFSETS["LeftUpLeg"][1], 0)}
        for side, start in (("Left", 0), ("Right", 0.5)):
            phase = (frame / frames + start) % 1
            swung = max(phase - stance, 0) / (1 - stance)
            ahead = sweep * (0.5 - phase / stance if swung == 0 else -np.cos(np.pi * swung) / 2)
            pose |= leg_reaching(side, ahead, 0.12 * np.sin(np.pi * swung))
        poses.append(pose)
    return poses


def render(studio, clip, seconds, rig=None, **character):
    stage = studio.stage(clip, rig=rig, loop=True, **character)
    document = json.loads(stage.read_text())
    document["library"]["clips"] = {clip: {"travel": "from_feet"}}
    stage.write_text(json.dumps(document))
    run("mocapd", "render", "--config", stage, studio.folder / "out.glb", "--seconds", seconds + 0.01)
    return Shown(studio.folder / "out.glb")


def planted_speeds(foot):
    """Along the ground, over the ticks on which the ankle is down at its planted height."""
    low = foot[:, 1] < ANKLE + 0.002
    return np.linalg.norm(np.diff(foot[:, ::2], axis=0), axis=1)[low[1:] & low[:-1]] * 60


@pytest.mark.parametrize("speed, frames, stance", [(1.2, 30, 0.6), (0.4, 40, 0.7), (-0.8, 30, 0.6), (3.5, 20, 0.25)],
                         ids=["walk", "creep", "backwards", "run with flight"])
@pytest.mark.parametrize("facing", [0, 130])
def test_it_goes_at_the_speed_of_its_treadmill_with_still_feet(studio, speed, frames, stance, facing):
    clip = studio.add("cycle.bvh", bvh(PERSON, treadmill(speed, frames, stance, facing), scale=100))
    assert studio.info(clip)["detected"]["in_place"]
    shown = render(studio, clip, 4)
    wanted = rotation((0, facing, 0)).apply([0, 0, 4 * speed])
    assert np.linalg.norm(shown["Hips"][240] - shown["Hips"][0] - wanted) < 0.02 * abs(4 * speed)
    assert np.median(planted_speeds(shown["LeftFoot"])) < 0.02 * abs(speed)


def test_its_travel_is_scaled_and_placed_on_another_rig(studio):
    studio.add("other.bvh", bvh(foreign(person(legs=0.5)), [{}]))
    clip = studio.add("cycle.bvh", bvh(PERSON, treadmill(1.2)))
    shown = render(studio, clip, 4, rig="other", place={"x": 0, "z": 0, "yaw": 90})
    assert shown["my_Hips"][240, ::2] == pytest.approx([4 * 1.2 * 0.5, 0], abs=0.1)


def test_a_root_above_the_hips_carries_the_travel(studio):
    poses = [pose | {"at": (0, 0, 0)} for pose in treadmill(1.2)]
    shown = render(studio, studio.add("cycle.bvh", bvh(under_root(PERSON), poses)), 2)
    assert shown["Hips"][120, 2] - shown["Hips"][0, 2] == pytest.approx(2.4, abs=0.05)


def test_what_stands_or_already_travels_is_not_in_place_and_stays_as_it_is(studio):
    standing = studio.add("standing.bvh", bvh(PERSON, treadmill(0)))
    poses = [pose | {"at": np.add(pose["at"], (0, 0, 1.2 * frame / 30))} for frame, pose in enumerate(treadmill(1.2))]
    walking = studio.add("walking.bvh", bvh(PERSON, poses))
    for clip, distance in ((standing, 0), (walking, 2.4)):
        assert not studio.info(clip)["detected"]["in_place"]
        hips = render(studio, clip, 2)["Hips"]
        assert hips[120, 2] - hips[0, 2] == pytest.approx(distance, abs=0.05)


def test_info_says_so_and_convert_adds_the_travel(studio):
    path = studio.path(studio.add("cycle.bvh", bvh(PERSON, treadmill(1.2))))
    assert "looks in-place" in run("mocapd", "info", path).stdout
    assert studio.info("cycle", "--travel", "from_feet")["detected"]["travel"] == "from_feet"
    run("mocapd", "convert", path, studio.folder / "out.glb", "--travel", "from_feet")
    assert Shown(studio.folder / "out.glb")["Hips"][-1, 2] == pytest.approx(1.2, abs=0.03)
