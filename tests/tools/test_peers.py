"""Other programs open the BVH files that mocapd writes, and find the same poses.

With MOCAPD_PEERS_CORPUS=1 in the environment, every file of the corpus is converted and opened too.
"""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from clips import BOXING, CORPUS, JUMPS, MARKERS
from poses import Poses, difference, read

# Joints with some positions, one rotation or no channel, and a leaf with no end site.
SPARSE = """\
ROOT a { OFFSET 1 2 3 CHANNELS 1 Yrotation
  JOINT slides { OFFSET 0 2 0 CHANNELS 1 Xposition
    JOINT fixed { OFFSET 0 2 1 CHANNELS 0
      JOINT two words { OFFSET 3 0 0 CHANNELS 2 Xrotation Zrotation } } } }
MOTION Frames: 3 Frame Time: 0.1
0 0 0 0
40 1 90 20
200 -2 30 -170
"""


def run(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300)


def in_blender(clip, frames):
    output = clip.with_suffix(".json")
    result = run("blender", "--background", "--factory-startup", "--python-exit-code", 1,
                 "--python", Path(__file__).with_name("in_blender.py"), "--", clip, output, *frames)
    assert result.returncode == 0, result.stdout + result.stderr
    found = json.loads(output.read_text())
    return Poses(found["names"], np.array(found["positions"]), np.array(found["rotations"]))


def in_assimp(clip, frames):
    output = clip.with_suffix(".json")
    result = run("assimp", "export", clip, output, "-fassjson")
    assert result.returncode == 0, result.stdout + result.stderr
    scene = json.loads(output.read_text())
    tracks = {track["name"]: track for track in scene["animations"][0]["channels"]}
    worlds = {}

    def sample(keys):
        return np.array([keys[frame if len(keys) > 1 else 0][1] for frame in frames], float)

    def visit(node, parent):
        if node["name"] not in tracks:
            return  # An end site.
        track = tracks[node["name"]]
        local = np.tile(np.eye(4), (len(frames), 1, 1))
        local[:, :3, 3] = sample(track["positionkeys"])
        local[:, :3, :3] = Rotation.from_quat(np.roll(sample(track["rotationkeys"]), -1, axis=1)).as_matrix()
        worlds[node["name"]] = parent @ local
        for child in node.get("children", []):
            visit(child, worlds[node["name"]])

    visit(scene["rootnode"], np.eye(4))
    world = np.stack(list(worlds.values()), 1)
    return Poses(list(worlds), world[..., :3, 3], world[..., :3, :3])


@pytest.fixture(params=[in_assimp, in_blender])
def check(request):
    def opens_with_the_same_poses(clip):
        expected = read(clip)
        frames = np.unique(np.linspace(0, len(expected.positions) - 1, 200).astype(int))
        share, degrees = difference(request.param(clip, frames), expected.frames(frames))
        print(f"worst: {share:.2e} of the size, {degrees:.5f} degrees")
        assert share < 1e-4 and degrees < 0.05
    return opens_with_the_same_poses


@pytest.mark.parametrize("clip", [JUMPS, BOXING], ids=["jumps", "boxing"])
def test_converted(mocapd, check, clip):
    check(mocapd.convert(clip, "out.bvh", "--rate", 10))


def test_from_bva(mocapd, check):
    check(mocapd.convert(mocapd.convert(JUMPS, "out.bva", "--rate", 10, "--units", "in"), "out.bvh"))


def test_from_markers(mocapd, check):
    check(mocapd.convert(mocapd.file("markers.vpm", MARKERS), "out.bvh"))


def test_from_sparse_channels(mocapd, check):
    check(mocapd.convert(mocapd.file("sparse.bvh", SPARSE), "out.bvh", "--plain-names"))


def test_rendered(mocapd, check):
    items = [{"clip": JUMPS.name, "in": 1, "out": 3}, {"clip": BOXING.name, "in": 11, "out": 13}]
    stage = {"library": {"folders": [str(JUMPS.parent)]}, "characters": [{"name": "ada", "playlist": {"items": items}}]}
    mocapd("render", "--config", mocapd.file("stage.json", json.dumps(stage)), "out.bvh")
    check(mocapd.folder / "out.bvh")


if os.environ.get("MOCAPD_PEERS_CORPUS"):
    @pytest.mark.parametrize("clip", CORPUS, ids=[f"{path.parent.name}/{path.name}" for path in CORPUS])
    def test_corpus(mocapd, check, clip):
        check(mocapd.convert(clip, "out.bvh", "--plain-names"))
