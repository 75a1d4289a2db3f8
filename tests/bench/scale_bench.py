"""What a stage of thousands costs: to start, to leave alone, to stream and to cut.

    scale_bench.py BUILD_FOLDER [stream] [cut] [udp]
"""
import contextlib
import itertools
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tick_bench import ROOT, megabytes, processor_seconds, running, servers_to_compare, stolen_milliseconds

sys.path.insert(0, str(ROOT / "client/python/src"))
from mocapd import ControlClient  # noqa: E402

HERTZ, CROWD, PLAYLISTS, SECONDS = 60, 10_000, 100, 60
CUT_CROWD, CUTS = 4096, 5
UDP_CROWD, UDP_ROUNDS, UDP_SECONDS = 1000, 3, 5


def random_cuts(seed: int) -> dict[str, object]:
    """Ten cuts of 1.2 to 2.2 s, so that over half of a crowd is in a seam on any tick."""
    chance = random.Random(seed)
    starts = [0.1 + 20 * chance.random() for _ in range(10)]
    return {"loop": True, "items": [{"clip": "01_01", "in": round(start, 3), "label": f"cut {n}",
                                     "out": round(start + 1.2 + chance.random(), 3)} for n, start in enumerate(starts)]}


def write_stage(folder: str, characters: int, **settings: str) -> Path:
    """They stand 2 m apart, and neighbours have different playlists."""
    playlists = [random_cuts(seed) for seed in range(PLAYLISTS)]
    cast = [{"name": f"c{n}", "place": {"x": 2 * (n % 100), "z": 2 * (n // 100)}, "playlist": playlists[n % PLAYLISTS]}
            for n in range(characters)]
    stage = Path(folder, "stage.json")
    stage.write_text(json.dumps({"library": {"folders": [str(ROOT / "config/clips")]}, "characters": cast, **settings}))
    return stage


@contextlib.contextmanager
def serving(program: Path, stage: Path) -> Iterator[tuple[int, str, ControlClient]]:
    """Gives its process id, its stream's port and a connection to its control port."""
    free = "127.0.0.1:0"
    with running(program, "--config", stage, "--stream", free, "--control", free, "--web", free, "--log-level", "error",
                 stdout=subprocess.PIPE) as server:
        assert server.stdout
        stream, control = (server.stdout.readline().split()[1] for _ in range(2))
        with ControlClient(control, timeout=120) as connection:
            yield server.pid, stream.rsplit(":", 1)[1], connection


@contextlib.contextmanager
def subscribed(build: Path, *arguments: str) -> Iterator[Any]:
    """Gives a function that tells how many frames the subscriber has had."""
    with subprocess.Popen([build / "bench/subscribers", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as process:
        def frames() -> int:
            assert process.stdin and process.stdout
            print(file=process.stdin, flush=True)
            return int(process.stdout.readline().split()[1])

        yield frames


def share_of_core(pid: int, seconds: float) -> float:
    before = processor_seconds(pid)
    time.sleep(seconds)
    return (processor_seconds(pid) - before) / seconds


def measure_stream(build: Path, program: Path, folder: str) -> None:
    stage = write_stage(folder, CROWD)
    started = time.monotonic()
    with serving(program, stage) as (pid, port, control):
        print(f"{CROWD} characters with {PLAYLISTS} playlists start in {time.monotonic() - started:.2f} s,"
              f" with {megabytes(pid, 'VmHWM'):.0f} MB at the peak")
        time.sleep(3)
        print(f"With nobody watching: {share_of_core(pid, 10):.1%} of a core", flush=True)
        with subscribed(build, "tcp", port, "1", "packed") as frames:
            time.sleep(3)
            print(f"With one TCP subscriber of packed local: {megabytes(pid, 'VmRSS'):.0f} MB resident")
            before = control.call("server.status")
            time.sleep(1)
            first, stolen, began = frames(), stolen_milliseconds(), time.monotonic()
            share = share_of_core(pid, SECONDS)
            received = (frames() - first) / (CROWD * HERTZ * (time.monotonic() - began))
            after = control.call("server.status")
        ticks = after["tick"] - before["tick"]
        print(f"For {SECONDS} s: {share:.0%} of a core, {after['late_ticks'] - before['late_ticks']} of {ticks} ticks"
              f" skipped, {received:.2%} of the frames received, and {stolen_milliseconds() - stolen} ms stolen")
        print("Lateness in microseconds:", after["lateness_us"], flush=True)


def measure_cuts(_: Path, program: Path, folder: str) -> None:
    print(f"One cut for {CUT_CROWD} characters, from the call to its reply, in seconds")
    time_cuts(program, write_stage(folder, CUT_CROWD), (PLAYLISTS, CUT_CROWD))
    print("The same, with a state_dir")
    time_cuts(program, write_stage(folder, CUT_CROWD, state_dir="state"), (PLAYLISTS,))


def time_cuts(program: Path, stage: Path, counts_of_moments: tuple[int, ...]) -> None:
    """Figures that are in step share a blend, so the time goes by how many different moments they are at."""
    cuts: dict[str, dict[str, Any]] = {"to an item": {"item": "cut 3"},
                                       "to a clip": {"clip": "01_03", "in": 1, "out": 3}}
    with serving(program, stage) as (_pid, _port, control):
        for moments, (name, cut) in itertools.product(counts_of_moments, cuts.items()):
            seeks = [{"method": "transport.seek", "params": {"character": f"c{n}", "time": n % moments * 12 / moments}}
                     for n in range(CUT_CROWD)]
            times = []
            for _round in range(CUTS):
                control.call("transaction.apply", calls=seeks)
                time.sleep(0.5)
                started = time.monotonic()
                control.call("transport.cut", **cut)
                times.append(time.monotonic() - started)
            print(f"{name:12} from {moments:4} different moments: median {statistics.median(times):.2f},"
                  f" worst {max(times):.2f}", flush=True)


def measure_udp(build: Path, program: Path, folder: str) -> None:
    with serving(program, write_stage(folder, UDP_CROWD)) as (pid, port, control):
        shares: dict[str, list[float]] = {"tcp": [], "udp": [], "udp-runs": []}
        received = dict.fromkeys(shares, 0.0)
        for transport in [*shares] * UDP_ROUNDS:
            with subscribed(build, transport, port, "1") as frames:
                time.sleep(1)
                first, began = frames(), time.monotonic()
                shares[transport].append(share_of_core(pid, UDP_SECONDS))
                received[transport] += (frames() - first) / (UDP_CROWD * HERTZ * (time.monotonic() - began))
            while control.call("subscriber.list")["subscribers"]:  # One over UDP has to lapse.
                time.sleep(0.5)
        tcp, udp, runs = (1000 * statistics.median(shares[transport]) / HERTZ for transport in shares)
        print(f"{UDP_CROWD} characters to one subscriber as local, in processor time for each tick: {tcp:.2f} ms over"
              f" TCP and {udp:.2f} over UDP, which is {udp / tcp:.2f} times")
        print(f"To one that sets UDP_GRO: {runs:.2f} ms, which is {runs / tcp:.2f} times")
        print("Frames received:", ", ".join(f"{share / UDP_ROUNDS:.1%} by {name}" for name, share in received.items()))


if __name__ == "__main__":
    parts = {"stream": measure_stream, "cut": measure_cuts, "udp": measure_udp}
    for label, server in servers_to_compare(Path(sys.argv[1])).items():
        if label:
            print(f"\nThe {label}")
        for part in sys.argv[2:] or parts:
            with tempfile.TemporaryDirectory() as scratch:
                parts[part](Path(sys.argv[1]), server, scratch)
