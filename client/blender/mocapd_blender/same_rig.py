"""Moves an armature that is the character's own rig, each bone with the joint of its name.

An importer gives a bone any axes that it likes. So each bone's axes are measured against its joint's once, with the two
skeletons laid over each other.
"""
from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from statistics import median_low
from typing import Any, NamedTuple

from mathutils import Quaternion, Vector

from .client import mocapd
from .fit import DoesNotFit, Fit, listed, moved
from .posing import Matrices
from .puppet import quaternion
from .turns import aligned

LENGTH_TOLERANCE = 0.01  # Of a bone's length.
SHORTEST = 0.01  # Of the longest bone. A shorter one has no direction to speak of.
LIMB_ENDS = ("LowerArm", "Hand", "LowerLeg", "Foot")
SLIGHT_BENDING = 0.02  # Radians over all joints. An overlay that needs no more has found the same pose.


class Overlay(NamedTuple):
    """The character's rig, posed like the armature."""

    bones: Matrices
    rotations: dict[int, Any]  # In the world, by joint.
    bending: float  # The sum of the angles through which joints had to be turned, in radians.


class SameRig(Fit):
    def __init__(self, description: mocapd.Description, rest: Matrices, poses: Iterable[Matrices]) -> None:
        """`rest` and `poses` are the armature's, in the world. Raises DoesNotFit if it is another skeleton."""
        self._description = description
        self._names = {index: joint.name for index, joint in enumerate(description.joints) if joint.name in rest}
        absent = [joint.name for joint in description.joints if joint.name not in rest]
        parts = dict(zip((joint.name for joint in description.joints), description.humanoid))
        if len(absent) >= len(self._names) or any(parts.get(name) for name in absent):
            raise DoesNotFit(f"it has no bone called {listed(absent)}")
        self._scale, self._rigid, odd = self._compare_lengths(rest)

        best = self._best_overlay(rest, poses)
        self._grips = {joint: best.rotations[joint].inverted().to_matrix() @ best.bones[name].to_3x3()
                       for joint, name in self._names.items()}

        self.bones = list(self._names.values())
        self.hips = next((name for name, part in parts.items() if part == "Hips"), None)
        self.sliding = [name for joint, name in self._names.items()
                        if joint in odd or _slides(description.joints[joint])]
        self.summary = "by name"
        if self._scale != 1:
            self.summary += f", at {self._scale:.3g} times the size"
        if best.bending > SLIGHT_BENDING:
            self.summary += ", with estimated twists"
        if absent:
            self.summary += f", with no bone for {listed(absent)}"

    def place(self, frame: mocapd.Frame) -> Matrices:
        pose = frame.world_pose()
        return {name: moved(quaternion(pose[joint].rotation).to_matrix() @ self._grips[joint],
                            self._scale * Vector(pose[joint].position)) for joint, name in self._names.items()}

    def _compare_lengths(self, rest: Matrices) -> tuple[float, list[int], list[int]]:
        """The armature's size against the rig's, the joints whose offsets are as long in both, and the others."""
        joints = self._description.joints
        lengths = {joint: Vector(joints[joint].offset).length for joint in self._names
                   if joints[joint].parent in self._names}
        shortest = SHORTEST * max(lengths.values(), default=0)
        ratios = {joint: self._offset(joint, rest).length / length for joint, length in lengths.items()
                  if length > shortest}
        scale = median_low(ratios.values()) if ratios else 1
        odd = [joint for joint, ratio in ratios.items() if abs(ratio - scale) >= LENGTH_TOLERANCE * scale]
        # A file's default pose may have moved a few joints from where they were bound, but it stretches no limb.
        limbs = {joint for joint, part in enumerate(self._description.humanoid) if part.endswith(LIMB_ENDS)}
        if limbs.intersection(odd) or 2 * len(odd) > len(ratios):
            raise DoesNotFit(f"its proportions differ at {listed([joints[joint].name for joint in odd])}")
        return 1 if abs(scale - 1) < 1e-3 else scale, [joint for joint in ratios if joint not in odd], odd

    def _offset(self, joint: int, bones: Matrices) -> Any:
        parent = self._description.parents[joint]
        return bones[self._names[joint]].translation - bones[self._names[parent]].translation

    def _best_overlay(self, rest: Matrices, poses: Iterable[Matrices]) -> Overlay:
        """A rig rests in its file's default pose, and an armature in the pose that its skin was bound in.

        Where those differ, positions do not show how far a bone is twisted. But an exporter's default pose is most
        often a frame of an animation, and failing that, a skin is bound near the T-pose.
        """
        description = self._description
        overlays = [self._overlay(description.t_pose, rest)] if description.t_pose else []
        for bones in chain([rest], poses):
            overlay = self._overlay(description.rest_pose, bones)
            if overlay.bending <= SLIGHT_BENDING:
                return overlay
            overlays.append(overlay)
        return min(overlays, key=lambda overlay: overlay.bending)

    def _overlay(self, start: Sequence[mocapd.Transform], bones: Matrices) -> Overlay:
        """Turns the whole rig from the pose `start`, and then each joint, until its children lie as the bone's do."""
        description = self._description
        world = description.to_world(start)
        whole = aligned(Quaternion(), [(Vector(world[joint].position) - Vector(world[first].position),
                                        bones[self._names[joint]].translation - bones[self._names[first]].translation)
                                       for first in self._rigid[:1] for joint in self._rigid[1:]])
        children: dict[int, list[int]] = {}
        for joint in self._rigid:
            children.setdefault(description.parents[joint], []).append(joint)

        rotations, bending = {-1: whole}, 0.0
        for joint, parent in enumerate(description.parents):
            unbent = rotations[parent] @ quaternion(start[joint].rotation)
            rotations[joint] = aligned(unbent, [(Vector(description.joints[child].offset), self._offset(child, bones))
                                                for child in children.get(joint, ())])
            bending += 2 * Vector(unbent.rotation_difference(rotations[joint])[1:]).length
        return Overlay(bones, rotations, bending)


def _slides(joint: mocapd.Joint) -> bool:
    return any(channel.endswith("position") for channel in joint.channels)
