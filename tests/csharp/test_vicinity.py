"""A subscription's vicinity, over both transports and in the Unity components."""
import pytest

from stand_ins import Canned
from vicinity_checks import FigureChecks, SubscriberChecks


class TestSubscriber(SubscriberChecks):
    pass


class TestFigure(FigureChecks):
    pass


@pytest.mark.parametrize("vicinity", [[0, 0, 0, -1], [0, "NaN", 0, 1], [0, 0, 0, "Infinity"]])
def test_an_impossible_vicinity_throws_at_once(engine, stage, vicinity):
    engine.assert_no_fault = lambda log: None
    probe = engine.start("Subscribe", {"port": stage.keep(Canned(b"")).address[1], "vicinity": vicinity})
    assert probe.process.wait() != 0
    assert "ArgumentException" in probe.log and "a finite radius of 0 or more" in probe.log
