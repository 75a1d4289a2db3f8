import shutil
from contextlib import ExitStack, closing

import pytest

pytest.register_assert_rewrite("avatars", "control_client", "programs", "remote", "stages")

import figure  # noqa: E402
import wire  # noqa: E402
from relay import Relay  # noqa: E402
from remote import Blender  # noqa: E402
from stages import Stage  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--extension", action="store_true",
                     help="install the add-on as an extension in blender4, and not as a legacy add-on in blender")


@pytest.fixture(scope="session")
def running_blender(tmp_path_factory, pytestconfig):
    is_extension = pytestconfig.getoption("extension")
    if is_extension and not shutil.which("blender4"):
        pytest.skip("there is no blender4; tests/engines/install makes it")
    wire.generate(tmp_path_factory.mktemp("generated"))
    with closing(Blender(tmp_path_factory.mktemp("blender"), is_extension)) as blender:
        yield blender


@pytest.fixture
def blender(running_blender):
    """With an empty file."""
    running_blender.run("bpy.ops.wm.read_homefile(use_empty=True)")
    yield running_blender
    running_blender.run("if bpy.ops.mocapd.disconnect.poll(): bpy.ops.mocapd.disconnect()")


@pytest.fixture
def stage(tmp_path):
    """A stage with the clips `north`, `east` and `figure`."""
    with ExitStack() as cleanup:
        stage = Stage(tmp_path, cleanup)
        stage.add_clip("figure.bvh", figure.bvh((0, 0, 0)))
        yield stage


@pytest.fixture
def relay():
    with closing(Relay()) as relay:
        yield relay
