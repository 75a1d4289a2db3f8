"""A recording plays back as the clip that was streamed."""
import numpy as np
import pytest

import clips
import poses
from remote import MILLIMETRE, in_blender_axes
from stages import character, cut

CRANE = ["Base", "Boom", "Hook"]
# For 100 s, moves along +Z at 1 m/s and spins at 400 degrees a second, so its quaternions often change sign.
SPIN = clips.crane([clips.crane_row(z=frame / 10, yaw=40 * frame) for frame in range(1001)])


@pytest.fixture
def spinning(stage):
    stage.add_clip("spin.bvh", SPIN)
    return stage.serve(character(cut("spin")))


def last_recorded(blender):
    return int(blender.get("update()").split()[-1])


def record_until(blender, frame):
    blender.run("bpy.ops.mocapd.start_recording()")
    blender.until(lambda: last_recorded(blender) >= frame, f"frame {frame}")


def finish(blender):
    blender.run("bpy.ops.mocapd.disconnect()")
    blender.until_status("Recorded frames")


def positions_at(blender, target, frame):
    blender.run(f"bpy.context.scene.frame_set({frame})")
    if target == "ARMATURE":
        return np.array([blender.get("bones('ada')")[name]["head"] for name in CRANE])
    return np.array([blender.get("objects('ada')")[name] for name in CRANE])[:, :3, 3]


@pytest.mark.parametrize("target, owner, fps", [("ARMATURE", "ada", 25), ("OBJECTS", "Hook", 90)])
def test_keys_are_the_motion_at_the_scenes_rate(blender, spinning, target, owner, fps):
    blender.run(f"bpy.context.scene.render.fps = {fps}; bpy.context.scene.frame_set(10)")
    blender.connect(spinning.stream, target=target)
    record_until(blender, 10 + fps)
    finish(blender)

    curves = blender.get(f"curves({owner!r})")
    frames = curves[0]["frames"]
    assert len(curves) == (21 if target == "ARMATURE" else 7)
    assert frames[0] == 10 and frames[-1] >= 10 + fps and all(frame % 1 == 0 for frame in frames)
    assert all(curve["frames"] == frames and curve["kinds"] == ["LINEAR"] for curve in curves)
    quaternions = np.array([curve["values"] for curve in curves if "quaternion" in curve["path"]][:4])
    assert np.sum(quaternions[:, 1:] * quaternions[:, :-1], axis=0).min() >= 0

    start = -positions_at(blender, target, 10)[0][1]  # Metres along the way, and so seconds into the clip.
    for frame in map(int, frames[::3]):
        time = start + (frame - 10) / fps
        expected = in_blender_axes(clips.crane_pose(z=time, yaw=400 * time))
        poses.assert_near(positions_at(blender, target, frame), expected, MILLIMETRE)


def test_no_key_lies_within_a_jump(blender, stage):
    blender.run("bpy.context.scene.render.fps = 239")
    blender.connect(stage.serve(character(cut("north"), autoplay=False)).stream, target="OBJECTS")
    record_until(blender, 10)
    stage.control.call("transport.seek", time=2)
    blender.until(lambda: blender.get("objects('ada')")["Base"][1][3] < -1.9, "the seek")
    at_the_seek = last_recorded(blender)
    blender.until(lambda: last_recorded(blender) > at_the_seek, "a key after it")
    finish(blender)
    assert set(np.round(blender.get("curves('Base')")[1]["values"], 4)) == {0, -2}


def test_a_second_take_keeps_the_first_and_the_figure_stays_live(blender, stage, spinning):
    blender.connect(spinning.stream)
    for _ in range(2):
        record_until(blender, 4)
        blender.run("bpy.ops.mocapd.stop_recording()")
        blender.until_status("Recorded frames 1 to")
    assert blender.get("[action.users for action in bpy.data.actions]") == [1, 1]
    stage.control.call("transport.pause")
    stage.control.call("transport.seek", time=90)
    assert blender.until_heads("ada", CRANE, in_blender_axes(clips.crane_pose(z=90)))


def test_a_restart_ends_the_take_and_keeps_it(blender, stage, spinning, relay):
    relay.target = spinning.stream
    blender.connect(relay.address)
    record_until(blender, 4)
    relay.target = None
    spinning.stop()
    relay.target = stage.serve(character(cut("spin"))).stream
    blender.until_status("until the server restarted")
    assert blender.get("curves('ada')")[0]["frames"][-1] >= 4


def test_a_file_that_is_saved_at_once_has_the_whole_take(blender, stage, spinning):
    path = str(stage.folder / "take.blend")
    blender.connect(spinning.stream)
    record_until(blender, 4)
    blender.run(f"bpy.ops.mocapd.stop_recording(); bpy.ops.wm.save_as_mainfile(filepath={path!r}); "
                f"bpy.ops.wm.open_mainfile(filepath={path!r})")
    assert len(blender.get("curves('ada')")) == 21


def test_the_manuals_script_records(blender, spinning):
    blender.run_from_manual("start_recording", spinning.stream)
    assert blender.get("curves('ada')")[0]["frames"][-1] >= 48


def test_a_take_ends_at_its_limit(blender, spinning):
    blender.run("limit, mocapd_blender.recording.MAX_POSES = mocapd_blender.recording.MAX_POSES, 3 * 5")
    try:
        blender.connect(spinning.stream)
        blender.run("bpy.ops.mocapd.start_recording()")
        blender.until_status("until it reached its limit")
    finally:
        blender.run("mocapd_blender.recording.MAX_POSES = limit")
    assert len(blender.get("curves('ada')")[0]["frames"]) == 5
