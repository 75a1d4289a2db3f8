"""What armatures and loose objects have in common.

Undo frees Blender's data under any reference to it. So a puppet lasts for one update, and what the add-on made is found
again by custom properties, which also survive a change of name.
"""
from __future__ import annotations

import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from mathutils import Matrix, Quaternion

from .client import mocapd

CHARACTER_KEY, JOINT_KEY, RIG_KEY = "mocapd_character", "mocapd_joint", "mocapd_rig"
MAX_CHARACTERS = 64

Values = dict[str, Sequence[float]]  # For one part, by property: location, rotation_quaternion and perhaps scale.


class CannotBuild(Exception):
    """Says what the user must do first."""


class Part(NamedTuple):
    """What one joint drives."""

    joint: int
    target: Any  # A pose bone or an object.
    owner: Any  # The object that holds its animation.


class Curve(NamedTuple):
    """The custom property that one of the character's curves drives."""

    place: int  # In a frame's `curves`.
    name: str
    owner: Any  # The object that has the property.


class Puppet(ABC):
    parts: list[Part]
    curves: Sequence[Curve] = ()

    @classmethod
    @abstractmethod
    def find(cls, description: mocapd.Description) -> Puppet | None:
        """The puppet that the scene has for this character, if it fits the rig."""

    @classmethod
    @abstractmethod
    def build(cls, description: mocapd.Description) -> Puppet:
        """Makes the puppet, or changes it to fit."""

    @abstractmethod
    def values(self, frame: mocapd.Frame) -> list[Values]:
        """For each of `parts`."""

    def show(self, frame: mocapd.Frame) -> None:
        for part, values in zip(self.parts, self.values(frame)):
            if part.target.rotation_mode != "QUATERNION":
                part.target.rotation_mode = "QUATERNION"
            for name, value in values.items():
                setattr(part.target, name, value)
        for curve in self.curves:
            curve.owner[curve.name] = frame.curves[curve.place]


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
