"""A show's clock and cues, through the control port and mocapctl."""
import json
import signal
import time

import pytest

import bvh
from control_client import contains, step
from crane_scene import ADA, BO, CUES, distances, distances_after, frames_on, serve_scene
from poses import positions_of, state_of
from programs import FREE_PORTS, run, wait_until
from stages import character, cut


def cue_times(stage, key="time"):
    return [cue[key] for cue in stage.control.call("show.get")["cues"]]


def test_a_stage_with_no_show_has_no_clock_until_it_is_given_cues(stage):
    stage.serve(ADA, BO)
    assert stage.watch().frames(1)[0].showTime is None and "show" not in stage.control.status()
    assert {stage.control.refusal(f"show.{name}") for name in ("get", "play", "go", "set")} == {"not_configured"}
    assert contains(stage.control.call("show.set", cues=CUES), {"time": 0, "state": "playing"})
    stage.control.call("show.pause")
    assert distances_after(stage, "show.seek", time=5) == {"ada": 5, "bo": 2}


def test_a_seek_goes_beyond_any_playlist_and_takes_the_waiting_cues_that_it_passes(stage):
    serve_scene(stage)
    assert contains(stage.control.call("show.get"), {"time": 0, "state": "paused", "next": "both stop",
                                                     "next_timed": "bo runs", "timecode": None})
    assert (cue_times(stage), cue_times(stage, "expected")) == ([4, None, None], [4, 7, 12])
    assert distances_after(stage, "show.seek", time=6.5) == {"ada": 6.5, "bo": 5}
    assert distances_after(stage, "show.seek", time="00:00:09:00") == {"ada": 7, "bo": 6}
    assert distances_after(stage, "show.seek", time=4500) == {"bo": 6}
    assert cue_times(stage) == [4, 7, 12]
    assert distances_after(stage, "show.goto", cue="both stop") == {"ada": 6.983, "bo": 5.967}
    assert stage.control.call("show.get")["next"] == "both stop"


def test_a_fired_cue_keeps_its_time_until_a_stop(stage):
    serve_scene(stage)
    stage.control.call("show.seek", time=5)
    assert contains(stage.control.call("show.go"), {"cue": "both stop", "time": 5})
    assert distances_after(stage, "show.seek", time=9) == {"ada": 5, "bo": 2}
    stage.control.call("show.seek", time=1)
    assert (cue_times(stage), cue_times(stage, "expected")) == ([4, None, None], [4, 5, 10])
    assert distances_after(stage, "show.stop") == {"ada": 0, "bo": 0}
    assert cue_times(stage, "expected") == [4, 7, 12]
    for _ in range(2):
        stage.control.call("show.go")
    assert stage.control.refusal("show.go") == stage.control.refusal("show.goto", cue="bo run") == "not_found"


def test_all_of_a_cue_lands_on_one_tick_and_the_event_names_it(stage):
    both = [step("transport.cut", character=name, clip="east", blend=0) for name in ("ada", "bo")]
    serve_scene(stage, [{"name": "timed", "at": 0.205, "calls": both}, {"name": "manual", "calls": both}])
    listener, client = stage.listen(), stage.watch()
    client.frames(1)
    started = stage.control.call("show.play")["tick"]
    assert listener.event("cue.fired", cue="timed", time=0.205)["tick"] == started + 13
    fired = stage.control.call("show.go", at_tick=stage.tick_in(0.3))["tick"]
    assert listener.event("cue.fired", cue="manual")["tick"] == fired
    frames = [frame for frame in client.frames_to(fired + 3) if frame.tick >= started]
    assert all(frame.showTime == pytest.approx((frame.tick - started) / 60) for frame in frames)
    assert all(frame.jumpCount == (frame.tick >= started + 13) + (frame.tick >= fired) for frame in frames)


