"""A subscriber against a real server."""
import random
import threading
import time

import numpy as np
import pytest

import clips
import face
import figure
import mocapd
import plain
from programs import TIMEOUT, wait_until
from stages import character, cut

ADA = character(cut("figure"), autoplay=False)


def first(subscriber, condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition(frame := subscriber.receive(TIMEOUT)):
        assert time.monotonic() < deadline
    return frame


@pytest.mark.parametrize("view", [
    figure.View(), figure.View("Channels"), figure.View("Local", "Unity", packed_rotations=True),
    figure.View("World", "Unreal", 0.01, rate_divisor=4), figure.View("Segments", "Blender"),
    figure.View("Local", "Godot", joints=[figure.HAND, "Mast"])], ids=lambda view: f"{view.format}-{view.axes}")
def test_options_give_the_clips_pose(stage, subscribe, transport, view):
    server = stage.serve(character(cut("north"), name="bo"), ADA)
    options = vars(view) | {"format": view.format.lower(), "joints": view.joints or [],
                            "axes": view.axes.lower().replace("righthandedyup", "default")}
    subscriber = subscribe(server.stream, transport=transport, characters="ada", **options)
    tick = stage.control.call("transport.seek", character="ada", time=0.5)["tick"]
    frame = first(subscriber, lambda frame: frame.tick >= tick)

    positions, rotations = zip(*frame.world_pose())
    expected = {key: view.frame(1)[key] for key in ("world_positions", "world_rotations")}
    assert not plain.differences({"world_positions": positions, "world_rotations": rotations}, expected, 1e-3)
    assert (frame.state, frame.playhead, frame.tick % view.rate_divisor) == ("paused", 0.5, 0)
    assert subscriber.descriptions == {"ada": frame.description}
    assert subscriber.is_subscribed and subscriber.error is None


@pytest.mark.parametrize("options", [{}, {"format": "local", "axes": "unity", "metres_per_unit": 0.01,
                                          "packed_rotations": True, "joints": ["Boom"]}])
def test_curves_are_the_clips_whatever_the_options(stage, subscribe, transport, options):
    subscriber = subscribe(stage.serve(face.character_on(stage, autoplay=False)).stream, transport=transport, **options)
    tick = stage.control.call("transport.seek", time=1.5)["tick"]
    frame = first(subscriber, lambda frame: frame.tick >= tick)
    assert {name: frame.curve(name) for name in frame.description.curves} == pytest.approx(face.weights(1.5), abs=1e-6)


def test_iteration_follows_a_moving_figure(stage, subscribe, transport):
    subscriber = subscribe(stage.serve(character(cut("north"), autoplay=False)).stream, transport=transport)
    subscriber.receive(TIMEOUT)
    stage.control.call("transport.set", speed=4)
    stage.control.call("transport.play")
    for frame in subscriber:
        expected = clips.crane_pose(z=frame.playhead, lift=30 * frame.playhead)
        np.testing.assert_allclose([joint.position for joint in frame.world_pose()], expected, atol=1e-4)
        if frame.state == "finished":
            subscriber.close()
    assert frame.playhead == pytest.approx(2)


def test_it_waits_for_a_server_and_follows_a_restart_with_another_rig(stage, subscribe, relay, transport, caplog):
    way = relay(transport)
    subscriber = subscribe(way.address, transport=transport, timeout=1)
    wait_until(lambda: subscriber.error, "the absence to be noticed")
    with pytest.raises(TimeoutError, match="no frame for 0.01 s: 127.0.0.1"):
        subscriber.receive(0.01)
    way.target = stage.serve(ADA).stream
    before = subscriber.receive(TIMEOUT).description

    way.target = None
    stage.server.stop()
    way.target = stage.serve(character(cut("north"))).stream
    after = first(subscriber, lambda frame: frame.description.run_id != before.run_id).description
    assert [joint.name for joint in before.joints] == figure.NAMES
    assert [joint.name for joint in after.joints] == ["Base", "Boom", "Hook"]
    assert "trying again" in caplog.text


def test_a_character_that_is_gone_after_a_restart_does_not_cost_the_others(stage, subscribe, relay, transport):
    way = relay(transport)
    way.target = stage.serve(ADA, character(cut("north"), name="bo")).stream
    subscriber = subscribe(way.address, transport=transport, characters=["ada", "bo"], timeout=1)
    before = subscriber.receive(TIMEOUT).description
    stage.server.stop()
    way.target = stage.serve(ADA).stream
    assert first(subscriber, lambda frame: frame.description.run_id != before.run_id).description.name == "ada"


def test_characters_come_and_go(stage, subscribe, transport):
    subscriber = subscribe(stage.serve(ADA).stream, transport=transport)
    subscriber.receive(TIMEOUT)
    stage.control.call("character.remove", character="ada")
    wait_until(lambda: not subscriber.descriptions, "the farewell")
    stage.control.call("character.create", character="ada", rig="north")
    assert first(subscriber, lambda frame: len(frame.description.joints) == 3).description.name == "ada"


def test_a_large_rig_gets_through_a_lossy_network(stage, subscribe, relay):
    stage.add_clip("snake.bvh", clips.snake(40))
    way, chance = relay("udp", stage.serve(character(cut("snake"), autoplay=False)).stream), random.Random(8)
    way.is_lost = lambda data: chance.random() < 0.2
    subscriber = subscribe(way.address, transport="udp")
    frames = [subscriber.receive(TIMEOUT) for _ in range(20)]
    assert {frame.values for frame in frames} == {frames[0].values} and len(frames[0].values) == 40 * 9
    assert frames[-1].tick - frames[0].tick > 19


def test_a_full_queue_keeps_the_newest(stage, subscribe):
    subscriber = subscribe(stage.serve(ADA).stream, queue_capacity=2)
    oldest = subscriber.receive(TIMEOUT)
    wait_until(lambda: subscriber.dropped_frames >= 10, "the queue to overflow")
    earlier, later = subscriber.poll()
    assert oldest.tick + 10 < earlier.tick < later.tick


def test_closing_wakes_a_reader_and_leaves_the_server(stage, subscribe, transport):
    subscriber = subscribe(stage.serve().stream, transport=transport)
    reader = threading.Thread(target=list, args=[subscriber])
    reader.start()
    wait_until(lambda: stage.control.status()["subscribers"] == 1, "the subscription")
    subscriber.close()
    reader.join(TIMEOUT)
    assert not reader.is_alive()
    wait_until(lambda: stage.control.status()["subscribers"] == 0, "the subscription to end")
    wait_until(lambda: not any(each.name.startswith("mocapd") for each in threading.enumerate()), "its thread to end")
    with pytest.raises(ValueError, match="closed"):
        subscriber.receive()


@pytest.mark.parametrize("options, kind", [({"characters": ["eve"]}, "unknown_character"),
                                           ({"joints": ["Wing"]}, "unknown_joint"), ({"axes": "unity"}, "unsupported")])
def test_a_refusal_is_raised(stage, subscribe, transport, options, kind):
    with pytest.raises(mocapd.RefusedError) as raised:
        subscribe(stage.serve(ADA).stream, transport=transport, **options).receive(TIMEOUT)
    assert raised.value.kind == kind


def test_the_token_is_sent(stage, subscribe, transport):
    (stage.folder / "token").write_text("open sesame 0123456789\n")
    server = stage.serve(ADA, stream={"port": 0, "token_file": "token"})
    assert subscribe(server.stream, transport=transport, token="open sesame 0123456789").receive(TIMEOUT).item == 1
    with pytest.raises(mocapd.RefusedError) as raised:
        subscribe(server.stream, transport=transport).receive(TIMEOUT)
    assert raised.value.kind == "unauthorized"


@pytest.mark.parametrize("port", ["control", "web"])
def test_another_port_is_recognised(stage, subscribe, port):
    with pytest.raises(mocapd.WrongPortError, match="not a mocapd stream port"):
        subscribe(getattr(stage.serve(ADA), port)).receive(TIMEOUT)


def test_without_reconnection_an_absent_server_is_an_error(subscribe, vacant_address):
    subscriber = subscribe(vacant_address, reconnect=False)
    for _ in range(2):
        with pytest.raises(mocapd.UnreachableError, match=f"127.0.0.1:{vacant_address[1]}: Connection refused"):
            subscriber.receive(TIMEOUT)


@pytest.mark.parametrize("option, value", [
    ("format", "World"), ("axes", "maya"), ("transport", "sctp"), ("metres_per_unit", float("nan")), ("timeout", 0),
    ("rate_divisor", 0), ("rate_divisor", 1.5), ("queue_capacity", 0), ("joints", [3])])
def test_a_bad_option_is_named(vacant_address, option, value):
    with pytest.raises(ValueError, match=option):
        mocapd.Subscriber(vacant_address, **{option: value})
