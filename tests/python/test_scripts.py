"""The scripted sessions that every client plays, in tests/wire."""
import pytest

import session_player
from programs import wait_until


@pytest.fixture
def start_client(subscribe, transport):
    def start(address, timeout):
        subscriber = subscribe(address, transport=transport, format="local", axes="blender", timeout=timeout)
        ticks = []

        def read_state():
            ticks.extend(frame.tick for frame in subscriber.poll())
            return {"subscribed": subscriber.is_subscribed, "ticks": ticks, "fault": str(subscriber.error),
                    "notice": subscriber.notice and subscriber.notice.message, "notices": subscriber.notice_count}

        return read_state

    return start


@pytest.mark.parametrize("name, transport", session_player.cases("tcp", "udp"))
def test_a_scripted_session(start_client, name, transport):
    session_player.play(name, transport, start_client)


def test_a_notice_is_logged_once_however_often_it_comes(start_client, transport, caplog):
    session_player.play("left_out", transport, start_client)
    wait_until(lambda: "left out" in caplog.text, "the notice in the log")
    assert caplog.text.count("left out") == 1
