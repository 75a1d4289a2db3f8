"""A stream port on loopback that says what a test tells it to, to one attempt at a subscription after another."""
import select
import socket
import struct
import threading
from contextlib import suppress

from flatbuffers.table import Table

import plain
from programs import TIMEOUT, wait_until

REQUESTS = {1: "Subscribe", 2: "Unsubscribe", 3: "Describe", 4: "Ping"}  # Their places in the schema's union.


def _field(table, index, format):
    offset = table.Offset(4 + 2 * index)
    return struct.unpack_from(format, table.Bytes, table.Pos + offset)[0] if offset else 0


def _root(request):
    """Generated code would have the same name as the Python client, so requests are read without it."""
    return Table(request, 4 + int.from_bytes(request[4:8], "little"))


def _type_of(request):
    return REQUESTS[_field(_root(request), 0, "B")]


def _cookie_of(subscribe):
    root, body = _root(subscribe), Table(subscribe, 0)
    root.Union(body, root.Offset(6))
    return _field(body, 2, "<Q")


class MockStream:
    """`answers` has the messages that each type of request gets on the present connection, from another thread."""

    def __init__(self, kind):
        self.answers = {}
        self._port = socket.socket(type=kind)
        self._port.bind(("127.0.0.1", 0))
        self.address = self._port.getsockname()
        self._lock, self._closing = threading.RLock(), threading.Event()
        self._thread = threading.Thread(target=self._run)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._thread.join()
        self.hang_up()
        self._port.close()

    def _run(self):
        while not self._closing.wait(0.005):
            with self._lock, suppress(ConnectionError):
                self._serve()

    def _answer(self, request):
        self.send(self.answers.get(_type_of(request), []))


def _is_readable(source):
    return bool(select.select([source], [], [], 0)[0])


class MockTcpStream(MockStream):
    def __init__(self):
        super().__init__(socket.SOCK_STREAM)
        self._port.listen()
        self._port.settimeout(TIMEOUT)
        self._client = None

    @property
    def has_new_attempt(self):
        return _is_readable(self._port)

    def accept(self):
        """Waits for the next connection, and returns its Subscribe."""
        with self._lock:
            self.hang_up()
            self._client = self._port.accept()[0]
            return self._read_request()

    def send(self, messages):
        with self._lock:
            self._client.sendall(b"".join(messages))

    def end_output(self):
        """Closing outright, with a request unread, would reset the connection and lose what was sent."""
        with self._lock:
            self.answers = {}
            self._client.shutdown(socket.SHUT_WR)

    def hang_up(self):
        if self._client:
            self._client.close()
        self._client, self.answers = None, {}

    def _read_request(self):
        prefix = self._client.recv(4, socket.MSG_WAITALL)
        return prefix and prefix + self._client.recv(int.from_bytes(prefix, "little"), socket.MSG_WAITALL)

    def _serve(self):
        while self._client and _is_readable(self._client) and (request := self._read_request()):
            self._answer(request)


class MockUdpStream(MockStream):
    """Each attempt gets a cookie of its own, which tells it from the others."""

    def __init__(self):
        super().__init__(socket.SOCK_DGRAM)
        self._client = self._newcomer = self._subscribe = self._challenge = None
        self._cookie = 0

    @property
    def has_new_attempt(self):
        return self._newcomer is not None

    def accept(self):
        """Waits for the next attempt to prove its address, and returns its Subscribe."""
        with self._lock:
            self.hang_up()
            self._cookie += 1
            self._challenge = plain.write({"type": "Challenge", "cookie": self._cookie})
            if self._newcomer:
                self._port.sendto(self._challenge, self._newcomer)
        return wait_until(lambda: self._subscribe, "a Subscribe with the cookie")

    def send(self, messages):
        with self._lock:
            for message in messages:
                self._port.sendto(message, self._client)

    def hang_up(self):
        self._client, self._subscribe, self.answers = None, None, {}

    def _serve(self):
        while _is_readable(self._port):
            request, sender = self._port.recvfrom(65536)
            cookie = _cookie_of(request) if _type_of(request) == "Subscribe" else None
            if cookie == 0 and self._challenge and not self._client:
                self._port.sendto(self._challenge, sender)
            elif cookie == 0:
                self._newcomer = sender
            elif cookie == self._cookie and not self._client:
                self._client, self._newcomer, self._subscribe = sender, None, request
            elif sender == self._client:
                self._answer(request)
