"""The files in docker/, as far as they can be checked with no engine. `fresh` follows the Dockerfile."""
import http.client
import json
import os
import re
import shlex
import shutil
import signal
import subprocess

import pytest

from dockerfile import copy_context
from programs import ROOT, Server, address_text, run, wait_until
from shell import CLIP, LOOPBACK_PORTS, needs, output_of

DOCKER = ROOT / "docker"
TOKEN = {"MOCAPD_CONTROL_TOKEN": "rehearsal"}
# What building, testing and running leave in a checkout.
LEFTOVERS = {".git/HEAD", "build/CMakeCache.txt", "docker/.env", "config/clips/01_01.bvh", "config/state/state.json",
             "CMakeUserPresets.json", "client/web/node_modules/three/package.json", "tests/e2e/__pycache__/clips.pyc"}


@pytest.fixture
def stage(tmp_path):
    """The container's stage, with its folders moved."""
    text = (DOCKER / "stage/stage.json").read_text()
    for folder, here in {"/srv/mocapd": tmp_path, "/usr/share/mocapd/demo/clips": CLIP.parent,
                         "/var/lib/mocapd": tmp_path / "state"}.items():
        text = text.replace(folder, str(here))
    (tmp_path / "stage.json").write_text(text)
    return tmp_path / "stage.json"


def sent_to_the_builder(folder, files, ignore_file):
    """Which of `files` reach the classic builder from a checkout that has them."""
    for file in files:
        (folder / "checkout" / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / "checkout" / file).touch()
    (folder / "checkout/.dockerignore").write_text(ignore_file)
    copy_context(folder / "checkout", folder / "context")
    return {file for file in files if (folder / "context" / file).exists()}


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="only Git can tell which files are sources")
def test_the_builder_gets_every_source_and_nothing_else(tmp_path):
    sources = set(output_of("git", "ls-files", "-z", cwd=ROOT).split("\0")[:-1])
    assert {"CMakeLists.txt", "docker/stage/stage.json", "client/web/build.mjs"} <= sources
    assert sent_to_the_builder(tmp_path, sources | LEFTOVERS, (ROOT / ".dockerignore").read_text()) == sources


def test_buildkit_has_no_ignore_file_of_its_own():
    assert list(DOCKER.glob("*.dockerignore")) == []


def test_a_pattern_starts_at_the_top_unless_it_has_two_stars(tmp_path):
    kept = {"web/build/a", "builder", "web/a.env", "web/no_cache"}
    files = kept | {"build/deep/a", "web/.env", "cache/a", "web/deep/cache/a"}
    assert sent_to_the_builder(tmp_path, files, "# builder\n\nbuild\n web/.env \n**/cache\n") == kept


@pytest.mark.parametrize("pattern", ["!build/keep", "*.env", "build/**", "../build"])
def test_a_pattern_that_is_not_plain_is_refused(tmp_path, pattern):
    with pytest.raises(SystemExit, match="cannot be followed"):
        sent_to_the_builder(tmp_path, {"a"}, pattern)


def test_the_health_check_follows_the_server(stage):
    def is_healthy() -> bool:
        return subprocess.run([DOCKER / "healthcheck", str(port)], stderr=subprocess.DEVNULL).returncode == 0

    with Server("mocapd", "--config", stage, *LOOPBACK_PORTS, env=TOKEN) as server:
        _, port = server.web
        wait_until(is_healthy, "health")
    assert not is_healthy()


@pytest.mark.parametrize("init", [[], pytest.param(["tini", "--"], marks=needs("tini"))], ids=["alone", "under init"])
def test_the_manuals_command_reloads_the_stage(stage, tmp_path, init):
    # Process 1 must be the test's own, so the command runs nowhere but in the server's namespace.
    namespace = ["unshare", "--map-root-user", "--pid", "--kill-child"]
    if subprocess.run([*namespace, "true"]).returncode != 0:
        pytest.skip("process namespaces cannot be made here")
    [command] = re.findall(r"docker compose exec mocapd (.*)", (ROOT / "docs/install.md").read_text())
    assert f"docker compose exec mocapd {command}\n" in stage.read_text()

    # The image has no procps, so the command gets no program but the shell.
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "sh").symlink_to(shutil.which("sh"))
    cue = tmp_path / "cue"
    os.mkfifo(cue)
    script = f'(read _ <{shlex.quote(str(cue))}; PATH={shlex.quote(str(programs))} {command}) & exec "$@"'
    launcher = [*namespace, "sh", "-c", script, "sh", *init]

    with Server("mocapd", "--config", stage, *LOOPBACK_PORTS, env=TOKEN, launcher=launcher) as server:
        try:
            stage.write_text(stage.read_text().replace('"ada"', '"understudy"'))
            cue.write_text("\n")
            server.wait_for_log("reloaded ")
            status = run("mocapctl", "--control", address_text(server.control), "status", env=TOKEN)
            assert "understudy" in status.stdout
        finally:
            server.stop(signal.SIGKILL)  # unshare ignores SIGTERM.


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
