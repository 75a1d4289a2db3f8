"""Every frame of every real file, against the reference reader that comes with the corpus."""
import importlib

import pytest

from clips import CORPUS, SHARED

pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="there is no corpus in ../shared")


@pytest.fixture
def reference(monkeypatch):
    monkeypatch.syspath_prepend(SHARED / "tools")
    return importlib.import_module("reference")


@pytest.mark.parametrize("clip", CORPUS, ids=[f"{path.parent.name}/{path.name}" for path in CORPUS])
def test_agrees_with_the_reference(mocapd, reference, clip):
    expected = reference.read(clip)
    for name in ("out.bvh", "out.bva"):
        found = reference.read(mocapd.convert(clip, name))
        share, degrees = reference.difference(expected, found)
        assert share < 1e-4 and degrees < 0.05
        assert found.frame_time == pytest.approx(expected.frame_time, rel=5e-3)
