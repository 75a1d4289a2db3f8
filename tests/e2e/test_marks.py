"""Items that walk to a mark, with one cycle and one idle, as the stage file and a render have them."""
import json
import re
import signal

import numpy as np
import pytest

import puppets
import walkers
from control_client import step
from motions import POP, RATE, Motion, bearing, length
from poses import world_pose
from programs import run
from stages import character
from walkers import GAITS, mark, walker


@pytest.fixture(autouse=True)
def clips(stage):
    walkers.add_clips(stage)


def check(stage, *characters, status=0, **keys):
    return run("mocapd", "--config", stage.write(*characters, **{"gaits": GAITS} | keys), "--check", status=status)


def render(stage, *characters, seconds=None, **keys):
    """The first character's motion, and the frame on which each of its walks ends."""
    report = check(stage, *characters, **keys).stdout.split("\n\n")[2]
    ends = [round(RATE * (float(start) + float(taken)))
            for start, taken in re.findall(r"^ *([\d.]+) .* walks to .* in ([\d.]+) s", report, re.MULTILINE)]
    run("mocapd", "render", "--config", stage.path, stage.folder / "out.bvh", "--units", "m",
        "--seconds", seconds or ends[-1] / RATE + 0.1)
    return Motion.read(stage.folder / "out.bvh"), ends


def assert_stands(motion, frame, x, z, yaw, hips="Hips"):
    assert length(motion[hips][frame, ::2] - [x, z]) < 0.02
    assert abs((motion.yaw(hips)[frame] - yaw + 180) % 360 - 180) < 3


def test_random_marks_are_hit_with_planted_feet_and_no_pop(stage):
    random, places = np.random.default_rng(1), [np.zeros(2)]
    for distance, way in zip(np.geomspace(0.3, 10, 8), random.uniform(0, 2 * np.pi, 8)):
        places.append(places[-1] + distance * np.array([np.sin(way), np.cos(way)]))
    yaws = random.uniform(-180, 180, 8)
    motion, ends = render(stage, walker(*(mark(*place, face=yaw) for place, yaw in zip(places[1:], yaws))))
    for index, (start, end) in enumerate(zip([0] + ends, ends)):
        assert_stands(motion, end, *places[index + 1], yaws[index])
        path = length(np.diff(motion["Hips"][start:end, ::2], axis=0)).sum()
        assert path <= 1.3 * length(places[index + 1] - places[index]) + 1.5
    assert walkers.skate(motion) < 0.03
    assert motion.pop() < POP


def test_via_points_are_passed_and_the_last_leg_gives_the_facing(stage):
    motion, (end,) = render(stage, walker(mark(0, 6, via=[{"x": 3, "z": 0}, {"x": 3, "z": 6}])))
    for point in ([3, 0], [3, 6]):
        assert length(motion["Hips"][:, ::2] - point).min() < 0.2
    assert_stands(motion, end, 0, 6, -90)


@pytest.mark.parametrize("pace", [0.6, None, 1.7])
def test_pace_is_the_speed_once_it_is_under_way(stage, pace):
    motion, (end,) = render(stage, walker(mark(0, 9, pace=pace)))
    times = [np.argmax(motion["Hips"][:, 2] > z) / RATE for z in (3, 7)]
    assert 4 / (times[1] - times[0]) == pytest.approx(pace or walkers.PACE, rel=0.04)


def test_it_faces_where_a_later_character_is_by_then(stage):
    bo = walker(mark(4, 4), name="bo", place={"x": 4, "z": 3})
    motion, (end,) = render(stage, walker(mark(0, 6, face="bo")), bo)
    assert_stands(motion, end, 0, 6, bearing(np.array([4, 0, -2])))


def test_a_clip_of_its_own_needs_no_gait_and_follows_any_other_item(stage):
    ada = character({"clip": "walk", "repeat": 2, "turn": 30}, mark(-2, 1, clip="walk", face=90), {"clip": "salute"},
                    place={"x": 1, "z": 1, "yaw": 180})
    motion, (end,) = render(stage, ada, seconds=12)
    assert length(motion["Hips"][0, ::2] - [1, 1]) < 0.02
    assert_stands(motion, end, -2, 1, 90)
    assert motion.pop() < POP


