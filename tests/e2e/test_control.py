"""The control port's methods and their refusals."""
import pytest
from pytest import approx

import clips
from control_client import code_and_kind
from poses import assert_near, positions_of
from stages import character, cut

# Method, parameters, kind, path, and a part of the message.
REFUSALS = [
    ("playlist.set", {"items": [cut("north"), cut("east", 0, 41)]}, "out_of_range", "items[1].out", "0 to 2 s"),
    ("playlist.set", {"items": [cut("north", -1)]}, "out_of_range", "items[0].in", "-1"),
    ("playlist.set", {"items": [cut("north", speed=0)]}, "out_of_range", "items[0].speed", "100"),
    ("playlist.set", {"items": [cut("north", "1")]}, "invalid_value", "items[0].in", "number"),
    ("playlist.set", {"items": [cut("north", spede=2)]}, "unknown_key", "items[0].spede", "speed"),
    ("playlist.set", {"items": [cut("norht")], "loop": True}, "unknown_clip", "items[0].clip", "north"),
    ("playlist.set", {"items": [cut("broken")]}, "bad_file", "items[0].clip", "broken.bvh:"),
    ("playlist.set", {"items": [cut("snake")]}, "rig_mismatch", "items[0].clip", "snake"),
    ("playlist.set", {"items": [cut("north")] * 10001}, "limit", "items", "10"),
    ("playlist.set", {"clip": "north", "sequence_text": "play 0\nstop 9"}, "out_of_range", "sequence_text", ":2:"),
    ("playlist.set", {"clip": "north", "sequence_text": "play 0\nstop x"}, "bad_file", "sequence_text", ":2:"),
    ("playlist.set", {"items": [cut("north")], "character": "adda"}, "unknown_character", "character", "ada"),
    ("transport.seek", {"time": 2.5}, "out_of_range", "time", "0 to 2"),
    ("transport.seek", {"time": -1}, "out_of_range", "time", "0 to 2"),
    ("transport.seek", {}, "invalid_value", "time", "time"),
    ("transport.set", {"speed": 101}, "out_of_range", "speed", "100"),
    ("transport.next", {"when": "soon"}, "invalid_value", "when", "now"),
    ("transport.cut", {"item": "waltz"}, "unknown_item", "item", "waltz"),
    ("transport.cut", {"clip": "north", "blend": 11}, "out_of_range", "blend", "10"),
    ("transport.cut", {"clip": "north", "out": 41}, "out_of_range", "out", "0 to 2 s"),
    ("transport.cut", {"clip": "snake"}, "rig_mismatch", "clip", "snake"),
    ("transport.pose", {"pose": "t_pose"}, "rig_mismatch", "pose", "T-pose"),
    ("transport.play", {"at_tick": -1}, "out_of_range", "at_tick", "0"),
    ("transport.play", {"charcter": "ada"}, "unknown_key", "charcter", "character"),
]


@pytest.mark.parametrize("method, params, kind, path, words", REFUSALS, ids=[f"{r[2]}-{r[3]}" for r in REFUSALS])
def test_a_refusal_names_its_cause_and_changes_nothing(stage, method, params, kind, path, words):
    stage.add_clip("snake.bvh", clips.snake(5))
    (stage.folder / "clips/broken.bvh").write_text(clips.BROKEN)
    stage.serve(character(cut("east"), autoplay=False))
    client = stage.watch()
    before = stage.frame_at(client, 1)
    playlist, status = stage.control.call("playlist.get"), stage.control.character()

    reply = stage.control.reply_to(method, **params)
    assert (*code_and_kind(reply), reply["error"]["data"]["path"]) == (-32602, kind, path)
    assert words in reply["error"]["message"]

    after = client.frame_from(stage.control.status()["tick"] + 3)
    assert (stage.control.call("playlist.get"), stage.control.character()) == (playlist, status)
    assert (after.view, after.jumpCount, list(after.values)) == (before.view, before.jumpCount, list(before.values))


