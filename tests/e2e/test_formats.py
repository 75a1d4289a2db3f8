"""What descriptions and the four frame formats hold."""
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import bvh
import clips
import wire
from poses import FORMATS, assert_near, joints_of, names_of, positions_of, rows_of, vector, world_pose
from stages import character, cut


def frames_in_every_format(stage, time):
    clients = {format: stage.watch(format) for format in FORMATS}
    tick = stage.control.call("transport.seek", time=time)["tick"]
    return {format: client.frame_from(tick) for format, client in clients.items()}


def assert_one_pose(frames):
    positions, rotations = world_pose(frames["World"])
    for frame in frames.values():
        assert_near(world_pose(frame)[0], positions)
        assert_near(world_pose(frame)[1], rotations)


def test_the_values_of_each_format(stage):
    stage.add_clip("pose.bvh", clips.crane([clips.crane_row(x=2, z=3, yaw=90, lift=60)] * 2))
    stage.serve(character(cut("pose"), autoplay=False))
    frames = frames_in_every_format(stage, 0)
    hook = [2, 1.5 + 0.2 * 3 ** 0.5, 2.8]
    half, cos30 = 0.5 ** 0.5, 3 ** 0.5 / 2
    turned, lifted = [0, half, 0, half], [half / 2, half * cos30, half / 2, half * cos30]

    assert_near(frames["Channels"].values, [2, 1, 3, 0, 0, 90, 60, 0, 0, 0, 0, 0])
    # Ry(90) Rz(60) is Rx(60) Ry(90).
    assert_near(rows_of(frames["Segments"]), [[2, 1, 3, 0, 90, 0, 0.5, 0.5, 0.5],
                                              [2, 1.5, 3, 60, 90, 0, 0.4, 0.4, 0.4],
                                              [*hook, 60, 90, 0, 0.2, 0.2, 0.2]])
    for format, expected in (("Local", [[2, 1, 3, *turned], [0, 0.5, 0, 0, 0, 0.5, cos30], [0.4, 0, 0, 0, 0, 0, 1]]),
                             ("World", [[2, 1, 3, *turned], [2, 1.5, 3, *lifted], [*hook, *lifted]])):
        rows = rows_of(frames[format])
        rows[:, 3:] *= np.sign(rows[:, 6:])  # A quaternion and its negative are one rotation.
        assert_near(rows, expected)


def test_the_formats_agree_on_real_clips_through_seams_mirroring_and_retargeting(stage, real_clips):
    items = [{"clip": "01_01", "in": 1, "out": 2}, {"clip": "01_01", "in": 8, "out": 9, "mirror": True},
             {"clip": "Boxing_Toes", "in": 3, "out": 4}]
    stage.serve(character(*items, autoplay=False, place={"x": 1, "z": 2, "yaw": 130}),
                library={"folders": [str(real_clips)]})
    for time in (0.123, 0.95, 1.05, 1.5, 1.95, 2.05, 2.9):
        assert_one_pose(frames_in_every_format(stage, time))


def test_euler_angles_stay_in_range_and_survive_gimbal_lock(stage):
    angles = [(0, 0, 0), (180, 0, -180), (-180, 0, 180), (270, 0, 725), (30, 90, 40), (30, -90, 40), (10, 135, -200)]
    stage.add_clip("spin.bvh", clips.crane([[0, 1, 0, *triple * 3] for triple in angles], frame_time=1))
    clip = bvh.read(stage.folder / "clips/spin.bvh")
    stage.serve(character(cut("spin"), autoplay=False), tick_rate=200)
    for index, row in enumerate(clip.rows):
        frames = frames_in_every_format(stage, index)
        assert_near(world_pose(frames["World"])[1], bvh.world_pose(clip.joints, row)[1])
        assert_one_pose(frames)
        for degrees in (frames["Channels"].values[3:], rows_of(frames["Segments"])[:, 3:6]):
            assert (degrees > -180).all() and (degrees <= 180).all()


def test_a_description_gives_the_rig_in_metres(stage):
    stage.add_clip("big.bvh", clips.NORTH, units=2)
    stage.serve(character(cut("big")), tick_rate=50)
    frame = stage.watch("Segments").next_of("Frame")
    description, joints = frame.description, joints_of(frame.description)
    offsets = [[0, 0, 0], [0, 1, 0], [0.8, 0, 0]]

    assert (description.name, description.tickRate, description.metresPerUnit) == (b"ada", 50, 1)
    assert (description.character, description.revision) == (frame.character, frame.revision)
    assert description.character == stage.control.character()["id"]
    assert wire.enum_name("Axes", description.axes) == "RightHandedYUp"
    assert wire.enum_name("ScaleMeaning", description.scaleMeaning) == "BoneLength"
    assert [(joint.name, joint.parent, " ".join(joint.channels)) for joint in joints] == [
        ("Base", -1, f"{clips.POSITION} {clips.ROTATION}"), ("Boom", 0, clips.ROTATION),
        ("Hook", 1, "Xrotation Yrotation Zrotation")]
    assert_near([joint.offset for joint in joints], offsets)
    assert [joint.end_site for joint in joints] == [None, None, pytest.approx([0, -0.4, 0])]
    assert_near([vector(joint.bone) for joint in description.joints], [[0, 1, 0], [0.8, 0, 0], [0, -0.4, 0]])
    for joint in description.joints:
        low, high, bone = (np.array(vector(point)) for point in (joint.box.low, joint.box.high, joint.bone))
        assert (low <= np.minimum(bone, 0)).all() and (high >= np.maximum(bone, 0)).all() and (low < high).all()
    assert_near([vector(rest.position) for rest in description.restPose], offsets)
    assert [[*vector(rest.rotation), rest.rotation.w] for rest in description.restPose] == [[0, 0, 0, 1]] * 3
    assert not description.tPose


