"""mocapctl against the real server."""
import json
import signal
import socket
import subprocess

import pytest

from clips import crane_pose
from poses import FORMATS, assert_near
from programs import TIMEOUT, Process, address_text, run, wait_until
from stages import character, cut


@pytest.fixture
def mocapctl(stage):
    """Runs a command against a server on which ada and bo are paused."""
    server = stage.serve(character(cut("north", repeat=1000), autoplay=False),
                         character(cut("east"), name="bo", autoplay=False))
    return lambda *arguments, **options: run("mocapctl", *server.options, *arguments, **options)


def cuts_of(stage):
    playlist = stage.control.call("playlist.get", character="ada")
    return playlist["loop"], [(item["clip"], item["in"], item["out"]) for item in playlist["items"]]


def test_status_and_clips(stage, mocapctl):
    assert all(word in mocapctl("status").stdout for word in ("ada", "bo", "paused", "60"))
    assert json.loads(mocapctl("status", "--json").stdout)["characters"] == stage.control.status()["characters"]
    assert all(word in mocapctl("clips").stdout for word in ("north", "east"))
    assert json.loads(mocapctl("--json", "clips").stdout) == stage.control.call("clip.list")


def test_transport_commands(stage, mocapctl):
    client = stage.watch(characters=["ada"])

    def state_after(*command):
        client.frame_from(json.loads(mocapctl(*command, "--json").stdout)["tick"] + 1)
        return [(character["state"], character["playhead"]) for character in stage.control.status()["characters"]]

    assert state_after("seek", 1.5) == [("paused", 1.5)] * 2
    ada, bo = state_after("play", "--character", "ada")
    assert (ada[0], bo) == ("playing", ("paused", 1.5))
    ada, _ = state_after("pause")
    assert ada[0] == "paused" and ada[1] > 1.5
    assert state_after("stop") == [("paused", 0)] * 2


def test_playlist_set_from_cuts_a_sequence_and_json(stage, mocapctl):
    playlist_set = ("playlist", "set", "--character", "ada")
    mocapctl(*playlist_set, "north:0.5-1.5", "east", "north:1-", "east:-1", "--loop")
    cuts = [("north", 0.5, 1.5), ("east", 0, 2), ("north", 1, 2), ("east", 0, 1)]
    assert cuts_of(stage) == (True, cuts)
    assert "east" in mocapctl("playlist", "get", "--character", "ada").stdout
    saved = mocapctl("playlist", "get", "--character", "ada", "--json").stdout

    (stage.folder / "cuts.txt").write_text("SequenceNum: 1\r\nplay 1\r\nstop 1.5\r\n", "utf-16")
    mocapctl(*playlist_set, "east", "--sequence", stage.folder / "cuts.txt", "--no-loop")
    assert cuts_of(stage) == (False, [("east", 1, 1.5)])

    mocapctl("playlist", "set", "--file", "-", stdin=saved)
    assert cuts_of(stage) == (True, cuts)
    (stage.folder / "items.json").write_text('[{"clip": "east", "in": 1}]')
    mocapctl(*playlist_set, "--file", stage.folder / "items.json")
    assert cuts_of(stage) == (True, [("east", 1, 2)])


@pytest.mark.parametrize("encoding, label", [("shift_jis", "ゆっくり歩いてから踊るソロの表現"),
                                             ("cp1252", "Zoë’s entrée – “café”")], ids=["Shift-JIS", "1252"])
def test_files_in_older_encodings_are_decoded_by_the_server(stage, mocapctl, encoding, label):
    playlist_set = ("playlist", "set", "--character", "ada")
    items = json.dumps([{"clip": "east", "label": label}], ensure_ascii=False)
    (stage.folder / "items.json").write_text(items, encoding)
    mocapctl(*playlist_set, "--file", stage.folder / "items.json")
    assert [item["label"] for item in stage.control.call("playlist.get", character="ada")["items"]] == [label]

    (stage.folder / "cuts.txt").write_text(f"# {label}\r\nSequenceNum: 1\r\nplay 1\r\nstop 1.5\r\n", encoding)
    mocapctl(*playlist_set, "east", "--sequence", stage.folder / "cuts.txt", "--no-loop")
    assert cuts_of(stage) == (False, [("east", 1, 1.5)])


def test_call(stage, mocapctl):
    expected = stage.control.call("playlist.get", character="bo")
    assert json.loads(mocapctl("call", "playlist.get", '{"character": "bo"}').stdout) == expected
    assert json.loads(mocapctl("call", "playlist.get", "--character", "bo").stdout) == expected


