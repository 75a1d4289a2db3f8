"""The `udp` and `multicast` outputs."""
import socket
import struct
import sys

import numpy as np
import pytest

import clips
from clips import crane_pose
from poses import assert_near, names_of, positions_of
from programs import TIMEOUT, Server, run
from stages import character, cut
from stream_client import OutputReceiver
from threads import tick_never_waits

ADA = character(cut("east"), autoplay=False)
IP_RECVTTL = 12  # Linux's number, which Python does not name.


def receiver_on(stage, host="127.0.0.1", port=0):
    bound = stage.keep(socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM))
    bound.settimeout(TIMEOUT)
    bound.bind((host, port))
    return OutputReceiver(bound)


def output_to(receiver, **keys):
    host, port, *_ = receiver.socket.getsockname()
    return {"type": "udp", "host": host, "port": port} | keys


def test_each_output_sends_with_its_own_options(stage):
    plain, unreal = receiver_on(stage), receiver_on(stage)
    stage.serve(ADA, ADA | {"name": "bo"}, outputs=[output_to(plain), output_to(
        unreal, characters=["bo"], format="local", axes="unreal", units="cm", rate_divisor=3, joints=["Hook"],
        packed_rotations=True)])
    frames = plain.frames(4)
    assert {frame.description.name for frame in frames} == {b"ada", b"bo"} and len(frames[0].values) == 27
    assert_near(positions_of(frames[0]), crane_pose(5, 7, 90, -30))
    assert frames[0].description.epochUnixNs == stage.connect().subscribe().epochUnixNs
    for frame in unreal.frames(3):
        assert (frame.description.name, names_of(frame.description), frame.tick % 3) == (b"bo", ["Hook"], 0)
        assert len(frame.rotations) == 3
        assert_near(positions_of(frame), [[665.359, -500, 130]], 0.01)


def test_an_output_reaches_an_ipv6_address_from_an_ipv4_stream(stage, ipv6):
    receiver = receiver_on(stage, "::1")
    stage.serve(ADA, outputs=[output_to(receiver)])
    assert_near(positions_of(receiver.next_of("Frame")), crane_pose(5, 7, 90, -30))


def test_descriptions_repeat_in_fragments_for_a_receiver_that_joins_late(stage):
    stage.add_clip("snake.bvh", clips.snake(30))
    receiver = receiver_on(stage)
    stage.serve(character(cut("snake")), outputs=[output_to(receiver, describe_every=0.2)], tick_rate=50)
    receiver.frames(1)
    receiver.descriptions.clear()
    ticks = []
    for _ in range(4):
        receiver.next_of("Description")
        ticks.append(receiver.next_of("Frame").tick)
    assert abs(np.median(np.diff(ticks)) - 10) <= 1 + stage.control.status()["late_ticks"]
    assert 600 < max(receiver.datagram_sizes) <= 1200


def test_a_character_that_comes_later_is_described_before_its_first_frame(stage):
    receiver = receiver_on(stage)
    stage.serve(ADA, outputs=[output_to(receiver, characters=["cy"], describe_every=60)])
    id = stage.control.call("character.create", character="cy", rig="north")["id"]
    assert [receiver.receive().kind, receiver.receive().kind] == ["Description", "Frame"]
    assert receiver.early_frames == 0
    stage.control.call("character.remove", character="cy")
    assert list(receiver.next_of("Farewell").characters) == [id]


def test_a_receiver_that_goes_away_disturbs_no_one(stage):
    leaving, staying = receiver_on(stage), receiver_on(stage)
    stage.serve(ADA, outputs=[output_to(leaving), output_to(staying)])
    first = staying.next_of("Frame")
    with tick_never_waits(stage.server):
        leaving.socket.connect(staying.socket.getsockname())  # The server now gets "port unreachable".
        frames = staying.frames_to(stage.tick_in(0.5))
    assert frames[-1].tick - first.tick - len(frames) <= stage.control.status()["late_ticks"]


@pytest.mark.parametrize("keys, path", [({"axes": "unity"}, "outputs[0]"), ({"packed_rotations": True}, "outputs[0]"),
                                        ({"type": "multicast"}, "outputs[0].host")], ids=str)
def test_an_output_that_cannot_work_is_refused(stage, keys, path):
    stage.write(ADA, outputs=[output_to(receiver_on(stage)) | keys])
    assert path in run("mocapd", "--config", stage.path, "--check", status=1).stderr


def join(stage, namespace, group, port=7710):
    family = socket.AF_INET6 if ":" in group else socket.AF_INET
    member, cable = namespace.udp_socket(family)
    stage.keep(member).bind(("", port))
    packed = socket.inet_pton(family, group)
    if family == socket.AF_INET:
        member.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, packed + bytes(4) + struct.pack("i", cable))
        member.setsockopt(socket.IPPROTO_IP, IP_RECVTTL, 1)
    else:
        member.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, packed + struct.pack("i", cable))
        member.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_RECVHOPLIMIT, 1)
    return OutputReceiver(member)


@pytest.mark.parametrize("group, keys", [
    ("239.255.77.1", {"interface": "cable"}), ("239.255.77.1", {"interface": "192.0.2.1", "ttl": 7}),
    ("ff15::77", {"interface": "cable", "ttl": 7}), ("ff15::77", {"interface": "2001:db8::1"})], ids=str)
def test_multicast_reaches_another_machine_that_joins_late(stage, network, group, keys):
    near, far = network
    stage.write(ADA, outputs=[{"type": "multicast", "host": group, "port": 7710, "describe_every": 0.1} | keys])
    with Server("mocapd", "--config", stage.path, launcher=near.launcher):
        for side in (far, near):
            receiver = join(stage, side, group)
            assert_near(positions_of(receiver.next_of("Frame")), crane_pose(5, 7, 90, -30))
            _, [(_, _, hops)], _, _ = receiver.socket.recvmsg(2000, 64)
            assert int.from_bytes(hops, sys.byteorder) == keys.get("ttl", 1)


def test_multicast_outlives_a_cable_that_is_pulled(stage, network):
    near, far = network
    stage.write(ADA, outputs=[{"type": "multicast", "host": "239.255.77.1", "port": 7710, "interface": "cable"}])
    with Server("mocapd", "--config", stage.path, launcher=near.launcher):
        join(stage, far, "239.255.77.1").frames(1)
        near.ip("link set cable down")
        near.ip("link set cable up")
        join(stage, near, "239.255.77.1").frames(1)


@pytest.mark.parametrize("keys, meant", [({"characters": ["Ada"]}, "ada"), ({"joints": ["boom"]}, "Boom")])
def test_a_misspelt_name_gets_a_warning(stage, keys, meant):
    stage.write(ADA, outputs=[output_to(receiver_on(stage), **keys)])
    assert f'did you mean "{meant}"' in run("mocapd", "--config", stage.path, "--check").stderr
