"""The stream port's token and limits, and subscribers that must not disturb the others."""
import os
import resource
import socket
import struct
from contextlib import contextmanager

import pytest

import clips
import wire
from programs import address_text, is_built_with, wait_until
from stages import character, cut
from stream_client import error_code
from threads import tick_never_waits

ADA = character(cut("north", repeat=1000))
QUIET = {"rateDivisor": 65535}


@contextmanager
def undisturbed(stage):
    """A subscriber gets every tick that the server sends while the block runs, and the tick waits for no one."""
    client = stage.watch(characters=["ada"], receive_buffer=1 << 20)
    first = client.next_of("Frame")
    with tick_never_waits(stage.server):
        yield
        frames = client.frames_to(stage.tick_in(0.2))
    assert frames[-1].tick - first.tick - len(frames) <= stage.control.status()["late_ticks"]


@pytest.mark.parametrize("source", ["file", "environment"])
def test_nothing_streams_without_the_token(stage, transport, source):
    (stage.folder / "token").write_text("open sesame\n")
    if source == "file":
        stage.serve(ADA, stream={"port": 0, "token_file": "token"})
    else:
        stage.start("--config", stage.write(ADA), env={"MOCAPD_STREAM_TOKEN": "open sesame"})
    view = stage.watch(transport=transport, token="open sesame").next_of("Frame").view
    for token in (None, "", "open", "open sesame "):
        # The name is wrong too, and the answer must not tell a stranger so.
        assert error_code(stage.connect(transport).subscribe(characters=["bo"], token=token)) == "Unauthorized"

    stranger = stage.connect(transport)
    if transport == "udp":
        stranger.subscribe()
        stranger.subscription = None
    stranger.send("Describe", view=view)
    stranger.send("Subscribe")
    assert error_code(stranger.next_of("Description", "Error")) == "Unauthorized"
    assert stage.control.status()["subscribers"] == 1 and "sesame" not in stage.server.log


@pytest.mark.parametrize("transport", ["tcp", "websocket"])
def test_a_stalled_reader_has_its_own_count_of_drops_and_resumes_on_the_newest_frame(stage, transport):
    stage.add_clip("snake.bvh", clips.snake(100))
    stage.serve(ADA, character(cut("snake"), name="bo"), tick_rate=100)
    stalled = stage.watch("Segments", ["bo"], transport, receive_buffer=4096)
    address = address_text(stalled.socket.getsockname())

    def drops():
        subscribers = stage.control.call("subscriber.list")["subscribers"]
        return {each["address"]: each["dropped_frames"] for each in subscribers}

    with undisturbed(stage):
        wait_until(lambda: drops()[address] > 100, "dropped frames")
    assert sum(map(bool, drops().values())) == 1
    now = stage.control.status()["tick"]
    assert len(stalled.frames_to(now - 1)) < 12, "the reader got a backlog"


def test_the_257th_set_of_options_is_refused_until_one_is_free(stage):
    stage.serve(ADA, tick_rate=500)
    clients = [stage.watch(metresPerUnit=1 + index, **QUIET) for index in range(256)]
    assert error_code(stage.connect().subscribe(metresPerUnit=0.5)) == "LimitReached"
    stage.watch(metresPerUnit=1, **QUIET)
    assert clients[5].subscribe(metresPerUnit=0.25, **QUIET).kind == "Welcome"
    clients[9].close()
    wait_until(lambda: stage.connect().subscribe(metresPerUnit=0.5).kind == "Welcome", "a free set")


def test_the_131073rd_view_is_refused(stage):
    stage.serve(ADA | {"name": "0"}, {"name": "extra", "count": 2047}, tick_rate=10)
    for index in range(64):
        stage.watch(metresPerUnit=1 + index, **QUIET)
    assert error_code(stage.connect().subscribe(characters=["0"], metresPerUnit=0.5)) == "LimitReached"
    stage.watch(characters=["0"], metresPerUnit=1, **QUIET)


def test_the_4097th_subscriber_is_refused_whatever_the_usual_limit_on_files(stage):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most < 5000:
        pytest.skip("this machine allows too few open files")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    stage.start("--config", stage.write(ADA, tick_rate=10), launcher=["prlimit", "--nofile=1024:"])
    subscribe = wire.encode("Subscribe", options=wire.table("Options", **QUIET))
    for count in range(1, 4097):
        (client := stage.connect()).socket.sendall(subscribe)
        if count % 1024 == 0:
            assert client.receive().kind == "Welcome"
    wait_until(lambda: stage.control.status()["subscribers"] == 4096, "every subscriber")
    assert error_code(stage.connect().receive()) == error_code(stage.connect("udp").subscribe()) == "LimitReached"


def test_half_open_and_reset_connections_disturb_no_one(stage):
    stage.serve(ADA)
    subscribe = wire.encode("Subscribe")
    with undisturbed(stage):
        for length in [*range(len(subscribe) + 1)] * 2:
            silent, half_closed, reset = (stage.connect().socket for _ in range(3))
            silent.sendall(subscribe[:min(length, len(subscribe) - 1)])
            half_closed.sendall(subscribe[:length])
            half_closed.shutdown(socket.SHUT_WR)
            reset.sendall(subscribe[:length])
            reset.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            reset.close()
        stage.watch().frames(1)


def test_a_flood_of_requests_from_a_client_that_never_reads_disturbs_no_one(stage):
    stage.serve(ADA)
    flooder = stage.watch(receive_buffer=4096)
    requests = b"".join([wire.encode("Ping"), wire.encode("Describe", view=flooder.next_of("Frame").view),
                         wire.encode("Subscribe"), wire.encode("Subscribe", characters=["ada"])])
    with undisturbed(stage):
        flooder.socket.sendall(requests * 2000)
        stage.watch().frames(1)


@pytest.mark.skipif(is_built_with("undefined"), reason="UBSan calls every object invalid once it cannot open a pipe")
def test_running_out_of_file_descriptors_disturbs_no_one(stage):
    pid = stage.serve(ADA).process.pid
    with undisturbed(stage):
        room = len(os.listdir(f"/proc/{pid}/fd")) + 5
        limits = resource.prlimit(pid, resource.RLIMIT_NOFILE)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (room, limits[1]))
        crowd = [stage.connect() for _ in range(30)]
        wait_until(lambda: len(os.listdir(f"/proc/{pid}/fd")) >= room, "the last descriptor")
        crowd += [stage.connect_control() for _ in range(5)]
        stage.watch(transport="udp").frames(90)  # Long enough for the library to be looked at.
        assert len(stage.control.call("clip.list")["clips"]) == 2
        assert len(stage.server.log.splitlines()) < 40

        for client in crowd:
            client.close()
        stage.watch().frames(1)
        stage.connect_control().status()
        resource.prlimit(pid, resource.RLIMIT_NOFILE, limits)
