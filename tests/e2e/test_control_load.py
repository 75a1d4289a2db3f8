"""The control port's limits on work, and clients that take more than their share."""
import json
import select
import socket

import pytest

from control_client import request, step
from stages import character, cut
from threads import tick_never_waits


@pytest.fixture
def control(stage):
    stage.serve(character(cut("north", repeat=10, label="walk")), character(cut("east"), name="bo"))
    return stage.control


def test_calls_in_a_transaction_and_ops_in_an_edit(control):
    pause, move = step("transport.pause", character="ada"), {"op": "move", "id": "walk"}
    assert control.refusal("transaction.apply", calls=[pause] * 4097) == "limit"
    assert control.refusal("playlist.edit", character="ada", ops=[move] * 10001) == "limit"
    assert len(control.call("transaction.apply", calls=[pause] * 4096)["results"]) == 4096
    control.call("playlist.edit", character="ada", ops=[move] * 10000)


def test_items_cannot_be_added_past_the_limit(control):
    ops = [{"op": "insert", "item": cut("north")}] * 10000
    assert control.refusal("playlist.edit", character="ada", ops=ops) == "limit"


def test_the_32769th_character_is_refused(stage):
    stage.serve({"name": "extra", "count": 32_767})
    stage.control.call("character.create", character="last")
    assert stage.control.refusal("character.create", character="one more") == "limit"


def test_a_flood_that_never_reads_is_no_longer_read_and_holds_up_no_one(stage, control):
    flooder, client = stage.connect_control().socket, stage.watch(characters=["ada"])
    flooder.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 16)
    flooder.setblocking(False)
    lines, sent = (json.dumps(request("rpc.discover", 1)) + "\n").encode() * 1000, 0
    while select.select([], [flooder], [], 0.5)[1]:
        sent += flooder.send(lines[sent % len(lines):])
        assert sent < 32 << 20, "the server keeps reading"
        control.status()
    assert stage.frame_after(client, "transport.seek", character="ada", time=5).jump


def test_a_slow_compile_holds_up_no_other_connection(stage, real_clips):
    stage.serve(character({"clip": "01_01"}), character({"clip": "01_01"}, name="bo"),
                library={"folders": [str(real_clips)]}, tick_rate=500)
    slow, client = stage.connect_control(), stage.watch(characters=["ada"])
    items = [{"clip": "01_01", "in": 1 + index / 1000, "out": 9 + index / 1000, "snap": 2} for index in range(500)]
    slow.send(request("playlist.set", 1, character="bo", items=items))
    served = 0
    with tick_never_waits(stage.server):
        while not select.select([slow.socket], [], [], 0)[0]:
            stage.frame_after(client, "playlist.set", character="ada", items=[{"clip": "01_01", "in": 1 + served % 9}])
            served += 1
    assert len(slow.receive()["result"]["ids"]) == len(items)
    assert served > 5, "each edit waited for the slow one"
