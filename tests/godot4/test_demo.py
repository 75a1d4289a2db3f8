"""The demo scene, in a copy of the project that the editor has never opened."""
import numpy as np
import pytest

import figures
import poses
from avatars import roles_in, serve_capture, write_bone_map
from programs import FREE_PORTS, copy_of_demo, wait_until
from projects import Godot, copy_project
from stages import character, cut
from vrm_figures import body, vrm


@pytest.fixture
def play(project, stage, tmp_path):
    def start(*arguments, **task):
        engine, server = Godot(copy_project(tmp_path / "project"), stage), stage.server
        engine.user_arguments = [f"--port={server.stream[1]}", f"--control-port={server.control[1]}",
                                 f"--web-port={server.web[1]}", *arguments]
        return engine.start("Demo", task)

    return start


def until_shown(probe, *names):
    return probe.until(lambda line: set(line["characters"]) == set(names))


def test_it_shows_the_demo_stage_and_its_button_pauses_it(play, stage, real_clips):
    stage.start("--config", copy_of_demo(stage.folder / "demo", real_clips), *FREE_PORTS)
    probe = play(button="Pause")
    probe.until(lambda line: "transport.pause: done" in line["status"])
    assert {listed["state"] for listed in stage.control.status()["characters"]} == {"paused"}
    for name in ("ada", "bo"):
        frame = stage.watch(characters=[name]).frame_from(stage.tick_in(0.1))
        line = probe.until(lambda line: line["characters"].get(name, {"tick": 0})["tick"] > frame.tick)
        centres = [np.add(poses.vector(joint.box.low), poses.vector(joint.box.high)) / 2
                   for joint in frame.description.joints]
        positions, rotations = poses.world_pose(frame)
        poses.assert_near(line["characters"][name]["boxes"], positions + np.einsum("jab,jb->ja", rotations, centres))


def test_characters_come_and_go(play, stage):
    stage.serve(character(cut("north")))
    probe = play()
    until_shown(probe, "ada")
    stage.control.call("character.create", character="bo", playlist={"items": [cut("east")]})
    until_shown(probe, "ada", "bo")
    stage.control.call("character.remove", character="ada")
    until_shown(probe, "bo")


def until_avatar(probe, fit):
    probe.until(lambda line: [(shown["fit"], shown["boxes"]) for shown in line["characters"].values()] == [(fit, [])])


def test_the_users_avatar_takes_the_place_of_the_mannequin(play, stage, real_clips):
    (stage.folder / "mine.vrm").write_bytes(vrm(body(), version=0).glb())
    serve_capture(stage, real_clips)
    until_avatar(play(f"--avatar={stage.folder / 'mine.vrm'}"), "HUMANOID")


def test_a_gltf_avatar_follows_by_a_saved_bone_map(play, stage, real_clips):
    path = stage.folder / "mine.glb"
    path.write_bytes(figures.avatar(arm_drop=30).glb())
    bone_map = write_bone_map(stage.folder / "map.tres", roles_in(path))
    serve_capture(stage, real_clips, "Boxing_Toes")
    until_avatar(play(f"--avatar={path}", f"--bone-map={bone_map}"), "HUMANOID")


def test_a_characters_own_model_comes_from_the_web_port(play, stage, real_clips):
    (stage.folder / "hero.glb").write_bytes(figures.avatar(arm_drop=30).glb())
    serve_capture(stage, real_clips, rig=stage.folder / "hero.glb")
    until_avatar(play(), "EXACT")


def test_an_unknown_argument_is_named(play, stage):
    stage.serve()
    probe = play("--avtar=x")
    wait_until(lambda: "--avtar=x is not one of --host=" in probe.log, "the warning")
