"""Renders playlists with the real mocapd, and reads them back with none of its code."""
import json

import numpy as np
from scipy.spatial.transform import Rotation

from gltf import Gltf
from programs import run


class Shown:
    """What a rendered .glb file shows at each of its frames, in metres."""

    def __init__(self, path):
        self.model = Gltf.read(path)
        self.nodes = dict(zip(self.model.joint_names, self.model.joints))
        self.worlds = self.model.worlds(self.model.times)

    def __getitem__(self, joint):
        return self.worlds[:, self.nodes[joint], :3, 3]

    def joints(self):
        """frame, joint, xyz"""
        return self.worlds[:, self.model.joints][..., :3, 3]

    def skin(self):
        """frame, vertex, xyz"""
        return self.model.skinned(worlds=self.worlds)

    def turn(self, joint):
        """How the joint is turned in the world, from how it is at rest."""
        node = self.nodes[joint]
        return Rotation.from_matrix(self.worlds[:, node, :3, :3] @ np.linalg.inv(self.model.worlds()[0, node, :3, :3]))

    def bend(self, first, middle, last):
        """The angle at the middle joint, in degrees from straight."""
        return degrees_between(self[middle] - self[first], self[last] - self[middle])


def degrees_between(a, b):
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(axis=-1)))


def bearing(vector):
    """Degrees from +Z towards +X."""
    return np.degrees(np.arctan2(vector[..., 0], vector[..., 2]))


class Studio:
    def __init__(self, folder):
        self.folder = folder
        (folder / "clips").mkdir(exist_ok=True)

    def add(self, file_name, content):
        """Puts text, bytes or a link to another file in the library, and gives the clip's name."""
        path = self.folder / "clips" / file_name
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        else:
            path.symlink_to(content)
        return path.stem

    def path(self, clip):
        return next((self.folder / "clips").glob(clip + ".*"))

    def info(self, clip, *options):
        return json.loads(run("mocapd", "info", self.path(clip), "--json", *options).stdout)

    def stage(self, items, rig=None, rate=60, loop=False, **character):
        items = [{"clip": items}] if isinstance(items, str) else items
        character |= {"name": "ada", "rig": rig, "playlist": {"items": items, "loop": loop}}
        stage = {"tick_rate": rate, "library": {"folders": ["clips"], "follow_links": True}, "characters": [character]}
        (self.folder / "stage.json").write_text(json.dumps(stage))
        return self.folder / "stage.json"

    def render(self, items, seconds=None, **options):
        """`items` may be the name of one clip. With `seconds`, they loop for that long."""
        stage = self.stage(items, loop=seconds is not None, **options)
        length = ("--seconds", seconds + 0.02) if seconds else ()
        self.log = run("mocapd", "render", "--config", stage, self.folder / "out.glb", *length).stderr
        return Shown(self.folder / "out.glb")
