"""Copies of the Godot 4 project, since Godot writes into one, and the engine that runs the probe in them."""
import os
import re
import shutil
import subprocess

import numpy as np

from probes import Engine, node
from programs import ROOT

SOURCE = ROOT / "client/godot4"

# Godot carries on after a fault in a script, so only its log tells.
FAULT = re.compile(r"^(SCRIPT ERROR|ERROR|WARNING: (?!mocapd: )).*", re.M)

# These are off by default. The others that are off are matters of taste, such as a return value that is not used.
TYPE_WARNINGS = ["untyped_declaration", "unsafe_property_access", "unsafe_method_access", "unsafe_cast",
                 "unsafe_call_argument"]


def copy_project(folder):
    """As a user has it before the editor has opened it, and with the probe."""
    shutil.copytree(SOURCE, folder, ignore=shutil.ignore_patterns(".godot"))
    shutil.copytree(ROOT / "tests/godot4/probe", folder / "probe")
    return folder


def run_editor(project, *arguments):
    result = subprocess.run(["godot4", "--headless", "--path", project, *arguments], capture_output=True, text=True,
                            env=os.environ | {"HOME": str(project.parent)}, timeout=600)
    assert result.returncode == 0 and "SCRIPT ERROR" not in result.stderr, result.stderr


def make_warnings_errors(project):
    """All that Godot gives by default, as its own class reference lists them, and those about types."""
    reference = project.parent / "reference"
    reference.mkdir()
    run_editor(project, "--doctool", reference)
    settings = (reference / "doc/classes/ProjectSettings.xml").read_text()
    defaults = re.findall(r'"debug/gdscript/warnings/(\w+)" type="int".* default="1"', settings)
    assert "unused_variable" in defaults
    lines = [f"gdscript/warnings/{name}=2" for name in defaults + TYPE_WARNINGS]
    rules = 'gdscript/warnings/directory_rules={"res://addons": 1, "res://probe": 0}'
    (project / "override.cfg").write_text("\n".join(["[debug]", rules, *lines, ""]))


class Godot(Engine):
    axes = "RightHandedYUp"
    coordinate = np.float32
    finds_soles = True
    unread = {}

    def __init__(self, project, stage):
        super().__init__(stage)
        self.project, self.user_arguments, self.expected_errors = project, [], None

    def command(self, verb, task):
        return ["godot4", "--headless", "--path", self.project, "--script", "probe/probe.gd", verb, task,
                "--", *self.user_arguments]

    def assert_no_fault(self, log):
        faults = [match[0] for match in FAULT.finditer(log)]
        assert not [fault for fault in faults if not re.search(self.expected_errors or "^$", fault)], log[:3000]

    @staticmethod
    def children_of_mannequin(joints):
        return 1

    def avatar(self, address, roles=None, place=None, **model):
        """Plays a figure with the `file` of an avatar, or with an imported `scene`."""
        return self.start("Figure", {"settings": {"host": address[0], "port": address[1]}, "roles": roles or {},
                                     "place": place or node("Figure")} | model)
