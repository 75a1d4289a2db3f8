"""Puppeteers armatures or loose objects from a mocapd stream, and records them to keyframes."""
import bpy

from . import interface, live
from .live import recorded_frames, status, update

__all__ = ["recorded_frames", "register", "status", "unregister", "update"]

bl_info = {
    "name": "mocapd",
    "description": "Puppeteer an armature or objects from a mocapd stream, and record it",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > mocapd",
    "category": "Animation",
}


def register() -> None:
    for cls in interface.CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.Scene.mocapd = bpy.props.PointerProperty(type=interface.Settings)
    # On the window manager, so that it is not saved in a file.
    bpy.types.WindowManager.mocapd_token = bpy.props.StringProperty(
        name="Token", description="The stream's token, if the server has one", subtype="PASSWORD",
        options={"SKIP_SAVE"})
    bpy.app.handlers.load_pre.append(live.abandon)
    bpy.app.handlers.save_pre.append(live.finish_writing)
    bpy.app.handlers.save_pre.append(live.restore_avatars)


def unregister() -> None:
    live.abandon()
    bpy.app.handlers.load_pre.remove(live.abandon)
    bpy.app.handlers.save_pre.remove(live.finish_writing)
    bpy.app.handlers.save_pre.remove(live.restore_avatars)
    del bpy.types.WindowManager.mocapd_token, bpy.types.Scene.mocapd
    for cls in reversed(interface.CLASSES):
        bpy.utils.unregister_class(cls)
