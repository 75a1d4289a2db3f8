"""Run by Blender: imports FBX files, and saves where their joints and skinned vertices are, in metres with Y up.

    blender --background --python blender_import.py -- JOBS.json
Each job names a `file`, the `times` of its first take in seconds, and an `.npz` file for the `result`.
"""
import json
import sys
from pathlib import Path

import bpy
import numpy as np

Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0]])


def is_carried(thing):
    return thing is not None and (thing.parent_type == "BONE" or is_carried(thing.parent))


def vertices_of(mesh):
    points = np.empty(3 * len(mesh.data.vertices))
    mesh.data.vertices.foreach_get("co", points)
    return np.insert(points.reshape(-1, 3), 3, 1, axis=1) @ (Y_UP @ np.array(mesh.matrix_world)).T


for job in json.loads(Path(sys.argv[-1]).read_text()):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=job["file"], anim_offset=0)
    scene = bpy.context.scene
    bones = [(each, bone) for each in scene.objects if each.type == "ARMATURE" for bone in each.pose.bones]
    meshes = [each for each in scene.objects if each.type == "MESH" and (each.find_armature() or is_carried(each))]
    joints, vertices = [], []
    for time in job["times"]:
        scene.frame_set(round(time * scene.render.fps / scene.render.fps_base))
        graph = bpy.context.evaluated_depsgraph_get()
        joints.append([Y_UP[:, :3] @ (armature.matrix_world @ bone.head) for armature, bone in bones])
        vertices.append(np.vstack([np.empty((0, 3)), *(vertices_of(mesh.evaluated_get(graph)) for mesh in meshes)]))
    np.savez(job["result"], names=[bone.name for _, bone in bones], joints=joints, vertices=vertices)
