"""Models such as users import: their bones have arbitrary axes, under an armature that is turned and in centimetres."""
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

import bvh
from probes import node

ARMATURE_TURN, ARMATURE_SCALE = bvh.rotation_about("X", -90), 0.01

# The bones of `game_character`, without their sides, by role.
GAME_LIMBS = {"UpperLeg": "thigh", "LowerLeg": "calf", "Foot": "foot", "Toes": "ball", "Shoulder": "clavicle",
              "UpperArm": "upperarm", "LowerArm": "lowerarm", "Hand": "hand"}


@dataclass
class Model:
    """Positions and rotations are those of the rest pose, in the model's space."""
    names: list
    parents: list
    positions: np.ndarray

    def __post_init__(self):
        self.positions = np.array(self.positions, float)
        self.rotations = Rotation.random(len(self.names), random_state=8).as_matrix()

    def turn(self, name, rotation):
        """Turns a bone about its own place, with all that hangs from it."""
        pivot, moved = self.positions[self.names.index(name)].copy(), set()
        for bone, parent in enumerate(self.parents):
            if parent in moved or self.names[bone] == name:
                moved.add(bone)
                self.positions[bone] = pivot + rotation @ (self.positions[bone] - pivot)
                self.rotations[bone] = rotation @ self.rotations[bone]

    def nodes(self):
        bones = []
        for name, parent, position, rotation in zip(self.names, self.parents, self.positions, self.rotations):
            origin, axes = (self.positions[parent], self.rotations[parent]) if parent >= 0 else (0, ARMATURE_TURN)
            bones.append(node(name, axes.T @ (position - origin) / ARMATURE_SCALE, axes.T @ rotation, parent=parent))
        return node("Armature", rotation=ARMATURE_TURN, scale=ARMATURE_SCALE), bones


def at_rest(joints, scale=1, prefix=""):
    """The model that a BVH file's own skeleton makes."""
    parents = [joint.parent for joint in joints]
    positions, _ = bvh.to_world(parents, [joint.offset for joint in joints], [np.eye(3)] * len(joints))
    return Model([prefix + joint.name for joint in joints], parents, positions * scale)


def from_rows(rows):
    names = [name for name, _, _ in rows]
    return Model(names, [names.index(parent) if parent else -1 for _, parent, _ in rows], [at for _, _, at in rows])


def game_character():
    """Short-legged, in an A-pose with bent elbows and feet apart, with twist bones, handles and a root on the floor."""
    rows = [("root", None, (0, 0, 0)), ("Mesh_Head", None, (0, 0, 0)), ("pelvis", "root", (0, 0.8, 0)),
            ("spine_01", "pelvis", (0, 0.9, 0)), ("spine_02", "spine_01", (0, 1.0, 0.01)),
            ("spine_03", "spine_02", (0, 1.1, 0.01)), ("spine_04", "spine_03", (0, 1.2, 0)),
            ("neck_01", "spine_04", (0, 1.35, 0)), ("head", "neck_01", (0, 1.45, 0.02))]
    for side, x in (("_l", 1), ("_r", -1)):
        limbs = {"spine_04": [("clavicle", 0.03, 1.3, 0), ("upperarm", 0.17, 1.3, 0), ("lowerarm", 0.37, 1.1, -0.02),
                              ("lowerarm_twist_01", 0.44, 1.03, 0.03), ("hand", 0.51, 0.96, 0.08)],
                 "pelvis": [("thigh", 0.09, 0.74, 0.01), ("calf", 0.13, 0.42, 0.03), ("foot", 0.17, 0.09, 0),
                            ("ball", 0.17, 0.02, 0.13)],
                 "root": [("ik_foot", 0.17, 0.09, 0)]}
        for parent, chain in limbs.items():
            for name, across, height, forward in chain:
                rows.append((name + side, parent, (x * across, height, forward)))
                parent = name + side
    return from_rows(rows)
