from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("checks", "programs", "workshop")

import wire  # noqa: E402
from stages import Stage  # noqa: E402
from workshop import Workshop  # noqa: E402


@pytest.fixture
def mocapd(tmp_path):
    return Workshop(tmp_path)


@pytest.fixture(scope="session")
def generated_code(tmp_path_factory):
    wire.generate(tmp_path_factory.mktemp("generated"))


@pytest.fixture
def stage(tmp_path, generated_code):
    """A stage whose library is the folder `clips`. Each server that it starts must exit cleanly."""
    with ExitStack() as cleanup:
        yield Stage(tmp_path, cleanup)
