"""until_next, next, cut, step, speed and pose."""
import numpy as np
import pytest
from pytest import approx

from clips import crane_pose
from control_client import contains
from poses import assert_near, positions_of, standing, state_of
from stages import LIVE_BLEND, character, cut

IDLE = cut("north", 0, 0.2, repeat="until_next", label="idle")
RUN = cut("east", repeat=100, label="run")


def test_an_item_loops_until_next_and_then_finishes_its_play(stage):
    stage.serve(character(IDLE, RUN), tick_rate=50)
    client, listener, (idle, run) = stage.watch(), stage.listen(), stage.control.items("id")
    assert stage.control.call("playlist.get")["duration"] == approx(200.2)
    frames = client.frames(25)
    assert contains(stage.control.character(), {"waiting": True, "label": "idle", "pass": 0})
    tick = stage.control.call("transport.next")["tick"]
    frames += client.frames_to(tick + 15)
    left = listener.event("item.started", item=run)["tick"]
    for frame in frames:
        looped, ran = min(frame.tick, left) / 50, max(frame.tick - left, 0) / 50
        expected = (idle, frame.tick % 10 / 50) if frame.tick < left else (run, 0.2 + ran)
        assert (frame.item, frame.playhead) == approx(expected, abs=1e-9)
        assert_near(positions_of(frame)[0], [0, 1, looped + 2 * ran])
    assert left % 10 == 0 <= left - tick <= 10 and not stage.control.character()["waiting"]


def test_an_item_waits_again_in_the_next_pass(stage):
    stage.serve(character(IDLE, cut("east", 0, 0.1), loop=True))
    client = stage.watch()
    for count in (1, 2):
        stage.control.call("transport.next")
        start = client.frames_until(lambda frame: frame.passIndex == count)[-1]
        assert client.frame_from(start.tick + 30).passIndex == count
        assert stage.control.character()["waiting"]


@pytest.mark.parametrize("first, params", [(IDLE, {"when": "now"}), (cut("north", repeat=100), {})],
                         ids=["waiting", "playing"])
def test_next_can_go_on_at_once(stage, first, params):
    stage.serve(character(first, RUN), tick_rate=50)
    client, start = stage.watch(), stage.control.items("start")[1]
    tick = stage.control.call("transport.next", **params)["tick"]
    frame = client.frame_from(tick)
    assert (frame.playhead, frame.jump) == (approx(start + (frame.tick - tick) / 50), False)


def test_next_at_the_end_leaves_out_the_remaining_repeats(stage):
    stage.serve(character(cut("north", 0, 0.4, repeat=1000), RUN, autoplay=False), tick_rate=50)
    client = stage.watch()
    stage.control.call("transport.seek", time=0.5)
    stage.control.call("transport.next", when="end")
    tick = stage.control.call("transport.play")["tick"]
    frame = client.frame_from(tick + 20)
    assert frame.playhead == approx(400 + (frame.tick - tick - 15) / 50)


def test_next_on_the_last_item_finishes_the_playlist(stage):
    stage.serve(character(RUN))
    client = stage.watch()
    for _ in range(2):
        frame = stage.frame_after(client, "transport.next")
        assert (state_of(frame), frame.playhead, frame.jump) == ("Finished", approx(200), False)


def test_a_cue_for_everyone_moves_only_those_that_it_suits(stage):
    stage.serve(character(IDLE, RUN, autoplay=False),
                character(cut("north", label="one"), cut("east", label="two"), name="bo", autoplay=False))
    for method, params, labels in [("transport.next", {"when": "now"}, ["run", "one"]),
                                   ("transport.cut", {"item": "two"}, ["run", "two"])]:
        stage.control.call(method, **params)
        assert [(each["label"], each["state"]) for each in stage.control.status()["characters"]] == [
            (label, "paused") for label in labels]
    assert stage.control.refusal("transport.cut", item="three") == "unknown_item"


