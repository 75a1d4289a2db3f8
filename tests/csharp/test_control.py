"""The control client, and the JSON that it speaks."""
import json

import pytest

from stages import character, cut
from stand_ins import Canned, TcpRelay

STATUS = ["server.status", None]


def start(engine, address, *calls, **task):
    return engine.start("Call", {"port": address[1], "calls": calls, "timeout": 60} | task)


def call(*arguments, **task):
    return start(*arguments, **task).all_lines()


def test_calls_run_in_order_and_a_refusal_stops_no_other(engine, stage):
    name = 'Zoë "踊" \\'
    server = stage.serve(character(cut("north"), name=name, autoplay=False))
    seeks = [["transport.seek", {"character": name, "time": step / 16}] for step in range(21)]
    refusal, *_, status = call(engine, server.control, ["transport.seek", {"time": 99}], *seeks, STATUS)
    assert (refusal["kind"], refusal["code"], refusal["path"]) == ("out_of_range", -32602, "time")
    assert status["result"]["characters"][0]["name"] == name
    assert status["result"]["characters"][0]["playhead"] == stage.control.character(name)["playhead"] == 1.25


def test_events_are_not_taken_for_replies(engine, stage):
    answer = b'{"jsonrpc":"2.0","method":"event","params":{}}\n{"jsonrpc":"2.0","id":1,"result":{"tick":7}}\n'
    assert call(engine, stage.keep(Canned(answer)).open().address, STATUS) == [{"result": {"tick": 7}}]


def test_a_token_is_sent_on_each_connection(engine, stage):
    (stage.folder / "token").write_text("a-token-of-some-length")
    server = stage.serve(control={"port": 0, "token_file": "token"})
    assert "tick" in call(engine, server.control, STATUS, token="a-token-of-some-length")[0]["result"]
    assert [line["kind"] for line in call(engine, server.control, STATUS, STATUS, token="x")] == ["unauthorized"] * 2


def test_it_reaches_a_server_that_was_absent_and_one_that_restarted(engine, stage):
    relay = stage.keep(TcpRelay())
    probe = start(engine, relay.address, STATUS, None, STATUS, None, STATUS)
    assert probe.until(bool)["kind"] == "unreachable"
    relay.open()
    for _ in range(2):
        relay.target = stage.serve().control
        probe.process.stdin.write(b"\n")
        probe.process.stdin.flush()
        assert probe.until(bool)["result"]["run_id"] == stage.control.status()["run_id"]
        stage.server.stop()
        relay.wait_until_idle()


def test_the_stream_port_is_named_as_the_wrong_one(engine, stage):
    assert call(engine, stage.serve().stream, STATUS)[0]["kind"] == "wrong_port"


@pytest.mark.parametrize("answer, kind", [
    (b"HTTP/1.1 400 Bad Request\r\n", "bad_reply"), (b"[]\n", "bad_reply"), (b'{"error": 3}\n', "bad_reply"),
    (b'{"id": 2, "result": {}}\n', "bad_reply"), (b'{"id": 1, "res', "disconnected")])
def test_a_bad_answer_has_its_kind(engine, stage, answer, kind):
    assert call(engine, stage.keep(Canned(answer, hangs_up=True)).open().address, STATUS)[0]["kind"] == kind


def test_silence_is_a_timeout(engine, stage):
    assert call(engine, stage.keep(Canned(b"")).open().address, STATUS, timeout=0.5)[0]["kind"] == "timeout"


def test_json_is_read_and_written_as_python_does(engine):
    good = ['null', ' [ ] ', '{}', '[0, -0.5, 1e-7, 2.5E+30, 9007199254740993, 0.1, true, false, null]',
            r'{"a\"\\\/\b\f\n\r\t\u0001": {"\ud83d\ude00 踊": [[]]}}']
    bad = ['', '[1,]', '{"a" 1}', '{"a": 1,}', '01', '1.', '-', 'NaN', '1e999', '"a', r'"\x"', r'"\u12"', '"\n"',
           'tru', '1 2', '[' * 100_000]
    results = engine.run("ParseJson", good + bad)
    assert results[:len(good)] == [{"value": json.loads(text)} for text in good]
    assert [result["error"].startswith("expected ") for result in results[len(good):]] == [True] * len(bad)
