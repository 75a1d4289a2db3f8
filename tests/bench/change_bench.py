"""What a change costs on a large stage, and how many ticks an overloaded server sends.

    tests/bench/change_bench.py BUILD_FOLDER [CASE...]

With MOCAPD_BASELINE set to another mocapd, such as an earlier release, each case runs on that too, in turn.
"""
import contextlib
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from edit_bench import random_items
from load_bench import write_long_take
from tick_bench import ROOT, running, servers_to_compare

sys.path.insert(0, str(ROOT / "client/python/src"))
import mocapd  # noqa: E402

HERTZ, CROWD, SAMPLES = 60, 4096, 40
CLIPS = str(ROOT / "config/clips")

Rows = Iterator[tuple[str, list[float]]]


@dataclass
class Served:
    control: mocapd.ControlClient
    stream: str
    web: str


@dataclass
class Bench:
    server: Path
    build: Path

    @contextlib.contextmanager
    def serving(self, characters: int, **keys: object) -> Iterator[Served]:
        """The characters are named by number. Its folder is on the build's disk, since /tmp may be memory."""
        playlist = {"items": [{"clip": "01_01", "in": 1, "out": 20}], "loop": True}
        with tempfile.TemporaryDirectory(dir=self.build) as scratch:
            stage = Path(scratch, "stage.json")
            stage.write_text(json.dumps({
                "library": {"folders": [CLIPS]}, "tick_rate": HERTZ,
                "characters": [{"name": str(n), "playlist": playlist} for n in range(characters)]} | keys))
            with running(self.server, "--config", stage, "--stream", 0, "--control", 0, "--web", 0,
                         "--log-level", "error", stdout=subprocess.PIPE) as server:
                assert server.stdout
                stream, control, web = (server.stdout.readline().split()[1] for _ in range(3))
                with mocapd.ControlClient(control, timeout=120) as client:
                    yield Served(client, stream, web)

    @contextlib.contextmanager
    def subscriber(self, served: Served) -> Iterator[None]:
        """One that takes every character as `local`, and does next to nothing with the frames."""
        command = [str(self.build / "bench/subscribers"), "tcp", served.stream.rsplit(":")[1], "1"]
        with subprocess.Popen(command, stdin=subprocess.PIPE):
            yield


def milliseconds(work: Callable[[], object]) -> float:
    time.sleep(random.uniform(0, 1 / HERTZ))  # So that calls fall at every moment of a tick.
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def toggle(served: Served, count: int, character: str | None = "0") -> int:
    """Pauses on an even count and plays on an odd one, so that each call changes something. Gives its tick."""
    method = "transport.play" if count % 2 else "transport.pause"
    return int(served.control.call(method, character=character)["tick"])


def saved_pause(bench: Bench) -> Rows:
    with tempfile.TemporaryFile(dir=bench.build, buffering=0) as file:
        def append() -> None:
            file.write(bytes(500))
            os.fdatasync(file.fileno())

        yield "A bare append and sync, ms", [milliseconds(append) for _ in range(SAMPLES)]
    for characters in (10, 1000, CROWD):
        with bench.serving(characters, state_dir="state") as served:
            times = [milliseconds(lambda: toggle(served, count)) for count in range(SAMPLES)]
        yield f"A saved pause of one among {characters:,}, ms", times


def scheduled(bench: Bench) -> Rows:
    """Five cuts land every second meanwhile, and each is replaced by another."""
    with bench.serving(10) as served, mocapd.Subscriber(served.stream, characters=["0"]) as subscriber:
        def pause_until_shown() -> None:
            tick = toggle(served, count, None)
            while subscriber.receive().tick < tick:
                pass

        ticks, last = [], served.control.call("server.status")["tick"] + HERTZ
        for count in range(SAMPLES):
            while len(served.control.call("schedule.list")["changes"]) < 250:
                last = max(last, served.control.call("server.status")["tick"]) + HERTZ // 5
                served.control.call("transport.cut", character=str(random.randrange(10)), at_tick=last,
                                    **random_items(1)[0])
            subscriber.poll()
            ticks.append(milliseconds(pause_until_shown) * HERTZ / 1000)
    yield "A pause of 10 with 250 cuts scheduled, ticks", ticks


def one_item(bench: Bench) -> Rows:
    with bench.serving(1, state_dir="state") as served:
        def update() -> None:
            ops = [{"op": "update", "id": random.choice(ids), "item": random_items(1)[0]}]
            served.control.call("playlist.edit", ops=ops)

        ids = served.control.call("playlist.set", items=random_items(10_000))["ids"]
        yield "A saved change to one item of 10,000, ms", [milliseconds(update) for _ in range(SAMPLES)]


def long_clip(bench: Bench) -> Rows:
    """The character goes back to its own playlist between cuts, so nothing on the stage holds on to the hour."""
    with tempfile.TemporaryDirectory() as folder:
        write_long_take(Path(folder, "hour.bvh"), 3600 * 120)
        own = [{"clip": "Boxing_Toes"}]
        with bench.serving(0, library={"folders": [CLIPS, folder]}) as served:
            def cut_in() -> None:
                start = random.uniform(1, 3500)
                served.control.call("transport.cut", clip="hour", **{"in": start, "out": start + 0.3})

            served.control.call("character.create", character="0", playlist={"items": own})
            times = []
            for _ in range(1 + SAMPLES // 4):
                times.append(milliseconds(cut_in))
                served.control.call("playlist.set", items=own)
                time.sleep(1)  # Until the blend out of the cut is over.
    yield "The first 0.3 s of an hour from another rig, ms", times[:1]
    yield "Each later one, ms", times[1:]


def joining(bench: Bench) -> Rows:
    times: list[float] = []
    with bench.serving(CROWD) as served:
        for _ in range(5):
            with bench.subscriber(served), bench.subscriber(served):
                while len(served.control.call("subscriber.list")["subscribers"]) < 2:
                    times.append(milliseconds(lambda: toggle(served, len(times))))
                times += [milliseconds(lambda: toggle(served, count)) for count in range(SAMPLES // 2)]
            time.sleep(0.5)
    yield f"A pause while two subscribers join {CROWD:,}, ms", times


def overload(bench: Bench) -> Rows:
    """A server that throws no tick away spends all of its time on those that it sends."""
    with bench.serving(CROWD, tick_rate=240) as served, bench.subscriber(served):
        def seconds_on_sent_ticks() -> float:
            with urllib.request.urlopen(served.web + "metrics") as response:
                lines = response.read().decode().splitlines()
            return next(float(line.split()[1]) for line in lines if line.startswith("mocapd_tick_work_seconds_sum"))

        time.sleep(3)
        started, before = time.perf_counter(), seconds_on_sent_ticks()
        time.sleep(5)
        share = (seconds_on_sent_ticks() - before) / (time.perf_counter() - started)
    yield "Ticks sent under overload, % of those possible", [100 * share]


CASES = {case.__name__: case for case in (saved_pause, scheduled, one_item, long_clip, joining, overload)}

if __name__ == "__main__":
    build = Path(sys.argv[1])
    print(f"{'':50}{'p50':>9}{'p90':>9}{'max':>9}")
    for name in sys.argv[2:] or CASES:
        for label, server in servers_to_compare(build).items():
            random.seed(1)
            for title, samples in CASES[name](Bench(server, build)):
                figures = statistics.median(samples), sorted(samples)[len(samples) * 9 // 10], max(samples)
                print(f"{title:50}{''.join(f'{figure:9.2f}' for figure in figures)}  {label}".rstrip(), flush=True)
