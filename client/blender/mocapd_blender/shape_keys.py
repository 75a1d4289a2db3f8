"""Finds the shape keys that a character's curves drive."""
from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import bpy

from .puppet import Curve


def match(armature: Any, curves: Sequence[str]) -> list[Curve]:
    """Each shape key that has a curve's name, on the meshes that the armature deforms or parents."""
    # A name in the same case is preferred.
    places = {name.lower(): place for place, name in enumerate(curves)}
    exact_places = {name: place for place, name in enumerate(curves)}
    matches = []
    for mesh in meshes_of(armature) if curves else ():
        for block in mesh.shape_keys.key_blocks[1:]:  # The first is the basis.
            found = (exact_places.get(name, places.get(name.lower())) for name in _curve_names(mesh.name, block.name))
            if (place := next((place for place in found if place is not None), None)) is not None:
                matches.append(Curve(place, block.name, mesh.shape_keys))
    return matches


def _curve_names(mesh: str, key: str) -> list[str]:
    """What the server may call the morph target that Blender imported as this shape key."""
    if unnamed := re.fullmatch(r"target_(\d+)", key):
        return [key, re.sub(r"\.\d{3}$", "", mesh) + "_" + unnamed[1]]
    return [key, key.partition(".")[2] or key]  # Maya's `blendShape1.smile` is `smile`.


def meshes_of(armature: Any) -> list[Any]:
    """Those that have shape keys, each once. One that is linked from another file cannot be changed."""
    return list(dict.fromkeys(each.data for each in bpy.context.scene.objects
                              if each.type == "MESH" and each.data.shape_keys and not each.data.library
                              and _follows(each, armature)))


def _follows(thing: Any, armature: Any) -> bool:
    if any(modifier.type == "ARMATURE" and modifier.object == armature for modifier in thing.modifiers):
        return True
    while thing and thing != armature:
        thing = thing.parent
    return thing is not None
