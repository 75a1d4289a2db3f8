"""Saving a stage for a colleague, and rendering a show."""
import json
import shutil

import numpy as np
import pytest

import bvh
import clips
from control_client import step
from crane_scene import ADA, BO, CUES, distances_after, frames_on, serve_scene
from poses import assert_near, positions_of
from programs import FREE_PORTS, run
from stages import character, cut


def ctl(stage, *arguments, **options):
    return run("mocapctl", *stage.server.options, *arguments, **options)


def poses_at(stage, times):
    client = stage.watch()
    client.frames(1)
    frames = (frames_on(client, stage.control.call("show.seek", time=time)["tick"] + 2) for time in times)
    return [{name: positions_of(frame).round(4).tolist() for name, frame in one.items()} for one in frames]


def test_a_colleague_gets_the_same_frames_and_saves_the_same_bytes(stage, tmp_path_factory):
    serve_scene(stage, state_dir="state")
    call = stage.control.call
    call("character.create", character="cy", playlist={"clip": "north", "sequence_text": "play 1 stop 2"})
    call("playlist.save", character="cy", name="short")
    call("character.place", character="cy", x=-2, yaw=30)
    ids = call("playlist.set", character="ada", loop=True, items=[cut("east"), {"clip": "north"}])["ids"]
    call("show.set", cues=[CUES[0], {"name": "by id", "at": 1, "calls": [step("transport.cut", item=ids[1])]},
                           {"name": "load", "calls": [step("playlist.load", character="bo", name="short")]}])
    ctl(stage, "stage", "save", stage.folder / "saved.json")
    saved = (stage.folder / "saved.json").read_bytes()
    times = 0, 1.2, 4.5, 6.3
    poses = poses_at(stage, times)
    call("transport.set", character="ada", speed=2)
    ctl(stage, "stage", "save", stage.folder / "saved.json")
    assert (stage.folder / "saved.json").read_bytes() == saved and not list(stage.folder.glob("saved.json.*"))
    assert b'"playlist": {"items": [{"clip": "north", "in": 1, "out": 2}]}' in saved
    stage.server.stop()

    elsewhere = tmp_path_factory.mktemp("colleague")
    for name in "clips", "saved.json":
        shutil.move(stage.folder / name, elsewhere)
    stage.start("--config", elsewhere / "saved.json")
    assert poses_at(stage, times) == poses
    assert ctl(stage, "stage", "save", "-").stdout.encode() == saved


def test_paths_are_relative_to_the_saved_file_and_secrets_stay_behind(stage):
    (stage.folder / "token").write_text("open sesame")
    (stage.folder / "sub").mkdir()
    nats = {"type": "nats", "url": "nats://ann:hunter2@127.0.0.1:1", "token_file": "token"}
    stage.serve(ADA, control={"host": "127.0.0.1", "port": 0, "token_file": "token"}, state_dir="state", epoch=1e9,
                outputs=[nats], library={"folders": [str(stage.folder / "clips")]})
    target = stage.folder / "sub/out.json"
    target.write_text("an older file")
    told = ctl(stage, "--token-file", stage.folder / "token", "stage", "save", target).stderr
    saved = json.loads(target.read_text())
    assert saved.keys() == {"library", "characters", "stream", "control", "web", "outputs"}
    assert (saved["library"], saved["control"]) == ({"folders": ["../clips"]}, {"port": 0})
    assert saved["outputs"] == [{"type": "nats", "url": "nats://127.0.0.1:1"}]
    assert all(key in told for key in ("epoch", "state_dir", "control.token_file", "control.host", "outputs[0].url"))
    assert (stage.folder / "sub/out.json.bak").read_text() == "an older file"
    run("mocapd", "--config", target, "--check")


def test_saving_a_show_that_an_edit_has_broken_says_so(stage):
    serve_scene(stage)
    stage.control.call("character.remove", character="bo")
    assert "bo runs" in ctl(stage, "stage", "save", stage.folder / "saved.json", status=1).stderr
    assert len(json.loads((stage.folder / "saved.json").read_text())["show"]["cues"]) == 3


