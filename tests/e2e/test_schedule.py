"""Transactions, and changes that wait for a tick."""
import pytest
from pytest import approx

from clips import crane_pose
from control_client import code_and_kind, step
from poses import assert_near, positions_of, state_of
from stages import character, cut

NAMES = ("ada", "bo", "cy")
NEVER = 10 ** 7  # A tick that no test reaches.


@pytest.fixture
def control(stage):
    stage.serve(*(character(cut("north", repeat=1000, label="walk"), cut("east", label="run"), name=name)
                  for name in NAMES), tick_rate=50)
    return stage.control


def schedule_of(control):
    return [change["id"] for change in control.call("schedule.list")["changes"]]


def test_changes_land_on_their_exact_ticks_for_several_characters(stage, control):
    client, tick = stage.watch(), stage.tick_in(2)
    # The latest is sent first, so the order of landing is not the order of sending.
    results = [control.call("transport.play", character="bo", at_tick=tick + 2),
               control.call("transport.pause", at_tick=tick),
               control.call("transaction.apply", at_tick=tick + 1, calls=[
                   step("transport.seek", character="ada", time=7), step("transport.seek", character="bo", time=9)])]
    assert [result["tick"] for result in results] == [tick + 2, tick, tick + 1]
    assert control.character()["state"] == "playing"

    for frame in client.frames_to(tick + 10):
        name = frame.description.name.decode()
        playhead, playing = min(frame.tick, tick) / 50, frame.tick < tick
        if frame.tick > tick and name != "cy":
            playhead = 7 if name == "ada" else 9 + max(frame.tick - tick - 2, 0) / 50
            playing = name == "bo" and frame.tick >= tick + 2
        assert (frame.playhead, state_of(frame) == "Playing") == (approx(playhead), playing), (name, frame.tick - tick)
        assert_near(positions_of(frame)[0], [0, 1, playhead])
    assert (schedule_of(control), control.status()["scheduled"]) == ([], 0)


def test_a_scheduled_change_lands_on_top_of_what_happened_meanwhile(stage, control):
    client, tick = stage.watch(characters=["ada"]), stage.tick_in(2)
    control.call("playlist.edit", character="ada", at_tick=tick, ops=[{"op": "remove", "id": "walk"}])
    control.call("playlist.edit", character="ada", ops=[{"op": "insert", "item": cut("north", label="new")}])
    moved = control.call("transport.seek", character="ada", time=100)["tick"]
    walk, run, _ = control.items("id", character="ada")
    client.frame_from(moved)
    for frame in client.frames_to(tick + 5):
        expected = (walk, 100 + (frame.tick - moved) / 50) if frame.tick < tick else (run, (frame.tick - tick) / 50)
        assert (frame.item, frame.playhead) == approx(expected)
        assert abs(positions_of(frame)[0, 2] - (100 + (frame.tick - moved) / 50)) < 0.3
    assert control.items("label", character="ada") == ["run", "new"]


def test_a_late_change_applies_now_and_says_how_late(stage, control):
    client = stage.watch(characters=["ada"])
    past = client.frames(5)[0].tick
    result = control.call("transport.pause", at_tick=past)
    assert result["late_ticks"] == result["tick"] - past > 0 and "scheduled" not in result
    assert client.frame_from(result["tick"]).playhead == approx(result["tick"] / 50)


def test_changes_are_listed_in_the_order_of_landing_and_can_be_cancelled(stage, control):
    client, tick = stage.watch(characters=["ada"]), stage.tick_in(2)
    last = control.call("transport.seek", character="bo", time=3, at_tick=NEVER)["scheduled"]
    first, second = (control.call("transport." + verb, at_tick=tick)["scheduled"] for verb in ("pause", "stop"))
    changes = control.call("schedule.list")["changes"]
    assert [(change["id"], change["tick"], change["method"]) for change in changes] == [
        (first, tick, "transport.pause"), (second, tick, "transport.stop"), (last, NEVER, "transport.seek")]
    assert changes[2]["params"]["time"] == control.status()["scheduled"] == 3

    control.call("schedule.cancel", id=second)
    assert control.refusal("schedule.cancel", id=second) == "not_found"
    frame = client.frame_from(tick)
    assert (state_of(frame), frame.playhead) == ("Paused", approx(tick / 50))
    assert control.refusal("schedule.cancel", id=first) == "not_found"
    assert schedule_of(control) == [last]


def test_a_scheduled_change_is_checked_against_the_stage_as_it_will_be(control):
    revision = control.character()["revision"]
    ada = {"character": "ada", "at_tick": NEVER + 1}
    control.call("playlist.set", character="ada", items=[cut("east", label="new")], at_tick=NEVER)
    assert control.refusal("transport.cut", item="run", **ada) == "unknown_item"
    assert control.refusal("playlist.edit", ops=[], if_revision=revision, **ada) == "stale_revision"
    assert "scheduled" in control.call("transport.cut", item="new", **ada)
    assert control.items("label", character="ada") == ["walk", "run"]


