"""Decodes and checks a server's messages."""
from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, Union, get_args

from ._description import Axes, Box, Channel, Description, Format, Joint, Options, ScaleMeaning
from ._errors import require
from ._flatbuffer import Table
from ._frame import Contact, Frame, PlayState
from ._geometry import Transform
from ._slots import Body as BodyType
from ._slots import (ChallengeSlot, DescriptionSlot, ErrorSlot, FarewellSlot, FragmentSlot, FrameSlot, JointSlot,
                     MessageSlot, OptionsSlot, PongSlot, WelcomeSlot)

MAX_MESSAGE_SIZE = 4 << 20

_STATES = get_args(PlayState)
_CONTACTS: tuple[tuple[Contact, ...], ...] = ((), ("left_foot",), ("right_foot",), ("left_foot", "right_foot"))
_REFUSALS = ("unspecified", "malformed", "unknown_character", "unsupported", "limit_reached", "unauthorized",
             "unknown_joint")


class Challenge(NamedTuple):
    cookie: int


class Welcome(NamedTuple):
    server_version: str | None
    tick_rate: float
    options: Options
    lapse_ms: int
    epoch_unix_ns: int
    knows_vicinity: bool


class UndescribedFrame(NamedTuple):
    view: int


class Fragment(NamedTuple):
    message_id: int
    place: int
    total: int
    content: bytes


class Pong(NamedTuple):
    client_time_ns: int
    received_ns: int
    sent_ns: int


class Refusal(NamedTuple):
    kind: str
    message: str


class Farewell(NamedTuple):
    characters: tuple[int, ...]


Body = Union[Challenge, Welcome, Description, Frame, UndescribedFrame, Fragment, Pong, Refusal, Farewell, None]


def decode(data: bytes, views: Mapping[int, Description]) -> tuple[int, Body]:
    """A size-prefixed message's run id and body. The body is None if its type is not known."""
    message = Table.root(data)
    type = message.scalar(MessageSlot.BODY_TYPE, "B")
    run_id = message.scalar(MessageSlot.RUN_ID, "Q")
    if type == BodyType.FRAME:
        return run_id, _frame(message.table(MessageSlot.BODY), run_id, views)
    if type == BodyType.DESCRIPTION:
        return run_id, _description(message.table(MessageSlot.BODY), run_id)
    return run_id, _SMALL_MESSAGES[type](message.table(MessageSlot.BODY)) if type in _SMALL_MESSAGES else None


def _finite(numbers: Any) -> Any:
    require(numbers is not None, "a required field is absent")
    require(math.isfinite(sum(numbers)), "a number is not finite")
    return numbers


def _positive(number: float) -> float:
    require(0 < number < math.inf, "a rate or a unit is not above 0")
    return number


def _essential(enum: Any, value: int, what: str) -> Any:
    """An enum's value, where frames cannot be read without knowing it."""
    require(value < len(get_args(enum)), f"{what} {value} is not known")
    return get_args(enum)[value]


def _options(source: Table) -> Options:
    return Options(
        format=_essential(Format, source.scalar(OptionsSlot.FORMAT, "B"), "format"),
        axes=_essential(Axes, source.scalar(OptionsSlot.AXES, "B"), "set of axes"),
        metres_per_unit=_positive(source.scalar(OptionsSlot.METRES_PER_UNIT, "d", 1.0)),
        rate_divisor=source.scalar(OptionsSlot.RATE_DIVISOR, "H", 1),
        packed_rotations=source.scalar(OptionsSlot.PACKED_ROTATIONS, "?", False))


def _joint(source: Table) -> Joint:
    box = _finite(source.struct(JointSlot.BOX, "6f"))
    return Joint(
        name=source.string(JointSlot.NAME),
        parent=source.scalar(JointSlot.PARENT, "i", -1),
        offset=_finite(source.struct(JointSlot.OFFSET, "3f")),
        end_site=_finite(source.struct(JointSlot.END_SITE, "3f")) if source.has(JointSlot.END_SITE) else None,
        channels=tuple(_essential(Channel, channel, "channel") for channel in source.blob(JointSlot.CHANNELS)),
        bone=_finite(source.struct(JointSlot.BONE, "3f")),
        box=Box(box[:3], box[3:]))


