"""Saved state: kill -9, and each row of the table in docs/shows.md."""
import itertools
import json
import random
import shutil
import signal
import threading
from pathlib import Path

import pytest
from pytest import approx

import clips
from clips import crane_pose
from control_client import contains
from poses import assert_near, positions_of
from programs import FREE_PORTS, run, wait_until
from stages import character, cut

KEPT = Path(__file__).parent / "version_1"
ADA = character(cut("north"), autoplay=False)
BO = character(cut("east"), name="bo", autoplay=False)


@pytest.fixture
def state(stage):
    """The state file of a server that was killed after an edit to each of ada and bo."""
    stage.serve(ADA, BO, state_dir="state")
    for name in ("ada", "bo"):
        stage.control.call("playlist.set", character=name, items=[cut("north", 1, 2, label="edited")])
    stage.server.stop(signal.SIGKILL)
    return stage.folder / "state/state.json"


def labels_set_aside(state):
    """The first label of each character, in each state that was superseded."""
    return [[each["settings"]["playlist"]["items"][0]["label"] for each in json.loads(path.read_text())["characters"]]
            for path in state.parent.glob("state.superseded-*.json")]


def labels(stage):
    return [each["label"] for each in stage.control.status()["characters"]]


@pytest.mark.parametrize("seed", range(3))
def test_every_acknowledged_edit_survives_a_kill_at_a_random_moment(stage, seed):
    chance, counter, expected, used = random.Random(seed), itertools.count(), [], set()
    stage.serve({"name": "ada", "rig": "north"}, state_dir="state")
    for _ in range(8):
        revision = stage.control.character()["revision"]
        killer = threading.Timer(chance.uniform(0, 0.15), stage.server.process.kill)
        killer.start()
        with pytest.raises(ConnectionError):
            while True:
                label = str(next(counter))
                ops = [{"op": "insert", "item": cut("north", label=label)}]
                ops += [{"op": "remove", "id": old} for old in expected[:-20]]
                in_flight = expected[-20:] + [label]
                result = stage.control.call("playlist.edit", ops=ops, if_revision=revision)
                assert result["ids"][-1] not in used
                used.add(result["ids"][-1])
                expected, revision = in_flight, result["revision"]
        killer.join()
        stage.restart()
        found = stage.control.items("label"), stage.control.character()["revision"]
        assert found in ((expected, revision), (in_flight, revision + 1))
        expected = found[0]
    assert used and not list(stage.folder.glob("state/state.*-*.json"))


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["SIGKILL", "SIGTERM"])
def test_the_show_resumes_at_the_start_of_the_playing_item_where_that_stood(stage, how):
    stage.serve(ADA, BO, state_dir="state")
    control = stage.control
    control.call("character.remove", character="bo")
    control.call("character.create", character="cy", rename={"Boom": "Arm"},
                 playlist={"items": [cut("east", repeat=1000)], "loop": True, "in_place": True})
    gone = control.call("character.create", character="di")["id"]
    control.call("character.remove", character="di")
    control.call("playlist.set", character="ada", items=[cut("east"), cut("north", 1, 2, label="second", turn=90)])
    control.call("transport.seek", character="ada", time=2.5)
    control.call("character.place", character="ada", x=3, z=4, yaw=0)
    control.call("transport.set", character="cy", speed=0.5)
    control.call("transport.pose", character="ada", pose="rest")
    playlists = [control.call("playlist.get", character=name) for name in ("ada", "cy")]
    ada, cy = control.status()["characters"]

    stage.restart(how)
    assert [stage.control.call("playlist.get", character=name) for name in ("ada", "cy")] == playlists
    del cy["playhead"]
    assert contains(stage.control.status()["characters"], [ada | {"playhead": 2, "z": 3.5, "pose": None}, cy])
    assert_near(positions_of(stage.watch(characters=["ada"]).next_of("Frame")), crane_pose(3, 3.5, 0, 30))
    assert stage.watch(characters=["cy"]).next_of("Frame").description.joints[1].name == b"Arm"
    assert stage.control.call("character.create", character="di")["id"] > gone


def test_the_item_that_was_reached_by_playing_is_the_one_that_resumes(stage):
    stage.serve(character(cut("east", 0, 0.2), cut("north", speed=0.001, label="slow")), state_dir="state")
    client = stage.watch()
    client.frames_until(lambda frame: frame.playhead > 1.7)
    stage.restart()
    assert labels(stage) == ["slow"]
    assert_near(positions_of(stage.watch().next_of("Frame"))[0], [5.4, 1, 7], 0.01)


def test_scheduled_changes_keep_their_wall_clock_times(stage):
    stage.serve(ADA, state_dir="state")
    client = stage.connect()
    epoch = client.subscribe().epochUnixNs
    client.frames(30)
    stage.control.call("playlist.set", items=[cut("east", label="due")], at_tick=stage.tick_in(0.5))
    far = stage.control.call("transport.play", at_tick=60_000)["scheduled"]
    stage.restart()
    wait_until(lambda: labels(stage) == ["due"], "the change that fell due")
    [change] = stage.control.call("schedule.list")["changes"]
    passed = (stage.connect().subscribe().epochUnixNs - epoch) / 1e9
    assert (change["id"], change["tick"]) == (far, approx(60_000 - 60 * passed, abs=2))


@pytest.mark.parametrize("characters, expected", [
    ([character(cut("east", label="file"), autoplay=False), BO], ["file", "edited"]),
    ([ADA | {"rig": "east"}, BO], [None, "edited"]),
    ([BO], ["edited"])], ids=["playlist", "rig", "taken out"])
def test_an_edited_stage_file_wins_for_that_character_and_the_old_state_is_kept(stage, state, characters, expected):
    stage.serve(*characters, state_dir="state")
    assert labels(stage) == expected
    stage.restart()
    assert labels(stage) == expected
    assert labels_set_aside(state) == [["edited", "edited"]]


