import socket
from contextlib import ExitStack
from pathlib import Path

import pytest

pytest.register_assert_rewrite("control_client", "motions", "natnet_client", "programs", "stages", "stream_client",
                               "threads", "vmc_receiver", "wire")

import wire  # noqa: E402
from namespaces import joined_namespaces  # noqa: E402
from programs import ROOT, copy_of_demo  # noqa: E402
from stages import Stage  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def generated_code(tmp_path_factory):
    wire.generate(tmp_path_factory.mktemp("generated"))


@pytest.fixture
def stage(tmp_path):
    """A stage with the clips `north` and `east`. Each server that it starts must exit cleanly."""
    with ExitStack() as cleanup:
        yield Stage(tmp_path, cleanup)


@pytest.fixture(params=["tcp", "udp"])
def transport(request):
    return request.param


@pytest.fixture
def ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")


@pytest.fixture
def network():
    with joined_namespaces() as sides:
        yield sides


@pytest.fixture(scope="session")
def real_clips():
    """The folder of 01_01.bvh, 01_03.bvh and Boxing_Toes.bvh."""
    for folder in (ROOT / "config/clips", Path("/usr/share/assimp/models/BVH")):
        if (folder / "01_01.bvh").exists():
            return folder
    pytest.skip("the real clips are absent: run `make clips`")


@pytest.fixture
def demo(real_clips, tmp_path):
    return copy_of_demo(tmp_path / "demo", real_clips)
