"""Addresses that outlast a server, so that a test can restart one without claiming its port again."""
import select
import socket
import threading
from contextlib import suppress


class Relay:
    """Carries TCP or UDP from `address` to `target`. With no target it hangs up, or drops the datagram."""

    def __init__(self, transport="tcp", target=None):
        self.target = target
        self.is_lost = lambda data: False  # Asked of the server's datagrams, and of TCP both ways.
        self._kind = socket.SOCK_STREAM if transport == "tcp" else socket.SOCK_DGRAM
        self._front = socket.socket(socket.AF_INET, self._kind)
        self._front.bind(("127.0.0.1", 0))
        self.address = self._front.getsockname()
        if transport == "tcp":
            self._front.listen()
        self._peers = {}  # For each socket: the other of a TCP pair, or a UDP client's address.
        self._is_closed = False
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def close(self):
        self._is_closed = True
        self._thread.join()
        for each in [self._front, *self._peers]:
            each.close()

    def _run(self):
        carry = self._carry_stream if self._kind == socket.SOCK_STREAM else self._carry_datagram
        while not self._is_closed:
            for ready in select.select([self._front, *self._peers], [], [], 0.02)[0]:
                with suppress(OSError):
                    carry(ready)

    def _carry_stream(self, ready):
        if ready is self._front:
            client = self._front.accept()[0]
            try:
                server = socket.create_connection(self.target) if self.target else None
            except OSError:
                server = None
            if not server:
                return client.close()
            self._peers |= {client: server, server: client}
        elif ready in self._peers:
            with suppress(OSError):
                if data := ready.recv(65536):
                    return None if self.is_lost(data) else self._peers[ready].sendall(data)
            for each in (ready, self._peers[ready]):
                del self._peers[each]
                each.close()

    def _carry_datagram(self, ready):
        data, sender = ready.recvfrom(65536)
        if ready is not self._front:
            if not self.is_lost(data):
                self._front.sendto(data, self._peers[ready])
        elif self.target:
            back = next((each for each, client in self._peers.items() if client == sender), None)
            if not back:
                back = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
                back.bind(("127.0.0.1", 0))
                self._peers[back] = sender
            back.sendto(data, self.target)


class Recital:
    """A TCP server that says the same bytes to each client, ends its side, and notes what it was sent."""

    def __init__(self, data):
        self.received = b""
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = self._listener.getsockname()
        self._thread = threading.Thread(target=self._run, args=[data])
        self._thread.start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self._listener.close()

    def _run(self, data):
        with suppress(OSError):
            while True:
                with self._listener.accept()[0] as client, suppress(OSError):
                    client.settimeout(60)
                    client.sendall(data)
                    client.shutdown(socket.SHUT_WR)
                    while more := client.recv(65536):
                        self.received += more
