"""The Godot add-on, in Godot. Most checks are those of the Unity components."""
import re

import numpy as np

import clips
import plain
import poses
from crowd_checks import check_that_every_character_of_a_crowd_is_kept
from figure_checks import PoseChecks, SceneChecks
from offline_checks import HumanoidChecks, InterpolationChecks, RecordingChecks
from programs import ROOT, run
from stages import character, cut


class TestPoses(PoseChecks):
    pass


class TestScenes(SceneChecks):
    pass


class TestOffline(RecordingChecks, InterpolationChecks, HumanoidChecks):
    pass


def test_the_demo_shows_a_box_on_each_segment(engine, stage):
    host, port = stage.serve(character(cut("north")), character(cut("east"), name="bo", autoplay=False)).stream
    probe = engine.start("Demo", [f"--host={host}", f"--port={port}", "--character=bo"])
    probe.until_tick(0)
    line = probe.until_tick(0)
    poses.assert_near(line["world_positions"], clips.crane_pose(5, 7, 90, -30))
    frame, = stage.watch(characters=["bo"]).frames(1)
    centres = [np.add(poses.vector(joint.box.low), poses.vector(joint.box.high)) / 2
               for joint in frame.description.joints]
    positions, rotations = poses.world_pose(frame)
    poses.assert_near(line["boxes"], positions + np.einsum("jab,jb->ja", rotations, centres))


def test_names_that_godot_refuses_still_get_their_bones(engine, stage):
    stage.add_clip("odd.bvh", clips.EAST.replace("Base", "a:b").replace("Boom", "a/b").replace("Hook", "a_b"))
    line = engine.figure(stage.serve(character(cut("odd"), autoplay=False)).stream).until_tick(0)
    assert line["names"] == ["a_b", "a_b_", "a_b__"]
    poses.assert_near(line["world_positions"], clips.crane_pose(5, 7, 90, -30))


def test_the_tables_list_the_schemas_fields_in_its_order(engine):
    schema = re.sub("//.*", "", plain.SCHEMA.read_text())
    own, = engine.run("Tables", [])
    assert own["bodies"][1:] == re.findall(r"\w+", re.search(r"union Body \{(.*?)\}", schema, re.S)[1])[:12]
    for name, fields in own["tables"].items():
        declared = re.findall(r"(\w+):", re.search(rf"table {name} \{{(.*?)\}}", schema, re.S)[1])
        declared = ["type"] * (name == "Message") + declared  # A union takes two places.
        assert [field[0] for field in fields] == declared[:len(fields)]


def test_the_add_on_has_the_servers_version():
    version = re.search('version="(.*)"', (ROOT / "client/godot/addons/mocapd/plugin.cfg").read_text())[1]
    assert version in run("mocapd", "--version").stdout.split()


def test_every_character_of_a_crowd_is_kept(engine, stage):
    check_that_every_character_of_a_crowd_is_kept(engine, stage)
