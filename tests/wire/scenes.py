"""What is recorded from a real server. A scene gives messages as bytes, each with what it must say."""
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Callable

import numpy as np

import figure
import plain
import wire
from figure import View
from stages import Stage, character, cut

NAME = "Zoë 踊り子"
TICK_RATE = 60.0
FAR = (4096, 0, -2048)  # Metres.


class Tap:
    """Serves the figure, paused at its first frame, and keeps the bytes of every message that a client gets."""

    def __init__(self, stage, transport="tcp", shift=(0, 0, 0)):
        self.stage, self.shift = stage, shift
        stage.add_clip("figure.bvh", figure.bvh(shift))
        stage.serve(character(cut("figure"), name=NAME, autoplay=False), tick_rate=TICK_RATE,
                    stream={"port": 0, "max_datagram": 512}, web={"port": 0})
        self.client = stage.connect(transport)

    def subscribe(self, view, **fields):
        enums = {"format": wire.enum_value("Format", view.format), "axes": wire.enum_value("Axes", view.axes)}
        options = wire.table("Options", metresPerUnit=view.metres_per_unit, rateDivisor=view.rate_divisor,
                             joints=view.joints, packedRotations=view.packed_rotations, **enums)
        self.client.send("Subscribe", options=options, **fields)

    def next(self):
        """The bytes of the next TCP message."""
        prefix = self.client._read(4)
        return prefix + self.client._read(int.from_bytes(prefix, "little"))

    def take(self, kind, condition=lambda message: True, **expected):
        for _ in range(10_000):
            data = self.next()
            message = wire.decode(data)
            if message.kind == kind and condition(message):
                return data, {"type": kind} | expected
        raise TimeoutError(f"no such {kind} came")

    def opening(self, view):
        self.subscribe(view)
        return [self.take("Welcome", **welcome(view)), self.take("Description", **description(view))]

    def frame(self, view, index, jump):
        data, _ = self.take("Frame", lambda frame: frame.playhead == index * figure.FRAME_TIME and frame.jump == jump)
        origin = plain.read([data])[0]["origin"]
        assert bool(origin) == any(self.shift)
        return data, frame(view, index, self.shift, origin) | {"jump": jump}


def welcome(view):
    return {"type": "Welcome", "tick_rate": TICK_RATE, "options": view.options(), "lapse_ms": 5000}


def description(view):
    return {"type": "Description", "name": NAME, "tick_rate": TICK_RATE} | view.description()


def frame(view, *arguments):
    return {"type": "Frame", "state": "Paused", "pass_index": 0, "contacts": 0} | view.frame(*arguments)


def seek(view, stage, shift=(0, 0, 0)):
    """A frame at rest, the frame that a seek jumps to, and one after it."""
    tap = Tap(stage, shift=shift)
    messages = tap.opening(view) + [tap.frame(view, 0, jump=False)]
    stage.control.call("transport.seek", time=figure.FRAME_TIME)
    messages += [tap.frame(view, 1, jump=True), tap.frame(view, 1, jump=False)]
    jumps = wire.decode(messages[2][0]).jumpCount
    for data, expected in messages[3:]:
        expected["jump_count"] = jumps + 1
        assert wire.decode(data).tick % view.rate_divisor == 0
    return messages


def refusal(stage):
    tap = Tap(stage)
    tap.subscribe(View(), characters=["nobody"])
    return [tap.take("Error", code="UnknownCharacter")]


def pong(stage):
    tap, time = Tap(stage), -(2 ** 62) - 1
    messages = tap.opening(View("World"))
    tap.client.send("Ping", clientTimeNs=time)
    return messages + [tap.take("Pong", client_time_ns=str(time))]


def farewell(stage):
    tap, view = Tap(stage), View("World")
    messages = tap.opening(view) + [tap.frame(view, 0, jump=False)]
    id = stage.control.character(NAME)["id"]
    stage.control.call("character.remove", character=NAME)
    return messages + [tap.take("Farewell", characters=[id])]


