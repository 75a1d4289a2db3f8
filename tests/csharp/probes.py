"""Runs a client inside its engine. A probe reads a task from a JSON file, and prints a line of JSON for each sight."""
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from programs import TIMEOUT, wait_until


class Probe:
    def __init__(self, engine, verb, task):
        self._folder = tempfile.TemporaryDirectory()
        task_file, self._out, self._log = (Path(self._folder.name, name) for name in ("task.json", "out", "log"))
        task_file.write_text(json.dumps(task, ensure_ascii=False, default=np.ndarray.tolist), "utf-8")
        environment = os.environ | {"HOME": self._folder.name, "LANG": "C.UTF-8", "LC_ALL": "C.UTF-8"}
        with self._out.open("wb") as out, self._log.open("wb") as log:
            self.process = subprocess.Popen(engine.command(verb, task_file), env=environment, stdin=subprocess.PIPE,
                                            stdout=out, stderr=log)
        self._engine, self._lines, self._unfinished = engine, self._out.open("rb"), b""
        self.seen = []

    @property
    def log(self):
        return self._log.read_text("utf-8", "replace")

    def _new_lines(self):
        while line := self._lines.readline():
            self._unfinished += line
            if line.endswith(b"\n"):
                line, self._unfinished = self._unfinished, b""
                if line.startswith(b"{"):
                    self.seen.append(json.loads(line))
                    yield self.seen[-1]

    def until(self, condition):
        """The next line that meets the condition."""
        def look():
            has_ended = self.process.poll() is not None
            found = next(filter(condition, self._new_lines()), None)
            assert found or not has_ended, self.log
            self._engine.assert_no_fault(self.log)
            return found

        try:
            return wait_until(look, "a line from the probe")
        except AssertionError as error:
            raise AssertionError(f"{error}\nThe last line was {str(self.seen[-1:])[:500]}") from None

    def until_fault(self, fault):
        return self.until(lambda line: same_name(line["fault"], fault))["status"]

    def until_tick(self, tick):
        return self.until(lambda line: line.get("tick", -1) >= tick)

    def lines_so_far(self):
        assert self.process.poll() is None, self.log
        list(self._new_lines())
        return self.seen

    def all_lines(self):
        assert self.process.wait(TIMEOUT) == 0, self.log
        list(self._new_lines())
        return self.seen

    def close(self):
        self.process.kill()
        self.process.communicate()
        self._lines.close()
        with self._folder:
            self._engine.assert_no_fault(self.log)


def same_name(a, b):
    """Whether two names of an enum's value differ only in their language's style."""
    return str(a).replace("_", "").lower() == b.lower()


class Engine:
    """The tests speak in the server's axes. `mirror` turns those into the engine's, and back."""
    mirror = np.ones(3)
    finds_soles = False  # Whether a humanoid's height comes from its origin, and not from its toe joints.

    def __init__(self, stage):
        self._stage = stage

    def start(self, verb, task):
        return self._stage.keep(Probe(self, verb, task))

    def run(self, verb, task):
        return self.start(verb, task).all_lines()

    def figure(self, address, model=None, place=None, links=None, roles=None, meshes=(), **settings):
        """Plays a scene with one figure, which is a mannequin unless there is a model.

        Each of a model's `meshes` has `shapes`, which are the weights that its blend shapes start with, by name.
        """
        task = {"settings": {"host": address[0], "port": address[1]} | settings, "links": links or {},
                "roles": roles or {}, "meshes": meshes, "place": self._own(place or node("Figure"))}
        if model:
            armature, bones = model.nodes()
            task |= {"armature": self._own(armature), "bones": [self._own(bone) for bone in bones]}
        return self.start("Figure", task)

    def pose_of(self, line):
        """World positions and rotation matrices."""
        rotations = Rotation.from_quat(np.array(line["world_rotations"]) * self._quaternion_mirror)
        return np.array(line["world_positions"]) * self.mirror, rotations.as_matrix()

    @property
    def _quaternion_mirror(self):
        return np.append(self.mirror * self.mirror.prod(), 1)

    def _own(self, node):
        return node | {"position": node["position"] * self.mirror,
                       "rotation": node["rotation"] * self._quaternion_mirror}


def node(name, position=(0, 0, 0), rotation=np.eye(3), scale=1, parent=-1):
    return {"name": name, "position": np.array(position, float), "rotation": Rotation.from_matrix(rotation).as_quat(),
            "scale": scale, "parent": int(parent)}
