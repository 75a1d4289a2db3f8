"""A recording holds the frames that were streamed."""
import signal

import numpy as np
import pytest

import bvh
from control_client import contains
from poses import assert_near, rows_of, world_pose
from programs import run, wait_until
from stages import character, cut

WALKER = character(cut("north", blend=0.2), loop=True)


@pytest.fixture
def folder(stage):
    stage.serve(WALKER, state_dir="state")
    return stage.folder / "state/recordings"


def assert_holds(path, first_tick, frames):
    clip = bvh.read(path)
    recorded = [frame for frame in frames if 0 <= frame.tick - first_tick < len(clip.rows)]
    assert recorded and clip.rate == 60
    for frame in recorded:
        for actual, expected in zip(bvh.world_pose(clip.joints, clip.rows[frame.tick - first_tick]), world_pose(frame)):
            assert_near(actual, expected, 2e-4)
    return len(clip.rows)


def wait_for_frames(stage, count):
    wait_until(lambda: stage.control.status()["recordings"][0]["frames"] >= count, f"{count} recorded frames")


def test_a_take_with_live_edits_equals_the_stream(stage, real_clips):
    stage.serve(character({"clip": "01_01", "in": 2}), library={"folders": [str(real_clips)]}, recordings_dir="takes")
    client, control = stage.watch(), stage.control
    start, frames = control.call("record.start", name="take.bvh")["tick"], []
    for method, params in [("transport.cut", {"clip": "Boxing_Toes", "in": 3}), ("transport.seek", {"time": 9}),
                           ("playlist.set", {"items": [{"clip": "01_03", "mirror": True}]}), ("transport.pause", {}),
                           ("character.place", {"x": 4, "yaw": 170}), ("transport.pose", {"pose": "t_pose"}),
                           ("transport.play", {"at_tick": stage.tick_in(1.3)})]:
        frames += client.frames_to(control.call(method, **params)["tick"] + 8)
    assert contains(control.status()["recordings"], [{"character": "ada", "name": "take.bvh"}])
    result = control.call("record.stop")
    assert assert_holds(stage.folder / "takes/take.bvh", start, frames) == result["frames"] == result["tick"] - start
    assert [path.name for path in (stage.folder / "takes").iterdir()] == ["take.bvh"]


def test_a_take_between_two_ticks_as_bva(stage, folder):
    client, listener, tick = stage.watch("Segments"), stage.listen(), stage.tick_in(2)
    assert stage.control.call("record.start", name="take.bva", at_tick=tick)["tick"] == tick
    stage.control.call("record.stop", at_tick=tick + 20)
    assert "error" not in listener.event("record.finished", character="ada", name="take.bva", frames=20)
    segments = (folder / "take.bva").read_text().split("Segment:")[1:]
    rows = np.array([[line.split() for line in segment.strip().splitlines()[-20:]] for segment in segments], float)
    frames = [frame for frame in client.frames_to(tick + 20) if tick <= frame.tick < tick + 20]
    assert_near([rows[:, frame.tick - tick, :6] for frame in frames], [rows_of(frame)[:, :6] for frame in frames], 1e-3)


def test_ticks_that_a_stall_skipped_are_still_recorded(stage, folder):
    client = stage.watch()
    start = stage.control.call("record.start", name="take.bvh")["tick"]
    frames = client.frames(5)
    stage.server.stall(0.3)
    frames += client.frames(30)
    result = stage.control.call("record.stop")
    assert assert_holds(folder / "take.bvh", start, frames) == result["tick"] - start > 35


@pytest.mark.parametrize("end", ["removal", signal.SIGINT, signal.SIGTERM], ids=str)
def test_the_file_is_written_however_the_take_ends(stage, folder, end):
    client, listener = stage.watch(), stage.listen()
    result = stage.control.call("record.start")
    frames = client.frames_to(result["tick"] + 10)
    if end == "removal":
        stage.control.call("character.remove", character="ada")
        listener.event("record.finished", name=result["name"])
    else:
        stage.server.stop(end)
    assert result["name"].startswith("ada") and assert_holds(folder / result["name"], result["tick"], frames) >= 10


def test_the_refusals(stage, folder):
    control = stage.control
    assert control.refusal("record.stop") == "not_found"
    assert control.refusal("record.start", name="take.fbx") == "invalid_value"
    for overwrite in (False, True):
        control.call("record.start", name="take.bvh", overwrite=overwrite)
        assert control.refusal("record.start", name="other.bvh") == "conflict"
        wait_for_frames(stage, 2)
        assert control.call("record.stop")["frames"] == len(bvh.read(folder / "take.bvh").rows)
        assert control.refusal("record.start", name="take.bvh") == "conflict"


def test_two_takes_cannot_share_a_name_and_the_65th_is_refused(stage):
    stage.serve(*(WALKER | {"name": f"../{index}"} for index in range(65)), recordings_dir="takes", tick_rate=10)
    names = [stage.control.call("record.start", character=f"../{index}")["name"] for index in range(63)]
    assert not any("/" in name for name in names)
    assert stage.control.refusal("record.start", character="../63", name=names[0]) == "conflict"
    stage.control.call("record.start", character="../63")
    assert stage.control.refusal("record.start", character="../64") == "limit"


def test_a_full_disk_keeps_the_frames_so_far_for_another_try(stage):
    stage.serve_on_a_disk_that_can_fill(WALKER, recordings_dir="takes")
    client = stage.watch()
    start = stage.control.call("record.start", name="take.bvh")["tick"]
    wait_for_frames(stage, 20)
    stage.limit_files(500)
    frames = client.frames_to(stage.tick_in(0.5))
    assert stage.control.refusal("record.stop") == "storage"
    assert not (stage.folder / "takes/take.bvh").exists()
    stage.limit_files(None)
    count = stage.control.call("record.stop")["frames"]
    assert count == assert_holds(stage.folder / "takes/take.bvh", start, frames) >= 20


def test_a_take_that_a_crash_ended_is_written_at_the_next_start(stage, folder):
    client = stage.watch()
    start = stage.control.call("record.start", name="take.bvh")["tick"]
    wait_for_frames(stage, 20)
    frames = client.frames_to(start + 19)
    stage.restart().wait_for_log("recovered .* of ada")
    assert assert_holds(folder / "take.bvh", start, frames) >= 20
    wait_until(lambda: [path.name for path in folder.iterdir()] == ["take.bvh"], "the spool to go")


def test_a_take_that_cannot_be_written_gives_status_1_and_is_tried_again(stage):
    server = stage.serve_on_a_disk_that_can_fill(WALKER, recordings_dir="takes")
    stage.control.call("record.start", name="take.bvh")
    wait_for_frames(stage, 120)
    stage.limit_files(2000)
    server.stop(status=1)
    assert "take.bvh could not be written" in server.log
    stage.start("--config", stage.path).wait_for_log("recovered")
    assert len(bvh.read(stage.folder / "takes/take.bvh").rows) >= 120


def test_a_take_that_is_discarded_leaves_no_file(stage, folder):
    stage.control.call("record.start", name="take.bvh")
    wait_for_frames(stage, 2)
    run("mocapctl", *stage.server.options, "record", "discard")
    assert stage.control.status()["recordings"] == [] and list(folder.iterdir()) == []
    assert stage.control.refusal("record.discard") == "not_found"
