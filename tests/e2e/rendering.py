"""Renders a playlist with the real mocapd, and gives the path of each humanoid bone."""
import functools
import json
from dataclasses import dataclass

import numpy as np

from programs import run

RATE = 60
STANDARD_LEG = 0.85  # Metres. Feet are measured as if on a leg of this length.


@dataclass
class Rendering:
    joints: np.ndarray  # frame, joint, xyz
    bones: dict  # The index of each humanoid bone's joint.

    def __getitem__(self, bone):
        return self.joints[:, self.bones[bone]]

    def direction(self, start, end):
        bone = self[end] - self[start]
        return bone / np.linalg.norm(bone, axis=1, keepdims=True)

    def to_standard_size(self):
        hip, knee, ankle = (self[bone][0] for bone in ("LeftUpperLeg", "LeftLowerLeg", "LeftFoot"))
        leg = np.linalg.norm(knee - hip) + np.linalg.norm(ankle - knee)
        return Rendering(self.joints * STANDARD_LEG / leg, self.bones)


@functools.cache
def info(path):
    return json.loads(run("mocapd", "info", path, "--json").stdout)


def write_stage(folder, rig, items):
    """Each item's `clip` is the path of a file, as is `rig`."""
    library = folder / f"clips{len(list(folder.iterdir()))}"
    library.mkdir()
    for path in {rig, *(item["clip"] for item in items)}:
        (library / path.name).symlink_to(path)
    playlist = {"items": [item | {"clip": item["clip"].name} for item in items]}
    stage = {"tick_rate": RATE, "library": {"folders": [library.name], "follow_links": True},
             "characters": [{"name": "ada", "rig": rig.name, "playlist": playlist}]}
    (folder / "stage.json").write_text(json.dumps(stage))
    return folder / "stage.json"


def render(folder, rig, items):
    run("mocapd", "render", "--config", write_stage(folder, rig, items), folder / "out.csv", "--csv", "positions")
    table = np.loadtxt(folder / "out.csv", delimiter=",", skiprows=1, ndmin=2)
    names = [joint["name"] for joint in info(rig)["joints"]]
    bones = {bone: names.index(joint) for bone, joint in info(rig)["humanoid"]["map"].items()}
    return Rendering(table[:, 2:].reshape(len(table), -1, 3), bones)


def ground_steps(path):
    """How far a point goes along the ground from each frame to the next."""
    return np.linalg.norm(np.diff(path[:, ::2], axis=0), axis=1)


def planted(path, standing):
    """For each step: whether the point is slower than 0.3 m/s and within 6 cm of where it stands."""
    return (ground_steps(path) < 0.3 / RATE) & (path[1:, 1] < standing + 0.06)


def degrees_between(a, b):
    return np.degrees(np.arccos(np.clip((a * b).sum(axis=1), -1, 1)))
