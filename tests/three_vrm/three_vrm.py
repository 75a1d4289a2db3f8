"""Runs the programs in `player`, which pose an avatar with three-vrm, and compares what they show."""
import json
import subprocess

import numpy as np
from scipy.spatial.transform import Rotation

from programs import TIMEOUT

MOST_METRES = 1e-3
MOST_RADIANS = 1e-3


class ThreeVrm:
    """Each method gives a list of poses, as `Avatar.pose` in player/avatar.js describes them."""

    def __init__(self, folder):
        self._folder = folder

    def play(self, avatar, animation, times):
        return self._run("play_vrma.js", avatar=str(avatar), animation=str(animation), times=list(times))

    def receive(self, avatar, bones, frames):
        """`frames` have VMC's seven numbers for the root and each bone. `bones` is `normalized` or `raw`."""
        return self._run("receive_vmc.js", avatar=str(avatar), bones=bones, frames=frames)

    def _run(self, program, **task):
        result = subprocess.run(["node", self._folder / program], input=json.dumps(task), capture_output=True,
                                text=True, timeout=TIMEOUT)
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)


def assert_bones_are_at(bones, positions, turns):
    """`positions` and `turns` from rest are in the world, by the names of the avatar's nodes. A turn is a matrix."""
    assert len(bones) >= 15  # As many as VRM requires.
    for node, bone in bones.items():
        assert np.linalg.norm(bone["position"] - positions[node]) < MOST_METRES, node
        gap = Rotation.from_quat(bone["turn"]).inv() * Rotation.from_matrix(turns[node])
        assert gap.magnitude() < MOST_RADIANS, node
