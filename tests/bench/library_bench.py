"""The time and memory that a library of 2,500 clips takes: library_bench.py BUILD_FOLDER

It needs 2.3 GB of disk. With MOCAPD_BASELINE set to another mocapd, such as an earlier release, that gets a column too.
"""
import contextlib
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tick_bench import ROOT, megabytes, running, servers_to_compare

sys.path.insert(0, str(ROOT / "client/python/src"))
import mocapd  # noqa: E402

CLIPS, TOUCHED, MEAN_BYTES = 2500, 250, 900_000
BARE_JOINTS, BARE_FRAMES = 2047, 90_000
SETTLING_SECONDS = 3  # The last of the freed memory is given back at the next look at the folders.

Figures = Iterator[tuple[str, float]]


@dataclass
class Served:
    pid: int
    control: mocapd.ControlClient
    started: float
    first_frame: float  # Seconds after the start.

    def whole_list(self) -> list[dict[str, object]]:
        while (answer := self.control.call("clip.list")).get("pending"):
            pass
        assert not answer["skipped"], answer["skipped"]
        return list(answer["clips"])

    def resident(self) -> float:
        time.sleep(SETTLING_SECONDS)
        return megabytes(self.pid, "VmRSS")

    def peak(self) -> float:
        return megabytes(self.pid, "VmHWM")

    def play(self, files: list[Path]) -> list[float]:
        """Gives the milliseconds that each call took."""
        times = []
        for file in files:
            started = time.monotonic()
            self.control.call("playlist.set", items=[{"clip": file.stem}])
            times.append(1000 * (time.monotonic() - started))
        return times

    def change(self, files: list[Path], how: Callable[[Path], object]) -> None:
        for file in files:
            how(file)
        assert not self.control.call("clip.reload")["failed"]


@contextlib.contextmanager
def serving(program: Path, clip: Path, **library: object) -> Iterator[Served]:
    """The library is the clip's folder, and one character plays the clip."""
    stage = clip.parent.with_suffix(".json")
    stage.write_text(json.dumps({
        "library": {"folders": [clip.parent.name], **library}, "web": {"enabled": False},
        "characters": [{"name": "ada", "playlist": {"clip": clip.stem, "loop": True}}]}))
    started = time.monotonic()
    with running(program, "--config", stage, "--stream", 0, "--control", 0, "--log-level", "error",
                 stdout=subprocess.PIPE) as server:
        assert server.stdout
        stream, control = (server.stdout.readline().split()[1] for _ in range(2))
        with mocapd.Subscriber(stream) as subscriber:
            subscriber.receive()
            first_frame = time.monotonic() - started
        with mocapd.ControlClient(control, timeout=300) as client:
            yield Served(server.pid, client, started, first_frame)


def write_library(folder: Path) -> list[Path]:
    """Each clip is the start of one of the demo's two CMU takes, of a random length."""
    folder.mkdir()
    takes = [(ROOT / "config/clips" / name).read_bytes().split(b"MOTION") for name in ("01_01.bvh", "01_03.bvh")]
    parts = [(hierarchy, motion.strip().splitlines(keepends=True)) for hierarchy, motion in takes]
    files = [folder / f"take{number:04}.bvh" for number in range(CLIPS)]
    for number, file in enumerate(files):
        hierarchy, (_, frame_time, *rows) = parts[number % len(parts)]
        frames = int(random.uniform(0.2, 1.8) * MEAN_BYTES * len(rows) / sum(map(len, rows)))
        file.write_bytes(b"".join([hierarchy, b"MOTION\nFrames: %d\n" % frames, frame_time, *rows[:frames]]))
    return files


def write_bare_joints(folder: Path) -> Path:
    """Two files in which only the root has channels."""
    folder.mkdir()
    joint = "JOINT Pin{}\n{{\nOFFSET 0 1 0\nCHANNELS 0\n}}\n"
    with (folder / "first.bvh").open("w") as file:
        file.write("HIERARCHY\nROOT Base\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n")
        file.writelines(map(joint.format, range(BARE_JOINTS)))
        file.write(f"}}\nMOTION\nFrames: {BARE_FRAMES}\nFrame Time: 0.01\n")
        file.writelines(f"{frame / 1000} 10 0\n" for frame in range(BARE_FRAMES))
    return Path(shutil.copy(folder / "first.bvh", folder / "second.bvh"))


def measure_library(program: Path, files: list[Path]) -> Figures:
    idle, played = files[1:1 + TOUCHED], files[-TOUCHED:]
    away = files[0].parents[1]  # A move stands in for a deletion, so that the next server has the same files.
    with serving(program, files[0]) as served:
        yield "first frame, s (target 2)", served.first_frame
        assert len(served.whole_list()) == CLIPS
        yield "clip.list has nothing pending, s", time.monotonic() - served.started
        started = time.monotonic()
        served.whole_list()
        yield "clip.list from then on, ms", 1000 * (time.monotonic() - started)
        yield "resident then, MB (target 200)", served.resident()
        served.change(idle, Path.touch)
        yield f"after touching {TOUCHED} files, MB", served.resident()
        yield f"playing {TOUCHED} others in turn, median ms", statistics.median(served.play([*played, files[0]]))
        yield "after playing them, MB", served.resident()
        served.change(played, Path.touch)
        yield "after touching those, MB", served.resident()
        served.change(played, lambda file: file.rename(away / file.name))
        yield "after deleting those, MB", served.resident()
        yield "peak, MB", served.peak()
    for file in played:
        (away / file.name).rename(file)


def measure_budget(program: Path, files: list[Path]) -> Figures:
    if "memory_mb" not in subprocess.run([program, "schema"], capture_output=True, text=True).stdout:
        return
    with serving(program, files[0], memory_mb=100) as served:
        served.whole_list()
        served.play(files[-TOUCHED:])
        served.change(files[-TOUCHED:], Path.touch)
        yield "the same with memory_mb 100, peak MB", served.peak()


def measure_bare_joints(program: Path, clip: Path) -> Figures:
    name = f"two {clip.stat().st_size / 1e6:.1f} MB files of bare joints"
    with serving(program, clip) as served:
        yield f"{name}, first frame s", served.first_frame
        assert len(served.whole_list()) == 2
        yield f"{name}, peak MB", served.peak()


def main(build: Path, folder: Path) -> None:
    files, bare = write_library(folder / "clips"), write_bare_joints(folder / "bare")
    print(f"{CLIPS} clips, {sum(file.stat().st_size for file in files) / 1e6:.0f} MB, in the page cache")
    columns = {label: dict([*measure_library(program, files), *measure_budget(program, files),
                            *measure_bare_joints(program, bare)])
               for label, program in servers_to_compare(build).items()}
    print(f"{'':50}" + "".join(f"{label:>10}" for label in columns))
    for row in columns[""]:
        print(f"{row:50}" + "".join(f"{column[row]:10.2f}" if row in column else f"{'-':>10}"
                                    for column in columns.values()))


if __name__ == "__main__":
    random.seed(1)
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as scratch:  # /tmp may be memory.
        main(Path(sys.argv[1]), Path(scratch))