def test_what_mocapd_play_has_can_be_saved(stage, real_clips):
    shutil.copy(real_clips / "01_01.bvh", stage.folder / "clips")
    stage.start("play", stage.folder / "clips/01_01.bvh", "--units", 0.05, "--vmc", "127.0.0.1:9", *FREE_PORTS)
    stage.control.call("character.create", character="cy", rig="01_01")
    ctl(stage, "stage", "save", stage.path)
    library = json.loads(stage.path.read_text())["library"]
    assert library == {"folders": ["clips"], "clips": {"01_01.bvh": {"units": 0.05}}}
    run("mocapd", "--config", stage.path, "--check")


def test_a_playlist_may_be_named_or_pasted(stage):
    stage.serve(character(cut("east", snap=0.1), cut("north", repeat=2), loop=True), playlists_dir="lists")
    stage.control.call("playlist.save", name="act one")
    printed = ctl(stage, "playlist", "get", "--json").stdout
    (stage.folder / "printed.json").write_text(printed)
    forms = "act one", "lists/act one.json", "lists\\act one.json", "printed.json", json.loads(printed)
    original = stage.control.items("duration")
    stage.serve(*({"name": str(n), "playlist": form} for n, form in enumerate(forms)), playlists_dir="lists")
    assert [stage.control.items("duration", character=str(n)) for n in range(len(forms))] == [original] * len(forms)
    assert "no effect" not in stage.server.log

    (stage.folder / "printed.json").write_text(printed.replace("north", "nroth"))
    stage.write({"name": "a", "playlist": "printed.json"})
    errors = run("mocapd", "--config", stage.path, "--check", status=1).stderr
    assert '"printed.json", items[1].clip' in errors


def positions_in(path):
    clip = bvh.read(path)
    return np.array([bvh.world_pose(clip.joints, row)[0] for row in clip.rows])


def test_a_render_follows_the_cues_and_equals_the_stream(stage):
    stage.add_clip("still.bvh", clips.still(20))
    guest = {"character": "c/y", "place": {"x": 1}, "playlist": {"clip": "north"}}
    serve_scene(stage, [{"name": "a", "at": 0.11, "calls": [step("transport.cut", character="ada", clip="still"),
                                                            step("character.create", **guest)]},
                        CUES[0] | {"at": 0.3}])
    result = run("mocapd", "render", "--config", stage.path, "--all", "--seconds", 1, stage.folder / "out")
    assert '"c/y" is not on the stage throughout' in result.stderr
    rendered = {name: positions_in(stage.folder / f"out/{name.replace('/', '_')}.bvh") for name in ("ada", "bo", "c/y")}
    run("mocapd", "render", "--config", stage.path, "--character", "bo", "--seconds", 1, stage.folder / "bo.bvh")
    assert (stage.folder / "bo.bvh").read_bytes() == (stage.folder / "out/bo.bvh").read_bytes()

    client = stage.watch()
    client.frames(1)
    frames = client.frames_to(stage.control.call("show.play")["tick"] + 55)
    assert {frame.description.name.decode() for frame in frames} == rendered.keys()
    for frame in frames:
        assert_near(rendered[frame.description.name.decode()][round(frame.showTime * 60)], positions_of(frame))


@pytest.mark.parametrize("show, frames", [({"cues": CUES[:1]}, 24 * 60), ({"cues": CUES}, 12 * 60 + 1),
                                          (None, 20 * 60)])
def test_a_render_lasts_until_the_last_cue_and_the_end_of_every_playlist(stage, show, frames):
    stage.write(ADA, BO, show=show)
    run("mocapd", "render", "--config", stage.path, "--all", "--format", "csv", stage.folder / "out")
    assert [len(path.read_text().splitlines()) - 1 for path in (stage.folder / "out").iterdir()] == [frames] * 2


def test_only_a_glb_holds_every_character(stage):
    errors = run("mocapd", "render", "--config", stage.write(ADA), "--all", stage.folder / "all.bvh", status=1).stderr
    assert "only a .glb" in errors and not (stage.folder / "all.bvh").exists()


def test_a_cue_loads_a_saved_playlist_that_is_read_once(stage):
    stage.serve(character(cut("east", repeat=9)), state_dir="state")
    stage.control.call("playlist.save", name="fast")
    stage.server.stop()
    serve_scene(stage, [{"name": "a", "at": 1, "calls": [step("playlist.load", character="ada", name="fast")]}],
                playlists_dir="state/playlists")
    shutil.rmtree(stage.folder / "state")
    assert distances_after(stage, "show.seek", time=3)["ada"] == 5
