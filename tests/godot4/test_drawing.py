"""A picture from Godot's Compatibility renderer. Only with a renderer is a file read on another thread."""
import json
import os
import shutil
import subprocess

import numpy as np
import pytest

import figures
import poses
from avatars import serve_capture
from programs import TIMEOUT


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="xvfb-run is absent")
def test_the_skin_that_is_drawn_has_the_outline_of_the_streams_pose(engine, stage, real_clips):
    path, task = stage.folder / "hero.glb", stage.folder / "task.json"
    model = figures.avatar(arm_drop=30)
    model.json["materials"] = [{"pbrMetallicRoughness": {"metallicFactor": 0}, "doubleSided": True}]
    path.write_bytes(model.glb())
    task.write_text(json.dumps({"port": serve_capture(stage, real_clips, rig=path)[1], "file": str(path)}))
    frame = stage.frame_at(stage.watch(), 2.5)
    command = [word for word in engine.command("Draw", task) if word != "--headless"]
    result = subprocess.run(["xvfb-run", "--auto-servernum", command[0], "--audio-driver", "Dummy", *command[1:]],
                            capture_output=True, text=True, env=os.environ | {"HOME": str(stage.folder)},
                            timeout=6 * TIMEOUT)
    if "OpenGL API" not in result.stdout:
        pytest.skip("this machine has no OpenGL")
    engine.expected_errors = "V-Sync"
    engine.assert_no_fault(result.stderr)

    # Each vertex moves with one joint, from where the file has it.
    file, (positions, rotations) = model.parsed(), poses.world_pose(frame)
    primitive, = file.primitives
    names, rest = poses.names_of(frame.description), file.positions()
    owners = [file.joint_names[int(joint)] for joint in file.attribute(primitive, "JOINTS_0")[:, 0]]
    vertices = np.array([positions[names.index(owner)] + rotations[names.index(owner)] @ (vertex - rest[owner][0])
                         for owner, vertex in zip(owners, file.attribute(primitive, "POSITION"))])
    corners = np.array(json.loads(result.stdout[result.stdout.index("{"):])["corners"])
    poses.assert_near(np.sort(corners, axis=0)[:, :2], [vertices.min(axis=0)[:2], vertices.max(axis=0)[:2]], 0.02)
