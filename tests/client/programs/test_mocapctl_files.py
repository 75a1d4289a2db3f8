"""mocapctl leaves it to the server to turn a file's bytes into text."""
import base64
import json
import socket
from contextlib import ExitStack, closing

import pytest

from mock_control import MockControl
from programs import address_text, run

EVERY_BYTE = bytes(range(256))
TEXT = '[{"clip": "踊り"}]'  # No decoding of the file gives this, so it can only have come from the server.
PARSED = json.loads(TEXT)
DECODED = {"result": {"text": TEXT}}
REFUSED = {"error": {"code": -32000, "message": "it is not text", "data": {"kind": "bad_file"}}}


@pytest.fixture
def serve():
    with ExitStack() as cleanup:
        yield lambda reply=DECODED: cleanup.enter_context(closing(MockControl({"text.decode": reply})))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "list.txt").write_bytes(EVERY_BYTE)
    return tmp_path / "list.txt"


@pytest.fixture
def absent():
    """The options that name a port of ours where nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield "--control", address_text(reserved.getsockname())


def decoding_of(data):
    return "text.decode", {"base64": base64.b64encode(data).decode()}


@pytest.mark.parametrize("command, call", [
    ("playlist set --file", ("playlist.set", {"items": PARSED})),
    ("playlist set walk --sequence", ("playlist.set", {"clip": "walk", "sequence_text": TEXT})),
    ("playlist edit", ("playlist.edit", {"ops": PARSED})),
    ("transaction", ("transaction.apply", {"calls": PARSED})),
    ("character create cy --file", ("character.create", {"character": "cy", "playlist": {"items": PARSED}})),
    ("character create cy walk --sequence",
     ("character.create", {"character": "cy", "playlist": {"clip": "walk", "sequence_text": TEXT}}))])
def test_each_file_and_standard_input_are_decoded_by_the_server(serve, file, command, call):
    server = serve()
    run("mocapctl", *server.options, *command.split(), file)
    run("mocapctl", *server.options, *command.split(), "-", stdin="[]")
    assert server.calls == [decoding_of(EVERY_BYTE), call, decoding_of(b"[]"), call]


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf[]", "[]".encode("utf-16"), EVERY_BYTE * (4 << 12)],
                         ids=["empty", "a mark", "UTF-16", "4 MiB"])
def test_the_bytes_are_sent_as_they_are(serve, file, data):
    server = serve()
    file.write_bytes(data)
    run("mocapctl", *server.options, "playlist", "set", "--file", file)
    assert server.calls[0] == decoding_of(data)


def test_nothing_is_sent_for_bad_usage_or_a_file_that_is_too_large(serve, file):
    server = serve()
    run("mocapctl", *server.options, "playlist", "set", "--file", file, "--character", "a", "--character", "b",
        status=2)
    run("mocapctl", *server.options, "playlist", "set", "a", "b", "--sequence", file, status=2)
    file.write_bytes(bytes((4 << 20) + 1))
    assert "4 MiB" in run("mocapctl", *server.options, "playlist", "set", "--file", file, status=1).stderr
    assert server.calls == []


def test_a_refusal_names_the_file_and_nothing_is_tried_in_its_place(serve, file):
    server = serve(REFUSED)
    file.write_text("[]")
    result = run("mocapctl", *server.options, "playlist", "set", "--file", file, "--json", status=1)
    assert f"cannot decode {file}: it is not text" in result.stderr
    assert json.loads(result.stdout)["error"]["data"] == {"kind": "bad_file"}
    assert server.calls == [decoding_of(b"[]")]


@pytest.mark.parametrize("result, complaint", [({"text": 5}, "has no text"), ([], "has no text"),
                                               ({"text": "{"}, "list.txt: ")])
def test_a_reply_that_is_of_no_use_changes_nothing(serve, file, result, complaint):
    server = serve({"result": result})
    assert complaint in run("mocapctl", *server.options, "playlist", "set", "--file", file, status=1).stderr
    assert server.calls == [decoding_of(EVERY_BYTE)]


def test_an_absent_server_is_reported_as_for_any_call(absent, file):
    result = run("mocapctl", *absent, "playlist", "set", "--file", file, "--json", status=1)
    assert json.loads(result.stdout)["error"]["data"] == {"kind": "unreachable"}


def test_one_server_that_decodes_is_enough_for_all_that_answer(serve, absent, file):
    refusing, decoding = serve(REFUSED), serve()
    run("mocapctl", *absent, *refusing.options, *decoding.options, "playlist", "set", "--file", file, "--at-tick", 500,
        "--timeout", 60, status=3)
    assert refusing.calls[-1] == decoding.calls[-1] == ("playlist.set", {"items": PARSED, "at_tick": 500})


def test_a_token_file_is_not_sent_to_be_decoded(serve, file):
    server = serve()
    assert "save it as UTF-8" in run("mocapctl", *server.options, "status", "--token-file", file, status=1).stderr
    file.write_text("sésame\r\n", "utf-16")
    run("mocapctl", *server.options, "status", "--token-file", file)
    assert server.calls == [("server.hello", {"token": "sésame"}), ("server.status", {})]