def test_a_seek_that_one_character_cannot_follow_moves_none(stage):
    stage.serve(character(cut("north"), autoplay=False), character(cut("north", 0, 1), name="bo", autoplay=False))
    assert code_and_kind(stage.control.reply_to("transport.seek", time=1.5)) == (-32602, "out_of_range")
    frame = stage.watch(characters=["ada"]).frame_from(stage.control.status()["tick"] + 3)
    assert frame.playhead == 0


def test_a_playlist_method_needs_a_name_where_there_are_several_characters(stage):
    stage.serve(character(cut("north")), character(cut("east"), name="bo"))
    assert code_and_kind(stage.control.reply_to("playlist.get")) == (-32602, "invalid_value")
    assert stage.control.call("playlist.get", character="bo")["character"] == "bo"


def test_if_revision_refuses_an_edit_of_an_old_playlist(stage):
    stage.serve(character(cut("north")))
    old = stage.control.call("playlist.get")["revision"]
    new = stage.connect_control().call("playlist.set", items=[cut("east")], if_revision=old)["revision"]
    playlist = stage.control.call("playlist.get")
    reply = stage.control.reply_to("playlist.set", items=[cut("north")], if_revision=old)
    assert code_and_kind(reply) == (-32001, "stale_revision")
    assert reply["error"]["data"]["revision"] == playlist["revision"] == new > old
    assert stage.control.call("playlist.get") == playlist


def test_items_can_be_sent_back_and_get_new_ids(stage):
    items = [cut("north", 0.5, 1.5, label="first", speed=2, repeat=2, hold=0.5),
             cut("east", turn=45, align="position", blend={"kind": "crossfade", "seconds": 0.1})]
    stage.serve(character(*items, loop=True, autoplay=False))
    client = stage.watch()
    pose = positions_of(stage.frame_at(client, 1.55))
    before = stage.control.call("playlist.get")
    assert_near([[item["start"], item["duration"]] for item in before["items"]], [[0, 1.5], [1.5, 2]])
    assert (before["duration"], before["loop"], before["in_place"]) == (approx(3.5), True, False)

    stage.control.call("playlist.set", items=before["items"])
    after = stage.control.call("playlist.get")
    assert len({item.pop("id") for item in before["items"] + after["items"]}) == 4
    assert after["items"] == before["items"]
    assert_near(positions_of(stage.frame_at(client, 1.55)), pose)


def test_status_describes_the_server_and_each_character(stage):
    stage.serve(character(cut("north"), cut("east"), autoplay=False), tick_rate=50)
    client = stage.watch()
    stage.watch(transport="udp").frames(1)
    frame = stage.frame_at(client, 3)
    status, playlist = stage.control.status(), stage.control.call("playlist.get")
    assert status["run_id"] == stage.control.call("server.hello")["run_id"] == f"{frame.run_id:016x}"
    assert (status["tick_rate"], status["subscribers"], status["dropped_frames"]) == (50, 2, 0)
    assert 0 <= status["lateness_us"]["p50"] <= status["lateness_us"]["p99"] <= status["lateness_us"]["max"]
    expected = {"name": "ada", "id": frame.character, "rig": "north", "state": "paused", "playhead": 3, "pass": 0,
                "duration": 4, "item": playlist["items"][1]["id"], "revision": playlist["revision"]}
    assert expected.items() <= status["characters"][0].items()


def test_clip_list_gives_what_loaded_and_what_was_skipped(stage):
    (stage.folder / "clips/walks").mkdir()
    stage.add_clip("walks/small.BVH", clips.NORTH, units="cm")
    (stage.folder / "clips/empty.bvh").touch()
    stage.serve()
    result = stage.control.call("clip.list")
    listed = {clip["name"]: clip for clip in result["clips"]}
    assert listed.keys() == {"north", "east", "walks/small"}
    expected = {"format": "bvh", "joints": 3, "frames": 21, "rate": 10, "duration": 2, "metres_per_unit": 0.01}
    assert expected.items() <= listed["walks/small"].items()
    [skipped] = result["skipped"]
    assert skipped["file"].endswith("empty.bvh") and skipped["error"]
