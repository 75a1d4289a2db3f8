"""What the soak does to one shard of a crowd, which is large enough to be posed on two threads."""
import json
import shutil
import socket
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import wire
from control_client import Json
from programs import ROOT
from workload import CLIENTS, LABELS, Workload

SHARD = "1/2"
SIDE, SPACING = 25, 2  # Figures, and metres.


@contextmanager
def write_crowd(folder: Path) -> Iterator[Path]:
    """Its output has every character posed on every tick. That goes to a socket which is never read."""
    (folder / "clips").mkdir()
    shutil.copy(ROOT / "config/clips/01_01.bvh", folder / "clips")
    playlists = [{"loop": True, "in_place": True,
                  "items": [{"clip": "01_01", "in": start + n, "out": start + n + 1.3, "label": label}
                            for n, label in enumerate(LABELS)]} for start in range(1, 15, 2)]
    characters = [{"name": f"extra-{n}", "playlist": playlists[n % len(playlists)],
                   "place": {"x": n % SIDE * SPACING, "z": n // SIDE * SPACING}} for n in range(SIDE * SIDE)]
    with socket.socket(type=socket.SOCK_DGRAM) as sink:
        sink.bind(("127.0.0.1", 0))
        stage = {"tick_rate": 20, "epoch": 0, "library": {"folders": ["clips"]}, "state_dir": "state",
                 "characters": characters, "stream": {"port": 0, "threads": 2}, "control": {"port": 0},
                 "web": {"port": 0}, "outputs": [{"type": "udp", "host": "127.0.0.1", "port": sink.getsockname()[1]}]}
        (folder / "stage.json").write_text(json.dumps(stage))
        yield folder / "stage.json"


def roam(work: Workload) -> None:
    def anywhere() -> object:
        x, z = (work.chance.uniform(0, SIDE * SPACING) for _ in range(2))
        return wire.table("Vicinity", x=x, y=0, z=z, radius=7)

    transport = work.chance.choice(list(CLIENTS))
    address = work.server.web if transport == "websocket" else work.server.stream
    with closing(CLIENTS[transport](address, None)) as client:
        for _ in range(10):
            client.send(work.chance.choice(["Subscribe", "SetVicinity"]) if client.descriptions else "Subscribe",
                        vicinity=anywhere())
            assert all(abs(frame.values).max() < 1e4 for frame in client.frames(60))
            work.counts["vicinities"] += 1


def take_everyone(work: Workload) -> None:
    """It reads in bursts, so that its socket is by turns full and draining."""
    with closing(CLIENTS["tcp"](work.server.stream, None)) as client:
        client.subscribe("Local", packedRotations=True)
        for _ in range(200):
            work.counts["bytes of the whole crowd"] += len(client.socket.recv(1 << 20))
            work.done.wait(work.chance.choice([0, 0, 0.001, 0.1]))


def change_everyone(work: Workload) -> None:
    pick = work.chance.choice
    with closing(work.connect()) as control:
        name = pick(control.call("character.list")["characters"])["name"]
        work.attempt(control, "transport.seek", character=name, time=work.chance.uniform(0, 3))
        cuts: list[Json] = [{"item": pick(LABELS)}, {"clip": "01_01", "in": 5, "out": 6}]
        work.attempt(control, "transport.cut", **pick(cuts))
    work.done.wait(2)


CROWD_TASKS: list[Callable[[Workload], None]] = [roam, roam, take_everyone, change_everyone, Workload.listen]
