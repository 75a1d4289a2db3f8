"""What a figure must do in any engine. The Unity and the Godot tests both inherit these."""
import itertools

import numpy as np
import pytest

import bvh
import clips
import face
import models
import plain
import poses
from poses import assert_near
from probes import node, same_name
from programs import wait_until
from stages import character, cut
from stand_ins import Canned, TcpRelay

MILLIMETRE = 1e-3
METRES_PER_UNIT = {"01_01": 0.056444, "Boxing_Toes": 0.01}
MALFORMED = plain.load("malformed")

# The ends of each limb bone: in `models.game_character`, and in the two real rigs.
LIMBS = {"game": ["thigh calf foot", "upperarm lowerarm hand"],
         "01_01": ["UpLeg Leg Foot", "Arm ForeArm Hand"],
         "Boxing_Toes": ["Hip Knee Ankle", "Shoulder Elbow Wrist"]}


def limb_bones(rig, names, positions):
    """Thighs, shins, upper arms and forearms as vectors, with the legs first; and the middle of the hip joints."""
    sides = ("{}_l", "{}_r") if rig == "game" else ("Left{}", "Right{}")
    limbs = np.array([[positions[names.index(side.format(joint))] for joint in limb.split()]
                      for limb in LIMBS[rig] for side in sides])
    return np.diff(limbs, axis=1).reshape(-1, 3), limbs[:2, 0].mean(axis=0)


def lengths(vectors):
    return np.linalg.norm(vectors, axis=1, keepdims=True)


def t_pose_of(description):
    """World positions and rotation matrices."""
    turns = [[*poses.vector(joint.rotation), joint.rotation.w] for joint in description.tPose]
    return bvh.to_world([joint.parent for joint in description.joints],
                        [poses.vector(joint.position) for joint in description.tPose],
                        poses.Rotation.from_quat(turns).as_matrix())


class RealClip:
    """Serves a real capture, paused, and knows from the file where its joints are."""

    def __init__(self, stage, folder, name):
        self._stage, self.scale = stage, METRES_PER_UNIT[name]
        self.file = bvh.read(folder / f"{name}.bvh")
        self.names = [joint.name for joint in self.file.joints]
        stage.add_clip(f"{name}.bvh", (folder / f"{name}.bvh").read_text(), units=self.scale)
        self.address = stage.serve(character(cut(name), autoplay=False)).stream

    def moments(self, probe):
        """The probe's line, and the file's positions and rotations, at several frames."""
        for row in (300, 1234, 2100):
            line = probe.until_tick(self._stage.control.call("transport.seek", time=row / self.file.rate)["tick"])
            positions, rotations = bvh.world_pose(self.file.joints, self.file.rows[row])
            yield line, positions * self.scale, rotations

    def t_pose(self):
        return t_pose_of(self._stage.watch().frames(1)[0].description)


