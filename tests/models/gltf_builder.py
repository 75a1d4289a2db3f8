"""Writes glTF files, sound or not."""
import base64
import json
import struct

import numpy as np

from gltf import COMPONENTS, WIDTHS, Gltf

COMPONENT_CODES = {np.dtype(kind): code for code, kind in COMPONENTS.items()}
TYPES = {width: name for name, width in WIDTHS.items()}


class Builder:
    def __init__(self):
        self.json, self.buffer = {"asset": {"version": "2.0"}}, bytearray()

    @classmethod
    def read(cls, path):
        """A .glb file, to add to or to damage."""
        model, parsed = cls(), Gltf.read(path)
        model.json, model.buffer = parsed.json, bytearray(parsed.buffer)
        if len(model.json["buffers"]) == 1:
            del model.json["buffers"]
        return model

    def add(self, table, **entry):
        self.json.setdefault(table, []).append(entry)
        return len(self.json[table]) - 1

    def view(self, data, **fields):
        start = len(self.buffer)
        self.buffer += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=start, byteLength=len(data), **fields)

    def accessor(self, values, kind="<f4", normalized=False, sparse=False, gap=0):
        """`sparse` stores only the rows that are not zero. `gap` is the bytes to leave before each row."""
        rows = np.reshape(values, (len(values), -1))
        rows = (np.round(rows * np.iinfo(kind).max) if normalized else rows).astype(kind)
        entry = {"componentType": COMPONENT_CODES[rows.dtype], "count": len(rows), "type": TYPES[rows.shape[1]]}
        if normalized:
            entry["normalized"] = True
        elif rows.shape[1] in (1, 3):
            entry |= {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        if sparse:
            chosen = np.flatnonzero(rows.any(axis=1))
            indices = {"bufferView": self.view(chosen.astype("<u2").tobytes()), "componentType": 5123}
            entry["sparse"] = {"count": len(chosen), "indices": indices,
                               "values": {"bufferView": self.view(rows[chosen].tobytes())}}
        elif gap:
            spread = b"".join(b"\xff" * gap + row.tobytes() for row in rows)
            entry |= {"bufferView": self.view(spread, byteStride=gap + rows[0].nbytes), "byteOffset": gap}
        else:
            entry["bufferView"] = self.view(rows.tobytes())
        return self.add("accessors", **entry)

    def start_of(self, accessor):
        """Its first byte in the buffer."""
        return self.json["bufferViews"][self.json["accessors"][accessor]["bufferView"]]["byteOffset"]

    def node(self, name, parent=None, **fields):
        index = self.add("nodes", name=name, **fields)
        if parent is not None:
            self.named(parent).setdefault("children", []).append(index)
        return index

    def index(self, name):
        return [node.get("name") for node in self.json["nodes"]].index(name)

    def named(self, name):
        return self.json["nodes"][self.index(name)]

    def animation(self, **fields):
        self.add("animations", channels=[], samplers=[], **fields)

    def keys(self, node, path, times, values, interpolation="LINEAR", **storage):
        """Adds a channel to the latest animation."""
        if "animations" not in self.json:
            self.animation()
        animation = self.json["animations"][-1]
        animation["channels"].append({"sampler": len(animation["samplers"]),
                                      "target": {"node": self.index(node), "path": path}})
        animation["samplers"].append({"input": self.accessor(times), "output": self.accessor(values, **storage),
                                      "interpolation": interpolation})
        return self

    def skin(self, names):
        """Binds these joints as they stand now."""
        joints = [self.index(name) for name in names]
        inverses = np.linalg.inv(self.parsed().worlds()[0, joints])
        return self.add("skins", joints=joints, inverseBindMatrices=self.accessor(inverses.swapaxes(1, 2)))

    def morph(self, node, name, shifts, **storage):
        """Adds a morph target to a node's mesh. With no name, the mesh gets no list of names."""
        mesh = self.json["meshes"][self.named(node)["mesh"]]
        for primitive in mesh["primitives"]:
            primitive.setdefault("targets", []).append({"POSITION": self.accessor(shifts, **storage)})
        if name is not None:
            mesh.setdefault("extras", {}).setdefault("targetNames", []).append(name)
        return self

    def extend(self, holder, name, **fields):
        """Gives an extension to the file's JSON, or to any object in it."""
        holder.setdefault("extensions", {})[name] = fields
        self.json["extensionsUsed"] = sorted({name, *self.json.get("extensionsUsed", [])})
        return self

    def material(self, **image):
        texture = self.add("textures", source=self.add("images", **image))
        return self.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})

    def _text(self, **buffer):
        children = {child for node in self.json["nodes"] for child in node.get("children", [])}
        roots = [index for index in range(len(self.json["nodes"])) if index not in children]
        defaults = {"scene": 0, "scenes": [{"nodes": roots}], "buffers": [{"byteLength": len(self.buffer)} | buffer]}
        return json.dumps(defaults | self.json, separators=(",", ":")).encode()

    def gltf(self, uri=None):
        """With no `uri` for the buffer, the file holds it."""
        return self._text(uri=uri or "data:application/octet-stream;base64," + base64.b64encode(self.buffer).decode())

    def glb(self):
        text = self._text()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.buffer), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.buffer)) + chunks + self.buffer

    def parsed(self):
        return Gltf(self.glb())
