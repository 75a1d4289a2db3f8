"""Runs other people's tools."""
import shutil
import subprocess
from pathlib import Path

import pytest

from programs import BIN, Variables, environment

BUILD = BIN.parent
CLIP = Path("/usr/share/assimp/models/BVH/01_01.bvh")
LOOPBACK_PORTS = ("--stream", "127.0.0.1:0", "--control", "127.0.0.1:0", "--web", "127.0.0.1:0")


def output_of(*command: object, env: Variables = None, cwd: Path | None = None) -> str:
    """Both of a command's outputs. It must succeed."""
    result = subprocess.run(list(map(str, command)), env=environment(env), cwd=cwd, text=True, timeout=800,
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert result.returncode == 0, result.stdout
    return result.stdout


def needs(tool: str) -> pytest.MarkDecorator:
    return pytest.mark.skipif(not shutil.which(tool), reason=f"{tool} is not installed")
