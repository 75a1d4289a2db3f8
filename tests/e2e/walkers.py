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


def add_clips(stage):
    """`walk` and `breathe`, which `GAITS` names, and `salute`, which stands still for 2 s."""
    for name in ("walk", "salute"):
        stage.add_clip(name + ".bvh", puppets.clips()[name])
    stage.add_clip("breathe.bvh", _breathe())


def in_place():
    return moves.bvh(puppets.PERSON, moves.cycle(puppets.PERSON, travel=(0, 0)))


def walker(*items, name="ada", loop=False, **fields):
    return character(*items, name=name, loop=loop, gait="walker", place={"x": 0, "z": 0}) | fields


def mark(x, z, **fields):
    return {"to": {"x": x, "z": z}} | fields


def skate(motion, rate=60):
    """The mean speed along the ground of whichever toe or heel is stillest, in metres a second."""
    feet = np.stack([motion[side + part][:, ::2] for side in ("Left", "Right") for part in ("Foot", "ToeBase")], 1)
    return length(np.diff(feet, axis=0)).min(axis=1).mean() * rate
