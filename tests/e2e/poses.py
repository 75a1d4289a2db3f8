"""Turns a frame of any format into a pose in the world, as docs/stream.md says."""
import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import bvh
import wire

FORMATS = ("Segments", "Channels", "Local", "World")


def vector(value):
    return [value.x, value.y, value.z]


def transforms_of(pose):
    """The positions and rotation matrices of a description's rest pose or T-pose."""
    quaternions = [[*vector(joint.rotation), joint.rotation.w] for joint in pose]
    return [vector(joint.position) for joint in pose], Rotation.from_quat(quaternions).as_matrix()


def standing(description, field):
    """The world positions of a description's `restPose` or `tPose`."""
    return bvh.to_world([joint.parent for joint in description.joints], *transforms_of(getattr(description, field)))[0]


def joints_of(description):
    return [bvh.Joint(joint.name.decode(), joint.parent, vector(joint.offset),
                      [wire.enum_name("Channel", channel) for channel in joint.channels],
                      joint.endSite and vector(joint.endSite))
            for joint in description.joints]


def names_of(description):
    return [joint.name.decode() for joint in description.joints]


def state_of(frame):
    return wire.enum_name("PlayState", frame.state)


def unpacked(words):
    others = [((word & 0x7fff) - 16383) / (16383 * np.sqrt(2)) for word in words]
    return np.insert(others, (words[0] >> 15) + 2 * (words[1] >> 15), np.sqrt(1 - np.dot(others, others)))


def rows_of(frame):
    """A row for each joint, in any format but Channels."""
    rows = frame.values.astype(float).reshape(len(frame.description.joints), -1)
    if frame.description.options.packedRotations:
        return np.hstack([rows, [unpacked(words) for words in frame.rotations.astype(int).reshape(-1, 3)]])
    return rows


def origin_of(frame):
    up = 2 if wire.enum_name("Axes", frame.description.axes) in ("Unreal", "Blender") else 1
    return np.insert([frame.origin.x, frame.origin.z], up, 0) if frame.origin else 0


def world_pose(frame):
    """World positions, with the origin added, and rotation matrices."""
    description = frame.description
    format = wire.enum_name("Format", description.options.format)
    if format == "Channels":
        positions, rotations = bvh.world_pose(joints_of(description), frame.values.astype(float))
    else:
        rows = rows_of(frame)
        assert rows.shape[1] == (9 if format == "Segments" else 7)
        positions = rows[:, :3]
        if format == "Segments":
            rotations = np.array([bvh.rotation_about("Z", z) @ bvh.rotation_about("X", x) @ bvh.rotation_about("Y", y)
                                  for x, y, z in rows[:, 3:6]])
        else:
            assert_allclose(np.linalg.norm(rows[:, 3:], axis=1), 1, atol=1e-5)
            rotations = Rotation.from_quat(rows[:, 3:]).as_matrix()
        if format == "Local":
            positions, rotations = bvh.to_world([joint.parent for joint in description.joints], positions, rotations)
    return positions + origin_of(frame), rotations


def positions_of(frame):
    return world_pose(frame)[0]


def assert_near(actual, expected, tolerance=1e-4):
    assert_allclose(actual, expected, rtol=0, atol=tolerance)
