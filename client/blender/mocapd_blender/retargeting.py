"""Moves a humanoid armature that is not the character's rig: each bone turns from its T-pose as its joint does."""
from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from mathutils import Matrix, Quaternion, Vector

from .client import mocapd
from .fit import DoesNotFit, Fit, listed, moved
from .humanoid import ARM, FINGERS, KNUCKLES, LEG, PARENTS, REQUIRED, SIDES, nearest
from .posing import Matrices
from .puppet import quaternion
from .turns import roll, swing

LEFT, UP = Vector((1, 0, 0)), Vector((0, 0, 1))
UPRIGHT = 0.9  # The cosine of the most that a figure leans from the axis along which it is taken to stand.
HIGHEST_ANKLE = 0.4  # Above the floor, as a share of the leg's length.

Points = dict[str, Any]  # By humanoid bone.


def _tips() -> dict[str, list[str]]:
    tips = {}
    for side in SIDES:
        for chain in (ARM[1:], LEG[:-1], *([finger + knuckle for knuckle in KNUCKLES] for finger in FINGERS)):
            tips.update({side + bone: [side + tip] for bone, tip in zip(chain, chain[1:])})
        tips[side + "Hand"] = [side + "MiddleProximal", side + "IndexProximal"]
    return tips


TIPS = _tips()  # For each bone that a T-pose straightens: those that it may point at, with the best first.


class Retargeting(Fit):
    def __init__(self, description: mocapd.Description, links: Mapping[str, str], rest: Matrices,
                 axes: Any) -> None:
        """`rest` and the armature's own `axes` are in the world, about the armature's origin. Raises DoesNotFit."""
        joints = {bone: joint for joint, bone in enumerate(description.humanoid) if bone in PARENTS}
        if not description.t_pose or not joints.keys() >= set(REQUIRED):
            raise DoesNotFit(f"{description.name} is not a humanoid")
        _check_links(links, rest)
        self._links = {bone: links[bone] for bone in PARENTS if bone in links}
        self._parents = {bone: nearest(PARENTS[bone], links) for bone in self._links}
        self._thighs = [joints[side + "UpperLeg"] for side in SIDES]
        t_pose = description.to_world(description.t_pose)
        theirs = {bone: Vector(t_pose[joint].position) for bone, joint in joints.items()}

        heads = {bone: rest[name].translation for bone, name in self._links.items()}
        stance = _stance(heads, axes)
        heads = {bone: stance @ head for bone, head in heads.items()}
        self._offsets = {bone: heads[bone] - (heads[parent] if parent else _middle(heads, "UpperLeg"))
                         for bone, parent in self._parents.items()}
        self._orientations = {bone: stance.to_matrix() @ rest[name].to_3x3() for bone, name in self._links.items()}

        # For each bone that has a joint: that joint, and the bone's turn from rest when the joint has no rotation.
        turns = _turns_into_t_pose(heads, theirs, self._parents)
        sources = {bone: joints[bone] for bone in self._links if bone in joints}
        if (chest := nearest("UpperChest", links)) != "Hips":
            sources[chest] = joints[nearest("UpperChest", joints)]  # The arms hang from it, however long the spine.
        self._sources = {bone: (joint, quaternion(t_pose[joint].rotation).inverted() @ turns[bone])
                         for bone, joint in sources.items()}
        self._unsourced = {bone: turns[parent].inverted() @ turns[bone] for bone, parent in self._parents.items()
                           if bone not in sources}

        self._scale = _leg_length(heads) / _leg_length(theirs)
        ankle = _middle(heads, "Foot").z
        stands_on_origin = 0 <= ankle < HIGHEST_ANKLE * _leg_length(heads)
        self._lift = UP * (ankle - self._scale * _middle(theirs, "Foot").z if stands_on_origin else 0)

        self.bones, self.hips = list(self._links.values()), links["Hips"]
        self.summary = f"through {len(self.bones)} links"

    def place(self, frame: mocapd.Frame) -> Matrices:
        pose = frame.world_pose()
        left, right = (Vector(pose[joint].position) for joint in self._thighs)
        turns: dict[str, Any] = {}
        heads = {"": self._scale * (left + right) / 2 + self._lift}
        for bone, parent in self._parents.items():
            if bone in self._sources:
                joint, turn = self._sources[bone]
                turns[bone] = quaternion(pose[joint].rotation) @ turn
            else:
                turns[bone] = turns[parent] @ self._unsourced[bone]
            heads[bone] = heads[parent] + turns[parent or bone] @ self._offsets[bone]
        return {name: moved(turns[bone].to_matrix() @ self._orientations[bone], heads[bone])
                for bone, name in self._links.items()}


def _check_links(links: Mapping[str, str], rest: Matrices) -> None:
    names = list(links.values())
    if missing := [bone for bone in REQUIRED if bone not in links]:
        raise DoesNotFit(f"it needs a link for {', '.join(missing)}")
    if unknown := [bone for bone in links if bone not in PARENTS]:
        raise DoesNotFit(f"there is no humanoid bone called {listed(unknown)}")
    if absent := [f"{name} ({bone})" for bone, name in links.items() if name not in rest]:
        raise DoesNotFit(f"it has no bone for the link to {listed(absent)}")
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise DoesNotFit(f"there is more than one link to {listed(repeated)}")


def _middle(points: Points, bone: str) -> Any:
    return (points["Left" + bone] + points["Right" + bone]) / 2


def _leg_length(points: Points) -> float:
    return float(sum((points[side + lower] - points[side + upper]).length
                     for side in SIDES for upper, lower in zip(LEG[:2], LEG[1:])) / 2)


def _stance(heads: Points, axes: Any) -> Any:
    """The rotation that stands a figure up and faces it along -Y, however its object lies."""
    up = (_middle(heads, "UpperArm") - _middle(heads, "Foot")).normalized()
    left = sum((heads["Left" + bone] - heads["Right" + bone] for bone in ("UpperLeg", "UpperArm")), Vector())
    if not up.cross(left).length or not _leg_length(heads):
        raise DoesNotFit("its linked bones do not lie as a person's do")
    # A body leans a little, but it is modelled along an axis.
    directions = [sign * axis.normalized() for axis in (*axes.col, *Matrix.Identity(3).col) for sign in (1, -1)]
    up = next((direction for direction in directions if direction.dot(up) > UPRIGHT), up)
    upright = swing(up, UP)
    return roll(UP, upright @ left, LEFT) @ upright


def _turns_into_t_pose(heads: Points, t_pose: Points, parents: Mapping[str, str]) -> dict[str, Any]:
    """Each bone's turn from a standing rest, such as an A-pose, that lays its limbs as those of `t_pose` lie."""
    def pair(start: str, end: str) -> tuple[Any, Any] | None:
        if all(bone in heads and bone in t_pose for bone in (start, end)):
            return heads[end] - heads[start], t_pose[end] - t_pose[start]
        return None

    turns = {"": Quaternion()}
    for bone, parent in parents.items():
        turn, side = turns[parent], "Left" if bone.startswith("Left") else "Right"
        if along := next(filter(None, (pair(bone, tip) for tip in TIPS.get(bone, ()))), None):
            turn = swing(turn @ along[0], along[1]) @ turn
            if bone.endswith("Hand") and (palm := pair(side + "LittleProximal", side + "IndexProximal")):
                turn = roll(along[1], turn @ palm[0], palm[1]) @ turn
        elif bone.endswith("Foot"):  # Its sole is flat already, however far apart the legs are.
            toes = pair(bone, side + "Toes")
            turn = roll(UP, *toes) if toes else Quaternion()
        turns[bone] = turn
    return turns
