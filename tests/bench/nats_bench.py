"""The server's cost with few and with many subscribers behind NATS, and the latency that NATS adds.

    tests/bench/nats_bench.py BUILD_FOLDER [SECONDS]

One character at 60 Hz, on loopback. The server, the broker, the crowd and the two timed subscribers are four processes.
"""
import contextlib
import json
import multiprocessing
import os
import resource
import select
import shutil
import socket
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

from tick_bench import ROOT, processor_seconds, running

HERTZ, ROUNDS, CROWDS = 60, 3, (10, 1000)
SUBJECT = "mocapd.ada.local"
FRAME_BODY, SO_TIMESTAMPNS = 8, 35

Address = tuple[str, int]


def address_in(text: str) -> Address:
    host, port = text.removeprefix("nats://").split(":")
    return host, int(port)


@contextlib.contextmanager
def running_broker(folder: Path) -> Iterator[tuple[int, Address]]:
    (folder / "nats.conf").write_text('listen: "127.0.0.1:-1"\nping_interval: "24h"\n')
    with running(shutil.which("nats-server") or "/usr/sbin/nats-server", "--config", folder / "nats.conf",
                 "--log", folder / "nats.log", "--ports_file_dir", folder) as broker:
        while not (ports := "".join(path.read_text() for path in folder.glob("*.ports"))):
            if broker.poll() is not None:
                sys.exit("nats-server did not start")
            time.sleep(0.01)
        yield broker.pid, address_in(json.loads(ports)["nats"][0])


@contextlib.contextmanager
def running_server(build: Path, folder: Path, broker: Address, epoch: int) -> Iterator[tuple[int, Address]]:
    (folder / "stage.json").write_text(json.dumps({
        "library": {"folders": [str(ROOT / "config/clips")]}, "tick_rate": HERTZ, "epoch": epoch,
        "characters": [{"name": "ada", "playlist": {"clip": "01_01", "loop": True}}],
        "stream": {"port": 0}, "control": {"port": 0}, "web": {"enabled": False},
        "outputs": [{"type": "nats", "url": f"nats://{broker[0]}:{broker[1]}", "formats": ["local"]}]}))
    with running(build / "bin/mocapd", "--config", folder / "stage.json", "--log-level", "error",
                 stdout=subprocess.PIPE) as server:
        assert server.stdout
        yield server.pid, address_in(server.stdout.readline().split()[1])


def subscribe_request(folder: Path) -> bytes:
    (folder / "subscribe.json").write_text('{"body_type": "Subscribe", "body": {"options": {"format": "Local"}}}')
    subprocess.run(["flatc", "--binary", "--size-prefixed", "-o", folder, ROOT / "schemas/stream.fbs",
                    folder / "subscribe.json"], check=True)
    return (folder / "subscribe.bin").read_bytes()


def nats_subscriber(broker: Address) -> socket.socket:
    connection = socket.create_connection(broker)
    connection.sendall(f'CONNECT {{"verbose": false}}\r\nSUB {SUBJECT} 1\r\n'.encode())
    return connection


def be_a_crowd(broker: Address, size: int, pipe: Connection, seconds: float) -> None:
    """Says when all have subscribed, and at the end how many frames a second each has had."""
    with contextlib.ExitStack() as stack, select.epoll() as poller:
        members = {each.fileno(): each for each in (stack.enter_context(nats_subscriber(broker)) for _ in range(size))}
        for member in members.values():
            poller.register(member, select.EPOLLIN)

        def read_for(duration: float) -> float:
            frames, end = 0, time.monotonic() + duration
            while time.monotonic() < end:
                frames += sum(members[number].recv(1 << 16).count(b"MSG mocapd") for number, _ in poller.poll(0.1))
            return frames / size / duration

        read_for(1)
        pipe.send(None)
        pipe.send(read_for(seconds))


def due_time(message: bytes) -> int | None:
    """`Frame.time_ns`, or None for another message."""
    def read(code: str, place: int) -> int:
        return int(struct.unpack_from(f"<{code}", message, place)[0])

    def field(table: int, index: int) -> int:
        return table + read("H", table - read("i", table) + 4 + 2 * index)

    root = 4 + read("I", 4)
    if read("B", field(root, 0)) != FRAME_BODY:
        return None
    return read("q", field(field(root, 1) + read("I", field(root, 1)), 4))