@pytest.mark.parametrize("rig", METRES_PER_UNIT)
class PoseChecks:
    @pytest.fixture
    def clip(self, stage, real_clips, rig):
        return RealClip(stage, real_clips, rig)

    @pytest.mark.parametrize("settings", [{}, {"packed_rotations": True, "rate_divisor": 3, "interpolate": False}])
    def test_a_mannequin_is_within_a_millimetre_of_the_file(self, engine, clip, settings):
        for line, positions, rotations in clip.moments(engine.figure(clip.address, **settings)):
            assert line["names"] == clip.names
            assert line["tick"] % settings.get("rate_divisor", 1) == 0
            assert_near(engine.pose_of(line)[0], positions, MILLIMETRE / 2)
            assert_near(engine.pose_of(line)[1], rotations, 1e-3)

    def test_a_model_of_the_rig_with_other_bone_axes_is_exact_wherever_it_stands(self, engine, clip):
        model = models.at_rest(clip.file.joints, 1.5 * clip.scale, prefix="mixamorig_")
        turn, shift = bvh.rotation_about("Y", 70) @ bvh.rotation_about("X", 10), [3, 1, -2]
        probe = engine.figure(clip.address, model, place=node("Figure", shift, turn, scale=2))
        for line, positions, rotations in clip.moments(probe):
            assert same_name(line["fit"], "Exact")
            assert_near(engine.pose_of(line)[0], 3 * positions @ turn.T + shift, MILLIMETRE / 2)
            assert_near(engine.pose_of(line)[1], turn @ rotations @ model.rotations, 1e-3)

    def test_a_model_in_an_a_pose_that_faces_backwards_has_the_rigs_pose_and_twist(self, engine, clip, rig):
        t_positions, t_rotations = clip.t_pose()
        model = models.Model(["Hero_" + name for name in clip.names], [j.parent for j in clip.file.joints], t_positions)
        in_t_pose = model.rotations.copy()
        for side, degrees in (("Left", -50), ("Right", 50)):
            model.turn("Hero_" + side + LIMBS[rig][1].split()[0], bvh.rotation_about("Z", degrees))
        model.turn("Hero_Hips", bvh.rotation_about("Y", 180))
        # The CMU rig's joints for the sides of the pelvis and for fingers have no part in a humanoid.
        parts = [joint for joint, name in enumerate(clip.names) if "HipJoint" not in name and "Finger" not in name]
        for line, positions, rotations in clip.moments(engine.figure(clip.address, model)):
            assert same_name(line["fit"], "Humanoid")
            assert_near(engine.pose_of(line)[0][parts], positions[parts], MILLIMETRE / 2)
            assert_near(engine.pose_of(line)[1][parts], (rotations @ t_rotations.transpose(0, 2, 1) @ in_t_pose)[parts],
                        1e-3)

    def test_a_game_character_points_its_limbs_as_the_rig_does_and_keeps_its_lengths(self, engine, clip, rig):
        self.assert_limbs_follow(engine, clip, rig, engine.figure(clip.address, models.game_character()))

    def test_a_few_links_are_enough_for_a_model_with_meaningless_names(self, engine, clip, rig):
        model, aliases = self.nameless_character()
        # Only the foot of a leg, but all of an arm, since nothing else tells its twist bone from its forearm.
        pairs = list(zip(" ".join(LIMBS[rig]).split(), " ".join(LIMBS["game"]).split()))[2:]
        links = {side + joint: aliases[f"{bone}_{side[0].lower()}"]
                 for side in ("Left", "Right") for joint, bone in pairs}
        self.assert_limbs_follow(engine, clip, rig, engine.figure(clip.address, model, links=links), has_toes=False)

    @staticmethod
    def nameless_character():
        model = models.game_character()
        aliases = {name: "bone" + "".join(letters)
                   for name, letters in zip(model.names, itertools.product("xyz", repeat=4))}
        model.names = list(aliases.values())
        return model, aliases

    @staticmethod
    def assert_limbs_follow(engine, clip, rig, probe, has_toes=True):
        model = models.game_character()
        own, _ = limb_bones("game", model.names, model.positions)
        t_positions, _ = clip.t_pose()
        ankles = [clip.names.index(side + LIMBS[rig][0].split()[-1]) for side in ("Left", "Right")]
        toes = ankles[0] + 1
        for line, positions, _ in clip.moments(probe):
            wanted, wanted_pelvis = limb_bones(rig, clip.names, positions)
            shown, pelvis = limb_bones("game", model.names, engine.pose_of(line)[0])
            assert_near(shown, wanted / lengths(wanted) * lengths(own), MILLIMETRE / 2)
            scale = lengths(own[:4]).sum() / lengths(wanted[:4]).sum()
            higher_heel = 0.07 - scale * (t_positions[toes - 1] - t_positions[toes])[1] if has_toes else 0
            if engine.finds_soles:
                higher_heel = 0.09 - scale * t_positions[ankles, 1].mean()
            assert_near(pelvis, scale * wanted_pelvis + [0, higher_heel, 0], MILLIMETRE / 2)
            assert_near(engine.pose_of(line)[0][model.names.index("ik_foot_l")], [0.17, 0.09, 0])


