"""The time and memory that `mocapd render` takes for long playlists: render_bench.py BUILD_FOLDER"""
import itertools
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HERTZ, CUT_SECONDS, ROUNDS = 60, 5, 5
CLIPS = "01_01", "01_03", "Boxing_Toes"  # The last has another skeleton, so a third of the cuts are retargeted.


def write_stage(folder: Path, minutes: int) -> Path:
    cuts = zip(range(minutes * 60 // CUT_SECONDS), itertools.cycle(CLIPS))
    items = [{"clip": clip, "in": 1 + number % 13, "out": 1 + number % 13 + CUT_SECONDS} for number, clip in cuts]
    stage = {"tick_rate": HERTZ, "library": {"folders": [str(ROOT / "config/clips")]},
             "characters": [{"name": "ada", "playlist": {"items": items}}]}
    (folder / "stage.json").write_text(json.dumps(stage))
    return folder / "stage.json"


def measure(*command: object) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of processor time, and peak resident megabytes."""
    words = [str(word) for word in command]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(words[0], words, os.environ), 0)
    if status:
        sys.exit(f"{' '.join(words)} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def print_renderings(build: Path, folder: Path) -> None:
    print(f"Rendering {CUT_SECONDS} s cuts at {HERTZ} Hz, with loading: the median of {ROUNDS} runs")
    print(f"{'':14}{'seconds':>9}{'processor':>11}{'peak MB':>9}{'file MB':>9}{'peak/file':>11}")
    for suffix, minutes in itertools.product(("glb", "bvh"), (1, 10)):
        stage, output = write_stage(folder, minutes), folder / f"show.{suffix}"
        runs = [measure(build / "bin/mocapd", "--log-level", "error", "render", "--config", stage, output)
                for _ in range(ROUNDS)]
        seconds, processor, peak = (statistics.median(run[figure] for run in runs) for figure in range(3))
        size = output.stat().st_size / 1e6
        print(f"{minutes:2} min, .{suffix}  {seconds:9.2f}{processor:11.2f}{peak:9.1f}{size:9.1f}{peak / size:11.1f}")
    print(f"(load average {os.getloadavg()[0]:.1f})")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_renderings(Path(sys.argv[1]), Path(scratch))
