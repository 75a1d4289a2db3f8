"""What the soak does to a server. Each task runs on a thread of its own, again and again."""
import json
import random
import re
import shutil
import socket
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event
from typing import Any

import clips
import senders
import timecode
from control_client import ControlClient, ControlSession, Json, step
from programs import ROOT, Address, Server
from stream_client import StreamClient, TcpClient, UdpClient
from web_client import WebControlClient, WebStreamClient, fetch

HUMANS = ("01_01", "01_03", "Boxing_Toes")
CLIPS = {"ada": HUMANS, "bo": HUMANS, "cy": ("north", "changing"), "guest": ("north", "changing")}
LABELS = ("a", "b", "c")
WALKERS = ("ada", "bo")
AREA = [-4, -4, 4, 4]
MOST_ITEMS = 12
MOST_UNDESCRIBED_FRAMES = 500

# What a well-formed call may meet when others edit at the same time. Any other refusal fails the soak.
FAIR_REFUSALS = {"unknown_character", "unknown_item", "unknown_clip", "stale_revision", "conflict", "not_found",
                 "out_of_range", "rig_mismatch", "bad_file"}


class AskingUdpClient(UdpClient):
    """Asks for the descriptions that it lacks, because its port may hold the lease of one that left without a word."""

    def _read_message(self) -> Any:
        for _ in range(MOST_UNDESCRIBED_FRAMES):
            message = super()._read_message()
            if message.kind != "Frame" or message.view in self.descriptions:
                return message
            self.send("Describe", view=message.view)
        raise AssertionError("Describe was not answered")


CLIENTS: dict[str, Callable[[Address, int | None], StreamClient]] = {
    "tcp": TcpClient, "udp": AskingUdpClient, "websocket": WebStreamClient}


@contextmanager
def write_stage(folder: Path, has_show: bool) -> Iterator[Path]:
    """The stage's output goes to a socket that lasts as long as the block, and is never read."""
    (folder / "clips").mkdir()
    for name in HUMANS:
        shutil.copy(ROOT / f"config/clips/{name}.bvh", folder / "clips")
    for name in CLIPS["cy"]:
        (folder / f"clips/{name}.bvh").write_text(clips.NORTH)
    with socket.socket(type=socket.SOCK_DGRAM) as sink:
        sink.bind(("127.0.0.1", 0))
        stage = {"tick_rate": 120, "library": {"folders": ["clips"]}, "state_dir": "state",
                 "characters": [{"name": name, "playlist": {"loop": True, "clip": CLIPS[name][-1]},
                                 "gait": "walker" if name in WALKERS else None} for name in ("ada", "bo", "cy")]
                 + [{"name": "visitor", "count": 3, "gait": "walker", "wander": {"area": AREA}}],
                 "gaits": {"walker": {"clips": [{"clip": "01_03", "in": 0.05, "out": 2.25}]}},
                 "inputs": [{"name": "suit", "type": "vmc", "port": 0}],
                 "outputs": [{"type": "udp", "host": "127.0.0.1", "port": sink.getsockname()[1]}],
                 "show": {"timecode": {"source": "artnet", "port": 0}} if has_show else None}
        (folder / "stage.json").write_text(json.dumps(stage | {key: {"port": 0} for key in
                                                               ("stream", "control", "web", "osc")}))
        yield folder / "stage.json"


