"""The VMC output, decoded by liblo and rebuilt as a receiver would, against the server's own stream."""
import numpy as np
import pytest

import bvh
from poses import assert_near, names_of, standing, transforms_of, world_pose
from programs import FREE_PORTS, ROOT, address_text, run
from rendering import info
from stages import character, cut
from vmc_receiver import PARENTS, Receiver, rebuilt
from vrm_figures import THUMB, body, expression_weight, named_bones, vrm, vrma

CORPUS = ROOT.parent / "shared/corpus"
RIGS = ["01_01.bvh", "Boxing_Toes.bvh", "cmu/02_01_walk.bvh", "biovision/example1.bvh",
        "bandai-namco/dataset-1_walk_normal_001.bvh"]
UNITY = np.diag([-1, 1, 1])
TRUNK = ["Spine", "Chest", "UpperChest", "Neck"]


@pytest.fixture
def receiver(stage):
    return stage.keep(Receiver())


def serve(stage, receiver, path, **keys):
    time = 0.6 * info(path)["duration"]
    stage.serve(character({"clip": path.name, "in": time}, autoplay=False, place={"x": 2, "z": -3, "yaw": 50}),
                library={"folders": [str(path.parent)]},
                outputs=[{"type": "vmc", "port": receiver.socket.getsockname()[1]} | keys])
    return receiver.frame()[1]


def played(stage, receiver, real_clips, rig, **keys):
    """What is sent, the joint that each bone is, and the stream's frame."""
    path = (CORPUS if "/" in rig else real_clips) / rig
    if not path.exists():
        pytest.skip("../shared/corpus is absent")
    sent, frame = serve(stage, receiver, path, **keys), stage.watch().next_of("Frame")
    names = names_of(frame.description)
    return sent, {bone: names.index(joint) for bone, joint in info(path)["humanoid"]["map"].items()}, frame


@pytest.mark.parametrize("rig", RIGS)
def test_a_receiver_rebuilds_the_figure_of_our_own_stream(stage, receiver, real_clips, rig):
    sent, joints, frame = played(stage, receiver, real_clips, rig, upper_chest=True)
    description, (positions, rotations) = frame.description, world_pose(frame)
    assert sent.keys() == {"root", *joints, *TRUNK} and not receiver.blends
    assert_near(sent["root"], [0, 0, 0, 0, 0, 0, 1])

    parents = [joint.parent for joint in description.joints]
    t_positions, t_rotations = bvh.to_world(parents, *transforms_of(description.tPose))
    turns = rotations @ t_rotations.transpose(0, 2, 1)
    # A joint that lies on the bone above it, or a finger that starts at the wrist, is sent in another place.
    moved = {joint for bone, joint in joints.items() if bone != "Hips" and any(
        np.linalg.norm(t_positions[joint] - t_positions[other]) < 0.015 for other in joints.values() if other < joint)}
    moved |= {joint for bone, joint in joints.items() if bone.endswith("IndexProximal")
              and np.linalg.norm(t_positions[joint] - t_positions[joints[PARENTS[bone]]]) < 0.045}
    # A receiver cannot bend a joint that is no bone, such as CMU's second neck, so what hangs from one is a little off.
    loose = set()
    for joint, parent in enumerate(parents):
        extra = parent > 0 and (parent not in joints.values() or parent in moved)
        if parent in loose or extra and abs(turns[parent] - turns[parents[parent]]).max() > 1e-4:
            loose.add(joint)

    shown, held = rebuilt(sent), rebuilt(sent, held=True)
    for bone, joint in joints.items():
        assert_near(shown[bone][1], UNITY @ turns[joint] @ UNITY, 1e-3)
        if joint not in moved:
            assert_near(shown[bone][0], UNITY @ positions[joint], 0.03 if joint in loose else 1e-3)
            assert_near(held[bone][0] - held["Hips"][0], UNITY @ (t_positions[joint] - t_positions[joints["Hips"]]))

    # In Unity a figure that faces +Z has its left at -X, and a T-pose has level arms.
    for side, sign in (("Left", -1), ("Right", 1)):
        arm = held[side + "Hand"][0] - held[side + "UpperArm"][0]
        assert_near(arm / np.linalg.norm(arm), [sign, 0, 0], 0.05)
        assert sign * (held[side + "UpperLeg"][0] - held["Hips"][0])[0] > 0


@pytest.mark.parametrize("rig", RIGS)
def test_no_bone_of_an_avatar_collapses_or_counts_twice(stage, receiver, real_clips, rig):
    sent, joints, frame = played(stage, receiver, real_clips, rig)
    for bone in sent.keys() - {"root", "Hips"}:
        assert np.linalg.norm(sent[bone][:3]) > (0.02 if bone in TRUNK else 0.003), bone
    held = rebuilt(sent, held=True, own_offsets=dict.fromkeys(TRUNK, [0, 0.12, 0]))
    heights = [held[bone][0][1] for bone in ("Hips", *TRUNK, "Head")]
    assert heights == sorted(heights)
    t_pose = standing(frame.description, "tPose")
    for bone in ("Head", "LeftHand", "RightFoot"):
        assert_near(held[bone][0] - held["Hips"][0], UNITY @ (t_pose[joints[bone]] - t_pose[joints["Hips"]]))


