"""Encodes a client's messages."""
from __future__ import annotations

import struct
from dataclasses import dataclass, field
from typing import get_args

from ._description import Axes, Format, Options, check_choice, check_unit
from ._flatbuffer import Field, Scalar, Struct, build
from ._slots import (Body, DescribeSlot, MessageSlot, OptionsSlot, PingSlot, SetVicinitySlot, SubscribeSlot,
                     UnsubscribeSlot)
from ._vicinity import Vicinity

MAX_REQUEST_SIZE = 16 << 10
_PADDING = bytes(64)  # A server answers no datagram that is shorter than its Challenge.


@dataclass(frozen=True)
class Subscription:
    options: Options
    characters: list[str]
    joints: list[str]
    token: str | None = field(repr=False)
    allow_absent: bool = False

    def __post_init__(self) -> None:
        options = self.options
        check_choice("format", options.format, Format)
        check_choice("axes", options.axes, Axes)
        check_unit(options.metres_per_unit)
        if not isinstance(options.rate_divisor, int) or not 1 <= options.rate_divisor <= 0xFFFF:
            raise ValueError(f"rate_divisor must be a whole number from 1 to 65535, not {options.rate_divisor!r}")
        if not all(isinstance(name, str) for name in self.characters + self.joints):
            raise ValueError("characters and joints must be given by name")
        if len(subscribe(self, 0, Vicinity(0, 0, 0, 0))) > MAX_REQUEST_SIZE:  # It may be given a vicinity later.
            raise ValueError("the names do not fit in a request of 16 KiB")


def message(type: int, body: dict[int, Field], run_id: int = 0) -> bytes:
    return build({
        MessageSlot.BODY_TYPE: Scalar("B", type),
        MessageSlot.BODY: body,
        MessageSlot.RUN_ID: Scalar("Q", run_id),
    })


def options_table(options: Options) -> dict[int, Field]:
    return {
        OptionsSlot.FORMAT: Scalar("B", get_args(Format).index(options.format)),
        OptionsSlot.AXES: Scalar("B", get_args(Axes).index(options.axes)),
        OptionsSlot.METRES_PER_UNIT: Scalar("d", options.metres_per_unit),
        OptionsSlot.RATE_DIVISOR: Scalar("H", options.rate_divisor),
        OptionsSlot.PACKED_ROTATIONS: Scalar("?", options.packed_rotations),
    }


def _vicinity_field(slot: int, vicinity: Vicinity | None) -> dict[int, Field]:
    return {slot: Struct(struct.pack("<4d", vicinity.x, vicinity.y, vicinity.z, vicinity.radius))} if vicinity else {}


def subscribe(subscription: Subscription, cookie: int, vicinity: Vicinity | None = None) -> bytes:
    options = options_table(subscription.options)
    options[OptionsSlot.JOINTS] = subscription.joints
    body: dict[int, Field] = {
        SubscribeSlot.CHARACTERS: subscription.characters,
        SubscribeSlot.OPTIONS: options,
        SubscribeSlot.COOKIE: Scalar("Q", cookie),
        SubscribeSlot.PADDING: _PADDING,
    }
    if subscription.token is not None:
        body[SubscribeSlot.TOKEN] = subscription.token
    if subscription.allow_absent:
        body[SubscribeSlot.ALLOW_ABSENT] = Scalar("?", True)
    body.update(_vicinity_field(SubscribeSlot.VICINITY, vicinity))
    return message(Body.SUBSCRIBE, body)


def set_vicinity(vicinity: Vicinity | None, cookie: int) -> bytes:
    body = _vicinity_field(SetVicinitySlot.VICINITY, vicinity)
    body[SetVicinitySlot.COOKIE] = Scalar("Q", cookie)
    return message(Body.SET_VICINITY, body)


def unsubscribe(cookie: int) -> bytes:
    return message(Body.UNSUBSCRIBE, {UnsubscribeSlot.COOKIE: Scalar("Q", cookie)})


def describe(view: int, cookie: int) -> bytes:
    return message(Body.DESCRIBE, {DescribeSlot.VIEW: Scalar("I", view), DescribeSlot.COOKIE: Scalar("Q", cookie)})


def ping() -> bytes:
    return message(Body.PING, {PingSlot.CLIENT_TIME_NS: Scalar("q", 0)})
