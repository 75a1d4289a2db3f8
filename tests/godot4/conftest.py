import shutil

import pytest

from fixtures import generated_code, real_clips, stage  # noqa: F401
from projects import Godot, copy_project, make_warnings_errors, run_editor

pytest.register_assert_rewrite("avatars")


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """It has been imported, so that its classes have their names, and its warnings are errors."""
    if not shutil.which("godot4"):
        pytest.skip("godot4 is absent: run `make test-engines`")
    folder = copy_project(tmp_path_factory.mktemp("godot4") / "project")
    run_editor(folder, "--import")
    make_warnings_errors(folder)
    return folder


@pytest.fixture
def engine(project, stage):  # noqa: F811
    return Godot(project, stage)
