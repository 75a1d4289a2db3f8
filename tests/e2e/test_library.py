"""The library's names and settings, and files that change under a running server, as docs/library.md says."""
import os

import pytest
from pytest import approx

import clips
from libraries import assert_shows, gltf, listed, names, replace, skipped
from programs import run
from stages import LITERAL, character, cut


@pytest.fixture
def listener(stage):
    stage.add_clip("take.bvh", clips.still(10))
    stage.serve(character(cut("take", 0, 2, label="take"), loop=True, place={"x": 0, "z": 0, "yaw": 0}))
    return stage.listen()


def test_an_added_file_becomes_playable_by_itself(stage, listener):
    (stage.folder / "clips/later").mkdir()
    replace(stage, "later/new.bvh", clips.still(40))
    listener.event("clip.changed", clip="later/new", change="added")
    stage.control.call("playlist.set", items=[cut("later/new")])
    assert stage.control.items("duration") == [2] and "later/new" in names(stage)


def test_a_changed_file_plays_by_itself_and_keeps_the_revision(stage, listener):
    playlist = stage.control.call("playlist.get")
    replace(stage, "take.bvh", clips.still(50))
    listener.event("clip.changed", clip="take", change="changed")
    assert_shows(stage, 50)
    assert stage.control.call("playlist.get") == playlist


@pytest.mark.parametrize("text", [clips.still(50, seconds=1), clips.snake(5)], ids=["too short", "another rig"])
def test_a_playlist_that_no_longer_fits_keeps_the_old_version(stage, listener, text):
    replace(stage, "take.bvh", text)
    listener.event("clip.changed", clip="take", change="changed")
    stage.server.wait_for_log(r"warning:.*\bada\b")
    stage.control.call("playlist.edit", ops=[{"op": "update", "id": "take", "item": {"speed": 2}}])
    assert_shows(stage, 10)


@pytest.mark.parametrize("text", [clips.BROKEN, clips.still(50)[:-100], ""], ids=["broken", "half copied", "empty"])
def test_a_bad_file_leaves_the_old_version_until_it_is_mended(stage, listener, text):
    replace(stage, "take.bvh", text)
    assert listener.event("clip.changed", clip="take", change="failed")["error"]
    stage.server.wait_for_log(r"warning:.*take")
    stage.control.call("playlist.set", items=[cut("take")])
    assert_shows(stage, 10)
    replace(stage, "take.bvh", clips.still(70))
    listener.event("clip.changed", clip="take", change="changed")


def test_a_deleted_file_plays_on_and_can_be_edited_until_it_is_removed(stage, listener):
    (stage.folder / "clips/take.bvh").unlink()
    listener.event("clip.changed", clip="take", change="removed")
    assert names(stage) == {"north", "east"}
    stage.control.call("playlist.edit", ops=[{"op": "update", "id": "take", "item": {"out": 1}}])
    assert_shows(stage, 10)
    stage.control.call("playlist.set", items=[cut("north")])
    assert stage.control.refusal("playlist.set", items=[cut("take")]) == "unknown_clip"


def test_a_bad_file_that_is_deleted_is_announced_too(stage, listener):
    replace(stage, "bad.bvh", "HIERARCHY")
    listener.event("clip.changed", clip="bad", change="failed")
    (stage.folder / "clips/bad.bvh").unlink()
    listener.event("clip.changed", clip="bad", change="removed")
    assert not skipped(stage)


def test_reload_reads_a_named_clip_that_seems_unchanged(stage, listener):
    assert stage.control.call("clip.reload") == {"added": [], "changed": [], "removed": [], "failed": []}
    assert stage.control.call("clip.reload", clip="take")["changed"] == ["take"]


def test_reload_looks_at_once(stage, listener):
    replace(stage, "new.bvh", clips.still(40))
    (stage.folder / "clips/east.bvh").unlink()
    stage.control.call("clip.reload")
    assert names(stage) == {"north", "take", "new"}


@pytest.mark.parametrize("follow", [False, True])
def test_links_that_leave_the_library_are_skipped_unless_asked_for(stage, follow):
    (stage.folder / "private.bvh").write_text(clips.NORTH)
    (stage.folder / "clips/inner.bvh").symlink_to("north.bvh")
    (stage.folder / "clips/outer.bvh").symlink_to("../private.bvh")
    (stage.folder / "clips/up").symlink_to("..")
    stage.serve(library={"folders": ["clips"], "follow_links": follow, "clips": {"north": LITERAL}})
    (stage.folder / "clips/later.bvh").symlink_to(stage.folder / "private.bvh")
    stage.control.call("clip.reload")
    assert names(stage) == {"north", "east", "inner"} | ({"outer", "later"} if follow else set())


def test_no_name_reaches_a_clip_outside_the_library(stage, listener):
    (stage.folder / "private.bvh").write_text(clips.NORTH)
    for name in ("../private.bvh", "../private", str(stage.folder / "private.bvh"), "north\0/../../private"):
        for method, params in [("clip.info", {"clip": name}), ("clip.reload", {"clip": name}),
                               ("transport.cut", {"clip": name}), ("playlist.set", {"items": [cut(name)]}),
                               ("character.create", {"character": "bo", "rig": name})]:
            assert stage.control.refusal(method, **params) == "unknown_clip", (method, name)
    (stage.folder / "cuts.txt").write_text("play 0 stop 1")
    playlist = {"clip": "north", "sequence": "cuts.txt"}
    assert stage.control.refusal("playlist.set", **playlist) == "unknown_key"
    assert stage.control.refusal("character.create", character="bo", playlist=playlist) == "unknown_key"


