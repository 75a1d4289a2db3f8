"""What most users have to walk with: one cycle and one idle, made from a formula."""
import functools

import numpy as np

import moves
import puppets
from motions import length
from stages import character

GAITS = {"walker": {"clips": ["walk", "breathe"]}}
PACE = 1.3  # Metres a second, which is the cycle's.


@functools.cache
def _breathe():
    def pose_at(time):
        return puppets.STANDING | {"Chest": (2 * np.sin(np.pi * time), 0, 0)}

    return puppets.clip(pose_at, seconds=4)


def _leg(side, phase):
    """For 60% of a stride the flat foot is planted, so it goes back under the hip at just the body's pace."""
    thigh, shin = (length(np.array(row[2])) for row in puppets.PERSON if row[0] in (side + "Leg", side + "Foot"))
    swing = np.clip((phase - 0.6) / 0.4, 0, 1)
    ahead = PACE * (0.3 - phase + swing ** 2 * (3 - 2 * swing))
    below = 0.8 * (thigh + shin) - 0.08 * np.sin(np.pi * swing) ** 2
    reach = np.hypot(ahead, below)
    hip = np.arctan2(ahead, below) + np.arccos((thigh ** 2 + reach ** 2 - shin ** 2) / (2 * thigh * reach))
    knee = np.pi - np.arccos((thigh ** 2 + shin ** 2 - reach ** 2) / (2 * thigh * shin))
    angles = {"UpLeg": -hip, "Leg": knee, "Foot": hip - knee}
    return {side + joint: (np.degrees(angle), 0, 0) for joint, angle in angles.items()}


@functools.cache
def cycle(travel=PACE):
    """One stride, in a second. With no travel it is in place, as a game's is."""
    def pose_at(time):
        legs = _leg("Left", time % 1) | _leg("Right", (time + 0.5) % 1)
        return moves.grounded(puppets.PERSON, puppets.STANDING | legs | {"at": (0, 0, travel * time)})

    return puppets.clip(pose_at, seconds=1)


def add_clips(stage):
    """`walk` and `breathe`, which `GAITS` names, and `salute`, which stands still for 2 s."""
    for name, text in (("walk", cycle()), ("breathe", _breathe()), ("salute", puppets.clips()["salute"])):
        stage.add_clip(name + ".bvh", text)


def walker(*items, name="ada", loop=False, **fields):
    return character(*items, name=name, loop=loop, gait="walker", place={"x": 0, "z": 0}) | fields


def mark(x, z, **fields):
    return {"to": {"x": x, "z": z}} | fields


def skate(motion, rate=60):
    """The mean speed along the ground of whichever toe or heel is stillest, in metres a second."""
    feet = np.stack([motion[side + part][:, ::2] for side in ("Left", "Right") for part in ("Foot", "ToeBase")], 1)
    return length(np.diff(feet, axis=0)).min(axis=1).mean() * rate
