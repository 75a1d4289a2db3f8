"""The settings, the operators and the panel with which the artist gives a character an armature of their own."""
from typing import Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, IntProperty, PointerProperty, StringProperty

from . import humanoid, live
from .naming_schemes import known_links


def _streamed_characters() -> list[str]:
    return sorted(live.link.subscriber.descriptions) if live.link.subscriber else []


def _release(_settings: Any, _context: Any) -> None:
    """Whatever is no longer driven goes back to how it was."""
    live.restore_avatars()


def _fill_links(avatar: Any, context: Any) -> None:
    _release(avatar, context)
    avatar.links.clear()
    if avatar.armature and avatar.armature.type == "ARMATURE":
        known = known_links(avatar.armature.data.bones.keys())
        for bone in humanoid.PARENTS:
            link = avatar.links.add()
            link.name, link.bone = bone, known.get(bone, "")


class BoneLink(bpy.types.PropertyGroup):
    """Its `name` is a humanoid bone."""

    __annotations__ = {
        "bone": StringProperty(name="Bone", description="The armature's bone, or nothing", update=_release),
    }


class Avatar(bpy.types.PropertyGroup):
    __annotations__ = {
        "character": StringProperty(name="Character", description="The character that drives the armature",
                                    search=lambda _avatar, _context, _text: _streamed_characters(), update=_release),
        "armature": PointerProperty(name="Armature", description="Your armature. Picking one fills its links anew",
                                    type=bpy.types.Object, poll=lambda _, thing: thing.type == "ARMATURE",
                                    update=_fill_links),
        "origin": PointerProperty(name="Origin", type=bpy.types.Object,
                                  description="An object that places the stage, or nothing for the world's origin"),
        "links": CollectionProperty(type=BoneLink),
        "active_link": IntProperty(name="Link"),
        "shows_links": BoolProperty(name="Links", description="Show the bones that another humanoid would move"),
    }


class AddAvatar(bpy.types.Operator):
    """Have a character drive an armature of your own"""

    bl_idname, bl_label, bl_options = "mocapd.add_avatar", "Add Avatar", {"UNDO"}

    def execute(self, context: Any) -> set[str]:
        settings = context.scene.mocapd
        taken = {avatar.character for avatar in settings.avatars}
        free = [name for name in (settings.character, *_streamed_characters()) if name and name not in taken]
        avatar = settings.avatars.add()
        avatar.character = free[0] if free else ""
        return {"FINISHED"}


class RemoveAvatar(bpy.types.Operator):
    """Stop driving this armature"""

    bl_idname, bl_label, bl_options = "mocapd.remove_avatar", "Remove Avatar", {"UNDO"}
    __annotations__ = {"index": IntProperty(name="Index", min=0)}

    def execute(self, context: Any) -> set[str]:
        avatars = context.scene.mocapd.avatars
        if self.index >= len(avatars):
            self.report({"ERROR"}, f"There is no avatar at index {self.index}")
            return {"CANCELLED"}
        avatars.remove(self.index)
        _release(avatars, context)
        return {"FINISHED"}


class LinkList(bpy.types.UIList):
    bl_idname = "MOCAPD_UL_links"

    def draw_item(self, _context: Any, layout: Any, avatar: Any, link: Any, _icon: int, _active: Any,
                  _property: str) -> None:
        bones = avatar.armature.data.bones
        layout.alert = link.bone not in bones if link.bone else link.name in humanoid.REQUIRED
        layout.label(text=link.name, translate=False)
        layout.prop_search(link, "bone", avatar.armature.data, "bones", text="")


class AvatarsPanel(bpy.types.Panel):
    bl_idname, bl_label, bl_category = "VIEW3D_PT_mocapd_avatars", "Avatars", "mocapd"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.scene.mocapd.target == "ARMATURE")

    def draw(self, context: Any) -> None:
        for index, avatar in enumerate(context.scene.mocapd.avatars):
            box = self.layout.box()
            fields = box.column()
            fields.use_property_split, fields.use_property_decorate = True, False
            for name in ("character", "armature", "origin"):
                fields.prop(avatar, name)
            row = box.row()
            row.prop(avatar, "shows_links", icon="DOWNARROW_HLT" if avatar.shows_links else "RIGHTARROW")
            row.operator(RemoveAvatar.bl_idname, text="", icon="X").index = index
            if avatar.shows_links and avatar.links and avatar.armature:
                box.template_list(LinkList.bl_idname, str(index), avatar, "links", avatar, "active_link", rows=8)
        self.layout.operator(AddAvatar.bl_idname, icon="ADD")


CLASSES = (BoneLink, Avatar, AddAvatar, RemoveAvatar, LinkList)
