"""One JSON-RPC connection to a control port. Deadlines are on the clock of time.monotonic."""
from __future__ import annotations

import json
import socket
import time
from collections.abc import Mapping
from typing import Any

from ._errors import ControlError, MalformedError, UnreachableError, WrongPortError, printable, require
from ._network import Endpoint, connect

MAX_LINE_SIZE = 256 << 20


class Connection:
    """Its methods raise OSError as well as this package's errors."""

    def __init__(self, endpoint: Endpoint, token: str | None, timeout: float) -> None:
        self._socket = connect(endpoint, "tcp", timeout)
        self._timeout = timeout
        self._buffer = bytearray()
        self._last_id = 0
        self._has_spoken = False
        try:
            # With no token too, so that a wrong port is found out before it is sent a command.
            self.call("server.hello", {} if token is None else {"token": token})
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._socket.close()

    def is_open(self) -> bool:
        """Whether the server has not hung up. It discards the messages that wait."""
        try:
            while self.read(time.monotonic()):
                pass
        except (UnreachableError, OSError):
            return False
        return True

    def send(self, method: str, params: Mapping[str, Any]) -> None:
        self._last_id += 1
        request = {"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": dict(params)}
        self._socket.settimeout(self._timeout)
        self._socket.sendall(json.dumps(request, allow_nan=False).encode() + b"\n")

    def call(self, method: str, params: Mapping[str, Any]) -> dict[str, Any]:
        self.send(method, params)
        deadline = time.monotonic() + self._timeout
        while reply := self.read(deadline):
            if "error" in reply and reply.get("id") in (self._last_id, None):
                raise _refusal(reply["error"])
            if reply.get("id") == self._last_id:
                require(isinstance(reply.get("result"), dict), "a reply has no result")
                return dict(reply["result"])
            if time.monotonic() > deadline:
                break
        hint = "" if self._has_spoken else "; is that the control port?"
        raise UnreachableError(f"no answer to {method} for {self._timeout:g} s{hint}")

    def read(self, deadline: float) -> dict[str, Any] | None:
        """The next message, or None at the deadline."""
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            searched = len(self._buffer)
            require(searched <= MAX_LINE_SIZE, "a line is longer than 256 MiB")
            if self._buffer[:1] not in b"{":
                raise self._not_rpc(self._buffer)
            self._socket.settimeout(max(0.0, deadline - time.monotonic()))
            try:
                data = self._socket.recv(1 << 16)
            except (socket.timeout, BlockingIOError):
                return None
            if not data:
                raise UnreachableError("the connection was closed by the server")
            self._buffer += data
        line = self._buffer[:end]
        del self._buffer[:end + 1]
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            message = None
        if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
            raise self._not_rpc(line)
        self._has_spoken = True
        return message

    def _not_rpc(self, data: bytearray) -> MalformedError | WrongPortError:
        if self._has_spoken:
            return MalformedError(f"malformed message: expected JSON-RPC, but found {bytes(data[:80])!r}")
        found = "as a stream port does" if data[8:12] == b"MCPD" else repr(bytes(data[:80]))
        return WrongPortError(f"this is not a mocapd control port: it answered {found}")


def _refusal(error: Any) -> ControlError:
    require(isinstance(error, dict) and isinstance(error.get("code"), int), "an error has no code")
    data = error.get("data")
    return ControlError(printable(str(error.get("message"))), error["code"], data if isinstance(data, dict) else None)
