"""Remembers the artist's pose and shape keys, and puts them back.

The values are kept in a custom property beside what they belong to, so they survive undo and an object's renaming.
"""
from __future__ import annotations

from typing import Any

import bpy

ORIGINAL_KEY = "mocapd_original"
CHANNELS = ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle")


def remember_bone(bone: Any) -> None:
    if ORIGINAL_KEY not in bone:
        bone[ORIGINAL_KEY] = {name: list(getattr(bone, name)) for name in CHANNELS}


def remember_shape_key(shape_keys: Any, name: str) -> None:
    if ORIGINAL_KEY not in shape_keys:
        shape_keys[ORIGINAL_KEY] = {}
    if name not in shape_keys[ORIGINAL_KEY]:
        shape_keys[ORIGINAL_KEY][name] = shape_keys.key_blocks[name].value


def restore_pose(armature: Any) -> None:
    for bone in armature.pose.bones:
        for name, value in bone.pop(ORIGINAL_KEY, {}).items():
            setattr(bone, name, value)


def restore_shape_keys(shape_keys: Any) -> None:
    for name, value in shape_keys.pop(ORIGINAL_KEY, {}).items():
        if name in shape_keys.key_blocks:
            shape_keys.key_blocks[name].value = value


def restore_all() -> None:
    for armature in _armatures():
        restore_pose(armature)
    for shape_keys in bpy.data.shape_keys:
        restore_shape_keys(shape_keys)


def forget_all() -> None:
    """Undo can bring back what an earlier connection remembered, and the artist may have posed the figure since."""
    for holder in (*(bone for armature in _armatures() for bone in armature.pose.bones), *bpy.data.shape_keys):
        holder.pop(ORIGINAL_KEY, None)


def _armatures() -> list[Any]:
    return [each for each in bpy.data.objects if each.pose]