def test_play_after_pause_restarts_no_one_and_the_transport_for_all_is_the_shows(stage):
    stage.serve(character(cut("north")), BO, show={})
    assert contains(stage.control.call("transport.seek", time=45), {"time": 45})
    client = stage.watch()
    frames = frames_on(client, stage.control.call("transport.pause")["tick"] + 2)
    assert [state_of(frame) for frame in frames.values()] == ["Paused"] * 2
    assert distances_after(stage, "transport.play")["ada"] == 2
    assert stage.control.character()["state"] == "finished"


def test_a_step_moves_the_clock_through_its_cues_and_leaves_nobody_paused(stage):
    serve_scene(stage)
    assert distances_after(stage, "transport.step", ticks=270) == {"ada": 4.5, "bo": 1}
    assert distances_after(stage, "show.step", ticks=-60) == {"ada": 3.5, "bo": 0}
    stage.control.call("transport.play")
    assert stage.control.character()["state"] == "playing"


def test_a_direct_edit_outlasts_a_stop_and_what_a_cue_or_the_transport_did_does_not(stage):
    serve_scene(stage, [{"name": "swap", "at": 1, "calls": [step("playlist.set", character="bo", clip="north")]}])
    stage.control.call("show.seek", time=3)
    assert distances_after(stage, "character.place", character="ada", z=10)["ada"] == 13
    stage.control.call("transport.set", character="ada", speed=3)
    slower = {"op": "update", "item": {"speed": 0.5}}
    assert stage.control.call("playlist.edit", character="bo", ops=[slower | {"id": "run"}])["only"] == "opening"
    of_the_cue = stage.control.items("id", character="bo")[0]
    assert stage.control.call("playlist.edit", character="bo", ops=[slower | {"id": of_the_cue}])["only"] == "present"

    assert distances_after(stage, "show.stop") == {"ada": 10, "bo": 0}
    assert stage.control.character()["speed"] == 1
    assert contains(stage.control.call("playlist.get", character="bo")["items"], [{"clip": "east", "speed": 0.5}])


def test_an_edit_while_the_clock_runs_does_not_jump(stage):
    serve_scene(stage, autoplay=True)
    client = stage.watch(characters=["ada"])
    before = stage.frame_after(client, "show.seek", time=3)
    tick = stage.control.call("playlist.set", character="ada", items=[cut("east")])["tick"]
    after = client.frame_from(tick + 5)
    assert after.playhead == pytest.approx((after.tick - tick) / 60) and after.jumpCount == before.jumpCount
    assert 0 < positions_of(after)[0][2] - positions_of(before)[0][2] <= 2 * (after.showTime - before.showTime)
    stage.control.call("show.pause")
    assert distances_after(stage, "show.seek", time=0.5)["ada"] == 1


def test_a_cue_that_an_edit_breaks_is_reported_and_changes_nothing(stage):
    serve_scene(stage, [{"name": "on", "calls": [step("transport.play", character="bo"),
                                                 step("transport.cut", character="ada", item="walk")]}])
    listener = stage.listen()
    stage.control.call("playlist.set", character="ada", items=[cut("north")])
    stage.server.wait_for_log('the cue "on" can no longer be made')
    assert "calls[1].params.item" in cue_times(stage, "error")[0]
    assert "walk" in stage.control.call("show.go")["error"] and "walk" in listener.event("cue.fired")["error"]
    assert distances_after(stage, "show.seek", time=1)["bo"] == 0


def test_show_set_names_every_cue_that_would_fail_and_takes_back_what_show_get_gave(stage):
    serve_scene(stage)
    cues = stage.control.call("show.get")["cues"]
    stage.control.call("show.set", cues=cues)
    wrong = [{"name": "late", "calls": [step("transport.play", character="ada")]},
             {"name": "loop", "at": 1, "calls": [step("show.seek", time=0)]}, {"name": "frames", "at": "00:00:01:10"}]
    message = stage.control.reply_to("show.set", cues=cues + wrong)["error"]["message"]
    assert all(f'"{cue["name"]}"' in message for cue in wrong)
    assert stage.control.refusal("show.set", cues=[{"name": str(n)} for n in range(2001)]) == "limit"
    assert stage.control.refusal("show.set", cues=[{"name": "a", "calls": [step("transport.play")] * 257}]) == "limit"
    for key in "time", "expected":
        assert stage.control.refusal("show.set", cues=[{"name": "a", key: 3}]) == "invalid_value"
    assert stage.control.call("show.get")["cues"] == cues


