"""A library that is too large to be read whole, its budget of memory, and files that would take too much of it."""
import os
import resource
import shutil
import signal
from pathlib import Path

import pytest
from pytest import approx

import clips
from clips import crane_pose, crane_row
from libraries import assert_shows, bare_joints, gltf, listed, names, replace, skipped
from poses import assert_near, positions_of
from programs import is_built_with, run, wait_until
from stages import character, cut

FRAMES = 5001
SWAY = clips.crane([crane_row(z=frame / 100, lift=frame % 50) for frame in range(FRAMES)])
SPOILT = SWAY.replace("\n0 1 49.0 ", "\n0 one 49.0 ")  # Far beyond the first 16 KiB.
TAKES = [f"take{number:02}" for number in range(16)]


@pytest.fixture
def serve(stage):
    """Serves a library of over 32 MB. Most of that is a hole in a file, which only its start makes a clip."""
    def start(*characters, **library):
        return stage.serve(*characters, library={"folders": ["clips"]} | library)

    replace(stage, "ballast.bvh", SWAY.replace(f"Frames: {FRAMES}", "Frames: 1000000"))
    os.truncate(stage.folder / "clips/ballast.bvh", 33_000_000)
    for name in TAKES:
        replace(stage, f"{name}.bvh", SWAY)
    return start


def loaded(stage):
    return [name for name, is_loaded in listed(stage, "loaded").items() if is_loaded]


def use(stage, *clip_names):
    for name in clip_names:
        stage.control.call("clip.info", clip=name)


def memory(stage, field):
    """In bytes."""
    return int(Path(f"/proc/{stage.server.process.pid}/status").read_text().split(f"{field}:")[1].split()[0]) * 1024


def skip_under_sanitizers():
    if is_built_with("address") or is_built_with("thread"):
        pytest.skip("a sanitizer takes memory of its own")


def bare_bvh(frames, pairs):
    """A root that moves 1 mm a frame along X, with joints that have no channels."""
    joints = "".join(f"JOINT {name}\n{{\nOFFSET {x} {y} {z}\nCHANNELS 0\n}}\n"
                     for name, (x, y, z) in bare_joints(pairs))
    rows = "".join(f"{frame / 1000} 1 1\n" for frame in range(frames))
    return (f"HIERARCHY\nROOT Base\n{{\nOFFSET 0 0 0\nCHANNELS 3 {clips.POSITION}\n{joints}}}\n"
            f"MOTION\nFrames: {frames}\nFrame Time: 0.01\n{rows}")


def test_only_what_the_stage_plays_is_kept_and_all_the_rest_is_listed(stage, serve):
    replace(stage, "moves.gltf", gltf({"Walk": 1, "Run": 2}))
    replace(stage, "rows.bva", clips.bva({"Base": [[0, 1, 0, 0, 0, 0, 1, 1, 1]] * 4}))
    serve(character(cut("take03")))
    assert loaded(stage) == ["take03"]
    assert listed(stage, "duration") == approx(dict.fromkeys(TAKES, 500) | {
        "ballast": 99_999.9, "north": 2, "east": 2, "rows": 0.3, "moves": 1, "moves#Walk": 1, "moves#Run": 2})


def test_a_header_gives_the_same_entry_as_the_whole_file(stage, serve, real_clips):
    real = ["01_01", "01_03"]
    for name in real:
        shutil.copy(real_clips / f"{name}.bvh", stage.folder / "clips")
    serve()
    fields = "format", "joints", "frames", "rate", "duration", "metres_per_unit"
    before = [listed(stage, field) for field in fields]
    use(stage, *real, "take00")
    assert loaded(stage) == [*real, "take00"]
    assert [listed(stage, field) for field in fields] == before


def test_a_listed_clip_is_read_when_it_is_wanted(stage, serve):
    serve(clips={"take05": {"units": "m", "floor": 0}})
    stage.control.call("character.create", character="ada", autoplay=False, place={"x": 0, "z": 0, "yaw": 0},
                       playlist={"items": [cut("take05")]})
    assert_near(positions_of(stage.frame_at(stage.watch(), 402)), crane_pose(z=40.2, lift=20))
    assert loaded(stage) == ["take05"]


