"""Servers that misbehave, and relays that keep one address while the server behind them comes and goes."""
import select
import socket
import threading
from contextlib import suppress

import wire
from programs import wait_until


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
                client.settimeout(5)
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