class SceneChecks:
    @staticmethod
    def crane(*names):
        """The crane of `clips`, at twice its size and with a boom that is longer still."""
        return models.Model(list(names), [-1, 0, 1], [[0, 0, 0], [0, 1, 0], [1.4, 1, 0]])

    def test_a_model_that_is_no_humanoid_turns_by_names_and_links(self, engine, stage):
        server = stage.serve(character(cut("east"), autoplay=False))
        line = engine.figure(server.stream, self.crane("base", "Jib", "HOOK"), links={"Boom": "Jib"}).until_tick(0)
        assert same_name(line["fit"], "Names")
        base, jib, hook = engine.pose_of(line)[0]
        assert_near(base, np.array([5, 1, 7]) * (1 + np.hypot(1.4, 1)) / (0.5 + np.hypot(0.4, 0.5)))
        assert_near([jib - base, hook - jib], [[0, 1, 0], [0, -0.7, -1.4 * np.cos(np.pi / 6)]])

    @pytest.mark.parametrize("links, complaint", [({}, "no bone is named like a joint"), ({"Bom": "b"}, "Bom")])
    def test_a_model_that_cannot_follow_stays_at_rest_and_says_why(self, engine, stage, links, complaint):
        model = self.crane("a", "b", "c")
        probe = engine.figure(stage.serve(character(cut("east"))).stream, model, links=links)
        assert_near(engine.pose_of(probe.until_tick(0))[0], model.positions)
        assert complaint in probe.log

    def test_poses_between_ticks_are_on_the_path_and_none_crosses_a_jump(self, engine, stage):
        probe = engine.figure(stage.serve(character(cut("north"), autoplay=False), tick_rate=10).stream)

        def time_shown(line):
            return engine.pose_of(line)[0][0, 2]  # The crane moves at 1 m/s.

        def is_between_ticks(line):
            if "tick" in line and line["playhead"] > 1.8:
                stage.control.call("transport.stop")
                stage.control.call("transport.play")
            return "tick" in line and 0.02 < time_shown(line) - line["playhead"] < 0.08

        probe.until_tick(0)
        stage.control.call("transport.play")
        probe.until(is_between_ticks)
        stage.control.call("transport.pause")
        first_jump = probe.until_tick(stage.control.call("transport.seek", time=1.5)["tick"])
        probe.until_tick(stage.control.call("transport.seek", time=0.2)["tick"] + 1)
        for line in (line for line in probe.seen if "tick" in line):
            time = time_shown(line)
            assert_near(engine.pose_of(line)[0], clips.crane_pose(z=time, lift=30 * time), MILLIMETRE / 2)
            if line["tick"] >= first_jump["tick"]:
                assert_near(time, line["playhead"])

    def test_it_follows_the_named_character_or_else_one_alone(self, engine, stage):
        server = stage.serve(character(cut("north")), character(cut("east"), name="Zoë", autoplay=False))
        line = engine.figure(("localhost", server.stream[1]), character="Zoë").until_tick(0)
        assert_near(engine.pose_of(line)[0], clips.crane_pose(5, 7, 90, -30))
        probe = engine.figure(server.stream)
        probe.until_tick(probe.until_tick(0)["tick"] + 20)
        assert len({line["character"] for line in probe.seen if "tick" in line}) == 1

    def test_it_moves_on_when_its_character_is_removed(self, engine, stage):
        probe = engine.figure(stage.serve(character(cut("north")), character(cut("east"), name="bo")).stream)
        first = probe.until_tick(0)["character"]
        stage.control.call("character.remove", character=first)
        assert {first, probe.until(lambda line: line["character"] != first)["character"]} == {"ada", "bo"}

    def test_it_outlasts_a_server_that_is_absent_and_then_restarts_with_another_rig(self, engine, stage):
        relay = stage.keep(TcpRelay())
        probe = engine.figure(relay.address)
        assert "is mocapd running?" in probe.until_fault("Unreachable")

        relay.target, relay.piece = stage.serve(character(cut("east"), autoplay=False)).stream, 7
        relay.open()
        assert probe.until_tick(0)["names"] == ["Base", "Boom", "Hook"]

        relay.target = None
        stage.server.stop()
        held = probe.until(lambda line: same_name(line["fault"], "Disconnected"))
        assert_near(engine.pose_of(held)[0], clips.crane_pose(5, 7, 90, -30))

        stage.add_clip("snake.bvh", clips.snake(2))
        relay.target = stage.serve(character(cut("snake"), autoplay=False)).stream
        line = probe.until(lambda line: line["names"] == ["Link0", "Link1"])
        assert same_name(line["fault"], "None")
        assert line["children"] == engine.children_of_mannequin(joints=2)
        assert_near(np.diff(engine.pose_of(line)[0], axis=0), [bvh.rotation_about("Z", 1) @ [0, 0.01, 0]], 1e-6)

    def test_a_model_follows_a_change_of_rig_and_bones_that_lose_their_joints_go_back_to_rest(self, engine, stage):
        stage.add_clip("stump.bvh", clips.EAST.replace("Boom", "Mast").replace("Hook", "Tip"))
        model = self.crane("Base", "Boom", "Hook")
        probe = engine.figure(stage.serve(character(cut("east"), autoplay=False)).stream, model, character="ada")
        probe.until_tick(0)
        stage.control.call("character.remove", character="ada")
        made = stage.control.call("character.create", character="ada", playlist={"items": [cut("stump")]},
                                  autoplay=False)
        positions, _ = engine.pose_of(probe.until_tick(made["tick"]))
        assert_near(positions, [[5, 1, 7], [5, 2, 7], [5, 2, 5.6]])

    def test_blend_shapes_keep_step_with_the_pose_and_go_back_when_their_curves_are_gone(self, engine, stage):
        meshes = [{"shapes": {"own": 0.5, "笑い": 0.75, "jawOpen": 0}}, {"shapes": {}},
                  {"shapes": {"jawOpen": 0.125}, "full_weight": 1}]
        model = models.Model(["Base", "Boom"], [-1, 0], [[0, 0, 0], [0, 1, 0]])
        server = stage.serve(face.character_on(stage), tick_rate=10)
        probe = engine.figure(server.stream, model, meshes=meshes, character="ada")

        def time_shown(line):
            return engine.pose_of(line)[0][0, 2]

        line = probe.until(lambda line: "tick" in line and 0.02 < time_shown(line) - line["playhead"] < 0.08)
        curves = face.weights(time_shown(line))
        assert line["curves"] == pytest.approx(curves, abs=1e-4)
        assert not plain.differences(line["shapes"], [curves | {"own": 0.5}, {}, {"jawOpen": curves["jawOpen"]}], 1e-4)

        stage.control.call("character.remove", character="ada")
        made = stage.control.call("character.create", character="ada", playlist={"items": [cut("east")]})
        line = probe.until_tick(made["tick"])
        assert (line["curves"], line["shapes"]) == ({}, [mesh["shapes"] for mesh in meshes])

    @pytest.mark.parametrize("port", ["control", "web"])
    def test_another_port_is_named_as_the_wrong_one(self, engine, stage, port):
        probe = engine.figure(getattr(stage.serve(), port))
        assert "this is not a stream port" in probe.until_fault("WrongPort")
        wait_until(lambda: "this is not a stream port" in probe.log, "the next update to log the fault")

    def test_an_unknown_character_is_refused_in_the_servers_words(self, engine, stage):
        assert '"eve"' in engine.figure(stage.serve().stream, character="eve").until_fault("Refused")

    def test_a_token_is_sent(self, engine, stage):
        stage.write(character(cut("north")))
        server = stage.start("--config", stage.path, env={"MOCAPD_STREAM_TOKEN": "sésame-ouvre-toi-vite"})
        assert "token" in engine.figure(server.stream).until_fault("Refused")
        assert engine.figure(server.stream, token="sésame-ouvre-toi-vite").until_tick(0)["character"] == "ada"

    def test_a_silent_server_is_given_up(self, engine, stage):
        assert "does not answer" in engine.figure(stage.keep(Canned(b"")).open().address).until_fault("Silent")

    def test_a_server_that_ignores_an_option_is_given_up(self, engine, stage):
        server = stage.keep(Canned(plain.load("valid")["world"][0])).open()
        probe = engine.figure(server.address)
        assert "ignored the option format" in probe.until_fault("Refused").lower()
        assert not any("tick" in line for line in probe.seen)

    @pytest.mark.parametrize("name", MALFORMED)
    def test_a_malformed_recording_gives_an_error_and_no_frame(self, engine, stage, name):
        data, case = MALFORMED[name]
        probe = engine.start("Subscribe", {"port": stage.keep(Canned(data, hangs_up=True)).open().address[1],
                                           "format": "World"})
        line = probe.until(lambda line: not same_name(line["fault"], "None"))
        expected = "within a message" if name == "cut_short" else "malformed message"
        assert (expected if case["good_messages"] else "not a stream port") in line["status"]
        assert not any("tick" in line for line in probe.seen)
