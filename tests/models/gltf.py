"""Reads, animates and skins .glb files, from the glTF 2.0 specification alone."""
import json
import struct

import numpy as np
from scipy.spatial.transform import Rotation

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
DEFAULTS = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


def slerp(first, second, shares):
    start = Rotation.from_quat(first)
    return (start * Rotation.from_rotvec((start.inv() * Rotation.from_quat(second)).as_rotvec() * shares)).as_quat()


def sample(keys, values, interpolation, times, is_rotation):
    if len(keys) == 1:
        return np.tile(values[len(values) // 2], (len(times), 1))
    if interpolation == "STEP":
        return values[np.maximum(np.searchsorted(keys, times + 1e-6) - 1, 0)]
    key = np.clip(np.searchsorted(keys, times) - 1, 0, len(keys) - 2)
    span = np.diff(keys)[key, None]
    t = np.clip((times - keys[key])[:, None] / span, 0, 1)
    if interpolation == "CUBICSPLINE":
        arriving, points, leaving = values[0::3], values[1::3], values[2::3]
        return ((2 * t**3 - 3 * t**2 + 1) * points[key] + (t**3 - 2 * t**2 + t) * span * leaving[key]
                + (3 * t**2 - 2 * t**3) * points[key + 1] + (t**3 - t**2) * span * arriving[key + 1])
    if is_rotation:
        return slerp(values[key], values[key + 1], t)
    return values[key] * (1 - t) + values[key + 1] * t


class Gltf:
    def __init__(self, data):
        magic, version, size, json_size, kind = struct.unpack_from("<4sIII4s", data)
        assert (magic, version, size, kind) == (b"glTF", 2, len(data), b"JSON")
        self.json, self.buffer = json.loads(data[20:20 + json_size]), data[28 + json_size:]
        self.nodes = self.json["nodes"]
        self.parents = {child: index for index, node in enumerate(self.nodes) for child in node.get("children", [])}

    @classmethod
    def read(cls, path):
        return cls(path.read_bytes())

    @property
    def joints(self):
        return self.json["skins"][0]["joints"]

    @property
    def joint_names(self):
        return [self.nodes[joint]["name"] for joint in self.joints]

    @property
    def primitives(self):
        return [primitive for mesh in self.json["meshes"] for primitive in mesh["primitives"]]

    @property
    def times(self):
        """Those of the first animation's keys."""
        inputs = {sampler["input"] for sampler in self.json["animations"][0]["samplers"]}
        return np.unique(np.concatenate([self.accessor(index) for index in inputs]))

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.buffer[view.get("byteOffset", 0):][:view["byteLength"]]

    def _elements(self, place, component, count, width):
        kind = np.dtype(COMPONENTS[component])
        stride = self.json["bufferViews"][place["bufferView"]].get("byteStride", kind.itemsize * width)
        return np.ndarray((count, width), kind, self.view(place["bufferView"]), place.get("byteOffset", 0),
                          (stride, kind.itemsize))

    def accessor(self, index):
        accessor = self.json["accessors"][index]
        component, count, width = accessor["componentType"], accessor["count"], WIDTHS[accessor["type"]]
        values = np.zeros((count, width))
        if "bufferView" in accessor:
            values[:] = self._elements(accessor, component, count, width)
        if sparse := accessor.get("sparse"):
            rows = self._elements(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)[:, 0]
            values[rows] = self._elements(sparse["values"], component, sparse["count"], width)
        if accessor.get("normalized"):
            values = np.maximum(values / np.iinfo(COMPONENTS[component]).max, -1)
        return values

    def attribute(self, primitive, name):
        return self.accessor(primitive["attributes"][name])

    def triangles(self, primitive):
        return self.accessor(primitive["indices"]).astype(int).reshape(-1, 3)

    def texture(self, primitive):
        """The file of a primitive's base colour texture, or None."""
        material = self.json["materials"][primitive["material"]]
        if texture := material.get("pbrMetallicRoughness", {}).get("baseColorTexture"):
            return self.view(self.json["images"][self.json["textures"][texture["index"]]["source"]]["bufferView"])

    def weights(self, primitive):
        """vertex, joint"""
        attributes = primitive["attributes"]
        result = np.zeros((self.json["accessors"][attributes["POSITION"]]["count"], len(self.joints)))
        for number in range(sum(name.startswith("WEIGHTS_") for name in attributes)):
            joints = self.attribute(primitive, f"JOINTS_{number}").astype(int)
            np.add.at(result, (np.arange(len(result))[:, None], joints), self.attribute(primitive, f"WEIGHTS_{number}"))
        return result

    def sampled(self, times=None, animation=0):
        """The values of each channel at these times, by its node and path."""
        result = {}
        for channel in self.json["animations"][animation]["channels"] if times is not None else []:
            sampler, target = self.json["animations"][animation]["samplers"][channel["sampler"]], channel["target"]
            keys, interpolation = self.accessor(sampler["input"])[:, 0], sampler.get("interpolation", "LINEAR")
            rows = len(keys) * (3 if interpolation == "CUBICSPLINE" else 1)
            values = self.accessor(sampler["output"]).reshape(rows, -1)
            result[target["node"], target["path"]] = sample(keys, values, interpolation, np.asarray(times, float),
                                                            target["path"] == "rotation")
        return result

    def morph_weights(self, index, times=None):
        """time, target: those of one node's mesh."""
        node = self.nodes[index]
        mesh = self.json["meshes"][node["mesh"]]
        rest = node.get("weights", mesh.get("weights", [0] * len(mesh["primitives"][0].get("targets", []))))
        if not rest or times is None:
            return np.array([rest], float)
        return self.sampled(times).get((index, "weights"), np.tile(rest, (len(times), 1)))

    def curves(self, times=None):
        """The weight of each morph target over time, by name."""
        result = {}
        for index, node in enumerate(self.nodes):
            if names := "mesh" in node and self.json["meshes"][node["mesh"]].get("extras", {}).get("targetNames"):
                result |= zip(names, self.morph_weights(index, times).T, strict=True)
        return result

    def morphed(self, index, primitive, times=None):
        """time, vertex, xyz: a primitive of one node's mesh, before it is skinned."""
        points = self.attribute(primitive, "POSITION")[None]
        for target, weights in zip(primitive.get("targets", []), self.morph_weights(index, times).T, strict=True):
            points = points + weights[:, None, None] * self.accessor(target["POSITION"])
        return points

    def worlds(self, times=None, animation=0):
        """time, node, 4, 4. With no times, it is the default pose."""
        count = 1 if times is None else len(times)
        tracks = [{path: np.tile(node.get(path, value), (count, 1)) for path, value in DEFAULTS.items()}
                  for node in self.nodes]
        for (index, path), values in self.sampled(times, animation).items():
            tracks[index][path] = values
        result = np.tile(np.eye(4), (count, len(self.nodes), 1, 1))
        waiting = [index for index in range(len(self.nodes)) if index not in self.parents]
        for index in waiting:
            node, track, local = self.nodes[index], tracks[index], result[:, index]
            local[:, :3, :3] = Rotation.from_quat(track["rotation"]).as_matrix() * track["scale"][:, None]
            local[:, :3, 3] = track["translation"]
            if "matrix" in node:
                local[:] = np.reshape(node["matrix"], (4, 4)).T
            if index in self.parents:
                local[:] = result[:, self.parents[index]] @ local
            waiting += node.get("children", [])
        return result

    def positions(self, times=None, animation=0):
        """The path of each node by name."""
        paths = self.worlds(times, animation)[..., :3, 3].swapaxes(0, 1)
        result = {node.get("name"): path for node, path in zip(self.nodes, paths)}
        joints = self.joints if "skins" in self.json else []
        return result | {self.nodes[joint].get("name"): paths[joint] for joint in joints}  # A mesh may share a name.

    def skinned(self, times=None, worlds=None):
        """time, vertex, xyz: every mesh, in the order of the nodes."""
        worlds = self.worlds(times) if worlds is None else worlds
        parts = []
        for index, node in enumerate(self.nodes):
            for primitive in self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []:
                points = np.insert(self.morphed(index, primitive, times), 3, 1, axis=2)
                if "skin" in node:
                    moves = (worlds[:, self.joints] @ self.inverse_binds()).reshape(len(worlds), -1, 16)
                    blended = (self.weights(primitive) @ moves).reshape(len(worlds), -1, 4, 4)
                else:
                    blended = worlds[:, [index]]
                parts.append((blended @ points[..., None])[..., :3, 0])
        return np.concatenate(parts, axis=1)

    def inverse_binds(self):
        index = self.json["skins"][0].get("inverseBindMatrices")
        return np.eye(4) if index is None else self.accessor(index).reshape(-1, 4, 4).swapaxes(1, 2)
