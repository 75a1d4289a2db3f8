"""Events, against the frames and the replies that they tell of."""
from contextlib import closing, suppress

import pytest
from pytest import approx

import wire
from control_client import contains, request, step
from poses import state_of
from programs import address_text
from stages import character, cut
from web_client import WebControlClient


def test_a_snapshot_is_followed_by_events_with_no_gaps(stage):
    stage.serve(character(cut("north", label="walk"), autoplay=False))
    control, listener = stage.control, stage.connect_control()
    stage.watch().frames(1)
    snapshot = listener.call("events.subscribe")
    assert snapshot["characters"] == control.call("character.list")["characters"]
    assert [each["id"] for each in snapshot["subscribers"]] == [control.call("subscriber.list")["subscribers"][0]["id"]]

    events = []
    for method, params, expected in [
        ("transport.seek", {"time": 1}, {"type": "transport.changed", "state": "paused", "playhead": 1}),
        ("transport.set", {"speed": 2}, {"type": "transport.changed", "speed": 2, "waiting": False, "pose": None}),
        ("playlist.set", {"items": [cut("east")]}, {"type": "playlist.changed", "revision": 2}),
        ("transport.pose", {"pose": "rest"}, {"type": "transport.changed", "pose": "rest"}),
        ("character.create", {"character": "bo"}, {"type": "character.created", "id": 2}),
        ("character.remove", {"character": "bo"}, {"type": "character.removed", "id": 2}),
    ]:
        tick = control.call(method, **params)["tick"]
        events += listener.events_until(**expected)
        assert (events[-1]["tick"], events[-1]["character"]) == (tick, params.get("character", "ada"))
    assert [event["seq"] - snapshot["seq"] for event in events] == list(range(1, len(events) + 1))


def test_a_snapshot_taken_amid_edits_misses_none_and_repeats_none(stage):
    stage.serve(character(cut("north"), autoplay=False))
    for id in range(200):
        stage.control.send(request("playlist.set", id, items=[cut("east")]))
        if id == 100:
            listener = stage.connect_control()
            snapshot = listener.call("events.subscribe")
    events = listener.events_until("playlist.changed", revision=201)
    revisions = [event["revision"] for event in events if event["type"] == "playlist.changed"]
    assert revisions == list(range(snapshot["characters"][0]["revision"] + 1, 202))


@pytest.mark.parametrize("over", ["tcp", "websocket"])
def test_events_from_edits_ticks_and_subscribers_at_once_stay_in_order(stage, over):
    stage.serve(*(character(cut("north", 0, 0.02), loop=True, name=name) for name in ("ada", "bo")), tick_rate=500)
    listener = stage.connect_control() if over == "tcp" else stage.keep(WebControlClient(stage.server.web))
    seq, subscribe = listener.call("events.subscribe")["seq"], wire.encode("Subscribe") + wire.encode("Unsubscribe")
    for _ in range(200):
        stage.control.send(request("playlist.edit", character="ada", ops=[]))
        with closing(stage.connect()) as client:
            client.send_bytes(subscribe * 3)
    stage.control.call("character.create", character="end")
    numbers = [event["seq"] - seq for event in listener.events_until("character.created")]
    assert numbers == list(range(1, len(numbers) + 1))


def test_items_start_and_the_playlist_ends_on_the_ticks_whose_frames_show_it(stage):
    items = [cut("north", 0, 0.11), cut("east", 0, 0.1, repeat=3, label="thrice"), cut("north", 0, 0.13)]
    stage.serve(character(*items, autoplay=False), tick_rate=50)
    client, listener, ids = stage.watch(), stage.listen(), stage.control.items("id")
    tick = stage.control.call("transport.play")["tick"]
    *events, ended = listener.events_until("playlist.ended", character="ada")
    started = [event for event in events if event["type"] == "item.started" and event["item"] != ids[0]]
    assert contains(started, [{"item": ids[1], "label": "thrice", "clip": "east", "pass": 0, "tick": tick + 6},
                              {"item": ids[2], "label": None, "clip": "north", "tick": tick + 21}])
    assert ended["tick"] == tick + 27
    for frame in client.frames_to(tick + 30):
        assert frame.item == ids[sum(frame.tick >= event["tick"] for event in started)]
        assert (state_of(frame) == "Finished") == (frame.tick >= ended["tick"])


def test_each_pass_of_a_loop_starts_its_item_again(stage):
    stage.serve(character(cut("north", 0, 0.1), loop=True), tick_rate=50)
    listener = stage.listen()
    events = [listener.event("item.started") for _ in range(5)]
    assert [event["pass"] - events[0]["pass"] for event in events] == list(range(5))
    assert all(event["tick"] == 5 * event["pass"] for event in events if event["pass"])


def test_a_scheduled_change_is_told_of_when_it_lands(stage):
    stage.serve(character(cut("north", repeat=1000), cut("east", label="run")), tick_rate=50)
    listener = stage.listen()
    tick = stage.control.call("transaction.apply", at_tick=stage.tick_in(0.5),
                              calls=[step("transport.cut", item="run"), step("transport.pause")])["tick"]
    events = listener.events_until("transport.changed", state="paused")
    assert stage.control.status()["tick"] >= tick - 1
    assert (events[-1]["tick"], events[-1]["playhead"]) == (tick, approx(2000))
    stage.control.call("character.remove", character="ada")
    events += listener.events_until("character.removed")
    assert [event["tick"] for event in events if event.get("label") == "run"] == [tick]


def test_subscribers_come_and_go(stage, transport):
    stage.serve(character(cut("north")))
    listener = stage.listen()
    client = stage.watch("Local", ["ada"], transport)
    expected = {"transport": transport, "address": address_text(client.socket.getsockname())}
    expected["id"] = listener.event("subscriber.joined", **expected)["id"]
    client.frames(4)
    [listed] = stage.control.call("subscriber.list")["subscribers"]
    assert contains(listed, expected | {"format": "local", "characters": ["ada"]}) and listed["frames"] >= 3
    client.send("Unsubscribe")
    listener.event("subscriber.left", **expected)


def test_unsubscribe_stops_the_events(stage):
    stage.serve(character(cut("north"), autoplay=False))
    listener, witness = stage.listen(), stage.listen()
    listener.call("events.unsubscribe")
    listener.events.clear()
    stage.control.call("character.create", character="bo")
    witness.event("character.created")
    listener.status()
    assert not listener.events


def test_a_listener_that_never_reads_is_closed_and_harms_no_one(stage):
    stage.serve(*(character(cut("north"), name=f"{index:0250}", autoplay=False) for index in range(250)))
    deaf, attentive = stage.listen(), stage.listen()
    numbers = []
    for speed in range(3, 130):  # 100 KB of events each, which is more than the limit and the kernel's buffers.
        stage.control.call("transport.set", speed=speed / 2)
        numbers += [attentive.event("transport.changed", speed=speed / 2)["seq"] for _ in range(250)]
    assert numbers == list(range(numbers[0], numbers[-1] + 1))

    with suppress(ConnectionResetError):
        assert len(deaf.lines.readlines()) < len(numbers)
