"""The control port's framing, limits and access."""
import json
import socket

import pytest

import wire
from control_client import code_and_kind, request
from programs import run, wait_until
from stages import character, cut


@pytest.fixture
def control(stage):
    stage.serve(character(cut("north", repeat=1000)))
    return stage.control


def test_a_bad_line_gets_an_error_and_the_connection_stays_open(control):
    nested = json.loads("[" * 40 + "]" * 40)
    for line, code, kind in [
        (b"pause", -32700, "parse_error"),
        (b'{"jsonrpc": "2.0", "id": 1', -32700, "parse_error"),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "\xff\xfe"}', -32700, "parse_error"),
        (42, -32600, "invalid_request"),
        ([], -32600, "invalid_request"),
        ({"id": 1, "method": "transport.pause"}, -32600, "invalid_request"),
        ({"jsonrpc": "2.0", "id": 1, "method": 7}, -32600, "invalid_request"),
        (request("transport.pause", id={}), -32600, "invalid_request"),
        (request("transport.pause", 1, character=nested), -32600, "invalid_request"),
        (request("transport.pause", 1, character="a" * (6 << 20)), -32600, "invalid_request"),
        ([request("transport.pause", id) for id in range(257)], -32600, "invalid_request"),
        (request("transport.paws", 1), -32601, "unknown_method"),
        (request("transport.seek", 1) | {"params": [1]}, -32602, "invalid_value"),
    ]:
        assert code_and_kind(control.exchange(line)) == (code, kind), str(line)[:80]
        assert control.character()["state"] == "playing"


def test_ids_come_back_as_they_were_sent(control):
    for id in (0, -7, 2 ** 53 + 1, "tåke 1", None):
        assert control.exchange({"jsonrpc": "2.0", "id": id, "method": "server.status"})["id"] == id
    assert control.exchange(b"{")["id"] is None


def test_lines_may_be_blank_split_joined_or_end_in_crlf(control):
    control.send(b" ")
    text = b"".join(json.dumps(request("server.status", id)).encode() + b"\r\n" for id in range(50))
    for start in range(0, len(text), 173):
        control.socket.sendall(text[start:start + 173])
    assert [control.receive()["id"] for _ in range(50)] == list(range(50))


def test_a_client_that_closes_its_half_still_gets_the_reply(control):
    control.send(request("transport.pause", 1))
    control.socket.shutdown(socket.SHUT_WR)
    assert "tick" in json.loads(control.lines.read())["result"]


def test_a_notification_runs_and_gets_no_reply(control):
    control.send(request("transport.pause"))
    control.send(request("no.such.method"))
    control.send([request("transport.seek", time=5), request("transport.seek", time=-1)])
    wait_until(lambda: control.character()["playhead"] == 5, "the seek")
    assert control.character()["state"] == "paused"


def test_a_batch_runs_in_order_and_each_call_stands_alone(control):
    replies = control.exchange([request("playlist.set", 1, items=[cut("east")]), request("transport.pause"),
                                request("transport.seek", 2, time=99), 7, request("playlist.get", 3)])
    by_id = {reply["id"]: reply for reply in replies}
    assert len(replies) == 4
    assert code_and_kind(by_id[2]) == (-32602, "out_of_range")
    assert code_and_kind(by_id[None]) == (-32600, "invalid_request")
    assert by_id[3]["result"]["revision"] == by_id[1]["result"]["revision"]
    assert len(control.exchange([request("server.status", id) for id in range(256)])) == 256


def test_calls_past_the_reply_limit_of_a_batch_do_not_run(control):
    control.call("playlist.set", items=[cut("north", label="x" * 255)] * 400)
    replies = control.exchange([request("playlist.get", id) for id in range(255)] + [request("transport.pause", 255)])
    assert len(replies) == 256 and "result" in replies[0]
    assert code_and_kind(replies[-1]) == (-32600, "invalid_request")
    assert control.character()["state"] == "playing"


def test_the_65th_connection_is_refused(stage, control):
    control.status()  # One that has made no call would give way.
    for _ in range(63):
        stage.connect_control().status()
    assert code_and_kind(json.loads(stage.connect_control().lines.read())) == (-32600, "invalid_request")
    control.status()


def test_an_http_request_gets_a_hint_and_runs_nothing(stage, control):
    browser = stage.connect_control()
    body = json.dumps(request("transport.pause", 1))
    browser.send(f"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body) + 1}\r\n\r\n{body}".encode())
    assert b"JSON-RPC" in browser.lines.read()
    assert control.character()["state"] == "playing"


def test_a_stream_client_gets_a_hint(stage, control):
    client = stage.connect_control()
    client.socket.sendall(wire.encode("Subscribe"))
    assert b"control port" in client.lines.read()


@pytest.mark.parametrize("source", ["file", "environment"])
def test_nothing_runs_before_the_right_token(stage, source):
    (stage.folder / "token").write_text("open sesame\n")
    ada = character(cut("north", repeat=1000))
    if source == "file":
        stage.serve(ada, control={"port": 0, "token_file": "token"})
    else:
        stage.start("--config", stage.write(ada), env={"MOCAPD_CONTROL_TOKEN": "open sesame"})
    for method, params in (("transport.pause", {}), ("server.hello", {}), ("server.hello", {"token": "open"})):
        assert code_and_kind(stage.connect_control().reply_to(method, **params)) == (-32002, "unauthorized")

    assert stage.control.call("server.hello", token="open sesame")["name"] == "mocapd"
    assert stage.control.character()["state"] == "playing"
    assert code_and_kind(stage.connect_control().reply_to("server.status")) == (-32002, "unauthorized")
    assert "sesame" not in stage.server.log + stage.server.output


def test_a_control_port_beyond_loopback_needs_a_token(stage):
    path = stage.write(control={"host": "0.0.0.0", "port": 0})
    assert "token" in run("mocapd", "--config", path, status=1).stderr
