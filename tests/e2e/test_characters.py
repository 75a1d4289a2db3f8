"""Characters that come, move and go."""
from clips import crane_pose
from control_client import contains
from poses import assert_near, names_of, positions_of, state_of
from stages import character, cut


def test_a_new_character_streams_from_the_tick_of_the_reply(stage, transport):
    stage.serve()
    client = stage.watch(transport=transport)
    result = stage.control.call("character.create", character="cy", place={"x": 1, "z": 2, "yaw": 90}, autoplay=False,
                                rename={"Boom": "Arm"}, playlist={"clip": "north", "sequence_text": "play 1 stop 2"})
    frame = client.next_of("Frame")
    assert frame.tick >= result["tick"] and (frame.character, state_of(frame)) == (result["id"], "Paused")
    assert names_of(frame.description) == ["Base", "Arm", "Hook"]
    assert_near(positions_of(frame), crane_pose(1, 2, 90, 30))
    assert stage.control.refusal("character.create", character="cy") == "conflict"


def test_a_removed_character_gets_a_farewell_and_its_name_streams_again_with_a_new_id(stage, transport):
    stage.serve(character(cut("north")))
    client = stage.watch(characters=["ada"], transport=transport)
    old = client.next_of("Frame")
    stage.control.call("character.remove", character="ada")
    assert list(client.next_of("Farewell").characters) == [old.character]
    assert stage.control.call("character.list")["characters"] == []

    id = stage.control.call("character.create", character="ada", rig="east")["id"]
    new = client.next_of("Frame")
    assert new.character == id != old.character and new.view != old.view


def test_place_moves_the_figure_as_it_is_and_becomes_its_start(stage):
    stage.serve(character(cut("north"), autoplay=False))
    client = stage.watch()
    stage.frame_at(client, 1)
    for params, place in [({"x": 3, "z": 4, "yaw": 90}, (3, 4, 90)), ({"z": -1}, (3, -1, 90))]:
        frame = stage.frame_after(client, "character.place", **params)
        assert (frame.playhead, frame.jump) == (1, True)
        assert_near(positions_of(frame), crane_pose(*place, lift=30))
    assert_near(positions_of(stage.frame_at(client, 2)), crane_pose(5, -1, 90, 60))


def test_an_emptied_playlist_leaves_the_figure_standing_where_it_was(stage):
    stage.serve(character(cut("north", repeat=1000)), tick_rate=50)
    client = stage.watch()
    client.frames(10)
    tick = stage.control.call("playlist.set", items=[])["tick"]
    frame = client.frame_from(tick + 50)
    assert frame.item == 0 and contains(stage.control.character(), {"item": None, "label": None, "duration": 0})
    assert_near(positions_of(frame), crane_pose(z=tick / 50))
