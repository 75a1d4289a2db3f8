"""Run by Blender: imports a BVH file, and saves the world poses of some frames as JSON.

    blender --background --python in_blender.py -- IN.bvh OUT.json FRAME...
"""
import json
import sys

import bpy
from io_anim_bvh import import_bvh

# Blender 3.4's importer opens files in the mode "rU", which Debian's Python 3.11 no longer has. "r" does the same.
import_bvh.open = lambda path, mode: open(path, mode.replace("U", ""), encoding="utf-8")

clip, output, *frames = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.import_anim.bvh(filepath=clip, axis_forward="Y", axis_up="Z", frame_start=1)  # These axes turn nothing.
armature = bpy.context.object
bones = armature.pose.bones

positions, rotations = [], []
for frame in frames:
    bpy.context.scene.frame_set(int(frame) + 1)
    positions.append([list(bone.head) for bone in bones])
    # Blender gives each bone axes of its own, so a joint's rotation is the bone's change from rest.
    changes = [bone.matrix.to_3x3() @ bone.bone.matrix_local.to_3x3().inverted() for bone in bones]
    rotations.append([[list(row) for row in change] for change in changes])

with open(output, "w") as file:
    json.dump({"names": bones.keys(), "positions": positions, "rotations": rotations}, file)
