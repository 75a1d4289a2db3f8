"""A lopsided five-joint clip, and what docs/stream.md says that its stream holds. No client or server code is used."""
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

HAND = "Händchen 手"
NAMES = ["Base", "Mast", "Arm", HAND, "Tail"]
PARENTS = [-1, 0, 1, 2, 0]
OFFSETS = np.array([[0, 0, 0], [0.05, 0.5, -0.02], [0.3, 0.1, 0.04], [0.25, -0.06, 0.11], [-0.08, -0.1, -0.35]])
END_SITES = {3: [0.07, 0.02, -0.03], 4: [-0.01, 0.05, -0.2]}
BONES = np.array([OFFSETS[1], OFFSETS[2], OFFSETS[3], END_SITES[3], END_SITES[4]])
ORDERS = ["ZXY", "XYZ", "YZX", "ZYX", "XZY"]  # Of each joint's rotation channels.

FRAME_TIME = 0.5
ROOT_POSITIONS = np.array([[0.25, 1, -0.5], [0.75, 1.125, 1.5], [1, 1, 2]])
# Degrees, by frame, joint and channel. Each component of a quaternion is the largest somewhere, to try the packing.
ANGLES = np.array([[[10, -20, 30], [15, 25, -35], [-40, 12, 55], [70, -18, 8], [-22, 33, 44]],
                   [[-12, 17, 140], [160, -14, 21], [31, -47, 9], [-155, 26, -13], [62, -8, -101]],
                   [[0, 0, 90], [5, 0, 0], [0, 5, 0], [0, 0, 5], [5, 5, 5]]])

# Where each set of axes takes a position.
AXES = {"RightHandedYUp": np.eye(3), "Godot": np.eye(3), "Unity": np.diag([-1, 1, 1]),
        "Unreal": np.array([[0, 0, 1], [-1, 0, 0], [0, 1, 0]]), "Blender": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])}


def _channels(joint):
    moves = "XYZ" if PARENTS[joint] < 0 else ""
    return [f"{axis}position" for axis in moves] + [f"{axis}rotation" for axis in ORDERS[joint]]


def _words(numbers):
    return " ".join(map(str, np.ravel(numbers)))


def _hierarchy(joint):
    inner = "".join(_hierarchy(child) for child, parent in enumerate(PARENTS) if parent == joint)
    inner = inner or f"End Site\n{{\nOFFSET {_words(END_SITES[joint])}\n}}\n"
    return (f"{'JOINT' if joint else 'ROOT'} {NAMES[joint]}\n{{\nOFFSET {_words(OFFSETS[joint])}\n"
            f"CHANNELS {len(_channels(joint))} {_words(_channels(joint))}\n{inner}}}\n")


def bvh(shift):
    rows = "".join(f"{_words(root + shift)} {_words(angles)}\n" for root, angles in zip(ROOT_POSITIONS, ANGLES))
    return f"HIERARCHY\n{_hierarchy(0)}MOTION\nFrames: {len(ANGLES)}\nFrame Time: {FRAME_TIME}\n{rows}"


def _ancestors(joint):
    return [] if PARENTS[joint] < 0 else [PARENTS[joint], *_ancestors(PARENTS[joint])]


def _world_pose(root_position, angles):
    positions, rotations = [], []
    for parent, offset, order, turns in zip(PARENTS, OFFSETS, ORDERS, angles):
        rotation = Rotation.from_euler(order, turns, degrees=True).as_matrix()
        positions.append(root_position if parent < 0 else positions[parent] + rotations[parent] @ offset)
        rotations.append(rotation if parent < 0 else rotations[parent] @ rotation)
    return np.array(positions), np.array(rotations)


def _pack(quaternion):
    largest = int(np.argmax(abs(quaternion)))
    others = np.delete(quaternion * np.sign(quaternion[largest]), largest)
    words = np.rint(others * 16383 * np.sqrt(2)).astype(int) + 16383
    return words | [(largest & 1) << 15, (largest >> 1) << 15, 0]


