"""How long an unscheduled edit takes to reach a subscriber, and whether compiling delays the tick."""
import json
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from tick_bench import ROOT, running

sys.path.insert(0, str(ROOT / "client/python/src"))
import mocapd  # noqa: E402

HERTZ, EDITS, ITEMS = 60, 200, 20


def random_items(count: int) -> list[dict[str, object]]:
    starts = (random.uniform(0.1, 20) for _ in range(count))
    return [{"clip": "01_01", "in": start, "out": start + random.uniform(1.2, 2.2)} for start in starts]


def ticks_to_the_wire(control: mocapd.ControlClient, subscriber: mocapd.Subscriber) -> float:
    """From before the call is sent until the first frame of the new playlist has been received."""
    items = random_items(ITEMS)
    time.sleep(random.uniform(0, 2 / HERTZ))
    subscriber.poll()
    started = time.monotonic()
    first_item = control.call("playlist.set", items=items)["ids"][0]
    while subscriber.receive().item != first_item:
        pass
    return (time.monotonic() - started) * HERTZ


def compile_until(stop: threading.Event, address: str) -> None:
    with mocapd.ControlClient(address) as control:
        items = random_items(10_000)
        while not stop.is_set():
            control.call("playlist.set", items=items, dry_run=True)


def print_case(build: Path, name: str, keys: dict[str, object], is_busy: bool) -> None:
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        stage = Path(scratch, "stage.json")
        stage.write_text(json.dumps({
            "library": {"folders": [str(ROOT / "config/clips")]}, "tick_rate": HERTZ, "web": {"enabled": False},
            "characters": [{"name": "ada", "playlist": {"clip": "01_01", "loop": True}}], **keys}))
        with running(build / "bin/mocapd", "--config", stage, "--stream", 0, "--control", 0, "--log-level", "error",
                     stdout=subprocess.PIPE) as server:
            assert server.stdout
            stream, address = (server.stdout.readline().split()[1] for _ in range(2))
            stop = threading.Event()
            rival = threading.Thread(target=compile_until, args=(stop, address))
            if is_busy:
                rival.start()
            with mocapd.ControlClient(address) as control, mocapd.Subscriber(stream) as subscriber:
                subscriber.receive()
                ticks = sorted(ticks_to_the_wire(control, subscriber) for _ in range(EDITS))
                status = control.call("server.status")
            stop.set()
            if is_busy:
                rival.join()
    print(f"{name:38}{statistics.median(ticks):8.2f}{ticks[EDITS * 99 // 100 - 1]:8.2f}{ticks[-1]:8.2f}"
          f"{status['lateness_us']['p99']:16.0f}{status['late_ticks']:9}")


if __name__ == "__main__":
    random.seed(1)
    print(f"Ticks from sending a playlist of {ITEMS} items to receiving its first frame, {EDITS} times at {HERTZ} Hz")
    print(f"{'':38}{'p50':>8}{'p99':>8}{'max':>8}{'late, p99 us':>16}{'skipped':>9}")
    print_case(Path(sys.argv[1]), "alone", {}, False)
    print_case(Path(sys.argv[1]), "saved to the disk first", {"state_dir": "state"}, False)
    print_case(Path(sys.argv[1]), "while another compiles 10,000 items", {}, True)
