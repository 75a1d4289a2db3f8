"""mocapctl repeats a move, since the server lets each one lapse."""
import time
from contextlib import closing

from mock_control import MockControl
from programs import run

MOVE = "steer.move", {"vx": -1, "vz": 0}
REFUSAL = {"error": {"code": -32000, "message": "ada has no gait", "data": {"kind": "conflict"}}}


def test_a_move_is_made_once():
    with closing(MockControl({})) as server:
        run("mocapctl", *server.options, "steer", "move", -1, 0)
        assert server.calls == [MOVE]


def test_a_move_is_repeated_on_one_connection_and_reported_once():
    with closing(MockControl({})) as server:
        start = time.monotonic()
        assert run("mocapctl", *server.options, "steer", "move", -1, 0, "--for", 1).stdout == "done at tick 100\n"
        assert time.monotonic() - start >= 0.95
        assert 2 <= len(server.calls) <= 21 and all(call == MOVE for call in server.calls)
        assert server.connections == 1


def test_a_refusal_ends_the_repeats_only_on_its_own_server():
    with closing(MockControl({})) as willing, closing(MockControl({"steer.move": REFUSAL})) as refusing:
        result = run("mocapctl", *willing.options, *refusing.options, "steer", "move", -1, 0, "--for", 1, status=3)
        assert "ada has no gait" in result.stderr
        assert refusing.calls == [MOVE] and len(willing.calls) > 1