def test_fresh_starts_from_the_stage_file_and_keeps_the_old_state(stage, state):
    stage.start("--config", stage.path, "--fresh")
    assert labels(stage) == [None, None] and labels_set_aside(state) == [["edited", "edited"]]
    stage.restart()
    assert labels(stage) == [None, None]


@pytest.mark.parametrize("keys", [{}, {"state_dir": "state"}], ids=str)
def test_a_server_that_saves_nothing_says_so(stage, keys):
    stage.serve(ADA, **keys)
    status = stage.control.status()
    assert status["saved"] == stage.control.call("transport.pause").get("saved", True) == bool(keys)
    assert status["folders"]["library"] == [str(stage.folder / "clips")]
    assert status["folders"]["recordings"] == (str(stage.folder / "state/recordings") if keys else None)
    stage.server.stop()
    assert ("warning: nothing is saved" in stage.server.log) == (not keys)


def test_the_demo_keeps_its_edits(stage, demo):
    stage.start("--config", demo, *FREE_PORTS)
    stage.control.call("character.remove", character="bo")
    stage.server.stop()
    stage.start("--config", demo, *FREE_PORTS)
    assert [each["name"] for each in stage.control.status()["characters"]] == ["ada"]


def test_a_new_place_keeps_the_playlist(stage, state):
    stage.serve(ADA | {"place": {"x": 4, "z": 5, "yaw": 90}}, BO, state_dir="state", tick_rate=30)
    assert labels(stage) == ["edited", "edited"]
    assert_near(positions_of(stage.watch(characters=["ada"]).next_of("Frame")), crane_pose(4, 5, 90, 30))


def test_a_saved_playlist_that_no_longer_fits_gives_way_to_the_stage_file(stage, state):
    stage.add_clip("north.bvh", clips.still(0, seconds=0.5))
    server = stage.serve(ADA, BO, state_dir="state")
    assert labels(stage) == [None, None]
    server.wait_for_log("error:.*past the end")
    assert labels_set_aside(state) == [["edited", "edited"]]


def test_a_damaged_file_is_kept_and_the_show_starts_from_the_stage_file(stage, state):
    good = state.read_bytes()
    damages = [b"", good[:len(good) // 2], bytes(len(good)), b"[]", b'{"version": 1, "characters": 7}', b"[" * 10 ** 5]
    for damaged in damages:
        state.write_bytes(damaged)
        server = stage.start("--config", stage.path)
        assert labels(stage) == [None, None]
        server.wait_for_log("error:.*state.json")
        server.stop()
    assert sorted(path.read_bytes() for path in state.parent.glob("state.damaged-*.json")) == sorted(damages)


def test_a_file_from_a_later_release_is_refused_and_left_alone(stage, state):
    later = json.dumps(json.loads(state.read_text()) | {"version": 3, "holograms": []})
    state.write_text(later)
    assert "version" in run("mocapd", "--config", stage.path, status=1).stderr
    assert state.read_text() == later


def test_a_second_server_cannot_use_the_folder_but_check_can(stage):
    stage.serve(ADA, state_dir="state")
    assert "another" in run("mocapd", "--config", stage.path, *FREE_PORTS, status=1).stderr.lower()
    run("mocapd", "--config", stage.path, "--check")


def test_a_full_disk_refuses_edits_but_not_the_transport(stage):
    stage.serve_on_a_disk_that_can_fill(ADA, state_dir="state")
    control = stage.control
    control.call("playlist.set", items=[cut("north", label="x" * 255)] * 400)
    good = {path: path.read_bytes() for path in stage.folder.glob("state/*.json*")}
    stage.limit_files(max(map(len, good.values())) // 2)
    assert control.refusal("playlist.edit", ops=[{"op": "insert", "item": cut("east")}]) == "storage"
    assert control.refusal("character.create", character="bo") == "storage"
    assert control.call("transport.play")["saved"] is False and control.character()["state"] == "playing"
    assert {path: path.read_bytes() for path in good} == good
    assert control.items("clip") == ["north"] * 400 and not control.status()["saved"]

    stage.limit_files(None)
    assert control.call("playlist.set", items=[cut("east", label="room")]).get("saved", True)
    assert control.status()["saved"]
    stage.restart()
    assert labels(stage) == ["room"]


def test_the_files_of_version_1_always_open(stage):
    """Never write these files again: they stand for those that users have."""
    shutil.copytree(KEPT, stage.folder / "state")
    stage.serve(ADA, state_dir="state")
    assert contains(stage.control.status()["characters"], [
        {"name": "ada", "id": 1, "revision": 2, "state": "paused", "label": "run", "playhead": 1, "speed": 1},
        {"name": "bo", "id": 2, "rig": "east", "state": "playing", "label": "idle", "waiting": True, "speed": 0.5}])
    assert_near(positions_of(stage.watch(characters=["ada"]).next_of("Frame")), crane_pose(3, 4, 90, -30))

    assert [path.read_bytes() for path in stage.folder.glob("state/state.version-1-*.json")] == [
        (KEPT / "state.json").read_bytes()]
    assert json.loads((stage.folder / "state/state.json").read_text())["version"] == 2

    stage.control.call("playlist.load", character="bo", name="every field")
    assert contains(stage.control.call("playlist.get", character="bo"), {"loop": True, "within": 20, "items": [
        {"clip": "north", "in": 0.5, "out": 1.5, "label": "idle", "repeat": "until_next", "snap": 0.1},
        {"clip": "east", "speed": 2, "repeat": 3, "hold": 0.5, "turn": 45, "duration": 3.5,
         "blend": {"kind": "crossfade", "seconds": 0.2}}]})
