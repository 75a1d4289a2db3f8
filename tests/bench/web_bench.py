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
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import websocket  # type: ignore[import]

from nats_bench import subscribe_request
from tick_bench import ROOT, processor_seconds, running, servers_to_compare

HERTZ, SUBSCRIBERS, ROUNDS, SECONDS, CALLS = 60, 500, 15, 1, 200


class Server(NamedTuple):
    pid: int
    address: str


def median_microseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(CALLS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1e6


def delivery(server: Server, request: bytes) -> float:
    """The server's microseconds of processor for each frame that reaches a subscriber."""
    with contextlib.ExitStack() as stack, select.epoll() as poller:
        sockets = {}
        for _ in range(SUBSCRIBERS):
            subscriber = websocket.create_connection(f"ws://{server.address}/stream")
            subscriber.send_binary(request)
            sockets[subscriber.fileno()] = stack.enter_context(subscriber.sock)
            poller.register(subscriber, select.EPOLLIN)

        def count_frames(seconds: float) -> int:
            frames, end = 0, time.monotonic() + seconds
            while time.monotonic() < end:
                frames += sum(sockets[number].recv(1 << 16).count(b"MCPD") for number, _ in poller.poll(0.1))
            return frames

        count_frames(0.5)
        before = processor_seconds(server.pid)
        frames = count_frames(SECONDS)
        used = processor_seconds(server.pid) - before
    return used * 1e6 / frames


def call(server: Server) -> float:
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "character.list"})
    with contextlib.closing(websocket.create_connection(f"ws://{server.address}/control")) as control:
        def ask() -> None:
            control.send(request)
            assert "result" in json.loads(control.recv())

        return median_microseconds(ask)


def request_page(server: Server) -> float:
    def fetch() -> None:
        with urllib.request.urlopen(f"http://{server.address}/") as response:
            response.read()

    return median_microseconds(fetch)


@contextlib.contextmanager
def playing(program: Path) -> Iterator[Server]:
    with running(program, "play", ROOT / "config/clips/01_01.bvh", "--rate", HERTZ, "--stream", 0, "--control", 0,
                 "--web", 0, "--log-level", "error", stdout=subprocess.PIPE) as process:
        assert process.stdout
        url = [process.stdout.readline() for _ in range(3)][-1]
        yield Server(process.pid, url.split("/")[2])


def print_case(title: str, measure: Callable[[Server], float], servers: dict[str, Server]) -> None:
    rounds = [[measure(server) for server in servers.values()] for _ in range(ROUNDS)]
    for label, samples in zip(servers, zip(*rounds)):
        figures = statistics.median(samples), min(samples), max(samples)
        print(f"{title:40}{''.join(f'{figure:9.1f}' for figure in figures)}  {label}".rstrip(), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as started:
        subscribe = subscribe_request(Path(scratch))
        both = {label: started.enter_context(playing(program))
                for label, program in servers_to_compare(Path(sys.argv[1])).items()}
        print(f"The web port in microseconds, over {ROUNDS} rounds, in turns")
        print(f"{'':40}{'p50':>9}{'min':>9}{'max':>9}")
        print_case("A call and its reply", call, both)
        print_case("A request for the page", request_page, both)
        print_case(f"Processor for each delivery to {SUBSCRIBERS}", lambda server: delivery(server, subscribe), both)
