"""Armatures are built from the description, and follow the stream to a millimetre."""
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import clips
import figure
import poses
from programs import ROOT
from remote import MILLIMETRE, in_blender_axes
from stages import character, cut

ADA = character(cut("figure"), autoplay=False)
VIEW = figure.View("World", "Blender")
CRANE = ["Base", "Boom", "Hook"]


def until_figure(blender, frame, names=figure.NAMES):
    return blender.until_heads("ada", names, VIEW.frame(frame)["world_positions"])


@pytest.mark.parametrize("transport", ["TCP", "UDP"])
def test_bones_have_the_clips_parents_positions_and_rotations(blender, stage, transport):
    blender.connect(stage.serve(ADA).stream, transport=transport)
    for frame in (0, 1):
        stage.control.call("transport.seek", time=frame * figure.FRAME_TIME)
        bones = until_figure(blender, frame)
        expected = Rotation.from_quat(VIEW.frame(frame)["world_rotations"]).as_matrix()
        poses.assert_near([bones[name]["turn"] for name in figure.NAMES], expected)
    assert {name: bone["parent"] for name, bone in bones.items()} == {
        "Base": None, "Mast": "Base", "Arm": "Mast", figure.HAND: "Arm", "Tail": "Base"}
    assert blender.get("update()") == "Connected: 1 character"


def test_real_captures_match_the_stream(blender, stage):
    cast = {"ada": ("01_01", "01_01"), "bo": ("Boxing_Toes", "Boxing_Toes"), "cy": ("Boxing_Toes", "01_01")}
    characters = [character(cut(clip), name=name, rig=rig, autoplay=False, place={"x": 2 * index, "yaw": 50})
                  for index, (name, (rig, clip)) in enumerate(cast.items())]
    blender.connect(stage.serve(*characters, library={"folders": [str(ROOT / "config/clips")]}).stream)
    for name in cast:
        client = stage.watch("World", [name])
        for time in (2, 5.3, 13.77):
            frame = stage.frame_at(client, time)
            positions, rotations = poses.world_pose(frame)
            bones = blender.until_heads(name, poses.names_of(frame.description), in_blender_axes(positions))
            for joint, position, rotation in zip(frame.description.joints, positions, rotations):
                if np.linalg.norm(poses.vector(joint.bone)) > 0.01:
                    tail = in_blender_axes(position + rotation @ poses.vector(joint.bone))
                    poses.assert_near(bones[joint.name.decode()]["tail"], tail, MILLIMETRE)

    # At rest a humanoid is in a T-pose that faces the front view, with its left hand at +X.
    left, right, hips = (np.array(blender.get(f"list(bpy.data.objects['ada'].data.bones[{name!r}].head_local)"))
                         for name in ("LeftHand", "RightHand", "Hips"))
    assert (left - right)[0] > 1 and np.abs((left - right)[1:]).max() < 0.1 and left[2] > hips[2] + 0.2


def test_the_origin_and_the_scenes_unit_are_applied(blender, stage):
    stage.add_clip("far.bvh", figure.bvh((2048, 0, -1024)))
    blender.run("bpy.context.scene.unit_settings.scale_length = 4")
    blender.connect(stage.serve(character(cut("far"), autoplay=False)).stream)
    expected = figure.View("World", "Blender", 4).frame(0, (2048, 0, -1024))["world_positions"]
    assert blender.until_heads("ada", figure.NAMES, expected)


def test_long_names_and_bones_of_no_length(blender, stage):
    names = ["é" * 100 + end for end in "ab"]
    text = clips.NORTH.replace("Boom", names[0]).replace("Hook", names[1]).replace("OFFSET 0 0.5 0", "OFFSET 0 0 0")
    stage.add_clip("odd.bvh", text)
    blender.connect(stage.serve(character(cut("odd"), autoplay=False)).stream)
    bones = blender.until(lambda: blender.get("bones('ada')"), "the armature")
    poses.assert_near([bone["head"] for bone in bones.values()], [[0, 0, 1], [0, 0, 1], [0.4, 0, 1]])
    poses.assert_near(bones["Base"]["tail"], [0, 0, 1.01])


def test_another_rig_changes_the_armature_in_place(blender, stage, relay):
    blender.connect(relay.address)
    blender.until_status("Trying again. 127.0.0.1")
    relay.target = stage.serve(ADA).stream
    until_figure(blender, 0)
    blender.run("bpy.data.objects['ada']['mine'] = 1; bpy.ops.object.armature_add(); "
                "bpy.ops.object.mode_set(mode='POSE')")

    relay.target = None
    stage.server.stop()
    relay.target = stage.serve(character(cut("east"), autoplay=False)).stream
    bones = blender.until_heads("ada", CRANE, in_blender_axes(clips.crane_pose(5, 7, 90, -30)))
    assert list(bones) == CRANE
    assert blender.get("[(each.name, each.get('mine'), each.select_get()) for each in bpy.data.objects]") == [
        ["ada", 1, False], ["Armature", None, True]]
    assert blender.get("bpy.context.mode, bpy.context.object.name") == ["POSE", "Armature"]


def test_the_users_changes_to_the_armature_are_kept(blender, stage):
    blender.connect(stage.serve(ADA).stream)
    until_figure(blender, 0)
    blender.run("bpy.context.view_layer.objects.active = bpy.data.objects['ada']\n"
                "bpy.ops.object.mode_set(mode='EDIT')\n"
                "edited = bpy.context.object.data.edit_bones\n"
                "edited['Mast'].roll = 1; edited['Arm'].name = 'Boom'; edited.new('Prop').tail = (1, 1, 1)\n"
                "del edited")
    blender.until_status("Leave Edit Mode to move ada")
    blender.run("bpy.ops.object.mode_set(mode='OBJECT')")
    stage.control.call("transport.seek", time=0.5)
    assert "Prop" in until_figure(blender, 1, [name.replace("Arm", "Boom") for name in figure.NAMES])


def test_building_waits_for_the_user_to_finish_editing(blender, stage):
    blender.run("bpy.ops.mesh.primitive_cube_add(enter_editmode=True)")
    blender.connect(stage.serve(ADA).stream)
    blender.until_status("Go to Object Mode to build ada")
    blender.run("bpy.ops.object.mode_set(mode='OBJECT')")
    assert until_figure(blender, 0)


def test_it_survives_undo_and_deletion(blender, stage):
    blender.run("bpy.ops.ed.undo_push()")
    blender.connect(stage.serve(ADA).stream)
    until_figure(blender, 0)
    blender.run("bpy.ops.ed.undo_push(); bpy.ops.ed.undo()")
    assert blender.get("bones('ada')") == {}
    until_figure(blender, 0)
    blender.run("bpy.data.objects.remove(bpy.data.objects['ada'])")
    until_figure(blender, 0)
    assert blender.get("len(bpy.data.objects)") == 1
