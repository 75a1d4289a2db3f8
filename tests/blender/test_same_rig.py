"""An artist's armature that is the character's rig follows the stream to a millimetre, and is left as it was found."""
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import avatars
import figures
import poses
from avatars import STATE
from remote import MILLIMETRE
from stages import character, cut

CONNECT_AND_ROLL = """
for number, bone in enumerate(edited):
    if bone.parent and len(bone.parent.children) == 1:
        bone.parent.tail, bone.use_connect = bone.head, True
    bone.roll = number
"""
LINK_FROM_A_SAVED_FILE = """
bpy.ops.wm.save_as_mainfile(filepath=path)
bpy.ops.wm.read_homefile(use_empty=True)
with bpy.data.libraries.load(path, link=True) as (_, linked):
    linked.objects = ["hero"]
bpy.context.scene.collection.objects.link(hero())
pick()
"""
VARY_CHANNELS = """
for number, bone in enumerate(hero().pose.bones):
    bone.rotation_mode = ["XYZ", "AXIS_ANGLE", "ZXY", "QUATERNION"][number % 4]
    bone.bone.use_inherit_rotation, bone.bone.use_local_location = number % 3 > 0, number % 5 > 0
"""


@pytest.mark.parametrize("unit, directions", [(1, "BLENDER"), (0.01, "FORTUNE")])
def test_bones_follow_their_joints_however_they_were_made(blender, stage, unit, directions):
    blender.run(f"bpy.context.scene.unit_settings.scale_length = {unit}")
    avatars.load(blender, stage, bone_heuristic=directions)
    avatars.edit_bones(blender, CONNECT_AND_ROLL)
    blender.run(VARY_CHANNELS)
    rest = avatars.matrices(blender)
    blender.run("hero().location.x += 3; hero().delta_rotation_quaternion = 0.8, 0, 0.6, 0")
    client = avatars.connect(blender, stage, rig="hero", place={"x": 2, "yaw": 50})
    for time in (2, 13.77):
        frame = stage.frame_at(client, time)
        avatars.until_tick(blender, frame)
        posed = avatars.matrices(blender)
        for name, (position, _) in avatars.joints_in(frame).items():
            assert np.linalg.norm(unit * posed[name][:3, 3] - position) < MILLIMETRE, name
        avatars.assert_turned_as_joints(rest, posed, frame)
    assert blender.get("update()") == "Connected: 1 character\nada drives hero by name"
    assert blender.get("len(bpy.data.armatures)") == 1


def test_a_scaled_armature_keeps_its_size_and_an_origin_places_it(blender, stage):
    avatars.load(blender, stage)
    frame = stage.frame_at(avatars.connect(blender, stage, rig="hero"), 5)
    avatars.until_on_joints(blender, frame)
    blender.run("hero().scale *= 2")
    before = avatars.until_on_joints(blender, frame, scale=2)
    blender.until_status("by name, at 2 times the size")
    fit = "id(mocapd_blender.live.link.fits._known['ada'][-1])"
    found = blender.get(fit)
    blender.run("bpy.ops.object.empty_add(location=(5, 0, 1), rotation=(0, 0, numpy.pi / 2))\n"
                "bpy.context.scene.mocapd.avatars[0].origin = bpy.context.object")
    assert blender.until_heads("hero", before, [[5 - y, x, z + 1] for x, y, z in (b["head"] for b in before.values())])
    assert blender.get(fit) == found, "a turn must not repeat the search for the pose"


def test_a_root_carries_hips_that_are_connected_to_it(blender, stage):
    avatars.load(blender, stage)
    avatars.edit_bones(blender, "bone = edited.new('Root'); bone.tail = edited['Hips'].head\n"
                                "edited['Hips'].parent, edited['Hips'].use_connect = bone, True")
    avatars.until_on_joints(blender, stage.frame_at(avatars.connect(blender, stage, rig="hero"), 5))
    assert blender.get("update()").endswith("Untick Connected to slide Hips")


@pytest.mark.parametrize("is_keyed", [True, False])
def test_a_file_whose_default_pose_is_not_the_one_that_it_was_bound_in(blender, stage, is_keyed):
    model = figures.avatar()
    for name in ("LeftArm", "LeftForeArm", "RightLeg", "Neck"):
        node = model.named(name)
        bound = node["rotation"]
        node["rotation"] = (Rotation.from_quat(bound) * Rotation.from_rotvec([0.3] * 3)).as_quat().tolist()
        if is_keyed:
            model.keys(name, "rotation", [0, 0.5, 1], [bound, node["rotation"], bound])
    avatars.load(blender, stage, model)
    blender.run("bpy.context.scene.frame_set(12)")
    default = avatars.matrices(blender)
    blender.run("bpy.context.scene.frame_set(0)")
    frame = stage.frame_at(avatars.connect(blender, stage, rig="hero"), 5)
    avatars.until_on_joints(blender, frame)
    avatars.assert_turned_as_joints(default, avatars.matrices(blender), frame)

    blender.run("bpy.ops.mocapd.disconnect()\n"
                "for action in list(bpy.data.actions): bpy.data.actions.remove(action)\n"
                "for bone in hero().pose.bones: bone.matrix_basis.identity()\n"
                "bpy.ops.mocapd.connect()")
    blender.until_status("by name, with estimated twists")
    avatars.until_on_joints(blender, frame)


