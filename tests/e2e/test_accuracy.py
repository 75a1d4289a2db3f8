"""Streamed poses against two independent readers. Run with -s to see the worst errors."""
import importlib.util
import sys

import numpy as np
import pytest

import bvh
from poses import names_of, positions_of
from programs import ROOT
from stages import LITERAL, character, cut

SHARED = ROOT.parent / "shared"
CORPUS = sorted(path for path in SHARED.glob("corpus/*/*") if path.suffix.lower() in (".bvh", ".bva", ".vpm"))
TOLERANCE = 1e-4  # Of the figure's size.


def serve_paused(stage, path, units):
    (stage.folder / "clips" / path.name).symlink_to(path)
    library = {"folders": ["clips"], "follow_links": True, "clips": {path.name: LITERAL | {"units": units}}}
    stage.serve(character(cut(path.name, hold=1), autoplay=False), library=library, tick_rate=200)


def spread(frames, count):
    """Frame numbers from the first to the last."""
    return np.unique(np.linspace(0, frames - 1, count).round().astype(int))


@pytest.mark.parametrize("name, units", [("01_01", 0.056444), ("01_03", 0.056444), ("Boxing_Toes", 0.01)])
def test_real_clips_agree_with_our_reader(stage, real_clips, name, units):
    path = real_clips / f"{name}.bvh"
    clip = bvh.read(path)
    serve_paused(stage, path, units)
    client, worst = stage.watch(), 0
    for index in spread(len(clip.rows), 40):
        frame = stage.frame_at(client, index / clip.rate)
        expected = bvh.world_pose(clip.joints, clip.rows[index])[0] * units
        assert names_of(frame.description) == [joint.name for joint in clip.joints]
        worst = max(worst, np.linalg.norm(positions_of(frame) - expected, axis=1).max() / np.ptp(expected, 0).max())
    print(f"\n{worst:.2e} of the figure's size: {path.name}")
    assert worst < TOLERANCE


@pytest.fixture(scope="module")
def reference():
    path = SHARED / "tools/reference.py"
    if not path.exists():
        pytest.skip("../shared/tools/reference.py is absent")
    spec = importlib.util.spec_from_file_location("reference", path)
    sys.modules["reference"] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.mark.skipif(not CORPUS, reason="../shared/corpus is absent")
@pytest.mark.parametrize("path", CORPUS, ids=[path.name for path in CORPUS])
def test_the_corpus_agrees_with_the_reference_reader(stage, reference, path):
    motion = reference.read(path)
    units = 1.7 / motion.size
    serve_paused(stage, path, units)
    listed = next(clip for clip in stage.control.call("clip.list")["clips"] if clip["file"].endswith(path.name))
    assert listed["frames"] == len(motion.positions)
    assert listed["rate"] == pytest.approx(1 / motion.frame_time, rel=0.005)  # Files round their frame time.

    client, worst = stage.watch(), 0
    for index in spread(len(motion.positions), 12):
        frame = stage.frame_at(client, index / listed["rate"])
        names = names_of(frame.description)
        assert sorted(names) == sorted(motion.names)
        expected = motion.positions[index, [motion.names.index(name) for name in names]]
        worst = max(worst, np.linalg.norm(positions_of(frame) / units - expected, axis=1).max() / motion.size)
    print(f"\n{worst:.2e} of the figure's size: {path.name}")
    assert worst < TOLERANCE
