"""Fills in the messages that the scripts in sessions/ only outline. As a program, it writes each missing .bin."""
import json

import plain
from composed import DESCRIPTION, FRAME, RUN, WELCOME
from figure import View

VIEW = View("Local", "Blender")  # The Blender add-on has no choice of these, and the other clients do.
_RIG = VIEW.description()
_JOINTS = [whole | turned for whole, turned in zip(DESCRIPTION["joints"], _RIG["joints"])]
TEMPLATES = {"Welcome": WELCOME | {"options": VIEW.options()},
             "Description": DESCRIPTION | _RIG | {"joints": _JOINTS},
             "Frame": FRAME | VIEW.frame(1)}


def messages_of(script):
    return [TEMPLATES.get(outline["type"], RUN) | outline
            for step in script["steps"] for outline in step.get("messages", [])]


if __name__ == "__main__":
    for path in (plain.HERE / "sessions").glob("*.json"):
        if not path.with_suffix(".bin").exists():
            messages = messages_of(json.loads(path.read_text("utf-8")))
            path.with_suffix(".bin").write_bytes(b"".join(map(plain.write, messages)))