def _pose(source: Table, slot: int) -> tuple[Transform, ...]:
    values = _finite(source.numbers(slot, "f", width=7))
    return tuple(Transform(values[at:at + 3], values[at + 3:at + 7]) for at in range(0, len(values), 7))


def _names(source: Table, slot: int, what: str) -> tuple[str, ...]:
    names, unpacked_size = [], 0  # Names can share a string, as joints can.
    for name in source.strings(slot) if source.has(slot) else ():
        unpacked_size += 8 + len(name)
        require(unpacked_size <= MAX_MESSAGE_SIZE, f"the names of the {what} unpack to more than 4 MiB")
        names.append(name)
    return tuple(names)


@lru_cache(maxsize=64)
def _shared(part: tuple[Any, ...] | None) -> Any:
    """An equal part of an earlier description, if there is one. A crowd has few rigs, and each takes tens of KiB."""
    return part


def _description(source: Table, run_id: int) -> Description:
    rest_pose = _pose(source, DescriptionSlot.REST_POSE)
    t_pose = (_pose(source, DescriptionSlot.T_POSE) or None) if source.has(DescriptionSlot.T_POSE) else None
    joints: list[Joint] = []
    unpacked_size = 0  # Joints can share a table or a string, so a small message could unpack to gigabytes.
    for joint in map(_joint, source.tables(DescriptionSlot.JOINTS)):
        unpacked_size += 64 + len(joint.name) + len(joint.channels)
        require(unpacked_size <= MAX_MESSAGE_SIZE, "a description unpacks to more than 4 MiB")
        require(-1 <= joint.parent < len(joints), "a joint's parent does not come before it")
        joints.append(joint)
    require(joints, "a description has no joints")
    require(len(rest_pose) == len(t_pose or joints) == len(joints), "a pose does not have a transform for each joint")
    humanoid = _names(source, DescriptionSlot.HUMANOID, "humanoid bones")
    require(len(humanoid) in (0, len(joints)), "the humanoid bones are not one for each joint")
    options = _options(source.table(DescriptionSlot.OPTIONS))
    require(options.format in ("local", "world") or not options.packed_rotations, "Euler angles cannot be packed")
    return Description(
        run_id=run_id,
        view=source.scalar(DescriptionSlot.VIEW, "I"),
        character=source.scalar(DescriptionSlot.CHARACTER, "I"),
        name=source.string(DescriptionSlot.NAME),
        revision=source.scalar(DescriptionSlot.REVISION, "I"),
        options=options,
        tick_rate=_positive(source.scalar(DescriptionSlot.TICK_RATE, "d")),
        metres_per_unit=_positive(source.scalar(DescriptionSlot.METRES_PER_UNIT, "d", 1.0)),
        axes=_essential(Axes, source.scalar(DescriptionSlot.AXES, "B"), "set of axes"),
        scale_meaning=get_args(ScaleMeaning)[min(source.scalar(DescriptionSlot.SCALE_MEANING, "B"), 2)],
        scale_label=source.optional_string(DescriptionSlot.SCALE_LABEL),
        joints=_shared(tuple(joints)),
        rest_pose=_shared(rest_pose),
        t_pose=_shared(t_pose),
        epoch_unix_ns=source.scalar(DescriptionSlot.EPOCH_UNIX_NS, "q"),
        model=source.optional_string(DescriptionSlot.MODEL),
        curves=_shared(_names(source, DescriptionSlot.CURVES, "curves")),
        humanoid=_shared(humanoid))


