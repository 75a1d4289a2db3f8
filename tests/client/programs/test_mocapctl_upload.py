"""What `mocapctl clip add` sends, and what it makes of the answers."""
import base64
import json
import os
import random
import threading
from contextlib import ExitStack, closing

import pytest

from mock_control import MockControl
from programs import TIMEOUT, Process, run

MIB = 1 << 20


def accept(params):
    if params.get("more"):
        return {"result": {"bytes": 0}}
    return {"result": {"name": "a", "file": params["name"], "bytes": 7, "replaced": params.get("replace", False),
                       "clips": ["a#1", "a#2"], "warnings": ["it is \x1binexact"]}}


def refusal(kind):
    return {"error": {"code": -32000, "message": "no", "data": {"kind": kind}}}


@pytest.fixture
def serve():
    with ExitStack() as cleanup:
        yield lambda reply=accept: cleanup.enter_context(closing(MockControl({"clip.add": reply})))


@pytest.fixture
def write(tmp_path):
    def write_random(name, size=7):
        (tmp_path / name).write_bytes(random.Random(size).randbytes(size))
        return tmp_path / name
    return write_random


def add(server, *arguments, **options):
    return run("mocapctl", *server.options, "clip", "add", *arguments, **options)


def pieces_sent_to(server):
    return [base64.b64decode(params["data"], validate=True) for method, params in server.calls if method == "clip.add"]


def without_data(server):
    return [{key: value for key, value in params.items() if key != "data"} for _, params in server.calls]


@pytest.mark.parametrize("sizes", [[0], [7], [MIB], [MIB, 1], [MIB, MIB]], ids=str)
def test_a_file_goes_in_pieces_on_one_connection(serve, write, sizes):
    server, file = serve(), write("踊り.fbx", sum(sizes))
    add(server, file)
    pieces = pieces_sent_to(server)
    assert list(map(len, pieces)) == sizes and b"".join(pieces) == file.read_bytes()
    expected = [{"name": "踊り.fbx", "more": True} for _ in sizes[1:]] + [{"name": "踊り.fbx"}]
    expected[0]["size"] = sum(sizes)
    assert without_data(server) == expected and server.connections == 1


def test_the_token_goes_once_and_the_options_with_every_piece(serve, write):
    server = serve()
    result = add(server, write("a.fbx", MIB + 1), "--name", "b.fbx", "--replace", env={"MOCAPD_CONTROL_TOKEN": "t"})
    options = {"name": "b.fbx", "replace": True}
    assert without_data(server) == [{"token": "t"}, options | {"size": MIB + 1, "more": True}, options]
    assert result.stdout == "replaced b.fbx, 7 bytes: a#1, a#2\nwarning for b.fbx: it is \\u001binexact\n"


def test_standard_input_goes_with_no_size(serve):
    server = serve()
    assert json.loads(add(server, "-", "--name", "a.bvh", "--json", stdin="text").stdout)["file"] == "a.bvh"
    assert (without_data(server), pieces_sent_to(server)) == ([{"name": "a.bvh"}], [b"text"])


def test_a_piece_is_sent_before_the_rest_is_read(serve, tmp_path):
    has_arrived = threading.Event()
    server = serve(lambda params: has_arrived.set() or accept(params))
    os.mkfifo(tmp_path / "a.fbx")
    with Process("mocapctl", *server.options, "clip", "add", tmp_path / "a.fbx") as mocapctl:
        with (tmp_path / "a.fbx").open("wb") as pipe:
            pipe.write(bytes(MIB + 1))
            pipe.flush()
            assert has_arrived.wait(TIMEOUT)
        assert mocapctl.process.wait(TIMEOUT) == 0
    assert without_data(server) == [{"name": "a.fbx", "more": True}, {"name": "a.fbx"}]


@pytest.mark.parametrize("arguments", ["", "-", "a b --name c", "a --dry-run", "a --at-tick 5",
                                       "- --name a --token-file -"])
def test_nothing_is_sent_for_bad_usage(serve, arguments):
    server = serve()
    add(server, *arguments.split(), status=2)
    assert server.calls == []


@pytest.mark.parametrize("reply, kind", [(refusal("limit"), "limit"), (None, "disconnected")])
def test_no_piece_follows_a_failure(serve, write, reply, kind):
    server, file = serve(lambda _: reply), write("a.fbx", MIB + 1)
    result = add(server, file, "--json", status=1)
    assert f"cannot add {file}: " in result.stderr and json.loads(result.stdout)["error"]["data"] == {"kind": kind}
    assert len(server.calls) == 1


def test_a_conflict_tells_of_replace_unless_that_was_given(serve, write):
    server, file = serve(refusal("conflict")), write("a.fbx")
    assert "--replace" in add(server, file, status=1).stderr
    assert add(server, file, "--replace", status=1).stderr == f"mocapctl: cannot add {file}: no (use --name)\n"


def test_the_timeout_option_bounds_the_wait_for_the_check(serve, write):
    has_given_up = threading.Event()
    server = serve(lambda _: has_given_up.wait(TIMEOUT) and None)
    try:
        result = add(server, write("a.fbx"), "--timeout", 0.2, "--json", status=1)
    finally:
        has_given_up.set()
    assert json.loads(result.stdout)["error"]["data"] == {"kind": "timeout"}


def test_a_file_that_fails_holds_up_no_other(serve, write, tmp_path):
    server = serve(lambda params: refusal("bad_file") if params["name"] == "bad.fbx" else accept(params))
    result = add(server, tmp_path / "absent.fbx", tmp_path, write("bad.fbx"), write("good.fbx"), status=1)
    assert result.stderr.splitlines() == [f"mocapctl: cannot open {tmp_path}/absent.fbx: No such file or directory",
                                          f"mocapctl: cannot read {tmp_path}: Is a directory",
                                          f"mocapctl: cannot add {tmp_path}/bad.fbx: no"]
    assert result.stdout.startswith("added good.fbx, ")


def test_a_server_that_takes_no_uploads_is_asked_once(serve, write):
    server = serve(refusal("not_configured"))
    assert "did not send 2 more files" in add(server, *map(write, ["a.fbx", "b.fbx", "c.fbx"]), status=1).stderr
    assert len(server.calls) == 1


def test_several_servers_each_get_the_file_until_they_refuse_it(serve, write):
    first, refusing, last = serve(), serve(refusal("limit")), serve()
    file = write("a.fbx", MIB + 1)
    assert "failed on 1 of 3 servers" in add(first, file, *refusing.options, *last.options, status=3).stderr
    assert b"".join(pieces_sent_to(first)) == b"".join(pieces_sent_to(last)) == file.read_bytes()
    assert len(refusing.calls) == 1
