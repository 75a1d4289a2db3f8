"""A scene for two cranes, whose places can be worked by hand."""
from control_client import step
from poses import positions_of
from stages import character, cut

# Ada goes along +Z at 1 m/s for 20 s. Bo stands at x = 3 until he is sent on, and then goes along +Z at 2 m/s.
ADA = character(cut("north", repeat=10, label="walk"), place={"x": 0, "z": 0, "yaw": 0})
BO = character(cut("east", repeat=10, label="run"), name="bo", autoplay=False, place={"x": 3, "z": 0, "yaw": 0})

CUES = [{"name": "bo runs", "at": 4, "calls": [step("transport.play", character="bo")]},
        {"name": "both stop", "expect": 3, "calls": [step("transport.pause")]},
        {"name": "ada leaves", "calls": [step("character.remove", character="ada")]}]


def serve_scene(stage, cues=CUES, autoplay=False, **keys):
    return stage.serve(ADA, BO, show={"autoplay": autoplay, "cues": cues}, **keys)


def frames_on(client, tick):
    """Each character's frame, on the first tick from this one that is sent."""
    first = client.frame_from(tick)
    frames = [first, *client.frames_to(first.tick + 1)[:-1]]
    return {frame.description.name.decode(): frame for frame in frames}


def distances(frames):
    """How far along +Z each character is, to a millimetre."""
    return {name: round(float(positions_of(frame)[0][2]), 3) for name, frame in frames.items()}


def distances_after(stage, method, **params):
    """It subscribes afresh, so that no frame of the tick has been read already."""
    client = stage.watch()
    client.frames(1)
    tick = stage.control.call(method, **params)["tick"]
    return distances(frames_on(client, tick + 2))
