"""The driver, on skeletons with arbitrary bone axes below an armature that is turned and in centimetres."""
import re

import numpy as np
import pytest

import bvh
import face
import models
import poses
from avatars import (MILLIMETRE, assert_limbs_follow, assert_on_the_stream, bone_positions, moments, roles_on_stream,
                     serve_capture)
from figure_checks import METRES_PER_UNIT, PoseChecks, RealClip
from fit_checks import FitChecks, person_in_boots, serve_sliding_crane, serve_standing_person
from poses import assert_near
from probes import node
from skeletons import bvh_of, person
from stages import character, cut

GAME_BONES = {"Hips": "pelvis", "Spine": "spine_01", "Chest": "spine_02", "UpperChest": "spine_04", "Neck": "neck_01",
              "Head": "head"} | {side + role: f"{name}_{side[0].lower()}" for side in ("Left", "Right")
                                 for role, name in models.GAME_LIMBS.items()}


def rest_of(model):
    return dict(zip(model.names, model.positions))


@pytest.mark.parametrize("rig", METRES_PER_UNIT)
class TestRealRigs:
    @pytest.fixture
    def clip(self, stage, real_clips, rig):
        return RealClip(stage, real_clips, rig)

    def test_a_model_of_the_rig_is_exact_at_any_size_and_wherever_it_stands(self, engine, clip):
        model = models.at_rest(clip.file.joints, 1.5 * clip.scale)
        turn, shift = bvh.rotation_about("Y", 70) @ bvh.rotation_about("X", 10), [3, 1, -2]
        probe = engine.figure(clip.address, model, place=node("Figure", shift, turn, scale=2))
        for line, positions, rotations in clip.moments(probe):
            assert line["fit"] == "EXACT"
            assert_near(engine.pose_of(line)[0], 3 * positions @ turn.T + shift, MILLIMETRE / 2)
            assert_near(engine.pose_of(line)[1], turn @ rotations @ model.rotations, 1e-3)

    def test_a_game_character_follows_by_its_bone_map(self, engine, clip, rig):
        probe = engine.figure(clip.address, models.game_character(), roles=GAME_BONES)
        PoseChecks.assert_limbs_follow(engine, clip, rig, probe)

    @pytest.mark.parametrize("width, fit", [(1, "EXACT"), (1.3, "HUMANOID")])
    @pytest.mark.parametrize("stance", [("Y", 180), ("X", 90)], ids=["backwards", "z_up"])
    def test_a_model_in_an_a_pose_has_the_rigs_twist_however_it_stands(self, engine, stage, clip, stance, width, fit):
        t_positions, t_rotations = clip.t_pose()
        joints = roles_on_stream(stage.watch().frames(1)[0].description)
        model = models.Model([f"bone{index}" for index in range(len(clip.names))],
                             [joint.parent for joint in clip.file.joints], t_positions * [width, 1, 1])
        in_t_pose, bones = model.rotations.copy(), {role: f"bone{joint}" for role, joint in joints.items()}
        model.turn(bones["LeftUpperArm"], bvh.rotation_about("Z", -50))
        model.turn(bones["RightUpperArm"], bvh.rotation_about("Z", 50))
        model.turn(bones["Hips"], bvh.rotation_about(*stance))
        # Widening the model has turned its thumbs a little.
        parts = [joint for role, joint in joints.items() if "Thumb" not in role]
        for line, _, rotations in clip.moments(engine.figure(clip.address, model, roles=bones)):
            assert line["fit"] == fit
            wanted = rotations @ t_rotations.transpose(0, 2, 1) @ in_t_pose
            assert_near(engine.pose_of(line)[1][parts], wanted[parts], 0.01)


class TestFits(FitChecks):
    pass


class TestBesideTheFigure:
    """The figure and the model are each moved, turned and tilted in their own way."""
    TURN, SHIFT = bvh.rotation_about("Y", 70) @ bvh.rotation_about("X", 10), [3, 1, -2]

    def on_stage(self, engine, address, model, fit):
        armature, bones = model.nodes()
        beside = node("Model", [-4, 0.1, 1], bvh.rotation_about("Y", -25) @ bvh.rotation_about("Z", 20))
        line = engine.avatar(address, armature=armature, bones=bones, meshes=[], beside=beside,
                             place=node("Figure", self.SHIFT, self.TURN)).until_tick(0)
        assert line["fit"] == fit
        return (engine.pose_of(line)[0] - self.SHIFT) @ self.TURN

    def test_a_humanoid_stands_upright_on_the_figures_floor(self, engine, stage):
        model = person_in_boots()
        assert_near(self.on_stage(engine, serve_standing_person(stage), model, "HUMANOID"), model.positions, MILLIMETRE)

    @pytest.mark.parametrize("degrees, rise", [(0, 0), (35, 0), (0, 0.3), (180, 0.3)])
    def test_a_fit_by_names_turns_with_the_figure_however_the_model_faces(self, engine, stage, degrees, rise):
        model = models.Model(["Base", "Boom", "Hook"], [-1, 0, 1], [[0, 0, 0], [0, 1, 0], [1.4, 1 + rise, 0]])
        model.turn("Base", bvh.rotation_about("Y", degrees))
        _, boom, hook = self.on_stage(engine, serve_sliding_crane(stage), model, "NAMES")
        assert_near(hook - boom, [0, rise, -1.4])


def test_a_fit_by_names_names_the_joints_that_have_no_bone(engine, stage):
    probe = engine.figure(serve_sliding_crane(stage), models.Model(["Base", "Jib"], [-1, 0], [[0, 0, 0], [0, 1, 0]]))
    assert probe.until_tick(0)["fit"] == "NAMES"
    assert "the skeleton has no bones for the joints Boom, Hook" in probe.log


