import json
import signal
import subprocess
import time

import pytest
from numpy.testing import assert_allclose

from clips import JUMPS, TORSO
from poses import Poses, assert_same, bva_tables, read

METRES = 0.05


@pytest.fixture
def stage(mocapd):
    (mocapd.folder / "clips").mkdir()
    mocapd.convert(JUMPS, "clips/jumps.bvh", "--out", 3)
    mocapd.file("clips/torso.bva", TORSO)
    cut = {"clip": "jumps", "in": 1, "out": 2}
    return mocapd.file("stage.json", json.dumps({
        "tick_rate": 30,
        "library": {"folders": ["clips"], "clips": {"jumps": {"units": METRES, "floor": 0}}},
        "characters": [
            {"name": "ada", "playlist": {"items": [cut]}},
            {"name": "bo", "place": {"x": 7, "z": -3}, "playlist": {"loop": True, "items": [cut]}},
            {"name": "cy", "playlist": {"items": [{"clip": "torso", "hold": 0.1}]}}]}))


def render(mocapd, stage, name, *options):
    mocapd("render", "--config", stage, name, *options)
    return mocapd.folder / name


@pytest.mark.parametrize("name", ["out.bvh", "out.bva"])
def test_one_pass_of_the_first_character_in_metres(mocapd, stage, name):
    source = read(JUMPS).frames(slice(120, 240, 4))
    out = render(mocapd, stage, name)
    assert_same(read(out), Poses(source.names, source.positions * METRES, source.rotations))
    assert mocapd.info(out)["rate"] == 30


def test_a_named_character_for_some_seconds_in_other_units_and_axes(mocapd, stage):
    out = render(mocapd, stage, "out.bvh", "--character", "bo", "--seconds", 2.5, "--units", "cm", "--up", "z")
    hips = read(out).position("Hips")
    assert len(hips) == 75
    assert_allclose(hips[0, :2], [700, 300], atol=0.01)


def test_scale_values_reach_a_rendered_bva(mocapd, stage):
    out = render(mocapd, stage, "out.bva", "--character", "cy")
    assert "METERS\tDEGREES\tDEGREES\tDEGREES\tPERCENT" in out.read_text()
    assert bva_tables(out)["Chest"][[0, -1], 6].tolist() == [100, 438.39]


def test_csv_and_obj(mocapd, stage):
    assert len(render(mocapd, stage, "out.csv", "--csv", "positions").read_text().splitlines()) == 31
    assert render(mocapd, stage, "out.obj", "--character", "cy").read_text().count("\no ") == 2


def test_an_unknown_character_gets_a_suggestion(mocapd, stage):
    assert 'did you mean "ada"?' in mocapd("render", "-c", stage, "--character", "adda", "out.bvh", status=1).stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP], ids=lambda how: how.name)
def test_a_render_that_is_stopped_leaves_no_file(mocapd, stage, how):
    folder = mocapd.folder / "out"
    folder.mkdir()
    command = [mocapd.program, "render", "--config", stage, "--character", "bo", "--seconds", "20000", folder / "a.bvh"]
    with subprocess.Popen(["env", "--default-signal", *command]) as process:
        while process.poll() is None and not any(folder.iterdir()):
            time.sleep(0.005)
        process.send_signal(how)
    assert process.returncode == -how and list(folder.iterdir()) == []
