"""A skinned triangle with morph targets, which gives a real server's character some curves."""
import numpy as np

from gltf_builder import Builder
from stages import character, cut

NAMES = ["jawOpen", "笑い"]
SECONDS = 100


def weights(time, names=NAMES):
    """By name, at `time` seconds, when the root is as many metres along +Z. Each curve has a slope of its own."""
    return {name: 0.25 + (-1) ** index * time / (4 + index) for index, name in enumerate(names)}


def _glb(names):
    file = Builder()
    file.node("Base")
    file.node("Boom", "Base", translation=[0, 1, 0])
    corners = np.eye(3)
    attributes = {"POSITION": file.accessor(corners), "JOINTS_0": file.accessor([[1, 0, 0, 0]] * 3, "u1"),
                  "WEIGHTS_0": file.accessor([[1, 0, 0, 0]] * 3)}
    primitive = {"attributes": attributes, "targets": [{"POSITION": file.accessor(corners / 10)} for _ in names]}
    mesh = file.add("meshes", primitives=[primitive], extras={"targetNames": names})
    file.node("Face", mesh=mesh, skin=file.skin(["Base", "Boom"]))
    times = np.arange(SECONDS + 1.0)
    file.keys("Base", "translation", times, np.outer(times, [0, 0, 1]))
    file.keys("Face", "weights", times, [weight for time in times for weight in weights(time, names).values()])
    return file.glb()


def character_on(stage, names=NAMES, **fields):
    """Puts the clip in the stage's library, and gives a character that plays it."""
    (stage.folder / "clips/face.glb").write_bytes(_glb(names))
    return character(cut("face"), **fields)
