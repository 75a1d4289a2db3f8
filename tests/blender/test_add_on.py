"""Installing, connecting, and what the panel says when something is wrong."""
import re
import signal
from contextlib import closing

import pytest

import plain
from programs import ROOT, wait_until
from relay import Recital
from remote import BlenderError
from stages import character, cut

ADA = character(cut("north"), autoplay=False)
HAS_TIMER = "bpy.app.timers.is_registered(mocapd_blender.update)"


def test_it_runs_from_the_zip_alone_and_has_the_servers_version(blender):
    assert blender.get("mocapd_blender.mocapd.__file__").startswith(str(blender.zip.parent))
    assert not blender.get("'mocapd' in sys.modules")
    version = re.search(r"project\(mocapd VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    blender.run("import addon_utils")
    assert blender.get("'%d.%d.%d' % addon_utils.module_bl_info(mocapd_blender)['version']") == version


@pytest.mark.parametrize("ending", ["bpy.ops.wm.read_homefile(use_empty=True)",
                                    "bpy.ops.preferences.addon_disable(module=MODULE); "
                                    "bpy.ops.preferences.addon_enable(module=MODULE)"])
def test_another_file_or_disabling_it_disconnects(blender, stage, ending):
    blender.connect(stage.serve(ADA).stream)
    blender.until_status("Connected")
    assert blender.get(HAS_TIMER)
    blender.run(ending)
    wait_until(lambda: stage.control.status()["subscribers"] == 0, "the subscription to end")
    assert blender.get(f"update(), {HAS_TIMER}") == ["Not connected", False]


def test_of_a_crowd_only_the_first_64_are_built_whichever_frames_an_update_gets(blender, stage):
    blender.connect(stage.serve(*(ADA | {"name": f"extra{index}"} for index in range(66))).stream)
    blender.run("subscriber = mocapd_blender.live.link.subscriber\n"
                "names = {'extra63', 'extra64', 'extra65'}\n"
                "subscriber.poll = lambda: [frame for frame in type(subscriber).poll(subscriber)\n"
                "                           if frame.description.name in names]")
    blender.until_status("Only 64 characters are shown")
    blender.run("for _ in range(20): update()")
    wait_until(lambda: blender.get("update() and 'extra63' in bpy.data.objects"), "the last that is shown")
    assert blender.get("[each.name for each in bpy.data.objects]") == ["extra63"]


def test_the_interface_never_waits_for_a_frozen_server(blender, stage):
    server = stage.serve(ADA)
    server.process.send_signal(signal.SIGSTOP)
    blender.run("import threading; callers = set()\n"
                "def note(event, _, main=threading.get_ident()):\n"
                "    if event.startswith('socket.'): callers.add(threading.get_ident() == main)\n"
                "sys.addaudithook(note)")
    blender.connect(server.stream)
    blender.until_status("no answer for 3 s")
    server.process.send_signal(signal.SIGCONT)
    blender.until_status("Connected: 1 character")
    assert blender.get("list(callers)") == [False]


def test_the_panel_names_a_wrong_port(blender, stage):
    blender.connect(stage.serve(ADA).control)
    blender.until_status("this is not a mocapd stream port")


def test_the_panel_names_an_unknown_character(blender, stage):
    blender.connect(stage.serve(ADA).stream, character="eve")
    blender.until_status("the subscription was refused")
    assert "eve" in blender.get("update()")


def test_the_panel_names_a_malformed_message(blender):
    data, _ = plain.load("malformed")["parent_later"]
    with closing(Recital(plain.split(data)[1])) as server:
        blender.connect(server.address)
        blender.until_status("malformed message: a joint's parent does not come before it")
    assert blender.get("len(bpy.data.objects)") == 0


def test_a_bad_address_is_reported_at_once(blender):
    with pytest.raises(BlenderError, match="is not an address"):
        blender.connect(("127.0.0.1", 70000))
    assert blender.get("update()") == "Not connected"


def test_the_token_is_sent_and_never_saved(blender, stage):
    token, path = "open sesame 0123456789", stage.folder / "saved.blend"
    (stage.folder / "token").write_text(token)
    blender.run(f"bpy.context.window_manager.mocapd_token = {token!r}")
    blender.connect(stage.serve(ADA, stream={"port": 0, "token_file": "token"}).stream)
    blender.until_status("Connected: 1 character")
    blender.run(f"bpy.ops.wm.save_as_mainfile(filepath={str(path)!r}, compress=False)")
    assert b"127.0.0.1:" in path.read_bytes() and token.encode() not in path.read_bytes()
