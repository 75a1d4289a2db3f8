"""Writes a stage into a temporary folder, serves it, and connects clients that close with the test."""
import json
import resource
import signal
from contextlib import closing

import clips
from control_client import ControlClient
from programs import Server
from stream_client import TcpClient, UdpClient
from web_client import WebStreamClient

# Leaves nothing to detection, so that the stream has the file's own numbers.
LITERAL = {"units": "m", "up": "y", "floor": 0, "position_channels": "replace", "leading_t_pose": False}

LIVE_BLEND = 0.6  # Seconds.


def cut(clip, start=None, end=None, **fields):
    """A playlist item with a hard cut into it."""
    times = {key: time for key, time in (("in", start), ("out", end)) if time is not None}
    return {"clip": clip, "blend": 0} | times | fields


def character(*items, name="ada", loop=False, **fields):
    return {"name": name, "playlist": {"loop": loop, "items": list(items)}} | fields


class Stage:
    def __init__(self, folder, cleanup):
        self.folder, self.path = folder, folder / "stage.json"
        self.server = self.control = None
        self._cleanup, self._clips = cleanup, {}
        (folder / "clips").mkdir()
        self.add_clip("north.bvh", clips.NORTH)
        self.add_clip("east.bvh", clips.EAST)

    def add_clip(self, name, text, **overrides):
        (self.folder / "clips" / name).write_text(text)
        self._clips[name] = LITERAL | overrides

    def write(self, *characters, **keys):
        stage = {"library": {"folders": ["clips"], "clips": self._clips}, "characters": characters,
                 "stream": {"port": 0}, "control": {"port": 0}, "web": {"port": 0}}
        self.path.write_text(json.dumps(stage | keys, indent=1))
        return self.path

    def serve(self, *characters, **keys):
        return self.start("--config", self.write(*characters, **keys))

    def serve_on_a_disk_that_can_fill(self, *characters, **keys):
        """A full disk sends no signal, so the limit that stands in for one must not either."""
        return self.start("--config", self.write(*characters, **keys), launcher=["env", "--ignore-signal=XFSZ"])

    def limit_files(self, size):
        """Makes the server's writes fail beyond so many bytes of a file, or with None, lifts that."""
        limits = size or resource.RLIM_INFINITY, resource.RLIM_INFINITY
        resource.prlimit(self.server.process.pid, resource.RLIMIT_FSIZE, limits)

    def start(self, *arguments, **options):
        self.server = self._cleanup.enter_context(Server("mocapd", *arguments, **options))
        self.control = self.connect_control()
        return self.server

    def restart(self, how=signal.SIGKILL):
        self.server.stop(how)
        return self.start("--config", self.path)

    def keep(self, client):
        return self._cleanup.enter_context(closing(client))

    def connect_control(self):
        return self.keep(ControlClient(self.server.control))

    def listen(self):
        """A control connection that has subscribed to events."""
        listener = self.connect_control()
        listener.call("events.subscribe")
        return listener

    def connect(self, transport="tcp", **options):
        if transport == "websocket":
            return self.keep(WebStreamClient(self.server.web, **options))
        return self.keep({"tcp": TcpClient, "udp": UdpClient}[transport](self.server.stream, **options))

    def watch(self, format="World", characters=(), transport="tcp", receive_buffer=None, **options):
        client = self.connect(transport, receive_buffer=receive_buffer)
        answer = client.subscribe(format, characters, **options)
        assert answer.kind == "Welcome", answer.message
        return client

    def tick_in(self, seconds):
        status = self.control.status()
        return status["tick"] + round(seconds * status["tick_rate"])

    def frame_after(self, client, method, **params):
        """Calls a method, and returns the first frame that shows its effect."""
        return client.frame_from(self.control.call(method, **params)["tick"])

    def frame_after_blend(self, client):
        """Steps through the blend that a change began."""
        return self.frame_after(client, "transport.step", ticks=round(LIVE_BLEND * self.control.status()["tick_rate"]))

    def frame_at(self, client, time):
        return self.frame_after(client, "transport.seek", time=time)
