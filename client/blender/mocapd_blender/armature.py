"""Builds an armature from a description, and poses it."""
from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from mathutils import Matrix, Vector

from .client import mocapd
from .puppet import (CHARACTER_KEY, JOINT_KEY, RIG_KEY, BuiltPuppet, CannotBuild, Curve, Part, Values, find_tagged,
                     matrix, quaternion, rig_signature, short_name)

REST_KEY = "mocapd_rest"  # On a bone: its joint's rotation in the rest position, as a quaternion.
CURVES_KEY = "mocapd_curves"  # On an armature: the names of the properties that its rig drives.
MAX_PROPERTY_NAME = 63  # Bytes.
LEAST_BONE_LENGTH = 0.01  # Metres. Blender deletes a bone that has no length.


class ArmaturePuppet(BuiltPuppet):
    def __init__(self, armature: Any, description: mocapd.Description) -> None:
        """Raises KeyError if a joint has no bone."""
        by_joint = {bone.get(JOINT_KEY): bone for bone in reversed(armature.data.bones)}
        bones = [by_joint[joint.name] for joint in description.joints]
        self.parts = [Part(index, armature.pose.bones[bone.name], armature) for index, bone in enumerate(bones)]
        self.curves = [Curve(place, name, armature) for place, name in enumerate(description.curves)
                       if _can_hold(armature, name)]

        # A bone points along its own Y, so it is turned against its joint, by a grip that never changes. Blender wants
        # the change from rest, in the bone's axes: rest⁻¹ · parent's grip⁻¹ · the joint in its parent · grip.
        self._grips = [(quaternion(bone[REST_KEY]).to_matrix().transposed() @ bone.matrix_local.to_3x3()).to_4x4()
                       for bone in bones]
        self._from_parents = []
        for bone, parent in zip(bones, description.parents):
            above = bones[parent].matrix_local @ self._grips[parent].inverted() if parent >= 0 else Matrix()
            self._from_parents.append(bone.matrix_local.inverted() @ above)

    @classmethod
    def find(cls, description: mocapd.Description) -> ArmaturePuppet | None:
        armature = find_tagged(bpy.context.scene.objects, description.name)
        if not armature or armature.data.get(RIG_KEY) != rig_signature(description):
            return None
        if armature.mode == "EDIT":
            raise CannotBuild(f"Leave Edit Mode to move {description.name}")
        try:
            return cls(armature, description)
        except KeyError:
            return None

    @classmethod
    def build(cls, description: mocapd.Description) -> ArmaturePuppet:
        """Makes the armature, or changes its bones in place, so that meshes and constraints stay attached."""
        if bpy.context.mode not in ("OBJECT", "POSE"):
            raise CannotBuild(f"Go to Object Mode to build {description.name}")
        armature = find_tagged(bpy.context.scene.objects, description.name)
        if not armature:
            name = short_name(description.name)
            armature = bpy.data.objects.new(name, bpy.data.armatures.new(name))
            armature[CHARACTER_KEY] = description.name
            bpy.context.scene.collection.objects.link(armature)
            bpy.context.view_layer.update()
        if not armature.visible_get():
            raise CannotBuild(f"Unhide {armature.name} to rebuild it")
        with _editing(armature):
            _lay_out(armature.data.edit_bones, description)
        armature.data[RIG_KEY] = rig_signature(description)
        puppet = cls(armature, description)
        _replace_curves(armature, [curve.name for curve in puppet.curves])
        return puppet

    def values(self, frame: mocapd.Frame) -> list[Values]:
        changes = (before @ matrix(joint) @ grip
                   for before, joint, grip in zip(self._from_parents, frame.local_pose(), self._grips))
        return [{"location": change.to_translation(), "rotation_quaternion": change.to_quaternion()}
                for change in changes]


def _can_hold(armature: Any, curve: str) -> bool:
    """Whether a curve can be a custom property, without replacing the add-on's data or somebody else's."""
    return (0 < len(curve.encode()) <= MAX_PROPERTY_NAME and curve.isprintable() and not curve.startswith("mocapd_")
            and isinstance(armature.get(curve, 0), (int, float)))


def _replace_curves(armature: Any, names: list[str]) -> None:
    """The last rig's properties go to 0 and are kept, since drivers may read them."""
    for name in armature.pop(CURVES_KEY, ()):
        if name in armature and _can_hold(armature, name):
            armature[name] = 0.0
    if names:
        armature[CURVES_KEY] = names


def _lay_out(edit_bones: Any, description: mocapd.Description) -> None:
    spare = {bone[JOINT_KEY]: bone for bone in reversed(edit_bones) if JOINT_KEY in bone}
    # A T-pose is the one to skin a mesh in. The pose with no rotations can be a heap.
    rest = description.to_world(description.t_pose or description.rest_pose)
    least_length = LEAST_BONE_LENGTH / description.metres_per_unit
    bones: list[Any] = []
    for bone in spare.values():
        bone.parent = None  # Blender ignores a new parent that is still the bone's descendant.
    for joint, place in zip(description.joints, rest):
        bone = spare.pop(joint.name, None) or edit_bones.new(short_name(joint.name))
        bone[JOINT_KEY], bone[REST_KEY] = joint.name, place.rotation
        along = Vector(joint.bone) if any(joint.bone) else Vector((0, 0, least_length))
        bone.use_connect = False  # A connected bone cannot slide.
        bone.head = place.position
        bone.tail = matrix(place) @ (along.normalized() * max(along.length, least_length))
        bone.parent = bones[joint.parent] if joint.parent >= 0 else None
        bones.append(bone)
    for bone in spare.values():
        edit_bones.remove(bone)


@contextmanager
def _editing(armature: Any) -> Iterator[None]:
    """Bones can be made only in Edit Mode. The user's mode and selection are put back afterwards."""
    objects = bpy.context.view_layer.objects
    active, selected, was_posing = objects.active, list(objects.selected), bpy.context.mode == "POSE"
    mirrors = armature.data.use_mirror_x
    if was_posing:
        bpy.ops.object.mode_set(mode="OBJECT")
    for other in selected:
        other.select_set(False)
    objects.active, armature.data.use_mirror_x = armature, False
    try:
        bpy.ops.object.mode_set(mode="EDIT")
        yield
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")
        armature.select_set(False)
        objects.active, armature.data.use_mirror_x = active, mirrors
        for other in selected:
            other.select_set(True)
        if was_posing:
            bpy.ops.object.mode_set(mode="POSE")
