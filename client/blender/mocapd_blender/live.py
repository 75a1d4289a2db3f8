"""The connection, and the timer that brings its frames into the scene. Only the subscriber's thread ever waits."""
from __future__ import annotations

import heapq
import time
from collections.abc import Iterator
from typing import Any

import bpy

from . import online_access, originals
from .armature import ArmaturePuppet
from .avatar import AvatarPuppet, Fits
from .client import mocapd
from .puppet import MAX_CHARACTERS, BuiltPuppet, CannotBuild, Puppet, rig_signature
from .recording import Recording, RecordingEnded
from .segments import ScaledSegmentsPuppet, SegmentsPuppet

INTERVAL = 1 / 120  # Seconds between updates.
BUDGET = 0.01  # Seconds, after which an update starts no more building or writing.

PUPPET_CLASSES: dict[str, type[BuiltPuppet]] = {"ARMATURE": ArmaturePuppet, "OBJECTS": SegmentsPuppet,
                                                "SCALED_OBJECTS": ScaledSegmentsPuppet}


class Link:
    """Everything that lasts from one update to the next."""

    def __init__(self) -> None:
        self.subscriber: mocapd.Subscriber | None = None
        self.recording: Recording | None = None
        self.writing: Iterator[None] | None = None
        self.puppet_class: type[BuiltPuppet] = ArmaturePuppet
        self.address = ""
        self.fits = Fits()
        self.notes: list[str] = []  # How each avatar is driven, and why a character is not moving.
        self.last_take = ""
        self.drawn: list[str] = []


link = Link()


def connect(scene: Any, token: str) -> None:
    """Raises ValueError for a bad setting."""
    settings = scene.mocapd
    if refusal := online_access.refusal(settings.address):
        raise ValueError(refusal)
    is_armature = settings.target == "ARMATURE"
    link.subscriber = mocapd.Subscriber(
        settings.address, transport="udp" if settings.transport == "UDP" else "tcp",
        characters=[settings.character] if settings.character else [], format="local" if is_armature else "segments",
        axes="blender", metres_per_unit=scene.unit_settings.scale_length, token=token or None, queue_capacity=4096,
        queue_grows=True)
    link.puppet_class, link.address, link.notes = PUPPET_CLASSES[settings.target], settings.address, []
    originals.forget_all()
    bpy.context.view_layer.update()  # A script may have just moved an avatar.
    if not bpy.app.timers.is_registered(update):
        bpy.app.timers.register(update)


def disconnect() -> None:
    stop_recording()
    if link.subscriber:
        link.subscriber.close()
    restore_avatars()
    link.subscriber, link.fits, link.notes = None, Fits(), []


@bpy.app.handlers.persistent  # type: ignore[misc]
def abandon(*_: object) -> None:
    """Disconnects and writes no more keys, since the file or the add-on is about to be closed."""
    disconnect()
    link.writing, link.last_take = None, ""
    if bpy.app.timers.is_registered(update):
        bpy.app.timers.unregister(update)


@bpy.app.handlers.persistent  # type: ignore[misc]
def finish_writing(*_: object) -> None:
    """So that a file is never saved with half of a take."""
    for _step in link.writing or ():
        pass
    link.writing = None


@bpy.app.handlers.persistent  # type: ignore[misc]
def restore_avatars(*_: object) -> None:
    """Puts back the artist's own poses and shape keys, until an update moves them again."""
    if link.subscriber:
        originals.restore_all()


def start_recording(scene: Any) -> None:
    link.recording, link.last_take = Recording(scene), ""


def stop_recording(reason: str = "") -> None:
    if recording := link.recording:
        link.recording, link.writing = None, recording.write()
        span = "nothing" if recording.is_empty else f"frames {recording.first_frame} to {recording.last_frame}"
        link.last_take = f"Recorded {span}" + (f", until {reason}" if reason else "")


def recorded_frames() -> int:
    """How many of the scene's frames the take that is under way spans."""
    recording = link.recording
    return recording.last_frame - recording.first_frame + 1 if recording and not recording.is_empty else 0


