"""`mocapd info` beside `assimp info --raw`, and the time and memory that large files take."""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RUNS = 5
TAKE = ROOT / "config/clips/01_01.bvh"


def rows_for(megabytes: int) -> int:
    rows = TAKE.read_bytes().split(b"MOTION")[1].strip().splitlines()[3:]
    return int(megabytes * 1e6 * len(rows) / sum(len(row) + 1 for row in rows))


def write_long_take(path: Path, count: int) -> None:
    """A real take's rows, at 120 a second, over and over."""
    hierarchy, motion = TAKE.read_bytes().split(b"MOTION")
    _, frame_time, _, *rows = motion.strip().splitlines()
    with path.open("wb") as file:
        file.write(hierarchy + b"MOTION\nFrames: %d\n%s\n" % (count, frame_time))
        file.writelines(rows[n % len(rows)] + b"\n" for n in range(count))


def measure(*command: object) -> tuple[float, float]:
    """The seconds that a whole command takes, and its peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def resident_once_loaded(mocapd: Path, clip: Path) -> float:
    """Of the whole server, in MB, while it plays the clip."""
    command = [str(mocapd), "play", str(clip), "--stream", "0", "--control", "0", "--log-level", "error"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout
        server.stdout.readline()
        pages = int(Path(f"/proc/{server.pid}/statm").read_text().split()[1])
        server.terminate()
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def main(mocapd: Path, clip: Path) -> None:
    write_long_take(clip, rows_for(50))
    rounds = [(measure(mocapd, "info", clip)[0], measure("assimp", "info", clip, "--raw")[0]) for _ in range(RUNS)]
    ours, theirs = (statistics.median(times) for times in zip(*rounds))
    print(f"A 50 MB BVH, median of {RUNS}: mocapd info {ours:.3f} s, assimp info --raw {theirs:.3f} s:"
          f" {theirs / ours:.1f} times as fast\n")

    print(f"{'file MB':>8}{'info s':>9}{'MB/s':>7}{'peak MB':>9}{'loaded MB':>11}{'of file':>9}")
    for megabytes in (50, 150, 500):
        write_long_take(clip, rows_for(megabytes))
        seconds, peak = sorted(measure(mocapd, "info", clip) for _ in range(3))[1]
        loaded = resident_once_loaded(mocapd, clip)
        print(f"{megabytes:8}{seconds:9.3f}{megabytes / seconds:7.0f}{peak:9.0f}{loaded:11.0f}"
              f"{loaded / megabytes:9.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]) / "bin/mocapd", Path(folder) / "long.bvh")
