"""What can go wrong between a client and a server. A bad argument raises ValueError instead."""
from __future__ import annotations

from typing import Any, NamedTuple


class MocapdError(Exception):
    """The base of this package's errors."""


class UnreachableError(MocapdError):
    """The server is absent or silent, or the connection to it was lost."""


class WrongPortError(MocapdError):
    """Something answered, but in another protocol."""


class MalformedError(MocapdError):
    """A message makes no sense."""


class RefusedError(MocapdError):
    """The server would not take a subscription. `kind` says why, such as `unknown_character`."""

    def __init__(self, message: str, kind: str = "unspecified") -> None:
        super().__init__(message)
        self.kind = kind


class ControlError(MocapdError):
    """The server refused a call, and changed nothing. `path` names the parameter at fault, if one is."""

    def __init__(self, message: str, code: int = 0, data: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.data = data or {}
        self.kind: str = self.data.get("kind", "unspecified")
        self.path: str | None = self.data.get("path")


class Notice(NamedTuple):
    """An error that the server sent during a subscription, which does not end it. It is never raised."""

    kind: str  # Such as `limit_reached`.
    message: str


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise MalformedError(f"malformed message: {otherwise}")


def printable(text: str) -> str:
    """Escapes control characters, so that a peer's words cannot drive a terminal or forge a line of a log."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)
