"""The code of docs/unreal.md, compiled as it stands and given a real server's frames. `pytest -s` prints the errors."""
import json
import re
import subprocess

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import poses
from bvh import to_world
from figures import avatar
from moves import bvh, cycle
from programs import ROOT
from skeletons import person
from stages import character, cut
from studio import degrees_between
from unreal_mesh import FORWARD, IMPORT, SkeletalMesh, imported

MANUAL = (ROOT / "docs/unreal.md").read_text()
SOURCES = ROOT / "tests/rigs/unreal"
CORPUS = ROOT.parent / "shared/corpus"
SIDES = ("Left", "Right")
LIMBS = [[side + part for part in limb] for limb in (("UpperLeg", "LowerLeg", "Foot"), ("UpperArm", "LowerArm", "Hand"))
         for side in SIDES]


def bones_of(trunk, paired, patterns):
    """A mesh's bones by humanoid bone. `patterns` make each side's name from one in `paired`."""
    return trunk | {side + part: patterns[side].format(name) for side in SIDES for part, name in paired.items()}


def mannequin_bones():
    """The manual's table."""
    trunk, arm, leg = (dict(zip(*(re.findall(r"`(\w+)`", cell) for cell in row), strict=True))
                       for row in re.findall(r"^\| (`.*`) \| (`.*`) \|$", MANUAL, re.M))
    return bones_of(trunk, arm | leg, {"Left": "{}_l", "Right": "{}_r"})


PERSON_BONES = bones_of({name: name for name in ("Hips", "Spine", "Chest", "Neck", "Head")},
                        {"Shoulder": "Shoulder", "UpperArm": "Arm", "LowerArm": "ForeArm", "Hand": "Hand",
                         "UpperLeg": "UpLeg", "LowerLeg": "Leg", "Foot": "Foot", "Toes": "ToeBase"},
                        {"Left": "Left{}", "Right": "Right{}"})


def from_corpus(name):
    if not (CORPUS / name).exists():
        pytest.skip("there is no corpus in ../shared")
    return (CORPUS / name).read_bytes()


@pytest.fixture(scope="session")
def recipe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipe")
    code = "\n".join(re.findall(r"```c\+\+\n(.*?)```", MANUAL, re.S))
    (folder / "pose_mesh.cpp").write_text((SOURCES / "pose_mesh.cpp.in").read_text().replace("@RECIPE@", code))
    subprocess.run(["c++", "-std=c++20", "-Wall", "-Wextra", "-Werror", f"-I{SOURCES}", f"-I{ROOT}/client/cpp/include",
                    "pose_mesh.cpp", "-o", "pose_mesh"], cwd=folder, check=True)
    return folder / "pose_mesh"


class Avatar(SkeletalMesh):
    def __init__(self, path, bones):
        super().__init__(path)
        self.bones = bones  # By humanoid bone.


@pytest.fixture(params=["generated", "unreal_names"])
def mesh(request, stage):
    """It is in the library as `avatar`. The generated one is in an A-pose, and its bones have arbitrary axes."""
    path = stage.folder / "clips/avatar.glb"
    is_generated = request.param == "generated"
    path.write_bytes(avatar(arm_drop=45).glb() if is_generated else from_corpus("avatars/unreal_names.glb"))
    return Avatar(path, PERSON_BONES if is_generated else mannequin_bones())


@pytest.fixture(params=["generated", "cmu"])
def walk(request, stage):
    """The generated one goes round a bend, and has names that only the stage file explains."""
    if request.param == "cmu":
        (stage.folder / "clips/walk.bvh").write_bytes(from_corpus("cmu/02_01_walk.bvh"))
        return
    rows = person(legs=1.1)
    aliases = {name: f"j{number}" for number, (name, _, _) in enumerate(rows)}
    text = re.sub(r"(?<=ROOT )\w+|(?<=JOINT )\w+", lambda name: aliases[name[0]], bvh(rows, cycle(rows, turn=70)))
    ends = [side + end for side in SIDES for end in ("Foot", "Hand")] + ["Head"]
    stage.add_clip("walk.bvh", text, humanoid={end: aliases[end] for end in ends})


def numbers(position, rotation):
    return [*position, *rotation.as_quat()]


