"""docs/operating.md: metrics, health, the log, SIGHUP and real-time priority."""
import json
import os
import re
import select
import signal
import socket
import subprocess
import time
from contextlib import closing
from datetime import datetime

import numpy as np
import pytest

import clips
from metrics import scrape
from poses import assert_near, names_of, positions_of, state_of
from programs import ROOT, TIMEOUT, run, wait_until
from stages import character, cut
from stream_client import OutputReceiver, TcpClient
from threads import stopped, thread_named, tick_never_waits
from web_client import fetch


def standing(name="ada", clip="east", **fields):
    return character(cut(clip), name=name, autoplay=False, **fields)


def udp_output(stage):
    """An entry for `outputs`, and what receives it."""
    bound = socket.socket(type=socket.SOCK_DGRAM)
    bound.bind(("127.0.0.1", 0))
    bound.settimeout(TIMEOUT)
    output = {"type": "udp", "host": "127.0.0.1", "port": bound.getsockname()[1], "format": "world"}
    return output, stage.keep(OutputReceiver(bound))


def send_osc(server, address):
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.sendto(address.encode() + bytes(4 - len(address.encode()) % 4) + b",\0\0\0", server.osc)


def test_promtool_accepts_the_metrics_which_are_those_of_the_manual(stage):
    server = stage.serve(standing())
    stage.watch().frames(2)
    stage.control.refusal("no.such")
    text = fetch(server.web, "/metrics").body.decode()
    check = subprocess.run(["promtool", "check", "metrics"], input=text, text=True, capture_output=True)
    assert (check.returncode, check.stdout + check.stderr) == (0, "")
    manual = (ROOT / "docs/operating.md").read_text()
    assert set(re.findall(r"^# TYPE (\w+)", text, re.MULTILINE)) == set(re.findall(r"`(mocapd_\w+)`", manual))


def test_metrics_count_subscribers_characters_and_errors(stage):
    server = stage.serve(standing(), standing("bo"))
    for transport in ("tcp", "tcp", "tcp", "udp", "udp", "websocket"):
        stage.watch(transport=transport).frames(1)
    kinds = [stage.control.refusal("no.such"), *(stage.control.refusal("clip.list", colour=1) for _ in range(2))]
    version = run("mocapd", "--version").stdout.split()[-1]
    expected = {"subscribers{transport=tcp}": 3, "subscribers{transport=udp}": 2, "subscribers{transport=websocket}": 1,
                f"control_errors_total{{kind={kinds[0]}}}": 1, "control_errors_total{kind=unknown_key}": 2,
                "characters": 2, f"build_info{{version={version}}}": 1}
    metrics = scrape(server)
    assert {name: metrics[name] for name in expected} == expected
    assert all(metrics[f"frames_total{{transport={name}}}"] > 0 for name in ("tcp", "udp", "websocket"))


def test_metrics_count_exactly_the_frames_and_bytes_that_arrive(stage):
    output, receiver = udp_output(stage)
    server = stage.serve(standing(), outputs=[output])
    messages = [receiver.receive() for _ in range(10)]
    last = stage.control.call("character.remove", character="ada")["tick"]
    wait_until(lambda: stage.tick_in(0) > last + 1, "the counting of the last frame")
    while select.select([receiver.socket], [], [], 0)[0]:
        messages.append(receiver.receive())
    kinds = [message.kind for message in messages]
    sizes = [size for kind, size in zip(kinds, receiver.datagram_sizes, strict=True) if kind != "Farewell"]
    expected = {"frames_total{transport=fixed_udp}": kinds.count("Frame"), "frames_total{transport=tcp}": 0,
                "sent_bytes_total{transport=fixed_udp}": sum(sizes), "dropped_frames_total{transport=fixed_udp}": 0}
    metrics = scrape(server)
    assert {name: metrics[name] for name in expected} == expected


def test_health_fails_while_the_tick_is_stalled_and_the_metrics_show_it(stage):
    server = stage.serve(standing())
    first_tick = stage.watch().frames(1)[0].tick
    wait_until(lambda: fetch(server.web, "/healthz").status == 200, "health")
    with stopped(thread_named(server, "mocapd-tick")):
        wait_until(lambda: fetch(server.web, "/healthz").status == 503, "ill health")
        during, tick = scrape(server), stage.tick_in(0)
    wait_until(lambda: fetch(server.web, "/healthz").status == 200, "health again")
    skipped = wait_until(lambda: scrape(server)["skipped_ticks_total"] - during["skipped_ticks_total"], "the skips")
    assert 55 <= skipped <= stage.tick_in(0) - tick

    for name in ("tick_lateness_seconds", "tick_work_seconds"):
        buckets = [count for key, count in during.items() if key.startswith(f"{name}_bucket")]
        assert buckets == sorted(buckets) and buckets[-1] == during[f"{name}_count"] and during[f"{name}_sum"] > 0
        # The thread may have been stopped between two of its counts.
        assert tick - first_tick - during["skipped_ticks_total"] - 1 <= buckets[-1] <= tick + 2


