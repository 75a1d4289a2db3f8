"""A control client written from docs/control.md alone."""
import itertools
import json
import socket
from collections import deque
from typing import Any

from programs import TIMEOUT, Address

Json = Any


def request(method: str, id: Json = None, **params: Json) -> Json:
    """A request, or a notification if it has no id."""
    return {"jsonrpc": "2.0", "method": method, "params": params} | ({} if id is None else {"id": id})


def step(method: str, **params: Json) -> Json:
    """One call of a transaction."""
    return {"method": method, "params": params}


def code_and_kind(reply: Json) -> tuple[int, str]:
    return reply["error"]["code"], reply["error"]["data"]["kind"]


def contains(whole: Json, part: Json) -> bool:
    """Whether they are equal, apart from keys that `part` leaves out."""
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(key in whole and contains(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return isinstance(whole, list) and len(whole) == len(part) and all(map(contains, whole, part))
    return bool(whole == part)


class ControlSession:
    """Calls and events, over whatever carries the lines."""

    def __init__(self) -> None:
        self.events: deque[Json] = deque()  # Those that came while a reply was awaited.
        self._ids = itertools.count(1)

    def send(self, line: Json) -> None:
        raise NotImplementedError

    def receive(self) -> Json:
        raise NotImplementedError

    def exchange(self, line: Json) -> Json:
        self.send(line)
        while "method" in (message := self.receive()):
            self.events.append(message["params"])
        return message

    def reply_to(self, method: str, /, **params: Json) -> Json:
        id = next(self._ids)
        reply = self.exchange(request(method, id) | {"params": params})
        assert (reply["jsonrpc"], reply["id"]) == ("2.0", id)
        return reply

    def call(self, method: str, /, **params: Json) -> Json:
        reply = self.reply_to(method, **params)
        assert "error" not in reply, reply
        return reply["result"]

    def refusal(self, method: str, /, **params: Json) -> str:
        """The kind of error that a call must get."""
        reply = self.reply_to(method, **params)
        assert "error" in reply, reply
        return code_and_kind(reply)[1]

    def events_until(self, type: str, **fields: Json) -> list[Json]:
        """Every event up to and including the first of this type that has these fields."""
        events: list[Json] = []
        while not events or not contains(events[-1], fields | {"type": type}):
            events.append(self.events.popleft() if self.events else self.receive()["params"])
        return events

    def event(self, type: str, **fields: Json) -> Json:
        return self.events_until(type, **fields)[-1]

    def status(self) -> Json:
        return self.call("server.status")

    def character(self, name: str = "ada") -> Json:
        return next(character for character in self.status()["characters"] if character["name"] == name)

    def items(self, field: str, **params: Json) -> list[Json]:
        """One field of each item in a playlist."""
        return [item.get(field) for item in self.call("playlist.get", **params)["items"]]


class ControlClient(ControlSession):
    def __init__(self, address: Address) -> None:
        super().__init__()
        self.socket = socket.create_connection(address, TIMEOUT)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.lines = self.socket.makefile("rb")

    def close(self) -> None:
        self.lines.close()
        self.socket.close()

    def send(self, line: Json) -> None:
        """Sends bytes as they are and anything else as JSON, then a newline."""
        self.socket.sendall((line if isinstance(line, bytes) else json.dumps(line).encode()) + b"\n")

    def receive(self) -> Json:
        if not (line := self.lines.readline()):
            raise ConnectionError("the server closed the connection")
        return json.loads(line)
