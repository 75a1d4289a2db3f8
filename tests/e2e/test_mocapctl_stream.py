"""The subscriber options of mocapctl watch, its listening mode, and the library's examples."""
import json
import re
import shutil
import socket
import subprocess

import pytest

from programs import BIN, ROOT, Process, Server, address_text, run, wait_until
from stages import character, cut

EXAMPLES = BIN.parent / "examples"
HALF = 0.5 ** 0.5


def standing(name="ada"):
    """At (5, 1, 7), turned by 90 degrees about Y. Its hook is at (5, 1.3, 6.6536)."""
    return character(cut("east"), name=name, autoplay=False)


def joints_of(result):
    return json.loads(result.stdout.splitlines()[0])["joints"]


def assert_transform(values, position, rotation):
    assert values[:3] == pytest.approx(position, abs=0.01)
    assert abs(sum(a * b for a, b in zip(values[3:], rotation, strict=True))) == pytest.approx(1, abs=1e-5)


def free_udp_port(host):
    with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.bind((host, 0))
        except OSError:
            pytest.skip(f"this machine has no {host}")
        return probe.getsockname()[1]


@pytest.mark.parametrize("axes, base, turn, hook", [
    ("unity", [-500, 100, 700], [0, -HALF, 0, HALF], [-500, 130, 665.36]),
    ("unreal", [700, -500, 100], [0, 0, -HALF, HALF], [665.36, -500, 130]),
    ("godot", [500, 100, 700], [0, HALF, 0, HALF], [500, 130, 665.36]),
    ("blender", [500, -700, 100], [0, 0, HALF, HALF], [500, -665.36, 130])])
def test_watch_asks_for_every_option(stage, transport, axes, base, turn, hook):
    result = run("mocapctl", *stage.serve(standing()).options, "watch", "--transport", transport, "--json",
                 "--frames", 3, "--format", "world", "--axes", axes, "--units", "cm", "--rate-divisor", 3,
                 "--joint", "Hook", "--joint", "Base", "--packed-rotations")
    assert [json.loads(line)["tick"] % 3 for line in result.stdout.splitlines()] == [0, 0, 0]
    joints = joints_of(result)
    assert list(joints) == ["Base", "Hook"]
    assert_transform(joints["Base"], base, turn)
    assert joints["Hook"][:3] == pytest.approx(hook, abs=0.01)


@pytest.mark.parametrize("options", [("--near", "-40,30", "--within", 5),
                                     ("--near", "3000,4000", "--within", 500, "--axes", "unreal", "--units", "cm")])
def test_watch_prints_only_those_who_are_near(stage, transport, options):
    server = stage.serve(standing(), standing("bo") | {"place": {"x": -40, "z": 30}})
    result = run("mocapctl", *server.options, "watch", "--transport", transport, "--json", "--format", "world",
                 "--frames", 6, *options)
    assert [json.loads(line)["character"] for line in result.stdout.splitlines()] == ["bo"] * 6


def test_watch_gives_the_streams_token(stage, transport):
    (stage.folder / "token").write_text("open sesame\n")
    server = stage.serve(standing(), stream={"port": 0, "token_file": "token"})
    watch = (*server.options, "watch", "--transport", transport, "--frames", 1)
    assert "token" in run("mocapctl", *watch, status=1, env={"MOCAPD_STREAM_TOKEN": "wrong"}).stderr
    assert "ada" in run("mocapctl", *watch, env={"MOCAPD_STREAM_TOKEN": "open sesame"}).stdout
    assert "ada" in run("mocapctl", *watch, "--token-file", stage.folder / "token").stdout


