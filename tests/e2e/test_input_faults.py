"""Bad numbers, garbage and floods at a live input never reach a subscriber."""
import math
import random

import numpy as np
import pytest

from control_client import contains
from motions import Motion, length
from performers import (LEFT_ARM_UP, MANNERS, curves_of, frames_until_posed, limb_error, listed, live, perform,
                        performed, port)
from programs import wait_until
from puppets import HEIGHT, STANDING, add_clips, puppet
from senders import IDENTITY, bundle, live_link_face, mocopi_frame, osc, slime_vr, vmc_bones, xr_animator
from threads import tick_never_waits


def spoiled(pose, bone, position=None, rotation=None):
    return pose | {bone: (position or pose[bone][0], rotation or pose[bone][1])}


GOOD = performed(LEFT_ARM_UP)
BAD_POSES = [spoiled(GOOD, "RightUpperArm", rotation=(math.nan, 0, 0, 1)),
             spoiled(GOOD, "RightUpperArm", rotation=(0, 0, 0, 0)),
             spoiled(GOOD, "LeftLowerLeg", rotation=(0, math.inf, 0, 1)),
             spoiled(GOOD, "Hips", position=(math.nan, HEIGHT, 0)),
             spoiled(GOOD, "Hips", position=(0, HEIGHT - 999, 0)),
             spoiled(GOOD, "Hips", position=(3e38, HEIGHT, 0))]


def garbage(valid, count):
    """Random bytes, and pieces from the start of a valid datagram."""
    choice = random.Random(1)
    return [b"", bytes(65000), *(choice.randbytes(choice.randrange(1, 300)) for _ in range(count)),
            *(valid[:choice.randrange(1, len(valid), 2)] for _ in range(count))]


@pytest.fixture
def stage(stage):
    return add_clips(stage)


class TestBadInput:
    """The performer differs from the playlist only in the left arm, so the rest must be still even during a fade."""

    def start(self, stage, manner):
        type, datagrams = MANNERS[manner]
        stage.serve(puppet(layers=live()), inputs=[port(type=type)])
        client = stage.watch()
        sender = perform(stage, lambda number: datagrams(GOOD, number))
        return sender, client, frames_until_posed(client, LEFT_ARM_UP, degrees=0.5)[-1:]

    def assert_unharmed(self, frames):
        shown = Motion.of(*frames)
        assert np.isfinite(shown.positions).all() and np.isfinite(shown.rotations).all()
        for joint in set(shown.names) - shown.below("LeftArm"):
            assert length(shown[joint] - shown[joint][0]).max() < 0.01, joint

    @pytest.mark.parametrize("manner", ["slime_vr", "xr_animator", "mocopi"])
    def test_bad_numbers_and_garbage_reach_no_subscriber(self, stage, manner):
        sender, client, frames = self.start(stage, manner)
        datagrams, first = MANNERS[manner][1], sender.number
        junk = garbage(max(datagrams(GOOD, 1), key=len), 30)
        junk += [osc("/VMC/Ext/Bone/Pos", "RightUpperArm", *["wrong"] * 7), osc("/VMC/Ext/Bone/Pos", "Hips", 1.0),
                 *vmc_bones({"Tail": IDENTITY})]

        def mixed(number):
            """Three frames of each fault, and then a good one."""
            pose = GOOD if number % 4 == 0 else BAD_POSES[number // 4 % len(BAD_POSES)]
            return datagrams(pose, number) + junk[number % 20::20]
        sender.datagrams = mixed
        frames += client.frames_until(lambda _: sender.number > first + 5 * len(BAD_POSES))
        sender.datagrams = lambda number: datagrams(GOOD, number)
        self.assert_unharmed(frames + client.frames_to(stage.tick_in(0.1)) + frames_until_posed(client, LEFT_ARM_UP))
        assert listed(stage)["refused"] > 0 and listed(stage)["problem"]

    def test_a_root_that_drops_by_999_m_is_a_performer_who_has_gone(self, stage):
        sender, client, frames = self.start(stage, "xr_animator")
        sender.datagrams = lambda _: xr_animator(GOOD, drop=999)
        frames += frames_until_posed(client, STANDING)
        assert listed(stage)["state"] == "lost"
        sender.datagrams = lambda _: xr_animator(GOOD)
        self.assert_unharmed(frames + frames_until_posed(client, LEFT_ARM_UP))

    def test_a_flood_reaches_no_subscriber_and_the_tick_never_waits(self, stage):
        sender, client, frames = self.start(stage, "slime_vr")
        flood = garbage(slime_vr(GOOD, 0)[0], 100) + slime_vr(GOOD, 0) * 200
        with tick_never_waits(stage.server):
            for _ in range(25):
                sender.send(flood)
                frames += client.frames(1)
            frames += client.frames_to(stage.tick_in(0.1))
        self.assert_unharmed(frames + frames_until_posed(client, LEFT_ARM_UP))

    def test_garbage_is_no_performer_for_any_type(self, stage):
        valid = {"vmc": bundle(osc("/VMC/Ext/Bone/Pos", "Hips", *[1.0] * 7)), "mocopi": mocopi_frame(GOOD, 1),
                 "live_link_face": live_link_face({}, 1), "stream": b"\x40\0\0\0\x10\0\0\0MCPD" + b"\xff" * 56}
        stage.serve(puppet(layers=[live(type, name=type)[0] for type in valid]),
                    inputs=[port(type, type) for type in valid])
        client = stage.watch()
        for type, datagram in valid.items():
            junk = garbage(datagram, 20)
            perform(stage, lambda number, junk=junk: junk * (number == 0), type)
            wait_until(lambda: listed(stage, type)["refused"] >= 20, "the refusals")
        frames = client.frames_to(stage.tick_in(0.1))
        assert all(contains(listed(stage, type), {"state": "waiting", "frames": 0}) for type in valid)
        assert max(map(limb_error(STANDING), frames)) < 0.01 and not curves_of(frames[-1])
