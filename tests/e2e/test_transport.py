"""The clock, and play, pause, stop and seek."""
from fractions import Fraction

import pytest
from pytest import approx

from clips import crane_pose
from poses import assert_near, positions_of, state_of
from stages import character, cut


@pytest.mark.parametrize("rate", ["1", "29.97", "59.94", "1000"])
def test_each_tick_is_due_at_an_exact_time(stage, rate):
    stage.serve(character(cut("north", repeat=1000)), tick_rate=float(rate))
    client = stage.connect()
    assert client.subscribe().tickRate == stage.control.status()["tick_rate"] == float(rate)
    frames = client.frames(1 + int(float(rate) / 5))
    assert all(earlier.tick < later.tick for earlier, later in zip(frames, frames[1:]))
    for frame in frames:
        due = frame.tick / Fraction(rate)
        assert abs(frame.timeNs - due * 10 ** 9) < 1
        assert frame.playhead == approx(float(due), abs=1e-9)


def test_after_a_stall_the_server_skips_to_the_present_and_counts(stage):
    server = stage.serve(character(cut("north", repeat=1000)), tick_rate=100)
    client = stage.watch()
    frames = client.frames(1)
    server.stall(0.6)

    client.send("Ping")
    for message in client.messages():
        if message.kind == "Pong":
            break
        frames.append(message)
    frames += client.frames_until(lambda frame: frame.timeNs > message.sentNs)
    gaps = [later.tick - earlier.tick - 1 for earlier, later in zip(frames, frames[1:])]
    status = stage.control.status()
    assert max(gaps) >= 20
    assert status["late_ticks"] >= sum(gaps)
    assert status["late_ticks"] + len(frames) <= status["tick"] + 2
    assert_near(positions_of(frames[-1])[0], [0, 1, frames[-1].tick / 100])


def test_pause_holds_the_pose_and_play_resumes_from_it(stage):
    stage.serve(character(cut("north", repeat=1000)), tick_rate=50)
    client = stage.watch()
    tick = stage.control.call("transport.pause")["tick"]
    *playing, paused = client.frames_until(lambda frame: frame.tick >= tick)
    assert all(state_of(frame) == "Playing" for frame in playing)
    for frame in [paused, *client.frames(3)]:
        assert (state_of(frame), frame.playhead, frame.jump) == ("Paused", approx(tick / 50), False)
        assert_near(positions_of(frame)[0], [0, 1, tick / 50])
    assert stage.control.character()["state"] == "paused"

    resumed = stage.control.call("transport.play")["tick"]
    for frame in [client.frame_from(resumed), *client.frames(3)]:
        assert (state_of(frame), frame.jump) == ("Playing", False)
        assert frame.playhead == approx((tick + frame.tick - resumed) / 50)


@pytest.mark.parametrize("autoplay, state", [(True, "Playing"), (False, "Paused")])
def test_seek_jumps_once_and_keeps_the_pause_state(stage, transport, autoplay, state):
    stage.serve(character(cut("north", repeat=1000), autoplay=autoplay), tick_rate=50)
    client = stage.watch(transport=transport)
    before = client.next_of("Frame")
    tick = stage.control.call("transport.seek", time=500.5)["tick"]
    *earlier, first = client.frames_until(lambda frame: frame.tick >= tick)
    later = client.frames(3)
    assert all((frame.jump, frame.jumpCount) == (False, before.jumpCount) for frame in earlier)
    assert [frame.jump for frame in (first, *later)] == [True, False, False, False]
    for frame in (first, *later):
        playhead = 500.5 + autoplay * (frame.tick - tick) / 50
        assert (state_of(frame), frame.playhead, frame.jumpCount) == (state, approx(playhead), before.jumpCount + 1)
        assert_near(positions_of(frame)[0], [0, 1, playhead])


def test_stop_pauses_at_the_start_of_the_first_pass(stage):
    stage.serve(character(cut("east", 0, 0.1), loop=True, place={"x": 1, "z": 2, "yaw": 0}))
    client = stage.watch()
    client.frames_until(lambda frame: frame.passIndex >= 2)
    frame = stage.frame_after(client, "transport.stop")
    assert (state_of(frame), frame.playhead, frame.passIndex, frame.jump) == ("Paused", 0, 0, True)
    assert_near(positions_of(frame), crane_pose(1, 2, 0, -30))


def test_a_finished_playlist_holds_its_last_pose_until_play_starts_it_again(stage):
    stage.serve(character(cut("north", 0, 0.4)), tick_rate=50)
    client = stage.watch()
    client.frames_until(lambda frame: state_of(frame) == "Finished")
    for frame in client.frames(3):
        assert (state_of(frame), frame.playhead, frame.passIndex) == ("Finished", approx(0.4), 0)
        assert_near(positions_of(frame), crane_pose(z=0.4, lift=12))
    assert stage.control.character()["state"] == "finished"

    tick = stage.control.call("transport.play")["tick"]
    frame = client.frame_from(tick)
    playhead = min((frame.tick - tick) / 50, 0.4)
    assert (frame.playhead, frame.jump) == (approx(playhead), True)
    assert_near(positions_of(frame), crane_pose(z=playhead, lift=30 * playhead))


def test_a_command_acts_on_one_character_or_on_all_at_one_tick(stage):
    stage.serve(*(character(cut("north", repeat=1000), name=name, autoplay=False) for name in ("ada", "bo")))
    ada, bo = stage.watch(characters=["ada"]), stage.watch(characters=["bo"])
    assert all((state_of(frame), frame.playhead) == ("Paused", 0) for frame in ada.frames(3))
    stage.control.call("transport.seek", character="bo", time=10)
    tick = stage.control.call("transport.play")["tick"]
    for client, start in ((ada, 0), (bo, 10)):
        frame = client.frame_from(tick + 2)
        assert frame.playhead == approx(start + (frame.tick - tick) / 60)


def test_the_list_says_which_clip_is_cut_in_and_how_far_it_has_played(stage):
    stage.serve(character(cut("north"), autoplay=False))
    assert stage.control.character()["cut_in"] is None
    stage.control.call("transport.cut", clip="east", speed=2, **{"in": 0.5})
    stage.control.call("transport.step", ticks=1)
    cut_in = stage.control.character()["cut_in"]
    assert [cut_in[key] for key in ("clip", "in", "speed", "played")] == ["east", 0.5, 2, approx(1 / 60)]
    assert cut_in["out"] == stage.control.call("clip.info", clip="east")["duration"]
