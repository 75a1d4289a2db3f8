"""What the web port costs for each frame, call and request: web_bench.py BUILD_FOLDER

With MOCAPD_BASELINE set to another mocapd, such as an earlier release, the rounds take turns with it.
"""
import contextlib
import json
import select
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path

import websocket  # type: ignore[import]

from nats_bench import subscribe_request
from tick_bench import ROOT, processor_seconds, running, servers_to_compare

HERTZ, SUBSCRIBERS, ROUNDS, SECONDS, CALLS = 60, 500, 5, 3, 500


def median_microseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(CALLS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1e6


def delivery(pid: int, address: str, request: bytes) -> float:
    """The server's microseconds of processor for each frame that reaches a subscriber."""
    with contextlib.ExitStack() as stack, select.epoll() as poller:
        sockets = {}
        for _ in range(SUBSCRIBERS):
            subscriber = websocket.create_connection(f"ws://{address}/stream")
            subscriber.send_binary(request)
            sockets[subscriber.fileno()] = stack.enter_context(subscriber.sock)
            poller.register(subscriber, select.EPOLLIN)

        def count_frames(seconds: float) -> int:
            frames, end = 0, time.monotonic() + seconds
            while time.monotonic() < end:
                frames += sum(sockets[number].recv(1 << 16).count(b"MCPD") for number, _ in poller.poll(0.1))
            return frames

        count_frames(1)
        before = processor_seconds(pid)
        frames = count_frames(SECONDS)
        used = processor_seconds(pid) - before
    return used * 1e6 / frames


def call(address: str) -> float:
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "character.list"})
    with contextlib.closing(websocket.create_connection(f"ws://{address}/control")) as control:
        def ask() -> None:
            control.send(request)
            assert "result" in json.loads(control.recv())

        return median_microseconds(ask)


def get(address: str, path: str) -> float:
    def fetch() -> None:
        with urllib.request.urlopen(f"http://{address}{path}") as response:
            response.read()

    return median_microseconds(fetch)


def measure(server: Path, request: bytes) -> dict[str, float]:
    with running(server, "play", ROOT / "config/clips/01_01.bvh", "--rate", HERTZ, "--stream", 0, "--control", 0,
                 "--web", 0, "--log-level", "error", stdout=subprocess.PIPE) as process:
        assert process.stdout
        address = [process.stdout.readline() for _ in range(3)][-1].split("/")[2]
        return {"A call and its reply": call(address),
                "GET /healthz": get(address, "/healthz"),
                "GET /": get(address, "/"),
                f"Processor for each delivery to {SUBSCRIBERS}": delivery(process.pid, address, request)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        subscribe = subscribe_request(Path(scratch))
    servers = servers_to_compare(Path(sys.argv[1]))
    rounds = [{label: measure(server, subscribe) for label, server in servers.items()} for _ in range(ROUNDS)]
    print(f"The web port in microseconds, over {ROUNDS} rounds, in turns")
    print(f"{'':40}{'p50':>9}{'min':>9}{'max':>9}")
    for title in rounds[0][""]:
        for label in servers:
            samples = [each[label][title] for each in rounds]
            figures = statistics.median(samples), min(samples), max(samples)
            print(f"{title:40}{''.join(f'{figure:9.1f}' for figure in figures)}  {label}".rstrip())
