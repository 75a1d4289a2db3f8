"""What 200 wanderers cost at 60 Hz, beside as many figures that only play a loop, and whether they delay the tick."""
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tick_bench import ROOT, megabytes, processor_seconds, stolen_milliseconds, watched_server

COUNT, WARM_UP, SECONDS = 200, 5, 30
# As dense as 30 are in 8 by 5 m.
AREA = [-10.3, -6.5, 10.3, 6.5]


def stages() -> dict[str, dict[str, object]]:
    def stage(folder: Path, clip: dict[str, object], **fields: object) -> dict[str, object]:
        return {"library": {"folders": [str(folder)]}, "gaits": {"walker": {"clips": [clip]}},
                "characters": [{"name": "v", "count": COUNT, "gait": "walker"} | fields]}

    demo, steps = ROOT / "config/clips", {"clip": "01_03", "in": 0.05, "out": 2.25}
    found = {"loops": stage(demo, steps, playlist={"loop": True, "items": [steps]}),
             "three steps": stage(demo, steps, wander={"area": AREA})}
    if (corpus := Path(os.environ.get("MOCAPD_CORPUS", "none"), "locomotion").resolve()).is_dir():
        found["the corpus"] = stage(corpus, {"clip": "*"}, wander={"area": AREA})
    return found


def print_cost(build: Path, label: str, stage: Path) -> None:
    with watched_server(build / "bin", "--config", stage) as (pid, _, control):
        time.sleep(WARM_UP)
        before, stolen = processor_seconds(pid), stolen_milliseconds()
        time.sleep(SECONDS)
        share = (processor_seconds(pid) - before) / SECONDS
        status = json.loads(subprocess.check_output([build / "bin/mocapctl", "--control", control, "--json", "status"]))
        lateness = "".join(f"{status['lateness_us'][key]:9.1f}" for key in ("p50", "p99", "max"))
        print(f"{label:14}{share:9.1%}{megabytes(pid, 'VmHWM'):9.0f}{lateness}{status['late_ticks']:9}"
              f"{stolen_milliseconds() - stolen:11}", flush=True)


if __name__ == "__main__":
    print(f"{COUNT} figures, all sent to a TCP and a UDP subscriber. Lateness is in microseconds.")
    print(f"{'':14}{'core':>9}{'MB':>9}{'p50':>9}{'p99':>9}{'max':>9}{'skipped':>9}{'stolen ms':>11}")
    with tempfile.TemporaryDirectory() as scratch:
        for name, document in stages().items():
            Path(scratch, "stage.json").write_text(json.dumps(document))
            print_cost(Path(sys.argv[1]), name, Path(scratch, "stage.json"))
