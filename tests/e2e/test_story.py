"""The main job, from start to end."""
from pytest import approx

from clips import crane_pose
from poses import assert_near, positions_of, state_of
from stages import LIVE_BLEND, character, cut


def test_a_new_playlist_reaches_both_transports_on_the_tick_that_the_reply_names(stage):
    stage.serve(character(cut("north"), loop=True), tick_rate=50)
    clients = [stage.watch("World", transport="tcp"), stage.watch("Segments", transport="udp")]
    for client in clients:
        client.frames(3)
    old_item = stage.control.call("playlist.get")["items"][0]["id"]

    tick = stage.control.call("playlist.set", loop=False, items=[cut("east", 1, 2), cut("north", 1, 1.5)])["tick"]
    first, second = (item["id"] for item in stage.control.call("playlist.get")["items"])

    # The old playlist has gone north at 1 m/s since tick 0, and the new one carries on that way from there.
    start = tick / 50
    for client in clients:
        for frame in client.frames_until(lambda frame: state_of(frame) == "Finished"):
            time = min((frame.tick - tick) / 50, 1.5)
            if time < 0:
                item, playhead = old_item, frame.tick % 100 / 50
                pose = crane_pose(z=frame.tick / 50, lift=30 * playhead)
            elif time < 1:
                item, playhead, pose = first, time, crane_pose(z=start + 2 * time, lift=-30)
            else:
                item, playhead, pose = second, time, crane_pose(z=start + 2 + (time - 1), lift=30 * time)
            assert (frame.item, frame.playhead) == (item, approx(playhead))
            assert_near(positions_of(frame), pose, 0.5 if 0 <= time < LIVE_BLEND else 1e-4)
        assert frame.playhead == approx(1.5)