def status() -> list[str]:
    """The lines that the panel shows."""
    subscriber = link.subscriber
    if not subscriber:
        connection = "Not connected"
    elif subscriber.is_subscribed:
        count = len(subscriber.descriptions)
        connection = f"Connected: {count} character{'' if count == 1 else 's'}"
    else:
        connection = f"Trying again. {error}" if (error := subscriber.error) else "Connecting"
    notice = f"The server's last notice: {subscriber.notice.message}" if subscriber and subscriber.notice else ""
    take = (f"Recording frame {link.recording.last_frame}" if link.recording
            else "Writing keyframes" if link.writing else link.last_take)
    return [line for line in (connection, notice, *link.notes, take) if line]


def update() -> float | None:
    """Shows the newest frames. Blender's timer calls it, but not in the background, where a script must."""
    deadline = time.perf_counter() + BUDGET
    if link.subscriber and (refusal := online_access.refusal(link.address)):
        disconnect()
        link.notes = [refusal]
    if link.subscriber and (frames := link.subscriber.poll()):
        puppets = _show(frames, deadline)
        if link.recording:
            _record(link.recording, frames, puppets)
    elif link.subscriber and link.subscriber.is_subscribed and not link.subscriber.descriptions:
        link.notes = []
        _avatars()  # No frame will come to say that their characters have gone.
    if link.writing:
        for _ in link.writing:
            if time.perf_counter() > deadline:
                break
        else:
            link.writing = None
    _redraw_panel()
    return INTERVAL if link.subscriber or link.writing else None


def _show(frames: list[mocapd.Frame], deadline: float) -> dict[tuple[str, str], Puppet]:
    """Poses each character as its newest frame. Returns the puppets by name and rig."""
    newest = sorted({frame.description.name: frame for frame in frames}.values(),
                    key=lambda frame: frame.description.character)
    link.notes = []
    streamed = link.subscriber.descriptions if link.subscriber else {}
    if len(streamed) > MAX_CHARACTERS:
        # An update gets only some of a crowd's frames, so choosing among those would in time build every character.
        last_shown = heapq.nsmallest(MAX_CHARACTERS, (each.character for each in streamed.values()))[-1]
        newest = [frame for frame in newest if frame.description.character <= last_shown]
        link.notes = [f"Only {MAX_CHARACTERS} characters are shown"]
    avatars = _avatars()
    puppets: dict[tuple[str, str], Puppet] = {}
    has_built = False
    for frame in newest[:MAX_CHARACTERS]:
        description = frame.description
        try:
            avatar = avatars.get(description.name)
            puppet = AvatarPuppet(avatar, description, link.fits) if avatar else link.puppet_class.find(description)
            if not puppet and not (has_built and time.perf_counter() > deadline):
                puppet, has_built = link.puppet_class.build(description), True
        except (CannotBuild, RuntimeError) as obstacle:  # Blender's operators raise the second.
            link.notes.append(str(obstacle))
            continue
        if puppet:
            puppet.show(frame)
            link.notes += puppet.notes()
            puppets[description.name, rig_signature(description)] = puppet
    return puppets


def _avatars() -> dict[str, Any]:
    """The avatars that are in use, by character. It notes those that are not."""
    avatars: dict[str, Any] = {}
    if not link.subscriber or link.puppet_class is not ArmaturePuppet:
        return avatars
    streamed = link.subscriber.descriptions
    for avatar in bpy.context.scene.mocapd.avatars:
        if not avatar.armature:
            continue
        if avatar.character not in streamed:
            link.notes.append(f'No character called "{avatar.character}" is streamed for {avatar.armature.name}')
        elif avatars.setdefault(avatar.character, avatar) != avatar:
            link.notes.append(f"{avatar.armature.name} is not moved, since {avatar.character} has an avatar already")
    return avatars


def _record(recording: Recording, frames: list[mocapd.Frame], puppets: dict[tuple[str, str], Puppet]) -> None:
    try:
        for frame in frames:
            if puppet := puppets.get((frame.description.name, rig_signature(frame.description))):
                recording.add(frame, puppet)
    except RecordingEnded as reason:
        stop_recording(str(reason))


def _redraw_panel() -> None:
    if (lines := status()) != link.drawn:
        link.drawn = lines
        for window in bpy.context.window_manager.windows:
            for area in window.screen.areas:
                if area.type == "VIEW_3D":
                    area.tag_redraw()
