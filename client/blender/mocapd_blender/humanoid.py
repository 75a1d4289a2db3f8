"""The humanoid bones, under the names that a description gives them."""
from __future__ import annotations

from collections.abc import Container

SIDES = ("Left", "Right")
TRUNK = ("Hips", "Spine", "Chest", "UpperChest", "Neck", "Head")
ARM = ("Shoulder", "UpperArm", "LowerArm", "Hand")
LEG = ("UpperLeg", "LowerLeg", "Foot", "Toes")
FINGERS = ("Thumb", "Index", "Middle", "Ring", "Little")
KNUCKLES = ("Proximal", "Intermediate", "Distal")

REQUIRED = ("Hips", *(side + bone for side in SIDES for bone in (*ARM[1:], *LEG[:-1])))


def _parents() -> dict[str, str]:
    chains = [["", *TRUNK]]
    for side in SIDES:
        chains.append(["UpperChest", *(side + bone for bone in ARM)])
        chains.append(["Hips", *(side + bone for bone in LEG)])
    for side in SIDES:
        chains += [[side + "Hand", *(side + finger + knuckle for knuckle in KNUCKLES)] for finger in FINGERS]
    return {bone: parent for chain in chains for parent, bone in zip(chain, chain[1:])}


PARENTS = _parents()  # Of every bone, with parents first. That of the hips is "".


def nearest(bone: str, present: Container[str]) -> str:
    """The bone itself if it is present, or else the nearest one above it that is, or else ""."""
    while bone and bone not in present:
        bone = PARENTS[bone]
    return bone
