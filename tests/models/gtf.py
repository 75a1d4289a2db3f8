"""Reads, writes and skins GTF files, from the description in docs/models.md alone."""
import io
import struct
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

LAYOUTS = ("skinned", "textured", "bare")


@dataclass
class Mesh:
    vertices: np.ndarray  # vertex, xyz
    indices: np.ndarray
    textures: list = field(default_factory=list)  # Names, as bytes.
    uvs: np.ndarray = field(default_factory=lambda: np.zeros((0, 3)))  # u, v, texture
    uv_indices: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    weights: list = None  # For each vertex, rows of bone and weight.
    rate: int = 0
    poses: np.ndarray = None  # frame, bone, translation and quaternion

    def skinned(self, frame):
        if self.weights is None:
            return self.vertices
        pose = self.poses[frame]
        moved = self.vertices @ Rotation.from_quat(pose[:, 3:]).as_matrix().swapaxes(1, 2) + pose[:, None, :3]
        shares = np.zeros(moved.shape[:2])
        for vertex, pairs in enumerate(self.weights):
            for bone, weight in pairs:
                shares[int(bone), vertex] += weight
        return np.einsum("bv,bvx->vx", shares, moved)


def skinned(meshes, frames):
    """frame, vertex, xyz"""
    return np.array([np.vstack([mesh.skinned(frame) for mesh in meshes]) for frame in frames])


def write_marked(meshes, layout="skinned"):
    """The file, and the byte at which each named part of its last mesh starts."""
    data, marks = bytearray(b"GT3D" + struct.pack("<fi", 1, len(meshes))), {"meshes": 8}

    def put(name, values, kind):
        marks[name] = len(data)
        data.extend(np.asarray(values, kind).tobytes())

    def put_list(name, values, kind):
        put(f"{name} count", len(values), "<i4")
        put(name, values, kind)

    for mesh in meshes:
        if layout != "bare":
            put_list("textures", mesh.textures, "S25")
        put_list("vertices", mesh.vertices, "<f4")
        put_list("indices", mesh.indices, "<i4")
        if layout != "bare":
            put_list("uvs", mesh.uvs, "<f4")
            put_list("uv indices", mesh.uv_indices, "<i4")
        if layout == "skinned":
            put("has skin", mesh.weights is not None, "u1")
        if layout == "skinned" and mesh.weights is not None:
            for pairs in mesh.weights:
                put_list("weights", pairs, "<f4")
            put("bones", mesh.poses.shape[1], "<i4")
            put("rate", mesh.rate, "<i4")
            put("frames", len(mesh.poses), "<i4")
            put("poses", mesh.poses, "<f4")
    return bytes(data), marks


def write(meshes, layout="skinned"):
    return write_marked(meshes, layout)[0]


def read(path, layout="skinned"):
    file = io.BytesIO(path.read_bytes())

    def take(kind, *shape):
        return np.frombuffer(file.read(np.dtype(kind).itemsize * int(np.prod(shape))), kind).reshape(shape).copy()

    def take_list(kind, *shape):
        return take(kind, int(take("<i4")), *shape)

    assert file.read(4) == b"GT3D" and take("<f4") == 1
    meshes = []
    for _ in range(take("<i4")):
        textures = [name.split(b"\0")[0] for name in take_list("S25")] if layout != "bare" else []
        mesh = Mesh(take_list("<f4", 3), take_list("<i4"), textures)
        if layout != "bare":
            mesh.uvs, mesh.uv_indices = take_list("<f4", 3), take_list("<i4")
        if layout == "skinned" and take("u1"):
            mesh.weights = [take_list("<f4", 2) for _ in mesh.vertices]
            bones, mesh.rate, frames = take("<i4", 3)
            mesh.poses = take("<f4", frames, bones, 7)
        meshes.append(mesh)
    assert not file.read()
    return meshes