@pytest.mark.parametrize("method, params", [("playlist.edit", {"ops": [{"op": "remove", "id": "run"}]}),
                                            ("character.remove", {})], ids=["item", "character"])
def test_a_change_that_can_no_longer_follow_is_dropped(stage, control, method, params):
    listener = stage.listen()
    doomed, kept = (control.call("transport.cut", character=name, item="run", at_tick=NEVER)["scheduled"]
                    for name in ("ada", "bo"))
    assert control.call(method, character="ada", dry_run=True, **params)["dropped"] == [doomed]
    assert schedule_of(control) == [doomed, kept]
    assert control.call(method, character="ada", **params)["dropped"] == [doomed]
    assert listener.event("schedule.dropped", id=doomed)["error"]
    assert schedule_of(control) == [kept]


def test_cancelling_a_change_drops_those_that_needed_it(stage, control):
    listener = stage.listen()
    created = control.call("character.create", character="di", rig="north", at_tick=NEVER)["scheduled"]
    placed = control.call("character.place", character="di", x=1, at_tick=NEVER + 1)["scheduled"]
    control.call("schedule.cancel", id=created)
    listener.event("schedule.dropped", id=placed)
    assert schedule_of(control) == []


def test_ids_that_a_scheduled_change_promised_are_the_ids_that_land(stage, control):
    client, tick = stage.watch(characters=["ada"]), stage.tick_in(1)
    promised = control.call("playlist.set", character="ada", items=[cut("east")], at_tick=tick)["ids"]
    other = control.call("playlist.set", character="bo", items=[cut("east")])["ids"]
    assert [client.frame_from(tick + 2).item] == control.items("id", character="ada") == promised != other


def test_the_257th_scheduled_change_is_refused(control):
    for index in range(256):
        control.call("transport.pause", character="ada", at_tick=NEVER + index)
    assert control.refusal("transport.pause", at_tick=NEVER) == "limit"
    control.call("transport.pause")


def test_each_call_of_a_transaction_sees_those_before_it_and_all_land_together(stage, control):
    client = stage.watch()
    result = control.call("transaction.apply", calls=[
        step("character.remove", character="cy"), step("character.create", character="di", autoplay=False),
        step("playlist.set", character="di", items=[cut("east")]), step("transport.pause"),
        step("transport.seek", time=1)])
    assert len(result["results"]) == 5 and result["results"][2]["ids"] == control.items("id", character="di")
    frames = client.frames_to(result["tick"] + 10)
    assert {frame.description.name for frame in frames if frame.tick >= result["tick"]} == {b"ada", b"bo", b"di"}
    for frame in frames:
        assert (state_of(frame) == "Paused") == (frame.tick >= result["tick"])
        if frame.description.name == b"di":
            assert_near(positions_of(frame), crane_pose(7, 7, 90, -30))


@pytest.mark.parametrize("last, kind, path", [
    (step("transport.seek", character="bo", time=5), "out_of_range", "calls[3].params.time"),
    (step("transport.play", character="cy"), "unknown_character", "calls[3].params.character"),
    (step("transport.play", at_tick=NEVER), "invalid_value", "calls[3].params.at_tick"),
    (step("transaction.apply", calls=[]), "invalid_value", "calls[3].method"),
    (step("playlist.save", character="bo", name="x"), "invalid_value", "calls[3].method"),
    (None, None, None)], ids=["range", "removed", "at_tick", "nested", "not a change", "dry run"])
def test_a_refused_transaction_and_a_dry_run_change_nothing(stage, control, last, kind, path):
    client, listener = stage.watch(characters=["bo"]), stage.listen()
    before = stage.frame_after(client, "transport.stop")
    characters = control.call("character.list")
    calls = [step("character.remove", character="cy"), step("playlist.set", character="bo", items=[cut("east")]),
             step("transport.play")]
    if last:
        reply = control.reply_to("transaction.apply", calls=[*calls, last])
        assert (code_and_kind(reply)[1], reply["error"]["data"]["path"]) == (kind, path)
    else:
        assert control.call("transaction.apply", calls=calls, dry_run=True)["dry_run"]
        assert control.call("transaction.apply", calls=calls, dry_run=True, at_tick=NEVER)["tick"] == NEVER

    after = client.frame_from(stage.tick_in(0.1))
    assert (control.call("character.list"), schedule_of(control)) == (characters, [])
    assert (after.view, after.jumpCount, list(after.values)) == (before.view, before.jumpCount, list(before.values))
    control.call("character.create", character="end")
    types = {event["type"] for event in listener.events_until("character.created")}
    assert not types & {"character.removed", "playlist.changed"}
