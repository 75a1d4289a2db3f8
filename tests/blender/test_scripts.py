"""The scripted sessions that every client plays, in tests/wire, as the panel tells of them."""
import re

import pytest

import session_player


@pytest.mark.parametrize("name, transport", session_player.cases("tcp", "udp"))
def test_a_scripted_session(blender, name, transport):
    def read_state():
        panel, ticks, notices = blender.get("update(), ticks, subscriber.notice_count")
        notice = re.search("^The server's last notice: (.*)", panel, re.MULTILINE)
        return {"subscribed": panel.startswith("Connected"), "ticks": ticks, "fault": panel.splitlines()[0],
                "notice": notice and notice[1], "notices": notices}

    def start(address, _timeout):
        blender.connect(address, transport=transport.upper())
        blender.run("note_ticks()")
        return read_state

    session_player.play(name, transport, start)
    assert blender.get("[each.type for each in bpy.data.objects]") == ["ARMATURE"]
