"""Servers that misbehave, and relays that keep one address while the server behind them comes and goes."""
import select
import socket
import threading
from contextlib import suppress

import wire
from programs import TIMEOUT, wait_until


class Listener:
    """Holds a port on loopback, which refuses connections until `open`."""

    def __init__(self, kind=socket.SOCK_STREAM):
        self.socket = socket.socket(type=kind)
        self.socket.bind(("127.0.0.1", 0))
        self.address = self.socket.getsockname()
        self._closing, self._busy = threading.Event(), threading.Lock()
        self._thread = threading.Thread(target=self._run)

    def open(self):
        if self.socket.type == socket.SOCK_STREAM:
            self.socket.listen()
        self._thread.start()
        return self

    def close(self):
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()
        self.socket.close()

    def wait_until_idle(self):
        wait_until(lambda: not self._busy.locked(), "the connection to end")

    def _readable(self, *sockets):
        while not self._closing.is_set():
            yield from select.select(sockets, [], [], 0.02)[0]

    def _run(self):
        for _ in self._readable(self.socket):
            with self._busy, suppress(OSError), self.socket.accept()[0] as client:
                client.settimeout(TIMEOUT)
                self._serve(client)


class Canned(Listener):
    """Answers each connection's first request with the same bytes. Then it hangs up, or else says no more."""

    def __init__(self, answer, hangs_up=False):
        super().__init__()
        self._answer, self._hangs_up = answer, hangs_up

    def _serve(self, client):
        answer = self._answer
        for _ in self._readable(client):
            if not client.recv(65536):
                return
            client.sendall(answer)
            answer = b""
            if self._hangs_up:
                client.shutdown(socket.SHUT_WR)


class TcpRelay(Listener):
    """Passes the server's bytes on in pieces of at most `piece`. With no `target`, it hangs up."""
    target = None
    piece = 65536

    def _serve(self, client):
        if not self.target:
            return
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with socket.create_connection(self.target) as server:
            for source in self._readable(client, server):
                if not (data := source.recv(self.piece if source is server else 65536)):
                    return
                (client if source is server else server).sendall(data)


class UdpRelay(Listener):
    """`meddle` turns each of the server's datagrams into those that are delivered."""
    target = None

    def __init__(self, meddle=lambda datagram: [datagram]):
        super().__init__(socket.SOCK_DGRAM)
        self._meddle = meddle

    def _run(self):
        client = None
        for _ in self._readable(self.socket):
            datagram, sender = self.socket.recvfrom(65536)
            if sender == self.target:
                for delivered in self._meddle(datagram):
                    self.socket.sendto(delivered, client)
            elif self.target and wire.decode(datagram).kind in ("Subscribe", "Describe"):
                client = sender
                self.socket.sendto(datagram, self.target)


class Recorder(Listener):
    """Answers each Subscribe with the same Welcome, and keeps the requests that it accepts, each with its `data`."""

    def __init__(self, transport, welcome):
        super().__init__(socket.SOCK_DGRAM if transport == "udp" else socket.SOCK_STREAM)
        self.requests, self.cookie = [], 2 ** 63 + 5 if transport == "udp" else 0
        self._welcome, self._client, self._sender = welcome, None, None

    def send(self, *messages):
        for message in messages:
            if self._client:
                self._client.sendall(message)
            else:
                self.socket.sendto(message, self._sender)

    def hang_up(self):
        """Over UDP there is nothing to end, and a renewal follows in any case."""
        if self._client:
            self._client.shutdown(socket.SHUT_RDWR)

    def wait_for(self, kind, condition=lambda request: True):
        return wait_until(lambda: next((request for request in self.requests
                                        if request.kind == kind and condition(request)), None), f"a {kind}")

    def _run(self):
        if not self.cookie:
            return super()._run()
        for _ in self._readable(self.socket):
            data, self._sender = self.socket.recvfrom(65536)
            self._take(data)

    def _serve(self, client):
        self._client = client
        client.settimeout(None)  # With a timeout, MSG_WAITALL does not wait.
        for _ in self._readable(client):
            if not (prefix := client.recv(4, socket.MSG_WAITALL)):
                return
            self._take(prefix + client.recv(int.from_bytes(prefix, "little"), socket.MSG_WAITALL))

    def _take(self, data):
        request = wire.decode(data)
        request.data = data
        if request.cookie != self.cookie:
            return self.send(wire.encode("Challenge", cookie=self.cookie))
        if request.kind == "Subscribe":
            self.send(self._welcome)
        self.requests.append(request)