def test_new_cues_show_at_once_while_the_clock_stands(stage):
    serve_scene(stage)
    stage.control.call("show.seek", time=6)
    assert distances_after(stage, "show.set", cues=[CUES[0] | {"at": 2}]) == {"ada": 6, "bo": 8}


def test_a_character_that_a_cue_removes_says_farewell_and_comes_back_after_a_seek(stage):
    serve_scene(stage, [CUES[2] | {"at": 0.2}])
    client = stage.watch()
    ada = frames_on(client, 0)["ada"].character
    stage.control.call("show.play")
    assert list(client.next_of("Farewell").characters) == [ada]
    stage.control.call("show.stop")
    assert client.frames_until(lambda frame: frame.character == ada)[-1].showTime == 0


def test_a_recording_has_what_the_show_sent(stage):
    serve_scene(stage, state_dir="state")
    stage.control.call("show.seek", time=2)
    stage.control.call("show.set", speed=0.5)
    tick = stage.tick_in(0.5)
    stage.control.call("record.start", character="ada", name="take", at_tick=tick)
    stage.control.call("show.play", at_tick=tick)
    stage.control.call("record.stop", character="ada", at_tick=tick + 30)
    wait_until((stage.folder / "state/recordings/take.bvh").exists, "the file")
    take = bvh.read(stage.folder / "state/recordings/take.bvh")
    assert [bvh.world_pose(take.joints, row)[0][0][2] for row in take.rows] \
        == pytest.approx([2 + n / 120 for n in range(30)])


def test_after_a_kill_a_paused_show_is_where_it_was(stage):
    serve_scene(stage, state_dir="state")
    stage.control.call("show.set", cues=CUES + [{"name": "added", "at": 30}])
    stage.control.call("show.seek", time=5)
    stage.control.call("show.go")
    stage.control.call("show.seek", time=8.25)
    before = stage.control.call("show.get")
    for how in signal.SIGKILL, signal.SIGTERM:
        stage.restart(how)
        assert stage.control.call("show.get") == before
        assert distances(frames_on(stage.watch(), 0)) == {"ada": 5, "bo": 2}


@pytest.mark.parametrize("running, method, params", [
    (False, "character.remove", {"character": "cy"}), (True, "character.remove", {"character": "cy"}),
    (True, "show.set", {"cues": [CUES[0] | {"at": 50}]}),
    (False, "playlist.set", {"character": "ada", "items": [cut("north", repeat=9)]})], ids=str)
def test_after_a_kill_a_change_at_odds_with_past_cues_shows_as_it_did(stage, running, method, params):
    calls = [step("transport.play", character="bo"), step("transport.cut", character="ada", item="walk")]
    guest = step("character.create", character="cy", playlist={"clip": "north"})
    serve_scene(stage, [{"name": "a", "at": 1, "calls": [guest]}, {"name": "b", "at": 2, "calls": calls}],
                autoplay=running, state_dir="state")
    stage.control.call("show.seek", time=4)
    stage.control.call(method, **params)
    before = distances_after(stage, "show.pause")
    stage.restart()
    assert distances(frames_on(stage.watch(), 0)) == before


def test_a_figure_that_is_placed_keeps_its_calibration_pose(stage):
    serve_scene(stage)
    stage.control.call("transport.pose", character="ada", pose="rest")
    stage.control.call("character.place", character="ada", x=1)
    assert stage.control.character()["pose"] == "rest"