class Stream:
    """Ten moments of the walk, each as Unreal gets it and in the server's own axes."""

    def __init__(self, stage, **fields):
        stage.serve(character(cut("walk"), autoplay=False, place={"yaw": 30}, **fields))
        clients = stage.watch(axes="Unreal", metresPerUnit=0.01), stage.watch()
        self.frames, self.own_frames = [], []
        for time in np.linspace(0.05, 0.95, 10):
            tick = stage.control.call("transport.seek", time=time)["tick"]
            self.frames.append(clients[0].frame_from(tick))
            self.own_frames.append(clients[1].frame_from(tick))
        self.rig = self.frames[0].description
        self.names, self.humanoid = poses.names_of(self.rig), [bone.decode() for bone in self.rig.humanoid]

    def wanted(self):
        """For each moment, where each joint belongs in component space."""
        return [imported(poses.positions_of(frame)) for frame in self.own_frames]

    def wanted_turns(self):
        """For each moment, how each joint is turned from the T-pose, in component space."""
        rig = self.own_frames[0].description
        _, t_pose = to_world([joint.parent for joint in rig.joints], *poses.transforms_of(rig.tPose))
        return [IMPORT @ poses.world_pose(frame)[1] @ t_pose.transpose(0, 2, 1) @ IMPORT.T for frame in self.own_frames]

    def joints(self):
        """For each moment, each joint's position and rotation."""
        return [list(zip(positions, Rotation.from_matrix(rotations)))
                for positions, rotations in map(poses.world_pose, self.frames)]

    def through(self, recipe, reference, is_own_rig):
        """For each moment, the seven numbers of each bone that the recipe drives."""
        t_positions, t_rotations = poses.transforms_of(self.rig.tPose)
        t_pose = map(numbers, t_positions, Rotation.from_matrix(t_rotations))
        task = {"is_own_rig": is_own_rig, "reference": {bone: numbers(*pose) for bone, pose in reference.items()},
                "joints": [{"name": name, "parent": joint.parent, "humanoid": bone, "t_pose": pose}
                           for name, joint, bone, pose in zip(self.names, self.rig.joints, self.humanoid, t_pose)],
                "frames": [[numbers(*joint) for joint in moment] for moment in self.joints()]}
        result = subprocess.run([recipe], input=json.dumps(task), stdout=subprocess.PIPE, text=True, check=True)
        return [json.loads(line) for line in result.stdout.splitlines()]


def limb_errors(mesh, stream, shown):
    """Degrees between each thigh, shin, upper arm and forearm and the stream's."""
    errors = []
    for pose, wanted in zip(shown, stream.wanted(), strict=True):
        ours = np.diff([[pose[mesh.bones[bone]][0] for bone in limb] for limb in LIMBS], axis=1)
        theirs = np.diff([[wanted[stream.humanoid.index(bone)] for bone in limb] for limb in LIMBS], axis=1)
        errors.append(degrees_between(ours, theirs))
    return np.array(errors)


def knee_errors(mesh, shown):
    """Degrees between where each well-bent knee points and where the front of its thigh faces."""
    errors = []
    for pose in shown:
        for leg in LIMBS[:2]:
            thigh, shin = np.diff([pose[mesh.bones[bone]][0] for bone in leg], axis=0)
            front = mesh.turn_of(pose, mesh.bones[leg[0]]).apply(FORWARD)
            if degrees_between(thigh, shin) > 30:
                errors.append(degrees_between(np.cross(thigh, front), np.cross(shin, thigh)))
    assert len(errors) > 3
    return np.array(errors)


def measure(what, mesh, stream, rotations):
    shown = [mesh.turned(moment) for moment in rotations]
    limbs, knees = limb_errors(mesh, stream, shown), knee_errors(mesh, shown)
    print(f"\n{what}: limbs {limbs.mean():.4f} mean, {limbs.max():.4f} worst; "
          f"knees {knees.mean():.1f} mean, {knees.max():.1f} worst")
    return limbs, knees


def assert_follows(what, mesh, stream, moments):
    rotations = [{bone: Rotation.from_quat(pose[3:]) for bone, pose in moment.items()} for moment in moments]
    limbs, knees = measure(what, mesh, stream, rotations)
    assert limbs.max() < 0.05
    assert knees.max() < 1


def test_a_mesh_that_is_the_rig_lands_on_its_joints_with_its_knees_forward(recipe, stage, mesh, walk):
    stream = Stream(stage, rig="avatar")
    moments = stream.through(recipe, mesh.reference, is_own_rig=True)
    assert_follows("own rig", mesh, stream, moments)
    for moment, wanted in zip(moments, stream.wanted(), strict=True):
        assert set(moment) == set(mesh.reference)
        poses.assert_near([moment[name][:3] for name in stream.names], wanted, 0.01)


def test_a_mesh_follows_another_humanoid_by_the_descriptions_map(recipe, stage, mesh, walk):
    stream = Stream(stage)
    reference = {part: mesh.reference[bone] for part, bone in mesh.bones.items()}
    moments = [{mesh.bones[part]: pose for part, pose in moment.items()}
               for moment in stream.through(recipe, reference, is_own_rig=False)]
    assert_follows("another rig", mesh, stream, moments)
    for moment, turns in zip(moments, stream.wanted_turns(), strict=True):
        for part in ("Hips", "Chest", "Head", "LeftFoot", "RightFoot"):
            turn = Rotation.from_quat(moment[mesh.bones[part]][3:]) * reference[part][1].inv()
            poses.assert_near(turn.as_matrix(), turns[stream.humanoid.index(part)], 1e-3)


def test_without_the_quarter_turn_knees_bend_sideways(stage, mesh, walk):
    stream = Stream(stage, rig="avatar")
    rotations = [{name: joint * mesh.reference[name][1] for name, (_, joint) in zip(stream.names, moment)}
                 for moment in stream.joints()]
    limbs, knees = measure("joint * bone", mesh, stream, rotations)
    assert limbs.mean() > 20
    assert knees.min() > 45
