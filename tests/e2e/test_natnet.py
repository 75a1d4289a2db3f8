"""docs/natnet.md: the `natnet` output, read by the tests' own client."""
import signal
import socket
import struct

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import bvh
import clips
import natnet_client as natnet
from metrics import scrape
from natnet_client import NatNetClient, command_address
from poses import assert_near, names_of, world_pose
from programs import Server, run
from stages import character, cut
from threads import tick_never_waits

ADA = character(cut("east"), autoplay=False)
STANDING = clips.crane_pose(5, 7, 90, -30)


def output(**keys):
    return {"type": "natnet", "port": 0, "data_port": 0} | keys


def serve(stage, *characters, stage_keys={}, **keys):
    server = stage.serve(*characters, outputs=[output(**keys)], **stage_keys)
    return stage.keep(NatNetClient(command_address(server)))


def free_port():
    with socket.socket(type=socket.SOCK_DGRAM) as holder:
        holder.bind(("127.0.0.1", 0))
        return holder.getsockname()[1]


def test_a_client_is_told_of_the_server_and_its_characters_and_is_sent_their_poses(stage):
    client = serve(stage, ADA, character(cut("north"), name="bo", autoplay=False))
    info = client.connect()
    assert (info.name, info.natnet, info.clock_rate, info.is_multicast) == ("mocapd", (3, 1, 0, 0), 10**9, False)
    assert "{}.{}.{}".format(*info.version) in run("mocapd", "--version").stdout

    described = client.describe()
    assert {name: body.id for name, body in described.bodies.items()} == {
        "ada_Base": 1001, "ada_Boom": 1002, "ada_Hook": 1003, "bo_Base": 2001, "bo_Boom": 2002, "bo_Hook": 2003}
    assert {name: skeleton.id for name, skeleton in described.skeletons.items()} == {"ada": 1, "bo": 2}
    bones = described.skeletons["bo"].bones
    assert [(bone.name, bone.id, bone.parent) for bone in bones] == [("bo_Base", 1, 0), ("bo_Boom", 2, 1),
                                                                     ("bo_Hook", 3, 2)]
    frame = client.frame()
    assert client.sender == ("127.0.0.1", info.data_port)
    assert_near([frame.bodies[1001 + joint][:3] for joint in range(3)], STANDING)
    assert_near([frame.skeletons[1][65537 + joint][:3] for joint in range(3)], STANDING)
    assert list(frame.skeletons[2]) == [131073, 131074, 131075]


@pytest.mark.parametrize("space", ["global", "local"])
@pytest.mark.parametrize("up, axes", [("y", "RightHandedYUp"), ("z", "Blender")])
def test_a_moving_capture_far_from_the_origin_is_that_of_the_stream(stage, real_clips, space, up, axes):
    client = serve(stage, character({"clip": "01_01", "in": 4}, place={"x": 900, "z": -700, "yaw": 50}), up=up,
                   skeleton_space=space, stage_keys={"library": {"folders": [str(real_clips)]}})
    stream = stage.watch(axes=axes)
    first_tick = stream.frames(1)[0].tick
    client.connect()
    bones = client.describe().skeletons["ada"].bones
    frame = client.frame(lambda frame: frame.number > first_tick + 10)
    expected = stream.frame_from(frame.number)
    positions, rotations = world_pose(expected)
    assert expected.tick == frame.number and [bone.name for bone in bones] == [
        "ada_" + name for name in names_of(expected.description)]
    assert_near([bone.offset for bone in bones],
                [[joint.offset.x, joint.offset.y, joint.offset.z] for joint in expected.description.joints])

    for poses, is_local in ((frame.bodies, False), (frame.skeletons[1], space == "local")):
        rows = np.array(list(poses.values()))
        pose = rows[:, :3], Rotation.from_quat(rows[:, 3:]).as_matrix()
        pose = bvh.to_world([bone.parent - 1 for bone in bones], *pose) if is_local else pose
        assert_near(pose[0], positions, 1e-3)
        assert_near(pose[1], rotations)


def test_some_joints_of_some_characters_keep_their_ids(stage):
    client = serve(stage, ADA, ADA | {"name": "bo"}, characters=["bo"], joints=["Hook"], skeletons=False,
                   rate_divisor=3)
    client.connect()
    described, frames = client.describe(), [client.frame() for _ in range(8)]
    assert (list(described.bodies), described.skeletons) == (["bo_Hook"], {})
    assert (list(frames[0].bodies), frames[0].skeletons) == ([2003], {})
    assert_near(frames[0].bodies[2003][:3], STANDING[2])
    assert min(np.diff([frame.number for frame in frames])) == 1
    for frame in frames:
        assert frame.time == pytest.approx(frame.number * 3 / 60)
        assert frame.clocks[0] == frame.clocks[1] == pytest.approx(frame.time * 1e9, abs=1)
        assert frame.clocks[2] >= frame.clocks[1]


