"""What the server does when mocapd-import fails. A script stands in for it, beside a copy of mocapd."""
import base64
import os
import shutil
import signal
from pathlib import Path

import pytest

import clips
import programs
from control_client import request
from libraries import gltf, listed, names, replace, skipped
from programs import BIN, wait_until
from stages import character, cut

pytestmark = pytest.mark.skipif(not (BIN / "mocapd-import").exists(), reason="this build does not read FBX")

# The first line of the file says what to do. An import that succeeds prints the rest, which is glTF.
STAND_IN = """#!/bin/sh
here=${0%/*}
ulimit -c 0
echo $$ >>"$here/started"
read -r behaviour
case $behaviour in
  crash) kill -SEGV $$ ;;
  alarm) kill -ALRM $$ ;;
  memory) exit 3 ;;
  refuse) echo "it is from FBX 5" >&2; exit 1 ;;
  odd) exit 42 ;;
  garbage) printf 'glTF\\377\\000 nonsense'; exit ;;
  silent) exit ;;
  noisy) yes "$(printf '\\033[2Jnoise')" | head -c 1000000 >&2; exit 1 ;;
  hang) while [ -e "$here/hold" ]; do sleep 0.05; done ;;
esac
exec cat
"""


def fbx(behaviour):
    return f"{behaviour}\n{gltf({'Walk': 1, 'Run': 3})}"


class Installation:
    """A folder with mocapd and the stand-in. An import that hangs does so until `release`."""

    def __init__(self, stage, mocapd):
        self.stage, self.folder = stage, stage.folder / "bin"
        self.folder.mkdir()
        os.link(mocapd, self.folder / "mocapd")
        (self.folder / "mocapd-import").write_text(STAND_IN)
        (self.folder / "mocapd-import").chmod(0o755)
        for name in ("started", "hold"):
            (self.folder / name).touch()

    def serve(self, settings=None, **options):
        library = {"folders": ["clips"], "uploads": "uploads", "clips": settings or {}}
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(programs, "BIN", self.folder)
            return self.stage.start("--config", self.stage.write(character(cut("north"), loop=True), library=library),
                                    **options)

    def imports(self, at_least=1):
        """The folder under /proc of each import that has started."""
        wait_until(lambda: (self.folder / "started").read_text().count("\n") >= at_least, "an import")
        return [Path("/proc", pid) for pid in (self.folder / "started").read_text().split()]

    def release(self):
        (self.folder / "hold").unlink(missing_ok=True)


@pytest.fixture(scope="module")
def mocapd(tmp_path_factory):
    return shutil.copy(BIN / "mocapd", tmp_path_factory.mktemp("program"))


@pytest.fixture
def installed(stage, mocapd):
    installation = Installation(stage, mocapd)
    yield installation
    installation.release()


@pytest.mark.parametrize("launcher", [(), ("env", "--ignore-signal=CHLD")], ids=["plain", "SIGCHLD ignored"])
def test_each_failure_is_named_and_leaves_no_process(stage, installed, launcher):
    reasons = {"crash": "crashed", "alarm": "limit of 30 s", "memory": "out of memory", "refuse": "it is from FBX 5",
               "odd": "42", "garbage": "", "silent": "", "noisy": "noise"}
    for behaviour in [*reasons, "succeed"]:
        replace(stage, f"{behaviour}.fbx", fbx(behaviour))
    installed.serve(launcher=launcher)
    errors = skipped(stage)
    assert errors.keys() == {f"{behaviour}.fbx" for behaviour in reasons}
    for behaviour, reason in reasons.items():
        error = errors[f"{behaviour}.fbx"]
        assert reason in error.split(f"{behaviour}.fbx")[1] and error.isprintable() and len(error) < 2000
        assert f"{behaviour}.fbx" in stage.server.log
    assert names(stage) == {"north", "east", "succeed", "succeed#Walk", "succeed#Run"}
    assert listed(stage, "format")["succeed#Run"] == "fbx"
    assert not any(process.exists() for process in installed.imports())


def test_a_file_that_failed_is_imported_again_only_on_request(stage, installed):
    replace(stage, "bad.fbx", fbx("crash"))
    installed.serve()
    for _ in range(3):
        assert stage.control.refusal("playlist.set", items=[cut("bad")]) == "bad_file"
    stage.control.call("clip.reload")
    assert len(installed.imports()) == 1
    assert stage.control.call("clip.reload", clip="bad")["failed"][0]["clip"] == "bad"
    assert len(installed.imports()) == 2