def fragments(stage):
    tap, view = Tap(stage, "udp"), View("World")
    receive = partial(tap.client.socket.recv, 65536)
    tap.subscribe(view)
    messages = [(receive(), {"type": "Challenge", "run_id": "0"})]
    tap.client.cookie = wire.decode(messages[0][0]).cookie
    tap.subscribe(view)
    messages += [(receive(), welcome(view)), (receive(), {"type": "Fragment", "index": 0})]
    count = wire.decode(messages[-1][0]).count
    messages += [(receive(), {"type": "Fragment", "index": index, "count": count}) for index in range(1, count)]
    messages[-1][1]["joined"] = description(view)
    return messages + [(receive(), frame(view, 0))]


@dataclass
class Scene:
    about: str
    play: Callable
    tolerance: float = 2e-4

    def record(self, folder):
        """The messages' bytes, and what each must say."""
        with ExitStack() as cleanup:
            messages, expected = zip(*self.play(Stage(folder, cleanup)))
        for said, message in zip(plain.read(messages), expected):
            if "quaternions" in message:
                _settle_rotations(said, message)
        return list(messages), list(expected)


def _settle_rotations(said, expected):
    """Takes the server's choice where it has one: a quaternion's sign, and the last bit of a packed one."""
    if expected["rotations"]:
        assert np.abs(np.subtract(said["rotations"], expected["rotations"])).max() <= 1
        expected["rotations"] = said["rotations"]
    else:
        sent, rows = np.reshape(said["values"], (-1, 7)), np.reshape(expected["values"], (-1, 7))
        rows[:, 3:] *= np.sign(np.sum(sent[:, 3:] * rows[:, 3:], axis=1, keepdims=True))
        expected.update(values=rows.ravel().tolist(), quaternions=rows[:, 3:].tolist())


def _seek(about, view, tolerance=2e-4, **options):
    return Scene(f"{about} The second frame is a jump.", partial(seek, view, **options), tolerance)


SUBSET = ["Tail", figure.HAND, "Base", "Mast"]

SCENES = {
    "segments": _seek("The default options.", View()),
    "channels": _seek("Each joint has another rotation order.", View("Channels")),
    "local": _seek("Relative to the parents.", View("Local")),
    "world": _seek("In the world.", View("World")),
    "origin": _seek("Kilometres from the centre.", View("World"), shift=FAR),
    "origin_channels": _seek("The origin goes on the root's channels.", View("Channels"), shift=FAR),
    "origin_unreal": _seek("The origin with Z up, in centimetres.", View("Local", "Unreal", 0.01), 2e-3, shift=FAR),
    "unity": _seek("Unity's axes.", View("Local", "Unity")),
    "unity_world": _seek("Unity's axes, in the world.", View("World", "Unity")),
    "unreal": _seek("Unreal's axes, in centimetres.", View("World", "Unreal", 0.01), 1e-3),
    "godot": _seek("Godot's axes.", View("Local", "Godot")),
    "blender": _seek("Blender's axes.", View("World", "Blender")),
    "segments_blender": _seek("Euler angles with Z up, in inches.", View("Segments", "Blender", 0.0254)),
    "packed_local": _seek("48-bit rotations, every third tick.", View("Local", rate_divisor=3, packed_rotations=True)),
    "packed_world": _seek("48-bit rotations in Unity's axes.", View("World", "Unity", packed_rotations=True)),
    "subset": _seek("Four joints: the hand hangs from the mast.", View("Local", joints=SUBSET)),
    "error": Scene("A Subscribe for a character that does not exist.", refusal),
    "pong": Scene("The answer to a Ping.", pong),
    "farewell": Scene("The character is removed.", farewell),
    "fragments": Scene("UDP, with a message for each datagram: the description comes in pieces.", fragments),
}
