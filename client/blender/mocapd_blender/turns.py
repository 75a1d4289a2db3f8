"""Finds the rotations that carry some directions onto others."""
from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from mathutils import Quaternion

LEAST_SPREAD = 0.1  # Of the longest vector's length. One that is nearer to its line says too little of the roll.

Pair = tuple[Any, Any]  # A vector, and where it should point.


def swing(start: Any, end: Any) -> Any:
    """The least rotation that points `start` along `end`. Blender's own is coarse at small angles."""
    normal = start.normalized().cross(end.normalized())
    angle = math.atan2(normal.length, start.normalized().dot(end.normalized()))
    return Quaternion(normal if normal.length > 1e-6 else start.orthogonal(), angle)


def roll(axis: Any, start: Any, end: Any) -> Any:
    """The rotation about `axis` that points `start` as nearly as it can along `end`."""
    start, end = across(start, axis), across(end, axis)
    return Quaternion(axis, math.atan2(start.cross(end).dot(axis.normalized()), start.dot(end)))


def across(vector: Any, axis: Any) -> Any:
    """The part of a vector that is at right angles to an axis."""
    return vector - vector.project(axis)


def aligned(rotation: Any, pairs: Sequence[Pair]) -> Any:
    """A rotation that turns the vectors as they should be. Whatever they leave open stays as in `rotation`."""
    if not pairs:
        return rotation
    start, axis = max(pairs, key=lambda pair: float(pair[1].length))
    rotation = swing(rotation @ start, axis) @ rotation
    start, end = max(pairs, key=lambda pair: float(across(pair[1], axis).length))
    if across(end, axis).length > LEAST_SPREAD * axis.length:
        rotation = roll(axis, rotation @ start, end) @ rotation
    return rotation.normalized()
