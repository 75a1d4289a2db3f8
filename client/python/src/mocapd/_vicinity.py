"""The part of the stage that a subscriber follows."""
from __future__ import annotations

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Vicinity:
    """All that is within `radius` of a point, measured along the ground, so the point's height does not count.

    It is in the subscription's own axes and units.
    """

    x: float
    y: float
    z: float
    radius: float

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, (self.x, self.y, self.z, self.radius))) or self.radius < 0:
            raise ValueError(f"a vicinity needs a finite point, and a finite radius that is not negative: {self!r}")


def check_vicinity(vicinity: object) -> None:
    if not (vicinity is None or isinstance(vicinity, Vicinity)):
        raise ValueError(f"vicinity must be a Vicinity or None, not {vicinity!r}")
