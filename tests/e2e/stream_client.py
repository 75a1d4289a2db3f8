"""A stream client written from docs/stream.md and the schema alone."""
import socket
import time

import wire
from programs import TIMEOUT


class StreamClient:
    """What both transports share. A frame gains its `description`."""

    def __init__(self, address, kind, receive_buffer):
        self.socket = socket.socket(socket.AF_INET6 if ":" in address[0] else socket.AF_INET, kind)
        if receive_buffer:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        self.socket.settimeout(TIMEOUT)
        self.socket.connect(address)
        self.descriptions = {}  # By view.

    def close(self):
        self.socket.close()

    def subscribe(self, format="World", characters=()):
        """Returns the Welcome or the Error."""
        options = wire.table("Options", format=wire.enum_value("Format", format))
        self.send("Subscribe", characters=list(characters), options=options)
        return self.next_of("Welcome", "Error")

    def receive(self):
        message = self._read_message()
        if message.kind == "Description":
            self.descriptions[message.view] = message
        elif message.kind == "Frame":
            assert message.view in self.descriptions, "a frame came before its description"
            message.description = self.descriptions[message.view]
        return message

    def messages(self):
        deadline = time.monotonic() + TIMEOUT
        while time.monotonic() < deadline:
            yield self.receive()
        raise TimeoutError("the awaited message did not come")

    def next_of(self, *kinds):
        return next(message for message in self.messages() if message.kind in kinds)

    def frames_until(self, condition):
        """Every frame up to and including the first that meets the condition."""
        frames = []
        for message in self.messages():
            if message.kind == "Frame":
                frames.append(message)
                if condition(message):
                    return frames

    def frames(self, count):
        return [self.next_of("Frame") for _ in range(count)]

    def frame_from(self, tick):
        """The frame of a tick, or the next one if the server skipped that."""
        return self.frames_until(lambda frame: frame.tick >= tick)[-1]


class TcpClient(StreamClient):
    def __init__(self, address, receive_buffer=None):
        super().__init__(address, socket.SOCK_STREAM, receive_buffer)

    def send(self, kind, **fields):
        self.socket.sendall(wire.encode(kind, **fields))

    def _read_message(self):
        prefix = self._read(4)
        return wire.decode(prefix + self._read(int.from_bytes(prefix, "little")))

    def _read(self, count):
        data = b""
        while len(data) < count:
            if not (more := self.socket.recv(count - len(data))):
                raise ConnectionError("the server closed the connection")
            data += more
        return data


class UdpClient(StreamClient):
    def __init__(self, address):
        super().__init__(address, socket.SOCK_DGRAM, 1 << 20)
        self.cookie = 0
        self.subscription = None  # The fields of the Subscribe that is kept alive.
        self.datagram_sizes = []
        self._request = None
        self._renewed = 0
        self._pieces = {}

    def send(self, kind, **fields):
        self._request = kind, fields
        if kind == "Subscribe":
            self.subscription, self._renewed = fields, time.monotonic()
            fields = fields | {"padding": [0] * 64}
        elif kind == "Unsubscribe":
            self.subscription = None
        self.socket.send(wire.encode(kind, cookie=self.cookie, **fields))

    def _read_message(self):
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
            message = wire.decode(datagram)
            if message.kind == "Challenge":
                self.cookie = message.cookie
                self.send(self._request[0], **self._request[1])
            elif message.kind != "Fragment":
                return message
            elif whole := self._join(message):
                return wire.decode(whole)
        raise TimeoutError("no message came")

    def _join(self, fragment):
        pieces = self._pieces.setdefault(fragment.messageId, {})
        pieces[fragment.index] = bytes(fragment.bytes)
        if len(pieces) < fragment.count:
            return None
        del self._pieces[fragment.messageId]
        return b"".join(pieces[index] for index in range(fragment.count))
