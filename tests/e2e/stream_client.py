"""A stream client written from docs/stream.md and the schema alone."""
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import wire
from programs import TIMEOUT, Address


def error_code(message: Any) -> str:
    assert message.kind == "Error"
    return wire.enum_name("ErrorCode", message.code)


def open_socket(address: Address, kind: socket.SocketKind, receive_buffer: int | None) -> socket.socket:
    result = socket.socket(socket.AF_INET6 if ":" in address[0] else socket.AF_INET, kind)
    if receive_buffer:
        result.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    result.settimeout(TIMEOUT)
    result.connect(address)
    return result


class Fragments:
    """Joins the pieces of messages that were too large for a datagram."""

    def __init__(self) -> None:
        self._pieces: dict[int, dict[int, bytes]] = {}

    def add(self, datagram: bytes) -> Any:
        """The message that this datagram is or completes, or else None."""
        message = wire.decode(datagram)
        if message.kind != "Fragment":
            return message
        pieces = self._pieces.setdefault(message.messageId, {})
        pieces[message.index] = bytes(message.bytes)
        if len(pieces) < message.count:
            return None
        del self._pieces[message.messageId]
        return wire.decode(b"".join(pieces[index] for index in range(message.count)))


class StreamClient:
    """What all transports share. A frame gains its `description`."""

    def __init__(self, connected: socket.socket) -> None:
        self.socket = connected
        self.descriptions: dict[int, Any] = {}  # By view.

    def close(self) -> None:
        self.socket.close()

    def send_bytes(self, data: bytes) -> None:
        self.socket.sendall(data)

    def send(self, kind: str, **fields: Any) -> None:
        self.send_bytes(wire.encode(kind, **fields))

    def _read_message(self) -> Any:
        raise NotImplementedError

    def subscribe(self, format: str = "World", characters: Iterable[str] = (), token: str | None = None,
                  axes: str = "RightHandedYUp", **options: Any) -> Any:
        """Returns the Welcome or the Error."""
        options |= {"format": wire.enum_value("Format", format), "axes": wire.enum_value("Axes", axes)}
        self.send("Subscribe", characters=list(characters), options=wire.table("Options", **options), token=token)
        return self.next_of("Welcome", "Error")

    def receive(self) -> Any:
        message = self._read_message()
        if message.kind == "Description":
            self.descriptions[message.view] = message
        elif message.kind == "Frame":
            assert message.view in self.descriptions, "a frame came before its description"
            message.description = self.descriptions[message.view]
        return message

    def messages(self) -> Iterator[Any]:
        deadline = time.monotonic() + TIMEOUT
        while time.monotonic() < deadline:
            yield self.receive()
        raise TimeoutError("the awaited message did not come")

    def next_of(self, *kinds: str) -> Any:
        return next(message for message in self.messages() if message.kind in kinds)

    def frames_until(self, condition: Callable[[Any], object]) -> list[Any]:
        """Every frame up to and including the first that meets the condition."""
        frames = []
        for message in self.messages():
            if message.kind == "Frame":
                frames.append(message)
                if condition(message):
                    break
        return frames

    def frames(self, count: int) -> list[Any]:
        return [self.next_of("Frame") for _ in range(count)]

    def frames_to(self, tick: int) -> list[Any]:
        return self.frames_until(lambda frame: frame.tick >= tick)

    def frame_from(self, tick: int) -> Any:
        """The frame of a tick, or the next one if the server skipped that."""
        return self.frames_to(tick)[-1]


class TcpClient(StreamClient):
    def __init__(self, address: Address, receive_buffer: int | None = None) -> None:
        super().__init__(open_socket(address, socket.SOCK_STREAM, receive_buffer))

    def _read_message(self) -> Any:
        prefix = self._read(4)
        return wire.decode(prefix + self._read(int.from_bytes(prefix, "little")))

    def _read(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            if not (more := self.socket.recv(count - len(data))):
                raise ConnectionError("the server closed the connection")
            data += more
        return data


class UdpClient(StreamClient):
    def __init__(self, address: Address, receive_buffer: int | None = None) -> None:
        super().__init__(open_socket(address, socket.SOCK_DGRAM, receive_buffer or 1 << 20))
        self.cookie = 0
        self.subscription: dict[str, Any] | None = None  # The fields of the Subscribe that is kept alive.
        self.datagram_sizes: list[int] = []
        self._request: tuple[str, dict[str, Any]] = "Subscribe", {}
        self._renewed = 0.0
        self._fragments = Fragments()

    def send(self, kind: str, **fields: Any) -> None:
        self._request = kind, fields
        if kind == "Subscribe":
            self.subscription, self._renewed = fields, time.monotonic()
            fields = fields | {"padding": [0] * 64}
        elif kind == "Unsubscribe":
            self.subscription = None
        self.socket.send(wire.encode(kind, cookie=self.cookie, **fields))

    def _read_message(self) -> Any:
        deadline = time.monotonic() + TIMEOUT
        self.socket.settimeout(0.25)
        while time.monotonic() < deadline:
            if self.subscription and time.monotonic() - self._renewed > 1:
                self.send("Subscribe", **self.subscription)
            try:
                datagram = self.socket.recv(65536)
            except socket.timeout:
                continue
            self.datagram_sizes.append(len(datagram))
            message = self._fragments.add(datagram)
            if message and message.kind == "Challenge":
                self.cookie = message.cookie
                self.send(self._request[0], **self._request[1])
            elif message:
                return message
        raise TimeoutError("no message came")


class OutputReceiver(StreamClient):
    """Listens to a `udp` or `multicast` output, and ignores frames until it has their description."""

    def __init__(self, bound: socket.socket) -> None:
        super().__init__(bound)
        self.datagram_sizes: list[int] = []
        self.early_frames = 0
        self._fragments = Fragments()

    def _read_message(self) -> Any:
        deadline = time.monotonic() + TIMEOUT
        while time.monotonic() < deadline:
            datagram = self.socket.recv(65536)
            self.datagram_sizes.append(len(datagram))
            message = self._fragments.add(datagram)
            if message and message.kind == "Frame" and message.view not in self.descriptions:
                self.early_frames += 1
            elif message:
                return message
        raise TimeoutError("no description came")
