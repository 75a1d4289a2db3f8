"""The files in docker/, as far as they can be checked with no engine. `fresh` follows the Dockerfile."""
import http.client
import json
import re
import subprocess

import pytest

from programs import ROOT, Server, wait_until
from shell import CLIP, LOOPBACK_PORTS, needs, output_of

DOCKER = ROOT / "docker"
TOKEN = {"MOCAPD_CONTROL_TOKEN": "rehearsal"}


@pytest.fixture
def stage(tmp_path):
    """The container's stage, with its folders moved."""
    text = (DOCKER / "stage/stage.json").read_text()
    for folder, here in {"/srv/mocapd": tmp_path, "/usr/share/mocapd/demo/clips": CLIP.parent,
                         "/var/lib/mocapd": tmp_path / "state"}.items():
        text = text.replace(folder, str(here))
    (tmp_path / "stage.json").write_text(text)
    return tmp_path / "stage.json"


def test_the_health_check_follows_the_server(stage):
    def is_healthy() -> bool:
        return subprocess.run([DOCKER / "healthcheck", str(port)], stderr=subprocess.DEVNULL).returncode == 0

    with Server("mocapd", "--config", stage, *LOOPBACK_PORTS, env=TOKEN) as server:
        _, port = server.web
        wait_until(is_healthy, "health")
    assert not is_healthy()


def test_the_stage_answers_to_the_name_that_prometheus_uses(stage):
    [target] = re.findall(r'targets: \["(.*)"\]', (DOCKER / "prometheus.yml").read_text())
    with Server("mocapd", "--config", stage, *LOOPBACK_PORTS, env=TOKEN) as server:
        connection = http.client.HTTPConnection(*server.web)
        connection.request("GET", "/metrics", headers={"Host": target, "Authorization": "Bearer rehearsal"})
        assert "\nmocapd_characters 1\n" in connection.getresponse().read().decode()
        connection.close()


@needs("promtool")
def test_prometheus_takes_its_file():
    assert "SUCCESS" in output_of("promtool", "check", "config", "--syntax-only", DOCKER / "prometheus.yml")


@needs("docker-compose")
def test_compose_takes_its_file():
    def services(*options: str) -> dict:
        command = "docker-compose", "--file", DOCKER / "compose.yaml", *options, "config", "--format", "json"
        return json.loads(output_of(*command, env=TOKEN))["services"]

    assert services().keys() == {"mocapd"}
    every = services("--profile", "nats", "--profile", "prometheus")
    assert every.keys() == {"mocapd", "nats", "prometheus"}
    assert every["mocapd"]["environment"] == TOKEN
    assert {port["host_ip"] for service in every.values() for port in service["ports"]} == {"127.0.0.1"}
