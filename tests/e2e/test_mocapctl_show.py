"""Running a show with mocapctl. What each command did is read back with the independent control client."""
import json
import socket
from contextlib import closing

import pytest

import clips
from control_client import ControlClient
from programs import Server, address_text, run, wait_until
from stages import character, cut

FAR_OFF = 10**7  # A tick that no test lives to see.


def cued(name="ada"):
    return character(cut("north", 0, 0.2, label="idle", repeat="until_next"), cut("east", label="jump", repeat=1000),
                     name=name, autoplay=False)


@pytest.fixture
def mocapctl(stage):
    server = stage.serve(cued(), state_dir="state")
    return lambda *arguments, **options: run("mocapctl", *server.options, *arguments, **options)


def items(stage, key, name="ada"):
    return [item.get(key) for item in stage.control.call("playlist.get", character=name)["items"]]


def test_cues(stage, mocapctl):
    mocapctl("play")
    assert "waiting" in mocapctl("character", "list").stdout
    mocapctl("next")
    wait_until(lambda: stage.control.character()["label"] == "jump", "the next item")
    mocapctl("cut", "idle")
    assert stage.control.character()["label"] == "idle"
    mocapctl("pause")
    mocapctl("next", "--when", "now")
    assert stage.control.character()["label"] == "jump"
    result = json.loads(mocapctl("cut", "--clip", "east:0.5-1.5", "--speed", 0.5, "--blend", 0.1, "--json").stdout)
    assert stage.control.character()["item"] == result["item"] not in items(stage, "id")


def test_step_speed_and_pose(stage, mocapctl):
    mocapctl("step", 9)
    mocapctl("step", -4)
    mocapctl("step")
    mocapctl("speed", 0.25)
    mocapctl("pose", "rest")
    ada = stage.control.character()
    assert (ada["playhead"], ada["speed"], ada["pose"]) == (pytest.approx(0.1), 0.25, "rest")


def test_characters(stage, mocapctl):
    mocapctl("character", "create", "cy", "north:0-1", "--loop", "--paused", "--x", 2, "--rename", "Base=Hips")
    assert (items(stage, "out", "cy"), stage.control.character("cy")["state"]) == ([1], "paused")
    tick = json.loads(mocapctl("character", "place", "cy", "--z", -3, "--json").stdout)["tick"]
    wait_until(lambda: stage.control.status()["tick"] >= tick, "the move")
    frame = json.loads(mocapctl("watch", "--character", "cy", "--frames", 1, "--json").stdout)
    assert frame["joints"]["Hips"][:3] == pytest.approx([2, 1, -3], abs=1e-5)

    mocapctl("character", "create", "di", "--file", "-",
             stdin=mocapctl("playlist", "get", "--character", "ada", "--json").stdout)
    assert items(stage, "label", "di") == ["idle", "jump"]
    mocapctl("character", "remove", "cy")
    assert [line.split()[0] for line in mocapctl("character", "list").stdout.splitlines()] == ["name", "ada", "di"]


def test_it_says_that_nothing_is_saved(stage):
    control = stage.serve(cued()).options
    assert "edits end when the server stops" in run("mocapctl", *control, "status").stdout
    assert run("mocapctl", *control, "pause").stdout.endswith("; not saved\n")


def test_clip_info_and_reload(stage, mocapctl):
    rows = [line.split() for line in mocapctl("clip", "info", "north", "--ranges").stdout.splitlines()]
    assert ["frames", "21"] in rows and ["Boom", "60", "60"] in rows
    assert ["Hook", "Boom", "0.4", "0", "0", "Xrotation", "Yrotation", "Zrotation"] in rows
    (stage.folder / "clips" / "west.bvh").write_text(clips.EAST)
    mocapctl("clip", "reload")
    assert "west" in mocapctl("clip", "list").stdout
    assert "north" in mocapctl("clip", "reload", "north").stdout


def test_playlist_edits(stage, mocapctl):
    inserted = mocapctl("playlist", "insert", "east:0.5-1", "--label", "new", "--speed", 2, "--before", "jump").stdout
    assert items(stage, "label") == ["idle", "new", "jump"]
    assert inserted.endswith(f"new items: {items(stage, 'id')[1]}\n")
    mocapctl("playlist", "update", "new", "--out", 1.5, "--reset", "speed")
    assert items(stage, "duration")[1] == pytest.approx(1)
    mocapctl("playlist", "move", "idle")
    assert items(stage, "label") == ["new", "jump", "idle"]
    mocapctl("playlist", "remove", items(stage, "id")[0], "jump")
    mocapctl("playlist", "edit", "-", stdin='[{"op": "insert", "item": {"clip": "east"}}]')
    mocapctl("playlist", "edit", "--loop")
    assert items(stage, "clip") == ["north", "east"] and stage.control.call("playlist.get")["loop"]
    seams = mocapctl("playlist", "path").stdout.splitlines()[1:]
    assert [int(line.split()[0]) for line in seams] == items(stage, "id")


def test_saved_playlists(stage, mocapctl):
    mocapctl("playlist", "save", "act one")
    mocapctl("playlist", "set", "east")
    assert mocapctl("playlist", "list").stdout == "act one\n"
    mocapctl("playlist", "load", "act one")
    assert items(stage, "label") == ["idle", "jump"]


