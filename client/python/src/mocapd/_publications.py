"""Encodes a publisher's messages."""
from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import get_args

from ._description import Axes, Joint, Options
from ._flatbuffer import Field, Scalar, Struct, Vector, floats
from ._requests import message, options_table
from ._skeleton import Skeleton
from ._slots import Body, DescriptionSlot, FragmentSlot, FrameSlot, JointSlot

# In bytes. The rest of a datagram is room for a fragment's own fields.
MAX_DATAGRAM_SIZE = 1200
_FRAGMENT_PAYLOAD_SIZE = MAX_DATAGRAM_SIZE - 128

_ID = Scalar("I", 1)  # A publisher has one view of one revision of one character, and this number names each.
_NOMINAL_TICK_RATE = 60.0  # A description must give a rate, but a publisher's frames are timed by `time_ns` alone.
_CHANNELS = bytes((0, 1, 2, 5, 3, 4))  # A pose may move and turn any joint, so each has all six channels.
_NO_ROTATION = (0.0, 0.0, 0.0, 1.0)

Pose = Iterable[tuple[Sequence[float], Sequence[float]]]  # A position and a rotation for each joint.


def _numbers(pose: Pose) -> list[float]:
    return [number for position, rotation in pose for number in (*position, *rotation)]


def _transforms(pose: Pose) -> Vector:
    numbers = _numbers(pose)
    return Vector(len(numbers) // 7, floats(numbers))


def _joint(joint: Joint) -> dict[int, Field]:
    table: dict[int, Field] = {
        JointSlot.NAME: joint.name,
        JointSlot.PARENT: Scalar("i", joint.parent),
        JointSlot.OFFSET: Struct(floats(joint.offset)),
        JointSlot.CHANNELS: _CHANNELS,
        JointSlot.BONE: Struct(floats(joint.bone)),
        JointSlot.BOX: Struct(floats((*joint.box.low, *joint.box.high))),
    }
    if joint.end_site is not None:
        table[JointSlot.END_SITE] = Struct(floats(joint.end_site))
    return table


def description(name: str, skeleton: Skeleton, run_id: int) -> bytes:
    body: dict[int, Field] = {
        DescriptionSlot.VIEW: _ID,
        DescriptionSlot.CHARACTER: _ID,
        DescriptionSlot.NAME: name,
        DescriptionSlot.REVISION: _ID,
        DescriptionSlot.OPTIONS: options_table(Options("local", skeleton.axes, skeleton.metres_per_unit)),
        DescriptionSlot.TICK_RATE: Scalar("d", _NOMINAL_TICK_RATE),
        DescriptionSlot.METRES_PER_UNIT: Scalar("d", skeleton.metres_per_unit),
        DescriptionSlot.AXES: Scalar("B", get_args(Axes).index(skeleton.axes)),
        DescriptionSlot.JOINTS: [_joint(joint) for joint in skeleton.joints],
        DescriptionSlot.REST_POSE: _transforms((joint.offset, _NO_ROTATION) for joint in skeleton.joints),
    }
    if skeleton.t_pose:
        body[DescriptionSlot.T_POSE] = _transforms(skeleton.t_pose)
    if skeleton.curves:
        body[DescriptionSlot.CURVES] = list(skeleton.curves)
    if skeleton.humanoid:
        body[DescriptionSlot.HUMANOID] = list(skeleton.humanoid)
    return message(Body.DESCRIPTION, body, run_id)


def frame(pose: Pose, curves: Sequence[float], tick: int, time_ns: int, run_id: int) -> bytes:
    values = _numbers(pose)
    body: dict[int, Field] = {
        FrameSlot.VIEW: _ID,
        FrameSlot.CHARACTER: _ID,
        FrameSlot.REVISION: _ID,
        FrameSlot.TICK: Scalar("Q", tick),
        FrameSlot.TIME_NS: Scalar("q", time_ns),
        FrameSlot.VALUES: Vector(len(values), floats(values)),
    }
    if len(curves):
        body[FrameSlot.CURVES] = Vector(len(curves), floats(curves))
    return message(Body.FRAME, body, run_id)


def _fragment(message_id: int, index: int, count: int, piece: bytes) -> dict[int, Field]:
    return {
        FragmentSlot.MESSAGE_ID: Scalar("Q", message_id),
        FragmentSlot.INDEX: Scalar("H", index),
        FragmentSlot.COUNT: Scalar("H", count),
        FragmentSlot.BYTES: piece,
    }


def datagrams(whole: bytes, message_id: int, run_id: int) -> list[bytes]:
    """A message as UDP carries it: whole if it fits in a datagram, or else as fragments."""
    if len(whole) <= MAX_DATAGRAM_SIZE:
        return [whole]
    pieces = [whole[start:start + _FRAGMENT_PAYLOAD_SIZE] for start in range(0, len(whole), _FRAGMENT_PAYLOAD_SIZE)]
    return [message(Body.FRAGMENT, _fragment(message_id, index, len(pieces), piece), run_id)
            for index, piece in enumerate(pieces)]
