"""The lint check that keeps the server's includes pointing one way."""
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts/check_includes.py"
LAYERS = """mocapd_layer(low PUBLIC fmt::fmt)
mocapd_layer(middle USES low PRIVATE side)
mocapd_layer(side USES low)
mocapd_layer(high USES middle)
"""


def faults(folder, file, included, layers=LAYERS):
    (folder / "CMakeLists.txt").write_text(layers)
    (folder / file).parent.mkdir(parents=True)
    (folder / file).write_text(f"// A header.\n#include {included}\n")
    result = subprocess.run([SCRIPT, folder], capture_output=True, text=True)
    assert (result.returncode != 0) == bool(result.stderr)
    return result.stderr


@pytest.mark.parametrize("included", ['"high/b.hpp"', '"middle/b.hpp"', '"low/deep/b.hpp"', "<sys/file.h>"])
def test_a_layer_includes_what_it_uses_directly_or_not(tmp_path, included):
    assert faults(tmp_path, "high/a.cpp", included) == ""


@pytest.mark.parametrize("included", ['"high/b.hpp"', "<high/b.hpp>", '"side/b.hpp"', '"../high/b.hpp"'])
def test_an_include_that_points_up_or_across_is_named_with_its_line(tmp_path, included):
    assert "a.hpp:2: middle may not include" in faults(tmp_path, "middle/deep/a.hpp", included)


def test_a_folder_that_is_no_layer_is_named(tmp_path):
    assert "stray is not a layer" in faults(tmp_path, "stray/a.cpp", "<vector>")


def test_layers_cannot_use_each_other(tmp_path):
    assert "low uses high" in faults(tmp_path, "low/a.cpp", "<vector>", LAYERS.replace("(low", "(low USES high"))
