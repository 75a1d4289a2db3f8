"""Wandering crowds, from the stage file and the control port."""
import json
import signal

import numpy as np
import pytest

import puppets
import walkers
from control_client import step
from motions import POP, Motion, length
from programs import ROOT, run, wait_until
from walkers import GAITS, mark, walker

AREA = [-3, -2, 3, 2]


@pytest.fixture(autouse=True)
def clips(stage):
    walkers.add_clips(stage)


def visitors(count=6, **wander):
    return {"name": "v", "count": count, "gait": "walker", "wander": {"area": AREA, "seed": 7} | wander}


def render(stage, *characters, seconds=20, **keys):
    folder = stage.folder / f"rendered{len(list(stage.folder.iterdir()))}"
    run("mocapd", "render", "--config", stage.write(*characters, gaits=GAITS, **keys), "--all", folder,
        "--seconds", seconds, "--units", "m")
    return {path.stem: Motion.read(path) for path in sorted(folder.iterdir())}


def paths_of(motions):
    return np.array([motion["Hips"][:, ::2] for name, motion in motions.items() if name.startswith("v-")])


def test_they_stay_inside_and_keep_away_from_each_other_and_from_those_who_do_not_wander(stage):
    crosser = walker(mark(2.5, 0), mark(-2.5, 0), loop=True, place={"x": -4, "z": 0})
    motions = render(stage, visitors(avoid=0.6), puppets.puppet("bo", "salute", z=1), crosser, seconds=30)
    paths = paths_of(motions)
    assert len(paths) == 6 and (abs(paths) <= [3, 2]).all()
    for index, path in enumerate(paths):
        others = [*paths[:index], motions["bo"]["Hips"][:, ::2], motions["ada"]["Hips"][:, ::2]]
        assert length(np.array(others) - path).min() >= 0.9 * 0.6
        assert length(path - path[0]).max() > 1
    assert max(walkers.skate(motion) for motion in motions.values()) < 0.03
    assert max(motion.pop() for motion in motions.values()) < POP


def test_no_two_move_in_step(stage):
    motions = render(stage, visitors(area=[-9, -9, 9, 9]))
    likeness = np.corrcoef([motion["LeftFoot"][:, 1] for motion in motions.values()])
    assert abs(likeness - np.eye(6)).max() < 0.6


def test_a_seed_gives_its_own_walk_every_time_and_alone_or_with_the_rest(stage):
    first, other, again = (paths_of(render(stage, visitors(3, seed=seed), seconds=10)) for seed in (1, 2, 1))
    assert (first == again).all() and length(first - other).min(axis=1).max() > 0.5
    run("mocapd", "render", "--config", stage.path, "--character", "v-2", stage.folder / "one.bvh", "--seconds", 10,
        "--units", "m")
    assert (Motion.read(stage.folder / "one.bvh")["Hips"][:, ::2] == first[1]).all()


def test_idles_are_played_between_walks(stage):
    def highest_hand(**wander):
        motions = render(stage, visitors(2, **wander), seconds=30)
        return max(motion["LeftHand"][:, 1].max() for motion in motions.values())

    assert highest_hand(idles=[{"clip": "salute"}]) > highest_hand() + 0.3


def test_a_render_has_a_cue_take_a_wanderer_on_from_where_it_has_got_to(stage):
    cues = [{"name": "call", "at": 9, "calls": [step("steer.to", character="v-1", x=5, z=0)]}]
    called = render(stage, visitors(2), show={"cues": cues})["v-1"]
    assert length(called["Hips"][9 * 60] - called["Hips"][0]) > 0.5
    assert length(called["Hips"][-1, ::2] - [5, 0]) < 0.02
    assert called.pop() < POP


def test_the_control_port_makes_a_crowd_that_is_saved_and_exported(stage):
    stage.serve(gaits=GAITS, state_dir="state")
    made = stage.control.call("character.create", character="v", count=3, gait="walker", wander={"area": AREA})
    assert made["characters"] == ["v-1", "v-2", "v-3"]
    stage.control.call("wander.set", character="v-2", area=[10, 10, 14, 12], seed=5)
    stage.control.call("playlist.set", character="v-3", clip="salute")
    assert stage.control.refusal("transport.cut", character="v-1", clip="salute") == "conflict"
    assert stage.control.refusal("wander.remove", character="v-3") == "not_found"

    for _ in range(2):
        stage.restart()
        listed = stage.control.call("character.list")["characters"]
        assert [one["steering"] for one in listed] == ["wander", "wander", None]
        assert listed[1]["wander"] == {"area": [10, 10, 14, 12], "avoid": 0.5, "seed": 5}
        stage.path.write_text(json.dumps(stage.control.call("stage.export")["stage"]))
    wait_until(lambda: stage.control.call("character.list")["characters"][1]["x"] > listed[1]["x"] + 1, "the way there")


def test_a_reload_follows_the_count_and_the_area(stage):
    stage.serve(visitors(2), gaits=GAITS)
    stage.write(visitors(3, area=[0, 0, 5, 5]), gaits=GAITS)
    stage.server.process.send_signal(signal.SIGHUP)
    stage.server.wait_for_log("reloaded")
    listed = stage.control.call("character.list")["characters"]
    assert [(one["name"], one["wander"]["area"]) for one in listed] == [(f"v-{n}", [0, 0, 5, 5]) for n in (1, 2, 3)]


def test_the_room_in_config_runs_on_the_demos_clips(demo):
    room = demo.with_name("room.json")
    room.write_text((ROOT / "config/room.json").read_text())
    run("mocapd", "render", "--config", room, "--character", "visitor-30", room.with_suffix(".bvh"), "--seconds", 20,
        "--units", "m")
    path = Motion.read(room.with_suffix(".bvh"))["Hips"][:, ::2]
    assert length(path - path[0]).max() > 0.5


@pytest.mark.parametrize("characters, words", [
    ([visitors(area=[-3, 3, -2, 3])], "area: is 1 by 0 m, and must be at least 0.5 m each way"),
    ([visitors(area=[1, 2, 3])], "area: expected four numbers"),
    ([visitors(100, area=[0, 0, 2, 2])], "characters[0].wander.area: has no room for"),
    ([visitors(pace=9)], "wander.pace: 9 is too fast"),
    ([visitors(idles=[{"clip": "salute", "out": 9}])], "wander.idles[0].out: 9 is past the end"),
    ([visitors(idles=[mark(1, 1)])], "idles[0].to: goes only in a playlist"),
    ([visitors() | {"gait": None, "rig": "walk"}], 'wander: needs the character to have a "gait"'),
    ([visitors(), {"name": "v-2"}], 'another character is named "v-2"'),
    ([visitors(131_072), {"name": "bo"}], "more than the limit of 131072"),
])
def test_a_crowd_that_cannot_be_is_refused_once(stage, characters, words):
    path = stage.write(*characters, gaits=GAITS)
    assert run("mocapd", "--config", path, "--check", status=1).stderr.count(words) == 1