def test_with_a_token_metrics_need_it_and_health_does_not(stage):
    web = stage.start("--config", stage.write(), env={"MOCAPD_CONTROL_TOKEN": "sesame"}).web
    assert [fetch(web, "/metrics", **headers).status for headers in
            ({}, {"Authorization": "Bearer barley"}, {"Authorization": "Bearer sesame"})] == [401, 401, 200]
    wait_until(lambda: fetch(web, "/healthz").status == 200, "health")


def test_each_line_of_a_json_log_is_an_object_whatever_it_quotes(stage):
    (stage.folder / "clips" / 'é"\\\n.bvh').write_text(clips.BROKEN)
    start = time.time()
    server = stage.start("--config", stage.write(standing()), "--log-format", "json")
    server.wait_for_log("half")  # A clip that nobody plays is examined after the start.
    server.stop()
    entries = [json.loads(line) for line in server.log.splitlines()]
    assert all(entry.keys() == {"time", "level", "message"} for entry in entries)
    assert all(start - 1 < datetime.fromisoformat(entry["time"]).timestamp() <= time.time() for entry in entries)
    assert {entry["level"] for entry in entries} == {"info", "warning"}
    assert any('é"\\' in entry["message"] for entry in entries)

    stage.path.write_text("{")
    last_words = json.loads(run("mocapd", "--config", stage.path, "--log-format", "json", status=1).stderr)
    assert last_words["level"] == "error" and "stage.json" in last_words["message"]


def test_a_warning_that_repeats_is_left_out_and_counted(stage):
    server = stage.serve(standing(), osc={"port": 0})
    for address in ["/again"] * 30 + [f"/other{number}" for number in range(30)] + ["/mocapd/play"]:
        send_osc(server, address)
    server.wait_for_log("/other18")
    wait_until(lambda: stage.control.character()["state"] == "playing", "the last message")
    time.sleep(10)
    send_osc(server, "/last")
    server.wait_for_log(r"/last.*\(11 like it were left out\)")
    assert re.search(r"/other0.*\(29 like it were left out\)", server.log)
    assert re.findall(r"/again|/other\d+", server.log) == ["/again"] + [f"/other{number}" for number in range(19)]


def test_a_log_that_nobody_reads_holds_up_nothing(stage):
    os.mkfifo(pipe := stage.folder / "log")
    unread = stage.keep(open(os.open(pipe, os.O_RDWR | os.O_NONBLOCK), "wb", buffering=0))
    server = stage.start("--config", stage.write(standing()), "--log-level", "debug",
                         launcher=["sh", "-c", 'exec "$@" 2>"$0"', str(pipe)])
    for size in (4096, 1):
        while unread.write(bytes(size)):
            pass
    client = stage.watch()
    for _ in range(600):  # Two lines each, which is more than the log keeps.
        with closing(TcpClient(server.stream)) as visitor:
            visitor.send("Ping")
            visitor.next_of("Pong")
    assert state_of(stage.frame_after(client, "transport.play")) == "Playing"
    server.stop()