def test_a_fault_beyond_the_header_is_found_when_the_clip_is_wanted(stage, serve):
    replace(stage, "spoilt.bvh", SPOILT)
    replace(stage, "broken.bvh", clips.BROKEN + SWAY)
    os.mkfifo(stage.folder / "clips/a_pipe.bvh")
    serve(character(cut("north")))
    assert skipped(stage).keys() == {"broken.bvh", "a_pipe.bvh"}
    line = SPOILT[:SPOILT.index(" one ")].count("\n") + 1
    assert f"spoilt.bvh:{line}:" in stage.control.reply_to("playlist.set", items=[cut("spoilt")])["error"]["message"]
    assert f"spoilt.bvh:{line}:" in skipped(stage)["spoilt.bvh"]
    assert stage.control.items("clip") == ["north"]


def test_check_reads_every_file(stage, serve):
    replace(stage, "spoilt.bvh", SPOILT)
    assert "spoilt.bvh:" in run("mocapd", "--config", stage.write(), "--check").stderr


def test_the_clip_that_was_used_longest_ago_goes_first(stage, serve):
    serve(memory_mb=1)
    use(stage, *TAKES)
    kept = loaded(stage)
    assert 2 < len(kept) < len(TAKES) and kept == TAKES[-len(kept):]
    use(stage, kept[0], TAKES[0])
    assert loaded(stage) == [TAKES[0], kept[0], *kept[2:]]
    assert "memory_mb" not in stage.server.log


def test_clips_that_are_in_use_stay_beyond_the_budget_until_they_are_not(stage, serve):
    serve(character(*(cut(name, 0, 1) for name in TAKES), autoplay=False), memory_mb=1)
    stage.server.wait_for_log(r"warning:.*library\.memory_mb")
    use(stage, "north", "east")
    assert set(loaded(stage)) >= set(TAKES)
    stage.control.call("playlist.set", items=[cut("take00", 0, 1)])
    wait_until(lambda: len(loaded(stage)) < len(TAKES) / 2, "the clips to go")
    assert "take00" in loaded(stage)


@pytest.mark.parametrize("rig, mirror, all_fit", [("real0", False, True), ("real0", True, False),
                                                  ("boxer", False, False)], ids=["plain", "mirrored", "retargeted"])
def test_takes_share_the_budget_with_clips(stage, serve, real_clips, rig, mirror, all_fit):
    """The budget has room for the six copies, but not for a take of each as well."""
    copies = [f"real{number}" for number in range(6)]
    for name, source in (dict.fromkeys(copies, "01_01") | {"boxer": "Boxing_Toes"}).items():
        shutil.copy(real_clips / f"{source}.bvh", stage.folder / f"clips/{name}.bvh")
    serve(character(rig=rig), memory_mb=12)
    for name in copies:
        stage.control.call("playlist.set", items=[cut(name, 1, 2, mirror=mirror)], dry_run=True)
    assert (set(loaded(stage)) >= set(copies)) == all_fit


def test_a_lower_budget_applies_when_the_stage_file_is_read_again(stage, serve):
    serve()
    use(stage, *TAKES)
    assert loaded(stage) == TAKES
    stage.write(library={"folders": ["clips"], "memory_mb": 1})
    stage.server.process.send_signal(signal.SIGHUP)
    wait_until(lambda: len(loaded(stage)) < len(TAKES), "the clips to go")
    assert TAKES[-1] in loaded(stage)


def test_a_changed_file_is_read_whole_only_if_it_was_in_memory(stage, serve):
    serve(character(cut("take00", 0, 2), autoplay=False, place={"x": 0, "z": 0, "yaw": 0}),
          clips={"take00": {"units": "m", "floor": 0}})
    for name in ("take00", "take01", "new"):
        replace(stage, f"{name}.bvh", clips.still(50, seconds=300))
    stage.control.call("clip.reload")
    durations = listed(stage, "duration")
    assert [durations[name] for name in ("take00", "take01", "new")] == approx([300] * 3)
    assert loaded(stage) == ["take00"]
    assert_shows(stage, 50)


@pytest.mark.parametrize("text", [SPOILT, SWAY[:-5000]], ids=["spoilt", "half copied"])
def test_a_bad_file_leaves_the_old_version_only_if_that_is_in_memory(stage, serve, text):
    serve(character(cut("north")), memory_mb=1)
    listener = stage.listen()
    use(stage, "take00")
    replace(stage, "take00.bvh", text)
    listener.event("clip.changed", clip="take00", change="failed")
    replace(stage, "take01.bvh", clips.BROKEN)
    listener.event("clip.changed", clip="take01", change="failed")
    use(stage, *TAKES[2:])
    stage.control.call("playlist.set", items=[cut("take00")])
    assert stage.control.items("duration") == approx([500])
    assert skipped(stage).keys() == {"take01.bvh"}


