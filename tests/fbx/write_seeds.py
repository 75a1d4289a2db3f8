"""Writes the fuzzer's FBX seeds: PYTHONPATH=../e2e:../models python3 write_seeds.py"""
import struct

from fbx_scene import arm, raising
from programs import ROOT

FOOTER = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")
END = bytes(13)


def value_bytes(value):
    if isinstance(value, bytes):
        return b"S" + struct.pack("<I", len(value)) + value
    if isinstance(value, list):
        return b"i" + struct.pack(f"<3I{len(value)}i", len(value), 0, 4 * len(value), *value)
    return b"L" + struct.pack("<q", value) if isinstance(value, int) else b"D" + struct.pack("<d", value)


def record_bytes(start, name, values, *children):
    packed = b"".join(map(value_bytes, values))
    body = bytes([len(name)]) + name + packed
    for child in children:
        body += record_bytes(start + 12 + len(body), *child)
    body += END if children else b""
    return struct.pack("<3I", start + 12 + len(body), len(values), len(packed)) + body


def binary_file(*records):
    data = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    for record in records:
        data += record_bytes(len(data), *record)
    return data + END + FOOTER


def with_property(name, *values):
    return b"Properties70", [], (b"P", [name, b"", b"", b"", *values])


binary = binary_file(
    (b"GlobalSettings", [], with_property(b"TimeMode", 6)),
    (b"Objects", [],
     (b"Model", [1, b"Hips\0\1Model", b"LimbNode"], with_property(b"PreRotation", 0.0, 90.0, 0.0)),
     (b"AnimationStack", [2, b"Walk\0\1AnimStack", b""], with_property(b"LocalStop", 46186158000)),
     (b"AnimationLayer", [3, b"Base\0\1AnimLayer", b""]),
     (b"AnimationCurveNode", [4, b"T\0\1AnimCurveNode", b""]),
     (b"AnimationCurve", [5, b"\0\1AnimCurve", b""], (b"KeyTime", [[0, 1]]), (b"KeyAttrFlags", [[8]]))),
    (b"Connections", [], (b"C", [b"OO", 3, 2]), (b"C", [b"OO", 4, 3]), (b"C", [b"OP", 4, 1, b"Lcl Translation"]),
     (b"C", [b"OP", 5, 4, b"d|X"])))

folder = ROOT / "tests/fuzz/seeds/fbx"
folder.mkdir(exist_ok=True)
(folder / "text.fbx").write_text(raising(arm(PreRotation=(0, 90, 0))).text())
(folder / "binary.fbx").write_bytes(binary)
