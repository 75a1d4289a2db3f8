"""Seams at careless cut points, measured against the same cuts with no blend."""
import json
import random
import subprocess
import sys

import numpy as np
import pytest

from programs import ROOT, run
from rendering import RATE, degrees_between, ground_steps, planted, render

SHARED = ROOT.parent / "shared"
WINDOW = RATE // 4  # Frames on each side of a seam.
LIMITS = {"jolt_median": 1.4, "jolt_max": 2.5, "slide_mean_cm": 2, "slide_max_cm": 8, "hover_frames": 20}


def careless_cuts(clip, seconds, seed):
    chance = random.Random(seed)
    starts = [chance.randint(1, 10 * seconds - 25) for _ in range(21)]
    return [{"clip": clip, "in": start / 10, "out": (start + chance.randint(12, 25)) / 10} for start in starts]


def peak_acceleration(joints):
    return np.linalg.norm(np.diff(joints, 2, axis=0), axis=2).mean(axis=1).max()


def knee_angles(rendering, side):
    thigh = rendering.direction(side + "UpperLeg", side + "LowerLeg")
    return degrees_between(thigh, rendering.direction(side + "LowerLeg", side + "Foot"))


def figures(items, shown, captured):
    """`captured` has the same cuts as `shown`, with no blend."""
    seams = np.cumsum([round((item["out"] - item["in"]) * RATE) for item in items])[:-1]
    jolts, slides, hovers = [], [], 0
    toes = [(shown[bone], captured[bone]) for bone in ("LeftToes", "RightToes")]
    for seam in seams:
        halves = (slice(seam - WINDOW, seam), slice(seam, seam + WINDOW))
        natural = max(peak_acceleration(captured.joints[half]) for half in halves)
        jolts.append(peak_acceleration(shown.joints[seam - WINDOW:seam + WINDOW]) / natural)
        slides.append(0)
        for half in halves:
            down = np.array([planted(was[half], np.percentile(was[:, 1], 10)) for _, was in toes])
            raised = np.array([now[half][1:, 1] - was[half][1:, 1] > 0.025 for now, was in toes])
            added = np.array([ground_steps(now[half]) - ground_steps(was[half]) for now, was in toes])
            slides[-1] += 100 * added[down & ~raised].sum()
            hovers += (down.any(axis=0) & raised.all(axis=0)).sum()
    return {"jolt_median": np.median(jolts), "jolt_max": max(jolts), "slide_mean_cm": np.mean(slides),
            "slide_max_cm": max(slides), "hover_frames": hovers}


def render_with(folder, items, **blend):
    return render(folder, items[0]["clip"], [item | blend for item in items]).to_standard_size()


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("name", ["01_01", "Boxing_Toes"])
def test_seams_do_not_show(tmp_path, real_clips, name, seed):
    items = careless_cuts(real_clips / f"{name}.bvh", 22, seed)
    shown, captured = render_with(tmp_path, items), render_with(tmp_path, items, blend=0)
    measured = figures(items, shown, captured)
    assert all(measured[key] <= limit for key, limit in LIMITS.items()), measured

    for side in ("Left", "Right"):
        assert shown[side + "Toes"][:, 1].min() > captured[side + "Toes"][:, 1].min() - 0.006
        # A pop is a change of speed that the capture's own knees never come near: here, 20 degrees a frame at once.
        assert np.abs(np.diff(knee_angles(shown, side), 2)).max() < 20


def test_the_measures_do_show_a_hard_cut_and_a_crossfade(tmp_path, real_clips):
    items = careless_cuts(real_clips / "01_01.bvh", 22, 1)
    captured = render_with(tmp_path, items, blend=0)
    assert figures(items, captured, captured)["jolt_median"] > 10
    assert figures(items, render_with(tmp_path, items, blend="crossfade"), captured)["slide_mean_cm"] > 5


@pytest.mark.skipif(not (SHARED / "playlists").exists(), reason="../shared/playlists is absent")
@pytest.mark.parametrize("name", ["gait", "mixed"])
def test_the_reference_playlists(tmp_path, name):
    stage = SHARED / f"playlists/{name}.json"
    run("mocapd", "render", "--config", stage, tmp_path / "out.bvh")
    tool = [sys.executable, "-B", SHARED / "tools/seams.py", stage, tmp_path / "out.bvh"]
    measured = json.loads(subprocess.check_output(tool))
    assert all(measured[key] <= limit for key, limit in (LIMITS | {"drift_cm": 0.1}).items()), measured


def test_a_suggested_loop_costs_what_the_stage_says_and_less_than_a_careless_one(stage, real_clips):
    clip = real_clips / "Boxing_Toes.bvh"
    loops = json.loads(run("mocapd", "suggest", clip, "--json", "--count", 4, "--min-length", 2).stdout)["loops"]
    assert [loop["cost_cm"] for loop in loops] == sorted(loop["cost_cm"] for loop in loops)
    assert len(loops) == 4 and all(loop["out"] - loop["in"] >= 2 - 1e-6 for loop in loops)

    stage.serve({"name": "ada"}, library={"folders": [str(real_clips)]})

    def cost_of(start, end, **fields):
        stage.control.call("playlist.set", loop=True, items=[{"clip": clip.stem, "in": start, "out": end} | fields])
        return stage.control.call("playlist.get")["items"][0]["seam_cost_cm"]

    assert cost_of(loops[0]["in"], loops[0]["out"]) == pytest.approx(loops[0]["cost_cm"], abs=0.02)
    assert loops[0]["cost_cm"] < cost_of(5, 9, snap=0.4) < cost_of(5, 9)


def test_suggest_finds_where_two_clips_are_the_same_motion(tmp_path, real_clips):
    clip, excerpt = real_clips / "01_01.bvh", tmp_path / "excerpt.bvh"
    run("mocapd", "convert", clip, excerpt, "--in", 8, "--out", 9)
    best = json.loads(run("mocapd", "suggest", clip, excerpt, "--json").stdout)["joins"][0]
    assert best["out"] - best["in"] == pytest.approx(8, abs=1e-3)
    assert best["cost_cm"] < 0.05
    assert " cm" in run("mocapd", "suggest", clip, excerpt).stdout