def test_all_bones_gives_a_capture_whole_hands(stage, receiver, real_clips):
    sent, joints, _ = played(stage, receiver, real_clips, "01_01.bvh", all_bones=True)
    assert sent.keys() == {"root", *PARENTS} - {"Jaw", "LeftEye", "RightEye"}
    for bone in sent.keys() - {"root", *joints}:
        assert_near(sent[bone][3:], [0, 0, 0, 1])
    held = rebuilt(sent, held=True)
    for finger in ("Index", "Middle", "Ring", "Little"):
        reach = [(held[f"Right{finger}{part}"][0] - held["RightHand"][0])[0] for part in ("Proximal", "Distal")]
        assert 0.06 < reach[0] < 0.11 and 0.11 < reach[1] < 0.18


def test_the_options(stage, receiver, real_clips):
    def shown_with(**keys):
        other = stage.keep(Receiver())
        sent = serve(stage, other, real_clips / "01_01.bvh", **keys)
        return sent, rebuilt(sent)

    (_, whole), (_, without), (sent, plain) = shown_with(upper_chest=True), shown_with(upper_chest=False), shown_with()
    assert whole.keys() == plain.keys() == without.keys() | {"UpperChest"} != without.keys()
    assert_near(sent["UpperChest"][3:], [0, 0, 0, 1])
    for folded in (plain, without):
        assert_near(folded["Chest"][1], whole["UpperChest"][1])
        assert_near(folded["LeftHand"][1], whole["LeftHand"][1])
    assert_near(without["LeftHand"][0], plain["LeftHand"][0])

    sent, moved = shown_with(travel="root", yaw=90, scale=2)
    assert_near([sent["Hips"][0], sent["Hips"][2], sent["root"][1]], 0)
    for bone in plain.keys() - {"root"}:
        x, y, z = plain[bone][0]
        assert_near(moved[bone][0], [-2 * z, 2 * y, 2 * x])  # Our +Z goes to our +X, which is Unity's -X.


def test_rate_sends_every_nth_tick_from_one_socket(stage, receiver, real_clips):
    serve(stage, receiver, real_clips / "01_01.bvh", rate=19)
    ticks = 60 * np.array([receiver.frame()[0] for _ in range(6)])
    assert_near(ticks, 3 * np.round(ticks / 3), 1e-3)
    assert np.diff(ticks).min() == pytest.approx(3, abs=1e-3) and len(receiver.senders) == 1


def test_play_sends_a_moving_figure(stage, receiver, real_clips):
    stage.start("play", real_clips / "Boxing_Toes.bvh", "--vmc", address_text(receiver.socket.getsockname()),
                *FREE_PORTS)
    hands = [rebuilt(receiver.frame()[1])["LeftHand"][0] for _ in range(30)]
    assert np.ptp(hands, axis=0).max() > 0.01


@pytest.mark.parametrize("version", [0, 1])
def test_curves_are_blend_values_and_presets_have_their_vrm_0_names(stage, receiver, version):
    (stage.folder / "clips/avatar.vrm").write_bytes(vrm(body(), version).glb())
    (stage.folder / "clips/dance.vrma").write_bytes(vrma(body(), [0, 0.5, 1]).glb())
    stage.serve(character(cut("dance", 0.5), rig="avatar", autoplay=False),
                outputs=[{"type": "vmc", "port": receiver.socket.getsockname()[1]}])
    receiver.frame()
    *values, apply = receiver.blends
    assert apply == ("/VMC/Ext/Blend/Apply", "", [])
    assert {value[:2] for value in values} == {("/VMC/Ext/Blend/Val", "sf")}
    expected = {sent: expression_weight(name, 0.5)
                for sent, name in (("Joy", "happy"), ("Blink_L", "blinkLeft"), ("Smirk", "Smirk"))}
    assert dict(value[2] for value in values) == pytest.approx(expected | {"mouth": 0, "lids": 0}, abs=1e-5)


def test_curves_can_be_sent_with_a_capital(stage, receiver):
    (stage.folder / "clips/avatar.vrm").write_bytes(vrm(body()).glb())
    stage.serve(character(rig="avatar"),
                outputs=[{"type": "vmc", "port": receiver.socket.getsockname()[1], "capitalize_curves": True}])
    receiver.frame()
    assert {values[0] for _, _, values in receiver.blends[:-1]} == {"Joy", "Blink_L", "Smirk", "Mouth", "Lids"}


@pytest.mark.parametrize("make", [named_bones, vrm], ids=["by_names", "by_table"])
def test_a_vrm_1_thumb_is_sent_as_unity_names_it_and_leaves_its_hand_at_rest(stage, receiver, make):
    bones, model = body(), make(body())
    (stage.folder / "clips/avatar.glb").write_bytes(
        model.keys(model.json["nodes"][1]["name"], "translation", [0, 1], [bones["hips"][1]] * 2).glb())
    sent = serve(stage, receiver, stage.folder / "clips/avatar.glb")
    for side in ("left", "right"):
        for bone, part in zip(["Hand", *THUMB], ("Hand", "ThumbProximal", "ThumbIntermediate", "ThumbDistal")):
            parent, place = bones[side + bone]
            assert_near(sent[side.title() + part], [*UNITY @ (place - bones[parent][1]), 0, 0, 0, 1], 1e-3)


def test_a_rig_that_is_no_humanoid_is_refused(stage, receiver):
    stage.write(character(cut("north")), outputs=[{"type": "vmc", "port": receiver.socket.getsockname()[1]}])
    assert "humanoid" in run("mocapd", "--config", stage.path, "--check", status=1).stderr
