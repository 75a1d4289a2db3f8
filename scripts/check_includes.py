#!/usr/bin/python3
"""Fails if a file of the server includes a layer that its own does not use, directly or through another.

    scripts/check_includes.py [SERVER_FOLDER]

The layers are the calls of mocapd_layer in that folder's CMakeLists.txt.
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYER = re.compile(r"^mocapd_layer\((\w+)(?:\s+USES((?:\s+[a-z]\w*)+))?", re.MULTILINE)
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def visible_layers(cmake: str) -> dict[str, set[str]]:
    """A layer can use only those that are declared before it, which rules out a cycle."""
    visible: dict[str, set[str]] = {}
    for name, uses in LAYER.findall(cmake):
        for used in uses.split():
            if used not in visible:
                sys.exit(f"the layer {name} uses {used}, which is not declared before it")
        visible[name] = {name}.union(*(visible[used] for used in uses.split()))
    return visible


def faults_in(server: Path) -> Iterator[str]:
    visible = visible_layers((server / "CMakeLists.txt").read_text())
    for path in sorted(server.glob("*/**/*.[ch]pp")):
        layer = path.relative_to(server).parts[0]
        if layer not in visible:
            yield f"{path}: {layer} is not a layer"
            continue
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if not (include := INCLUDE.match(line)):
                continue
            folder = include[1].split("/")[0]
            if folder == ".." or (folder in visible and folder not in visible[layer]):
                yield f"{path}:{number}: {layer} may not include {include[1]}"


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).resolve().parent.parent / "server"
    sys.exit("\n".join(faults_in(folder)) or None)
