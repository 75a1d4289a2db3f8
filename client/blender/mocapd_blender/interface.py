"""The settings, the operators and the panel."""
import textwrap
from typing import Any

import bpy
from bpy.props import CollectionProperty, EnumProperty, StringProperty

from . import avatar_interface, live
from .live import link

TRANSPORTS = [("TCP", "TCP", "Loses nothing on a good network"), ("UDP", "UDP", "Never waits for a lost packet")]
TARGETS = [("ARMATURE", "Armature", "Pose each character's avatar, or else an armature that is built for it"),
           ("OBJECTS", "Objects", "Move the objects that are named after the joints, or else boxes"),
           ("SCALED_OBJECTS", "Scaled Objects", "Move the objects that are named after the joints, and scale them")]
LETTER_WIDTH = 7  # Pixels, at a scale of 1.


class Settings(bpy.types.PropertyGroup):
    __annotations__ = {
        "address": StringProperty(name="Server", description="The stream's HOST:PORT", default="127.0.0.1:7700"),
        "transport": EnumProperty(name="Transport", items=TRANSPORTS),
        "character": StringProperty(name="Character", description="A character's name, or nothing for all of them"),
        "target": EnumProperty(name="Drive", items=TARGETS),
        "avatars": CollectionProperty(type=avatar_interface.Avatar),
    }


class Connect(bpy.types.Operator):
    """Follow the server's stream"""

    bl_idname, bl_label = "mocapd.connect", "Connect"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return not link.subscriber

    def execute(self, context: Any) -> set[str]:
        try:
            live.connect(context.scene, context.window_manager.mocapd_token)
        except ValueError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


class Disconnect(bpy.types.Operator):
    """Stop following the stream, and keep what was recorded"""

    bl_idname, bl_label = "mocapd.disconnect", "Disconnect"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(link.subscriber)

    def execute(self, context: Any) -> set[str]:
        live.disconnect()
        return {"FINISHED"}


class StartRecording(bpy.types.Operator):
    """Record to keyframes, from the current frame"""

    bl_idname, bl_label = "mocapd.start_recording", "Record"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(link.subscriber and not link.recording and not link.writing)

    def execute(self, context: Any) -> set[str]:
        live.start_recording(context.scene)
        return {"FINISHED"}


class StopRecording(bpy.types.Operator):
    """Put what was recorded into new actions"""

    bl_idname, bl_label = "mocapd.stop_recording", "Stop Recording"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(link.recording)

    def execute(self, context: Any) -> set[str]:
        live.stop_recording()
        return {"FINISHED"}


class Panel(bpy.types.Panel):
    bl_idname, bl_label, bl_category = "VIEW3D_PT_mocapd", "mocapd", "mocapd"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: Any) -> None:
        settings = self.layout.column()
        settings.enabled, settings.use_property_split, settings.use_property_decorate = not link.subscriber, True, False
        for name in ("address", "transport", "character", "target"):
            settings.prop(context.scene.mocapd, name)
        settings.prop(context.window_manager, "mocapd_token")

        self.layout.operator(Disconnect.bl_idname if link.subscriber else Connect.bl_idname)
        self.layout.operator(StopRecording.bl_idname if link.recording else StartRecording.bl_idname, icon="REC")
        status = self.layout.column(align=True)
        letters = max(10, int(context.region.width / context.preferences.system.ui_scale / LETTER_WIDTH) - 5)
        for line in live.status():
            for piece in textwrap.wrap(line, letters, max_lines=8):
                status.label(text=piece, translate=False)


CLASSES = (*avatar_interface.CLASSES, Settings, Connect, Disconnect, StartRecording, StopRecording, Panel,
           avatar_interface.AvatarsPanel)
