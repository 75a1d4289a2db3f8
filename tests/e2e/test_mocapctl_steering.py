"""Marks, steering and wandering with mocapctl. What each command did is read back with the independent client."""
import json
import math
import re

import pytest

from control_client import contains
from programs import Process, run, wait_until
from walkers import GAITS, add_clips, walker


@pytest.fixture
def mocapctl(stage):
    """The character ada has a gait, and salutes at the origin. bo stands at (3, 3)."""
    add_clips(stage)
    salute = {"clip": "salute"}
    server = stage.serve(walker(salute, loop=True), walker(salute, name="bo", place={"x": 3, "z": 3}), gaits=GAITS)
    return lambda *arguments, **options: run("mocapctl", *server.options, *arguments, **options)


@pytest.fixture
def ada(mocapctl):
    """Runs a command for that character."""
    return lambda *arguments, **options: mocapctl("--character", "ada", *arguments, **options)


def items(stage):
    return stage.control.call("playlist.get", character="ada")["items"]


def routes(stage):
    """The items without their times, which depend on where the figure stood when the playlist was set."""
    return [{key: item.get(key) for key in ("clip", "in", "out", "to", "via", "face")} for item in items(stage)]


def records(table):
    """The rows of a printed table, by the headings of their columns."""
    heading, *lines = (re.split(" {2,}", line) for line in table.splitlines())
    return [dict(zip(heading, line, strict=True)) for line in lines]


def is_at(stage, x, z, yaw):
    figure = stage.control.character()
    return math.dist((figure["x"], figure["z"]), (x, z)) < 0.05 and abs(figure["yaw"] - yaw) < 3


def test_a_playlist_of_marks_is_written_and_shown(stage, ada):
    ada("playlist", "set", "salute", "@-1.5,0", "walk@0,2")
    ada("playlist", "insert", "--to", "1,-1", "--via", "-1,1", "--via", "0,-.5", "--face", "bo", "--pace", 1)
    assert contains(items(stage), [
        {"clip": "salute"}, {"to": {"x": -1.5, "z": 0}}, {"clip": "walk", "to": {"x": 0, "z": 2}},
        {"to": {"x": 1, "z": -1}, "via": [{"x": -1, "z": 1}, {"x": 0, "z": -0.5}], "face": "bo", "pace": 1}])
    assert contains(records(ada("playlist", "get").stdout.partition("\n\n")[2]), [
        {"clip": "salute", "to": "-"}, {"clip": "-", "to": "-1.5,0"}, {"clip": "walk", "to": "0,2"},
        {"clip": "-", "to": "1,-1", "via": "-1,1 0,-0.5", "face": "bo", "faced": "3,3", "pace": "1"}])


def test_a_mark_is_changed_and_refuses_a_speed(stage, ada):
    ada("playlist", "insert", "walk@1,1", "--via", "0,1", "--face", "bo", "--label", "door")
    ada("playlist", "update", "door", "--to", "-2,1", "--face", -90, "--reset", "via", "--reset", "clip",
        "--reset", "in", "--reset", "out")
    door = items(stage)[-1]
    assert contains(door, {"to": {"x": -2, "z": 1}, "face": -90}) and not door.keys() & {"via", "clip", "faced"}
    assert "speed" in ada("playlist", "update", "door", "--speed", 2, status=1).stderr


def test_a_printed_playlist_with_marks_can_be_set_again(stage, ada):
    ada("playlist", "set", "@1,0", "walk@2,2")
    ada("playlist", "insert", "@0,0", "--via", "0,1", "--face", "bo")
    before = routes(stage)
    ada("playlist", "set", "--file", "-", stdin=ada("playlist", "get", "--json").stdout)
    assert routes(stage) == before


def test_a_figure_is_steered_to_a_point_and_released(stage, ada):
    assert "dry run" in ada("steer", "to", 5, 5, "--dry-run").stdout
    assert stage.control.character()["steering"] is None
    assert re.search(r"the walk takes [\d.]+ s", ada("steer", "to", -1, -.5, "--via", "0,-1", "--face", -90).stdout)
    wait_until(lambda: is_at(stage, -1, -0.5, -90), "the figure to arrive")
    shown = records(ada("character", "list").stdout)[0]
    assert contains(shown, {"name": "ada", "gait": "walker", "steering": "to"})
    assert (float(shown["x"]), float(shown["z"])) == pytest.approx((-1, -0.5), abs=0.1)
    ada("steer", "release")
    assert stage.control.character()["steering"] is None


def test_a_repeated_move_goes_further_than_one_call_could(stage, ada):
    assert "tick" in json.loads(ada("steer", "move", -1, 0, "--for", 3, "--json").stdout)
    assert stage.control.character()["steering"] == "move"
    wait_until(lambda: stage.control.character()["x"] < -1.5, "the figure to cover the ground")


def test_a_move_that_is_refused_is_not_repeated(mocapctl):
    assert "nobody" in mocapctl("steer", "move", 1, 0, "--for", 3600, "--character", "nobody", status=1).stderr


def test_wandering_is_set_and_removed(stage, ada):
    ada("wander", "set", -2, -2, 2, 2, "--avoid", 0.75, "--seed", 7, "--pace", 1, "--idle", "salute:0-1")
    assert contains(stage.control.character(), {"steering": "wander", "wander": {
        "area": [-2, -2, 2, 2], "avoid": 0.75, "seed": 7, "pace": 1, "idles": [{"clip": "salute", "out": 1}]}})
    ada("wander", "remove")
    assert contains(stage.control.character(), {"steering": None, "wander": None})


def test_a_crowd_is_created(stage, mocapctl):
    made = mocapctl("character", "create", "guest", "--gait", "walker", "--count", 2, "--wander", "-4,-2,4,2",
                    "--seed", 3)
    assert "new characters: guest-1 guest-2" in made.stdout
    for name in "guest-1", "guest-2":
        assert contains(stage.control.character(name), {"gait": "walker", "wander": {"area": [-4, -2, 4, 2]}})


def test_events_tell_of_marks_and_of_steering(stage, ada):
    with Process("mocapctl", *stage.server.options, "events", "--character", "ada") as events:
        wait_until(lambda: "snapshot" in events.output, "the snapshot")
        ada("playlist", "insert", "@2,0", "--label", "door")
        ada("cut", "door")
        wait_until(lambda: re.search(r"item.started .* label door  pass", events.output), "the mark to start")
        for command, steering in (("to", 1, 1), "to"), (("release",), "none"):
            ada("steer", *command)
            wait_until(lambda: f"steering.changed  character ada  steering {steering}\n" in events.output, "the event")
