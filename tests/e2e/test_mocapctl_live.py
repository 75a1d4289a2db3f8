"""The commands of mocapctl that follow a server: events and top."""
import json
import os
import pty
import select
import signal
import subprocess
import termios

import pytest

from programs import BIN, TIMEOUT, Process, environment, run, wait_until
from stages import character, cut


@pytest.fixture
def server(stage):
    return stage.serve(character(cut("north"), autoplay=False), character(cut("east"), name="bo", autoplay=False))


def test_events_follow_a_snapshot(stage, server):
    # Events come in order, so once this one is out, those of the first tick are too.
    witness = stage.connect_control()
    witness.call("events.subscribe")
    stage.control.call("transport.set", character="ada", speed=4)
    while witness.receive()["params"].get("speed") != 4:
        pass

    with Process("mocapctl", *server.options, "events", "--json", "--character", "bo", "--count", 1) as events:
        wait_until(lambda: events.output, "the snapshot")
        stage.control.call("transport.set", character="ada", speed=2)
        tick = stage.control.call("transport.set", character="bo", speed=3)["tick"]
        events.process.wait(TIMEOUT)
        snapshot, event = map(json.loads, events.output.splitlines())
    assert (snapshot["type"], len(snapshot["characters"])) == ("snapshot", 2)
    assert (event["type"], event["character"], event["speed"]) == ("transport.changed", "bo", 3)
    assert event["tick"] >= tick and event["seq"] > snapshot["seq"]


def test_events_go_on_after_a_restart(stage, server):
    with Process("mocapctl", *server.options, "events") as events:
        wait_until(lambda: "snapshot" in events.output, "the snapshot")
        server.stop()
        stage.start("--config", stage.path, *server.options)
        wait_until(lambda: events.output.count("snapshot") == 2, "a new snapshot")
        stage.control.call("character.remove", character="bo")
        wait_until(lambda: "character.removed  character bo" in events.output, "the event")
        assert "trying again" in events.log


def test_top_is_plain_where_there_is_no_terminal(stage, server):
    stage.watch(characters=["bo"], transport="udp")
    for command in ("top", "subscribers"):
        text = run("mocapctl", *server.options, command).stdout
        assert "\x1b" not in text and text.count("dropped_frames") == 1
        assert {"udp", "world", "bo"} <= set(text.splitlines()[-1].split())
    lines = run("mocapctl", *server.options, "top", "--json", "--count", 2, "--interval", 0.01).stdout.splitlines()
    assert [len(json.loads(line)["subscribers"]) for line in lines] == [1, 1]


@pytest.mark.parametrize("ending", [b"q", signal.SIGINT, signal.SIGTERM])
def test_top_outlives_its_server_and_restores_the_terminal(stage, server, ending):
    keyboard, terminal = pty.openpty()
    settings, seen = termios.tcgetattr(terminal), bytearray()

    def shows(text):
        if select.select([keyboard], [], [], 0)[0]:
            seen.extend(os.read(keyboard, 65536))
        return text in seen

    top = subprocess.Popen([BIN / "mocapctl", *server.options, "top", "--interval", "0.05"], stdin=terminal,
                           stdout=terminal, env=environment({"TERM": "xterm"}))
    try:
        wait_until(lambda: shows(b"lateness"), "the view")
        assert termios.tcgetattr(terminal) != settings
        stage.control.call("transport.seek", time=1.375)
        wait_until(lambda: shows(b"1.375"), "the new playhead")
        server.stop()
        wait_until(lambda: shows(b"trying again"), "word of the lost server")
        if ending == b"q":
            os.write(keyboard, ending)
        else:
            top.send_signal(ending)
        wait_until(lambda: shows(b"\x1b[?25h\x1b[?1049l"), "the cursor and the first screen")
        assert top.wait(TIMEOUT) == 0
        assert termios.tcgetattr(terminal) == settings
    finally:
        top.kill()
        top.wait()
        os.close(keyboard)
        os.close(terminal)
