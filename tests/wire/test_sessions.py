"""The bytes of each scripted session say what its script does."""
import json

import pytest

import plain
import wire
from session_messages import messages_of

SCRIPTS = sorted((plain.HERE / "sessions").glob("*.json"))


@pytest.fixture(scope="module", autouse=True)
def generated_code(tmp_path_factory):
    wire.generate(tmp_path_factory.mktemp("generated"))


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)
def test_the_bytes_are_the_messages_of_the_script(path):
    said = plain.read(plain.split(path.with_suffix(".bin").read_bytes()))
    expected = plain.on_the_wire(messages_of(json.loads(path.read_text("utf-8"))))
    assert not plain.differences(said, expected, 2e-4)
