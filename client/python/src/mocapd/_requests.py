"""Encodes a client's messages."""
from __future__ import annotations

from dataclasses import dataclass, field
from typing import get_args

from ._description import Axes, Format, Options, check_choice, check_unit
from ._flatbuffer import Field, Scalar, build
from ._slots import Body, DescribeSlot, MessageSlot, OptionsSlot, PingSlot, SubscribeSlot, UnsubscribeSlot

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
        if len(subscribe(self, 0)) > MAX_REQUEST_SIZE:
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


def subscribe(subscription: Subscription, cookie: int) -> bytes:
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
    return message(Body.SUBSCRIBE, body)


def unsubscribe(cookie: int) -> bytes:
    return message(Body.UNSUBSCRIBE, {UnsubscribeSlot.COOKIE: Scalar("Q", cookie)})


def describe(view: int, cookie: int) -> bytes:
    return message(Body.DESCRIBE, {DescribeSlot.VIEW: Scalar("I", view), DescribeSlot.COOKIE: Scalar("Q", cookie)})


def ping() -> bytes:
    return message(Body.PING, {PingSlot.CLIENT_TIME_NS: Scalar("q", 0)})
