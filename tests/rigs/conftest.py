from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("programs", "studio")

import wire  # noqa: E402
from stages import Stage  # noqa: E402
from studio import Studio  # noqa: E402


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)


@pytest.fixture(scope="session")
def generated_code(tmp_path_factory):
    wire.generate(tmp_path_factory.mktemp("generated"))


@pytest.fixture
def stage(tmp_path, generated_code):
    with ExitStack() as cleanup:
        yield Stage(tmp_path, cleanup)
