"""Runs mocapd's offline commands in a test's own folder, and finds the real files."""
import functools
import json
import re
from pathlib import Path

import numpy as np
import pytest

from gltf import Gltf
from programs import BIN, ROOT, run

ASSIMP = Path("/usr/share/assimp/models")  # From Debian's assimp-testmodels.
JUMPS, BOXING = ASSIMP / "BVH/01_01.bvh", ASSIMP / "BVH/Boxing_Toes.bvh"

# Files that may not be redistributed, and a reader for them, in a folder beside the checkout.
SHARED = ROOT.parent / "shared"
CORPUS = sorted(path for path in SHARED.glob("corpus/**/*") if path.suffix.lower() in (".bvh", ".bva", ".vpm"))
VICK = {layout: SHARED / f"corpus/gtf/vick-{name}.gtf"
        for layout, name in (("skinned", "skinned"), ("textured", "textured"), ("bare", "mesh"))}

needs_corpus = pytest.mark.skipif(not SHARED.is_dir(), reason="there is no corpus in ../shared")


def short_name(path):
    return f"{path.parent.name}/{path.name}"


class Workshop:
    def __init__(self, folder):
        self.folder = folder

    def file(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def info(self, clip, *options):
        return json.loads(run("mocapd", "info", clip, "--json", *options).stdout)

    def joint_names(self, clip):
        return [joint["name"] for joint in self.info(clip)["joints"]]

    def convert(self, clip, name, *options):
        self.log = run("mocapd", "convert", clip, self.folder / name, *options).stderr
        return self.folder / name

    def export(self, clip, *options):
        return Gltf.read(self.convert(clip, "export.glb", *options))

    def render(self, name, character, folders=("clips",), options=(), **settings):
        """`settings` are those of the library's clips."""
        stage = {"library": {"folders": list(map(str, folders)), "clips": settings}, "characters": [character]}
        config = self.file("render.json", json.dumps(stage))
        self.log = run("mocapd", "render", "--config", config, self.folder / name, *options).stderr
        return self.folder / name

    def positions(self, clip, *options):
        """The path of each joint by name, as mocapd reads the clip."""
        table = np.loadtxt(self.convert(clip, "positions.csv", "--csv", "positions", *options),
                           delimiter=",", skiprows=1, ndmin=2)
        return dict(zip(self.joint_names(clip), table[:, 2:].reshape(len(table), -1, 3).swapaxes(0, 1), strict=True))

    def refusal(self, clip, *options):
        """The error, which must name the file, and with so little memory that no false count can be allocated."""
        message = run("mocapd", "convert", clip, self.folder / "refused.glb", *options, status=1,
                      env={"ASAN_OPTIONS": "max_allocation_size_mb=256"}, launcher=memory_limit()).stderr
        assert clip.name in message and "bad_alloc" not in message and not (self.folder / "refused.glb").exists()
        return message

    def refused_byte(self, clip):
        message = self.refusal(clip)
        found = re.search(r"byte (\d+)", message)
        assert found, message
        return int(found[1])


@functools.cache
def memory_limit():
    """A sanitizer reserves terabytes as it starts, so it is limited by its own option instead."""
    sanitized = re.search(rb"__[at]san_init", (BIN / "mocapd").read_bytes())
    return () if sanitized else ("prlimit", f"--data={256 << 20}")