@pytest.mark.parametrize("rig, left_arm, left_leg", [
    ("01_01", ("LeftArm", "LeftHand"), ("LeftUpLeg", "LeftFoot")),
    ("Boxing_Toes", ("LeftShoulder", "LeftWrist"), ("LeftHip", "LeftAnkle"))])
def test_a_humanoid_has_a_t_pose_that_faces_z(stage, real_clips, rig, left_arm, left_leg):
    stage.serve({"name": "ada", "rig": rig}, library={"folders": [str(real_clips)]})
    description = stage.watch().next_of("Description")
    rotations = Rotation.from_quat([[*vector(pose.rotation), pose.rotation.w] for pose in description.tPose])
    positions, _ = bvh.to_world([joint.parent for joint in description.joints],
                                [vector(pose.position) for pose in description.tPose], rotations.as_matrix())
    at = dict(zip(names_of(description), positions))
    for (near, far), direction in ((left_arm, [1, 0, 0]), (left_leg, [0, -1, 0])):
        limb = at[far] - at[near]
        assert_near(limb / np.linalg.norm(limb), direction, 0.05)


def test_a_joint_gains_the_channels_that_a_playlist_needs(stage, transport):
    stretched = [[0, 1, 0, 0, 0, 0, 0, height, 0, 0, 0, 0, 0, 0, 0] for height in (0.5, 0.7, 0.9)]
    stage.add_clip("stretch.bvh", clips.crane(stretched, 1, boom=f"{clips.POSITION} {clips.ROTATION}"))
    stage.serve(character(cut("north"), autoplay=False))
    client = stage.watch("Channels", transport=transport)
    before = client.next_of("Frame")
    assert stage.frame_after(client, "playlist.set", items=[cut("east")]).revision == before.revision

    after = stage.frame_after(client, "playlist.set", items=[cut("stretch", 1, 2)])
    assert after.revision > before.revision and after.view != before.view and after.character == before.character
    assert "Yposition" in joints_of(after.description)[1].channels
    assert_near(positions_of(stage.frame_after_blend(client)), [[0, 1, 0], [0, 1.82, 0], [0.4, 1.82, 0]])


def test_a_bva_file_keeps_its_values_and_its_scale(stage):
    segments = {"Base": [[0, 1, time, 10, 20 + 50 * time, 30, 100 + 10 * time, 200, 300] for time in clips.TIMES],
                "Lamp": [[time, 2, 0, -40, 50, 60 * time, 7, 8, 9] for time in clips.TIMES]}
    stage.add_clip("lamp.bva", clips.bva(segments))
    stage.serve(character(cut("lamp"), autoplay=False))
    frames = frames_in_every_format(stage, 1)
    description = frames["Segments"].description
    assert (wire.enum_name("ScaleMeaning", description.scaleMeaning), description.scaleLabel) == (
        "FileValues", b"PERCENT")
    assert_near(rows_of(frames["Segments"]), [segments[name][10] for name in names_of(description)], 1e-3)
    assert_one_pose(frames)


def test_rename_changes_only_the_names_of_one_character(stage):
    stage.serve(character(cut("north"), autoplay=False, rename={"Boom": "mixamorig:Bräu"}),
                character(cut("north"), name="bo"))
    client = stage.watch(characters=["ada"])
    stage.control.call("playlist.set", character="ada", items=[cut("east")])
    frame = stage.frame_after_blend(client)
    assert names_of(frame.description) == ["Base", "mixamorig:Bräu", "Hook"]
    assert_near(positions_of(frame), clips.crane_pose(z=1.2, lift=-30))
    assert names_of(stage.watch(characters=["bo"]).next_of("Description")) == ["Base", "Boom", "Hook"]


def test_the_origin_keeps_positions_exact_far_from_the_centre(stage):
    stage.serve(character(cut("north", repeat=30000), autoplay=False, place={"x": 3, "z": 0, "yaw": 0}))
    for time, has_origin in ((990.5, False), (1100.5, True), (59000.123, True)):
        for frame in frames_in_every_format(stage, time).values():
            assert (frame.origin is not None) == has_origin
            assert_near(positions_of(frame), clips.crane_pose(x=3, z=time, lift=30 * (time % 2)), 2e-4)