class Workload:
    def __init__(self, server: Server, folder: Path, seed: int, done: Event) -> None:
        self.server, self.folder, self.chance, self.done = server, folder, random.Random(seed), done
        self.counts = Counter[str]()

    def run(self, task: Callable[["Workload"], None]) -> Counter[str]:
        while not self.done.is_set():
            task(self)
        return self.counts

    def connect(self) -> ControlClient | WebControlClient:
        return ControlClient(self.server.control) if self.chance.random() < 0.5 else WebControlClient(self.server.web)

    def attempt(self, control: ControlSession, method: str, /, **params: Json) -> Json:
        reply = control.reply_to(method, **params)
        if "error" in reply:
            # Another call may have moved a figure too far from a mark, made its playlist one that cannot have any, or
            # turned an item into a mark, whose clip has to walk.
            is_of_mark = re.search("the walk would take|does not go with|has no locomotion", reply["error"]["message"])
            assert reply["error"]["data"]["kind"] in FAIR_REFUSALS or is_of_mark, (method, params, reply)
        self.counts["refused calls" if "error" in reply else method] += 1
        return reply.get("result", {})

    def item(self, name: str) -> Json:
        pick = self.chance.choice
        start = self.chance.uniform(0.1, 18 if CLIPS[name] == HUMANS else 1)
        return {"clip": pick(CLIPS[name]), "in": start, "out": start + self.chance.uniform(0.05, 0.9),
                "label": pick(LABELS), "repeat": pick([1, 1, 3, "until_next"]), "speed": pick([0.5, 1, 3]),
                "mirror": CLIPS[name] == HUMANS and pick([False, True]), "snap": pick([0, 0, 0.1]),
                "hold": pick([0, 0, 0.1]), "blend": pick([None, 0, {"kind": "crossfade"}])}

    def change(self) -> Json:
        pick, name = self.chance.choice, self.chance.choice(list(CLIPS))
        item = self.item(name)
        swap = [{"op": "remove", "id": pick(LABELS)}, {"op": "insert", "item": item}]
        blend = {"mask": pick(["body", "body", "upper_body"]), "mode": pick(["override", "override", "additive"]),
                 "weight": pick([1, 1, 0.5]), "fade": pick([None, 0, 2])}
        part = pick(["head", "left_hand"])
        call = pick([
            step("playlist.set", items=[self.item(name) for _ in range(self.chance.randint(0, MOST_ITEMS))],
                 loop=pick([True, True, False]), in_place=pick([False, True])),
            step("playlist.edit", ops=swap), step("playlist.edit", ops=[{"op": "move", "id": pick(LABELS)}]),
            step("playlist.edit", ops=[{"op": "update", "id": pick(LABELS), "item": item}]),
            step("playlist.load", name=name), step("transport.play"), step("transport.play"),
            step("transport.pause"), step("transport.stop"), step("transport.seek", time=self.chance.random()),
            step("transport.set", speed=pick([0.5, 1, 20])), step("transport.step", ticks=pick([1, -9, 40])),
            step("transport.next", when=pick(["now", "end"])), step("transport.cut", item=pick(LABELS)),
            step("transport.cut", **{key: item[key] for key in ("clip", "in", "out")}),
            step("transport.pose", pose=pick(["rest", "t_pose", "none"])),
            step("character.place", x=pick([0, 5000]), yaw=self.chance.uniform(-180, 180)),
            step("layer.set", layer=pick(LABELS), items=[item | {"repeat": 1}], loop=pick([False, True]), **blend),
            step("layer.set", layer=pick(LABELS), input="suit", **blend), step("layer.remove", layer=pick(LABELS)),
            step("aim.set", part=part, at=pick([{"target": "ball"}, {"character": "bo"}])),
            step("aim.remove", part=part),
            step("character.create", rig=CLIPS[name][0]),
            step("character.remove") if name == "guest" else step("transport.play")])
        if name in WALKERS and self.chance.random() < 0.25:
            call = self.steering(name)
        call["params"]["character"] = name
        return call

    def steering(self, name: str) -> Json:
        pick = self.chance.choice

        def point() -> Json:
            return {"x": self.chance.uniform(-2, 2), "z": self.chance.uniform(-2, 2)}

        mark = {"to": point(), "via": pick([[], [point()]]), "face": pick([None, 90, "cy"]), "label": pick(LABELS)}
        return pick([step("playlist.set", items=pick([[mark], [self.item(name), mark]]), loop=pick([False, True])),
                     step("steer.to", **point()), step("steer.release"), step("wander.remove"),
                     step("wander.set", area=AREA, idles=pick([[], [self.item(name)]]))])

    def move_a_stick(self) -> None:
        with closing(self.connect()) as control:
            for _ in range(self.chance.randint(1, 60)):
                self.attempt(control, "steer.move", character="bo", vx=self.chance.uniform(-1, 1), vz=1)
                self.done.wait(0.02)
        self.done.wait(self.chance.uniform(0, 3))

    def edit(self) -> None:
        with closing(self.connect()) as control:
            for _ in range(50):
                call, name = self.change(), self.chance.choice(list(CLIPS))
                if self.chance.random() < 0.2:
                    call = step("transaction.apply", calls=[call, self.change()])
                later = {"at_tick": control.status()["tick"] + self.chance.randint(0, 120)}
                extra: Json = self.chance.choice([{}, {}, {}, {"dry_run": True}, later])
                result = self.attempt(control, call["method"], **call["params"], **extra)
                if "scheduled" in result and self.chance.random() < 0.3:
                    self.attempt(control, "schedule.cancel", id=result["scheduled"])
                self.attempt(control, self.chance.choice(["playlist.get", "playlist.path"]), character=name)
                self.done.wait(0.01)
            self.attempt(control, "playlist.save", character=name, name=name)

    def subscribe(self, transport: str, receive_buffer: int | None = None) -> StreamClient:
        pick = self.chance.choice
        client = CLIENTS[transport](self.server.web if transport == "websocket" else self.server.stream, receive_buffer)
        options: Json = pick([
            {"format": "Segments"}, {"format": "Channels", "axes": "Blender", "joints": ["Hips", "Head"]},
            {"format": "Local", "axes": "Unity", "packedRotations": True, "rateDivisor": pick([1, 3])},
            {"format": "World", "axes": "Unreal", "metresPerUnit": self.chance.uniform(0.01, 1)}])
        answer = client.subscribe(characters=pick([[], ["ada"], ["bo", "cy"]]), **options)
        assert answer.kind == "Welcome", answer.message
        return client

    def come_and_go(self) -> None:
        transport = self.chance.choice(list(CLIENTS))
        with closing(self.subscribe(transport)) as client:
            for frame in client.frames(self.chance.randint(1, 40)):
                assert abs(frame.values).max() < 1e7, "a value is not a number, or absurd"
                self.counts["frames checked"] += 1
            client.send("Ping")
            if self.chance.random() < 0.8:
                client.send("Unsubscribe")
        self.counts[f"subscribers over {transport}"] += 1

    def stall(self) -> None:
        with closing(self.subscribe(self.chance.choice(["tcp", "websocket"]), receive_buffer=4096)) as client:
            for _ in range(3):
                self.done.wait(5)
                client.frames(30)
                self.counts["stalls"] += 1

    def listen(self) -> None:
        with closing(self.connect()) as control:
            seq = control.call("events.subscribe")["seq"]
            self.done.wait(1)
            self.attempt(control, "subscriber.list")
            numbers = [event["seq"] - seq for event in control.events]
            assert numbers == list(range(1, len(numbers) + 1)), f"events out of order: {numbers}"
            self.counts["events"] += len(control.events)

    def change_library(self) -> None:
        path = self.folder / "clips" / self.chance.choice(["changing.bvh", f"extra{self.chance.randrange(4)}.bvh"])
        text = self.chance.choice([clips.still(self.chance.uniform(0, 90)), clips.EAST, clips.BROKEN, None])
        if text:
            path.write_text(text)
        else:
            path.unlink(missing_ok=True)
        self.counts["library changes"] += 1
        with closing(self.connect()) as control:
            self.attempt(control, "clip.reload", clip=self.chance.choice([None, "north"]))
            self.attempt(control, "clip.info", clip="north", ranges=True)
        self.done.wait(self.chance.uniform(0, 2))

    def record(self, name: str, seconds: float | None) -> None:
        with closing(self.connect()) as control:
            self.attempt(control, "record.start", character=name, name=f"{name}.bvh", overwrite=True)
            self.done.wait(seconds)
            self.counts["frames recorded"] += self.attempt(control, "record.stop", character=name).get("frames", 0)

    def cue_and_download(self) -> None:
        address = self.chance.choice([b"/mocapd/play", b"/mocapd/next"])
        with socket.socket(type=socket.SOCK_DGRAM) as desk:
            desk.sendto(address + b"\0\0\0\0,\0\0\0", self.server.osc)
        target = self.chance.choice(["/", "/api/clip?clip=01_01&rate_divisor=8", "/api/render?character=ada"])
        response = fetch(self.server.web, target)
        assert response.status < 500, response.body
        self.counts.update(["OSC cues", "HTTP requests"])
        self.done.wait(0.3)

    def perform(self) -> None:
        def frame(number: int) -> list[bytes]:
            pose = senders.posed({"Hips": senders.about_y(3 * number)})
            return senders.vseeface(pose, number / 60, {f"curve{number % 9}": 0.5})

        with closing(self.connect()) as control:
            port = control.call("input.list")["inputs"][0]["port"]
            with closing(senders.Sender(("127.0.0.1", port), frame)):
                for _ in range(self.chance.randint(1, 100)):
                    self.attempt(control, "target.set", target="ball", x=self.chance.uniform(-1, 1), y=1, z=1)
                    self.done.wait(0.02)
        self.counts["performers"] += 1
        self.done.wait(self.chance.uniform(0, 1.5))

    def direct(self) -> None:
        pick = self.chance.choice
        with closing(self.connect()) as control:
            cues: list[Json] = []
            for _ in range(40):
                cue = {"name": str(len(cues)), "calls": [self.change()], "at": pick([None, self.chance.uniform(0, 9)])}
                cues += [cue] if self.attempt(control, "show.set", cues=[*cues, cue]) else []
                call = pick([step("show.play"), step("show.play"), step("show.pause"), step("show.stop"),
                             step("show.go"), step("show.go"), step("show.goto", cue=cue["name"]),
                             step("show.seek", time=self.chance.uniform(0, 60)),
                             step("show.step", ticks=pick([-3, 9]))])
                later = control.status()["tick"] + self.chance.randint(0, 120)
                self.attempt(control, call["method"], **call["params"], at_tick=pick([None, None, later]))
                self.attempt(control, pick(["show.get", "stage.export"]))
                self.done.wait(0.1)

    def send_timecode(self) -> None:
        pieces = timecode.timed_pieces("artnet", (0, 0, self.chance.randrange(9), 0), 25, False, 3)
        with socket.socket(type=socket.SOCK_DGRAM) as desk:
            with timecode.Sender(pieces, lambda piece: desk.sendto(piece, self.server.timecode)):
                self.done.wait(8)
        self.counts["runs of timecode"] += 1


TASKS: list[Callable[[Workload], None]] = [
    Workload.edit, Workload.edit, Workload.come_and_go, Workload.come_and_go, Workload.stall, Workload.listen,
    Workload.change_library, Workload.cue_and_download, Workload.perform, Workload.move_a_stick,
    lambda work: work.record("ada", None), lambda work: work.record("guest", 2)]
SHOW_TASKS: list[Callable[[Workload], None]] = [Workload.direct, Workload.send_timecode]
