"""Fixtures for tests that start a server. A conftest.py imports both."""
from contextlib import ExitStack

import pytest

import wire
from stages import Stage


@pytest.fixture(scope="session")
def generated_code(tmp_path_factory):
    wire.generate(tmp_path_factory.mktemp("generated"))


@pytest.fixture
def stage(tmp_path, generated_code):
    """A stage whose library is the folder `clips`. Each server that it starts must exit cleanly."""
    with ExitStack() as cleanup:
        yield Stage(tmp_path, cleanup)
