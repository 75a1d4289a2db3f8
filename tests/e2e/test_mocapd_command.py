"""The command line of mocapd, and the stage files that it refuses."""
import re
import signal
import socket

import numpy as np
import pytest

import clips
from poses import assert_near, positions_of
from programs import FREE_PORTS, address_text, run
from stages import character, cut


@pytest.mark.parametrize("program, words", [("mocapd", ["--config", "--check", "play"]),
                                            ("mocapctl", ["--control", "watch", "playlist"])])
def test_help_and_version(program, words):
    result = run(program, "--help")
    assert all(word in result.stdout for word in words) and not result.stderr
    assert re.fullmatch(rf"{program} \d+\.\d+\.\d+\n", run(program, "--version").stdout)


@pytest.mark.parametrize("arguments", [[], ["--frobnicate"], ["--config"], ["--check"], ["play"],
                                       ["--config", "STAGE", "--check", "--log-level", "loud"],
                                       ["--config", "STAGE", "--stream", "127.0.0.1:70000"]], ids=" ".join)
def test_bad_usage_exits_with_2(stage, arguments):
    result = run("mocapd", *(stage.write() if word == "STAGE" else word for word in arguments), status=2)
    assert result.stderr and not result.stdout


def test_a_missing_file_exits_with_1(tmp_path):
    assert "absent.json" in run("mocapd", "--config", tmp_path / "absent.json", status=1).stderr
    assert "absent.bvh" in run("mocapd", "play", tmp_path / "absent.bvh", *FREE_PORTS, status=1).stderr


def test_check_lists_the_playlists_and_opens_no_port(stage):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        path = stage.write(character(cut("north"), cut("east", 0.5, 1)), stream={"port": taken.getsockname()[1]})
        output = run("mocapd", "--config", path, "--check").stdout
    assert "ada: 2.5 s" in output and re.search(r"2\.000 +0\.500 +1\.000 .* east", output)


@pytest.mark.parametrize("option, kind", [("--stream", socket.SOCK_STREAM), ("--stream", socket.SOCK_DGRAM),
                                          ("--control", socket.SOCK_STREAM)], ids=["tcp", "udp", "control"])
def test_a_port_in_use_is_named(stage, option, kind):
    with socket.socket(type=kind) as taken:
        taken.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            taken.listen()
        address = address_text(taken.getsockname())
        result = run("mocapd", "--config", stage.write(), option, address, status=1)
    assert address in result.stderr and "in use" in result.stderr and not result.stdout


def test_a_second_server_cannot_share_the_ports(stage):
    server = stage.serve()
    assert "in use" in run("mocapd", "--config", stage.path, *server.options, status=1).stderr


@pytest.mark.parametrize("text, path, words", [
    ('"tick_rat": 60', "tick_rat", "tick_rate"),
    ('"tick_rate": 1001', "tick_rate", "1000"),
    ('"tick_rate": "60"', "tick_rate", "number"),
    ('"tick_rate": 60, "tick_rate": 30', "tick_rate", ""),
    ('"tick_rate": 60 "web": {}', "", ""),
    ('"web": {"port": 70000}', "web.port", "65535"),
    ('"characters": [{"name": "ada"}, {"name": "ada"}]', "characters[1].name", "ada"),
    ('"characters": [{"name": "ada", "rig": "norht"}]', "characters[0].rig", "north"),
    ('"characters": [{"name": "ada", "rig": "north", "rename": {"Bom": "x"}}]', "characters[0].rename", "Boom"),
    ('"characters": [{"name": "ada", "playlist": {"lop": true}}]', "characters[0].playlist.lop", "loop"),
    ('"characters": [{"name": "ada", "playlist": {"items": [{"clip": "north", "out": 41}]}}]',
     "characters[0].playlist.items[0].out", "from 0 to 2 s")])
def test_a_bad_stage_gives_the_line_and_the_path(stage, text, path, words):
    stage.path.write_text('// A comment.\n{\n"library": {"folders": ["clips"]}, /* Two\nlines. */\n' + text + "\n}\n")
    for mode in (["--check"], FREE_PORTS):
        result = run("mocapd", "--config", stage.path, *mode, status=1)
        message = result.stderr.splitlines()[-1]
        assert re.search(rf"stage\.json:5:.*{re.escape(path)}.*{words}", message) and not result.stdout


