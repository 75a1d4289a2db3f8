"""The limits that a crowd meets."""
import json
import socket
import struct
import threading

import pytest

import mocapd
import plain
from composed import DESCRIPTION, FRAME, WELCOME
from mock_stream import MockTcpStream
from programs import TIMEOUT, wait_until
from test_session import Conversation

ID_MARK, TICK_MARK = 0x1D1D1D1D, 0x7C7C7C7C


@pytest.fixture(scope="module")
def numbered():
    """Gives a description, or with a tick a frame. flatc writes each once, and the numbers are put in afterwards."""
    ids = {"view": ID_MARK, "character": ID_MARK}
    rig, pose = plain.write(DESCRIPTION | ids), plain.write(FRAME | ids | {"tick": TICK_MARK})

    def message(id, tick=None):
        data = rig if tick is None else pose.replace(struct.pack("<I", TICK_MARK), struct.pack("<I", tick))
        return data.replace(struct.pack("<I", ID_MARK), struct.pack("<I", id))

    return message


@pytest.mark.parametrize("characters, options, held", [
    (2, {}, 1024), (300, {}, 1200), (300, {"queue_capacity": 1024}, 1024),
    (300, {"queue_capacity": 10, "queue_grows": True}, 1200)])
def test_the_default_queue_holds_four_frames_of_each_character(subscribe, numbered, characters, options, held):
    frames = [numbered(sent % characters, sent // characters) for sent in range(1500)]
    with MockTcpStream() as server:
        subscriber = subscribe(server.address, format="world", **options)
        server.accept()
        server.send([plain.write(WELCOME), *map(numbered, range(characters)), *frames,
                     plain.write({"type": "Error", "message": "that is all"})])
        wait_until(lambda: subscriber.notice, "the last message")
        assert (len(subscriber.poll()), subscriber.dropped_frames) == (held, 1500 - held)


def test_more_characters_than_4096_are_kept_and_share_their_rig(tmp_path, numbered):
    talk = Conversation(tmp_path)
    talk.hear(*map(numbered, range(4200)))
    assert len(talk.session.descriptions) == 4200
    assert talk.session.descriptions[0].joints is talk.session.descriptions[4199].joints


def test_beyond_the_limit_the_character_that_has_been_quiet_longest_is_forgotten(tmp_path, numbered, monkeypatch):
    monkeypatch.setattr("mocapd._session.MAX_CHARACTERS", 3)
    talk = Conversation(tmp_path)
    talk.hear(numbered(1), numbered(2), numbered(3), numbered(1, tick=5), numbered(4))
    assert set(talk.session.descriptions) == {1, 3, 4}


def test_a_control_reply_may_be_larger_than_a_kilobyte_for_each_character_of_a_full_server():
    def answer(port):
        with port.accept()[0] as connection, connection.makefile("rb") as lines:
            for line, size in zip(lines, (0, 33 << 20)):
                reply = {"jsonrpc": "2.0", "id": json.loads(line)["id"], "result": {"text": "a" * size}}
                connection.sendall(json.dumps(reply).encode() + b"\n")

    with socket.create_server(("127.0.0.1", 0)) as port:
        server = threading.Thread(target=answer, args=[port])
        server.start()
        with mocapd.ControlClient(port.getsockname(), timeout=TIMEOUT) as control:
            assert len(control.call("character.list")["text"]) == 33 << 20
        server.join()
