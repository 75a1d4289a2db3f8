"""Runs inside Blender. It enables the add-on, then runs the code that a test sends, a line at a time.

Its arguments are the zip to install, or `installed` for an extension, and the descriptor of a socket.
"""
import importlib
import json
import socket
import sys
import time
import traceback

import bpy
import numpy

zip_path, channel = sys.argv[sys.argv.index("--") + 1:]
if zip_path == "installed":
    MODULE = "bl_ext.user_default.mocapd_blender"
    repositories = bpy.context.preferences.extensions.repos
    # With no remote repository, Blender has nothing to fetch when a test allows online access.
    while remote := next((each for each in repositories if each.use_remote_url), None):
        repositories.remove(remote)
else:
    MODULE = "mocapd_blender"
    bpy.ops.preferences.addon_install(filepath=zip_path)
bpy.ops.preferences.addon_enable(module=MODULE)
mocapd_blender = importlib.import_module(MODULE)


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


def import_avatar(path, **options):
    """With Blender's own importers. The armature is renamed `hero`."""
    numpy.bool = bool  # Blender 3.4's glTF add-on uses this name, which Debian's numpy no longer has.
    (bpy.ops.import_scene.fbx if path.endswith(".fbx") else bpy.ops.import_scene.gltf)(filepath=path, **options)
    armature, = (each for each in bpy.context.scene.objects if each.type == "ARMATURE")
    armature.name = "hero"


def hero():
    return bpy.data.objects["hero"]


def pick(character="ada", armature="hero"):
    avatar = bpy.context.scene.mocapd.avatars.add()
    avatar.character, avatar.armature = character, bpy.data.objects[armature]
    return avatar


def links():
    return {link.name: link.bone for link in bpy.context.scene.mocapd.avatars[0].links if link.bone}


def note_ticks():
    """From now on, `ticks` gets the tick of each frame that the add-on takes."""
    global subscriber, ticks
    subscriber, ticks = mocapd_blender.live.link.subscriber, []

    def poll():
        frames = type(subscriber).poll(subscriber)
        ticks.extend(frame.tick for frame in frames)
        return frames

    subscriber.poll = poll


def world_matrices():
    """Of the hero's bones."""
    bpy.context.view_layer.update()
    return {bone.name: rows(hero().matrix_world @ bone.matrix) for bone in hero().pose.bones}


with socket.socket(fileno=int(channel)) as connection, connection.makefile("rw") as lines:
    for line in lines:
        kind, code = json.loads(line)
        try:
            reply = {"result": (eval if kind == "eval" else exec)(code, globals())}
        except Exception:
            reply = {"error": traceback.format_exc()}
        print(json.dumps(reply), file=lines, flush=True)
