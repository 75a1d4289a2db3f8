"""Run by Blender: skins Rigify's human, and exports it in the three ways that people do.

    blender --background --python make_rigify.py -- FOLDER
"""
import sys

import addon_utils
import bpy
import numpy

numpy.bool = bool  # Blender 3.4's add-on uses this name, which Debian's numpy no longer has.

folder = sys.argv[-1]
bpy.ops.wm.read_factory_settings(use_empty=True)
addon_utils.enable("rigify", default_set=True)
bpy.ops.object.armature_human_metarig_add()
metarig = bpy.context.object
bpy.ops.pose.rigify_generate()
rig = bpy.context.object


def export(armature, name, **options):
    """Each bone that deforms gets a thin triangle from its head to its tail."""
    bones = [bone for bone in armature.data.bones if bone.use_deform]
    mesh = bpy.data.meshes.new(name)
    corners = [corner for bone in bones for corner in (bone.head_local, bone.tail_local, bone.tail_local * 1.001)]
    mesh.from_pydata(corners, [], [range(3 * n, 3 * n + 3) for n in range(len(bones))])
    body = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(body)
    for n, bone in enumerate(bones):
        body.vertex_groups.new(name=bone.name).add(list(range(3 * n, 3 * n + 3)), 1, "REPLACE")
    body.parent = body.modifiers.new("Armature", "ARMATURE").object = armature
    for each in bpy.context.view_layer.objects:
        each.select_set(each in (armature, body))
    bpy.ops.export_scene.gltf(filepath=f"{folder}/{name}.glb", use_selection=True, **options)


export(metarig, "metarig")
export(rig, "default")
export(rig, "deform_only", export_def_bones=True)
