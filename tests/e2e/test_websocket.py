"""What is particular to WebSocket. test_stream.py runs its subscriptions over it too."""
import json
import time

import pytest
from websocket import ABNF, WebSocketBadStatusException

import wire
from control_client import code_and_kind, request
from programs import wait_until
from stages import character, cut
from stream_client import error_code
from web_client import WebControlClient


@pytest.fixture
def control(stage):
    stage.serve(character(cut("north", repeat=1000)))
    return stage.keep(WebControlClient(stage.server.web))


def test_calls_batches_errors_and_events(stage, control):
    control.call("events.subscribe")
    assert code_and_kind(control.exchange(b"{")) == (-32700, "parse_error")
    replies = control.exchange([request("transport.pause", 1), request("transport.seek", time=1), request("no", 2)])
    assert [reply["id"] for reply in replies] == [1, 2]
    control.event("transport.changed", state="paused", playhead=1)
    tick = stage.control.call("playlist.set", items=[cut("east", label="é" * 100)] * 1000)["tick"]
    assert control.event("playlist.changed")["tick"] == tick
    assert control.call("playlist.get") == stage.control.call("playlist.get")


def test_a_message_may_hold_newlines_and_come_in_pieces_with_a_ping_between(control):
    text, connection = json.dumps(request("server.hello", 7), indent=1), control.connection
    connection.send_frame(ABNF.create_frame(text[:9], ABNF.OPCODE_TEXT, fin=0))
    connection.ping("hello")
    connection.send_frame(ABNF.create_frame(text[9:], ABNF.OPCODE_CONT))
    assert connection.recv_data(control_frame=True) == (ABNF.OPCODE_PONG, b"hello")
    assert control.receive()["result"]["name"] == "mocapd"


@pytest.mark.parametrize("path", ["control", "stream"])
def test_a_ping_and_a_close_are_answered(stage, control, path):
    connection = control.connection if path == "control" else stage.watch(transport="websocket").connection
    for send, answer in [(connection.ping, ABNF.OPCODE_PONG), (connection.send_close, ABNF.OPCODE_CLOSE)]:
        send()
        wait_until(lambda: connection.recv_frame().opcode == answer, "the answer")
    wait_until(lambda: stage.control.status()["subscribers"] == 0, "no subscribers")


def test_nothing_follows_the_close_frame(stage, control):
    for trial in range(20):
        connection = stage.watch(transport="websocket").connection
        connection.recv_frame()
        time.sleep(trial / 20 / 60)  # Anywhere within a tick.
        connection.send_close()
        wait_until(lambda: connection.recv_frame().opcode == ABNF.OPCODE_CLOSE, "the answer")
        assert connection.sock.recv(1) == b""


def test_a_control_message_over_the_limit_closes_the_connection(stage, control):
    assert control.refusal("transport.pause", character="a" * (3 << 20)) == "unknown_character"
    with pytest.raises(ConnectionError):
        control.call("transport.pause", character="a" * (6 << 20))
    assert stage.control.character()["state"] == "playing"


def test_the_65th_control_connection_is_refused_here_and_not_on_the_control_port(stage, control):
    control.status()  # One that has made no call would give way.
    for _ in range(63):
        stage.keep(WebControlClient(stage.server.web)).status()
    with pytest.raises(WebSocketBadStatusException, match="503"):
        WebControlClient(stage.server.web)
    stage.connect_control().status()


def test_a_bad_stream_message_gets_malformed_and_is_closed(stage, control):
    good = wire.encode("Subscribe")
    for data in (b"", good[:-4], good + good, good[4:]):
        client = stage.connect("websocket")
        client.send_bytes(data)
        assert error_code(client.receive()) == "Malformed"
        with pytest.raises(ConnectionError):
            client.receive()


def test_a_stream_message_over_the_limit_closes_the_connection(stage, control):
    client = stage.connect("websocket")
    client.send("Subscribe", padding=[0] * (16 << 10))
    with pytest.raises(ConnectionError, match="1009"):
        client.receive()


@pytest.mark.parametrize("frame", [b"\x82\x01a", b"\xf2\x80mask", b"\x83\x80mask", b"\x80\x80mask", b"\x09\x80mask",
                                   b"\x82\xff" + b"\xff" * 8 + b"mask"],
                         ids=["unmasked", "reserved bits", "opcode", "stray piece", "split ping", "length"])
def test_a_frame_that_breaks_the_protocol_closes_only_its_own_connection(stage, control, frame):
    bystander, client = stage.watch(transport="websocket"), stage.watch(transport="websocket")
    client.socket.sendall(frame)
    control.connection.sock.sendall(frame)
    for read in (lambda: client.next_of("Welcome"), control.receive):
        with pytest.raises(ConnectionError):
            read()
    bystander.frame_from(stage.tick_in(0.05))


def test_the_wrong_kind_of_message_closes_the_connection(stage, control):
    client = stage.connect("websocket")
    client.connection.send("text")
    control.connection.send_binary(b"{}")
    for read in (client.receive, control.receive):
        with pytest.raises(ConnectionError, match="1003"):
            read()


def test_the_server_stops_cleanly_with_both_connected(stage, control):
    control.call("events.subscribe")
    client = stage.watch(transport="websocket")
    stage.server.stop()
    with pytest.raises(ConnectionError):
        client.next_of("Error")
