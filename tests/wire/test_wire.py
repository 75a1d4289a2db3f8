"""Guards the wire format: the schema only grows, and the server still says what was recorded."""
import subprocess

import pytest

import plain
import wire
from composed import COMPOSED, malformed
from scenes import SCENES

VALID = plain.load("valid")


@pytest.fixture(scope="session", autouse=True)
def generated_code(tmp_path_factory):
    wire.generate(tmp_path_factory.mktemp("generated"))


def conforms(schema, folder):
    command = ["flatc", "--conform", plain.HERE / "frozen.fbs", "--binary", "--schema", "-o", folder, schema]
    return subprocess.run(command).returncode == 0


def test_the_schema_conforms_to_the_frozen_one(tmp_path):
    assert conforms(plain.SCHEMA, tmp_path)


@pytest.mark.parametrize("old, new", [("  tick: ulong;", "  beat: int;\n  tick: ulong;"), ("tick: ulong", "tick: uint"),
                                      ("rate_divisor: ushort = 1", "rate_divisor: ushort = 2"),
                                      ("Playing, Paused", "Paused, Playing"), ("Pong, Error", "Error, Pong")])
def test_a_breaking_change_would_not_conform(tmp_path, old, new):
    (tmp_path / "changed.fbs").write_text(plain.SCHEMA.read_text().replace(old, new))
    assert not conforms(tmp_path / "changed.fbs", tmp_path)


def test_every_case_has_its_files():
    assert VALID.keys() == SCENES.keys() | COMPOSED.keys()
    assert plain.load("malformed").keys() == malformed().keys()


@pytest.mark.parametrize("name", VALID)
def test_the_schema_still_reads_the_recording(name):
    data, case = VALID[name]
    said = plain.read(plain.split(data))
    assert not plain.differences(said, plain.on_the_wire(case["messages"]), case["tolerance"])


def outline(value):
    """Which fields are present, whatever they hold."""
    if isinstance(value, dict):
        return {key: outline(field) for key, field in value.items() if field is not None}
    return [outline(item) for item in value] if isinstance(value, list) else True


def whole(messages):
    return [message.get("joined", message) for message in messages if "index" not in message or "joined" in message]


@pytest.mark.parametrize("name", [name for name in SCENES if name in VALID])
def test_the_server_still_says_the_same(name, tmp_path):
    scene, recorded = SCENES[name], VALID[name][1]["messages"]
    messages, expected = scene.record(tmp_path)
    said = plain.read(messages)
    assert not plain.differences(said, plain.on_the_wire(expected), scene.tolerance)
    assert not plain.differences(outline(whole(said)), outline(whole(plain.on_the_wire(recorded))), 0)
    for then, now in zip(whole(recorded), whole(expected)):
        pose = {key: now[key] for key in plain.POSE_KEYS if key in now}
        assert not plain.differences(then, pose, scene.tolerance)
