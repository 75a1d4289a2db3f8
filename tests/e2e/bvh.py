"""A second opinion on BVH files. It shares no code with the server, and reads only tidy files."""
from dataclasses import dataclass, field

import numpy as np


@dataclass
class Joint:
    name: str
    parent: int
    offset: list = None
    channels: list = field(default_factory=list)
    end_site: list = None


@dataclass
class Clip:
    joints: list
    rate: int
    rows: np.ndarray


def read(path):
    hierarchy, motion = path.read_text().split("MOTION")
    joints, current, in_end_site = [], -1, False
    for keyword, *rest in filter(None, map(str.split, hierarchy.splitlines())):
        if keyword in ("ROOT", "JOINT"):
            joints.append(Joint(rest[0], current))
            current = len(joints) - 1
        elif keyword == "End":
            in_end_site = True
        elif keyword == "OFFSET":
            setattr(joints[current], "end_site" if in_end_site else "offset", [float(word) for word in rest])
        elif keyword == "CHANNELS":
            joints[current].channels = rest[1:]
        elif keyword == "}":
            current, in_end_site = current if in_end_site else joints[current].parent, False
    _, frame_time, *rows = motion.strip().splitlines()
    return Clip(joints, round(1 / float(frame_time.split(":")[1])), np.array([row.split() for row in rows], float))


def rotation_about(axis, degrees):
    """The matrix that turns column vectors about X, Y or Z."""
    first, second = {"X": (1, 2), "Y": (2, 0), "Z": (0, 1)}[axis]
    matrix = np.eye(3)
    matrix[first, first] = matrix[second, second] = np.cos(np.radians(degrees))
    matrix[second, first] = np.sin(np.radians(degrees))
    matrix[first, second] = -matrix[second, first]
    return matrix


def to_world(parents, positions, rotations):
    """Forward kinematics: world positions and rotation matrices from those relative to each parent."""
    positions, rotations = np.array(positions, float), np.array(rotations, float)
    for joint, parent in enumerate(parents):
        if parent >= 0:
            positions[joint] = positions[parent] + rotations[parent] @ positions[joint]
            rotations[joint] = rotations[parent] @ rotations[joint]
    return positions, rotations


def world_pose(joints, row):
    """World positions and rotation matrices for one row of channel values."""
    assert len(row) == sum(len(joint.channels) for joint in joints)
    values, positions, rotations = iter(row), [], []
    for joint in joints:
        position, rotation = list(joint.offset), np.eye(3)
        for channel in joint.channels:
            if channel.endswith("position"):
                position["XYZ".index(channel[0])] = next(values)
            else:
                rotation = rotation @ rotation_about(channel[0], next(values))
        positions.append(position)
        rotations.append(rotation)
    return to_world([joint.parent for joint in joints], positions, rotations)