@dataclass
class View:
    """The clip under one set of options."""

    format: str = "Segments"
    axes: str = "RightHandedYUp"
    metres_per_unit: float = 1.0
    rate_divisor: int = 1
    joints: list = None
    packed_rotations: bool = False

    @property
    def _kept(self):
        return [joint for joint, name in enumerate(NAMES) if name in (self.joints or NAMES)]

    @property
    def _parents(self):
        kept = self._kept
        return [next((kept.index(above) for above in _ancestors(joint) if above in kept), -1) for joint in kept]

    def _lengths(self, vectors):
        return np.array(vectors) @ AXES[self.axes].T / self.metres_per_unit

    def _pose(self, root_position, angles):
        positions, rotations = _world_pose(root_position, angles)
        return self._lengths(positions[self._kept]), AXES[self.axes] @ rotations[self._kept] @ AXES[self.axes].T

    def _relative(self, positions, rotations):
        # A root's parent, -1, finds the world's own frame at the end.
        origins = np.vstack([positions, np.zeros(3)])[self._parents]
        inverses = np.vstack([rotations, [np.eye(3)]])[self._parents].transpose(0, 2, 1)
        return np.einsum("jab,jb->ja", inverses, positions - origins), inverses @ rotations

    def options(self):
        """As the server echoes them."""
        return vars(self) | {"joints": None}

    def description(self):
        offsets, _ = self._relative(*self._pose(OFFSETS[0], np.zeros((len(NAMES), 3))))
        joints = [{"name": NAMES[joint], "parent": parent, "offset": offset.tolist()}
                  for joint, parent, offset in zip(self._kept, self._parents, offsets)]
        if not self.joints:
            for index, joint in enumerate(joints):
                joint["bone"] = self._lengths(BONES[index]).tolist()
                joint["end_site"] = self._lengths(END_SITES[index]).tolist() if index in END_SITES else None
                if self.axes == "RightHandedYUp":
                    joint["channels"] = _channels(index)
        return {"options": self.options(), "metres_per_unit": self.metres_per_unit, "axes": self.axes,
                "scale_meaning": "BoneLength", "joints": joints, "t_pose": None,
                "rest_pose": [{"position": offset.tolist(), "rotation": [0.0, 0.0, 0.0, 1.0]} for offset in offsets]}

    def frame(self, index, shift=(0, 0, 0), origin=None):
        """The clip's frame `index`, moved by `shift` metres, as it is sent from `origin`."""
        positions, rotations = self._pose(ROOT_POSITIONS[index] + shift, ANGLES[index])
        frame = {"playhead": index * FRAME_TIME, "rotations": None, "world_positions": positions.tolist(),
                 "world_rotations": Rotation.from_matrix(rotations).as_quat().tolist()}
        if origin:
            positions = positions - np.insert(origin, 2 if self.axes in ("Unreal", "Blender") else 1, 0)
        if self.format == "Channels":
            return frame | {"values": np.append(positions[0], ANGLES[index]).tolist()}
        if self.format == "Segments":
            angles = Rotation.from_matrix(rotations).as_euler("ZXY", degrees=True)[:, [1, 2, 0]]
            scales = np.linalg.norm(self._lengths(BONES), axis=1).repeat(3).reshape(-1, 3)
            return frame | {"values": np.hstack([positions, angles, scales]).ravel().tolist()}
        if self.format == "Local":
            positions, rotations = self._relative(positions, rotations)
        quaternions = Rotation.from_matrix(rotations).as_quat()
        frame["quaternions"] = quaternions.tolist()
        if self.packed_rotations:
            words = np.concatenate([_pack(quaternion) for quaternion in quaternions])
            return frame | {"values": positions.ravel().tolist(), "rotations": words.tolist()}
        return frame | {"values": np.hstack([positions, quaternions]).ravel().tolist()}
