"""Curves move an artist's shape keys, and takes are recorded onto the artist's armature and shape keys."""
import numpy as np
import pytest

import avatars
import face
import figures
import poses
from remote import MILLIMETRE, in_blender_axes
from stages import LITERAL
from test_recording import finish, record_until
from test_same_rig import VARY_CHANNELS

ADD_MESHES = """
for name, keys in {"Deformed": ["JAWOPEN", "mine"], "Child": ["blendShape1.smile"], "Apart": ["jawOpen"]}.items():
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.object.name = name
    for key in ["Basis", *keys]:
        bpy.context.object.shape_key_add(name=key).value = 0.125
bpy.data.objects["Deformed"].modifiers.new("Skin", "ARMATURE").object = hero()
bpy.data.objects["Child"].parent = bpy.data.objects["Face"]
"""
WEIGHTS = ("{each.name: {block.name: block.value for block in each.data.shape_keys.key_blocks[1:]} "
           "for each in bpy.data.objects if each.type == 'MESH' and each.data.shape_keys}")
ACTIONS = ("{action.name: [[curve.data_path, [list(key.co) for key in curve.keyframe_points]] "
           "for curve in action.fcurves] for action in bpy.data.actions}")


def serve_face(blender, stage, names, **fields):
    ada = face.character_on(stage, names, **fields)
    blender.run(f"import_avatar({str(stage.folder / 'clips/face.glb')!r}); pick()")
    blender.run("for each in list(bpy.data.objects):\n"  # Blender 4 gives the name to an empty above the mesh.
                "    if each.type == 'EMPTY': bpy.data.objects.remove(each)\n"
                "next(each for each in hero().children if each.type == 'MESH').name = 'Face'")
    return stage.serve(ada)


def until_weights(blender, expected):
    near = {mesh: pytest.approx(weights, abs=1e-5) for mesh, weights in expected.items()}
    blender.until(lambda: blender.get(WEIGHTS) == near, f"the weights {expected}")


def test_curves_move_the_keys_of_meshes_that_the_armature_deforms_or_parents(blender, stage):
    names = ["jawOpen", "笑い", "smile", "tongueOut"]
    server = serve_face(blender, stage, names, autoplay=False)
    blender.run(ADD_MESHES + "bpy.data.objects['Face'].data.shape_keys.key_blocks['tongueOut'].name = 'other'")
    blender.connect(server.stream)
    stage.control.call("transport.seek", time=1)
    jaw, laugh, smile, _ = face.weights(1, names).values()
    other = blender.get(WEIGHTS)["Face"]["other"]
    until_weights(blender, {"Face": {"jawOpen": jaw, "笑い": laugh, "smile": smile, "other": other},
                            "Deformed": {"JAWOPEN": jaw, "mine": 0.125}, "Child": {"blendShape1.smile": smile},
                            "Apart": {"jawOpen": 0.125}})
    assert blender.get("update()").endswith("\nNo shape key for tongueOut")


def test_a_character_that_leaves_is_reported_and_one_with_no_face_leaves_the_artists(blender, stage):
    server = serve_face(blender, stage, ["jawOpen"], autoplay=False)
    blender.run("bpy.data.shape_keys[0].key_blocks['jawOpen'].value = 0.125")
    blender.connect(server.stream)
    stage.control.call("transport.seek", time=1)
    until_weights(blender, {"Face": face.weights(1, ["jawOpen"])})
    stage.control.call("character.remove", character="ada")
    blender.until_status('No character called "ada"')
    stage.control.call("character.create", character="ada", rig="north")
    until_weights(blender, {"Face": {"jawOpen": 0.125}})


def test_morph_targets_with_no_names_are_found(blender, stage):
    model = figures.add_face(figures.gltf_tube(), {"first": [0.3, 0.3], "second": [0.6, 0.6]}, [0, 1], "Top")
    del model.json["meshes"][-1]["extras"]
    avatars.load(blender, stage, model)
    blender.run("for block in bpy.data.shape_keys[0].key_blocks: block.value = 0")
    avatars.connect(blender, stage, "hero")
    until_weights(blender, {"Face": {"target_0": 0.3, "target_1": 0.6}})


def test_a_take_keys_the_shape_keys_in_step_and_keeps_the_artists_actions(blender, stage):
    names, path = ["jawOpen", 'a "b"\\'], str(stage.folder / "take.blend")
    server = serve_face(blender, stage, names)
    blender.run("for owner in (hero(), bpy.data.shape_keys[0]):\n"
                "    tracks = owner.animation_data.nla_tracks\n"
                "    while tracks: tracks.remove(tracks[0])")
    before = blender.get(ACTIONS)
    blender.connect(server.stream)
    record_until(blender, 8)
    finish(blender)
    blender.run(f"bpy.ops.wm.save_as_mainfile(filepath={path!r}); bpy.ops.wm.open_mainfile(filepath={path!r})")
    after = blender.get(ACTIONS)
    assert before and before.items() <= after.items() and len(after) == len(before) + 2

    times = []
    for frame in range(1, 9):
        blender.run(f"bpy.context.scene.frame_set({frame})")
        times.append(-avatars.heads(blender)["Base"][1])
        expected = np.clip(list(face.weights(times[-1], names).values()), 0, 1)  # The range of a key's slider.
        poses.assert_near(list(blender.get(WEIGHTS)["Face"].values()), expected)
    poses.assert_near(np.diff(times), 1 / 24)


def test_a_take_plays_back_in_each_bones_own_rotation_mode(blender, stage):
    """The tube moves along +Z at 1 m/s, while each joint spins by 400 degrees a second."""
    model, times = figures.gltf_tube(rest={"Top": {"translation": [0.3, 0.5, 0]}}), np.arange(6001) / 60
    model.keys("Base", "translation", times, np.outer(times, [0, 0, 1]))
    for name, axis in (("Base", "y"), ("Middle", "z"), ("Top", "x")):
        model.keys(name, "rotation", times, figures.turn(axis, 400 * times))
    avatars.load(blender, stage, model)
    blender.run(VARY_CHANNELS + "bpy.context.scene.render.fps = 30")
    avatars.connect(blender, stage, "hero", {"folders": ["clips"], "clips": {"hero": LITERAL}}, autoplay=True)
    record_until(blender, 31)
    finish(blender)

    curves = blender.get("curves('hero')")
    assert {curve["path"] for curve in curves if "rotation" in curve["path"]} == {
        'pose.bones["Base"].rotation_euler', 'pose.bones["Middle"].rotation_axis_angle',
        'pose.bones["Top"].rotation_euler'}
    assert all(np.abs(np.diff(curve["values"])).max() < 1 for curve in curves)
    for frame in range(1, 32, 5):
        blender.run(f"bpy.context.scene.frame_set({frame})")
        heads = avatars.heads(blender)
        expected = model.parsed().positions([-heads["Base"][1]])
        for name, head in heads.items():
            poses.assert_near(head, in_blender_axes(expected[name][0]), MILLIMETRE)