def test_after_a_kill_a_running_show_is_where_it_would_have_been_and_waiting_cues_still_wait(stage):
    def start_of_show():
        frames = frames_on(stage.watch(), 0)
        frame = frames["ada"]
        assert distances(frames) == pytest.approx({"ada": frame.showTime % 20, "bo": 2 * frame.showTime - 8}, abs=2e-3)
        return (frame.description.epochUnixNs + frame.timeNs) / 1e9 - frame.showTime

    serve_scene(stage, [CUES[0], CUES[1] | {"expect": 0.2}], autoplay=True, state_dir="state")
    stage.control.call("show.seek", time=4.1)
    time.sleep(0.1)
    before = start_of_show()
    stage.server.stop(signal.SIGKILL)
    time.sleep(0.3)
    stage.start("--config", stage.path)
    assert start_of_show() == pytest.approx(before, abs=1e-3)
    assert stage.control.call("show.get")["next"] == "both stop"


def test_the_stage_files_cues_win_when_they_are_edited(stage):
    serve_scene(stage, state_dir="state")
    stage.control.call("show.seek", time=3)
    stage.write(ADA, BO, show={"cues": [CUES[0] | {"at": 1}]}, state_dir="state")
    stage.server.process.send_signal(signal.SIGHUP)
    stage.server.wait_for_log("reloaded")
    assert distances(frames_on(stage.watch(), stage.tick_in(0.1))) == {"ada": 3, "bo": 4}

    stage.control.call("show.set", cues=[])
    stage.write(ADA, BO, show={"cues": [CUES[0] | {"at": 2}]}, state_dir="state")
    stage.restart()
    assert distances(frames_on(stage.watch(), 0)) == {"ada": 3, "bo": 2}
    assert len(list(stage.folder.glob("state/state.superseded-*"))) == 1


def test_a_state_from_before_the_stage_had_a_show_keeps_its_edits(stage):
    stage.serve(ADA, BO, state_dir="state")
    stage.control.call("playlist.set", character="ada", items=[cut("east", repeat=9)])
    stage.write(ADA, BO, show={"autoplay": False, "cues": CUES}, state_dir="state")
    stage.restart()
    assert distances_after(stage, "show.seek", time=5) == {"ada": 10, "bo": 2}


def test_check_reports_every_character_and_cue_that_is_wrong_in_one_run(stage):
    characters = (character(cut("nroth"), cut("east"), cut("east", 0, 99), name="a", rig="north"),
                  character(cut("north", sped=2), cut("north", hold=-1), name="b"), character(cut("north"), name="c"),
                  {"name": "d", "playlist": "absent.json"})
    cues = [{"name": "one", "calls": [step("transport.cut", character="c", item="x")]}, {"name": "two", "at": -1},
            {"name": "fine", "calls": [step("transport.play", character="a")]},
            {"name": "three", "calls": [step("transport.paws", character="c")]}]
    lines = run("mocapd", "--config", stage.write(*characters, show={"cues": cues}), "--check", status=1).stderr
    paths = sorted(line.split(": ")[2] for line in lines.splitlines())
    assert paths == ["characters[0].playlist.items[0].clip", "characters[0].playlist.items[2].out",
                     "characters[1].playlist.items[0].sped", "characters[1].playlist.items[1].hold",
                     "characters[3].playlist", "show.cues[0].calls[0].params.item", "show.cues[1].at",
                     "show.cues[3].calls[0].method"]
    assert '"one"' in lines and '"three"' in lines


def test_mocapctl_rehearses_the_demos_scene(stage, demo):
    def ctl(*arguments, **options):
        return run("mocapctl", *stage.server.options, *arguments, **options).stdout

    assert "The show has 4 cues." in run("mocapd", "--config", demo.with_name("scene.json"), "--check").stdout
    stage.start("--config", demo.with_name("scene.json"), *FREE_PORTS)
    assert "paused at 7 s" in ctl("show", "seek", "01:00:07:00")
    assert [stage.control.character(name)["label"] for name in ("ada", "bo")] == ["watch", "spar"]
    assert "11.983" in ctl("goto", "part") and "cue part" in ctl("go")
    assert "next go     exit" in ctl("show", "get") and "01:00:11:24 at 25 fps" in ctl("top")
    ctl("show", "set", "-", "--speed", 2, stdin=ctl("show", "get", "--json"))
    assert contains(json.loads(ctl("show", "get", "--json")), {"speed": 2, "next": "exit"})
