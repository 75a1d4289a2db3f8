import shutil
import subprocess
from pathlib import Path

import pytest

pytest.register_assert_rewrite("checks", "programs", "three_vrm", "workshop")

from serving import generated_code, stage  # noqa: E402, F401
from three_vrm import ThreeVrm  # noqa: E402


@pytest.fixture(scope="session")
def three_vrm(tmp_path_factory):
    if not shutil.which("npm"):
        pytest.skip("npm is not installed")
    folder = shutil.copytree(Path(__file__).with_name("player"), tmp_path_factory.mktemp("npm") / "player")
    install = subprocess.run(["npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit"], cwd=folder,
                             capture_output=True, text=True, timeout=600)
    if install.returncode != 0:
        pytest.skip(f"npm cannot install three-vrm: {install.stderr}")
    return ThreeVrm(folder)
