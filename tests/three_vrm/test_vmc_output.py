"""A receiver that is built on three-vrm shows the character's own avatar as the server's stream has it."""
import pytest

from avatars import AVATARS, REAL_AVATARS, add_to_library
from poses import names_of, world_pose
from stages import character, cut
from three_vrm import assert_bones_are_at
from vmc_receiver import Receiver
from workshop import JUMPS

TICK_RATE = 60
TIMES = [0.2, 0.55, 0.9]

avatars = pytest.mark.parametrize("avatar", [*AVATARS, *REAL_AVATARS])
motions = pytest.mark.parametrize("item", [cut("dance"), cut(JUMPS.stem, 1, 3)], ids=["vrma", "capture"])


def sent_from(receiver, tick):
    """The root and the bones of the first frame that is not from before `tick`."""
    while True:
        time, sent = receiver.frame()
        if round(time * TICK_RATE) >= tick:
            return {name: transform.tolist() for name, transform in sent.items()}


@pytest.fixture
def receive(stage, three_vrm):
    def held_poses(avatar, item, bones, **settings):
        """For each of the TIMES: three-vrm's pose, and the stream's positions and turns by joint."""
        file, _ = add_to_library(stage, avatar, "rest_rotations")
        receiver = stage.keep(Receiver())
        # At a low rate the socket has room for what comes while the test is busy.
        output = {"type": "vmc", "port": receiver.socket.getsockname()[1], "rate": 10} | settings
        stage.serve(character(item, rig="avatar", autoplay=False, place={"x": 2, "z": -3, "yaw": 50}),
                    library={"folders": ["clips", str(JUMPS.parent)]}, tick_rate=TICK_RATE, outputs=[output])
        stream, sent, streamed = stage.watch(), [], []
        for time in TIMES:
            frame = stage.frame_at(stream, time)
            sent.append(sent_from(receiver, frame.tick))
            # A rig from a VRM rests with no rotations, so a joint's rotation is its turn.
            streamed.append([dict(zip(names_of(frame.description), values)) for values in world_pose(frame)])
        return zip(three_vrm.receive(file, bones, sent), streamed, strict=True)
    return held_poses


@avatars
@motions
def test_the_default_poses_normalized_bones(receive, avatar, item):
    for pose, (positions, turns) in receive(avatar, item, "normalized"):
        assert_bones_are_at(pose["normalizedBones"], positions, turns)
        assert_bones_are_at(pose["bones"], positions, turns)


@avatars
@motions
def test_raw_rotations_pose_raw_bones(receive, avatar, item):
    for pose, (positions, turns) in receive(avatar, item, "raw", rotations="raw"):
        assert_bones_are_at(pose["bones"], positions, turns)
