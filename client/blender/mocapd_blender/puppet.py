"""What armatures and loose objects have in common.

Undo frees Blender's data under any reference to it. So a puppet lasts for one update, and what the add-on made is found
again by custom properties, which also survive a change of name.
"""
from __future__ import annotations

import math
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import bpy
from mathutils import Euler, Matrix, Quaternion, Vector

from .client import mocapd

CHARACTER_KEY, JOINT_KEY, RIG_KEY = "mocapd_character", "mocapd_joint", "mocapd_rig"
TAKE_KEY = "mocapd_take"  # On an action that the add-on recorded.
MAX_CHARACTERS = 64

Values = dict[str, Sequence[float]]  # For one part, by property: location, rotation_quaternion and perhaps scale.


class CannotBuild(Exception):
    """Says what the user must do first."""


class Part(NamedTuple):
    """What one joint drives."""

    joint: int  # It is -1 for an avatar's bone, which may follow several joints or none.
    target: Any  # A pose bone or an object.
    owner: Any  # The object that holds its animation.


class Curve(NamedTuple):
    """The custom property or the shape key that one of the character's curves drives."""

    place: int  # In a frame's `curves`.
    name: str
    owner: Any  # The object that has the property, or a mesh's `shape_keys`.

    @property
    def is_shape_key(self) -> bool:
        return isinstance(self.owner, bpy.types.Key)


class Puppet(ABC):
    parts: list[Part]
    curves: Sequence[Curve] = ()
    keeps_rotation_modes = False  # Otherwise each part's becomes Quaternion.

    @abstractmethod
    def values(self, frame: mocapd.Frame) -> list[Values]:
        """For each of `parts`."""

    def notes(self) -> list[str]:
        """Lines for the panel."""
        return []

    def show(self, frame: mocapd.Frame) -> None:
        for part, values in zip(self.parts, self.values(frame)):
            if part.target.rotation_mode != "QUATERNION" and not self.keeps_rotation_modes:
                part.target.rotation_mode = "QUATERNION"
            for name, value in values.items():
                if name == "rotation_quaternion":
                    name, value = in_rotation_mode(part.target.rotation_mode, value)
                setattr(part.target, name, value)
        for curve in self.curves:
            if curve.is_shape_key:
                curve.owner.key_blocks[curve.name].value = frame.curves[curve.place]
            else:
                curve.owner[curve.name] = frame.curves[curve.place]


class BuiltPuppet(Puppet):
    """One that the add-on makes for itself."""

    @classmethod
    @abstractmethod
    def find(cls, description: mocapd.Description) -> BuiltPuppet | None:
        """The puppet that the scene has for this character, if it fits the rig."""

    @classmethod
    @abstractmethod
    def build(cls, description: mocapd.Description) -> BuiltPuppet:
        """Makes the puppet, or changes it to fit."""


def in_rotation_mode(mode: str, quaternions: Sequence[float]) -> tuple[str, Sequence[float]]:
    """The property that a rotation mode reads, and a run of rotations as its values, with the components interleaved.

    Each is as near as it can be to the one before, so that a curve between them does not spin.
    """
    if mode == "QUATERNION":
        return "rotation_quaternion", quaternions
    values: list[float] = []
    for start in range(0, len(quaternions), 4):
        rotation = Quaternion(quaternions[start:start + 4])
        if mode == "AXIS_ANGLE":
            values += _axis_angle(rotation, Vector(values[-3:] or (0, 0, 0)), values[-4] if values else 0)
        else:
            values += rotation.to_euler(mode, Euler(values[-3:] or (0, 0, 0), mode))
    return "rotation_axis_angle" if mode == "AXIS_ANGLE" else "rotation_euler", values


def _axis_angle(rotation: Any, last_axis: Any, last_angle: float) -> list[float]:
    axis = Vector(rotation[1:])
    angle = 2 * math.atan2(axis.length, rotation.w)
    if axis.dot(last_axis) < 0:
        axis, angle = -axis, -angle
    return [last_angle + math.remainder(angle - last_angle, math.tau), *(axis.normalized() if any(axis) else (0, 1, 0))]


def quaternion(rotation: mocapd.Quat) -> Any:
    x, y, z, w = rotation
    return Quaternion((w, x, y, z))


def matrix(transform: mocapd.Transform) -> Any:
    return Matrix.LocRotScale(transform.position, quaternion(transform.rotation), None)


@lru_cache(maxsize=MAX_CHARACTERS)
def rig_signature(description: mocapd.Description) -> str:
    """The same for the same skeleton and curves in the same units, in any run of the server."""
    skeleton = [(joint.name, joint.parent, joint.offset, joint.bone) for joint in description.joints]
    return f"{zlib.crc32(ascii([*skeleton, *description.curves]).encode()):08x}"


def short_name(name: str) -> str:
    """Blender's names hold 63 bytes, suffix and all. It loses a bone whose name it cuts within a letter."""
    return name.encode()[:58].decode(errors="ignore")


def find_tagged(candidates: Any, character: str) -> Any:
    """The one of Blender's objects or collections that stands for a character, or None."""
    def first(items: Iterable[Any]) -> Any:
        return next((it for it in items if it and it.get(CHARACTER_KEY) == character and not it.library), None)

    return first([candidates.get(character)]) or first(candidates)
