"""Converts between where an armature's bones are and the values of their channels, without changing the armature."""
from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from mathutils import Matrix

from .puppet import Values

Matrices = dict[str, Any]  # By bone.


def with_ancestors(armature: Any, names: Collection[str]) -> list[Any]:
    """These pose bones and all that are above them, with parents first."""
    bones: dict[str, Any] = {}
    for name in names:
        bone, chain = armature.pose.bones[name], []
        while bone and bone.name not in bones:
            chain.append(bone)
            bone = bone.parent
        bones.update((each.name, each) for each in reversed(chain))
    return list(bones.values())


def rest_matrices(armature: Any) -> Matrices:
    """In the armature's space. Bones keep the scale of their pose, since that is where importers put a file's."""
    return _follow(with_ancestors(armature, armature.pose.bones.keys()), {})[1]


def pose_matrices(armature: Any, bases: Matrices) -> Matrices:
    """In the armature's space, if each bone had this `matrix_basis` and no constraints."""
    matrices: Matrices = {}
    for bone in with_ancestors(armature, armature.pose.bones.keys()):
        matrices[bone.name] = _convert(bone, bases[bone.name], matrices)
    return matrices


def channel_values(bones: list[Any], wanted: Matrices, hips: str | None) -> list[Values]:
    """What puts `bones`, which come from `with_ancestors`, where they are wanted in the armature's space.

    Those that are not in `wanted` are at rest. Connected hips cannot slide, so a bone above them does that for them.
    """
    values, reached = _follow(bones, wanted)
    carrier = next((bone for bone in bones if bone.name == hips), None)
    if not hips or not carrier or not carrier.bone.use_connect:
        return values
    while carrier.bone.use_connect and carrier.parent:
        carrier = carrier.parent
    shift = Matrix.Translation(wanted[hips].translation - reached[hips].translation)
    return _follow(bones, wanted | {carrier.name: shift @ reached[carrier.name]})[0]


def _follow(bones: list[Any], wanted: Mapping[str, Any]) -> tuple[list[Values], Matrices]:
    """The values of each bone's channels, and where those put it."""
    values: list[Values] = []
    reached: Matrices = {}
    for bone in bones:
        basis = _convert(bone, wanted[bone.name], reached, invert=True) if bone.name in wanted else Matrix()
        location, rotation, _ = basis.decompose()
        if bone.bone.use_connect:
            location.zero()
        values.append({"location": location, "rotation_quaternion": rotation})
        reached[bone.name] = _convert(bone, Matrix.LocRotScale(location, rotation, bone.scale), reached)
    return values, reached


def _convert(bone: Any, matrix: Any, above: Matrices, invert: bool = False) -> Any:
    """From a bone's channels to the armature's space, or back. Blender applies the bone's rules of inheritance."""
    rest, parent = bone.bone, bone.parent
    if not parent:
        return rest.convert_local_to_pose(matrix, rest.matrix_local, invert=invert)
    return rest.convert_local_to_pose(matrix, rest.matrix_local, parent_matrix=above[parent.name],
                                      parent_matrix_local=parent.bone.matrix_local, invert=invert)
