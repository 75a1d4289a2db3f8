"""Where a playlist puts the figure."""
import numpy as np
import pytest
from pytest import approx

import clips
from clips import crane_pose, crane_row
from poses import assert_near, names_of, positions_of, state_of
from stages import character, cut


def assert_poses(stage, poses_by_time):
    client = stage.watch()
    for time, pose in poses_by_time.items():
        assert_near(positions_of(stage.frame_at(client, time)), pose)


def test_a_slow_clip_is_interpolated_the_short_way_round(stage):
    stage.add_clip("slow.bvh", clips.crane([crane_row(z=0, lift=170), crane_row(z=1, lift=-170)], frame_time=1))
    stage.serve(character(cut("slow"), autoplay=False))
    assert_poses(stage, {time: crane_pose(z=time, lift=170 + 20 * time) for time in (0, 0.25, 0.5, 0.9, 1)})


def test_the_first_item_plays_where_it_was_captured_and_the_next_continues(stage):
    stage.serve(character(cut("east", 0.5, 1), cut("north", 1, 2), autoplay=False))
    assert_poses(stage, {0: crane_pose(6, 7, 90, -30), 0.25: crane_pose(6.5, 7, 90, -30),
                         0.5: crane_pose(7, 7, 90, 30), 1.25: crane_pose(7.75, 7, 90, 52.5)})


@pytest.mark.parametrize("yaw, x, z", [(0, -1, 5), (90, 1, 3), (180, -1, 1), (-90, -3, 3)])
def test_place_sets_the_start_and_the_facing(stage, yaw, x, z):
    stage.serve(character(cut("east"), autoplay=False, place={"x": -1, "z": 3, "yaw": yaw}))
    assert_poses(stage, {0: crane_pose(-1, 3, yaw, -30), 1: crane_pose(x, z, yaw, -30)})


@pytest.mark.parametrize("fields, time, pose", [
    ({"speed": 2}, 1.25, crane_pose(0, 2, 0, -30)),
    ({"repeat": 3}, 3.5, crane_pose(0, 6, 0, -30)),
    ({"hold": 2}, 3.5, crane_pose(0, 3, 0, -30)),
    ({"turn": -90}, 1.5, crane_pose(-1, 1, -90, -30)),
    ({"align": "position"}, 1.5, crane_pose(1, 1, 90, -30)),
    ({"align": "none"}, 1.5, crane_pose(6, 7, 90, -30))], ids=["speed", "repeat", "hold", "turn", "position", "none"])
def test_the_fields_of_an_item(stage, fields, time, pose):
    stage.serve(character(cut("north", 0, 1), cut("east", 0, 1, **fields), autoplay=False))
    assert_poses(stage, {time: pose})


def test_a_blend_meets_half_way_and_leaves_the_rest_alone(stage):
    stage.serve(character(cut("north", 0, 1), cut("east", 0, 1, blend=0.2), autoplay=False))
    assert_poses(stage, {0.75: crane_pose(z=0.75, lift=22.5), 1: crane_pose(z=1, lift=0),
                         1.25: crane_pose(z=1.5, lift=-30)})


def test_each_pass_of_a_loop_continues_from_the_last(stage):
    stage.serve(character(cut("east", 0, 0.1), cut("north", 1, 1.1), loop=True), tick_rate=100)
    client = stage.watch()
    start = client.next_of("Frame").passIndex
    for frame in client.frames_until(lambda frame: frame.passIndex >= start + 3):
        passes, ticks = divmod(frame.tick, 20)
        time = ticks / 100
        along, lift = (2 * time, -30) if ticks < 10 else (0.1 + time, 30 * (0.9 + time))
        assert (frame.passIndex, frame.playhead, frame.jump) == (passes, approx(time, abs=1e-9), False)
        assert_near(positions_of(frame), crane_pose(5 + 0.3 * passes + along, 7, 90, lift))


