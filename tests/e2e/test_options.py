"""What a subscriber can ask for: axes, units, a rate, a subset of joints and packed rotations."""
import numpy as np
import pytest

import clips
import wire
from poses import FORMATS, assert_near, names_of, positions_of, rows_of, standing, transforms_of, vector, world_pose
from stages import character, cut
from stream_client import error_code

# Worked by hand for a crane at (3, 1, 5), turned by 60 degrees, with its boom lifted by 40.
# For each: the hook's world position and quaternion, then its offset and its end site.
LOPSIDED = {
    "RightHandedYUp": ([3.15321, 1.75712, 4.73463], [0.17101, 0.46985, 0.29620, 0.81380], [0.4, 0, 0], [0, -0.2, 0]),
    "Godot": ([3.15321, 1.75712, 4.73463], [0.17101, 0.46985, 0.29620, 0.81380], [0.4, 0, 0], [0, -0.2, 0]),
    "Unity": ([-3.15321, 1.75712, 4.73463], [0.17101, -0.46985, -0.29620, 0.81380], [-0.4, 0, 0], [0, -0.2, 0]),
    "Unreal": ([4.73463, -3.15321, 1.75712], [-0.29620, 0.17101, -0.46985, 0.81380], [0, -0.4, 0], [0, 0, -0.2]),
    "Blender": ([3.15321, -4.73463, 1.75712], [0.17101, -0.29620, 0.46985, 0.81380], [0.4, 0, 0], [0, 0, -0.2]),
}
BASES = {"Unity": np.diag([-1, 1, 1]), "Unreal": np.array([[0, 0, 1], [-1, 0, 0], [0, 1, 0]]),
         "Blender": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])}
SUBSET = ["RightHand", "Head", "LeftFoot", "Spine", "LeftUpLeg"]


def formats_in(axes):
    return ("Local", "World") if axes in ("Unity", "Unreal") else FORMATS


@pytest.fixture
def jumper(stage, real_clips):
    """A frame of a real capture, paused in mid-jump, with the default options."""
    stage.serve(character({"clip": "01_01", "in": 2.3}, autoplay=False, place={"x": 2, "z": -3, "yaw": 130}),
                library={"folders": [str(real_clips)]})
    return stage.watch().next_of("Frame")


@pytest.mark.parametrize("axes", LOPSIDED)
def test_the_axes_on_a_lopsided_pose(stage, axes):
    stage.add_clip("lopsided.bvh", clips.crane([clips.crane_row(x=3, z=5, yaw=60, lift=40)] * 2))
    stage.serve(character(cut("lopsided")))
    position, quaternion, offset, end_site = LOPSIDED[axes]
    world = stage.watch("World", axes=axes).next_of("Frame")
    hook = rows_of(world)[2]
    assert_near([*hook[:3], *hook[3:] * np.sign(hook[6])], position + quaternion)
    for format in FORMATS:
        client = stage.connect()
        answer = client.subscribe(format, axes=axes, metresPerUnit=0.01)
        if format not in formats_in(axes):
            assert error_code(answer) == "Unsupported"
            continue
        frame = client.next_of("Frame")
        description, (positions, rotations) = frame.description, world_pose(frame)
        assert answer.options.axes == description.axes == wire.enum_value("Axes", axes)
        assert answer.options.metresPerUnit == description.metresPerUnit == 0.01
        assert_near(positions[2] / 100, position)
        assert_near(rotations, world_pose(world)[1])
        hook = description.joints[2]
        assert_near(np.divide([vector(hook.offset), vector(hook.endSite)], 100), [offset, end_site])
        if format == "Segments":
            assert_near(rows_of(frame)[2, 6:], 20)


@pytest.mark.parametrize("axes", BASES)
def test_everything_in_a_real_rig_follows_the_axes_and_the_units(stage, jumper, axes):
    basis, plain = BASES[axes], jumper.description

    def assert_follows(actual, default):
        assert_near(np.divide(actual[0], 1000), default[0] @ basis.T)
        assert_near(actual[1], basis @ default[1] @ basis.T)

    for format in formats_in(axes):
        frame = stage.watch(format, axes=axes, metresPerUnit=0.001).next_of("Frame")
        assert_follows(world_pose(frame), world_pose(jumper))
        assert_follows(transforms_of(frame.description.restPose), transforms_of(plain.restPose))
        assert_follows(transforms_of(frame.description.tPose), transforms_of(plain.tPose))
        for joint, was in zip(frame.description.joints, plain.joints):
            corners = 1000 * np.array([vector(was.box.low), vector(was.box.high)]) @ basis.T
            assert_near([vector(joint.box.low), vector(joint.box.high)], np.sort(corners, axis=0), 0.01)
            assert_near(vector(joint.bone), 1000 * basis @ vector(was.bone), 0.01)