def test_a_refusal_exits_with_1_and_bad_usage_with_2(mocapctl):
    for arguments, status, words in [(["playlist", "set", "--character", "ada", "north:0-41"], 1, "from 0 to 2 s"),
                                     (["playlist", "get"], 1, "character"),
                                     (["call", "no.such.method"], 1, "no.such.method"),
                                     (["watch", "--character", "nobody"], 1, "nobody"),
                                     (["watch", "--character", "nobody", "--transport", "udp"], 1, "nobody"),
                                     (["seek", "soon"], 2, "soon"),
                                     (["watch", "--format", "fbx"], 2, "fbx"),
                                     (["dance"], 2, "dance")]:
        result = mocapctl(*arguments, status=status)
        assert words in result.stderr and not result.stdout


def test_the_token_comes_from_a_file_or_the_environment(stage):
    token = stage.folder / "token"
    token.write_text("open sesame\n")
    status = (*stage.serve(control={"port": 0, "token_file": "token"}).options, "status")
    assert "token" in run("mocapctl", *status, status=1).stderr
    run("mocapctl", *status, "--token-file", token)
    run("mocapctl", *status, env={"MOCAPD_CONTROL_TOKEN": "open sesame"})


@pytest.mark.parametrize("format", FORMATS)
def test_watch_prints_the_numbers_of_the_stream(stage, mocapctl, transport, format):
    frame = stage.frame_at(stage.watch(format, ["bo"]), 1.25)
    output = mocapctl("watch", "--transport", transport, "--format", format.lower(), "--character", "bo",
                      "--frames", 3, "--json").stdout
    lines = [json.loads(line) for line in output.splitlines()]
    assert len(lines) == 3 and frame.tick < lines[0]["tick"] < lines[1]["tick"] < lines[2]["tick"]
    for line in lines:
        assert (line["character"], line["playhead"], line["state"], line["item"]) == ("bo", 1.25, "paused", frame.item)
        assert list(line["joints"]) == ["Base", "Boom", "Hook"]
        assert sum(line["joints"].values(), []) == pytest.approx(list(frame.values), rel=1e-7)


def test_watch_shows_every_character_by_default(mocapctl):
    lines = mocapctl("watch", "--frames", 4).stdout.splitlines()
    assert [line.split()[0] for line in lines if not line.startswith("#")] == ["ada", "bo"] * 2


def test_watch_adds_the_origin(stage, mocapctl):
    stage.frame_after(stage.watch(), "transport.seek", character="ada", time=1501)
    line = json.loads(mocapctl("watch", "--character", "ada", "--frames", 1, "--json").stdout)
    assert_near([values[:3] for values in line["joints"].values()], crane_pose(z=1501, lift=30))


def test_watch_reports_a_restart_and_carries_on(stage, transport):
    first = stage.serve(character(cut("north")))
    with Process("mocapctl", *first.options, "watch", "--transport", transport, "--json") as watch:
        wait_until(lambda: '"ada"' in watch.output, "a frame of the first run")
        first.stop()
        stage.start("--config", stage.write(character(cut("east"), name="bo")), *first.options)
        wait_until(lambda: watch.output.count('"bo"') > 30, "frames of the second run")
        watch.stop(signal.SIGINT)
        assert "restarted" in watch.log


def test_a_character_that_is_gone_after_a_restart_does_not_cost_watch_the_others(stage, transport):
    first = stage.serve(character(cut("north")), character(cut("north"), name="bo"))
    names = "--character", "ada", "--character", "bo"
    with Process("mocapctl", *first.options, "watch", "--transport", transport, "--json", *names) as watch:
        wait_until(lambda: '"bo"' in watch.output, "a frame of the first run")
        first.stop()
        stage.start("--config", stage.write(character(cut("east"), rename={"Base": "Hips"})), *first.options)
        wait_until(lambda: '"Hips"' in watch.output, "the one that is left")
        stage.control.call("character.create", character="bo", rig="east", rename={"Base": "Pelvis"})
        wait_until(lambda: '"Pelvis"' in watch.output, "the one that has come back")


def test_watch_ends_quietly_when_its_pipe_closes(stage):
    server = stage.serve(character(cut("north")))
    with Process("mocapctl", *server.options, "watch", "--json", stdout=subprocess.PIPE) as watch:
        wait_until(lambda: stage.control.status()["subscribers"], "the subscription")
        assert json.loads(watch.process.stdout.readline())["character"] == "ada"
        watch.process.stdout.close()
        assert watch.process.wait(TIMEOUT) == 0


def test_the_wrong_port_is_explained(stage):
    server = stage.serve(character(cut("north")))
    swapped = ("--stream", address_text(server.control), "--control", address_text(server.stream))
    assert "control port" in run("mocapctl", *swapped, "watch", status=1).stderr
    assert "stream port" in run("mocapctl", *swapped, "status", status=1).stderr


@pytest.mark.parametrize("command", ["status", "watch"])
def test_a_port_where_nothing_listens_is_named(command):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = address_text(reserved.getsockname())
        assert address in run("mocapctl", "--stream", address, "--control", address, command, status=1).stderr