def test_a_frame_is_flagged_when_a_character_comes_or_goes(stage):
    client = serve(stage, rigid_bodies=False)
    client.connect()
    assert (client.describe().skeletons, client.frame().skeletons, client.frame().flags) == ({}, {}, 0)
    stage.control.call("character.create", character="cy", rig="north")
    assert len(client.frame(lambda frame: frame.flags == 2).skeletons) == 1
    described = client.describe()
    assert (list(described.skeletons), described.bodies) == (["cy"], {})
    stage.control.call("character.remove", character="cy")
    assert client.frame(lambda frame: frame.flags == 2).skeletons == {} == client.describe().skeletons


def test_with_no_show_timecode_counts_the_servers_clock_at_30(stage):
    client = serve(stage, ADA)
    client.connect()
    for frame in [client.frame() for _ in range(70)]:
        assert (frame.timecode, frame.subframe) == ((0, 0, *divmod(frame.number // 2, 30)), frame.number % 2)


@pytest.mark.parametrize("timecode, time, label, subframe", [
    ({"rate": 25, "start": "01:00:00:00"}, 62.5, (1, 1, 2, 12), 1),  # 20 ms into its frame.
    ({"rate": 29.97, "start": "00:00:00;00"}, 60.07, (0, 1, 0, 2), 0)])  # Frame 1,800, which follows 00:00:59;29.
def test_in_a_show_timecode_is_the_shows(stage, timecode, time, label, subframe):
    client = serve(stage, ADA, stage_keys={"show": {"autoplay": False, "timecode": timecode}})
    client.connect()
    tick = stage.control.call("show.seek", time=time)["tick"]
    frame = client.frame(lambda frame: frame.number > tick)
    assert (frame.timecode, frame.subframe) == (label, subframe)


def test_other_requests_and_nonsense_disturb_nothing(stage):
    client = serve(stage, ADA)
    client.send(natnet.ECHO, struct.pack("<Q", 1234))
    own, servers = client.next_of(natnet.ECHO_REPLY)
    client.send(natnet.REQUEST, b"StartRecording\0")
    assert client.receive()[0] == natnet.UNRECOGNIZED
    with tick_never_waits(stage.server):
        for datagram in (b"", b"\4", b"\xff" * 5000, struct.pack("<HH", natnet.UNRECOGNIZED, 0)):
            client.socket.sendto(datagram, client.address)
        assert client.is_silent()
        client.connect()
        frames = [client.frame() for _ in range(10)]
    assert own == 1234 and 0 < servers < frames[-1].clocks[2]
    assert "too short" in stage.server.log and "type 65535" in stage.server.log


def test_a_keep_alive_is_enough_to_be_sent_frames_and_a_disconnect_ends_them(stage):
    client = serve(stage, ADA)
    client.send(natnet.KEEP_ALIVE)
    client.frame()
    client.send(natnet.DISCONNECT)
    client.describe()
    assert any(client.is_silent() for _ in range(5))


def test_clients_beyond_the_limit_are_named_in_the_log(stage):
    first = serve(stage, ADA)
    for client in (first, *(stage.keep(NatNetClient(first.address)) for _ in range(64))):
        client.connect()
    stage.server.wait_for_log("limit of 64 clients")
    assert client.is_silent() and first.frame()


def test_characters_that_do_not_fit_in_a_datagram_are_counted_and_logged(stage):
    stage.add_clip("snake.bvh", clips.snake(100))
    client = serve(stage, *(character(cut("snake"), name=f"s{number}") for number in range(10)))
    client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
    client.connect()
    frame = client.frame()  # Each takes 100 * 2 * 38 + 8 bytes.
    assert list(frame.skeletons) == list(range(1, 9))
    stage.server.wait_for_log("leaves out 2 of its characters")
    assert scrape(stage.server)["dropped_frames_total{transport=natnet}"] > 0


def reload(stage, *outputs):
    stage.write(ADA, outputs=outputs)
    stage.server.process.send_signal(signal.SIGHUP)


def test_a_reload_can_change_an_output_that_keeps_its_ports(stage):
    ports = {"port": free_port(), "data_port": free_port()}
    client = serve(stage, ADA, **ports)
    client.connect()
    run("mocapd", "--config", stage.path, "--check")
    reload(stage, output(joints=["Boom"], **ports))
    stage.server.wait_for_log("reloaded /")
    client.send(natnet.KEEP_ALIVE)
    assert client.frame(lambda frame: list(frame.bodies) == [1002]).flags == 2
    assert list(client.describe().bodies) == ["ada_Boom"]


def test_a_reload_to_a_data_port_that_is_taken_changes_nothing(stage):
    client = serve(stage, ADA, port=(port := free_port()))
    client.connect()
    with socket.socket(type=socket.SOCK_DGRAM) as holder:
        holder.bind(("127.0.0.1", 0))
        reload(stage, output(port=port, data_port=holder.getsockname()[1]))
        stage.server.wait_for_log(r"not reloaded.*choose another with outputs\[0\].data_port")
    tick = stage.tick_in(0.2)
    assert client.frame(lambda frame: frame.number > tick).bodies


def test_the_descriptions_do_not_wait_for_a_first_frame_that_is_far_off(stage):
    client = serve(stage, ADA, rate_divisor=65521, stage_keys={"epoch": "2025-01-01T00:00:00Z"})
    assert list(client.describe().skeletons) == ["ada"]


@pytest.mark.parametrize("keys, path", [({"port": 1510}, "port"), ({"port": 1520}, "data_port")], ids=str)
def test_two_outputs_cannot_share_a_port_or_a_group(stage, keys, path):
    stage.write(ADA, outputs=[{"type": "natnet", "multicast": True}, {"type": "natnet", "multicast": True} | keys])
    assert f"outputs[1].{path}: is taken by" in run("mocapd", "--config", stage.path, "--check", status=1).stderr


def test_a_port_that_is_taken_is_named(stage):
    taken = serve(stage, ADA).address[1]
    stage.write(ADA, outputs=[output(port=taken)])
    assert f"outputs[0] port 127.0.0.1:{taken} is already in use" in run("mocapd", "--config", stage.path,
                                                                         status=1).stderr


@pytest.mark.parametrize("keys, path", [
    ({"host": "0.0.0.0"}, "allow"), ({"allow": ["nobody"]}, "allow[0]"), ({"ttl": 3}, "ttl"),
    ({"multicast": True, "group": "127.0.0.9"}, "group"), ({"skeletons": False, "rigid_bodies": False}, "rigid_bodies"),
    ({"port": 1511, "data_port": 1511}, "data_port"), ({"up": "x"}, "up"),
    ({"multicast": True, "interface": "lo"}, "interface")], ids=str)
def test_settings_that_cannot_work_are_refused(stage, keys, path):
    stage.write(ADA, outputs=[output(**keys)])
    assert f"outputs[0].{path}" in run("mocapd", "--config", stage.path, "--check", status=1).stderr


def client_in(stage, namespace, host):
    return stage.keep(NatNetClient((host, 1510), namespace.udp_socket(socket.AF_INET)[0]))


def group_member(stage, namespace, own_address):
    member = client_in(stage, namespace, None)
    member.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    member.socket.bind(("", 1511))
    member.socket.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP,
                             socket.inet_aton("239.255.42.99") + socket.inet_aton(own_address))
    return member


def test_only_allowed_machines_are_served(stage, network):
    near, far = network
    stage.write(ADA, outputs=[{"type": "natnet", "host": "0.0.0.0", "allow": ["192.0.2.2"]}])
    with Server("mocapd", "--config", stage.path, launcher=near.launcher) as server:
        allowed, stranger = client_in(stage, far, "192.0.2.1"), client_in(stage, near, "127.0.0.1")
        assert allowed.connect().data_port == 1511 and allowed.frame() and allowed.sender == ("192.0.2.1", 1511)
        stranger.send(natnet.CONNECT)
        server.wait_for_log("ignores 127.0.0.1, which is not in its allow")
        assert stranger.is_silent()


@pytest.mark.parametrize("keys", [{"host": "192.0.2.1"}, {"host": "0.0.0.0", "interface": "cable"}], ids=str)
def test_multicast_reaches_another_machine(stage, network, keys):
    near, far = network
    stage.write(ADA, outputs=[{"type": "natnet", "multicast": True, "allow": ["192.0.2.0/24"]} | keys])
    with Server("mocapd", "--config", stage.path, launcher=near.launcher):
        client = client_in(stage, far, "192.0.2.1")
        info = client.connect()
        assert (info.is_multicast, info.group, info.data_port) == (True, "239.255.42.99", 1511)
        assert_near(group_member(stage, far, "192.0.2.2").frame().bodies[1003][:3], STANDING[2])
        assert client.is_silent()


def test_multicast_stays_on_loopback_by_default(stage, network):
    near, far = network
    near.ip("route add default dev cable")
    stage.write(ADA, outputs=[{"type": "natnet", "multicast": True}])
    with Server("mocapd", "--config", stage.path, launcher=near.launcher):
        assert group_member(stage, near, "127.0.0.1").frame().bodies
        assert group_member(stage, far, "192.0.2.2").is_silent()
