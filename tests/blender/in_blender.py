"""Runs inside Blender. It installs the add-on from its zip, then runs the code that a test sends, a line at a time."""
import json
import socket
import sys
import time
import traceback

import bpy

zip_path, channel = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.preferences.addon_install(filepath=zip_path)
bpy.ops.preferences.addon_enable(module="mocapd_blender")

import mocapd_blender  # noqa: E402


def connect(address, **settings):
    for name, value in (settings | {"address": "%s:%d" % tuple(address)}).items():
        setattr(bpy.context.scene.mocapd, name, value)
    bpy.ops.mocapd.connect()


def update():
    """What Blender's timer would do. It gives the panel's text."""
    time.sleep(0.005)
    mocapd_blender.update()
    return "\n".join(mocapd_blender.status())


def rows(matrix):
    return [list(row) for row in matrix]


def bones(name):
    """For each bone: its parent, its head and tail in the world, and its turn from rest."""
    bpy.context.view_layer.update()
    armature = bpy.data.objects.get(name)
    return {bone.name: {"parent": bone.parent and bone.parent.name, "head": list(armature.matrix_world @ bone.head),
                        "tail": list(armature.matrix_world @ bone.tail),
                        "turn": rows(bone.matrix.to_3x3() @ bone.bone.matrix_local.to_3x3().inverted())}
            for bone in (armature.pose.bones if armature else [])}


def objects(name):
    """The world matrix of each object in a collection."""
    bpy.context.view_layer.update()
    collection = bpy.data.collections.get(name)
    return {each.name: rows(each.matrix_world) for each in (collection.all_objects if collection else [])}


def curves(name):
    return [{"path": curve.data_path, "frames": [key.co.x for key in curve.keyframe_points],
             "values": [key.co.y for key in curve.keyframe_points],
             "kinds": list({key.interpolation for key in curve.keyframe_points})}
            for curve in bpy.data.objects[name].animation_data.action.fcurves]


with socket.socket(fileno=int(channel)) as connection, connection.makefile("rw") as lines:
    for line in lines:
        kind, code = json.loads(line)
        try:
            reply = {"result": (eval if kind == "eval" else exec)(code, globals())}
        except Exception:
            reply = {"error": traceback.format_exc()}
        print(json.dumps(reply), file=lines, flush=True)