@pytest.mark.parametrize("axes", BASES)
def test_the_origin_of_a_far_figure_follows_the_axes_and_the_units(stage, axes):
    stage.serve(character(cut("north"), autoplay=False, place={"x": 50_000.123, "z": -70_000.456, "yaw": 0}))
    for format in formats_in(axes):
        frame = stage.watch(format, axes=axes, metresPerUnit=0.01).next_of("Frame")
        assert_near(positions_of(frame) / 100, clips.crane_pose(50_000.123, -70_000.456) @ BASES[axes].T, 2e-4)


@pytest.mark.parametrize("format", ["Local", "World"])
def test_packed_rotations_are_within_a_step_of_the_plain_ones(stage, jumper, format):
    stage.control.call("transport.play")
    plain, packed = (stage.watch(format, axes="Unreal", packedRotations=pack) for pack in (False, True))
    left_out = set()
    for yaw in (0, 100, 180, 260):
        frame = packed.frame_from(stage.control.call("character.place", yaw=yaw)["tick"])
        while (same := plain.frame_from(frame.tick)).tick != frame.tick:
            frame = packed.frame_from(same.tick + 1)
        assert (len(frame.values), len(frame.rotations)) == (3 * 31, 3 * 31)
        expected, actual = rows_of(same), rows_of(frame)
        signs = np.sign((expected[:, 3:] * actual[:, 3:]).sum(axis=1, keepdims=True))
        assert_near(actual[:, :3], expected[:, :3], 1e-6)
        assert_near(actual[:, 3:] * signs, expected[:, 3:], 7e-5)
        left_out |= set(np.abs(expected[:, 3:]).argmax(axis=1))
    assert len(left_out) > 1


@pytest.mark.parametrize("format", FORMATS)
def test_a_subset_has_the_same_pose_with_nearest_ancestors_for_parents(stage, jumper, transport, format):
    frame = stage.watch(format, transport=transport, joints=SUBSET).next_of("Frame")
    names, description = ["LeftUpLeg", "LeftFoot", "Spine", "Head", "RightHand"], frame.description
    assert (names_of(description), [joint.parent for joint in description.joints]) == (names, [-1, 0, -1, 2, 2])
    assert not description.options.joints and len(description.restPose) == len(description.tPose) == 5
    chosen = [names_of(jumper.description).index(name) for name in names]
    for actual, expected in zip(world_pose(frame), world_pose(jumper)):
        assert_near(actual, expected[chosen])
    for field in ("restPose", "tPose"):
        assert_near(standing(description, field), standing(jumper.description, field)[chosen])


def test_each_character_sends_the_joints_that_it_has(stage):
    stage.add_clip("snake.bvh", clips.snake(5))
    stage.serve(character(cut("north")), character(cut("snake"), name="bo"))
    both = stage.watch(joints=["Link3", "Hook"]).frames(2)
    assert [names_of(frame.description) for frame in both] == [["Hook"], ["Link3"]]
    assert {frame.description.name for frame in stage.watch(joints=["Link3"]).frames(4)} == {b"bo"}
    error = stage.connect().subscribe(characters=["ada"], joints=["Hook", "Link3"])
    assert error_code(error) == "UnknownJoint" and b"Link3" in error.message


def test_a_rate_divisor_thins_the_ticks_and_keeps_the_jumps(stage, transport):
    stage.serve(character(cut("north", repeat=1000)), tick_rate=100)
    client = stage.watch(transport=transport, rateDivisor=7)
    frames = client.frames(2)
    tick = stage.control.call("transport.seek", time=5, at_tick=frames[-1].tick + 24)["tick"]
    frames += client.frames_to(tick + 21)
    assert all(frame.tick % 7 == 0 for frame in frames) and frames[0].description.options.rateDivisor == 7
    assert (frames[-1].tick - frames[0].tick) / 7 + 1 - len(frames) <= stage.control.status()["late_ticks"]
    assert [frame for frame in frames if frame.jump] == [next(frame for frame in frames if frame.tick >= tick)]


def test_options_that_cannot_be_met_are_refused(stage):
    stage.serve(character(cut("north")))
    client, world = stage.connect(), wire.enum_value("Format", "World")
    for fields in [{"rateDivisor": 0}, {"packedRotations": True}, {"format": world, "axes": 99},
                   *({"metresPerUnit": unit} for unit in (0, -1, 9e-7, 1001, float("nan"), float("inf")))]:
        client.send("Subscribe", options=wire.table("Options", **fields))
        assert error_code(client.receive()) == "Unsupported", fields


def test_subscribers_with_the_same_options_share_a_view(stage):
    stage.serve(character(cut("north")))
    options = [{"joints": ["Base", "Hook"]}, {"joints": ["Hook", "Base", "Hook"]}, {"joints": ["Base"]}]
    first, second, third = (stage.watch(**each).next_of("Frame").view for each in options)
    assert first == second != third