def test_with_no_playlist_it_stands_as_its_gait_does_and_not_in_mid_stride(stage):
    motion, _ = render(stage, walker(place={"x": 1, "z": 2, "yaw": 30}), seconds=0.1)
    assert_stands(motion, 0, 1, 2, 30)
    assert length(motion["LeftFoot"][0] - motion["RightFoot"][0]) < 0.25


def test_a_calibration_pose_and_a_stoop_in_a_take_are_never_stood_in(stage):
    def pose_at(time):
        if time < 2.5:
            return puppets.STANDING | {"LeftArm": (0, 0, 0), "RightArm": (0, 0, 0)}
        return puppets.STANDING | ({"Spine": (60, 0, 0)} if time > 6.5 else {})

    stage.add_clip("breathe.bvh", puppets.clip(pose_at, seconds=7.5))
    run("mocapd", "render", "--config", stage.write(
        {"name": "v", "count": 8, "gait": "walker", "wander": {"area": [0, 0, 9, 9]}}, gaits=GAITS),
        "--all", stage.folder / "out", "--seconds", 8, "--units", "m")
    for motion in map(Motion.read, (stage.folder / "out").iterdir()):
        assert (motion["LeftHand"] - motion["Hips"])[:, 1].max() < 0.2
        assert (motion["Head"] - motion["Hips"])[:, 1].min() > 0.45


def test_a_gait_walks_on_another_rig(stage):
    stage.add_clip("stranger.bvh", puppets.clips()["stranger"])
    motion, (end,) = render(stage, walker(mark(2, -2, face=10), rig="stranger"))
    assert_stands(motion, end, 2, -2, 10, motion.names[0])


def test_a_loop_returns_to_its_marks_pass_after_pass(stage):
    motion, _ = render(stage, walker(mark(3, 0, hold=0.2), {"clip": "walk"}, mark(0, 1, hold=0.2), loop=True,
                                     place={"x": -5, "z": 0}), seconds=70)
    for point in ([3, 0], [0, 1]):
        is_there = length(motion["Hips"][:, ::2] - point) < 0.001
        assert np.count_nonzero(np.diff(np.flatnonzero(is_there)) > 5 * RATE) >= 4
    assert motion.pop() < POP


def test_seeking_gives_the_rendered_pose(stage):
    ada = walker({"clip": "walk"}, mark(2, 0), mark(0, 0), loop=True, autoplay=False)
    motion, ends = render(stage, ada)
    stage.serve(ada, gaits=GAITS)
    client = stage.watch()
    for frame in (ends[1] - 50, 70, ends[0] + 30):
        assert abs(world_pose(stage.frame_at(client, frame / RATE))[0] - motion.positions[frame]).max() < 1e-3


def test_a_cue_sends_a_figure_from_wherever_it_is(stage):
    cues = [{"name": "go", "at": 1.5, "calls": [step("playlist.set", items=[mark(-2, 2, face=45)], loop=False)]},
            {"name": "back", "at": 9, "calls": [step("steer.to", x=1, z=1, face=180)]}]
    motion, _ = render(stage, walker({"clip": "walk"}, loop=True), seconds=17, show={"cues": cues})
    assert_stands(motion, 9 * RATE - 1, -2, 2, 45)
    assert_stands(motion, -1, 1, 1, 180)
    assert motion.pop() < POP


def test_marks_come_back_from_playlist_get_a_saved_playlist_and_an_export(stage):
    items = [mark(1, 2, via=[{"x": 1, "z": 0}], face="bo", pace=1, label="there"), mark(0, 0, clip="walk", face=30)]
    stage.serve(walker(*items), puppets.puppet("bo", "salute", x=5), gaits=GAITS, state_dir="state")
    ada = {"character": "ada"}

    def written():
        return [{key: item[key] for key in original} for item, original
                in zip(stage.control.call("playlist.get", **ada)["items"], items, strict=True)]

    stage.control.call("playlist.set", items=stage.control.call("playlist.get", **ada)["items"], **ada)
    stage.control.call("playlist.save", name="one", **ada)
    stage.control.call("playlist.load", name="one", **ada)
    stage.restart()
    assert written() == items
    stage.path.write_text(json.dumps(stage.control.call("stage.export")["stage"]))
    stage.restart()
    assert written() == items