def test_a_cut_with_no_blend_jumps_to_the_item_where_the_figure_stands(stage):
    stage.serve(character(cut("north"), RUN, autoplay=False))
    client = stage.watch()
    before = stage.frame_at(client, 1)
    frame = stage.frame_after(client, "transport.cut", item="run", blend=0)
    assert (frame.playhead, frame.jump, frame.jumpCount) == (2, True, before.jumpCount + 1)
    assert_near(positions_of(frame), crane_pose(z=1, lift=-30))


def test_a_clip_is_cut_in_once_and_the_playlist_resumes_where_it_left_off(stage):
    stage.serve(character(cut("north", repeat=1000)), tick_rate=50)
    client, playlist = stage.watch(), stage.control.call("playlist.get")
    result = stage.control.call("transport.cut", clip="east", out=1, speed=2, blend=0)
    tick, walk = result["tick"], playlist["items"][0]["id"]
    assert result["item"] != walk and stage.control.call("playlist.get") == playlist
    for frame in client.frames_to(tick + 60):
        away = min(max(frame.tick - tick, 0), 25)
        playhead = (frame.tick - away) / 50
        assert (frame.item, frame.playhead) == (result["item"] if tick <= frame.tick < tick + 25 else walk,
                                                approx(playhead))
        blending_back = 0 <= (frame.tick - tick - 25) / 50 < LIVE_BLEND
        assert_near(positions_of(frame)[0], [0, 1, playhead + 4 * away / 50], 0.5 if blending_back else 1e-4)


def test_speed_changes_how_fast_the_playhead_moves_from_that_tick(stage):
    stage.serve(character(cut("north", repeat=1000)), tick_rate=50)
    client = stage.watch()
    tick = stage.control.call("transport.set", speed=2.5)["tick"]
    for frame in client.frames_to(tick + 5):
        assert (frame.playhead, frame.jump) == (approx((frame.tick + 1.5 * max(frame.tick - tick, 0)) / 50), False)
    assert stage.control.character()["speed"] == 2.5


def test_step_pauses_and_moves_by_ticks_at_speed_1(stage):
    stage.serve(character(cut("north", repeat=1000)), tick_rate=50)
    client = stage.watch()
    stage.control.call("transport.set", speed=3)
    assert state_of(stage.frame_after(client, "transport.step")) == "Paused"
    stage.frame_at(client, 1)
    for params, playhead, jump in [({}, 1.02, False), ({"ticks": 24}, 1.5, True), ({"ticks": -50}, 0.5, True),
                                   ({"ticks": -50}, 0, True)]:
        frame = stage.frame_after(client, "transport.step", **params)
        assert (state_of(frame), frame.playhead, frame.jump) == ("Paused", approx(playhead), jump)
        assert_near(positions_of(frame), crane_pose(z=playhead, lift=30 * playhead))


@pytest.mark.parametrize("pose, field", [("rest", "restPose"), ("t_pose", "tPose")])
def test_a_held_pose_is_that_of_the_description(stage, real_clips, pose, field):
    stage.serve(character({"clip": "Boxing_Toes"}), library={"folders": [str(real_clips)]})
    client = stage.watch()
    client.frames(1)  # A subscriber's first frame is never flagged.
    frame = stage.frame_after(client, "transport.pose", pose=pose)
    assert (state_of(frame), frame.jump, stage.control.character()["pose"]) == ("Paused", True, pose)
    assert_near(positions_of(frame), standing(frame.description, field))


@pytest.mark.parametrize("method, params", [("pose", {"pose": "none"}), ("play", {}), ("stop", {}),
                                            ("seek", {"time": 1}), ("step", {})], ids=lambda value: str(value)[:4])
def test_what_ends_a_held_pose(stage, method, params):
    stage.serve(character(cut("east", repeat=100), autoplay=False))
    client = stage.watch()
    held = stage.frame_after(client, "transport.pose", pose="rest")
    frame = stage.frame_after(client, "transport." + method, **params)
    assert (frame.jump, frame.jumpCount, stage.control.character()["pose"]) == (True, held.jumpCount + 1, None)
    assert_near(positions_of(frame), crane_pose(5 + 2 * frame.playhead, 7, 90, -30))
    assert np.abs(positions_of(frame) - positions_of(held)).max() > 0.1
