"""How long a seek, a go and an edit take to reach a subscriber, in a show of 500 cues and 10 characters."""
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from edit_bench import HERTZ, random_items
from tick_bench import ROOT, running

sys.path.insert(0, str(ROOT / "client/python/src"))
import mocapd  # noqa: E402

CHARACTERS, CUES, ITEMS, TRIALS = 10, 500, 20, 20
SECONDS_A_CUE = 4
NAMES = [f"actor-{number}" for number in range(CHARACTERS)]
Json = dict[str, Any]


def call_for(name: str) -> Json:
    """One in five edits the playlist, and the others blend to an item or a clip."""
    label, kind = str(random.randrange(ITEMS)), random.randrange(5)
    if kind == 0:
        update = {"op": "update", "id": label, "item": {"speed": random.uniform(0.8, 1.2)}}
        return {"method": "playlist.edit", "params": {"character": name, "ops": [update]}}
    target = random_items(1)[0] if kind == 1 else {"item": label}
    return {"method": "transport.cut", "params": {"character": name, **target}}


def stage_with(characters_a_cue: int) -> Json:
    """Every other cue waits."""
    cues = [{"name": str(number), "calls": [call_for(name) for name in random.sample(NAMES, characters_a_cue)]}
            | ({"expect": SECONDS_A_CUE} if number % 2 else {"at": number * SECONDS_A_CUE}) for number in range(CUES)]
    characters = [{"name": name, "playlist": {"loop": True, "items": [
        item | {"label": str(number)} for number, item in enumerate(random_items(ITEMS))]}} for name in NAMES]
    return {"library": {"folders": [str(ROOT / "config/clips")]}, "tick_rate": HERTZ, "web": {"enabled": False},
            "state_dir": "state", "characters": characters, "show": {"cues": cues}}


class Rehearsal:
    def __init__(self, control: mocapd.ControlClient, subscriber: mocapd.Subscriber) -> None:
        self.control, self.subscriber = control, subscriber

    def milliseconds(self, method: str, **params: Any) -> float:
        """From before the call is sent until the first frame that shows it has been received."""
        self.subscriber.poll()
        started = time.monotonic()
        tick = self.control.call(method, **params)["tick"]
        while self.subscriber.receive().tick < tick:
            pass
        return (time.monotonic() - started) * 1000

    def seek(self, earliest: float = 0) -> float:
        return self.milliseconds("show.seek", time=random.uniform(earliest, 0.99) * CUES * SECONDS_A_CUE)

    def edit(self) -> float:
        """It changes the first item, and so everything that the character does afterwards."""
        update = {"op": "update", "id": "0", "item": {"turn": random.uniform(-20, 20)}}
        return self.milliseconds("playlist.edit", character=random.choice(NAMES), ops=[update])

    def measure(self, name: str, trial: Callable[[], float], before: Callable[[], object] = lambda: None) -> None:
        times = []
        for _ in range(TRIALS):
            before()
            time.sleep(random.uniform(0, 2 / HERTZ))
            times.append(trial())
        print(f"  {name:58}{statistics.median(times):8.1f}{max(times):8.1f}")

    def settle(self) -> None:
        """The reply waits until the whole script is solved."""
        self.control.call("show.get")

    def seek_and_settle(self, earliest: float = 0) -> None:
        self.seek(earliest)
        self.settle()

    def go_first(self) -> None:
        self.control.call("show.stop")
        self.control.call("show.seek", time=random.uniform(0, SECONDS_A_CUE))
        self.settle()
        self.control.call("show.go")

    def run(self) -> None:
        self.settle()
        self.measure("A call that changes nothing, as the baseline", lambda: self.milliseconds("show.play"))
        self.measure("show.seek, anywhere", self.seek)
        self.measure("show.seek to the last tenth, straight after an edit", lambda: self.seek(0.9), self.edit)
        self.measure("show.go", lambda: self.milliseconds("show.go"), self.seek_and_settle)
        self.measure("An edit, while the clock runs", self.edit, self.seek)
        self.control.call("show.pause")
        self.measure("An edit in the last tenth, while the clock stands", self.edit, lambda: self.seek_and_settle(0.9))
        self.measure("show.seek to the last tenth, straight after the first go", lambda: self.seek(0.9), self.go_first)


def print_case(build: Path, characters_a_cue: int) -> None:
    print(f"{f'Each cue changes {characters_a_cue}':60}{'p50':>8}{'max':>8}")
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        stage = Path(scratch, "stage.json")
        stage.write_text(json.dumps(stage_with(characters_a_cue)))
        with running(build / "bin/mocapd", "--config", stage, "--stream", 0, "--control", 0, "--log-level", "error",
                     stdout=subprocess.PIPE) as server:
            assert server.stdout
            stream, address = (server.stdout.readline().split()[1] for _ in range(2))
            with mocapd.ControlClient(address) as control, mocapd.Subscriber(stream) as subscriber:
                subscriber.receive()
                Rehearsal(control, subscriber).run()
                print(f"  Ticks skipped: {control.call('server.status')['late_ticks']}")


if __name__ == "__main__":
    random.seed(1)
    print(f"Milliseconds from a call to its first frame, {TRIALS} times, with {CUES} cues and {CHARACTERS} characters. "
          f"Two ticks are {2000 / HERTZ:.1f} ms.")
    for count in 1, 3, CHARACTERS:
        print_case(Path(sys.argv[1]), count)
