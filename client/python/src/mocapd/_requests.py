"""Encodes a client's messages. The slots and the types' numbers are those of schemas/stream.fbs."""
from __future__ import annotations

from dataclasses import dataclass, field
from typing import get_args

from ._description import Axes, Format, Options, check_choice
from ._flatbuffer import Field, Scalar, build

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
        if not 1e-6 <= options.metres_per_unit <= 1000:
            raise ValueError(f"metres_per_unit must be from 1e-6 to 1000, not {options.metres_per_unit!r}")
        if not isinstance(options.rate_divisor, int) or not 1 <= options.rate_divisor <= 0xFFFF:
            raise ValueError(f"rate_divisor must be a whole number from 1 to 65535, not {options.rate_divisor!r}")
        if not all(isinstance(name, str) for name in self.characters + self.joints):
            raise ValueError("characters and joints must be given by name")
        if len(subscribe(self, 0)) > MAX_REQUEST_SIZE:
            raise ValueError("the names do not fit in a request of 16 KiB")


def _message(type: int, body: dict[int, Field]) -> bytes:
    return build({0: Scalar("B", type), 1: body})


def subscribe(subscription: Subscription, cookie: int) -> bytes:
    asked = subscription.options
    options: dict[int, Field] = {
        0: Scalar("B", get_args(Format).index(asked.format)), 1: Scalar("B", get_args(Axes).index(asked.axes)),
        2: Scalar("d", asked.metres_per_unit), 3: Scalar("H", asked.rate_divisor), 4: subscription.joints,
        5: Scalar("?", asked.packed_rotations)}
    body: dict[int, Field] = {0: subscription.characters, 1: options, 2: Scalar("Q", cookie), 3: _PADDING}
    if subscription.token is not None:
        body[4] = subscription.token
    if subscription.allow_absent:
        body[5] = Scalar("?", True)
    return _message(1, body)


def unsubscribe(cookie: int) -> bytes:
    return _message(2, {0: Scalar("Q", cookie)})


def describe(view: int, cookie: int) -> bytes:
    return _message(3, {0: Scalar("I", view), 1: Scalar("Q", cookie)})


def ping() -> bytes:
    return _message(4, {0: Scalar("q", 0)})
