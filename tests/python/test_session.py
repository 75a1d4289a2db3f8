"""The protocol's rules, with a clock that the test moves. flatc writes what goes in, and reads what comes out."""
import json
import subprocess

import pytest

import mocapd
import plain
from composed import DESCRIPTION, FRAME, RUN, WELCOME
from mocapd._decode import Fragment
from mocapd._framing import Reassembler
from mocapd._requests import Subscription
from mocapd._session import Session

START = 1e6  # Seconds.


class Conversation:
    def __init__(self, folder, transport="udp", options=mocapd.Options("world"), names=([], [], None)):
        self.folder, self.now = folder, START
        self.session = Session(Subscription(options, *names), transport, 3.0, self.now)

    def hear(self, *messages):
        """The ticks of the frames that come of the messages."""
        encoded = [message if isinstance(message, bytes) else plain.write(message) for message in messages]
        return [frame.tick for data in encoded for frame in self.session.receive(data, self.now)]

    def requests(self, after=0):
        self.now += after
        return [self.read(request) for request in self.session.take_requests(self.now)]

    def read(self, request):
        (self.folder / "request.bin").write_bytes(request)
        subprocess.run(["flatc", "--json", "--strict-json", "--defaults-json", "--size-prefixed", "--raw-binary",
                        plain.SCHEMA, "--", "request.bin"], cwd=self.folder, check=True)
        message = json.loads((self.folder / "request.json").read_text())
        return {"type": message["body_type"]} | message["body"]


@pytest.fixture
def udp(tmp_path):
    """A subscription with the cookie 77, which has had its description."""
    talk = Conversation(tmp_path)
    talk.hear({"type": "Challenge", "cookie": 77}, WELCOME, DESCRIPTION)
    assert [request["cookie"] for request in talk.requests()] == [0, 77]
    return talk


def test_subscribe_carries_every_option(tmp_path):
    options = mocapd.Options("local", "unreal", 0.01, 300, True)
    assert Conversation(tmp_path, "tcp", options, (["Zoë", "bo"], ["手"], "sesame")).requests() == [
        {"type": "Subscribe", "characters": ["Zoë", "bo"], "cookie": 0, "padding": [0] * 64, "token": "sesame",
         "allow_absent": False,
         "options": {"format": "Local", "axes": "Unreal", "metres_per_unit": 0.01, "rate_divisor": 300,
                     "joints": ["手"], "packed_rotations": True}}]


def test_udp_is_renewed_four_times_in_a_timeout_and_ended_with_its_cookie(udp):
    assert udp.requests(after=0.7) == []
    assert [(request["type"], request["cookie"]) for request in udp.requests(after=0.1)] == [("Subscribe", 77)]
    assert udp.read(udp.session.parting_request()) == {"type": "Unsubscribe", "cookie": 77}


def test_only_a_new_cookie_is_answered(udp):
    udp.hear({"type": "Challenge", "cookie": 77}, {"type": "Challenge", "cookie": 2 ** 64 - 1})
    assert [request["cookie"] for request in udp.requests()] == [2 ** 64 - 1]


def test_a_quiet_tcp_server_is_pinged_and_then_given_up(tmp_path):
    tcp = Conversation(tmp_path, "tcp")
    tcp.hear(WELCOME)
    assert [request["type"] for request in tcp.requests(after=1)] == ["Subscribe", "Ping"]
    tcp.hear({"type": "Pong"} | RUN)
    tcp.requests(after=2.9)
    with pytest.raises(mocapd.UnreachableError, match="no answer for 3 s$"):
        tcp.requests(after=0.2)


def test_late_and_repeated_frames_are_dropped(udp):
    assert udp.hear(*(FRAME | {"tick": tick} for tick in (0, 5, 4, 5, 6))) == [0, 5, 6]


def test_a_lost_description_is_asked_for_at_a_bounded_rate(udp):
    new = {"view": 8, "revision": 3}
    assert udp.hear(FRAME | new, FRAME | new) == []
    assert udp.requests() == [{"type": "Describe", "view": 8, "cookie": 77}]
    udp.now += 0.3
    udp.hear(FRAME | new)
    assert len(udp.requests()) == 1
    assert udp.hear(DESCRIPTION | new, DESCRIPTION, FRAME | new) == [120]


def test_farewell_forgets_the_character(udp):
    udp.hear({"type": "Farewell", "characters": [99, DESCRIPTION["character"]]} | RUN)
    assert udp.session.descriptions == {}
    assert udp.hear(FRAME) == []


def test_a_late_description_does_not_displace_a_character_that_has_come_back(udp):
    back = {"view": 8, "revision": 1}
    assert udp.hear(DESCRIPTION | back, DESCRIPTION, FRAME | back) == [120]


def test_another_run_ends_the_session(udp):
    with pytest.raises(mocapd.UnreachableError, match="restarted"):
        udp.hear(FRAME | {"run_id": 5})


def test_an_option_that_the_server_ignored_is_an_error(tmp_path):
    with pytest.raises(mocapd.RefusedError, match="does not offer axes='unity'"):
        Conversation(tmp_path, options=mocapd.Options("world", "unity")).hear(WELCOME)


def test_a_bad_datagram_is_reported_only_if_nothing_else_comes(udp):
    assert udp.hear(b"", b"hello", FRAME, b"hello") == [120]
    with pytest.raises(mocapd.MalformedError, match="identifier"):
        udp.requests(after=3)


def test_a_notice_cannot_drive_the_terminal(udp):
    error = plain.write({"type": "Error", "code": "LimitReached", "message": "no\x1b[2J\n"})
    assert list(udp.session.receive(error, udp.now)) == [("limit_reached", r"no\x1b[2J\n")]


def test_a_refusal_cannot_drive_the_terminal(tmp_path):
    with pytest.raises(mocapd.RefusedError, match=r"no\\x1b\[2J\\n$") as raised:
        Conversation(tmp_path).hear({"type": "Error", "code": 900, "message": "no\x1b[2J\n"})
    assert raised.value.kind == "unspecified"


def test_fragments_join_in_any_order():
    pieces = [(1, 2, 3, b"c"), (2, 0, 2, b"x"), (1, 0, 3, b"a"), (1, 0, 3, b"a"), (1, 1, 3, b"b"), (2, 1, 2, b"y")]
    reassembler = Reassembler()
    assert [reassembler.add(Fragment(*piece), START) for piece in pieces] == [None] * 4 + [b"abc", b"xy"]


@pytest.mark.parametrize("others, size, wait, kept", [(4095, 1, 1.9, True), (0, 0, 2.1, False), (4096, 1, 0, False),
                                                      (130, 65000, 0, False)])
def test_incomplete_messages_are_bounded(others, size, wait, kept):
    reassembler = Reassembler()
    for id in range(others + 1):
        reassembler.add(Fragment(id, 0, 2, bytes(size)), START)
    assert (reassembler.add(Fragment(0, 1, 2, b"!"), START + wait) is not None) == kept
