"""Every humanoid on the CMU rig, and a CMU take on every humanoid."""
from itertools import product

import numpy as np
import pytest
from scipy.ndimage import binary_dilation

from programs import ROOT, run
from rendering import RATE, degrees_between, ground_steps, planted, render, write_stage

CORPUS = ROOT.parent / "shared/corpus"
ELEPHANT = CORPUS / "truebones/Elephant-idle1.bvh"
HUMANOIDS = sorted(path for path in CORPUS.glob("*/*")
                   if path.suffix.lower() in (".bvh", ".bva") and path != ELEPHANT and path.stem != "face-poseunits")
SIDES = ("Left", "Right")
LIMBS = (("UpperLeg", "LowerLeg"), ("LowerLeg", "Foot"), ("UpperArm", "LowerArm"), ("LowerArm", "Hand"))


def assert_plays_on(folder, clip, rig):
    items = [{"clip": clip, "hold": 0.1}]
    source, shown = (render(folder, on, items).to_standard_size() for on in (clip, rig))
    for side, (start, end) in product(SIDES, LIMBS):
        ends = side + start, side + end
        assert degrees_between(source.direction(*ends), shown.direction(*ends)).mean() < 1

    points = [side + ("Toes" if side + "Toes" in source.bones and side + "Toes" in shown.bones else "Foot")
              for side in SIDES]
    # A source whose foot sinks under the floor, or under where it stands, is not followed down there.
    heights = np.array([source[point][1:, 1] for point in points])
    is_sunk = (heights < np.percentile(heights, 10, axis=1, keepdims=True).clip(0) - 0.005).any(axis=0)
    is_sunk = binary_dilation(is_sunk, iterations=RATE // 8)  # Its tip is under for a little longer.
    for point in points:
        was, now = source[point], shown[point]
        down = planted(was, np.median(was[:, 1]))
        if down.any():
            assert (ground_steps(now) - ground_steps(was))[down].mean() * RATE < 0.06  # Metres a second.
        if (down & ~is_sunk).any():
            assert np.std((now - was)[1:, 1][down & ~is_sunk]) < 0.015


@pytest.mark.parametrize("clip, rig", [("01_01", "Boxing_Toes"), ("Boxing_Toes", "01_01")])
def test_the_demo_rigs_play_each_other(tmp_path, real_clips, clip, rig):
    assert_plays_on(tmp_path, real_clips / f"{clip}.bvh", real_clips / f"{rig}.bvh")


def test_a_playlist_that_mixes_skeletons_stays_on_the_floor_and_in_one_piece(tmp_path, real_clips):
    jumper, boxer = real_clips / "01_01.bvh", real_clips / "Boxing_Toes.bvh"
    items = [{"clip": jumper, "in": 7.6, "out": 10}, {"clip": boxer, "in": 3, "out": 6},
             {"clip": jumper, "in": 16, "out": 18}]
    shown = render(tmp_path, jumper, items)
    lower_toe = np.minimum(shown["LeftToes"][:, 1], shown["RightToes"][:, 1])
    assert 0 < lower_toe.min() and np.percentile(lower_toe, 90) < 0.1
    assert np.linalg.norm(np.diff(shown["Hips"], axis=0), axis=1).max() < 2 / RATE


@pytest.mark.skipif(not HUMANOIDS, reason="../shared/corpus is absent")
@pytest.mark.parametrize("path", HUMANOIDS, ids=[path.name for path in HUMANOIDS])
def test_the_corpus_and_the_cmu_walk_play_on_each_other(tmp_path, path):
    walk = CORPUS / "cmu/02_01_walk.bvh"
    assert_plays_on(tmp_path, path, walk)
    assert_plays_on(tmp_path, walk, path)


@pytest.mark.skipif(not ELEPHANT.exists(), reason="../shared/corpus is absent")
def test_an_elephant_is_refused_with_the_bones_that_it_lacks(tmp_path, real_clips):
    stage = write_stage(tmp_path, real_clips / "01_01.bvh", [{"clip": ELEPHANT}])
    assert "lacks LeftUpperArm, LeftLowerArm, LeftHand" in run("mocapd", "--config", stage, "--check", status=1).stderr
