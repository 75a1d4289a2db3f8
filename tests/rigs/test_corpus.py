"""Real game cycles, captures and avatars, where they are present."""
import json

import numpy as np
import pytest

from programs import ROOT, run
from studio import bearing

CORPUS = ROOT.parent / "shared/corpus"
AVATARS = {"avatars/unreal_names.glb": ("head", "spine_03"), "cycles/game_loops.glb": ("DEF-head", "DEF-spine.003")}

pytestmark = pytest.mark.skipif(not CORPUS.is_dir(), reason="there is no corpus in ../shared")


def add(studio, name):
    return studio.add((CORPUS / name).name, CORPUS / name)


@pytest.mark.parametrize("name, animation, hips", [
    *(("cycles/game_loops.glb", name + "_Loop", "DEF-hips") for name in ("Walk", "Jog_Fwd", "Sprint", "Crouch_Fwd")),
    *(("cycles/fox.glb", name, "Hips") for name in ("Walk", "Run", "Sneak"))])
def test_a_game_cycle_does_not_turn(studio, name, animation, hips):
    clip = add(studio, name)
    ticks = round(120 * studio.info(clip, "--animation", animation)["duration"])
    turns = studio.render(f"{clip}#{animation}", seconds=ticks / 40, rate=120).turn(hips)
    assert np.degrees((turns[3 * ticks] * turns[2 * ticks].inv()).magnitude()) < 0.1


def test_the_sprint_loops_as_it_was_authored(studio):
    clip = add(studio, "cycles/game_loops.glb") + "#Sprint_Loop"
    looped, cut = (studio.render([{"clip": clip} | blend], seconds=2) for blend in ({}, {"blend": 0}))
    assert np.linalg.norm(looped.joints() - cut.joints(), axis=2).max() < 0.01


@pytest.mark.parametrize("name", ["cmu/02_01_walk.bvh", "cmu/02_03_run.bvh", "locomotion/16_55_run.bvh"])
def test_a_straight_take_loops_along_its_yaw(studio, name):
    clip = add(studio, name)
    hips = studio.render(clip, seconds=20, rate=10, place={"yaw": 0})[studio.info(clip)["humanoid"]["map"]["Hips"]]
    assert abs(bearing(hips[-1] - hips[0])) < 0.5


def test_the_bandai_walk_gives_whole_strides():
    path = CORPUS / "bandai-namco/dataset-1_walk_normal_001.bvh"
    best = json.loads(run("mocapd", "suggest", path, "--json").stdout)["loops"][0]
    strides = (best["out"] - best["in"]) / 1.075
    assert best["cost_cm"] < 0.9 and strides == pytest.approx(round(strides), abs=0.05)


@pytest.mark.parametrize("avatar", AVATARS)
@pytest.mark.parametrize("name", ["cmu/02_01_walk.bvh", "cmu-dance/05_11.bvh"])
def test_a_cmu_take_on_an_avatar_looks_where_the_actor_did_and_stands_on_the_floor(studio, avatar, name):
    clip = add(studio, name)
    source, shown = (studio.render(clip, rate=15, rig=rig) for rig in (clip, add(studio, avatar)))
    for theirs, ours in zip(("Head", "Spine1"), AVATARS[avatar]):
        assert np.degrees((source.turn(theirs).inv() * shown.turn(ours)).magnitude()).max() < 1
    lowest = shown.skin()[..., 1].min(axis=1)
    assert lowest.min() > -0.01 and np.median(lowest) < 0.02
