"""What well-known tools call the humanoid bones. Names must match exactly, apart from their case."""
from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from . import humanoid


class Scheme(NamedTuple):
    """Each field is a list of words, in the order of its namesake in `humanoid`."""

    sides: str
    trunk: str
    arm: str  # Each word has a place for the side.
    leg: str  # Likewise.
    fingers: str
    knuckles: str  # Each word has places for the side and the finger.
    thumb_knuckles: str = ""  # If they are not like the others.
    takes_prefix: bool = False

    def names(self) -> dict[str, str]:
        """By humanoid bone."""
        names = dict(zip(humanoid.TRUNK, self.trunk.split()))
        for side, side_name in zip(humanoid.SIDES, self.sides.split()):
            for bone, name in zip(humanoid.ARM + humanoid.LEG, self.arm.split() + self.leg.split()):
                names[side + bone] = name.format(side=side_name)
            for finger, finger_name in zip(humanoid.FINGERS, self.fingers.split()):
                knuckles = self.thumb_knuckles if finger == "Thumb" and self.thumb_knuckles else self.knuckles
                for knuckle, name in zip(humanoid.KNUCKLES, knuckles.split()):
                    names[side + finger + knuckle] = name.format(side=side_name, finger=finger_name)
        return names


HUMANOID = Scheme(
    sides="Left Right",
    trunk="Hips Spine Chest UpperChest Neck Head",
    arm="{side}Shoulder {side}UpperArm {side}LowerArm {side}Hand",
    leg="{side}UpperLeg {side}LowerLeg {side}Foot {side}Toes",
    fingers="Thumb Index Middle Ring Little",
    knuckles="{side}{finger}Proximal {side}{finger}Intermediate {side}{finger}Distal")
VRM_1 = HUMANOID._replace(thumb_knuckles="{side}ThumbMetacarpal {side}ThumbProximal {side}ThumbDistal")
HUMANOID_WITH_SUFFIXES = HUMANOID._replace(
    sides="L R",
    arm="Shoulder.{side} UpperArm.{side} LowerArm.{side} Hand.{side}",
    leg="UpperLeg.{side} LowerLeg.{side} Foot.{side} Toes.{side}",
    knuckles="{finger}Proximal.{side} {finger}Intermediate.{side} {finger}Distal.{side}")
VROID = Scheme(
    sides="L R",
    trunk="J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_UpperChest J_Bip_C_Neck J_Bip_C_Head",
    arm="J_Bip_{side}_Shoulder J_Bip_{side}_UpperArm J_Bip_{side}_LowerArm J_Bip_{side}_Hand",
    leg="J_Bip_{side}_UpperLeg J_Bip_{side}_LowerLeg J_Bip_{side}_Foot J_Bip_{side}_ToeBase",
    fingers="Thumb Index Middle Ring Little",
    knuckles="J_Bip_{side}_{finger}1 J_Bip_{side}_{finger}2 J_Bip_{side}_{finger}3")
MIXAMO = Scheme(
    sides="Left Right",
    trunk="Hips Spine Spine1 Spine2 Neck Head",
    arm="{side}Shoulder {side}Arm {side}ForeArm {side}Hand",
    leg="{side}UpLeg {side}Leg {side}Foot {side}ToeBase",
    fingers="Thumb Index Middle Ring Pinky",
    knuckles="{side}Hand{finger}1 {side}Hand{finger}2 {side}Hand{finger}3",
    takes_prefix=True)
MIXAMO_WITH_CHEST = MIXAMO._replace(trunk=HUMANOID.trunk)
UNREAL_4 = Scheme(
    sides="l r",
    trunk="pelvis spine_01 spine_02 spine_03 neck_01 head",
    arm="clavicle_{side} upperarm_{side} lowerarm_{side} hand_{side}",
    leg="thigh_{side} calf_{side} foot_{side} ball_{side}",
    fingers="thumb index middle ring pinky",
    knuckles="{finger}_01_{side} {finger}_02_{side} {finger}_03_{side}")
UNREAL_5 = UNREAL_4._replace(trunk="pelvis spine_01 spine_03 spine_05 neck_01 head")
RIGIFY_METARIG = Scheme(
    sides="L R",
    trunk="spine spine.001 spine.002 spine.003 spine.004 spine.006",
    arm="shoulder.{side} upper_arm.{side} forearm.{side} hand.{side}",
    leg="thigh.{side} shin.{side} foot.{side} toe.{side}",
    fingers="thumb f_index f_middle f_ring f_pinky",
    knuckles="{finger}.01.{side} {finger}.02.{side} {finger}.03.{side}")

# The first wins a tie. Unreal 5's skeleton has all the names of Unreal 4's.
SCHEMES = (HUMANOID, VRM_1, HUMANOID_WITH_SUFFIXES, VROID, MIXAMO, MIXAMO_WITH_CHEST, UNREAL_5, UNREAL_4,
           RIGIFY_METARIG)


def known_links(bones: Iterable[str]) -> dict[str, str]:
    """An armature's bones by humanoid bone, from the one scheme that names the most of them."""
    spellings = {bone.lower(): bone for bone in bones}
    candidates = []
    for scheme in SCHEMES:
        names = {bone: name.lower() for bone, name in scheme.names().items()}
        prefixes = [""]
        if scheme.takes_prefix:
            prefixes += [name.removesuffix(names["Hips"]) for name in spellings if name.endswith(names["Hips"])]
        candidates += [{bone: spellings[prefix + name] for bone, name in names.items() if prefix + name in spellings}
                       for prefix in prefixes]
    return max(candidates, key=len)
