"""Run by Blender: makes a skinned, morphing and animated ball with a prop, and exports it as FBX in several ways.

    blender --background --python blender_export.py -- FOLDER
"""
import sys
from pathlib import Path

import bpy
import numpy as np

BONES = ["Base", "Middle", "Tip"]
WAYS = {
    "usual": {},
    "z_up_metres": {"axis_up": "Z", "axis_forward": "Y", "apply_scale_options": "FBX_SCALE_ALL",
                    "add_leaf_bones": False, "bake_anim_simplify_factor": 0},
}

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.frame_start, scene.frame_end, scene.render.fps = 0, 20, 25

bpy.ops.object.armature_add(enter_editmode=True, location=(0.2, 0.1, 0), rotation=(0, 0, 0.4))
armature = bpy.context.object
bones = armature.data.edit_bones
bones.remove(bones[0])
for number, name in enumerate(BONES):
    bone = bones.new(name)
    bone.head, bone.tail, bone.roll = (0, 0, number / 2), (0.05, 0, (number + 1) / 2), number
    bone.parent = bones[BONES[number - 1]] if number else None
bpy.ops.object.mode_set(mode="OBJECT")

bpy.ops.mesh.primitive_uv_sphere_add(segments=6, ring_count=6, radius=0.75, location=(0.2, 0.1, 0.75))
body = bpy.context.object
body.parent = armature
body.modifiers.new("Skin", "ARMATURE").object = armature
for number, name in enumerate(BONES):
    group = body.vertex_groups.new(name=name)
    for vertex in body.data.vertices:
        group.add([vertex.index], 1 / (1 + 9 * abs(vertex.co.z + 0.5 - number / 2)), "REPLACE")
body.shape_key_add(name="Basis")
bulge = body.shape_key_add(name="Bulge")
bulge.data[3].co.x += 0.3

bpy.ops.mesh.primitive_cube_add(size=0.1, location=(0, 0.1, 0))
prop = bpy.context.object
prop.parent, prop.parent_type, prop.parent_bone = armature, "BONE", "Tip"
bpy.ops.object.camera_add()

random = np.random.default_rng(1)
for frame in (0, 7, 20):
    armature.location.y = frame / 20
    armature.keyframe_insert("location", frame=frame)
    bulge.value = frame / 20
    bulge.keyframe_insert("value", frame=frame)
    for bone in armature.pose.bones:
        bone.rotation_mode, bone.rotation_euler = "XYZ", random.uniform(-1, 1, 3)
        bone.keyframe_insert("rotation_euler", frame=frame)

for name, options in WAYS.items():
    bpy.ops.export_scene.fbx(filepath=str(Path(sys.argv[-1]) / f"{name}.fbx"), bake_anim_use_all_actions=False,
                             bake_anim_use_nla_strips=False, **options)
