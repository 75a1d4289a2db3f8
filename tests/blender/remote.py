"""A headless Blender, with the add-on installed in a folder of its own, that runs what a test tells it."""
import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np

from programs import ROOT, TIMEOUT, address_text, wait_until

TO_BLENDER = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # From the stream's default axes.
MILLIMETRE = 1e-3


class BlenderError(Exception):
    pass


class Blender:
    def __init__(self, folder, is_extension):
        self.is_extension = is_extension
        self.zip, self._log = folder / "mocapd-blender.zip", folder / "log"
        subprocess.run([sys.executable, ROOT / "client/blender/pack.py", self.zip], check=True)
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(5 * TIMEOUT)
        self._lines = self._socket.makefile("rw")
        self._environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
        for kind in ("scripts", "config", "extensions"):
            (folder / kind).mkdir()
            self._environment[f"BLENDER_USER_{kind.upper()}"] = str(folder / kind)
        if is_extension:
            self.extension_command("install-file", "--repo", "user_default", self.zip)
        with theirs, self._log.open("w") as log:
            self._process = subprocess.Popen(
                ["blender4" if is_extension else "blender", "--background", "--factory-startup", "--threads", "1",
                 "--python-exit-code", "1", "--python", Path(__file__).with_name("in_blender.py"),
                 "--", "installed" if is_extension else self.zip, str(theirs.fileno())],
                env=self._environment, pass_fds=[theirs.fileno()], stdout=log, stderr=log)

    def extension_command(self, *arguments):
        """Runs it in another Blender 4 that has the same folders, and returns what that prints."""
        done = subprocess.run(["blender4", "--offline-mode", "--command", "extension", *arguments], text=True,
                              env=self._environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert done.returncode == 0, done.stdout
        return done.stdout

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

    def run_from_manual(self, word, address=None):
        """Runs the manual's script that has this word, against a test's own server."""
        scripts = re.findall(r"```python\n(.*?)```", (ROOT / "docs/blender.md").read_text(), re.DOTALL)
        script, = (each for each in scripts if word in each)
        if "connect()" in script:
            assert "127.0.0.1:7700" in script
            script = script.replace("127.0.0.1:7700", address_text(address))
        self.run(script if self.is_extension else script.replace("from bl_ext.user_default import", "import"))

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
