"""The subscriber on its own: every option, both transports, and a bad network."""
import os
import random
import socket
import time
from pathlib import Path

import numpy as np
import pytest

import clips
import plain
import wire
from poses import assert_near
from stages import character, cut
from stand_ins import Canned, UdpRelay

EAST = np.array(clips.crane_pose(5, 7, 90, -30))
AXES = {"RightHandedYUp": lambda x, y, z: (x, y, z), "Godot": lambda x, y, z: (x, y, z),
        "Unity": lambda x, y, z: (-x, y, z), "Unreal": lambda x, y, z: (z, -x, y),
        "Blender": lambda x, y, z: (x, -z, y)}


def subscribe(engine, address, **task):
    return engine.start("Subscribe", {"port": address[1]} | task)


def frames(probe, count):
    return [probe.until_tick(0) for _ in range(count)]


@pytest.fixture
def east(stage):
    return stage.serve(character(cut("north"), name="bo"), character(cut("east"), autoplay=False)).stream


@pytest.mark.parametrize("format, axes", [("Segments", "Blender"), ("Channels", "Godot"), ("Local", "Unity"),
                                          ("World", "Unreal"), ("Local", "RightHandedYUp")])
def test_formats_axes_and_units(engine, east, transport, format, axes):
    frame = subscribe(engine, east, transport=transport, characters=["ada"], format=format, axes=axes,
                      metres_per_unit=0.01).until_tick(0)
    assert frame["description"]["options"]["format"] == wire.enum_value("Format", format)
    assert_near(frame["world_positions"], [AXES[axes](*joint) for joint in EAST * 100], 1e-3)


def test_a_subset_of_joints_packed_at_a_lower_rate(engine, east, transport):
    probe = subscribe(engine, east, transport=transport, characters=["ada"], joints=["Hook", "Base"], rate_divisor=4,
                      packed_rotations=True)
    for frame in frames(probe, 3):
        assert [joint["name"] for joint in frame["description"]["joints"]] == ["Base", "Hook"]
        assert (frame["tick"] % 4, len(frame["rotations"])) == (0, 6)
        assert_near(frame["world_positions"], EAST[[0, 2]])


def test_an_unknown_joint_is_refused(engine, east, transport):
    assert "Claw" in subscribe(engine, east, transport=transport, joints=["Claw"]).until_fault("Refused")


def test_a_stage_with_no_characters_is_not_silent(engine, stage, transport):
    probe = subscribe(engine, stage.serve().stream, transport=transport, timeout=1)
    probe.until(lambda line: "subscribed" in line["status"])
    start = len(probe.seen)
    probe.until(lambda _: len(probe.seen) > start + 90)  # A line takes 20 ms or more.
    assert {line["fault"] for line in probe.seen[start:]} == {"None"}


def test_a_full_queue_loses_its_oldest_frames(engine, stage):
    welcome, description, first, *_ = plain.split(plain.load("valid")["local"][0])
    fields = {name: value for name, value in vars(wire.decode(first)).items() if name not in ("kind", "run_id")}
    flood = b"".join(wire.encode("Frame", **fields | {"tick": tick}) for tick in range(1030))
    probe = subscribe(engine, stage.keep(Canned(welcome + description + flood)).open().address, overflow=6)
    assert [frame["tick"] for frame in frames(probe, 1024)] == list(range(6, 1030))


def test_udp_outlasts_loss_repeats_disorder_and_noise(engine, stage):
    chance, held = random.Random(8), []
    lost_descriptions = []

    def meddle(datagram):
        message = wire.decode(datagram)
        if message.kind == "Fragment" and message.count > 2 and not lost_descriptions:
            lost_descriptions.append(message)
            return []
        held.extend([datagram] * chance.choice([0, 1, 1, 1, 1, 1, 1, 1, 2, 2]) + [datagram[:20]])
        chance.shuffle(held)
        return [held.pop() for _ in range(len(held) - 2)]

    stage.add_clip("snake.bvh", clips.snake(50))
    relay = stage.keep(UdpRelay(meddle))
    relay.target = stage.serve(character(cut("snake"), autoplay=False)).stream
    received = frames(subscribe(engine, relay.open().address, transport="udp"), 30)
    assert lost_descriptions
    assert np.all(np.diff([frame["tick"] for frame in received]) > 0)
    angles = np.radians(np.arange(1, 50))
    links = 0.01 * np.stack([-np.sin(angles), np.cos(angles), 0 * angles], axis=1)
    for frame in received:
        assert_near(np.diff(frame["world_positions"], axis=0), links, 1e-6)


def test_udp_outlasts_silence_and_a_restart_with_another_rig(engine, stage):
    relay = stage.keep(UdpRelay()).open()
    probe = subscribe(engine, relay.address, transport="udp", timeout=0.5)
    assert "does not answer" in probe.until_fault("Silent")
    relay.target = stage.serve(character(cut("east"))).stream
    probe.until_tick(0)
    stage.add_clip("snake.bvh", clips.snake(2))
    relay.target = stage.serve(character(cut("snake"))).stream
    assert probe.until(lambda line: len(line.get("world_positions", ())) == 2)["fault"] == "None"


def test_a_character_that_is_gone_after_a_restart_does_not_cost_the_others(engine, stage):
    relay = stage.keep(UdpRelay()).open()
    relay.target = stage.serve(character(cut("east")), character(cut("east"), name="bo")).stream
    probe = subscribe(engine, relay.address, transport="udp", timeout=0.5, characters=["ada", "bo"])
    probe.until_tick(0)
    stage.add_clip("snake.bvh", clips.snake(2))
    relay.target = stage.serve(character(cut("snake"))).stream
    assert probe.until(lambda line: len(line.get("world_positions", ())) == 2)["fault"] == "None"


@pytest.mark.parametrize("task, complaint", [({"port": 70000}, "from 1 to 65535"), ({"timeout": 0}, "the timeout"),
                                             ({"characters": ["x" * 20000]}, "more than 16 KiB")])
def test_an_impossible_subscription_throws_at_once(engine, stage, task, complaint):
    engine.assert_no_fault = lambda log: None
    probe = subscribe(engine, stage.keep(Canned(b"")).address, **task)
    assert probe.process.wait() != 0
    assert "ArgumentException" in probe.log and complaint in probe.log


def processor_seconds(process):
    user, system = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def test_waiting_for_an_absent_udp_server_does_not_keep_a_core_busy(engine, stage):
    absent = stage.keep(UdpRelay())
    absent.socket.connect(absent.address)  # So that the port refuses every other sender.
    probe = subscribe(engine, absent.address, transport="udp")
    assert "is mocapd running?" in probe.until_fault("Unreachable")
    lines, start, used = len(probe.seen), time.monotonic(), processor_seconds(probe.process)
    probe.until(lambda _: len(probe.seen) > lines + 100)
    assert processor_seconds(probe.process) - used < 0.25 * (time.monotonic() - start)


def test_a_connection_that_is_given_up_leaves_no_exception_unobserved(engine, stage):
    busy = stage.keep(Canned(b""))
    busy.socket.listen(0)
    stage.keep(socket.create_connection(busy.address))  # It fills the backlog, so that no other is answered.
    result, = engine.run("GiveUp", {"port": busy.address[1], "timeout": 0.1})
    assert "timed out" in result["status"]
    assert result["unobserved"] == 0