@pytest.mark.parametrize("ending", [
    "bpy.ops.mocapd.disconnect()",
    "bpy.ops.mocapd.remove_avatar(index=0)",
    "bpy.context.scene.mocapd.avatars[0].armature = None",
    "bpy.ops.preferences.addon_disable(module=MODULE); bpy.ops.preferences.addon_enable(module=MODULE)",
    "bpy.ops.wm.save_as_mainfile(filepath=path); bpy.ops.wm.open_mainfile(filepath=path)"])
def test_the_artists_pose_and_shape_keys_come_back(blender, stage, ending):
    avatars.load(blender, stage, figures.add_face(figures.avatar(), {"smile": [0.2, 0.2]}, [0, 1], "Head"))
    blender.run(VARY_CHANNELS + f"path = {str(stage.folder / 'saved.blend')!r}\n"
                "hero().pose.bones['Hips'].location.x = hero().pose.bones['Hips'].rotation_euler.y = 0.5\n"
                "keys = bpy.data.shape_keys[0]; keys.animation_data_clear(); keys.key_blocks['smile'].value = 0.9")
    before = blender.get(STATE)
    avatars.until_on_joints(blender, stage.frame_at(avatars.connect(blender, stage, rig="hero"), 5))
    driven = blender.get(STATE)
    assert driven[0] == before[0] and driven[1] != before[1] and driven[2] != before[2]
    blender.run(ending)
    assert blender.get(STATE) == before


def test_the_choice_is_saved_and_survives_undo_and_renaming(blender, stage):
    path = str(stage.folder / "saved.blend")
    avatars.load(blender, stage)
    blender.run("bpy.context.scene.mocapd.avatars[0].links['Neck'].bone = ''")
    before, links = blender.get(f"{STATE}, links()")
    blender.run(f"bpy.ops.wm.save_as_mainfile(filepath={path!r}); bpy.ops.wm.open_mainfile(filepath={path!r})")
    assert blender.get("links()") == links and "Neck" not in links
    frame = stage.frame_at(avatars.connect(blender, stage, rig="hero"), 5)
    avatars.until_on_joints(blender, frame)
    blender.run("bpy.ops.ed.undo_push(); bpy.ops.ed.undo_push(); bpy.ops.ed.undo(); hero().name = 'renamed'")
    blender.until_status("ada drives renamed by name")
    blender.run("bpy.ops.mocapd.disconnect(); bpy.data.objects['renamed'].name = 'hero'")
    assert blender.get(STATE) == before


def test_a_linked_armature_is_driven_through_an_override(blender, stage):
    avatars.load(blender, stage)
    blender.run(f"path = {str(stage.folder / 'library.blend')!r}" + LINK_FROM_A_SAVED_FILE)
    frame = stage.frame_at(avatars.connect(blender, stage, rig="hero"), 5)
    blender.until_status("Make a library override of hero")
    blender.run("bpy.context.scene.mocapd.avatars[0].armature = hero().override_create()\n"
                "bpy.context.scene.collection.objects.link(bpy.context.scene.mocapd.avatars[0].armature)")
    assert avatars.until_on_joints(blender, frame)


def test_the_panel_says_what_is_in_the_way(blender, stage):
    avatars.load(blender, stage)
    avatars.connect(blender, stage, rig="hero")
    for change, message in [
        ("hero().pose.bones['Head'].constraints.new('LIMIT_ROTATION')", "Constraints override Head"),
        ("hero().data.pose_position = 'REST'", "Switch hero to Pose Position"),
        ("hero().scale.z *= 1.5; world_matrices()", "Apply the scale of hero"),
        ("pick('eve')", 'No character called "eve" is streamed for hero'),
        ("pick()", "hero is not moved, since ada has an avatar already"),
        ("bpy.context.scene.mocapd.avatars.move(1, 0)", "hero is the avatar of both eve and ada"),
        ("bpy.ops.mocapd.remove_avatar(index=0); hero().scale.x = 0; world_matrices()", "hero has a scale of 0"),
        ("bpy.context.view_layer.objects.active = hero(); bpy.ops.object.mode_set(mode='EDIT')", "Leave Edit Mode"),
        ("bpy.ops.object.mode_set(mode='OBJECT'); hero().users_collection[0].objects.unlink(hero())",
         "hero is not in this scene"),
    ]:
        assert message not in blender.get("update()")
        blender.run(change)
        blender.until_status(message)


def test_the_panels_button_offers_a_character_and_the_others_get_their_own_armatures(blender, stage):
    avatars.load(blender, stage, figures.bending(figures.gltf_tube()))
    blender.run("bpy.ops.mocapd.remove_avatar(index=0)")
    cast = character(cut("hero"), autoplay=False), character(cut("north"), name="bo")
    blender.connect(stage.serve(*cast).stream)
    blender.until_status("Connected: 2 characters")
    blender.run("bpy.ops.mocapd.add_avatar(); bpy.context.scene.mocapd.avatars[0].armature = hero()")
    avatars.until_on_joints(blender, stage.frame_at(stage.watch("World", ["ada"]), 0.3))
    poses.assert_near(blender.until(lambda: blender.get("bones('bo')"), "bo's armature")["Base"]["head"][2], 1)
