"""Comparisons of models, whatever the order of their vertices."""
import numpy as np
from scipy.spatial import cKDTree

from poses import assert_near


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
