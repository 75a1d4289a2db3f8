"""Steering a real server, over JSON-RPC and OSC. Its timing is tested on a fake clock, in tests/control."""
import signal

import numpy as np
import pytest

import puppets
import walkers
from motions import Motion
from programs import wait_until
from senders import Sender, osc
from walkers import GAITS, walker


@pytest.fixture(autouse=True)
def served(stage):
    walkers.add_clips(stage)
    stage.serve(walker({"clip": "breathe"}, loop=True), puppets.puppet("bo", "salute", x=-5), gaits=GAITS,
                osc={"port": 0}, state_dir="state")


def ada(stage):
    return stage.control.call("character.list")["characters"][0]


def test_a_stick_over_osc_walks_the_figure_and_a_recording_holds_what_was_shown(stage):
    events, client = stage.listen(), stage.watch(characters=["ada"])
    first = stage.control.call("record.start", character="ada", name="take.bvh")["tick"]
    stick = stage.keep(Sender(stage.server.osc, lambda n: [osc("/mocapd/steer/move", np.sin(n / 40), 1.0, "ada")]))
    events.event("steering.changed", character="ada", steering="move")
    frames = client.frames_until(lambda frame: Motion.of(frame)["Hips"][0, 2] > 1.5)
    stick.close()
    stage.control.call("record.stop", character="ada")

    shown = Motion.of(*(frame for frame in frames if frame.tick >= first))
    recorded = Motion.read(stage.folder / "state/recordings/take.bvh")
    assert abs(recorded.positions[shown.ticks - first] - shown.positions).max() < 1e-3


@pytest.mark.parametrize("message, yaw", [(("/mocapd/steer/to", 1.0, 0.0, "ada"), 90),
                                          (("/mocapd/steer/face", "ada", 1.0, 0.0, 45.0), 45)])
def test_osc_sends_it_to_a_mark_and_releases_it(stage, message, yaw):
    events = stage.listen()
    stage.keep(Sender(stage.server.osc, lambda n: [osc(*message)] if n == 0 else []))
    wait_until(lambda: [ada(stage)[key] for key in ("x", "z", "yaw")] == pytest.approx([1, 0, yaw], abs=0.01), "a mark")
    stage.keep(Sender(stage.server.osc, lambda n: [osc("/mocapd/steer/release", "ada")] if n == 0 else []))
    events.event("steering.changed", character="ada", steering=None)
    assert ada(stage)["x"] == pytest.approx(1, abs=0.05)


def test_a_server_that_is_stopped_remembers_where_the_stick_took_the_figure(stage):
    def has_gone_far():
        stage.control.call("steer.move", character="ada", vx=1.2, vz=0)
        return ada(stage)["x"] > 1

    wait_until(has_gone_far, "a metre")
    stage.restart(signal.SIGTERM)
    assert ada(stage)["x"] > 1 and ada(stage)["steering"] == "move"


def test_the_list_gives_the_place_and_where_each_stands(stage):
    bo = stage.control.call("character.list")["characters"][1]
    assert bo["place"] == {"x": -5, "z": 0, "yaw": 0} and bo["gait"] is None and bo["steering"] is None
    assert [bo[key] for key in ("x", "z", "yaw")] == pytest.approx([-5, 0, 0], abs=0.01)


def test_what_cannot_be_steered_is_refused_and_nothing_changes(stage):
    refusal = stage.control.refusal
    assert refusal("steer.to", character="bo", x=1, z=1) == "not_configured"
    assert refusal("steer.move", character="bo", vx=1, vz=1) == "not_configured"
    assert refusal("steer.move", character="ada", vx=1e9, vz=1) == "out_of_range"
    assert refusal("steer.to", character="ada", x=1e6, z=1) == "limit"
    assert refusal("steer.to", character="ada", x=1, z=1, face="cy") == "unknown_character"
    assert stage.control.call("steer.to", character="ada", x=0, z=4, dry_run=True)["duration"] > 4 / walkers.PACE
    assert ada(stage)["steering"] is None


def test_a_scheduled_walk_is_dropped_if_the_figure_is_too_far_away_by_then(stage):
    listener, tick = stage.listen(), stage.tick_in(2)
    stage.control.call("character.place", character="ada", x=5000, at_tick=tick)
    doomed = stage.control.call("steer.to", character="ada", x=1, z=1, at_tick=tick + 1)["scheduled"]
    assert "the walk would take more than the limit" in listener.event("schedule.dropped", id=doomed)["error"]
    wait_until(lambda: abs(ada(stage)["x"] - 5000) < 0.1, "the move to land")


def test_a_gait_that_is_given_later_walks_and_outlasts_a_crash(stage):
    assert stage.control.status()["gaits"] == list(GAITS)
    assert stage.control.refusal("character.set", character="bo", gait="skipper") == "not_configured"
    stage.control.call("character.set", character="bo", gait="walker")
    stage.control.call("playlist.set", character="bo", items=[walkers.mark(-4, 1)], loop=False)
    stage.restart()
    wait_until(lambda: stage.control.character("bo")["state"] == "finished", "the end of the walk")
    bo = stage.control.character("bo")
    assert (bo["gait"], bo["x"], bo["z"]) == ("walker", pytest.approx(-4, abs=0.01), pytest.approx(1, abs=0.01))


@pytest.mark.parametrize("how", ["reload", "restart"])
def test_a_character_keeps_its_playlist_when_the_gait_that_it_was_given_is_renamed(stage, how):
    stage.control.call("character.set", character="bo", gait="walker")
    stage.control.call("playlist.set", character="bo", items=[{"clip": "salute", "label": "mine"}])
    stage.write(puppets.puppet("bo", "salute", x=-5), gaits={"stroller": GAITS["walker"]}, osc={"port": 0},
                state_dir="state")
    if how == "reload":
        stage.server.process.send_signal(signal.SIGHUP)
    else:
        stage.restart()
    wait_until(lambda: stage.control.character("bo")["gait"] is None, "the loss of the gait")
    assert stage.control.items("label", character="bo") == ["mine"]
