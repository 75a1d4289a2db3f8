"""The control client."""
import json
import socket

import pytest

from programs import TIMEOUT
from stages import character, cut
from stand_ins import Canned, TcpRelay

STATUS = ["server.status", {}]


def start(engine, address, *calls, **settings):
    return engine.start("Call", {"settings": {"port": address[1], "timeout": 60} | settings, "calls": calls})


def call(*arguments, **settings):
    return start(*arguments, **settings).all_lines()


def errors_of(*arguments, **settings):
    return [line["error"] for line in call(*arguments, **settings)]


def test_replies_come_in_order_and_a_refusal_has_its_details(engine, stage):
    name = 'Zoë "踊" \\'
    server = stage.serve(character(cut("north"), name=name, autoplay=False))
    times = [99, 0.5, 1.2345678901234]
    refusal, *done, status = call(engine, server.control,
                                  *(["transport.seek", {"character": name, "time": time}] for time in times), STATUS)
    assert (refusal["error"], refusal["code"], refusal["data"]["path"]) == ("out_of_range", -32602, "time")
    assert "99" in refusal["message"]
    assert [line["is_ok"] for line in (refusal, *done, status)] == [False, True, True, True]
    assert status["result"]["characters"][0]["name"] == name
    assert stage.control.character(name)["playhead"] == pytest.approx(times[-1], abs=1e-9)


def test_a_whole_number_from_a_result_can_be_sent_back(engine, stage):
    """Godot's JSON makes a float of every number."""
    server = stage.serve(character(cut("north")))
    step = ["transport.pause", {"at_tick": 10**7}, "schedule.cancel", {"id": "scheduled"}]
    assert errors_of(engine, server.control, step) == [""]
    assert stage.control.status()["scheduled"] == 0


def test_control_characters_arrive_as_they_were_sent(engine, stage):
    text = "".join(map(chr, range(1, 32))) + "\x7f \\v \\\v \\\\v"
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(TIMEOUT)
        start(engine, server.getsockname(), ["echo", {text: [text]}])
        with server.accept()[0] as client, client.makefile("rb") as lines:
            client.settimeout(TIMEOUT)
            assert json.loads(lines.readline())["params"] == {text: [text]}


def test_a_large_call_and_a_large_reply_arrive_whole(engine, stage):
    line, = call(engine, stage.serve().control, ["text.decode", {"base64": "w6lh" * 400_000}])
    assert line["result"]["text"] == "éa" * 400_000


def test_calls_beyond_the_limit_are_refused_at_once(engine, stage):
    errors = errors_of(engine, stage.serve().control, *[["schedule.list", {}]] * 1030)
    assert errors == ["limit"] * 6 + [""] * 1024


@pytest.mark.parametrize("token, error", [("a-token-of-some-length", ""), ("wrong", "unauthorized"),
                                          ("", "unauthorized")])
def test_a_token_is_given_first(engine, stage, token, error):
    (stage.folder / "token").write_text("a-token-of-some-length")
    server = stage.serve(control={"port": 0, "token_file": "token"})
    assert errors_of(engine, server.control, STATUS, token=token) == [error]


def test_events_are_signals_and_start_again_after_a_restart(engine, stage):
    relay = stage.keep(TcpRelay())
    probe = start(engine, relay.address, receive_events=True)
    assert "is mocapd running?" in probe.until(bool)["stopped"]
    for name in ("ada", "bo"):
        relay.target = stage.serve(character(cut("north"), name=name)).control
        if name == "ada":
            relay.open()
        snapshot = probe.until(lambda line: "snapshot" in line)["snapshot"]
        assert [listed["name"] for listed in snapshot["characters"]] == [name]
        tick = stage.control.call("character.create", character="cy")["tick"]
        event = probe.until(lambda line: line.get("event", {}).get("type") == "character.created")["event"]
        assert (event["character"], event["tick"]) == ("cy", tick)
        stage.server.stop()
        probe.until(lambda line: "stopped" in line)


def test_an_absent_server_is_unreachable(engine, stage):
    assert errors_of(engine, stage.keep(TcpRelay()).address, STATUS, STATUS) == ["unreachable"] * 2


@pytest.mark.parametrize("port, error", [("stream", "wrong_port"), ("web", "bad_reply")])
def test_another_port_is_named_as_the_wrong_one(engine, stage, port, error):
    line, = call(engine, getattr(stage.serve(), port), STATUS)
    assert line["error"] == error
    assert "the control port" in line["message"]


@pytest.mark.parametrize("answer, error", [
    (b"[]\n", "bad_reply"), (b'{"error": 3}\n', "bad_reply"), (b'{"id": 2, "result": {}}\n', "bad_reply"),
    (b'{"id": 1, "res', "disconnected"), (b'{"method": "later"}\n  {"id": 1, "result": {}}\n', ""),
    (b'{"id": null, "error": {"code": -32700, "message": "?", "data": {"kind": "parse_error"}}}\n', "parse_error")])
def test_an_odd_answer_has_its_kind(engine, stage, answer, error):
    assert errors_of(engine, stage.keep(Canned(answer, hangs_up=True)).open().address, STATUS) == [error]


def test_silence_is_a_timeout(engine, stage):
    assert errors_of(engine, stage.keep(Canned(b"")).open().address, STATUS, STATUS, timeout=0.5) == ["timeout"] * 2
