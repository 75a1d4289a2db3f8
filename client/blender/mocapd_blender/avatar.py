"""Poses an armature that the artist made, and the shape keys of its meshes."""
from __future__ import annotations

from array import array
from collections.abc import Mapping
from itertools import chain
from typing import Any

import bpy
from mathutils import Matrix

from . import originals, posing, shape_keys
from .client import mocapd
from .fit import DoesNotFit, Fit, listed
from .keyed_poses import keyed_poses
from .puppet import CannotBuild, Part, Puppet, Values
from .retargeting import Retargeting
from .same_rig import SameRig

MAX_UNEVENNESS = 1.001  # The ratio of an armature's scales along two axes.


class Fits:
    """Each character's fit, or why it has none. One is worked out again only when what it came from has changed."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[object, Any, Fit | str]] = {}

    def get(self, description: mocapd.Description, armature: Any, links: Mapping[str, str], axes: Any) -> Fit:
        """`axes` are the armature's, in the stream's world. Raises CannotBuild."""
        # Baked animation keys a scale of 1 with rounding errors, which are no change.
        scales = [round(scale, 4) for scale in _floats(armature.pose.bones, "scale", 3)]
        rest = armature.data.bones.keys(), _floats(armature.data.bones, "matrix_local", 16)
        stretch = [float(f"{length:.4g}") for length in axes.to_scale()]  # It is negative for a mirror image.
        inputs = description, links, stretch, rest, scales
        known_inputs, known_axes, fit = self._known.get(description.name, (None, None, ""))
        # A fit by name is slow to find, and holds however the armature is turned.
        if inputs != known_inputs or (axes != known_axes and not isinstance(fit, SameRig)):
            fit = _fit(description, armature, links, axes)
            self._known[description.name] = inputs, axes, fit
        if isinstance(fit, str):
            raise CannotBuild(f"{description.name} cannot drive {armature.name}: {fit}")
        return fit


class AvatarPuppet(Puppet):
    keeps_rotation_modes = True

    def __init__(self, avatar: Any, description: mocapd.Description, fits: Fits) -> None:
        """`avatar` is one of the scene's settings. Raises CannotBuild."""
        armature = self._armature = avatar.armature
        _check_usable(avatar)
        to_stream = (avatar.origin.matrix_world.inverted() if avatar.origin else Matrix()) @ armature.matrix_world
        links = {link.name: link.bone for link in avatar.links if link.bone}
        self._description, self._from_stream = description, to_stream.inverted()
        self._fit = fits.get(description, armature, links, to_stream.to_3x3())
        self._bones = posing.with_ancestors(armature, self._fit.bones)
        self.parts = [Part(-1, bone, armature) for bone in self._bones]
        self.curves = shape_keys.match(armature, description.curves)

    def values(self, frame: mocapd.Frame) -> list[Values]:
        wanted = {bone: self._from_stream @ matrix for bone, matrix in self._fit.place(frame).items()}
        return posing.channel_values(self._bones, wanted, self._fit.hips)

    def show(self, frame: mocapd.Frame) -> None:
        for bone in self._bones:
            originals.remember_bone(bone)
        for curve in self.curves:
            originals.remember_shape_key(curve.owner, curve.name)
        super().show(frame)

    def notes(self) -> list[str]:
        description, armature = self._description, self._armature
        matched = {curve.place for curve in self.curves}
        lists = {
            "No shape key for": [name for place, name in enumerate(description.curves) if place not in matched],
            "Constraints override": [bone.name for bone in self._bones if _is_constrained(bone)],
            "Untick Connected to slide": [name for name in self._fit.sliding if armature.data.bones[name].use_connect],
        }
        notes = [f"{description.name} drives {armature.name} {self._fit.summary}"]
        notes += [f"{label} {listed(names)}" for label, names in lists.items() if names]
        if armature.data.pose_position == "REST":
            notes.append(f"Switch {armature.name} to Pose Position to see it move")
        scale = self._from_stream.to_scale()  # It is negative for a mirror image.
        if max(scale) > MAX_UNEVENNESS * min(scale):
            notes.append(f"Apply the scale of {armature.name}, which is uneven or mirrored and bends its motion")
        return notes


def _check_usable(avatar: Any) -> None:
    armature = avatar.armature
    first = next(each for each in avatar.id_data.mocapd.avatars if each.armature == armature)
    if armature.type != "ARMATURE":
        raise CannotBuild(f"{armature.name} is not an armature")
    if armature.library:
        raise CannotBuild(f"Make a library override of {armature.name} to move it")
    if armature not in bpy.context.scene.objects.values():  # Not by name, which an override shares with its source.
        raise CannotBuild(f"{armature.name} is not in this scene")
    if armature.mode == "EDIT":
        raise CannotBuild(f"Leave Edit Mode to move {armature.name}")
    if first.character != avatar.character:
        raise CannotBuild(f"{armature.name} is the avatar of both {first.character} and {avatar.character}")
    for thing in (armature, avatar.origin):
        if thing and not thing.matrix_world.determinant():
            raise CannotBuild(f"{thing.name} has a scale of 0")


def _fit(description: mocapd.Description, armature: Any, links: Mapping[str, str], axes: Any) -> Fit | str:
    def in_world(matrices: posing.Matrices) -> posing.Matrices:
        return {bone: axes.to_4x4() @ matrix for bone, matrix in matrices.items()}

    originals.restore_pose(armature)
    for mesh in shape_keys.meshes_of(armature):  # The last rig may have had curves that this one lacks.
        originals.restore_shape_keys(mesh.shape_keys)
    rest = in_world(posing.rest_matrices(armature))
    pose = posing.pose_matrices(armature, {bone.name: bone.matrix_basis for bone in armature.pose.bones})
    try:
        return SameRig(description, rest, map(in_world, chain([pose], keyed_poses(armature))))
    except DoesNotFit as difference:
        if not description.humanoid:
            return f"{difference}, and only a humanoid is retargeted"
    try:
        return Retargeting(description, links, rest, axes)
    except DoesNotFit as reason:
        return str(reason)


def _floats(collection: Any, name: str, width: int) -> array[float]:
    values = array("f", bytes(4 * width * len(collection)))
    collection.foreach_get(name, values)
    return values


def _is_constrained(bone: Any) -> bool:
    return any(constraint.enabled and constraint.influence for constraint in bone.constraints)
