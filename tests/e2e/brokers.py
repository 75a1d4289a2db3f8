"""Runs Debian's nats-server on loopback, and speaks its text protocol with no NATS library."""
import json
import re
import shutil
import signal
import socket
from contextlib import contextmanager

import pytest

import wire
from programs import Process, address_text, wait_until
from stream_client import StreamClient, open_socket


def reserve_port(stage):
    """A socket that is bound but does not listen refuses connections, and keeps its port from other tests."""
    holder = stage.keep(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    return holder.getsockname()


class Broker:
    """It has the same address before it starts and after each restart, and is killed with its stage."""

    def __init__(self, stage, **config):
        self.address = reserve_port(stage)
        self.url = f"nats://{address_text(self.address)}"
        self._stage, self._running = stage, None
        self._config = stage.folder / f"nats-{self.address[1]}.conf"
        self._config.write_text(json.dumps({"listen": address_text(self.address)} | config, indent=1))
        stage.keep(self)

    def start(self):
        program = shutil.which("nats-server") or shutil.which("nats-server", path="/usr/sbin")
        if not program:
            pytest.fail("install nats-server")
        self._running = Process(program, "--config", self._config)

        def is_ready():
            assert self._running.process.poll() is None, self._running.log
            return "Server is ready" in self._running.log

        wait_until(is_ready, "the broker")
        return self

    def close(self):
        if self._running:
            with self._running:
                self._running.stop(signal.SIGKILL)
        self._running = None

    kill = close

    @contextmanager
    def stopped(self):
        self._running.process.send_signal(signal.SIGSTOP)
        yield
        self._running.process.send_signal(signal.SIGCONT)

    def output(self, **keys):
        """For a stage's `outputs`."""
        return {"type": "nats", "url": self.url, "formats": ["world"]} | keys

    def connect(self, *subjects):
        return self._stage.keep(NatsClient(self.address, subjects))


class NatsClient(StreamClient):
    """A message gains its `subject`."""

    def __init__(self, address, subjects):
        super().__init__(open_socket(address, socket.SOCK_STREAM, None))
        self._lines = self.socket.makefile("rb")
        assert self._lines.readline().startswith(b"INFO ")
        self._say('CONNECT {"verbose": false}')
        self._say("PING")
        assert self._lines.readline() == b"PONG\r\n"
        for number, subject in enumerate(subjects):
            self._say(f"SUB {subject} {number}")

    def close(self):
        self._lines.close()
        super().close()

    def publish(self, subject, body=b"", reply_to=""):
        self.send_bytes(f"PUB {subject} {reply_to} {len(body)}\r\n".encode() + body + b"\r\n")

    def _say(self, line):
        self.send_bytes(line.encode() + b"\r\n")

    def receive(self):
        while not (head := re.fullmatch(rb"MSG (\S+) \d+ (?:\S+ )?(\d+)\r\n", line := self._lines.readline())):
            assert line.startswith((b"PING", b"INFO")), line
            self._say("PONG")
        message = wire.decode(self._lines.read(int(head[2]) + 2)[:-2])
        message.subject = head[1].decode()
        return message


class Watch(Process):
    """`mocapctl watch` through a broker, in the world format."""

    def __init__(self, broker, *arguments):
        super().__init__("mocapctl", "watch", "--nats", broker.url, "--format", "world", "--json", *arguments)

    def frames(self, name="ada"):
        whole_lines = self.output.split("\n")[:-1]
        return [frame for frame in map(json.loads, whole_lines) if frame["character"] == name]

    def ticks(self, name="ada"):
        return [frame["tick"] for frame in self.frames(name)]

    def first_tick_after(self, tick=-1, name="ada"):
        def later():
            assert self.process.poll() is None, self.log
            return [each for each in self.ticks(name) if each > tick]

        return wait_until(later, f"a frame of {name} after tick {tick}")[0]