def _frame(source: Table, run_id: int, views: Mapping[int, Description]) -> Frame | UndescribedFrame:
    view = source.scalar(FrameSlot.VIEW, "I")
    values = _finite(source.numbers(FrameSlot.VALUES, "f"))
    description = views.get(view)
    if description is None or description.run_id != run_id:
        return UndescribedFrame(view)
    rotations = source.numbers(FrameSlot.ROTATIONS, "H") if source.has(FrameSlot.ROTATIONS) else ()
    require(len(values) == description.value_starts[-1], "a frame's values do not fit its description")
    require(len(rotations) == 3 * len(description.joints) * description.options.packed_rotations,
            "a frame's packed rotations do not fit its description")
    curves = _finite(source.numbers(FrameSlot.CURVES, "f")) if source.has(FrameSlot.CURVES) else ()
    require(len(curves) == len(description.curves), "a frame's curves do not fit its description")
    origin = source.struct(FrameSlot.ORIGIN, "2d") or (0.0, 0.0)
    playhead, x, other = _finite((source.scalar(FrameSlot.PLAYHEAD, "d", 0.0), *origin))
    show_time = _finite(source.struct(FrameSlot.SHOW_TIME, "d"))[0] if source.has(FrameSlot.SHOW_TIME) else None
    return Frame(
        description=description,
        tick=source.scalar(FrameSlot.TICK, "Q"),
        time_ns=source.scalar(FrameSlot.TIME_NS, "q"),
        playhead=playhead,
        pass_index=source.scalar(FrameSlot.PASS_INDEX, "Q"),
        item=source.scalar(FrameSlot.ITEM, "Q"),
        state=_STATES[min(source.scalar(FrameSlot.STATE, "B"), 3)],
        contacts=_CONTACTS[source.scalar(FrameSlot.CONTACTS, "B") & 3],
        jump=source.scalar(FrameSlot.JUMP, "?", False),
        jump_count=source.scalar(FrameSlot.JUMP_COUNT, "I"),
        origin=(x, other, 0.0) if description.axes in ("unreal", "blender") else (x, 0.0, other),
        values=values,
        rotations=rotations,
        curves=curves,
        show_time=show_time)


def _welcome(source: Table) -> Welcome:
    return Welcome(
        server_version=source.optional_string(WelcomeSlot.SERVER_VERSION),
        tick_rate=_positive(source.scalar(WelcomeSlot.TICK_RATE, "d")),
        options=_options(source.table(WelcomeSlot.OPTIONS)) if source.has(WelcomeSlot.OPTIONS) else Options(),
        lapse_ms=source.scalar(WelcomeSlot.LAPSE_MS, "I"),
        epoch_unix_ns=source.scalar(WelcomeSlot.EPOCH_UNIX_NS, "q"),
        knows_vicinity=source.scalar(WelcomeSlot.KNOWS_VICINITY, "?", False))


def _fragment(source: Table) -> Fragment:
    fragment = Fragment(
        message_id=source.scalar(FragmentSlot.MESSAGE_ID, "Q"),
        place=source.scalar(FragmentSlot.INDEX, "H"),
        total=source.scalar(FragmentSlot.COUNT, "H"),
        content=source.blob(FragmentSlot.BYTES))
    require(fragment.place < fragment.total, "a fragment's index is not below its count")
    return fragment


def _pong(source: Table) -> Pong:
    return Pong(
        client_time_ns=source.scalar(PongSlot.CLIENT_TIME_NS, "q"),
        received_ns=source.scalar(PongSlot.RECEIVED_NS, "q"),
        sent_ns=source.scalar(PongSlot.SENT_NS, "q"))


def _refusal(source: Table) -> Refusal:
    code = source.scalar(ErrorSlot.CODE, "H")
    return Refusal(_REFUSALS[code if code < len(_REFUSALS) else 0], source.string(ErrorSlot.MESSAGE))


_SMALL_MESSAGES: dict[int, Callable[[Table], Body]] = {
    BodyType.CHALLENGE: lambda source: Challenge(source.scalar(ChallengeSlot.COOKIE, "Q")),
    BodyType.WELCOME: _welcome,
    BodyType.FRAGMENT: _fragment,
    BodyType.PONG: _pong,
    BodyType.ERROR: _refusal,
    BodyType.FAREWELL: lambda source: Farewell(source.numbers(FarewellSlot.CHARACTERS, "I")),
}
