#!/usr/bin/python3
"""Works a server hard for a while. Fails on a sanitizer report, a crash, a stuck client or growth in memory."""
import argparse
import json
import os
import re
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import NamedTuple

import numpy as np

# By default AddressSanitizer holds back 256 MB of freed memory, which would look like a leak for minutes.
ASAN_OPTIONS = "quarantine_size_mb=8:thread_local_quarantine_size_kb=64:malloc_context_size=8"

# From the third quarter of the run to the last. The first half is for caches and pools to fill.
ALLOWED_GROWTH = 0.05
ALLOWED_GROWTH_MB = 2


class Usage(NamedTuple):
    megabytes: float
    descriptors: float
    threads: float


def usage_of(pid: int) -> Usage:
    fields = dict(re.findall(r"^(\w+):\s+(\d+)", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE))
    return Usage(int(fields["VmRSS"]) / 1024, len(os.listdir(f"/proc/{pid}/fd")), int(fields["Threads"]))


def medians_by_quarter(samples: list[Usage]) -> list[Usage]:
    size = len(samples) // 4
    return [Usage(*np.median(samples[size * index:size * (index + 1)], axis=0)) for index in range(4)]


def soak(seconds: float, seed: int, kind: str, folder: Path) -> list[Usage]:
    # These read MOCAPD_BUILD as they load.
    import wire
    from control_client import ControlClient
    from crowd_workload import CROWD_TASKS, SHARD, write_crowd
    from programs import Server
    from workload import SHOW_TASKS, TASKS, Workload, write_stage

    wire.generate(folder)
    jobs = {"plain": TASKS, "show": TASKS + SHOW_TASKS, "crowd": CROWD_TASKS}[kind]
    shard = SHARD if kind == "crowd" else "1/1"
    options = {"ASAN_OPTIONS": f"{os.environ.get('ASAN_OPTIONS', '')}:{ASAN_OPTIONS}"}
    with (write_crowd(folder) if kind == "crowd" else write_stage(folder, kind == "show") as path,
          Server("mocapd", "--config", path, "--shard", shard, "--log-level", "warning", env=options) as server):
        samples, done, end = [], Event(), time.monotonic() + seconds
        with ThreadPoolExecutor(len(jobs)) as pool:
            tasks = [pool.submit(Workload(server, folder, seed + index, done).run, task)
                     for index, task in enumerate(jobs)]
            try:
                while time.monotonic() < end and not wait(tasks, min(seconds / 40, 1), FIRST_EXCEPTION).done:
                    samples.append(usage_of(server.process.pid))
            finally:
                done.set()
        counts = sum((task.result() for task in tasks), Counter[str]())
        with closing(ControlClient(server.control)) as control:
            status = control.status()
    for name, count in sorted(counts.items()):
        print(f"{name:<32}{count:>10}")
    for name in ("tick", "late_ticks", "dropped_frames", "lateness_us"):
        print(f"{name:<32}{json.dumps(status[name]):>10}")
    return samples


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds bin/mocapd")
    parser.add_argument("seconds", type=float)
    parser.add_argument("--seed", type=int, default=1)
    kinds = parser.add_mutually_exclusive_group()
    for kind, meaning in [("show", "give the stage a show, with cues and timecode"),
                          ("crowd", "serve one shard of a crowd, to subscribers that roam through it")]:
        kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, default="plain", help=meaning)
    arguments = parser.parse_args()
    if not (arguments.build / "bin/mocapd").exists() or arguments.seconds < 10:
        parser.error("give a folder that holds bin/mocapd, and 10 seconds or more")
    os.environ["MOCAPD_BUILD"] = str(arguments.build)
    sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))

    with tempfile.TemporaryDirectory() as folder:
        quarters = medians_by_quarter(soak(arguments.seconds, arguments.seed, arguments.kind, Path(folder)))
    for name, values in zip(Usage._fields, zip(*quarters)):
        print(f"{name + ', by quarter':<32}" + "".join(f"{value:>10.1f}" for value in values))

    *_, before, after = quarters
    grown = [name for name, was, now, slack in zip(Usage._fields, before, after, (ALLOWED_GROWTH_MB, 8, 8))
             if now > was * (1 + ALLOWED_GROWTH) + slack]
    print(f"Failed: growth in {' and '.join(grown)}." if grown else "Passed.")
    return 1 if grown else 0


if __name__ == "__main__":
    sys.exit(main())