class TimedSubscriber:
    """The kernel stamps each arrival, so it does not matter which of two is read first."""

    def __init__(self, connection: socket.socket, epoch: int) -> None:
        connection.setsockopt(socket.SOL_SOCKET, SO_TIMESTAMPNS, 1)
        self.connection, self.epoch = connection, epoch
        self.unread = b""
        self.microseconds: dict[int, float] = {}  # From a frame's deadline to its arrival, by that deadline.

    def fileno(self) -> int:
        return self.connection.fileno()

    def read(self) -> None:
        data, stamps, _, _ = self.connection.recvmsg(1 << 16, 64)
        self.unread += data
        # Looking for the identifier passes over the lines of the NATS protocol.
        while (start := self.unread.find(b"MCPD") - 8) >= 0:
            end = start + 4 + int.from_bytes(self.unread[start:start + 4], "little")
            if end > len(self.unread):
                return
            due, self.unread = due_time(self.unread[start:end]), self.unread[end:]
            if due is not None and stamps:
                seconds, nanoseconds = struct.unpack("@ll", stamps[0][2])
                self.microseconds[due] = ((seconds - self.epoch) * 10 ** 9 + nanoseconds - due) / 1000


def time_arrivals(broker: Address, stream: Address, request: bytes, epoch: int, seconds: float) -> list[float]:
    """The median and p99 of direct frames, of those through NATS, and of the difference for each frame."""
    with socket.create_connection(stream) as to_server, nats_subscriber(broker) as to_broker:
        direct, relayed = TimedSubscriber(to_server, epoch), TimedSubscriber(to_broker, epoch)
        to_server.sendall(request)
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            for subscriber in select.select([direct, relayed], [], [], 0.1)[0]:
                subscriber.read()
    added = [relayed.microseconds[due] - direct.microseconds[due]
             for due in direct.microseconds.keys() & relayed.microseconds.keys()]
    samples = list(direct.microseconds.values()), list(relayed.microseconds.values()), added
    return [statistics.quantiles(each, n=100, method="inclusive")[rank - 1] for each in samples for rank in (50, 99)]


def print_rounds(build: Path, folder: Path, seconds: float) -> None:
    epoch, request = int(time.time()) - 1, subscribe_request(folder)
    shares: dict[int, list[float]] = {size: [] for size in CROWDS}
    print(f"Shares of a core, and microseconds from a tick's deadline to arrival, {seconds:g} s a round, in turns")
    print(f"{'subscribers':>11}{'frames/s':>9}{'mocapd':>9}{'broker':>9}"
          + "".join(f"{name + ' p50':>12}{'p99':>8}" for name in ("direct", "NATS", "added")))
    with running_broker(folder) as (broker_pid, broker), running_server(build, folder, broker, epoch) as (pid, stream):
        for size in CROWDS * ROUNDS:
            ours, theirs = multiprocessing.Pipe()
            crowd = multiprocessing.Process(target=be_a_crowd, args=(broker, size, theirs, seconds))
            crowd.start()
            theirs.close()
            ours.recv()
            before = [processor_seconds(each) for each in (pid, broker_pid)]
            latencies = time_arrivals(broker, stream, request, epoch, seconds)
            server_share, broker_share = ((processor_seconds(each) - start) / seconds
                                          for each, start in zip((pid, broker_pid), before))
            print(f"{size:11}{ours.recv():9.1f}{server_share:9.2%}{broker_share:9.1%}"
                  + "".join(f"{p50:12.0f}{p99:8.0f}" for p50, p99 in zip(latencies[::2], latencies[1::2])))
            shares[size].append(server_share)
            crowd.join()
    few, many = (statistics.median(shares[size]) for size in CROWDS)
    print(f"\nmocapd at the median: {few:.2%} of a core with {CROWDS[0]}, {many:.2%} with {CROWDS[1]:,}"
          f" ({many / few - 1:+.0%}; load average {os.getloadavg()[0]:.1f})")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as scratch:
        print_rounds(Path(sys.argv[1]), Path(scratch), float(sys.argv[2]) if len(sys.argv) == 3 else 10)