def test_a_clip_that_is_wanted_while_its_file_is_away_comes_back_with_it(stage, serve):
    serve(character(cut("north")))
    assert "take00" in names(stage)
    (stage.folder / "clips/take00.bvh").rename(stage.folder / "away")
    assert stage.control.refusal("playlist.set", items=[cut("take00")]) in ("bad_file", "unknown_clip")
    (stage.folder / "away").rename(stage.folder / "clips/take00.bvh")
    wait_until(lambda: "result" in stage.control.reply_to("playlist.set", items=[cut("take00")]), "the clip")


def test_a_file_that_becomes_a_link_out_of_the_library_after_it_was_listed_is_not_read(stage, serve):
    serve(character(cut("north")))
    assert "take00" in names(stage)
    (stage.folder / "clips/take00.bvh").rename(stage.folder / "private.bvh")
    (stage.folder / "clips/take00.bvh").symlink_to("../private.bvh")
    assert stage.control.refusal("playlist.set", items=[cut("take00")]) in ("bad_file", "unknown_clip")


@pytest.mark.parametrize("file, frames, up, mirror", [
    ("bare.bvh", 90_001, "y", False), ("bare.bvh", 4001, "z", True), ("bare.gltf", 4001, "z", True)])
def test_joints_that_never_move_take_no_memory_for_each_frame(stage, file, frames, up, mirror):
    """One rotation for each joint in each of 4,001 frames would take 131 MB."""
    skip_under_sanitizers()
    text = bare_bvh(frames, 1023) if file == "bare.bvh" else gltf({"Walk": 40}, 1023, frames)
    stage.add_clip(file, text, up=up)
    stage.serve(character(cut("bare", mirror=mirror), autoplay=False))
    assert (listed(stage, "joints")["bare"], listed(stage, "frames")["bare"]) == (2047, frames)
    base, *others = positions_of(stage.frame_at(stage.watch(), 30))
    assert [sum((other - base) ** 2) for other in others] == approx([0.25] * 2046, abs=1e-3)
    assert stage.server.peak_memory() < 80e6


def test_a_file_that_there_is_no_memory_for_is_skipped_until_there_is(stage):
    skip_under_sanitizers()
    head, row = clips.snake(400).split("Frames:")[0], "1 0 0 " * 400 + "\n"
    stage.serve(character(cut("north")))
    stage.control.call("clip.reload", clip="east")  # The server's threads exist before the limit does.
    pid = stage.server.process.pid
    resource.prlimit(pid, resource.RLIMIT_DATA, (memory(stage, "VmData") + 40_000_000, resource.RLIM_INFINITY))
    replace(stage, "huge.bvh", f"{head}Frames: 12000\nFrame Time: 0.01\n{row.replace('1', '2')}{row * 11_999}")
    replace(stage, "later.bvh", clips.NORTH)
    stage.control.call("clip.reload")
    assert "memory" in skipped(stage)["huge.bvh"] and "later" in names(stage)
    stage.server.wait_for_log(r"warning:.*huge\.bvh.*memory")
    stage.watch().frames(2)
    resource.prlimit(pid, resource.RLIMIT_DATA, (resource.RLIM_INFINITY,) * 2)
    assert stage.control.call("clip.info", clip="huge")["frames"] == 12_000
    assert not skipped(stage)


@pytest.mark.parametrize("change, most_left", [(Path.touch, 1.3), (Path.unlink, 0.3)], ids=["touched", "deleted"])
def test_memory_comes_back(stage, serve, real_clips, change, most_left):
    """`most_left` is a share of what the clips took when they were first read."""
    skip_under_sanitizers()
    files = [Path(shutil.copy(real_clips / "01_03.bvh", stage.folder / f"clips/real{n}.bvh")) for n in range(16)]
    serve(character(cut("north")))
    assert loaded(stage) == ["north"]
    before = memory(stage, "VmRSS")
    use(stage, *(file.name for file in files))
    taken = memory(stage, "VmRSS") - before
    for file in files:
        change(file)
    stage.control.call("clip.reload")
    wait_until(lambda: memory(stage, "VmRSS") - before < most_left * taken, "the memory to come back")