@pytest.mark.parametrize("keys", [{}, {"epoch": 1_700_000_000}])
def test_a_reload_plans_the_walks_again_with_an_edited_gait(stage, keys):
    def duration():
        return stage.control.call("playlist.get", character="ada")["duration"]

    stage.add_clip("hurry.bvh", re.sub(r"(?<=Frame Time: )\S+", lambda time: str(float(time[0]) / 1.25),
                                       walkers.cycle()))
    stage.serve(walker(mark(0, 30)), gaits=GAITS, **keys)
    before = duration()
    stage.write(walker(mark(0, 30)), gaits={"walker": {"clips": ["hurry", "breathe"]}}, **keys)
    stage.server.process.send_signal(signal.SIGHUP)
    stage.server.wait_for_log("reloaded")
    assert before - duration() == pytest.approx(30 / walkers.PACE - 30 / (1.25 * walkers.PACE), abs=0.5)


def test_check_says_what_a_gait_lacks(stage):
    report = check(stage, gaits=GAITS | {"bare": {"clips": ["w*k"], "mirror": False}}).stdout
    bare, whole = report.split("\n\n")[1:3]
    assert re.search(r'"walker" has 5.0 s in 2 clips. It walks at 1\.[23]', whole)
    assert all(f"no {what}" in whole for what in ("starts", "stops", "left turns", "right turns"))
    assert "no standing" in bare and "no standing" not in whole


@pytest.mark.parametrize("gait, words", [
    ({"clips": ["breathe", "salute"]}, "gaits.walker: it has no locomotion: no clip goes"),
    ({"clips": ["in_place"]}, 'in_place.bvh seems to walk in place, so give it "travel": "from_feet"'),
    ({"clips": ["walk", "run/*"]}, 'gaits.walker.clips[1]: no clip matches "run/*"'),
    ({"clips": [{"clip": "walk", "out": 9}]}, "gaits.walker.clips[0].out: 9 is past the end"),
    ({"clips": ["north"]}, "only a humanoid can walk by it"),
    ({"clips": []}, "a clip at least"),
])
@pytest.mark.parametrize("characters", [[], [walker()]])
def test_a_gait_that_cannot_walk_is_refused_with_the_reason(stage, gait, words, characters):
    stage.add_clip("in_place.bvh", walkers.cycle(travel=0))
    assert words in check(stage, *characters, gaits={"walker": gait}, status=1).stderr


@pytest.mark.parametrize("ada, words", [
    (character(mark(1, 1)), 'items[0].to: needs the character to have a "gait"'),
    (character({"clip": "walk"}, mark(1, 1)), 'items[1].to: needs the character to have a "gait"'),
    (character(mark(1, 1, clip="salute")), "items[0].clip: it has no locomotion"),
    (walker(gait="wlaker"), 'no gait is named "wlaker"'),
    (walker({"to": {"x": 1}}), "items[0].to.z"),
    (walker({"clip": "walk", "face": 90}), 'face: goes only with "to"'),
    (walker(mark(1, 1, speed=2)), 'speed: does not go with "to"; use "pace"'),
    (walker(mark(1, 1, repeat=2)), 'repeat: does not go with "to"'),
    (walker(mark(1, 1, out=1)), 'out: goes only with a "clip"'),
    (walker(mark(1, 1, pace=9)), "pace: 9 is too fast for these clips"),
    (walker(mark(1e6, 1)), "to: the walk would take more than the limit of 600 s"),
    (walker(mark(1, 1, face="cy")), 'face: no character is named "cy"'),
    (walker(mark(1, 1, face="ada")), "cannot face itself"),
    (walker(playlist={"in_place": True, "items": [mark(1, 1)]}), "in_place: does not go with"),
    (walker(playlist={"loop": True, "within": 3, "items": [mark(1, 1)]}), "within: does not go with"),
    (walker(layers=[{"name": "a", "items": [mark(1, 1)]}]), "to: goes only in a playlist"),
])
def test_a_mark_that_cannot_be_walked_is_refused(stage, ada, words):
    assert words in check(stage, ada, status=1).stderr
