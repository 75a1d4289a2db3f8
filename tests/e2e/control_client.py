"""A control client written from docs/control.md alone."""
import itertools
import json
import socket

from programs import TIMEOUT


def request(method, id=None, **params):
    """A request, or a notification if it has no id."""
    return {"jsonrpc": "2.0", "method": method, "params": params} | ({} if id is None else {"id": id})


def code_and_kind(reply):
    return reply["error"]["code"], reply["error"]["data"]["kind"]


class ControlClient:
    def __init__(self, address):
        self.socket = socket.create_connection(address, TIMEOUT)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.lines = self.socket.makefile("rb")
        self._ids = itertools.count(1)

    def close(self):
        self.lines.close()
        self.socket.close()

    def send(self, line):
        """Sends bytes as they are and anything else as JSON, then a newline."""
        self.socket.sendall((line if isinstance(line, bytes) else json.dumps(line).encode()) + b"\n")

    def receive(self):
        return json.loads(self.lines.readline())

    def exchange(self, line):
        self.send(line)
        return self.receive()

    def reply_to(self, method, **params):
        id = next(self._ids)
        reply = self.exchange(request(method, id, **params))
        assert (reply["jsonrpc"], reply["id"]) == ("2.0", id)
        return reply

    def call(self, method, **params):
        reply = self.reply_to(method, **params)
        assert "error" not in reply, reply
        return reply["result"]

    def status(self):
        return self.call("server.status")

    def character(self, name="ada"):
        return next(character for character in self.status()["characters"] if character["name"] == name)
