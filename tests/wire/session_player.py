"""Plays the scripts in sessions/ to a client, and checks what the client tells its program. README.md has the form."""
import plain
from mock_stream import MockTcpStream, MockUdpStream
from programs import wait_until

SESSIONS = plain.load("sessions")


def cases(*transports):
    """Each pair of a script's name and a transport, for a client that has those transports."""
    return [(name, transport) for name, (_, script) in SESSIONS.items()
            for transport in script["transports"] if transport in transports]


def play(name, transport, start_client):
    """`start_client(address, timeout)` subscribes, and returns a function that gives the client's present state.

    A state has `subscribed`, all `ticks` so far, the latest `notice`, the count of `notices`, and its `fault` in words.
    """
    data, script = SESSIONS[name]
    unsent = iter(plain.split(data))
    with MockTcpStream() if transport == "tcp" else MockUdpStream() as server:
        read_state = start_client(server.address, script["timeout"])
        for step in script["steps"]:
            messages = [next(unsent) for _ in step.get("messages", [])]
            if step["do"] == "accept":
                server.accept()
            elif step["do"] == "send":
                server.send(messages)
            elif step["do"] == "answer":
                server.answers[step["request"]] = messages
            elif step["do"] == "close":
                server.end_output()
            else:
                _expect(step["state"], read_state, server)


def _meets(state, expected):
    return all(value in state.get("fault", "") if key == "refusal" else state.get(key) == value
               for key, value in expected.items())


def _expect(expected, read_state, server):
    state = {}

    def is_met():
        state.update(read_state())
        assert not (expected["subscribed"] and server.has_new_attempt), "the client gave up its subscription"
        return _meets(state, expected)

    try:
        wait_until(is_met, expected)
    except AssertionError as error:
        raise AssertionError(f"{error}\nThe client's state was {state}") from None