def test_bones_with_the_profiles_names_need_no_bone_map(engine, stage, real_clips):
    model = models.game_character()
    roles = {bone: role for role, bone in GAME_BONES.items()}
    model.names = [roles.get(name, name) for name in model.names]
    probe = engine.figure(serve_capture(stage, real_clips), model)
    assert_limbs_follow(stage, probe, {role: role for role in GAME_BONES}, rest_of(model))


def test_bones_with_the_rigs_names_take_their_roles_from_the_stream(engine, stage, real_clips):
    model = models.at_rest(bvh.read(real_clips / "01_01.bvh").joints, np.array([0.07, 0.04, 0.05]))
    model.positions[:, 1] -= model.positions[:, 1].min()
    probe = engine.figure(serve_capture(stage, real_clips), model)
    joints = roles_on_stream(stage.watch().frames(1)[0].description)
    assert_limbs_follow(stage, probe, {role: model.names[joint] for role, joint in joints.items()}, rest_of(model))


def test_limbs_that_hang_from_controls_move_with_the_body(engine, stage, real_clips):
    model = models.game_character()
    for bone in ("foot_l", "thigh_r", "clavicle_l"):
        model.parents[model.names.index(bone)] = model.names.index("root")
    probe = engine.figure(serve_capture(stage, real_clips), model, roles=GAME_BONES)
    assert_limbs_follow(stage, probe, GAME_BONES, rest_of(model))


def test_a_control_that_has_slid_does_not_spoil_an_exact_fit(engine, stage):
    stage.add_clip("puppet.bvh", bvh_of([*person(), ("Pole", "Hips", [0.1, -0.4, 0.9])], 4, 6))
    model = models.at_rest(bvh.read(stage.folder / "clips/puppet.bvh").joints)
    model.positions[model.names.index("Pole")] += [0.5, 0, 0.3]
    probe = engine.figure(stage.serve(character(cut("puppet"), autoplay=False)).stream, model)
    assert_on_the_stream(stage, probe)


def test_the_stage_files_humanoid_override_reaches_the_driver(engine, stage):
    """No name tells of a part, so the rig is a humanoid only by the override."""
    rows = person()
    aliases = {name: f"knot{index}" for index, (name, _, _) in enumerate(rows) if name}
    text = bvh_of([(aliases.get(name), aliases.get(parent), offset) for name, parent, offset in rows], 4, 6)
    ends = {end: aliases[end] for end in ("LeftFoot", "RightFoot", "LeftHand", "RightHand", "Head")}
    stage.add_clip("knots.bvh", text, humanoid=ends)
    model = models.game_character()
    probe = engine.figure(stage.serve(character(cut("knots"), autoplay=False)).stream, model, roles=GAME_BONES)
    assert_limbs_follow(stage, probe, GAME_BONES, rest_of(model))
    for line, frame in moments(stage, probe):
        joints = dict(zip(poses.names_of(frame.description), poses.positions_of(frame)))
        forearm = joints[aliases["LeftHand"]] - joints[aliases["LeftForeArm"]]
        shown = bone_positions(line)["hand_l"] - bone_positions(line)["lowerarm_l"]
        assert_near(shown / np.linalg.norm(shown), forearm / np.linalg.norm(forearm), 1e-3)


def test_missing_bones_are_named_once_and_nothing_moves(engine, stage, real_clips):
    model = models.game_character()
    roles = {role: bone for role, bone in GAME_BONES.items() if role != "RightFoot"} | {"LeftHand": "paw"}
    probe = engine.figure(serve_capture(stage, real_clips), model, roles=roles)
    line = probe.until_tick(probe.until_tick(0)["tick"] + 10)
    assert (line["fit"], line["missing"]) == ("NONE", ["LeftHand", "RightFoot"])
    assert_near(line["world_positions"], model.positions)
    assert len(re.findall("lacks the humanoid bones LeftHand, RightFoot", probe.log)) == 1


def test_an_optional_bone_that_the_skeleton_lacks_is_named(engine, stage, real_clips):
    probe = engine.figure(serve_capture(stage, real_clips), models.game_character(), roles=GAME_BONES | {"Neck": "nek"})
    assert probe.until_tick(0)["fit"] == "HUMANOID"
    assert 'the BoneMap gives "nek" for Neck' in probe.log


def test_a_driver_with_half_its_influence_goes_half_way(engine, stage):
    model = models.Model(["Base", "Boom", "Hook"], [-1, 0, 1], [[0, 0, 0], [0, 0.5, 0], [0.4, 0.5, 0]])
    address = stage.serve(character(cut("east"), autoplay=False)).stream
    armature, bones = model.nodes()
    line = engine.avatar(address, armature=armature, bones=bones, meshes=[], influence=0.5).until_tick(0)
    assert_near(line["world_positions"][0], [2.5, 0.5, 3.5])


def test_a_driver_that_stops_gives_back_the_bones_and_the_blend_shapes(engine, stage):
    model = models.Model(["Base", "Boom"], [-1, 0], [[0, 0, 0], [0, 1, 0]])
    address = stage.serve(face.character_on(stage, autoplay=False)).stream
    stage.frame_at(stage.watch(), 2)
    armature, bones = model.nodes()
    probe = engine.avatar(address, armature=armature, bones=bones, meshes=[{"shapes": {"jawOpen": 0.125}}], stops=True)
    driven = probe.until_tick(0)
    assert_near(driven["world_positions"], model.positions + [0, 0, 2])
    assert driven["shapes"] == [{"jawOpen": pytest.approx(face.weights(2)["jawOpen"])}]
    stopped = probe.until(lambda line: line.get("is_active") is False)
    assert_near(stopped["world_positions"], model.positions)
    assert stopped["shapes"] == [{"jawOpen": 0.125}]