def test_a_bad_resequence_file_gives_its_own_line_and_the_range(stage):
    (stage.folder / "cuts.txt").write_text("SequenceNum: 1\nplay 1\nstop 41\n")
    path = stage.write({"name": "ada", "playlist": {"clip": "north", "sequence": "cuts.txt"}})
    assert re.search(r"cuts\.txt:3:.*from 0 to 2 s", run("mocapd", "--config", path, "--check", status=1).stderr)


def test_a_bad_clip_is_skipped_unless_a_character_needs_it(stage):
    stage.add_clip("broken.bvh", clips.BROKEN)
    server = stage.serve(character(cut("north")))
    stage.watch().frames(1)
    server.wait_for_log("broken.bvh:8:")
    message = run("mocapd", "--config", stage.write(character(cut("broken"))), status=1).stderr.splitlines()[-1]
    assert "broken.bvh:8:" in message and "characters[0].playlist.items[0].clip" in message


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=["SIGINT", "SIGTERM"])
def test_a_signal_stops_the_server_cleanly_with_clients_connected(stage, how):
    server = stage.serve(character(cut("north"), loop=True))
    client = stage.watch()
    stage.watch(transport="udp").frames(1)
    stage.control.socket.sendall(b'{"jsonrpc": ')
    server.stop(how)
    with pytest.raises(ConnectionError):
        client.next_of("Error")


@pytest.mark.parametrize("level, shown", [("debug", {"debug", "info", "warning"}), ("info", {"info", "warning"}),
                                          ("warning", {"warning"}), ("error", set()), ("off", set())])
def test_log_levels(stage, level, shown):
    stage.add_clip("broken.bvh", clips.BROKEN)
    server = stage.start("--config", stage.write(character(cut("north"))), "--log-level", level)
    stage.frame_at(stage.watch(), 1)
    server.stop()
    assert set(re.findall(r"^\S+ \S+ (\w+):", server.log, re.MULTILINE)) == shown


def test_play_loops_clips_in_turn(stage):
    folder = stage.folder / "clips"
    stage.start("play", folder / "north.bvh", folder / "east.bvh", "--units", "m", "--rate", 25, *FREE_PORTS)
    playlist = stage.control.call("playlist.get")
    assert (playlist["loop"], playlist["duration"], stage.control.status()["tick_rate"]) == (True, 4, 25)
    assert [item["clip"] for item in playlist["items"]] == ["north.bvh", "east.bvh"]
    stage.control.call("transport.pause")
    assert_near(positions_of(stage.frame_at(stage.watch(), 3))[0, ::2], [0, 4])


def test_play_takes_a_resequence_file(stage):
    (stage.folder / "cuts.txt").write_text("play 1 stop 2\nplay 0 stop 0.5\n")
    stage.start("play", stage.folder / "clips/north.bvh", "--sequence", stage.folder / "cuts.txt", *FREE_PORTS)
    assert [(item["in"], item["out"]) for item in stage.control.call("playlist.get")["items"]] == [(1, 2), (0, 0.5)]
    stage.watch().frames(1)


def test_the_demo_stays_near_the_origin(stage, demo):
    stage.start("--config", demo, *FREE_PORTS)
    names = [character["name"] for character in stage.control.status()["characters"]]
    assert len(names) >= 2
    for name in names:
        client = stage.watch(characters=[name])
        playlist = stage.control.call("playlist.get", character=name)
        assert playlist["loop"] and len(playlist["items"]) > 1

        # The same loop at 100 times the speed, to see many passes.
        items = [item | {"speed": 100} for item in playlist["items"]]
        stage.control.call("transport.stop", character=name)
        stage.control.call("playlist.set", character=name, items=items, within=playlist["within"])
        stage.frame_after(client, "transport.play", character=name)
        for frame in client.frames_until(lambda frame: frame.passIndex >= 12):
            x, height, z = positions_of(frame)[0]
            assert np.hypot(x, z) < 6 and 0.3 < height < 2
