"""The Windows programs against a real server."""
import json
import re
import shutil
import signal
import socket
import subprocess
from pathlib import PureWindowsPath

import pytest

from clips import NORTH
from programs import Process, address_text, run, wait_until
from stages import character, cut

WINE = shutil.which("wine")
STANDING = character(cut("east"), name="Zoë 踊", autoplay=False)  # At (5, 1, 7).


@pytest.fixture
def mocapctl(build, wine):
    return lambda *arguments, **options: run(WINE, build / "bin/mocapctl.exe", *arguments, env=wine, **options)


def test_nothing_needs_a_dll_of_mingw(build):
    for file in ("bin/mocapctl.exe", "bin/mocapd_c.dll"):
        headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", build / file], text=True)
        needed = re.findall(r"DLL Name: (\S+)", headers)
        assert "WS2_32.dll" in needed and not [name for name in needed if name.startswith("lib")]


def test_control_with_names_and_files_beyond_ascii(stage, mocapctl):
    options = stage.serve(STANDING).options
    (stage.folder / "切.json").write_text('[{"clip": "north", "label": "é"}]', "utf-16")
    mocapctl(*options, "playlist", "set", "--character", "Zoë 踊", "--file", stage.folder / "切.json")
    assert stage.control.character("Zoë 踊")["label"] == "é"
    assert "Zoë 踊" in mocapctl(*options, "top").stdout
    assert "scheduled" in mocapctl(*options, "play", "--at-tick", "+100000").stdout
    assert "nobody" in mocapctl(*options, "play", "--character", "nobody", status=1).stderr
    mocapctl(*options, "dance", status=2)


def test_an_upload_arrives_byte_for_byte(stage, mocapctl):
    (stage.folder / "uploads").mkdir()
    options = stage.serve(library={"folders": ["clips"], "uploads": "uploads"}).options
    data = NORTH.replace("\n", "\r\n").encode() + b" " * (1 << 20)  # It takes two pieces.
    (stage.folder / "踊り.bvh").write_bytes(data)
    path = PureWindowsPath("Z:", stage.folder, "踊り.bvh")  # Wine's drive for the root.
    assert "added 踊り.bvh" in mocapctl(*options, "clip", "add", path).stdout
    assert (stage.folder / "uploads/踊り.bvh").read_bytes() == data


@pytest.mark.parametrize("transport", ["tcp", "udp"])
def test_watch_rides_through_a_restart(stage, build, wine, transport):
    first = stage.serve(STANDING)
    with Process(WINE, build / "bin/mocapctl.exe", *first.options, "watch", "--transport", transport, "--json",
                 env=wine) as watch:
        wait_until(lambda: "\n" in watch.output, "a frame of the first run")
        assert json.loads(watch.output.splitlines()[0])["joints"]["Base"][:3] == pytest.approx([5, 1, 7])
        first.stop()
        stage.start("--config", stage.write(character(cut("north"), name="bo")), *first.options)
        wait_until(lambda: '"bo"' in watch.output, "a frame of the second run")
        watch.stop(signal.SIGINT)


def test_an_absent_server_is_named(mocapctl):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = address_text(reserved.getsockname())
        assert f"{address}: nothing is listening" in mocapctl("--control", address, "status", status=1).stderr


@pytest.mark.parametrize("output, options", [
    ({"type": "udp", "host": "127.0.0.1"}, []),
    ({"type": "multicast", "host": "239.255.77.1", "interface": "lo", "ttl": 0}, ["--interface", "127.0.0.1"])])
def test_listening(stage, mocapctl, output, options):
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    stage.serve(STANDING, outputs=[output | {"port": port, "describe_every": 0.05}])
    line = mocapctl("watch", "--listen", f"{output['host']}:{port}", *options, "--frames", 1, "--json").stdout
    assert json.loads(line)["joints"]["Base"][:3] == pytest.approx([5, 1, 7])


@pytest.mark.parametrize("example", ["unreal.exe", "unreal_c.exe"])
def test_the_examples_for_unreal(stage, build, wine, example):
    server = stage.serve(STANDING | {"name": "ada"})
    name, *values = run(WINE, build / "examples" / example, address_text(server.stream), "ada", env=wine).stdout.split()
    assert (name, list(map(float, values[:3]))) == ("Base", pytest.approx([700, -500, 100], abs=0.01))
