"""Addresses, connecting, and the pauses between attempts."""
from __future__ import annotations

import logging
import math
import re
import socket
from contextlib import suppress
from typing import Literal, NamedTuple, Union

from ._errors import MocapdError, UnreachableError

Address = Union[str, int, tuple[str, int]]  # "HOST:PORT", "[IPV6]:PORT", a host, a port, or both as a pair.
Transport = Literal["tcp", "udp"]

log = logging.getLogger("mocapd")


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def blame(self, error: MocapdError | OSError) -> MocapdError:
        """The error as one of ours, with this address in front."""
        if isinstance(error, OSError):
            error = UnreachableError(error.strerror or str(error))
        error.args = (f"{self}: {error}",)
        return error


def parse_address(address: Address, default_port: int) -> Endpoint:
    text = str(Endpoint(*address) if isinstance(address, tuple) else address).strip()
    if re.fullmatch(r"\d+", text):
        text = f"127.0.0.1:{text}"
    elif text.count(":") > 1 and not text.startswith("["):
        text = f"[{text}]"
    match = re.fullmatch(r"(?:\[([\w:.%-]+)\]|([\w.-]+))(?::(\d{1,5}))?", text)
    if not match or not 0 < int(match[3] or default_port) <= 0xFFFF:
        raise ValueError(f"{address!r} is not an address: expected HOST:PORT, with a port from 1 to 65535")
    return Endpoint(match[1] or match[2], int(match[3] or default_port))


def check_timeout(timeout: float) -> None:
    if not 0 < timeout < math.inf:
        raise ValueError(f"timeout must be a number of seconds above 0, not {timeout!r}")


def connect(endpoint: Endpoint, transport: Transport, timeout: float, attempt: int = 0) -> socket.socket:
    """Raises OSError. UDP cannot tell here which of a host's addresses listens, so each attempt takes the next."""
    try:
        if transport == "tcp":
            connection = socket.create_connection(endpoint, timeout)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return connection
        found = sorted(socket.getaddrinfo(*endpoint, type=socket.SOCK_DGRAM))
    except UnicodeError as error:
        raise OSError("that is not a host name") from error
    family, kind, _, _, target = found[attempt % len(found)]
    connection = socket.socket(family, kind)
    try:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
        with suppress(OSError):  # A tick's datagrams all come at once, but some systems refuse this much.
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 << 20)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 20)
        connection.connect(target)
    except OSError:
        connection.close()
        raise
    return connection


class Backoff:
    """Pauses that double from 0.1 s to 2 s. It logs a fault once, however often that recurs."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._pause, self._logged = 0.05, ""

    def pause_after(self, error: MocapdError, quietly: bool = False) -> float:
        if not quietly and str(error) != self._logged:
            self._logged = str(error)
            log.warning("%s; trying again", error)
        self._pause = min(2 * self._pause, 2.0)
        return self._pause
