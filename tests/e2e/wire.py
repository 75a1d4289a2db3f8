"""Encodes and decodes stream messages, with the code that flatc generates from the schema."""
import functools
import importlib
import subprocess
import sys
from pathlib import Path
from typing import Any

import flatbuffers  # type: ignore[import]

from programs import ROOT

IDENTIFIER = b"MCPD"


def generate(folder: Path) -> None:
    subprocess.run(["flatc", "--python", "--gen-object-api", "-o", folder, ROOT / "schemas/stream.fbs"], check=True)
    sys.path.insert(0, str(folder))


@functools.cache
def _generated(name: str, suffix: str = "") -> Any:
    return getattr(importlib.import_module(f"mocapd.wire.{name}"), name + suffix)


def enum_value(enum: str, name: str) -> int:
    return int(getattr(_generated(enum), name))


def enum_name(enum: str, value: int) -> str:
    return next(str(name) for name, known in vars(_generated(enum)).items() if known == value and name[0] != "_")


def table(kind: str, **fields: Any) -> Any:
    result = _generated(kind, "T")()
    assert fields.keys() <= vars(result).keys()
    vars(result).update(fields)
    return result


def encode(kind: str, body_type: int | None = None, **fields: Any) -> bytes:
    """A size-prefixed message. `body_type` labels its body as something else."""
    message = table("Message", bodyType=body_type or enum_value("Body", kind), body=table(kind, **fields))
    builder = flatbuffers.Builder(256)
    builder.FinishSizePrefixed(message.Pack(builder), IDENTIFIER)
    return bytes(builder.Output())


def decode(data: bytes) -> Any:
    """The body of a size-prefixed message, with `kind` and `run_id` added."""
    assert int.from_bytes(data[:4], "little") == len(data) - 4
    assert data[8:12] == IDENTIFIER
    message = _generated("Message", "T").InitFromObj(_generated("Message").GetRootAs(data, 4))
    message.body.kind = enum_name("Body", message.bodyType)
    message.body.run_id = message.runId
    return message.body
