"""The end-to-end tests' fixtures, for the engines' tests."""
import runpy
from pathlib import Path

import pytest

pytest.register_assert_rewrite("crowd_checks", "figure_checks", "offline_checks", "probes", "vicinity_checks")

_e2e = runpy.run_path(str(Path(__file__).parents[1] / "e2e/conftest.py"))
generated_code, stage, real_clips, transport = map(_e2e.get, ("generated_code", "stage", "real_clips", "transport"))