def test_watch_follows_a_name_to_a_new_rig(stage, transport):
    with Process("mocapctl", *stage.serve(standing()).options, "watch", "--transport", transport) as watch:
        wait_until(lambda: "Base at" in watch.output, "the first rig")
        stage.control.call("character.remove", character="ada")
        stage.control.call("character.create", character="ada", rig="north", rename={"Base": "Hips"})
        wait_until(lambda: "Hips at" in watch.output, "the second rig")
        assert not watch.log


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_a_listener_waits_for_its_sender_and_outlives_it(stage, host):
    port = free_udp_port(host)
    output = {"type": "udp", "host": host, "port": port, "format": "world", "axes": "unreal", "units": "cm",
              "describe_every": 0.05}
    with Process("mocapctl", "watch", "--listen", address_text((host, port)), "--character", "bo", "--json",
                 "--timeout", 0.5) as watch:
        wait_until(lambda: "still listening" in watch.log, "word of the silence")
        assert "cannot listen" in run("mocapctl", "watch", "--listen", address_text((host, port)), status=1).stderr
        first = stage.serve(standing(), standing("bo"), outputs=[output])
        wait_until(lambda: watch.output.count("\n") > 3, "frames")
        assert_transform(json.loads(watch.output.splitlines()[0])["joints"]["Base"],
                         [700, -500, 100], [0, 0, -HALF, HALF])
        first.stop()
        stage.serve(standing("bo") | {"rename": {"Base": "Hips"}}, outputs=[output])
        wait_until(lambda: '"Hips"' in watch.output, "frames of the second run")
        assert '"ada"' not in watch.output


@pytest.mark.parametrize("group, interfaces", [("239.255.77.1", ["near", "10.77.0.1"]), ("ff15::77", ["near"]),
                                               ("ff02::77", ["near"])])
def test_a_listener_joins_a_group_on_an_interface(stage, group, interfaces):
    """In a network namespace of its own, which has no default route."""
    network = ("ip link set lo up && ip link add near type veth peer name far && ip link set near up && "
               "ip link set far up && ip addr add 10.77.0.1/24 dev near && ip addr add fd77::1/64 dev near nodad")
    if subprocess.run(f"unshare -rn sh -c '{network}'", shell=True, capture_output=True).returncode != 0:
        pytest.skip("a network namespace cannot be made here")
    path = stage.write(standing(), outputs=[{"type": "multicast", "host": group, "port": 7710, "interface": "near",
                                             "describe_every": 0.05}])
    with Server(shutil.which("unshare"), "-rn", "sh", "-c", network + ' && exec "$@"', "sh",
                BIN / "mocapd", "--config", path) as server:
        watch = (shutil.which("nsenter"), "-U", "-n", "--preserve-credentials", "-t", server.process.pid,
                 BIN / "mocapctl", "watch", "--listen", address_text((group, 7710)), "--frames", 1, "--json",
                 "--interface")
        for interface in interfaces:
            assert joints_of(run(*watch, interface))["Base"][:3] == pytest.approx([5, 1, 7])
        assert "nowhere" in run(*watch, "nowhere", status=1).stderr


@pytest.mark.parametrize("example", ["unreal", "unreal_c"])
def test_the_examples_for_unreal(stage, example):
    address = address_text(stage.serve(standing()).stream)
    rows = [line.split() for line in run(EXAMPLES / example, address, "ada").stdout.splitlines()]
    joints = {name: list(map(float, values)) for name, *values in rows}
    assert_transform(joints["Base"], [700, -500, 100], [0, 0, -HALF, HALF])
    assert joints["Hook"][:3] == pytest.approx([665.36, -500, 130], abs=0.01)
    assert "nobody" in run(EXAMPLES / example, address, "nobody", status=1).stderr


def test_the_page_for_unreal_quotes_its_examples():
    blocks = re.findall(r"```(c|cpp)\n(.*?)```", (ROOT / "docs/unreal.md").read_text(), re.DOTALL)
    assert len(blocks) == 4
    for language, code in blocks:
        source = (ROOT / f"client/cpp/examples/unreal.{language}").read_text()
        assert [line for line in code.splitlines() if line.strip() not in source] == []


def test_the_short_example_shows_poses_between_the_ticks(stage):
    server = stage.serve(character(cut("north", repeat=1000)), tick_rate=10)
    lines = run(EXAMPLES / "follow", address_text(server.stream)).stdout.splitlines()
    # The figure walks along Z at 1 m/s, so its frames are 0.1 m apart.
    distances = [float(line.split()[-1]) for line in lines]
    assert distances == sorted(distances)
    assert any(0.2 < distance * 10 % 1 < 0.8 for distance in distances)
