"""Messages as the plain values of the JSON files: read by flatc's generated code, and written by flatc."""
import json
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import wire
from programs import ROOT

HERE = Path(__file__).parent
SCHEMA = ROOT / "schemas/stream.fbs"

ENUMS = {"format": "Format", "axes": "Axes", "channels": "Channel", "scale_meaning": "ScaleMeaning",
         "state": "PlayState", "code": "ErrorCode"}
STRUCTS = {"Vec3T": "xyz", "QuatT": "xyzw", "OriginT": "xz"}
QUATERNIONS = ("rotation", "quaternions", "world_rotations")
POSE_KEYS = ("world_positions", "world_rotations", "quaternions")  # Worked out, and not on the wire.


def split(data):
    messages = []
    while data:
        size = 4 + int.from_bytes(data[:4], "little")
        messages.append(data[:size])
        data = data[size:]
    return messages


def load(folder):
    """Each case's bytes and JSON, by name."""
    return {path.stem: (path.read_bytes(), json.loads(path.with_suffix(".json").read_text("utf-8")))
            for path in sorted((HERE / folder).glob("*.bin"))}


def on_the_wire(messages):
    return [{key: on_the_wire([value])[0] if key == "joined" else value
             for key, value in message.items() if key not in POSE_KEYS} for message in messages]


def with_show_time(message):
    """A frame that is older than show time has no such key, and must be read as having none."""
    if "joined" in message:
        return message | {"joined": with_show_time(message["joined"])}
    return {"show_time": None} | message if message["type"] == "Frame" else message


def _plain(value, key):
    if isinstance(value, (list, np.ndarray)):
        return [_plain(item, key) for item in (value.tolist() if isinstance(value, np.ndarray) else value)]
    if isinstance(value, bytes):
        return value.decode()
    if type(value).__name__ in STRUCTS:
        return [getattr(value, axis) for axis in STRUCTS[type(value).__name__]]
    if hasattr(value, "__dict__"):
        fields = {re.sub("[A-Z]", r"_\g<0>", name).lower(): field for name, field in vars(value).items()}
        return {"type" if name == "kind" else name: _plain(field, name) for name, field in fields.items()}
    if key in ENUMS:
        try:
            return wire.enum_name(ENUMS[key], value)
        except StopIteration:
            return value
    return str(value) if key in ("run_id", "cookie", "message_id") or key.endswith("_ns") else value


def read(messages):
    """Decodes size-prefixed messages, and joins their fragments."""
    results, pieces = [], {}
    for data in messages:
        envelope = wire._generated("Message").GetRootAs(data, 4)
        if envelope.BodyType() in vars(wire._generated("Body")).values():
            result = _plain(wire.decode(data), "")
        else:
            result = {"type": "Unknown", "run_id": str(envelope.RunId())}
        if result["type"] == "Fragment":
            held = pieces.setdefault(result["message_id"], {})
            held[result["index"]] = bytes(result.pop("bytes"))
            if len(held) == result["count"]:
                result["joined"], = read([b"".join(held[index] for index in sorted(held))])
        results.append(result)
    return results


def _for_flatc(value, key=""):
    if isinstance(value, dict):
        return {name: _for_flatc(field, name) for name, field in value.items()
                if field is not None and name not in POSE_KEYS}
    if key in ("offset", "end_site", "bone", "low", "high", "position", "rotation", "origin"):
        return dict(zip("xz" if key == "origin" else "xyzw", value))
    return [_for_flatc(item) for item in value] if isinstance(value, list) else value


def write(message, schema=None):
    """Encodes one message. `schema` is the text of another schema to write it with."""
    body = _for_flatc(message)
    document = {"body_type": body.pop("type"), "run_id": body.pop("run_id", 0), "body": body}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "schema.fbs").write_text(schema or SCHEMA.read_text())
        text = json.dumps(document, ensure_ascii=False).replace("NaN", "nan").replace("Infinity", "inf")
        Path(folder, "message.json").write_text(text, "utf-8")
        subprocess.run(["flatc", "--binary", "--size-prefixed", "schema.fbs", "message.json"], cwd=folder, check=True)
        return Path(folder, "message.bin").read_bytes()


def differences(actual, expected, tolerance, path="", key=""):
    """A line for each place where `actual` does not say what `expected` does. It may say more."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return [line for name, field in expected.items()
                for line in differences(actual.get(name, "nothing"), field, tolerance, f"{path}.{name}", name)]
    if isinstance(expected, list) and isinstance(actual, (list, tuple)) and len(actual) == len(expected):
        if key in QUATERNIONS and np.ndim(expected) == 1 and np.dot(actual, expected) < 0:
            actual = [-component for component in actual]
        return [line for index, pair in enumerate(zip(actual, expected))
                for line in differences(*pair, tolerance, f"{path}[{index}]", key)]
    is_near = isinstance(expected, float) and isinstance(actual, (int, float)) and abs(actual - expected) <= tolerance
    return [] if is_near or actual == expected else [f"{path} is {actual!r}, not {expected!r}"]