def test_a_dry_run_and_a_stale_revision_change_nothing(stage, mocapctl):
    before = stage.control.call("playlist.get")
    assert "dry run" in mocapctl("playlist", "remove", "jump", "--dry-run").stdout
    stale = mocapctl("playlist", "remove", "jump", "--if-revision", before["revision"] + 1, "--json", status=1)
    data = json.loads(stale.stdout)["error"]["data"]
    assert (data["kind"], data["revision"]) == ("stale_revision", before["revision"])
    assert stage.control.call("playlist.get") == before
    mocapctl("playlist", "remove", "jump", "--if-revision", before["revision"])
    assert items(stage, "label") == ["idle"]


def test_scheduling(stage, mocapctl):
    assert mocapctl("play", "--at-tick", FAR_OFF).stdout == f"change 1 is scheduled at tick {FAR_OFF}\n"
    before = stage.control.status()["tick"]
    tick = json.loads(mocapctl("stop", "--at-tick", "+100000", "--json").stdout)["tick"]
    assert before <= tick - 100000 <= stage.control.status()["tick"] + 1
    rows = [line.split()[:3] for line in mocapctl("schedule", "list").stdout.splitlines()[1:]]
    assert rows == [["2", str(tick), "transport.stop"], ["1", str(FAR_OFF), "transport.play"]]
    mocapctl("schedule", "cancel", 1)
    assert [change["id"] for change in stage.control.call("schedule.list")["changes"]] == [2]
    assert "ticks late" in mocapctl("pause", "--at-tick", 0).stdout


def test_a_transaction_is_all_or_nothing(stage, mocapctl):
    calls = [{"method": "transport.set", "params": {"speed": 2}}, {"method": "transport.cut", "params": {"item": "x"}}]
    assert "calls[1]" in mocapctl("transaction", "-", stdin=json.dumps(calls), status=1).stderr
    assert stage.control.character()["speed"] == 1
    calls[1]["params"]["item"] = "jump"
    mocapctl("transaction", "-", stdin=json.dumps({"calls": calls}))
    assert (stage.control.character()["speed"], stage.control.character()["label"]) == (2, "jump")


def test_recording(stage, mocapctl):
    assert "take.bvh" in mocapctl("record", "start", "take.bvh").stdout
    wait_until(lambda: stage.control.status()["recordings"][0]["frames"] > 2, "some frames")
    assert "ada to take.bvh" in mocapctl("status").stdout
    frames = json.loads(mocapctl("record", "stop", "--json").stdout)["frames"]
    assert f"Frames: {frames}\n" in (stage.folder / "state/recordings/take.bvh").read_text()
    mocapctl("record", "start", "take.bvh", status=1)
    mocapctl("record", "start", "take.bvh", "--overwrite")


def test_a_discarded_recording_leaves_no_file(stage, mocapctl):
    mocapctl("record", "start", "take.bvh")
    wait_until(lambda: stage.control.status()["recordings"][0]["frames"] > 2, "some frames")
    assert mocapctl("record", "discard", "ada").stdout.startswith("discarded take.bvh, with ")
    assert not stage.control.status()["recordings"]
    assert not (stage.folder / "state/recordings/take.bvh").exists()
    mocapctl("record", "discard", status=1)


@pytest.fixture
def pair(stage):
    """The options that name two servers, of which only the first has bo, and a control client for each."""
    first = stage.serve(cued(), cued("bo"))
    with Server("mocapd", "--config", stage.write(cued())) as second, closing(ControlClient(second.control)) as other:
        options = "--control", address_text(first.control), "--control", address_text(second.control)
        yield options, stage.control, other


def test_several_servers_get_one_tick(pair):
    options, *controls = pair
    foremost = max(control.status()["tick"] for control in controls)
    lines = [json.loads(line) for line in run("mocapctl", *options, "speed", 2, "--json").stdout.splitlines()]
    assert [line["control"] for line in lines] == list(options[1::2])
    # A stalled machine may make one late, and it then says by how much.
    asked = {line["result"]["tick"] - line["result"].get("late_ticks", 0) for line in lines}
    assert len(asked) == 1 and asked.pop() > foremost
    wait_until(lambda: all(control.character()["speed"] == 2 for control in controls), "the change")

    run("mocapctl", *options, "call", "transport.play", "--at-tick", FAR_OFF)
    assert [control.call("schedule.list")["changes"][0]["tick"] for control in controls] == [FAR_OFF] * 2
    assert run("mocapctl", *options, "status").stdout.count("run id") == 2


def test_a_failure_on_one_server_is_named_and_the_others_go_on(pair):
    options, first, second = pair
    refused = run("mocapctl", *options, "speed", 3, "--character", "bo", status=3)
    assert options[1] in refused.stdout and options[3] in refused.stderr and "1 of 2" in refused.stderr
    wait_until(lambda: first.character("bo")["speed"] == 3, "the change")
    run("mocapctl", *options, "play", "--character", "nobody", status=1)

    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        absent = address_text(reserved.getsockname())
        assert absent in run("mocapctl", "--control", absent, *options, "speed", 4, status=3).stderr
    wait_until(lambda: second.character()["speed"] == 4, "the change")
