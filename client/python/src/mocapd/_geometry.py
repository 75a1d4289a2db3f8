"""Rigid transforms. The formulas hold in left-handed axes too."""
from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Vec3 = tuple[float, float, float]
Quat = tuple[float, float, float, float]  # x, y, z, w

_HALF_DEGREE = math.pi / 360
_PACKED_ZERO = 16383
_PACKED_STEP = 1 / (16383 * math.sqrt(2))


class Transform(NamedTuple):
    position: Vec3
    rotation: Quat


def multiply(a: Quat, b: Quat) -> Quat:
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz)


def rotate(rotation: Quat, vector: Vec3) -> Vec3:
    x, y, z, w = rotation
    vx, vy, vz = vector
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    return vx + w * tx + y * tz - z * ty, vy + w * ty + z * tx - x * tz, vz + w * tz + x * ty - y * tx


def add(a: Vec3, b: Vec3) -> Vec3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def from_channels(offset: Vec3, channels: Iterable[str], values: Iterable[float]) -> Transform:
    """Takes a value for each channel. Rotations are degrees, and multiply in order; positions replace `offset`."""
    position, (x, y, z, w) = list(offset), (0.0, 0.0, 0.0, 1.0)
    for channel, value in zip(channels, values):
        s, c = math.sin(value * _HALF_DEGREE), math.cos(value * _HALF_DEGREE)
        # Each is `multiply` without its zeros, which is several times as fast.
        if channel == "Xrotation":
            x, y, z, w = x * c + w * s, y * c + z * s, z * c - y * s, w * c - x * s
        elif channel == "Yrotation":
            x, y, z, w = x * c - z * s, y * c + w * s, z * c + x * s, w * c - y * s
        elif channel == "Zrotation":
            x, y, z, w = x * c + y * s, y * c - x * s, z * c + w * s, w * c - z * s
        else:
            position["XYZ".index(channel[0])] = value
    return Transform((position[0], position[1], position[2]), (x, y, z, w))


def from_packed(words: Sequence[int]) -> Quat:
    """Three words hold the smallest three components, and their top bits the place of the fourth."""
    parts = [((word & 0x7FFF) - _PACKED_ZERO) * _PACKED_STEP for word in words]
    largest = math.sqrt(max(0.0, 1 - parts[0] ** 2 - parts[1] ** 2 - parts[2] ** 2))
    parts.insert((words[0] >> 15) + 2 * (words[1] >> 15), largest)
    return parts[0], parts[1], parts[2], parts[3]


def to_world(parents: Iterable[int], pose: Iterable[Transform]) -> list[Transform]:
    world: list[Transform] = []
    for parent, own in zip(parents, pose):
        if parent >= 0:
            position, rotation = world[parent]
            own = Transform(add(position, rotate(rotation, own.position)), multiply(rotation, own.rotation))
        world.append(own)
    return world


def to_local(parents: Iterable[int], world: Sequence[Transform]) -> list[Transform]:
    local = []
    for parent, own in zip(parents, world):
        if parent >= 0:
            (px, py, pz), (x, y, z, w) = world[parent]
            back = (-x, -y, -z, w)
            own = Transform(rotate(back, add(own.position, (-px, -py, -pz))), multiply(back, own.rotation))
        local.append(own)
    return local
