"""One model, and the files that gltfpack and Draco made of it. To write those again, with Debian's gltfpack and draco:
PYTHONPATH=../e2e python3 packed.py
"""
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree

from figures import morphing_tube
from gltf_builder import Builder

PACKED = Path(__file__).with_name("packed_files")
GLTFPACK = ["gltfpack", "-kn", "-ke", "-af", "10"]
COMMANDS = {"quantized.glb": GLTFPACK, "meshopt.glb": [*GLTFPACK, "-c"], "meshopt_filters.glb": [*GLTFPACK, "-cc"],
            "meshopt_floats.glb": [*GLTFPACK, "-c", "-noq"]}


def original():
    """A skinned tube with normals, a texture, morph targets and animation."""
    model = morphing_tube(rings=3)
    primitive, = model.json["meshes"][0]["primitives"]
    outwards = model.parsed().attribute(primitive, "POSITION") * [1, 0, 1]
    primitive["attributes"]["NORMAL"] = model.accessor(outwards / np.linalg.norm(outwards, axis=1, keepdims=True))
    return model


def with_draco(folder):
    """Draco's transcoder refuses morph targets, so they are added afterwards, in the order of the decoded vertices."""
    model, whole = original(), original().parsed()
    del model.json["meshes"][0]["primitives"][0]["targets"], model.json["meshes"][0]["extras"]
    del model.json["animations"][0]["channels"][-1], model.json["animations"][0]["samplers"][-1]
    (folder / "plain.glb").write_bytes(model.glb())
    subprocess.run(["draco_transcoder", "-i", "plain.glb", "-o", "draco.glb", "-qp", "16"], cwd=folder, check=True)
    model = Builder.read(folder / "draco.glb")
    (folder / "mesh.drc").write_bytes(model.parsed().view(draco_of(model)["bufferView"]))
    subprocess.run(["draco_decoder", "-i", "mesh.drc", "-o", "mesh.ply"], cwd=folder, check=True)
    rows = (folder / "mesh.ply").read_bytes().split(b"end_header\n")[1]
    points = whole.attribute(whole.primitives[0], "POSITION")
    order = cKDTree(points).query(np.frombuffer(rows, "<f4", 6 * len(points)).reshape(-1, 6)[:, :3])[1]
    curves = whole.curves(whole.times)
    for name, target in zip(curves, whole.primitives[0]["targets"]):
        model.morph("Body", name, whole.accessor(target["POSITION"])[order])
    return model.keys("Body", "weights", whole.times, np.transpose(list(curves.values())).ravel())


def draco_of(model):
    return model.json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "original.glb")
        source.write_bytes(original().glb())
        for name, command in COMMANDS.items():
            subprocess.run([*command, "-i", source, "-o", PACKED / name], check=True)
        (PACKED / "draco.glb").write_bytes(with_draco(Path(scratch)).glb())
