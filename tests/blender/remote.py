"""A headless Blender, with the add-on installed in a folder of its own, that runs what a test tells it."""
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np

from programs import ROOT, TIMEOUT, wait_until

TO_BLENDER = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # From the stream's default axes.
MILLIMETRE = 1e-3


class BlenderError(Exception):
    pass


class Blender:
    def __init__(self, folder):
        self.zip, self._log = folder / "mocapd-blender.zip", folder / "log"
        subprocess.run([sys.executable, ROOT / "client/blender/pack.py", self.zip], check=True)
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(5 * TIMEOUT)
        self._lines = self._socket.makefile("rw")
        environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
        environment |= {"BLENDER_USER_SCRIPTS": str(folder / "scripts"), "BLENDER_USER_CONFIG": str(folder / "config")}
        (folder / "scripts").mkdir()
        (folder / "config").mkdir()
        with theirs, self._log.open("w") as log:
            self._process = subprocess.Popen(
                ["blender", "--background", "--factory-startup", "--threads", "1", "--python-exit-code", "1",
                 "--python", Path(__file__).with_name("in_blender.py"), "--", self.zip, str(theirs.fileno())],
                env=environment, pass_fds=[theirs.fileno()], stdout=log, stderr=log)

    def close(self):
        self._lines.close()
        self._socket.close()
        try:
            assert self._process.wait(TIMEOUT) == 0, self._log.read_text()
        finally:
            self._process.kill()
        assert "Traceback" not in self._log.read_text(), self._log.read_text()

    def run(self, statements):
        self._send("exec", statements)

    def get(self, expression):
        return self._send("eval", expression)

    def connect(self, address, **settings):
        self.run(f"connect({address!r}, **{settings!r})")

    def until(self, condition, what):
        """Updates the scene until `condition` gives a true value, and returns that."""
        return wait_until(lambda: self.get("update()") and condition(), what)

    def until_status(self, text):
        wait_until(lambda: text in self.get("update()"), f"the status {text!r}")

    def until_heads(self, name, joints, positions):
        """Waits until the bones are within a millimetre of `positions`, in Blender's axes. Returns the bones."""
        def matching():
            bones = self.get(f"bones({name!r})")
            if bones.keys() >= set(joints):
                misses = np.linalg.norm(np.subtract([bones[joint]["head"] for joint in joints], positions), axis=1)
                return misses.max() < MILLIMETRE and bones

        return self.until(matching, f"the bones of {name} to match")

    def _send(self, kind, code):
        print(json.dumps([kind, code]), file=self._lines, flush=True)
        line = self._lines.readline()
        assert line, self._log.read_text()
        reply = json.loads(line)
        if "error" in reply:
            raise BlenderError(reply["error"])
        return reply["result"]


def in_blender_axes(positions):
    return np.array(positions) @ TO_BLENDER.T
