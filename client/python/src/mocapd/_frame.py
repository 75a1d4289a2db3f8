"""One pose of one character."""
from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ._description import Description
from ._geometry import Transform, add, from_channels, from_packed, to_local

PlayState = Literal["playing", "paused", "finished", "unknown"]
Contact = Literal["left_foot", "right_foot"]


@dataclass(frozen=True)
class Frame:
    """Lengths and axes are those of `description`."""

    description: Description = field(repr=False)
    tick: int
    time_ns: int  # When the tick was due, on the server's clock, which reads 0 at tick 0.
    playhead: float  # Seconds into the playlist, within this pass.
    pass_index: int
    item: int  # The id of the playing item; 0 when the playlist is empty.
    state: PlayState
    contacts: tuple[Contact, ...]  # The feet that are planted.
    jump: bool
    jump_count: int  # Do not interpolate between frames whose counts differ.
    origin: tuple[float, float, float]  # `values` leave it out, and the poses add it.
    values: tuple[float, ...] = field(repr=False)  # As sent, joint after joint.
    rotations: tuple[int, ...] = field(repr=False)  # As sent, with `packed_rotations`.
    curves: tuple[float, ...] = field(default=(), repr=False)  # One for each of the description's.
    show_time: float | None = None  # Seconds on the show's clock, or None if the stage has no show.

    def curve(self, name: str) -> float:
        """One curve's value. Raises KeyError if the character has no such curve."""
        return self.curves[self.description.curve_index(name)]

    def joint_values(self, joint: int | str) -> tuple[float, ...]:
        """One joint's numbers in the description's format, with a packed rotation unpacked."""
        description = self.description
        index = description.index(joint) if isinstance(joint, str) else range(len(description.joints))[joint]
        values = self.values[description.value_starts[index]:description.value_starts[index + 1]]
        return values + from_packed(self.rotations[3 * index:3 * index + 3]) if self.rotations else values

    def world_pose(self) -> list[Transform]:
        """Each joint in the world, whatever the format."""
        return self._pose() if self._is_in_world else self.description.to_world(self._pose())

    def local_pose(self) -> list[Transform]:
        """Each joint relative to its parent, whatever the format."""
        return to_local(self.description.parents, self._pose()) if self._is_in_world else self._pose()

    @property
    def _is_in_world(self) -> bool:
        return self.description.options.format in ("segments", "world")

    def _pose(self) -> list[Transform]:
        pose = self._pose_as_sent()
        if not any(self.origin):
            return pose
        return [Transform(add(own.position, self.origin), own.rotation) if self._is_in_world or parent < 0 else own
                for parent, own in zip(self.description.parents, pose)]

    def _pose_as_sent(self) -> list[Transform]:
        format, values, words = self.description.options.format, self.values, self.rotations
        if format == "channels":
            unread = iter(values)
            return [from_channels(joint.offset, joint.channels, unread) for joint in self.description.joints]
        width = self.description.value_starts[1]
        positions = zip(values[0::width], values[1::width], values[2::width])
        if format == "segments":
            return [from_channels(position, ("Zrotation", "Xrotation", "Yrotation"), angles)
                    for position, angles in zip(positions, zip(values[5::9], values[3::9], values[4::9]))]
        if words:
            return list(map(Transform, positions, map(from_packed, zip(words[0::3], words[1::3], words[2::3]))))
        return list(map(Transform, positions, zip(values[3::7], values[4::7], values[5::7], values[6::7])))
