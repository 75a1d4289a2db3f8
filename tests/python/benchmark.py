"""How many frames of a 31-joint rig a Subscriber takes in for each second of processor time.

    /usr/bin/python3 tests/python/benchmark.py

A real server plays CMU's 01_01 on 10 characters at 1,000 ticks a second. The time is the client's whole process: the
socket, the checks, decoding, the queue and the loop that reads it.
"""
import json
import sys
import tempfile
import time
from collections import deque
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "client/python/src"), str(ROOT / "tests/e2e")]

import mocapd  # noqa: E402
from programs import Server  # noqa: E402

FRAMES = 20_000
CASES = [{"format": "segments"}, {"format": "channels"}, {"format": "local"}, {"format": "world"},
         {"format": "world", "packed_rotations": True}, {"format": "world", "transport": "udp"},
         {"format": "segments", "transport": "udp"}]


def measure(address, options):
    """Seconds of processor time for a frame: to receive it, and to turn it into a pose in the world."""
    with mocapd.Subscriber(address, timeout=30, **options) as subscriber:
        assert len(subscriber.receive(30).description.joints) == 31
        subscriber.poll()
        start = time.process_time()
        latest = deque((subscriber.receive(30) for _ in range(FRAMES)), maxlen=2000)
        receiving = (time.process_time() - start) / FRAMES
    start = time.thread_time()
    for frame in latest:
        frame.world_pose()
    return receiving, (time.thread_time() - start) / len(latest)


def main():
    playlist = {"loop": True, "items": [{"clip": "01_01"}]}
    stage = {"tick_rate": 1000, "library": {"folders": [str(ROOT / "config/clips")]},
             "characters": [{"name": f"c{number}", "playlist": playlist} for number in range(10)],
             "stream": {"port": 0}, "control": {"port": 0}, "web": {"port": 0}}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stage.json")
        path.write_text(json.dumps(stage))
        with Server("mocapd", "--config", path) as server:
            print(f"{'frames a second':48}{'received':>10}{'and world_pose()':>18}")
            for options in CASES:
                receiving, posing = measure(server.stream, options)
                label = " ".join(f"{key}={value}" for key, value in options.items())
                print(f"{label:48}{1 / receiving:10,.0f}{1 / (receiving + posing):18,.0f}")


if __name__ == "__main__":
    main()
