"""A glTF avatar as Unreal imports it, worked out with none of mocapd's code."""
import numpy as np
from scipy.spatial.transform import Rotation

from gltf import Gltf

IMPORT = np.array([[1, 0, 0], [0, 0, 1], [0, 1, 0]])  # Unreal's importer swaps Y and Z, so an avatar faces +Y.
FORWARD = IMPORT @ [0, 0, 1]


def imported(positions):
    """From glTF's metres, which are also the server's, to centimetres in component space."""
    return 100 * np.asarray(positions) @ IMPORT.T


class SkeletalMesh:
    """A pose has each bone's position and `Rotation` in component space, by name."""

    def __init__(self, path):
        model = Gltf.read(path)
        names = dict(zip(model.joints, model.joint_names))
        self.parents = {names[joint]: names.get(model.parents.get(joint)) for joint in model.joints}
        self.reference = {}
        for name, world in zip(model.joint_names, model.worlds()[0, model.joints]):
            axes = world[:3, :3] / np.linalg.norm(world[:3, :3], axis=0)
            self.reference[name] = imported(world[:3, 3]), Rotation.from_matrix(IMPORT @ axes @ IMPORT.T)

    def turned(self, rotations):
        """The pose in which some bones have these rotations. Every bone stays where its parent carries it."""
        pose = {}

        def place(bone):
            if bone not in pose:
                position, rotation = self.reference[bone]
                if parent := self.parents[bone]:
                    origin, turn = place(parent)[0], self.turn_of(pose, parent)
                    position, rotation = origin + turn.apply(position - self.reference[parent][0]), turn * rotation
                pose[bone] = position, rotations.get(bone, rotation)
            return pose[bone]

        return {bone: place(bone) for bone in self.parents}

    def turn_of(self, pose, bone):
        """How a bone is turned from the reference pose."""
        return pose[bone][1] * self.reference[bone][1].inv()
