"""The scripted sessions that every client plays, in tests/wire."""
import pytest

import session_player
from script_checks import check_that_a_figure_logs_a_notice, play_script


@pytest.mark.parametrize("name, transport", session_player.cases("tcp", "udp"))
def test_a_scripted_session(engine, name, transport):
    play_script(engine, name, transport)


def test_a_figure_logs_a_notice(engine, stage):
    check_that_a_figure_logs_a_notice(engine, stage, "Unity")
