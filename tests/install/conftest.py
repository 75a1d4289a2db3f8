from collections.abc import Iterator
from pathlib import Path

import pytest

pytest.register_assert_rewrite("programs", "shell")

from programs import Server  # noqa: E402
from shell import BUILD, CLIP, LOOPBACK_PORTS, output_of  # noqa: E402


@pytest.fixture(scope="session")
def prefix(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The build, installed and then moved, so that nothing in it can lean on the path that it was given."""
    folder = tmp_path_factory.mktemp("installed")
    output_of("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "prefix")


@pytest.fixture(scope="session")
def server(prefix: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """The installed server on the installed demo, whose characters are ada and bo."""
    demo = tmp_path_factory.mktemp("demo")
    output_of("cp", "-r", f"{prefix}/share/mocapd/demo/.", demo)
    (demo / "clips").symlink_to(CLIP.parent)
    with Server(str(prefix / "bin/mocapd"), "--config", demo / "stage.json", *LOOPBACK_PORTS) as running:
        yield running
