"""Comparisons of models, whatever the order of their vertices, and the check of a file that may be bad."""
import subprocess

import numpy as np
from scipy.spatial import cKDTree

from poses import assert_near
from programs import BIN, TIMEOUT, assert_no_sanitizer_report


def assert_same_points(found, expected, tolerance=1e-4):
    """Each row of either is also a row of the other."""
    for some, others in ((found, expected), (expected, found)):
        assert cKDTree(others).query(some, p=np.inf)[0].max() < tolerance


def assert_same_motion(found, expected, tolerance=1e-4):
    """Both are frame, vertex, xyz."""
    assert len(found) == len(expected)
    assert_same_points(np.hstack(found), np.hstack(expected), tolerance)


def assert_same_paths(found, expected, tolerance=1e-4):
    """Each joint of `found` moves as its namesake does."""
    assert found
    assert_near(list(found.values()), [expected[name] for name in found], tolerance)


def assert_survived(mocapd, path):
    """It is refused by name, or written as a file that can be read."""
    result = subprocess.run([BIN / "mocapd", "convert", path, mocapd.folder / "out.glb"], capture_output=True,
                            encoding="utf-8", errors="replace", timeout=TIMEOUT)
    assert_no_sanitizer_report(result.stderr)
    if result.returncode:
        assert result.returncode == 1 and path.name in result.stderr, result.stderr
    else:
        assert mocapd.info(mocapd.folder / "out.glb")["frames"]
