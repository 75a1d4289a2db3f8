"""What is installed, the unit, and the Debian package. `fresh` installs the package itself."""
import json
import re

import pytest

from programs import BIN, ROOT, run
from shell import BUILD, CLIP, needs, output_of

UNIT = "lib/systemd/system/mocapd.service"


def test_schemas_are_installed(prefix):
    assert {path.name for path in (prefix / "share/mocapd/schemas").iterdir()} == {
        "control.openrpc.json", "stage.schema.json", "stream.fbs"}


def test_every_package_in_the_page_has_its_licence(prefix):
    if not (BUILD / "page/index.html").exists():
        pytest.skip("this build has no page")
    locked = json.loads((ROOT / "client/web/package-lock.json").read_text())["packages"]
    bundled = {path.removeprefix("node_modules/") for path, package in locked.items()
               if path and not package.get("dev") and "esbuild" not in path}
    folder = prefix / "share/doc/mocapd/licences/page"
    assert {str(path.parent.relative_to(folder)) for path in folder.rglob("LICENSE")} == bundled


def test_the_example_stage_loads_with_its_commented_character(prefix, tmp_path):
    text = (prefix / "share/mocapd/stage.json").read_text()
    stage = tmp_path / "stage.json"
    stage.write_text(text.replace("/srv/mocapd", str(CLIP.parent)).replace("/var/lib/", "").replace("// {", "{"))
    assert "ada" in run("mocapd", "--config", stage, "--check").stdout


@needs("systemd-analyze")
def test_the_unit_is_valid_and_hardened(prefix, tmp_path):
    unit = tmp_path / "mocapd.service"
    unit.write_text((prefix / UNIT).read_text().replace("ExecStart=", f"ExecStart={prefix}/bin/"))
    assert "mocapd" not in output_of("systemd-analyze", "verify", "--man=no", unit)
    output_of("systemd-analyze", "security", "--offline=yes", "--threshold=20", unit)  # An exposure of 2.0 in 10.


@needs("systemd-analyze")
def test_the_unit_waits_for_the_network_and_the_time_and_never_gives_up(tmp_path):
    text = (ROOT / "packaging/mocapd.service").read_text()
    unit = tmp_path / "mocapd.service"
    unit.write_text(text.replace("ExecStart=", f"ExecStart={BIN}/"))
    # At this level it prints the unit as systemd has understood it.
    loaded = output_of("systemd-analyze", "verify", "--man=no", unit, env={"SYSTEMD_LOG_LEVEL": "debug"})
    settings = set(re.findall(r"^\t\t(\w+): (\S+)", loaded, re.MULTILINE))
    assert settings >= {("Wants", "network-online.target"), ("After", "network-online.target"),
                        ("After", "time-sync.target"), ("Restart", "always"), ("RestartSec", "2s")}
    # It does not print the start limit, which counts only in the first section.
    assert "StartLimitIntervalSec=0" in text.partition("[Service]")[0].splitlines()


@needs("dpkg-shlibdeps")
@needs("file")
def test_the_debian_package(tmp_path):
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    [package] = tmp_path.glob("*.deb")
    assert re.search(r"\blibsodium\d+", output_of("dpkg-deb", "--field", package, "Depends"))
    assert output_of("dpkg-deb", "--info", package, "conffiles").split() == ["/etc/mocapd/stage.json"]

    rows = [line.split() for line in output_of("dpkg-deb", "--contents", package).splitlines()]
    assert {(row[0], row[1]) for row in rows} == {
        (mode, "root/root") for mode in ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--", "lrwxrwxrwx")}
    paths = {row[5].removeprefix("./") for row in rows}
    assert {path.split("/")[0] for path in paths} == {"etc", "usr"}
    assert paths >= {"etc/mocapd/stage.json", "usr/bin/mocapd", "usr/bin/mocapctl", f"usr/{UNIT}",
                     "usr/share/man/man1/mocapd.1.gz", "usr/share/zsh/vendor-completions/_mocapd",
                     "usr/share/doc/mocapd/copyright"}
