"""The decoder, the subscriber and the figure. Most checks are those that the C# and Godot 3 clients pass too."""
import numpy as np
import pytest

import clips
import poses
import session_player
from crowd_checks import check_that_every_character_of_a_crowd_is_kept
from figure_checks import METRES_PER_UNIT, PoseChecks, RealClip, SceneChecks
from offline_checks import InterpolationChecks, RecordingChecks
from poses import assert_near
from script_checks import check_that_a_figure_logs_a_notice, play_script
from stages import character, cut


class TestOffline(RecordingChecks, InterpolationChecks):
    pass


@pytest.mark.parametrize("rig", METRES_PER_UNIT)
class TestMannequin:
    @pytest.fixture
    def clip(self, stage, real_clips, rig):
        return RealClip(stage, real_clips, rig)

    test_it_is_within_a_millimetre_of_the_file = PoseChecks.test_a_mannequin_is_within_a_millimetre_of_the_file


class TestScenes(SceneChecks):
    """This add-on has a BoneMap where the others have links, so the two checks of those differ."""

    test_a_model_that_is_no_humanoid_turns_by_names_and_links = None

    def test_a_model_that_is_no_humanoid_turns_by_names(self, engine, stage):
        server = stage.serve(character(cut("east"), autoplay=False))
        line = engine.figure(server.stream, self.crane("Base", "Boom", "Hook")).until_tick(0)
        assert line["fit"] == "NAMES"
        base, boom, hook = engine.pose_of(line)[0]
        assert_near(base, np.array([5, 1, 7]) * (1 + 1.4) / (0.5 + 0.4))
        assert_near([boom - base, hook - boom], [[0, 1, 0], [0, -0.7, -1.4 * np.cos(np.pi / 6)]])

    def test_a_model_that_cannot_follow_stays_at_rest_and_says_why(self, engine, stage):
        model = self.crane("a", "b", "c")
        probe = engine.figure(stage.serve(character(cut("east"))).stream, model)
        assert_near(engine.pose_of(probe.until_tick(0))[0], model.positions)
        assert 'no bone has the name of one of its joints, such as "Base"' in probe.log


@pytest.mark.parametrize("name, transport", session_player.cases("tcp"))
def test_a_scripted_session(engine, name, transport):
    play_script(engine, name, transport)


@pytest.mark.parametrize("settings", [{}, {"character": "ada"}])
def test_a_figure_tells_when_its_own_character_is_removed(engine, stage, settings):
    probe = engine.figure(stage.serve(character(cut("north"))).stream, **settings)
    probe.until_tick(0)
    made = stage.control.call("character.create", character="bo", playlist={"items": [cut("east")]})
    probe.until_tick(made["tick"] + 5)
    for name in ("bo", "ada"):
        stage.control.call("character.remove", character=name)
    assert probe.until(lambda line: line["removed"])["removed"] == ["ada"]


def test_a_figure_logs_a_notice(engine, stage):
    check_that_a_figure_logs_a_notice(engine, stage, "RightHandedYUp")


@pytest.mark.parametrize("format", poses.FORMATS)
def test_the_server_reads_every_option_of_a_subscriber(engine, stage, format):
    port = stage.serve(character(cut("east"), autoplay=False)).stream[1]
    probe = engine.start("Subscribe", {"port": port, "format": format, "axes": "Blender", "metres_per_unit": 0.01,
                                       "joints": ["Base", "Hook"]})
    x, y, z = 100 * np.array(clips.crane_pose(5, 7, 90, -30))[[0, 2]].T
    assert_near(probe.until_tick(0)["world_positions"], np.column_stack([x, -z, y]), 0.01)


def test_names_that_godot_refuses_still_get_their_bones(engine, stage):
    stage.add_clip("odd.bvh", clips.EAST.replace("Base", "a:b").replace("Boom", "a/b").replace("Hook", "a_b"))
    line = engine.figure(stage.serve(character(cut("odd"), autoplay=False)).stream).until_tick(0)
    assert line["names"] == ["a_b", "a_b_", "a_b__"]
    assert_near(line["world_positions"], clips.crane_pose(5, 7, 90, -30))


def test_every_character_of_a_crowd_is_kept(engine, stage):
    check_that_every_character_of_a_crowd_is_kept(engine, stage)
