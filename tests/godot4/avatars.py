"""Serves a real capture on some rig, and measures how far an avatar in Godot is from the stream."""
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import poses
from figure_checks import METRES_PER_UNIT, t_pose_of
from programs import ROOT, run
from stages import character, cut

CORPUS = Path(os.environ.get("MOCAPD_CORPUS", ROOT.parent / "shared/corpus"))
MILLIMETRE = 1e-3
THUMB_IN_GODOT = {"ThumbProximal": "ThumbMetacarpal", "ThumbIntermediate": "ThumbProximal"}
FEET = ["LeftFoot", "RightFoot"]
LIMBS = [(side + start, side + end) for side in ("Left", "Right") for start, end in
         [("UpperLeg", "LowerLeg"), ("LowerLeg", "Foot"), ("UpperArm", "LowerArm"), ("LowerArm", "Hand")]]

BONE_MAP = """[gd_resource type="BoneMap" format=3]
[sub_resource type="SkeletonProfileHumanoid" id="profile"]
[resource]
profile = SubResource("profile")
"""


def write_bone_map(path, bones):
    path.write_text(BONE_MAP + "".join(f'bone_map/{role} = &"{bone}"\n' for role, bone in bones.items()))
    return path


def from_corpus(name):
    if not (CORPUS / name).exists():
        pytest.skip("../shared/corpus is absent")
    return (CORPUS / name).read_bytes()


def in_godot(bone):
    """The role in SkeletonProfileHumanoid of one of the server's humanoid bones."""
    return next((bone.replace(old, new) for old, new in THUMB_IN_GODOT.items() if old in bone), bone)


def roles_in(path):
    """The node of each role, as the server reads the file."""
    report = json.loads(run("mocapd", "info", "--json", path).stdout)
    return {in_godot(bone): joint for bone, joint in report["humanoid"]["map"].items()}


def roles_on_stream(description):
    """The index of each role's joint."""
    return {in_godot(bone.decode()): joint for joint, bone in enumerate(description.humanoid) if bone}


def serve_capture(stage, real_clips, clip="01_01", rig=None, **settings):
    """Holds the capture paused, on the file `rig` if there is one. Returns the stream's address."""
    stage.add_clip(f"{clip}.bvh", (real_clips / f"{clip}.bvh").read_text(), units=METRES_PER_UNIT[clip], **settings)
    fields = {}
    if rig:
        shutil.copy(rig, stage.folder / "clips")
        fields = {"rig": rig.stem}
    return stage.serve(character(cut(clip), autoplay=False, **fields)).stream


def moments(stage, probe):
    """The probe's line, and the frame that an independent client gets, at several times."""
    watcher = stage.watch()
    for time in (2.5, 10.3, 17.5):
        frame = stage.frame_at(watcher, time)
        yield probe.until_tick(frame.tick), frame


def bone_positions(line):
    return dict(zip(line["names"], np.array(line["world_positions"])))


def assert_on_the_stream(stage, probe, renamed={}, skin_facing=None):
    """Every joint has its bone within 1 mm. `renamed` has bones by joint.

    `skin_facing` is for a skin that is bound in the rig's rest pose, and turns it to face as the rig does. That pose
    has no rotations, so each bone must then turn its skin by its joint's rotation.
    """
    for line, frame in moments(stage, probe):
        assert line["fit"] == "EXACT"
        bones = [renamed.get(name, name.replace(":", "_")) for name in poses.names_of(frame.description)]
        positions, rotations = poses.world_pose(frame)
        misses = np.linalg.norm([bone_positions(line)[bone] for bone in bones] - positions, axis=1)
        print(f"The farthest of {len(bones)} bones is {1000 * misses.max():.4f} mm from its joint.")
        assert misses.max() < MILLIMETRE
        if skin_facing is not None:
            wanted = dict(zip(bones, Rotation.from_matrix(rotations) * skin_facing))
            turns = [Rotation.from_quat(turn) * wanted[bone].inv() for bone, turn in line["skinning"].items()]
            assert np.degrees(max(turn.magnitude() for turn in turns)) < 0.1


def assert_limbs_follow(stage, probe, bones, rest, limbs=LIMBS):
    """`bones` has the avatar's bone for each role, and `rest` has each bone's place at rest."""
    for line, frame in moments(stage, probe):
        assert line["fit"] == "HUMANOID"
        joints, streamed, shown = roles_on_stream(frame.description), poses.positions_of(frame), bone_positions(line)
        wanted = np.array([streamed[joints[end]] - streamed[joints[start]] for start, end in limbs])
        spans = np.array([shown[bones[end]] - shown[bones[start]] for start, end in limbs])
        own = np.linalg.norm([rest[bones[end]] - rest[bones[start]] for start, end in limbs], axis=1)
        in_rig = np.linalg.norm(wanted, axis=1)
        poses.assert_near(spans, wanted * (own / in_rig)[:, None], MILLIMETRE / 2)

        legs, tops = [0, 1, 4, 5], ["LeftUpperLeg", "RightUpperLeg"]
        pelvis = np.mean([shown[bones[role]] for role in tops], axis=0)
        scale = own[legs].sum() / in_rig[legs].sum()
        travel = scale * np.mean([streamed[joints[role]] for role in tops], axis=0)
        t_positions, _ = t_pose_of(frame.description)
        higher_heel = np.mean([rest[bones[foot]][1] - scale * t_positions[joints[foot], 1] for foot in FEET])
        poses.assert_near(pelvis, travel + [0, higher_heel, 0], MILLIMETRE)
