"""The scripted sessions that every client plays, in tests/wire, for the C++ library and its C interface."""
import subprocess
from contextlib import ExitStack

import pytest

import plain
import session_player
from mock_stream import MockTcpStream
from programs import BIN, Process, address_text


@pytest.mark.parametrize("program", ["state_probe", "state_probe_c"])
@pytest.mark.parametrize("name, transport", session_player.cases("tcp", "udp"))
def test_a_scripted_session(program, name, transport):
    ticks = []
    probe = None

    def read_state():
        print(file=probe.stdin, flush=True)
        subscribed, notices, notice, fault, new_ticks = probe.stdout.readline().split("\t")
        ticks.extend(map(int, new_ticks.split()))
        return {"subscribed": subscribed == "1", "ticks": ticks, "fault": fault, "notice": notice,
                "notices": int(notices)}

    def start(address, timeout):
        nonlocal probe
        command = [BIN.parent / "tests/bin" / program, address_text(address), transport, str(timeout)]
        probe = cleanup.enter_context(
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        return read_state

    with ExitStack() as cleanup:
        session_player.play(name, transport, start)
    assert probe.returncode == 0


def test_watch_tells_of_a_notice_and_carries_on():
    opening = plain.split(session_player.SESSIONS["left_out"][0])[:5]  # A notice, and then two frames.
    options = "--format", "local", "--axes", "blender", "--frames", 2, "--json", "--timeout", 60
    with MockTcpStream() as server:
        with Process("mocapctl", "--stream", address_text(server.address), "watch", *options) as watch:
            server.accept()
            server.send(opening)
            assert watch.process.wait(60) == 0
            assert len(watch.output.splitlines()) == 2
            assert watch.log == ("mocapctl: the server says: "
                                 "the server has too many views, so some characters are left out\n")