def test_in_place_stops_the_travel(stage):
    stage.serve({"name": "ada", "autoplay": False, "playlist": {"in_place": True, "items": [cut("north", 0.5)]}})
    assert_poses(stage, {0: crane_pose(z=0.5, lift=15), 1: crane_pose(z=0.5, lift=45)})


@pytest.mark.parametrize("source", ["file", "control"])
def test_a_resequence_file_cuts_one_clip(stage, source):
    text = "# The end, then the start.\r\nSequenceNum: 2\r\nplay 1.0\r\nstop 2.0\r\n\r\nPLAY 0 stop 1,5\r\n"
    (stage.folder / "cuts.txt").write_bytes(text.encode())
    playlist = {"clip": "north", "sequence": "cuts.txt"} if source == "file" else {"clip": "east"}
    stage.serve({"name": "ada", "autoplay": False, "place": {"x": 0, "z": 0, "yaw": 0}, "playlist": playlist})
    if source == "control":
        stage.control.call("playlist.set", clip="north", sequence_text=text)
    items = stage.control.call("playlist.get")["items"]
    assert_near([[item[key] for key in ("in", "out", "start", "duration")] for item in items],
                [[1, 2, 0, 1], [0, 1.5, 1, 1.5]])
    assert_poses(stage, {0.5: crane_pose(z=0.5, lift=45), 2: crane_pose(z=2, lift=30)})


def test_a_new_playlist_starts_where_the_figure_stands_and_keeps_pause_and_loop(stage):
    stage.serve(character(cut("east"), loop=True, autoplay=False))
    client = stage.watch()
    stage.frame_at(client, 1)
    frame = stage.frame_after(client, "playlist.set", items=[cut("north", 1, 2)])
    assert (state_of(frame), frame.playhead, frame.jump) == ("Paused", 0, False)
    assert_near(positions_of(frame), crane_pose(7, 7, 90, -30))
    assert_near(positions_of(stage.frame_after_blend(client)), crane_pose(7.6, 7, 90, 48))
    assert stage.control.call("playlist.get")["loop"] is True
    # A seek forgets where the figure stood.
    assert_near(positions_of(stage.frame_at(client, 0)), crane_pose(0, 1, 0, 30))


def test_a_new_playlist_drops_in_place_and_within(stage):
    stage.serve(character(cut("north"), loop=True))
    for setting in ({"in_place": True}, {"within": 5}):
        stage.control.call("playlist.set", items=[cut("north")], **setting)
        assert setting.items() <= stage.control.call("playlist.get").items()
        stage.control.call("playlist.set", items=[cut("east")])
        assert not setting.items() <= stage.control.call("playlist.get").items()


def test_a_character_with_only_a_rig_stands_in_its_first_pose(stage):
    stage.serve({"name": "ada", "rig": "east"})
    for frame in stage.watch().frames(3):
        assert frame.item == 0
        assert_near(positions_of(frame), crane_pose(5, 7, 90, -30))


@pytest.mark.parametrize("characters", [[], ["bo"]], ids=["all", "named"])
def test_a_character_with_no_rig_streams_once_it_has_a_playlist(stage, transport, characters):
    stage.serve({"name": "bo"})
    client = stage.watch(characters=characters, transport=transport)
    tick = stage.control.call("playlist.set", items=[cut("east")])["tick"]
    frame = client.next_of("Frame")
    assert frame.tick >= tick
    assert (frame.description.name, names_of(frame.description)) == (b"bo", ["Base", "Boom", "Hook"])
    assert frame.playhead == approx(min((frame.tick - tick) / 60, 2))
    assert_near(positions_of(frame), crane_pose(5 + 2 * frame.playhead, 7, 90, -30))


def test_within_keeps_a_loop_near_its_start(stage):
    playlist = {"loop": True, "within": 3, "items": [cut("north", speed=40)]}
    stage.serve({"name": "ada", "playlist": playlist}, tick_rate=200)
    client = stage.watch()
    start = client.next_of("Frame").passIndex
    for frame in client.frames_until(lambda frame: frame.passIndex >= start + 12):
        assert np.hypot(*positions_of(frame)[0, ::2]) <= 3.001