@pytest.mark.parametrize("spoil", [Path.unlink, lambda path: path.chmod(0o644)], ids=["missing", "not executable"])
def test_an_importer_that_cannot_be_started_is_named(stage, installed, spoil):
    spoil(installed.folder / "mocapd-import")
    replace(stage, "walk.fbx", fbx("succeed"))
    installed.serve()
    error = skipped(stage)["walk.fbx"]
    assert "walk.fbx" in error and str(installed.folder / "mocapd-import") in error
    assert names(stage) == {"north", "east"}


def test_the_old_version_stays_when_the_import_of_a_new_one_crashes(stage, installed):
    replace(stage, "walk.fbx", fbx("succeed"))
    installed.serve()
    assert listed(stage, "loaded")["walk"]
    listener = stage.listen()
    replace(stage, "walk.fbx", fbx("crash"))
    assert "crashed" in listener.event("clip.changed", clip="walk", change="failed")["error"]
    stage.control.call("character.create", character="bo", playlist={"items": [cut("walk#Run")]})
    assert stage.control.items("duration", character="bo") == [3]


def test_a_hanging_import_holds_up_nothing_and_joins_when_it_ends(stage, installed):
    replace(stage, "a_slow.fbx", fbx("hang"))
    installed.serve()
    installed.imports()
    waiter = stage.connect_control()
    waiter.send(request("clip.info", 1, clip="a_slow"))
    stage.watch().frames(3)
    listener = stage.listen()
    replace(stage, "later.bvh", clips.EAST)
    listener.event("clip.changed", clip="later", change="added")
    stage.control.call("playlist.set", items=[cut("later")])
    stage.control.call("clip.add", name="sent.bvh", data=base64.b64encode(clips.NORTH.encode()).decode())
    answer = wait_until(lambda: len((now := stage.control.call("clip.list"))["pending"]) < 2 and now, "the list")
    assert answer["pending"] == ["a_slow.fbx"]
    assert {clip["name"] for clip in answer["clips"]} == {"north", "east", "later", "sent"}
    installed.release()
    assert waiter.receive()["result"]["name"] == "a_slow"
    assert "a_slow#Run" in names(stage)


def test_many_hanging_imports_hold_up_no_other_file(stage, installed):
    for number in range(8):
        replace(stage, f"a_slow{number}.fbx", fbx("hang"))
    installed.serve()
    installed.imports(at_least=2)
    wait_until(lambda: "east.bvh" not in stage.control.call("clip.list")["pending"], "the file after them")
    stage.control.call("clip.add", name="sent.bvh", data=base64.b64encode(clips.NORTH.encode()).decode())


def test_a_hanging_import_does_not_hold_up_the_reload_of_another_clip(stage, installed):
    installed.serve()
    replace(stage, "slow.fbx", fbx("hang"))
    installed.imports()
    assert stage.control.call("clip.reload", clip="east")["changed"] == ["east"]


def test_an_import_inherits_no_socket_and_no_token(stage, installed):
    installed.serve(env={"MOCAPD_CONTROL_TOKEN": "sesame", "MOCAPD_STREAM_TOKEN": "barley"})
    stage.watch(token="barley").frames(1)
    replace(stage, "slow.fbx", fbx("hang"))
    process, = installed.imports()
    files = [os.readlink(link) for link in (process / "fd").iterdir()]
    assert [file for file in files if not file.startswith("/memfd:")] == [str(installed.folder / "mocapd-import")]
    variables = (process / "environ").read_bytes()
    has_token = b"sesame" in variables or b"barley" in variables
    assert not has_token


@pytest.mark.parametrize("method, params", [
    ("clip.list", {}), ("clip.reload", {"clip": "slow"}), ("clip.info", {"clip": "slow#Run"}),
    ("playlist.set", {"items": [cut("slow#Run")]}), ("transport.cut", {"clip": "slow#Run"}),
    ("character.create", {"character": "bo", "rig": "slow#Run"}),
    ("clip.add", {"name": "sent.fbx", "data": base64.b64encode(fbx("hang").encode()).decode()})])
def test_a_server_stops_while_a_call_waits_for_an_import(stage, installed, method, params):
    replace(stage, "slow.fbx", fbx("hang"))
    installed.serve()
    stage.connect_control().send(request(method, 1, **params))
    installed.imports(at_least=2 if method in ("clip.add", "clip.reload") else 1)
    stage.watch().frames(3)
    stage.server.stop(signal.SIGTERM)
    assert not any(process.exists() for process in installed.imports())
    assert list(stage.folder.glob("uploads/*")) == []
