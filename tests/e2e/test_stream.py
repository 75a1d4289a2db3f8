"""Subscriptions, and what the stream port does with clients that misbehave."""
import random
import socket
import os
import time
from pathlib import Path

import pytest

import clips
import wire
from poses import FORMATS, assert_near, positions_of
from programs import wait_until
from stages import character, cut
from stream_client import error_code
from threads import tick_never_waits


@pytest.fixture(params=["tcp", "udp", "websocket"])
def transport(request):
    return request.param


@pytest.fixture
def server(stage):
    return stage.serve(character(cut("north"), loop=True), character(cut("east"), name="bo", loop=True))


def wait_for_subscribers(stage, count):
    wait_until(lambda: stage.control.status()["subscribers"] == count, f"{count} subscribers")


def garbage():
    good, noise = wire.encode("Subscribe", characters=["ada"]), random.Random(1).randbytes(200)
    return {"noise": (200).to_bytes(4, "little") + noise,
            "empty": bytes(4),
            "identifier": good.replace(wire.IDENTIFIER, b"XXXX"),
            "offset": good[:4] + b"\xf0\xff\xff\x7f" + good[8:],
            "cut short": (len(good) - 16).to_bytes(4, "little") + good[4:-12],
            "oversized": wire.encode("Subscribe", padding=[0] * (16 << 10)),
            "huge prefix": b"\xff\xff\xff\xff" + noise,
            "http": b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"}


def test_a_welcome_is_followed_by_descriptions_and_then_frames(stage, server, transport):
    client = stage.connect(transport)
    welcome = client.subscribe("Local")
    assert (welcome.tickRate, wire.enum_name("Format", welcome.options.format)) == (60, "Local")
    assert welcome.serverVersion.decode() == stage.control.status()["version"]
    frames = client.frames(6)
    assert [frame.description.name for frame in frames] == [b"ada", b"bo"] * 3
    assert [frame.tick for frame in frames[::2]] == [frame.tick for frame in frames[1::2]]
    assert {frame.run_id for frame in frames} == {welcome.run_id} != {0}


def test_a_subscribe_replaces_the_last_unless_it_is_refused(stage, server, transport):
    client = stage.watch("World", ["ada"], transport)
    client.frames(1)
    assert client.subscribe("Channels", ["bo"]).kind == "Welcome"
    view = client.frames_until(lambda frame: frame.description.name == b"bo")[-1].view
    assert wire.enum_name("Format", client.descriptions[view].options.format) == "Channels"

    client.send("Subscribe", characters=["ada", "nobody"])
    error = client.next_of("Error")
    assert error_code(error) == "UnknownCharacter" and b"nobody" in error.message
    assert {frame.view for frame in client.frames(5)} == {view}
    assert stage.control.status()["subscribers"] == 1


def test_an_unknown_format_is_refused_and_an_unknown_message_is_ignored(stage, server, transport):
    client = stage.connect(transport)
    client.send("Subscribe", options=wire.table("Options", format=len(FORMATS) + 100))
    assert error_code(client.receive()) == "Unsupported"
    client = stage.watch(transport=transport)
    client.send_bytes(wire.encode("Ping", body_type=200))
    client.send("Ping")
    assert client.next_of("Pong", "Error").kind == "Pong"


def test_unsubscribe_stops_the_frames(stage, server, transport):
    client, other = stage.watch(transport=transport), stage.watch()
    client.frames(1)
    client.send("Unsubscribe")
    wait_for_subscribers(stage, 1)
    stopped = stage.control.status()["tick"] + 2
    other.frame_from(stopped + 5)
    client.send("Ping")
    while (message := client.next_of("Frame", "Pong")).kind == "Frame":
        assert message.tick <= stopped


def test_describe_repeats_a_description(stage, server, transport):
    client = stage.watch(characters=["bo"], transport=transport)
    frame = client.next_of("Frame")
    client.send("Describe", view=frame.view)
    again = client.next_of("Description")
    assert (again.view, again.name, len(again.joints)) == (frame.view, b"bo", 3)
    client.send("Describe", view=frame.view + 1000)
    client.send("Ping")
    assert client.next_of("Description", "Error", "Pong").kind == "Pong"


def test_a_pong_is_on_the_clock_of_the_frames(stage, server, transport):
    client = stage.connect(transport)
    epoch = client.subscribe().epochUnixNs
    frame = client.next_of("Frame")
    sent = time.time_ns()
    client.send("Ping", clientTimeNs=-123456789012345)
    pong = client.next_of("Pong")
    slack = 10 ** 9  # The wall clock is not the server's own.
    assert pong.clientTimeNs == -123456789012345
    assert frame.timeNs <= pong.receivedNs <= pong.sentNs
    assert sent - slack < epoch + pong.receivedNs < time.time_ns() + slack


def test_a_tcp_message_may_arrive_a_byte_at_a_time(stage, server):
    client = stage.connect()
    client.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for byte in wire.encode("Subscribe", characters=["bo"]):
        client.socket.send(bytes([byte]))
    description = client.next_of("Frame").description
    assert (description.name, wire.enum_name("Format", description.options.format)) == (b"bo", "Segments")


def test_garbage_over_tcp_gets_malformed_and_is_closed(stage, server):
    bystander = stage.watch()
    for name, data in garbage().items():
        client = stage.connect()
        client.socket.sendall(data)
        assert error_code(client.receive()) == "Malformed", name
        with pytest.raises(ConnectionError):
            client.receive()
    bystander.frame_from(stage.control.status()["tick"] + 2)


def replies_to(client, datagrams):
    """What the server sends back. The answer to a last Ping marks the end, so there is no need to wait for silence."""
    for datagram in datagrams:
        client.socket.send(datagram)
    client.socket.send(wire.encode("Ping", cookie=client.cookie))
    replies = []
    while wire.decode(reply := client.socket.recv(65536)).kind != "Pong":
        replies.append(reply)
    return replies


def with_cookie(client):
    client.socket.send(wire.encode("Subscribe", padding=[0] * 64))
    challenge = wire.decode(client.socket.recv(65536))
    assert (challenge.kind, challenge.run_id) == ("Challenge", 0)
    client.cookie = challenge.cookie
    return client


def test_garbage_over_udp_is_ignored(stage, server):
    client = with_cookie(stage.connect("udp"))
    assert replies_to(client, [b"", b"x", *garbage().values()]) == []


def test_an_unproven_address_gets_only_a_challenge_and_never_more_than_it_sent(stage, server):
    client, other = with_cookie(stage.connect("udp")), with_cookie(stage.connect("udp"))
    requests = [wire.encode(kind, cookie=cookie) for kind in ("Subscribe", "Unsubscribe", "Describe", "Ping")
                for cookie in (0, other.cookie)]
    requests += [wire.encode("Subscribe", padding=[0] * size) for size in range(0, 64, 4)]
    for request in requests:
        replies = replies_to(client, [request])
        assert sum(map(len, replies)) <= len(request)
        assert all(wire.decode(reply).kind == "Challenge" for reply in replies)
    assert stage.control.status()["subscribers"] == 0


def test_silent_clients_are_dropped_and_those_that_keep_alive_are_not(stage, server):
    idle, silent, alive = stage.connect(), stage.watch(transport="udp"), stage.connect("udp")
    assert alive.subscribe(characters=["ada"]).lapseMs == 5000
    start = alive.next_of("Frame").tick
    with tick_never_waits(stage.server):
        frames = alive.frames_until(lambda frame: frame.tick > start + 7 * 60)
    assert frames[-1].tick - start - len(frames) <= stage.control.status()["late_ticks"]
    wait_for_subscribers(stage, 1)
    with pytest.raises(ConnectionError):
        idle.next_of("Frame")
    assert silent.subscribe().kind == "Welcome"


@pytest.mark.parametrize("settings, limit", [({}, 1200), ({"max_datagram": 512}, 512)])
def test_large_messages_arrive_in_fragments_that_fit(stage, settings, limit):
    stage.add_clip("snake.bvh", clips.snake(100))
    stage.serve(character(cut("snake"), autoplay=False), stream={"port": 0} | settings)
    client = stage.watch("Segments", transport="udp")
    whole = stage.watch("Segments").next_of("Frame")
    for frame in client.frames(3):
        assert len(frame.values) == 900 and list(frame.values) == list(whole.values)
    assert limit / 2 < max(client.datagram_sizes) <= limit


def test_a_reader_that_stops_costs_others_nothing_and_resumes_on_whole_messages(stage):
    stage.add_clip("snake.bvh", clips.snake(100))
    stage.serve(character(cut("north"), loop=True), character(cut("snake"), name="bo", autoplay=False), {"name": "cy"},
                tick_rate=100)
    stalled = stage.watch("Segments", ["bo", "cy"], receive_buffer=4096)
    first = stalled.next_of("Frame")
    healthy = stage.watch(characters=["ada"])
    with tick_never_waits(stage.server):
        frames = healthy.frames_until(lambda _: stage.control.status()["dropped_frames"] >= 20)
        # This description is due while the reader is full.
        tick = stage.control.call("playlist.set", character="cy", items=[cut("east")])["tick"]
        frames += healthy.frames_until(lambda frame: frame.tick > tick + 10)
    assert frames[-1].tick - frames[0].tick + 1 - len(frames) <= stage.control.status()["late_ticks"]

    *resumed, _ = stalled.frames_until(lambda frame: frame.description.name == b"cy")
    resumed += [frame for frame in stalled.frames(4) if frame.view == first.view]
    assert resumed[-1].tick - first.tick - len(resumed) >= 20
    assert all(list(frame.values) == list(first.values) for frame in resumed)


def test_a_closed_connection_is_no_longer_a_subscriber(stage, server):
    client = stage.watch()
    wait_for_subscribers(stage, 1)
    client.close()
    wait_for_subscribers(stage, 0)


def test_ipv6_loopback(stage, transport, ipv6):
    address = {"host": "::1", "port": 0}
    server = stage.serve(character(cut("north"), autoplay=False), stream=address, control=address, web=address)
    assert server.stream[0] == server.control[0] == "::1"
    assert_near(positions_of(stage.frame_at(stage.watch(transport=transport), 1)), clips.crane_pose(z=1, lift=30))


def test_a_describe_that_comes_before_the_last_send_has_returned_is_answered(stage):
    server = stage.serve(character(cut("north"), autoplay=False), tick_rate=240)
    client = stage.watch()
    view = client.next_of("Frame").view

    # On one core, with the tick last in line, the client and the network thread both run in the middle of a send.
    cores = os.sched_getaffinity(0)
    for thread in Path(f"/proc/{server.process.pid}/task").iterdir():
        os.sched_setaffinity(int(thread.name), {min(cores)})
        if "tick" in (thread / "comm").read_text():
            os.sched_setscheduler(int(thread.name), os.SCHED_BATCH, os.sched_param(0))
            os.setpriority(os.PRIO_PROCESS, int(thread.name), 10)
    os.sched_setaffinity(0, {min(cores)})
    try:
        for _ in range(50):
            client.send("Describe", view=view)
            assert client.next_of("Description").view == view
    finally:
        os.sched_setaffinity(0, cores)
