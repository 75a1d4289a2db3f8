"""A NatNet 3.1 client that follows docs/natnet.md, and shares no code with the server."""
import re
import socket
import struct
from types import SimpleNamespace

import numpy as np

from programs import TIMEOUT

CONNECT, SERVER_INFO, REQUEST, DESCRIBE, DESCRIPTIONS, FRAME, DISCONNECT, KEEP_ALIVE = 0, 1, 2, 4, 5, 7, 9, 10
ECHO, ECHO_REPLY, UNRECOGNIZED = 12, 13, 100


class Reader:
    def __init__(self, data):
        self.rest = data

    def take(self, layout):
        values, self.rest = struct.unpack_from("<" + layout, self.rest), self.rest[struct.calcsize("<" + layout):]
        return values if len(values) > 1 else values[0]

    def text(self):
        text, _, self.rest = self.rest.partition(b"\0")
        return text.decode()

    def counted(self, read):
        return [read() for _ in range(self.take("i"))]

    def body(self):
        body = SimpleNamespace(name=self.text(), id=self.take("i"), parent=self.take("i"), offset=self.take("3f"))
        assert self.take("i") == 0
        return body

    def description(self):
        if self.take("i") == 1:
            return self.body()
        return SimpleNamespace(name=self.text(), id=self.take("i"), bones=self.counted(self.body))

    def poses(self):
        """A position and a quaternion, by id."""
        rows = self.counted(lambda: self.take("i7ffH"))
        assert all(row[8:] == (0, 1) for row in rows)
        return {row[0]: np.array(row[1:8]) for row in rows}


def read_server_info(reader):
    return SimpleNamespace(name=reader.take("256s").rstrip(b"\0").decode(), version=reader.take("4B"),
                           natnet=reader.take("4B"), clock_rate=reader.take("Q"), data_port=reader.take("H"),
                           is_multicast=reader.take("?"), group=socket.inet_ntoa(reader.take("4s")))


def read_descriptions(reader):
    every = reader.counted(reader.description)
    return SimpleNamespace(bodies={one.name: one for one in every if not hasattr(one, "bones")},
                           skeletons={one.name: one for one in every if hasattr(one, "bones")})


def read_frame(reader):
    frame = SimpleNamespace(number=reader.take("i"))
    assert reader.take("2i") == (0, 0)
    frame.bodies, frame.skeletons = reader.poses(), dict(reader.counted(lambda: (reader.take("i"), reader.poses())))
    assert reader.take("3i") == (0, 0, 0)
    label, frame.subframe, frame.time, *frame.clocks, frame.flags, end = reader.take("IId3QHi")
    frame.timecode = tuple(label >> shift & 255 for shift in (24, 16, 8, 0))
    assert end == 0
    return frame


READERS = {SERVER_INFO: read_server_info, DESCRIPTIONS: read_descriptions, FRAME: read_frame,
           ECHO_REPLY: lambda reader: reader.take("2Q"), UNRECOGNIZED: lambda reader: None}


def command_address(server, number=0):
    pattern = r"NatNet takes commands on (\S+):(\d+)"
    server.wait_for_log(f"(?s)({pattern}.*){{{number + 1}}}")
    host, port = re.findall(pattern, server.log)[number]
    return host, int(port)


class NatNetClient:
    def __init__(self, address, own_socket=None):
        self.socket, self.address = own_socket or socket.socket(type=socket.SOCK_DGRAM), address
        self.socket.settimeout(TIMEOUT)
        self.sender = None

    def close(self):
        self.socket.close()

    def send(self, message, payload=b""):
        self.socket.sendto(struct.pack("<HH", message, len(payload)) + payload, self.address)

    def receive(self):
        datagram, self.sender = self.socket.recvfrom(65536)
        reader = Reader(datagram)
        message, length = reader.take("HH")
        assert length == len(reader.rest)
        content = READERS[message](reader)
        assert not reader.rest
        return message, content

    def next_of(self, wanted, condition=lambda content: True):
        for _ in range(60 * TIMEOUT):
            message, content = self.receive()
            if message == wanted and condition(content):
                return content
        raise TimeoutError(f"no such message of type {wanted} came")

    def connect(self):
        self.send(CONNECT, b"Ping\0")
        message, info = self.receive()
        assert message == SERVER_INFO
        return info

    def describe(self):
        self.send(DESCRIBE)
        return self.next_of(DESCRIPTIONS)

    def frame(self, condition=lambda frame: True):
        return self.next_of(FRAME, condition)

    def is_silent(self):
        self.socket.settimeout(0.3)
        try:
            return not self.socket.recv(65536)
        except TimeoutError:
            return True
        finally:
            self.socket.settimeout(TIMEOUT)
