"""Turns a frame of any format into a pose in the world, as docs/stream.md says."""
import numpy as np
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

import bvh
import wire

FORMATS = ("Segments", "Channels", "Local", "World")


def vector(value):
    return [value.x, value.y, value.z]


def joints_of(description):
    return [bvh.Joint(joint.name.decode(), joint.parent, vector(joint.offset),
                      [wire.enum_name("Channel", channel) for channel in joint.channels],
                      joint.endSite and vector(joint.endSite))
            for joint in description.joints]


def names_of(description):
    return [joint.name.decode() for joint in description.joints]


def state_of(frame):
    return wire.enum_name("PlayState", frame.state)


def rows_of(frame):
    """A row for each joint, in any format but Channels."""
    return frame.values.astype(float).reshape(len(frame.description.joints), -1)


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
    return positions + ([frame.origin.x, 0, frame.origin.z] if frame.origin else 0), rotations


def positions_of(frame):
    return world_pose(frame)[0]


def assert_near(actual, expected, tolerance=1e-4):
    assert_allclose(actual, expected, rtol=0, atol=tolerance)
