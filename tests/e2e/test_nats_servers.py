"""Several servers with one epoch: sharing a show, and standing by for each other."""
import signal
import time
from contextlib import ExitStack

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from brokers import Broker, Watch
from metrics import scrape
from poses import assert_near, origin_of
from programs import address_text, run, wait_until
from stages import LIVE_BLEND, Stage, character, cut

RATE = 60


@pytest.fixture
def other(tmp_path_factory):
    with ExitStack() as cleanup:
        yield Stage(tmp_path_factory.mktemp("other"), cleanup)


@pytest.fixture
def epoch():
    return round(time.time()) - 100


def wanderer(name="ada"):
    return character(cut("north", 0, 0.7, blend=0.2), cut("east", 0, 0.4, blend=0.1, label="run", turn=25), name=name,
                     loop=True)


def edit_both(stages, *command):
    controls = [word for stage in stages for word in ("--control", address_text(stage.server.control))]
    tick = stages[0].tick_in(1.5)  # Further ahead than mocapctl would aim, for a loaded machine.
    run("mocapctl", *controls, "--at-tick", tick, *command)
    return tick


def sign_free(values):
    """Each position, and then the matrix of its rotation, which a quaternion shares with its negative."""
    rows = np.reshape(values, (-1, 7))
    return np.hstack([rows[:, :3], Rotation.from_quat(rows[:, 3:]).as_matrix().reshape(-1, 9)]).ravel()


def common_frames(clients, last, is_placed_anew=False, items_too=True):
    """The frames that both servers sent up to this tick, which must be the same.

    Saved state has a figure's place in floats, and its yaw without the whole turns that give a quaternion its sign.
    """
    def numbers(frame):
        item = frame.item if items_too else 0
        values = sign_free(frame.values) if is_placed_anew else frame.values
        return [frame.playhead, frame.passIndex, item, *np.broadcast_to(origin_of(frame), 3), *values]

    ours, theirs = ({frame.tick: frame for frame in client.frames_to(last)} for client in clients)
    ticks = sorted(ours.keys() & theirs.keys())
    assert len(ticks) >= 5
    for tick in ticks:
        assert ours[tick].timeNs == theirs[tick].timeNs
        assert_near(numbers(ours[tick]), numbers(theirs[tick]), 1e-5 if is_placed_anew else 0)
    return [ours[tick] for tick in ticks]


@pytest.mark.parametrize("written", ["2025-01-01T19:30:00Z", "2025-01-01 19:30:00+00:00", "2025-01-01T20:30:00+01:00"])
def test_an_epoch_is_read_in_each_form_of_rfc_3339(stage, written):
    stage.serve(character(cut("north")), epoch=written)
    assert stage.connect().subscribe().epochUnixNs == 1_735_759_800 * 10 ** 9


def test_servers_with_one_epoch_tick_together_with_the_same_poses_through_a_live_edit(stage, other, epoch):
    def lag(server):
        """In ticks, behind the wall clock. It is never ahead of it."""
        before, tick, after = time.time(), server.tick_in(0), time.time()
        assert tick <= (after - epoch + 0.002) * RATE
        return (before - epoch) * RATE - tick

    for each in (stage, other):
        each.serve(wanderer(), epoch=epoch)
        wait_until(lambda: lag(each) < 1, "the tick that the wall clock calls for")
    clients = stage.watch(), other.watch()
    tick = edit_both((stage, other), "playlist", "set", "east", "--loop")
    frames = common_frames(clients, tick + RATE)
    assert len({tuple(frame.values) for frame in frames}) == len(frames)
    old_items = {frame.item for frame in frames if frame.tick < tick}
    new_items = {frame.item for frame in frames if frame.tick >= tick}
    assert old_items <= {1, 2} and new_items == {3}


def test_a_server_that_restarts_with_its_state_has_the_poses_of_the_one_that_ran_on(stage, other, epoch):
    for each in (stage, other):
        each.serve(wanderer(), epoch=epoch, state_dir="state")
    steady = stage.watch()
    edit = edit_both((stage, other), "playlist", "set", "east:0-0.3", "north:1-1.4", "--loop")
    steady.frames_to(edit + (LIVE_BLEND + 0.5) * RATE)  # A blend that is under way is not kept.
    other.restart(signal.SIGKILL)
    frames = common_frames((steady, other.watch()), other.tick_in(1.5), is_placed_anew=True)
    assert {frame.item for frame in frames} == {3, 4}


def test_servers_that_reload_at_different_moments_agree_with_each_other_and_with_a_new_one(stage, other, epoch):
    edited = character(cut("east", 0, 0.3, blend=0.1), cut("north", 1, 1.4, blend=0.1), loop=True)
    for each in (stage, other):
        each.serve(wanderer(), epoch=epoch)
    for each in (stage, other):
        each.watch().frames(7)
        each.write(edited, epoch=epoch)
        each.server.process.send_signal(signal.SIGHUP)
        each.server.wait_for_log("reloaded /")
    common_frames((stage.watch(), other.watch()), other.tick_in(1), items_too=False)
    other.restart()
    common_frames((stage.watch(), other.watch()), other.tick_in(1), items_too=False)


def test_a_subscriber_gets_the_characters_of_two_servers(stage, other, epoch):
    broker = Broker(stage).start()
    stage.serve(wanderer("ada"), epoch=epoch, outputs=[broker.output()])
    other.serve(wanderer("bo") | {"rename": {"Base": "Hips"}}, epoch=epoch, outputs=[broker.output()])
    with Watch(broker) as watch:
        wait_until(lambda: len({*watch.ticks("ada")} & {*watch.ticks("bo")}) > 10, "ticks with both characters")
        assert "Base" in watch.frames("ada")[-1]["joints"] and "Hips" in watch.frames("bo")[-1]["joints"]


def test_a_subscriber_misses_at_most_two_frames_when_one_of_two_mirrored_servers_dies(stage, other, epoch):
    broker = Broker(stage).start()
    stage.serve(wanderer(), epoch=epoch, outputs=[broker.output()])
    with Watch(broker) as watch:
        watch.first_tick_after()
        standby = other.serve(wanderer(), epoch=epoch, outputs=[broker.output()])
        wait_until(lambda: scrape(standby)["frames_total{transport=nats}"] > 30, "the standby to publish")
        asker = broker.connect("answers")
        asker.publish("mocapd.ada.world.describe", reply_to="answers")
        assert len({asker.receive().run_id for _ in range(2)}) == 2

        def lost():
            """On a loaded machine, the standby may skip a tick or drop a frame for reasons of its own."""
            metrics = scrape(standby)
            return metrics["skipped_ticks_total"] + metrics["dropped_frames_total{transport=nats}"]

        lost_before, first = lost(), other.tick_in(0.1)
        watch.first_tick_after(first)
        stage.server.stop(signal.SIGKILL)
        last = other.tick_in(1)
        watch.first_tick_after(last)
        ticks = watch.ticks()
        assert len(set(range(first, last)) - set(ticks)) <= 2 + lost() - lost_before
        assert ticks == sorted(set(ticks)) and not watch.log
