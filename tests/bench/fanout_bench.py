"""What each delivery to 1,000 subscribers costs, beside a bare send loop and nats-server, and how a minute of it goes.

One character of 31 joints at 60 Hz, as `local` frames, on loopback. The subscribers are all in one other process.
"""
import contextlib
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nats_bench import running_broker, running_server
from tick_bench import ROOT, megabytes, processor_seconds, running

SUBSCRIBERS, ROUNDS, SECONDS, LONG_SECONDS = 1000, 3, 4, 60


@dataclass
class Heard:
    cpu_us: float
    bytes: int
    frames: int
    missed: int
    frame_bytes: int


def listen(build: Path, pid: int, transport: str, port: int, seconds: float) -> tuple[Heard, float]:
    """What changed over `seconds` with every subscriber connected, and the sender's megabytes at the end."""
    with subprocess.Popen([build / "bench/subscribers", transport, str(port), str(SUBSCRIBERS)], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as subscribers:
        def totals() -> list[int]:
            assert subscribers.stdin and subscribers.stdout
            print(file=subscribers.stdin, flush=True)
            return [int(word) for word in subscribers.stdout.readline().split()]

        totals()
        time.sleep(2)
        before, started = totals(), processor_seconds(pid)
        time.sleep(seconds)
        after, used = totals(), processor_seconds(pid) - started
        received, frames, missed = (after[n] - before[n] for n in range(3))
        return Heard(used * 1e6, received, frames, missed, after[3]), megabytes(pid, "VmRSS")


def port_in(line: str) -> int:
    return int(line.split(":")[1].split()[0])


@contextlib.contextmanager
def playing(build: Path) -> Iterator[tuple[int, int, int]]:
    """A server's process id, and its stream and control ports."""
    with running(build / "bin/mocapd", "play", ROOT / "config/clips/01_01.bvh", "--stream", 0, "--control", 0,
                 "--web", 0, "--log-level", "error", stdout=subprocess.PIPE) as server:
        assert server.stdout
        yield server.pid, port_in(server.stdout.readline()), port_in(server.stdout.readline())


def cost_of_nats(build: Path) -> float:
    with tempfile.TemporaryDirectory() as scratch, running_broker(Path(scratch)) as (pid, broker):
        with running_server(build, Path(scratch), broker, int(time.time()) - 1):
            heard, _ = listen(build, pid, "nats", broker[1], SECONDS)
    return heard.cpu_us / heard.frames


def costs_over(build: Path, transport: str) -> tuple[float, float]:
    """mocapd's, and then the bare loop's for the same bytes."""
    with playing(build) as (pid, stream, _):
        ours, _ = listen(build, pid, transport, stream, SECONDS)
    with running(build / "bench/send_baseline", transport, SUBSCRIBERS, ours.frame_bytes,
                 stdout=subprocess.PIPE) as baseline:
        assert baseline.stdout
        bare, _ = listen(build, baseline.pid, transport, port_in(baseline.stdout.readline()), SECONDS)
    return ours.cpu_us / ours.frames, bare.cpu_us / (bare.bytes / ours.frame_bytes)


def print_costs(build: Path) -> None:
    print(f"The sender's microseconds of processor for each delivery, {SECONDS} s a round, in turns")
    print(f"{'UDP':>9}{'bare':>9}{'TCP':>9}{'bare':>9}{'NATS':>9}")
    rounds = []
    for _ in range(ROUNDS):
        rounds.append((*costs_over(build, "udp"), *costs_over(build, "tcp"), cost_of_nats(build)))
        print("".join(f"{cost:9.2f}" for cost in rounds[-1]), flush=True)
    udp, bare_udp, tcp, bare_tcp, nats = (statistics.median(column) for column in zip(*rounds))
    for name, ours, bare in (("UDP", udp, bare_udp), ("TCP", tcp, bare_tcp)):
        print(f"{name} at the median: {ours / bare:.2f} times the bare loop, and {ours / nats:.2f} times nats-server")


def print_endurance(build: Path, transport: str) -> None:
    with playing(build) as (pid, stream, control):
        time.sleep(1)
        empty = megabytes(pid, "VmRSS")
        heard, full = listen(build, pid, transport, stream, LONG_SECONDS)
        status = json.loads(subprocess.check_output([build / "bin/mocapctl", "--control", str(control), "--json",
                                                     "status"]))
    print(f"{transport.upper()} for {LONG_SECONDS} s: {heard.frames:,} frames, {heard.missed} missed,"
          f" {status['late_ticks']} ticks skipped, {(full - empty) * 1000 / SUBSCRIBERS:.1f} kB for each subscriber")


if __name__ == "__main__":
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    print_costs(Path(sys.argv[1]))
    print_endurance(Path(sys.argv[1]), "udp")
    print_endurance(Path(sys.argv[1]), "tcp")
