"""No edit teleports the figure or makes it pop. The measures are taken from the stream, on real captures."""
import shutil

import numpy as np
import pytest

from control_client import step
from poses import assert_near, positions_of
from stages import character

RATE = 60

# Clean stretches with very different poses. Their own steps reach 5.5 cm, and their pops 1.7 cm.
TURN = {"clip": "01_01", "in": 16, "out": 18, "label": "turn"}
BOX = {"clip": "Boxing_Toes", "in": 10, "out": 12, "label": "box"}

LARGEST_STEP = 0.10  # Metres that a joint may move in a tick.
LARGEST_POP = 0.03  # Metres by which that may differ from the tick before.

CHANGES = {
    "set": step("playlist.set", items=[BOX]),
    "emptied": step("playlist.set", items=[]),
    "remove": step("playlist.edit", ops=[{"op": "remove", "id": "turn"}]),
    "mirror": step("playlist.edit", ops=[{"op": "update", "id": "turn", "item": {"mirror": True}}]),
    "another clip": step("playlist.edit", ops=[{"op": "update", "id": "turn", "item": BOX}]),
    "in place": step("playlist.edit", ops=[], in_place=True),
    "cut": step("transport.cut", item="box"),
    "cut to a clip": step("transport.cut", clip="Boxing_Toes", **{"in": 15, "out": 15.6}),
    "next": step("transport.next"),
}


@pytest.fixture
def client(stage, real_clips):
    for name in ("01_01", "Boxing_Toes"):
        shutil.copy(real_clips / f"{name}.bvh", stage.folder / "clips")
    stage.serve(character(TURN, BOX, loop=True, autoplay=False, place={"x": 30, "z": -20, "yaw": 70}),
                tick_rate=RATE, library={"folders": ["clips"]})
    return stage.watch()


def step_and_pop(frames):
    ticks = np.diff([frame.tick for frame in frames])
    steps = np.diff([positions_of(frame) for frame in frames], axis=0) / ticks[:, None, None]
    pops = np.diff(steps, axis=0) / np.maximum(ticks[1:], ticks[:-1])[:, None, None]
    return np.linalg.norm(steps, axis=2).max(), np.linalg.norm(pops, axis=2).max()


def assert_smooth(frames):
    largest_step, largest_pop = step_and_pop(frames)
    assert largest_step < LARGEST_STEP and largest_pop < LARGEST_POP
    assert len({frame.jumpCount for frame in frames}) == 1 and not any(frame.jump for frame in frames)


def lead_in(stage, client, playing=True):
    stage.frame_at(client, 0.2)
    stage.frame_after(client, "transport.play")
    frames = client.frames(5)
    return frames if playing else frames + client.frames_to(stage.control.call("transport.pause")["tick"] + 2)


def assert_blends_on(stage, client, frames, tick, playing):
    """A paused figure holds still through a change, and blends on when it is played."""
    if not playing:
        held = client.frames_to(tick + 3)
        for frame in held:
            assert_near(positions_of(frame), positions_of(frames[-1]), 1e-3)
        assert {frame.jumpCount for frame in held} == {frames[0].jumpCount}
        tick = stage.control.call("transport.play")["tick"]
        frames = [client.frame_from(tick)]
    assert_smooth(frames + client.frames_to(tick + RATE))


def apply(stage, call, **when):
    return stage.control.call(call["method"], **call["params"], **when)["tick"]


@pytest.mark.parametrize("playing", [True, False], ids=["playing", "paused"])
@pytest.mark.parametrize("name", CHANGES)
def test_a_change_blends_on_from_the_pose_on_display(stage, client, name, playing):
    frames = lead_in(stage, client, playing)
    assert_blends_on(stage, client, frames, apply(stage, CHANGES[name]), playing)


@pytest.mark.parametrize("gap", [0, 1, 2, 3, 7], ids="{} ticks apart".format)
def test_changes_in_quick_succession_blend_from_one_another(stage, client, gap):
    stage.frame_at(client, 0.2)
    start = stage.tick_in(1)
    apply(stage, step("transport.play"), at_tick=start)
    restore = step("playlist.set", items=[TURN, BOX])
    names = ("cut", "cut to a clip", "mirror", "next", "cut to a clip", "set")
    for index, call in enumerate(call for name in names for call in (CHANGES[name], restore)):
        tick = apply(stage, call, at_tick=start + 6 + index * gap)
    assert_smooth([client.frame_from(start)] + client.frames_to(tick + RATE // 2))


@pytest.mark.parametrize("time", [1.9, 2.1], ids=["before", "after"])
def test_an_edit_in_the_middle_of_a_seam(stage, client, time):
    stage.frame_at(client, time - 0.15)
    stage.frame_after(client, "transport.play")
    frames = client.frames(8)
    other = "box" if time < 2 else "turn"
    tick = stage.control.call("playlist.edit", ops=[{"op": "remove", "id": other}])["tick"]
    assert_smooth(frames + client.frames_to(tick + RATE // 2))


def delayed(text, seconds):
    """A BVH file that first holds its first frame."""
    hierarchy, motion = text.split("Frames:")
    _, frame_time, *rows = motion.strip().splitlines()
    rows = rows[:1] * round(seconds / float(frame_time.split()[-1])) + rows
    return "\n".join([f"{hierarchy}Frames: {len(rows)}", frame_time, *rows, ""])


@pytest.mark.parametrize("playing", [True, False], ids=["playing", "paused"])
def test_a_reloaded_clip_is_blended_to(stage, client, real_clips, playing):
    # A reload may land on any tick, so all of the cut has to be a clean stretch of the new file too.
    boxing = (real_clips / "Boxing_Toes.bvh").read_text()
    (stage.folder / "new.bvh").write_text(delayed(boxing, TURN["in"] - BOX["in"]))
    frames = lead_in(stage, client, playing)
    (stage.folder / "new.bvh").replace(stage.folder / "clips/01_01.bvh")
    assert stage.control.call("clip.reload", clip="01_01")["changed"] == ["01_01"]
    assert_blends_on(stage, client, frames, stage.tick_in(0), playing)


def test_the_measures_do_show_a_cut_with_no_blend(stage, client):
    frames = lead_in(stage, client)
    frames += client.frames_to(stage.control.call("transport.cut", item="box", blend=0)["tick"] + 3)
    largest_step, largest_pop = step_and_pop(frames)
    assert largest_step > LARGEST_STEP and largest_pop > LARGEST_POP
    assert sum(frame.jump for frame in frames) == 1
