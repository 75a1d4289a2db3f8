"""The messages of any number of characters, as a server would send them. Each has one joint, so they decode quickly."""
import functools
import struct

import plain
from composed import DESCRIPTION, FRAME, RUN, WELCOME
from figure import View

OPTIONS = View("Local").options()

# They stand in for the numbers that differ from one message to the next, since flatc is too slow to write each.
CHARACTER, VIEW, TICK = 0x11223344, 0x55667788, 0x0102030405060708


@functools.cache
def _template(kind):
    ids = {"character": CHARACTER, "view": VIEW}
    if kind == "Frame":
        return plain.write(FRAME | ids | {"tick": TICK, "values": [0, 0, 0, 0, 0, 0, 1]})
    return plain.write(DESCRIPTION | ids | {"options": OPTIONS, "joints": DESCRIPTION["joints"][:1],
                                            "rest_pose": DESCRIPTION["rest_pose"][:1]})


def _filled(kind, character, view, tick=0):
    message = _template(kind)
    for format, stand_in, value in (("<I", CHARACTER, character), ("<I", VIEW, view or character), ("<Q", TICK, tick)):
        message = message.replace(struct.pack(format, stand_in), struct.pack(format, value))
    return message


def welcome(knows_vicinity=True, options=OPTIONS):
    return plain.write(WELCOME | {"options": options, "knows_vicinity": knows_vicinity})


def description(character, view=None):
    return _filled("Description", character, view)


def frame(character, tick, view=None):
    return _filled("Frame", character, view, tick)


def farewell(*characters):
    return plain.write({"type": "Farewell", "characters": list(characters)} | RUN)


def crowd(characters, ticks):
    """Every description comes before the first frame. The frames are numbered from 0 in their `tick`."""
    ids = range(1, characters + 1)
    frames = (frame(character, number) for number, character in enumerate([*ids] * ticks))
    return b"".join([welcome(), *map(description, ids), *frames])
