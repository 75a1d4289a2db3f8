import json
import os
import subprocess
from pathlib import Path

import pytest


class Mocapd:
    """Runs the program that was built, in a test's own folder."""

    def __init__(self, folder):
        build = os.environ.get("MOCAPD_BUILD", Path(__file__).parents[2] / "build")
        self.program = Path(build).resolve() / "bin" / "mocapd"
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        result = subprocess.run([self.program, *map(str, arguments)], cwd=self.folder, capture_output=True,
                                encoding="utf-8", timeout=120, **options)
        assert result.returncode == status, result.stderr
        return result

    def file(self, name, text):
        (self.folder / name).write_text(text, "utf-8")
        return self.folder / name

    def info(self, clip, *options):
        return json.loads(self("info", clip, "--json", *options).stdout)

    def convert(self, clip, name, *options):
        self("convert", clip, name, *options)
        return self.folder / name


@pytest.fixture
def mocapd(tmp_path):
    return Mocapd(tmp_path)
