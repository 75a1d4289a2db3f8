"""Encodes and decodes stream messages, with the code that flatc generates from the schema."""
import importlib
import subprocess
import sys

import flatbuffers

from programs import ROOT

IDENTIFIER = b"MCPD"


def generate(folder):
    subprocess.run(["flatc", "--python", "--gen-object-api", "-o", folder, ROOT / "schemas/stream.fbs"], check=True)
    sys.path.insert(0, str(folder))


def _generated(name, suffix=""):
    return getattr(importlib.import_module(f"mocapd.wire.{name}"), name + suffix)


def enum_value(enum, name):
    return getattr(_generated(enum), name)


def enum_name(enum, value):
    return next(name for name, known in vars(_generated(enum)).items() if known == value and name[0] != "_")


def table(kind, **fields):
    result = _generated(kind, "T")()
    assert fields.keys() <= vars(result).keys()
    vars(result).update(fields)
    return result


def encode(kind, body_type=None, **fields):
    """A size-prefixed message. `body_type` labels its body as something else."""
    message = table("Message", bodyType=body_type or enum_value("Body", kind), body=table(kind, **fields))
    builder = flatbuffers.Builder(256)
    builder.FinishSizePrefixed(message.Pack(builder), IDENTIFIER)
    return bytes(builder.Output())


def decode(data):
    """The body of a size-prefixed message, with `kind` and `run_id` added."""
    assert int.from_bytes(data[:4], "little") == len(data) - 4
    assert data[8:12] == IDENTIFIER
    message = _generated("Message", "T").InitFromObj(_generated("Message").GetRootAs(data, 4))
    message.body.kind = enum_name("Body", message.bodyType)
    message.body.run_id = message.runId
    return message.body
