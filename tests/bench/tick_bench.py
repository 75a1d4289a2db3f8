"""Tick lateness beside a bare Asio timer, and what the demo costs. Subscribers are other processes, on loopback."""
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/e2e"))
from programs import copy_of_demo  # noqa: E402

HERTZ, ROUNDS, SECONDS = 240, 3, 10


@contextlib.contextmanager
def running(*command: object, stdout: int = subprocess.DEVNULL) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen([str(word) for word in command], stdout=stdout, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def watched_server(programs: Path, *arguments: object) -> Iterator[tuple[int, str, str]]:
    """A server with one TCP and one UDP subscriber. Gives its process id, and its stream and control addresses."""
    free = "127.0.0.1:0"
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(running(programs / "mocapd", *arguments, "--stream", free, "--control", free,
                                             "--web", free, "--log-level", "error", stdout=subprocess.PIPE))
        assert server.stdout
        stream, control = (server.stdout.readline().split()[1] for _ in range(2))
        for transport in ("tcp", "udp"):
            stack.enter_context(running(programs / "mocapctl", "watch", "--stream", stream, "--transport", transport))
        yield server.pid, stream, control


def servers_to_compare(build: Path) -> dict[str, Path]:
    """By label. MOCAPD_BASELINE may name a second mocapd, such as an earlier release."""
    servers = {"": build / "bin/mocapd"}
    if baseline := os.environ.get("MOCAPD_BASELINE"):
        servers["baseline"] = Path(baseline)
    return servers


def processor_seconds(pid: int) -> float:
    return sum(int((task / "schedstat").read_text().split()[0]) for task in Path(f"/proc/{pid}/task").iterdir()) / 1e9


def megabytes(pid: int, field: str) -> float:
    line = next(line for line in Path(f"/proc/{pid}/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) * 1024 / 1e6


def stolen_milliseconds() -> int:
    """The time that a virtual machine's host has taken from it so far."""
    return int(Path("/proc/stat").read_text().split()[8]) * 1000 // os.sysconf("SC_CLK_TCK")


def print_lateness(build: Path) -> None:
    print(f"Lateness at {HERTZ} Hz in microseconds, {SECONDS} s a round, in turns")
    print(f"{'':16}{'p50':>9}{'p99':>9}{'max':>9}{'skipped':>9}{'stolen ms':>11}")
    for _ in range(ROUNDS):
        bare = subprocess.check_output([str(build / "bench/timer_baseline"), str(HERTZ), str(SECONDS)], text=True)
        print(f"{'bare Asio timer':16}" + "".join(f"{float(figure):9.1f}" for figure in bare.split()))
        stolen = stolen_milliseconds()
        with watched_server(build / "bin", "play", ROOT / "config/clips/01_01.bvh", "--rate", HERTZ) as (*_, control):
            time.sleep(SECONDS)
            status = json.loads(subprocess.check_output([build / "bin/mocapctl", "--control", control, "--json",
                                                         "status"]))
        figures = "".join(f"{status['lateness_us'][key]:9.1f}" for key in ("p50", "p99", "max"))
        print(f"{'mocapd':16}{figures}{status['late_ticks']:9}{stolen_milliseconds() - stolen:11}")


def print_demo_cost(build: Path, demo: Path) -> None:
    with watched_server(build / "bin", "--config", demo) as (pid, stream, _):
        before = processor_seconds(pid)
        time.sleep(SECONDS)
        share = (processor_seconds(pid) - before) / SECONDS
        print(f"\nThe demo: {share:.1%} of a core, {megabytes(pid, 'VmRSS'):.1f} MB resident,"
              f" {megabytes(pid, 'VmHWM'):.1f} MB at its peak (load average {os.getloadavg()[0]:.1f})\n", flush=True)
        subprocess.run([str(build / "bench/clock_agreement"), stream], check=True)


if __name__ == "__main__":
    print_lateness(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as scratch:
        print_demo_cost(Path(sys.argv[1]), copy_of_demo(Path(scratch, "demo"), ROOT / "config/clips"))
