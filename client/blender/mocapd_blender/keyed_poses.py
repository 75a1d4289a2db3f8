"""Reads an armature's poses from the file's actions, without playing them."""
from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import bpy
from mathutils import Euler, Matrix, Quaternion

from .posing import Matrices, pose_matrices
from .puppet import TAKE_KEY

MAX_POSES = 500  # Each takes a few milliseconds to read and to judge.

Curves = dict[tuple[str, int], Any]  # By path and component.


def keyed_poses(armature: Any) -> Iterator[Matrices]:
    """In the armature's space: the first frame of each action that keys its bones, and then the other frames.

    The add-on's own takes are left out, so that recording does not change the result.
    """
    paths = {bone.path_from_id() for bone in armature.pose.bones}
    actions = [(_frames(action), curves) for action in bpy.data.actions if TAKE_KEY not in action
               for curves in _curves(action) if any(path.rpartition(".")[0] in paths for path, _ in curves)]
    firsts = ((frames[0], curves) for frames, curves in actions)
    others = ((frame, curves) for frames, curves in actions for frame in frames[1:])
    for frame, curves in islice(chain(firsts, others), MAX_POSES):
        yield pose_matrices(armature, {bone.name: _basis(bone, curves, frame) for bone in armature.pose.bones})


def _frames(action: Any) -> range:
    first, last = action.frame_range
    return range(round(first), round(last) + 1)


def _curves(action: Any) -> list[Curves]:
    """Since Blender 4.4 an action has a set of curves for each of its slots."""
    holders = [action]
    if getattr(action, "is_action_layered", not hasattr(action, "fcurves")):
        holders = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    return [{(curve.data_path, curve.array_index): curve for curve in holder.fcurves} for holder in holders]


def _basis(bone: Any, curves: Curves, frame: int) -> Any:
    def read(name: str) -> list[float]:
        path = bone.path_from_id(name)
        return [curves[path, index].evaluate(frame) if (path, index) in curves else value
                for index, value in enumerate(getattr(bone, name))]

    if bone.rotation_mode == "QUATERNION":
        rotation = Quaternion(read("rotation_quaternion")).normalized()
    elif bone.rotation_mode == "AXIS_ANGLE":
        angle, *axis = read("rotation_axis_angle")
        rotation = Quaternion(axis, angle)
    else:
        rotation = Euler(read("rotation_euler"), bone.rotation_mode)
    return Matrix.LocRotScale(None if bone.bone.use_connect else read("location"), rotation, bone.scale)
