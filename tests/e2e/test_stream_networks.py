"""The UDP port of a server with several addresses and links."""
import json
import subprocess

import pytest

import clips
from programs import Process, Server, run, wait_until
from stages import character, cut


def watch(host, *arguments):
    return "mocapctl", "watch", "--stream", f"{host}:7700", "--transport", "udp", *arguments


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_each_address_of_the_host_answers_for_itself(stage, network, host):
    near, far = network
    near.ip("address add 192.0.2.5/24 dev cable", "address add 2001:db8::5/64 dev cable nodad")
    stage.write(character(cut("east")), stream={"host": host, "port": 7700})
    with Server("mocapd", "--config", stage.path, launcher=near.launcher):
        for address in ["192.0.2.1", "192.0.2.5"] + ["[2001:db8::1]", "[2001:db8::5]"] * (host == "::"):
            assert "ada" in run(*watch(address, "--frames", 3), launcher=far.launcher).stdout
        assert "already in use" in run("mocapd", "--config", stage.path, launcher=near.launcher, status=1).stderr


def test_a_slow_link_does_not_hold_up_another(stage, network):
    near, far = network
    throttle = "tc qdisc add dev cable root tbf rate 1mbit burst 10k limit 64m".split()
    if subprocess.run([*near.launcher, *throttle], capture_output=True).returncode != 0:
        pytest.skip("a link cannot be throttled here")
    stage.add_clip("snake.bvh", clips.snake(400))
    snakes = [character(cut("snake"), name=f"snake{n}") for n in range(5)]
    stage.write(*snakes, stream={"host": "0.0.0.0", "port": 7700})
    with Server("mocapd", "--config", stage.path, launcher=near.launcher) as server:
        def drops():
            listed = run("mocapctl", *server.options, "--json", "subscribers", launcher=near.launcher).stdout
            return {entry["address"].split(":")[0]: entry["dropped_frames"]
                    for entry in json.loads(listed)["subscribers"]}

        with Process(*watch("192.0.2.1", "--timeout", 60), launcher=far.launcher):
            wait_until(lambda: drops().get("192.0.2.2"), "the slow link to fill its buffer")
            with Process(*watch("127.0.0.1", "--character", "snake0"), launcher=near.launcher) as quick:
                wait_until(lambda: quick.output.count("snake0") > 30, "frames on the quick link")
                assert drops()["127.0.0.1"] == 0
