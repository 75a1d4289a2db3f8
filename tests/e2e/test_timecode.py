"""Chasing real sockets and pipes. How closely and how soon it locks is tested on a fake clock, in tests/timecode."""
import os
import socket
import statistics
from contextlib import closing

import pytest

import timecode
from control_client import step
from programs import run, wait_until
from stages import character, cut

STEREO = {"sample_rate": 44100, "channels": 2, "channel": 2}


def serve(stage, source, cues=(), **keys):
    if source != "artnet" and not (stage.folder / "pipe").exists() and "path" not in keys:
        os.mkfifo(stage.folder / "pipe")
    where = {"artnet": {"port": 0}, "mtc": {"path": "pipe"}, "ltc": {"path": "pipe"} | STEREO}[source]
    show = {"autoplay": False, "timecode": {"source": source} | where | keys, "cues": cues}
    stage.serve(character(cut("north", label="a", repeat="until_next"), cut("east", label="b"), loop=True), show=show)


class Wire:
    """The sending end of whichever source the stage has."""

    def __init__(self, stage, source, sender="127.0.0.1"):
        if source == "artnet":
            self._end = socket.socket(type=socket.SOCK_DGRAM)
            self._end.bind((sender, 0))
            self._end.connect(stage.server.timecode)
            self.send = self._end.send
        else:
            self._end = open(stage.folder / "pipe", "wb", buffering=0)
            self.send = self._end.write

    def close(self):
        self._end.close()


def status(stage):
    return stage.control.call("show.get")["timecode"]


def wait_for_lock(stage, state="locked"):
    wait_until(lambda: status(stage)["state"] == state, state)


def frames_off(stage, sender, time_at_start, rate):
    """The median of how far half a second of frames is from the sender."""
    wait_until(lambda: stage.control.call("show.get")["state"] == "playing", "the clock to run")
    with closing(stage.watch()) as client:
        frames = client.frames(30)
    due = [(frame.description.epochUnixNs + frame.timeNs) / 1e9 for frame in frames]
    return statistics.median(abs(frame.showTime - time_at_start - (when - sender.started)) * rate
                             for frame, when in zip(frames, due))


# Each starts 20 labels before a turn of its count. The last is the seconds from `start` to there, worked by hand.
CASES = {"24": (24, False, "01:00:00:00", (1, 0, 59, 4), 59 + 4 / 24),
         "25 over midnight": (25, False, "23:59:00:00", (23, 59, 59, 5), 59.2),
         "drop frame": (29.97, True, "01:00:00;00", (1, 1, 59, 10), (1800 + 1778) * 1.001 / 30)}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("source", ["artnet", "mtc", "ltc"])
def test_the_show_runs_with_each_source_and_stops_without_it(stage, source, case):
    rate, drop, start, first, seconds = CASES[case]
    serve(stage, source, rate=rate, start=start, freewheel=0.5)
    assert status(stage)["state"] == "waiting"
    true_rate = 30 / 1.001 if drop else rate
    with closing(Wire(stage, source)) as wire:
        with timecode.Sender(timecode.timed_pieces(source, first, true_rate, drop, 30), wire.send) as sender:
            wait_for_lock(stage)
            # A busy machine holds the sender up for a while, but a wrong decoder is wrong for good.
            wait_until(lambda: frames_off(stage, sender, seconds, rate) < 0.5, "agreement within half a frame")
            wait_until(lambda: f"{source} locked" in run("mocapctl", *stage.server.options, "top").stdout, "top")
            assert "problem" not in status(stage)
        wait_for_lock(stage, "stopped")
    wait_until(lambda: stage.control.call("show.get")["state"] == "paused", "the pause")


def test_a_cue_at_a_label_lands_and_a_new_writer_is_followed(stage):
    cues = [{"name": "run", "at": "10:00:11:12", "calls": [step("transport.cut", item="b")]}]
    serve(stage, "mtc", cues, rate=25, start="10:00:00:00")
    listener = stage.listen()
    with closing(Wire(stage, "mtc")) as wire:
        with timecode.Sender(timecode.timed_pieces("mtc", (10, 0, 9, 20), 25, False, 30), wire.send):
            assert listener.event("cue.fired")["time"] == pytest.approx(11.48)
            assert stage.control.refusal("show.seek", time=0) == "conflict"
    wait_until(lambda: "writer has gone" in status(stage).get("problem", ""), "the end of the pipe")
    with closing(Wire(stage, "mtc")) as wire:
        wire.send(timecode.full_frame((10, 0, 3, 5), 25))
        listener.event("show.changed", state="paused", time=3.2)
    assert stage.control.character()["label"] == "a"


def test_timecode_before_the_start_holds_the_show_at_0_until_it_gets_there(stage):
    serve(stage, "artnet", [{"name": "top", "at": 0}], rate=25, start="01:00:00:00")
    listener, client = stage.listen(), stage.watch()
    with closing(Wire(stage, "artnet")) as wire:
        with timecode.Sender(timecode.timed_pieces("artnet", (0, 59, 58, 20), 25, False, 30), wire.send) as sender:
            *before, frame = client.frames_to(listener.event("cue.fired")["tick"])
    assert {earlier.showTime for earlier in before} == {0}
    assert (frame.description.epochUnixNs + frame.timeNs) / 1e9 - sender.started > 1.18


def test_a_device_that_comes_later_is_waited_for(stage):
    serve(stage, "mtc", path="pipe")
    wait_until(lambda: "No such file" in status(stage).get("problem", ""), "the complaint")
    os.mkfifo(stage.folder / "pipe")
    with closing(Wire(stage, "mtc")) as wire:
        wire.send(timecode.full_frame((0, 0, 7, 0), 25))
        wait_until(lambda: stage.control.call("show.get")["time"] == 7, "the locate")


@pytest.mark.parametrize("keys, sender, base, problem", [({"allow": ["127.0.0.1"]}, "127.0.0.2", 25, "not in show"),
                                                         ({}, "127.0.0.1", 30, "30 frames a second")])
def test_timecode_that_is_not_followed_says_why(stage, keys, sender, base, problem):
    serve(stage, "artnet", **keys)
    with closing(Wire(stage, "artnet", sender)) as wire:
        with timecode.Sender(timecode.timed_pieces("artnet", (0, 0, 5, 0), base, False, 0.3), wire.send) as sending:
            sending.join()
    assert problem in status(stage)["problem"] and stage.control.call("show.get")["time"] == 0


@pytest.mark.parametrize("keys, message", [
    ({"source": "artnet", "host": "0.0.0.0"}, "allow"), ({"source": "mtc"}, "path"),
    ({"source": "mtc", "path": "stage.json"}, "not a device or a pipe"),
    ({"rate": 25, "start": "00:00:00;00"}, "29.97"), ({"rate": 25, "start": "00:00:00:25"}, "not a label"),
    ({"source": "artnet", "path": "x"}, "only for"),
    ({"source": "ltc", "path": "x", "channel": 2}, "channels")], ids=str)
def test_a_source_that_could_never_work_is_refused(stage, keys, message):
    assert message in run("mocapd", "--config", stage.write(show={"timecode": keys}), "--check", status=1).stderr
