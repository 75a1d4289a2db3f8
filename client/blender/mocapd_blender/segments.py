"""Drives loose objects, one for each segment, from the `segments` format."""
from __future__ import annotations

from itertools import product
from typing import Any

import bpy

from .client import mocapd
from .puppet import (CHARACTER_KEY, JOINT_KEY, RIG_KEY, BuiltPuppet, Part, Values, find_tagged, quaternion,
                     rig_signature, short_name)

BOX_KEY = "mocapd_box"  # On an object that the add-on made, and may reshape or remove.
# Of the corners in the order of itertools.product, anticlockwise from outside.
BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


class SegmentsPuppet(BuiltPuppet):
    scales = False

    def __init__(self, collection: Any, description: mocapd.Description) -> None:
        objects = _by_joint(collection)
        self.parts = [Part(index, objects[joint.name], objects[joint.name])
                      for index, joint in enumerate(description.joints) if joint.name in objects]

    @classmethod
    def find(cls, description: mocapd.Description) -> SegmentsPuppet | None:
        collection = find_tagged(bpy.data.collections, description.name)
        if collection and collection.all_objects and collection.get(RIG_KEY) == rig_signature(description):
            return cls(collection, description)
        return None

    @classmethod
    def build(cls, description: mocapd.Description) -> SegmentsPuppet:
        """Makes a box for each segment, unless the user has objects of their own for the character."""
        collection = find_tagged(bpy.data.collections, description.name) or bpy.data.collections.get(description.name)
        if not collection or collection.library or collection.get(CHARACTER_KEY, description.name) != description.name:
            collection = bpy.data.collections.new(short_name(description.name))
            bpy.context.scene.collection.children.link(collection)
        collection[CHARACTER_KEY], collection[RIG_KEY] = description.name, rig_signature(description)

        objects = _by_joint(collection)
        boxes = {name: box for name, box in objects.items() if BOX_KEY in box}
        if not any(joint.name in objects and joint.name not in boxes for joint in description.joints):
            for joint in description.joints:
                _shape_box(boxes.pop(joint.name, None) or _new_box(collection, joint.name), joint.box)
            for box in boxes.values():
                bpy.data.objects.remove(box)
        return cls(collection, description)

    def values(self, frame: mocapd.Frame) -> list[Values]:
        pose, description = frame.world_pose(), frame.description
        factor = 0.01 if (description.scale_label or "").upper() == "PERCENT" else 1
        results = []
        for part in self.parts:
            position, rotation = pose[part.joint]
            values: Values = {"location": position, "rotation_quaternion": quaternion(rotation)}
            if self.scales and BOX_KEY not in part.target:  # A box has its size already.
                values["scale"] = [factor * scale for scale in frame.joint_values(part.joint)[6:]]
            results.append(values)
        return results


class ScaledSegmentsPuppet(SegmentsPuppet):
    scales = True


def _by_joint(collection: Any) -> dict[str, Any]:
    return {each.get(JOINT_KEY, each.name): each for each in reversed(list(collection.all_objects))}


def _new_box(collection: Any, joint: str) -> Any:
    box = bpy.data.objects.new(short_name(joint), bpy.data.meshes.new(short_name(joint)))
    box[JOINT_KEY], box[BOX_KEY] = joint, True
    collection.objects.link(box)
    return box


def _shape_box(box: Any, bounds: mocapd.Box) -> None:
    box.data.clear_geometry()
    box.data.from_pydata(list(product(*zip(bounds.low, bounds.high))), [], BOX_FACES)
    box.data.update()