class TestReloading:
    """Each test has a subscriber from before the reload."""

    @pytest.fixture(autouse=True)
    def use(self, stage):
        self.stage = stage

    def serve(self, *characters, **keys):
        self.stage.serve(*characters, **keys)
        self.client = self.stage.watch()

    def reload(self, *characters, **keys):
        """Gives the first frame of each character from after it, and after any blend."""
        self.stage.write(*characters, **keys)
        self.stage.server.process.send_signal(signal.SIGHUP)
        self.stage.server.wait_for_log("reloaded /")
        return self.next_frames()

    def next_frames(self):
        frames = [self.stage.frame_after_blend(self.client), *self.client.frames(6)]
        assert self.stage.control.status()["subscribers"] == 1
        return {frame.description.name.decode(): frame for frame in reversed(frames)}

    def test_the_library_is_brought_up_to_date(self, stage):
        stage.add_clip("pose.bvh", clips.still(0))
        self.serve(standing(clip="pose"))
        (stage.folder / "more").mkdir()
        (stage.folder / "more/new.bvh").write_text(clips.NORTH)
        (stage.folder / "clips/pose.bvh").write_text(clips.still(90))
        library = json.loads(stage.path.read_text())["library"] | {"folders": ["clips", "more"]}
        assert_near(positions_of(self.reload(standing(clip="pose"), library=library)["ada"]), clips.crane_pose(lift=90))
        assert len(stage.control.call("clip.list")["clips"]) == 4

    def test_new_outputs_open_and_old_ones_close_and_the_rest_go_on(self, stage):
        (kept, on_kept), (old, on_old), (new, on_new) = (udp_output(stage) for _ in range(3))
        self.serve(standing(), outputs=[old, kept])
        first = on_kept.frames(1)[0]
        on_old.frames(1)
        with tick_never_waits(stage.server):
            tick = self.reload(standing(), outputs=[kept, new])["ada"].tick
            last = on_new.frame_from(tick + 10).tick
        frames = on_kept.frames_to(last)
        assert {frame.view for frame in frames} == {first.view}
        assert frames[-1].tick - first.tick - len(frames) <= stage.control.status()["late_ticks"]
        on_old.socket.setblocking(False)
        with pytest.raises(BlockingIOError):
            on_old.frame_from(tick)

    def test_a_playlist_and_a_place_are_taken_and_an_unchanged_entry_keeps_its_live_edits(self, stage):
        for lift in (0, 45, 90):
            stage.add_clip(f"lift{lift}.bvh", clips.still(lift))
        self.serve(*(standing(name, "lift0") for name in ("ada", "bo", "cy")))
        views = {frame.view for frame in self.client.frames(3)}
        stage.control.call("playlist.set", character="cy", items=[cut("lift45")])
        frames = self.reload(standing("ada", "lift90"), standing("bo", "lift0", place={"x": 3, "z": 4}),
                             standing("cy", "lift0"))
        assert_near(positions_of(frames["ada"]), clips.crane_pose(lift=90))
        assert_near(positions_of(frames["bo"]), clips.crane_pose(3, 4))
        assert_near(positions_of(frames["cy"]), clips.crane_pose(lift=45))
        assert {frame.view for frame in frames.values()} == views

    def test_characters_are_made_anew_created_and_removed(self, stage):
        stage.add_clip("snake.bvh", clips.snake(2))
        self.serve(standing(), {"name": "bo", "rig": "east"}, standing("cy"))
        frames = self.reload(standing(rename={"Base": "Hips"}), {"name": "bo", "rig": "snake"}, standing("di"))
        assert {name: names_of(frame.description) for name, frame in frames.items()} == {
            "ada": ["Hips", "Boom", "Hook"], "bo": ["Link0", "Link1"], "di": ["Base", "Boom", "Hook"]}

    def test_new_settings_for_a_rig_make_its_characters_anew_with_their_live_edits(self, stage):
        for lift in (0, 90):
            stage.add_clip(f"lift{lift}.bvh", clips.still(lift))
        self.serve(standing("ada", "lift0"), standing("bo"))
        views = {frame.description.name: frame.view for frame in self.client.frames(2)}
        stage.control.call("playlist.set", character="ada", items=[cut("lift90")])
        for lift in (0, 90):
            stage.add_clip(f"lift{lift}.bvh", clips.still(lift), units=0.5)
        frames = self.reload(standing("ada", "lift0"), standing("bo"))
        assert_near(positions_of(frames["ada"]), np.array(clips.crane_pose(lift=90)) / 2)
        assert frames["bo"].view == views[b"bo"]

    def test_a_new_token_waits_for_a_restart(self, stage):
        (secret := stage.folder / "secret").write_text("sesame")
        server = stage.serve(standing(), stream={"port": 0, "token_file": "secret"})
        secret.write_text("barley")
        server.process.send_signal(signal.SIGHUP)
        server.wait_for_log("warning.*the stream token wait for a restart")

    def test_anything_else_waits_for_a_restart(self, stage):
        self.serve(standing())
        assert self.reload(standing(), standing("bo"), tick_rate=30).keys() == {"ada", "bo"}
        assert re.search("warning.*tick_rate.*restart", stage.server.log)
        assert stage.control.status()["tick_rate"] == 60

    @pytest.mark.parametrize("fault", ["syntax", "clip", "output"])
    def test_a_bad_file_changes_nothing_and_a_mended_one_is_taken(self, stage, fault):
        self.serve(standing())
        stage.write(standing("bo"), standing("cy", "nothing" if fault == "clip" else "east"),
                    outputs=[{"type": "multicast", "host": "127.0.0.1", "port": 9}] if fault == "output" else [])
        if fault == "syntax":
            stage.path.write_text(stage.path.read_text()[:-1])
        stage.server.process.send_signal(signal.SIGHUP)
        stage.server.wait_for_log("error.*not reloaded")
        assert self.next_frames().keys() == {"ada"}
        assert self.reload(standing("bo")).keys() == {"bo"}


def policy_of_a_tick_with_priority(stage, launcher=()):
    server = stage.start("--config", stage.write(standing(), stream={"port": 0, "priority": 7}), launcher=launcher)
    stage.watch().frames(3)
    assert os.sched_getscheduler(server.process.pid) != os.SCHED_FIFO
    thread = thread_named(server, "mocapd-tick")
    return os.sched_getscheduler(thread), os.sched_getparam(thread).sched_priority


def test_real_time_priority_is_refused_with_a_warning(stage):
    without_the_capability = ["setpriv", "--bounding-set=-sys_nice", "--inh-caps=-sys_nice"] * (os.geteuid() == 0)
    assert policy_of_a_tick_with_priority(stage, [*without_the_capability, "prlimit", "--rtprio=0"])[1] == 0
    stage.server.wait_for_log("warning.*priority 7 is refused")


def test_real_time_priority_is_given_to_the_tick_thread(stage):
    if subprocess.run(["chrt", "--fifo", "7", "true"], capture_output=True).returncode != 0:
        pytest.skip("real-time priority is refused here")
    assert policy_of_a_tick_with_priority(stage) == (os.SCHED_FIFO, 7)
    assert "priority" not in stage.server.log
