#!/usr/bin/python3
"""Writes the slot of every field of schemas/stream.fbs, and the number of every message, for the clients that read
FlatBuffers without flatc's code. With --check it changes nothing, and fails if a file is stale.

    scripts/write_slots.py [--check]
"""
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Written by scripts/write_slots.py from schemas/stream.fbs. Do not edit."

Names = dict[str, list[str]]  # Each name's number is its place in the list. The names are in snake case.


def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def read_schema() -> Names:
    """The members of the union as `Body`, and the fields of each table as `FrameSlot` and so on.

    flatc 2.0 cannot write this schema as JSON, since it has an optional scalar, so the declarations are read here.
    """
    schema = re.sub(r"//.*", "", (ROOT / "schemas/stream.fbs").read_text())
    if re.search(r"\bid *:", schema):
        sys.exit("a field with an explicit id is not supported: slots follow the order of the fields")
    names = {union: ["none", *map(snake, re.findall(r"\w+", members))]
             for union, members in re.findall(r"\bunion (\w+) {(.*?)}", schema, re.S)}
    unions = set(names)
    for table, fields in re.findall(r"\btable (\w+) {(.*?)}", schema, re.S):
        slots = names[f"{table}Slot"] = []
        for field, kind in re.findall(r"(\w+): *\[?(\w+)[^;]*;", fields):
            slots += [f"{field}_type", field] if kind in unions else [field]
    return names


def python(names: Names) -> Iterator[str]:
    yield f'"""{NOTICE}"""'
    for group, members in names.items():
        yield f"\n\nclass {group}:"
        yield from (f"    {member.upper()} = {number}" for number, member in enumerate(members))


def typescript(names: Names) -> Iterator[str]:
    yield f"// {NOTICE}"
    for group, members in names.items():
        yield f"\nexport const {group} = {{"
        yield from (f"  {member[0]}{pascal(member)[1:]}: {number}," for number, member in enumerate(members))
        yield "} as const;"


def csharp(names: Names) -> Iterator[str]:
    yield f"// {NOTICE}\nnamespace Mocapd.Wire {{"
    yield "  enum Body : byte {"
    yield from (f"    {pascal(member)} = {number}," for number, member in enumerate(names["Body"]))
    yield "  }"
    for group, members in names.items():
        if group != "Body":
            yield f"\n  static class {group} {{"
            yield from (f"    public const int {pascal(member)} = {number};" for number, member in enumerate(members))
            yield "  }"
    yield "}"


def gdscript(names: Names) -> Iterator[str]:
    yield f"extends RefCounted\n## {NOTICE}"
    for group, members in names.items():
        yield f"\nenum {group} {{"
        yield from (f"\t{member.upper()} = {number}," for number, member in enumerate(members))
        yield "}"


FILES: dict[str, Callable[[Names], Iterator[str]]] = {
    "client/python/src/mocapd/_slots.py": python,
    "client/web/package/src/slots.generated.ts": typescript,
    "client/csharp/Runtime/Wire/Slots.cs": csharp,
    "client/godot4/addons/mocapd/wire/slots.gd": gdscript,
}

if __name__ == "__main__":
    schema_names = read_schema()
    for file, language in FILES.items():
        path, text = ROOT / file, "\n".join(language(schema_names)) + "\n"
        if sys.argv[1:] != ["--check"]:
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            sys.exit(f"{file} is stale: run `make schemas`")
