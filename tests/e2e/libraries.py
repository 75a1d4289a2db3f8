"""Files for the library of a running server, and what it lists and shows of them."""
import base64
import json

import numpy as np

from clips import crane_pose
from poses import assert_near, names_of, positions_of
from programs import wait_until


def replace(stage, name, text):
    (stage.folder / "new").write_text(text)
    (stage.folder / "new").replace(stage.folder / "clips" / name)


def bare_joints(pairs):
    """The names and offsets of joints that are 0.5 m to either side of their parent."""
    return [(f"{side}Pin{pair}", [x, 0, 0]) for pair in range(pairs) for side, x in (("Left", 0.5), ("Right", -0.5))]


def gltf(takes, pairs=1, keys=2):
    """A base 1 m up with bare joints. In each take it goes 2 m along Z in so many seconds."""
    shares = np.linspace(0, 1, keys)
    arrays = [np.outer(shares, [0, 0, 2]) + [0, 1, 0], *(end * shares for end in takes.values())]
    data = b"".join(array.astype("<f4").tobytes() for array in arrays)
    accessors = [{"type": "VEC3"}] + [{"type": "SCALAR", "byteOffset": keys * (12 + 4 * take), "min": [0], "max": [end]}
                                      for take, end in enumerate(takes.values())]
    joints = list(range(2 * pairs + 1))
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "skins": [{"joints": joints}],
        "nodes": [{"name": "Base", "children": joints[1:]},
                  *({"name": name, "translation": offset} for name, offset in bare_joints(pairs))],
        "animations": [{"name": name, "samplers": [{"input": index + 1, "output": 0}],
                        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}
                       for index, name in enumerate(takes)],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": keys} | accessor for accessor in accessors],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}]})


def whole_list(stage):
    return wait_until(lambda: not (answer := stage.control.call("clip.list"))["pending"] and answer, "the whole list")


def listed(stage, field):
    """One field of each clip, by its name."""
    return {clip["name"]: clip[field] for clip in whole_list(stage)["clips"]}


def skipped(stage):
    return {entry["file"]: entry["error"] for entry in whole_list(stage)["skipped"]}


def names(stage):
    return set(listed(stage, "file"))


def assert_shows(stage, lift):
    frame = stage.frame_after_blend(stage.watch())
    assert names_of(frame.description) == ["Base", "Boom", "Hook"]
    assert_near(positions_of(frame), crane_pose(lift=lift))
