"""What the two ways of moving an artist's armature have in common."""
from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from .client import mocapd
from .posing import Matrices

MAX_LISTED = 12


class DoesNotFit(Exception):
    """Says why the character cannot move the armature in this way."""


class Fit(ABC):
    """How one rig moves one armature. It holds none of Blender's data, so it may outlast an update."""

    bones: list[str]  # Those that it places.
    hips: str | None  # One of them.
    sliding: Sequence[str] = ()  # Those that it moves from their places on their parents.
    summary: str  # For the panel, such as "by name".

    @abstractmethod
    def place(self, frame: mocapd.Frame) -> Matrices:
        """The matrix of each of `bones`, in the stream's world."""


def moved(orientation: Any, position: Any) -> Any:
    """A 4 by 4 matrix from a 3 by 3 one, which may have any scale."""
    result = orientation.to_4x4()
    result.translation = position
    return result


def listed(names: Sequence[str]) -> str:
    """For a message."""
    more = f" and {len(names) - MAX_LISTED} more" if len(names) > MAX_LISTED else ""
    return ", ".join(names[:MAX_LISTED]) + more