def test_a_clip_follows_the_clip_that_holds_its_t_pose(stage, real_clips):
    def t_pose(name):
        stage.control.call("character.create", character=name, rig="walk")
        description = stage.watch(characters=[name]).next_of("Description")
        return [(pose.rotation.x, pose.rotation.y, pose.rotation.z) for pose in description.tPose]

    for name in ("walk", "posed"):
        replace(stage, f"{name}.bvh", (real_clips / "01_01.bvh").read_text())
    stage.serve(library={"folders": ["clips"], "clips": {"walk": {"t_pose": {"clip": "posed", "time": 5}}}})
    listener, before = stage.listen(), t_pose("ada")
    replace(stage, "posed.bvh", (real_clips / "01_03.bvh").read_text())
    listener.event("clip.changed", clip="walk", change="changed")
    after = t_pose("bo")
    stage.restart()
    assert after == t_pose("cy") != before


def test_a_small_library_is_kept_whole_so_a_clip_that_nothing_plays_outlasts_a_bad_copy(stage, listener):
    assert listed(stage, "loaded") == {"north": True, "east": True, "take": True}
    replace(stage, "east.bvh", clips.BROKEN)
    listener.event("clip.changed", clip="east", change="failed")
    assert "east.bvh:8" in listed(stage, "warnings")["east"][0]
    stage.control.call("playlist.set", items=[cut("east")])
    assert stage.control.items("duration") == [2]


def test_a_motion_format_that_is_not_read_is_skipped_with_the_reason(stage):
    formats = {"markers.c3d": "C3D", "scene.DAE": "Collada", "subject.amc": "AMC"}
    for name in [*formats, "notes.txt", "picture.png", ".hidden.c3d"]:
        replace(stage, name, clips.NORTH)
    stage.serve()
    errors = skipped(stage)
    assert errors.keys() == formats.keys() and names(stage) == {"north", "east"}
    for name, title in formats.items():
        assert name in errors[name] and title in errors[name] and "does not read" in errors[name]
    assert "C3D" in stage.control.reply_to("clip.info", clip="markers")["error"]["message"]


def test_a_wrong_name_gets_the_hint_of_a_clip_in_a_subfolder_and_never_of_a_file_that_is_not_read(stage):
    (stage.folder / "clips/uploads").mkdir()
    replace(stage, "uploads/wave.bvh", clips.NORTH)
    replace(stage, "waves.c3d", "")
    stage.serve()
    hints = {name: stage.control.reply_to("clip.info", clip=name)["error"]["message"]
             for name in ("wave", "wave.bvh", "wavey")}
    assert 'did you mean "uploads/wave"?' in hints["wave"] and 'did you mean "uploads/wave"?' in hints["wave.bvh"]
    assert "waves" not in hints["wavey"]


def test_a_pipe_or_a_dead_link_is_skipped_and_holds_up_no_other_file(stage):
    os.mkfifo(stage.folder / "clips/a_pipe.bvh")
    (stage.folder / "clips/dead.bvh").symlink_to("gone.bvh")
    stage.serve()
    assert skipped(stage).keys() == {"a_pipe.bvh", "dead.bvh"} and names(stage) == {"north", "east"}


@pytest.mark.parametrize("extension", ["fbx", "vrm", "vrma", "c3d"])
def test_a_clip_keeps_its_name_beside_a_file_of_a_newer_format(stage, listener, extension):
    replace(stage, f"take.{extension}", gltf({"Walk": 5}))
    assert stage.control.call("clip.reload")["removed"] == []
    assert listed(stage, "file")["take"] == "take.bvh"
    stage.restart()
    assert listed(stage, "file")["take"] == "take.bvh"
    assert_shows(stage, 10)


def test_the_settings_of_a_take_fall_back_on_those_of_its_file(stage):
    replace(stage, "moves.gltf", gltf({"Walk": 1, "Run": 2, "Jump": 3}))
    settings = {"moves": {"units": "cm"}, "moves#Run": {"units": "mm"}, "moves.gltf#Jump": {"floor": 0}}
    stage.serve(library={"folders": ["clips"], "clips": settings})
    units = listed(stage, "metres_per_unit")
    assert [units[f"moves{take}"] for take in ("", "#Walk", "#Run", "#Jump")] == approx([0.01, 0.01, 0.001, 0.01])


@pytest.mark.parametrize("keys", [["moves#Runn"], ["north#Run"], ["moves#Run", "moves.gltf#Run"]])
def test_settings_for_a_take_that_is_absent_or_has_some_already_are_refused(stage, keys):
    replace(stage, "moves.gltf", gltf({"Walk": 1, "Run": 2}))
    path = stage.write(library={"folders": ["clips"], "clips": dict.fromkeys(keys, {"units": "m"})})
    assert f"library.clips.{keys[-1]}" in run("mocapd", "--config", path, status=1).stderr
