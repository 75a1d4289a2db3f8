"""The control client and its events."""
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import mocapd
from mocapd._network import parse_address
from programs import TIMEOUT, wait_until
from stages import character, cut

ADA = character(cut("north"), autoplay=False)
HELLO = b'{"jsonrpc": "2.0", "id": 1, "result": {}}\n'


def test_calls_change_the_stage(stage, connect):
    control = connect(stage.serve(ADA).control)
    control.call("playlist.set", {"items": [{"clip": "east", "in": 0.5, "label": "Süd"}]}, character="ada")
    control.call("transport.seek", time=1.25)
    assert stage.control.character()["playhead"] == 1.25
    assert control.call("playlist.get")["items"][0]["label"] == "Süd"


def test_a_refusal_has_its_code_kind_and_path(stage, connect):
    control = connect(stage.serve(ADA).control)
    with pytest.raises(mocapd.ControlError, match="41 is past the end") as raised:
        control.call("playlist.set", items=[{"clip": "north", "out": 41}])
    assert (raised.value.code, raised.value.kind, raised.value.path) == (-32602, "out_of_range", "items[0].out")
    assert control.call("server.status")["tick_rate"] == 60


def test_threads_get_their_own_answers(stage, connect):
    names = [f"c{number}" for number in range(8)]
    control = connect(stage.serve(*(ADA | {"name": name} for name in names)).control)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda name: control.call("playlist.get", character=name)["character"], names * 20)) \
            == names * 20


def test_the_token_is_sent(stage, connect):
    server = stage.start("--config", stage.write(ADA), env={"MOCAPD_CONTROL_TOKEN": "0123456789abcdef"})
    assert connect(server.control, token="0123456789abcdef").call("server.status")["tick_rate"] == 60
    with pytest.raises(mocapd.ControlError) as raised:
        connect(server.control).call("server.status")
    assert raised.value.kind == "unauthorized"


def test_calls_and_events_carry_on_after_a_restart(stage, connect, relay, cleanup):
    way = relay("tcp", stage.serve(ADA).control)
    control = connect(way.address)
    events = cleanup.enter_context(control.events())
    run_id = control.call("server.status")["run_id"]
    assert events.receive(TIMEOUT)["characters"][0]["name"] == "ada"

    way.target = None
    stage.server.stop()
    way.target = stage.serve(ADA | {"name": "bo"}).control
    snapshot = next(event for event in events if event["type"] == "snapshot")
    assert snapshot["characters"][0]["name"] == "bo"
    assert control.call("server.status")["run_id"] != run_id


def test_events_follow_the_snapshot_in_order(stage, connect):
    control = connect(stage.serve(ADA).control)
    with control.events() as events:
        snapshot = events.receive(TIMEOUT)
        for name in ("bo", "cy"):
            control.call("character.create", character=name)
        seen = [events.receive(TIMEOUT)]
        while (seen[-1]["type"], seen[-1].get("character")) != ("character.created", "cy"):
            seen.append(events.receive(TIMEOUT))
    assert snapshot["type"] == "snapshot"
    assert [event["seq"] - snapshot["seq"] for event in seen] == list(range(1, len(seen) + 1))
    assert [event["character"] for event in seen if event["type"] == "character.created"] == ["bo", "cy"]


def test_a_wait_for_an_event_can_time_out_and_go_on(stage, connect):
    with connect(stage.serve().control).events() as events:
        events.receive(TIMEOUT)
        with pytest.raises(TimeoutError, match="no event for 0.05 s"):
            events.receive(0.05)
        stage.control.call("character.create", character="bo")
        assert events.receive(TIMEOUT)["type"] == "character.created"


def test_events_notice_a_server_that_falls_silent(stage, connect, relay):
    way = relay("tcp", stage.serve().control)
    with connect(way.address, timeout=0.5).events() as events:
        events.receive(TIMEOUT)
        questions = []
        way.is_lost = lambda data: b"server.status" in data and not questions.append(data)
        assert events.receive(TIMEOUT)["type"] == "snapshot"
    assert questions


def test_a_call_whose_answer_is_lost_is_not_repeated(connect, recital):
    server = recital(HELLO)
    with pytest.raises(mocapd.UnreachableError, match="closed by the server"):
        connect(server.address).call("transport.next")
    wait_until(lambda: b"transport.next" in server.received, "the call to be noted")
    assert [json.loads(line)["method"] for line in server.received.splitlines()] == ["server.hello", "transport.next"]


def test_the_web_port_is_recognised(stage, connect):
    with pytest.raises(mocapd.WrongPortError, match="it answered b'HTTP"):
        connect(stage.serve(ADA).web).call("server.status")


def test_the_stream_port_is_recognised(stage, connect):
    with pytest.raises(mocapd.WrongPortError, match="not a mocapd control port: it answered as a stream port does"):
        connect(stage.serve(ADA).stream).call("server.status")


@pytest.mark.parametrize("answer, error", [
    (b"HTTP/1.1 400 Bad Request\r\n\r\n", mocapd.WrongPortError), (b'{"ok": true}\n', mocapd.WrongPortError),
    (HELLO + b"{oops\n", mocapd.MalformedError), (HELLO + b'{"jsonrpc": "2.0", "id": 2}\n', mocapd.MalformedError),
    (HELLO + b'{"jsonrpc": "2.0", "id": 2, "error": 7}\n', mocapd.MalformedError),
    (HELLO + b'{"a":' * 100_000 + b"\n", mocapd.MalformedError)],
    ids=["http", "other json", "not json", "no result", "bad error", "deep"])
def test_a_bad_answer_is_an_error(connect, recital, answer, error):
    with pytest.raises(error):
        connect(recital(answer).address).call("server.status")


def test_an_answer_that_is_too_long_is_an_error(connect, recital):
    with pytest.raises(mocapd.MalformedError, match="longer than 256 MiB"):
        connect(recital((HELLO + b"{").ljust(257 << 20)).address).call("server.status")


def test_an_absent_server_is_an_error(connect, vacant_address):
    control = connect(vacant_address)
    with pytest.raises(mocapd.UnreachableError, match="Connection refused"):
        control.call("server.status")
    with pytest.raises(mocapd.UnreachableError, match="Connection refused"):
        control.events(reconnect=False).receive()
    with pytest.raises(TimeoutError, match="Connection refused"):
        control.events().receive(0.05)


@pytest.mark.parametrize("address, expected", [
    ("stage.local:80", ("stage.local", 80)), ("stage", ("stage", 7)), (81, ("127.0.0.1", 81)), ("::1", ("::1", 7)),
    (" 82 ", ("127.0.0.1", 82)), ("[::1]:83", ("::1", 83)), (("::1", 84), ("::1", 84))])
def test_addresses(address, expected):
    assert parse_address(address, 7) == expected


@pytest.mark.parametrize("address", ["", "host:", ":80", "host:0", "host:65536", "http://host:80/", "a b", 1 << 20])
def test_bad_addresses(address):
    with pytest.raises(ValueError, match="is not an address"):
        parse_address(address, 7)
