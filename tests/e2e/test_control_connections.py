"""Control connections that say nothing, and clients that leave in the middle of a call."""
import json
import select
import socket

import pytest

from control_client import request
from programs import wait_until
from stages import character

SLOW_ITEMS = [{"clip": "01_01", "in": 1 + n / 10_000, "out": 9 + n / 10_000, "snap": 5} for n in range(10_000)]


@pytest.fixture
def server(stage, real_clips):
    return stage.start("--config", stage.write(character({"clip": "01_01"}), library={"folders": [str(real_clips)]}),
                       "--log-level", "debug")


def start_compiling(stage, items):
    client = stage.connect_control()
    client.send(request("playlist.set", 1, items=items))
    assert not select.select([client.socket], [], [], 0.3)[0], "the compile is too quick to interrupt"
    return client


def test_silent_connections_give_way_and_those_that_have_called_do_not(stage):
    stage.serve()
    stage.control.status()
    silent = [stage.connect_control() for _ in range(100)]
    stage.connect_control().status()
    stage.control.status()
    with pytest.raises(ConnectionError):
        silent[0].receive()
    silent[-1].status()


def test_a_compile_is_given_up_when_its_client_has_gone(stage, server):
    before = stage.control.call("playlist.get")
    start_compiling(stage, SLOW_ITEMS).close()
    server.wait_for_log("playlist.set .*given up")
    assert stage.control.call("playlist.get") == before


def test_a_compile_is_given_up_when_the_server_stops(stage, server):
    start_compiling(stage, SLOW_ITEMS)
    server.stop()
    assert "given up" in server.log


def test_a_client_that_closes_only_its_sending_half_gets_its_reply(stage, server):
    client = stage.connect_control()
    client.send(request("playlist.set", 1, items=SLOW_ITEMS[:60]))
    client.socket.shutdown(socket.SHUT_WR)
    assert len(json.loads(client.lines.read())["result"]["ids"]) == 60


def test_a_notification_is_made_though_its_sender_has_gone(stage, server):
    client = stage.connect_control()
    client.send(request("playlist.set", items=SLOW_ITEMS[:60]))
    client.close()
    wait_until(lambda: len(stage.control.items("id")) == 60, "the new playlist")
