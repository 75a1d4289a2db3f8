"""The scripted sessions that every client plays, in tests/wire, for the C# and Godot clients alike."""
import plain
import session_player
from composed import RUN, WELCOME
from figure import View
from programs import wait_until
from stand_ins import Canned


def play_script(engine, name, transport):
    def start(address, timeout):
        probe = engine.start("Subscribe", {"port": address[1], "transport": transport, "format": "Local",
                                           "axes": "Blender", "timeout": timeout})

        def read_state():
            lines = probe.lines_so_far()
            latest = next((line for line in reversed(lines) if "status" in line), None)
            if not latest:
                return {}
            return latest | {"fault": latest["status"], "ticks": [line["tick"] for line in lines if "tick" in line]}

        return read_state

    session_player.play(name, transport, start)


def check_that_a_figure_logs_a_notice(engine, stage, axes):
    messages = [WELCOME | {"options": View("Local", axes).options()},
                {"type": "Error", "code": "LimitReached", "message": "some are left out"} | RUN]
    probe = engine.figure(stage.keep(Canned(b"".join(map(plain.write, messages)))).open().address)
    wait_until(lambda: "mocapd: the server says: some are left out" in probe.log, "the notice in the log")
