"""A subscription's vicinity, in the subscriber and in the figure."""
import pytest

import crowds
from programs import wait_until
from stand_ins import Recorder
from vicinity_checks import HERE, FigureChecks, SubscriberChecks, vicinity_in


@pytest.fixture
def transport():
    return "tcp"


class TestSubscriber(SubscriberChecks):
    def test_an_impossible_vicinity_is_logged_and_ignored(self, subscribe, stage, moves):
        server = stage.keep(Recorder("tcp", crowds.welcome())).open()
        probe = subscribe(server.address)
        probe.until(lambda line: line.get("subscribed"))
        moves.give([HERE, [0, 0, 0, -1]])
        assert vicinity_in(server.wait_for("SetVicinity")) == HERE
        wait_until(lambda: "a finite radius of 0 or more" in probe.log, "the warning")


class TestFigure(FigureChecks):
    pass
