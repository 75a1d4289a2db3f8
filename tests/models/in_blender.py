"""Run by Blender: imports a .glb file, saves its poses at some times in glTF's axes, and exports it again.

    blender --background --python in_blender.py -- IN.glb RATE FRAME...
It writes blender.json, sampled.glb and separate.gltf beside the file.
"""
import json
import sys
from pathlib import Path

import bpy
import numpy

numpy.bool = bool  # Blender 3.4's add-on uses this name, which Debian's numpy no longer has.

path, rate, *frames = sys.argv[sys.argv.index("--") + 1:]
folder = Path(path).parent
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = int(rate)
bpy.ops.import_scene.gltf(filepath=path)
armature, = (each for each in scene.objects if each.type == "ARMATURE")


def y_up(point):
    return [point.x, point.z, -point.y]


joints, vertices = {bone.name: [] for bone in armature.pose.bones}, []
for frame in frames:
    scene.frame_set(int(frame))
    for bone in armature.pose.bones:
        joints[bone.name].append(y_up(armature.matrix_world @ bone.head))
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [each.evaluated_get(graph) for each in scene.objects if each.type == "MESH"]
    vertices.append([y_up(mesh.matrix_world @ vertex.co) for mesh in meshes for vertex in mesh.data.vertices])
images = [list(image.size) for image in bpy.data.images]
(folder / "blender.json").write_text(json.dumps({"joints": joints, "vertices": vertices, "images": images}))

bpy.ops.export_scene.gltf(filepath=str(folder / "sampled.glb"), export_all_influences=True)
bpy.ops.export_scene.gltf(filepath=str(folder / "separate.gltf"), export_format="GLTF_SEPARATE",
                          export_force_sampling=False, export_all_influences=True)
