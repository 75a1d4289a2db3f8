"""Resamples the stream at the scene's frame rate, and writes it as keyframes."""
from __future__ import annotations

import math
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import bpy
from mathutils import Quaternion

from .client import mocapd
from .puppet import TAKE_KEY, Curve, Part, Puppet, Values, in_rotation_mode, rig_signature

MAX_POSES = 1_000_000  # Of one joint on one frame. Each becomes about 500 bytes of keyframes.
CURVES_IN_A_POSE = 7  # A joint's pose is seven keys, and a curve's value is one.
MAX_GAP = 1.0  # Seconds without a frame, beyond which no keys are made up to bridge it.
LINEAR = 1  # The number of that value of Keyframe.interpolation.

Started = set[tuple[str, str]]  # The kind and the name of each owner that has its new action.


class RecordingEnded(Exception):
    """Says why no more can be added."""


@dataclass
class Track:
    """The keys of one bone or object."""

    owner: str  # An object's name.
    bone: str | None
    frames: array[float] = field(default_factory=lambda: array("f"))
    values: dict[str, array[float]] = field(default_factory=dict)  # By property, with the components interleaved.

    def add(self, frame: int, values: Values) -> None:
        for name, value in values.items():
            earlier = self.values.setdefault(name, array("f"))
            # A quaternion and its negation are one rotation, but a curve between them is a spin.
            flips = name == "rotation_quaternion" and sum(a * b for a, b in zip(earlier[-4:], value)) < 0
            earlier.extend([-component for component in value] if flips else value)
        self.frames.append(frame)


@dataclass
class CurveTrack:
    """The keys of one custom property or shape key."""

    owner: str  # The name of an object, or of a mesh's `shape_keys`.
    name: str
    is_shape_key: bool
    frames: array[float] = field(default_factory=lambda: array("f"))
    values: array[float] = field(default_factory=lambda: array("f"))


class Recording:
    def __init__(self, scene: Any) -> None:
        self.first_frame = self.last_frame = int(scene.frame_current)
        self._rate = scene.render.fps / scene.render.fps_base
        self._start: mocapd.Frame | None = None
        self._previous: dict[str, mocapd.Frame] = {}  # By character.
        self._tracks: dict[tuple[str, str | None], Track] = {}  # By owner and bone.
        self._curve_tracks: dict[tuple[str, str, bool], CurveTrack] = {}  # By their first three fields.
        self._poses = 0

    @property
    def is_empty(self) -> bool:
        return not self._tracks

    def add(self, frame: mocapd.Frame, puppet: Puppet) -> None:
        """Makes a key for each of the scene's frames since the character's last."""
        description = frame.description
        start = self._start = self._start or frame
        before = self._previous.get(description.name, frame)
        if description.run_id != start.description.run_id:
            raise RecordingEnded("the server restarted")
        if rig_signature(description) != rig_signature(before.description):
            raise RecordingEnded(f"the rig of {description.name} changed")
        self._previous[description.name] = frame

        then, now = (self.first_frame + (each.tick - start.tick) * self._rate / description.tick_rate
                     for each in (before, frame))
        is_bridged = 0 < now - then <= MAX_GAP * self._rate
        due = range(math.floor(then) + 1 if is_bridged else math.ceil(now), math.floor(now) + 1)
        if not due:
            return
        newer = puppet.values(frame)
        older = puppet.values(before) if due[0] < now else newer
        poses = len(puppet.parts) + math.ceil(len(puppet.curves) / CURVES_IN_A_POSE)
        for number in due:
            if self._poses + poses > MAX_POSES:
                raise RecordingEnded("it reached its limit")
            self._poses += poses
            self.last_frame = max(self.last_frame, number)
            share = 1 if number == now else (number - then) / (now - then) * (before.jump_count == frame.jump_count)
            for part, old, new in zip(puppet.parts, older, newer):
                self._track(part).add(number, _between(old, new, share))
            for curve in puppet.curves:
                self._add_curve_key(curve, number, _mix(before.curves[curve.place], frame.curves[curve.place], share))

    def write(self) -> Iterator[None]:
        """Gives each object a new action. It yields after each track, and holds none of Blender's data meanwhile."""
        started: Started = set()
        while self._tracks:
            _write_track(self._tracks.pop(next(iter(self._tracks))), started)
            yield
        while self._curve_tracks:
            track = self._curve_tracks.pop(next(iter(self._curve_tracks)))
            (_write_shape_key_track if track.is_shape_key else _write_curve_track)(track, started)
            yield

    def _track(self, part: Part) -> Track:
        key = part.owner.name, None if part.target == part.owner else part.target.name
        if key not in self._tracks:
            self._tracks[key] = Track(*key)
        return self._tracks[key]

    def _add_curve_key(self, curve: Curve, frame: int, value: float) -> None:
        key = curve.owner.name, curve.name, curve.is_shape_key
        if key not in self._curve_tracks:
            self._curve_tracks[key] = CurveTrack(*key)
        track = self._curve_tracks[key]
        track.frames.append(frame)
        track.values.append(value)


def _mix(old: float, new: float, share: float) -> float:
    return old + (new - old) * share


def _between(old: Values, new: Values, share: float) -> Values:
    return {name: Quaternion(old[name]).slerp(value, share) if name == "rotation_quaternion"
            else [_mix(a, b, share) for a, b in zip(old[name], value)] for name, value in new.items()}


def _write_track(track: Track, started: Started) -> None:
    owner = bpy.data.objects.get(track.owner)
    target = owner.pose.bones.get(track.bone) if owner and track.bone else owner
    if not target:
        return  # The user has removed it.
    animation = _animation_for_take(owner, started)
    channels: Values = dict(track.values)
    name, rotations = in_rotation_mode(target.rotation_mode, channels.pop("rotation_quaternion"))
    for name, values in (channels | {name: rotations}).items():
        # Blender makes the curves, and the action's slot where it has those, since the way depends on its version.
        target.keyframe_insert(name, frame=track.frames[0], group=track.bone or "Object Transforms")
        width = len(getattr(target, name))
        for component in range(width):
            curve = _curves(animation).find(target.path_from_id(name), index=component)
            _fill(curve, track.frames, values[component::width])


def _write_curve_track(track: CurveTrack, started: Started) -> None:
    owner = bpy.data.objects.get(track.owner)
    if not owner or not isinstance(owner.get(track.name), float):
        return  # The user has removed it.
    animation, path = _animation_for_take(owner, started), f'["{bpy.utils.escape_identifier(track.name)}"]'
    owner.keyframe_insert(path, frame=track.frames[0], group="Curves")
    _fill(_curves(animation).find(path), track.frames, track.values)


def _write_shape_key_track(track: CurveTrack, started: Started) -> None:
    owner = bpy.data.shape_keys.get(track.owner)
    block = owner.key_blocks.get(track.name) if owner else None
    if not block:
        return  # The user has removed it.
    animation = _animation_for_take(owner, started)
    block.keyframe_insert("value", frame=track.frames[0])
    _fill(_curves(animation).find(block.path_from_id("value")), track.frames, track.values)


def _animation_for_take(owner: Any, started: Started) -> Any:
    """An owner's animation data. The first time in a take, a new action takes the place of its earlier one."""
    animation, key = owner.animation_data_create(), (type(owner).__name__, owner.name)
    if key not in started:
        started.add(key)
        animation.use_tweak_mode = False  # The action cannot be changed while an NLA strip is being edited.
        if animation.action:
            animation.action.use_fake_user = True  # Or an earlier take would be lost when the file is saved.
        # Left to itself, Blender 4.4 may add a slot to the action of a related object or mesh.
        animation.action = bpy.data.actions.new(f"{owner.name}Action")
        animation.action[TAKE_KEY] = True
    return animation


def _curves(animation: Any) -> Any:
    if slot := getattr(animation, "action_slot", None):  # Since Blender 4.4.
        return animation.action.layers[0].strips[0].channelbag(slot).fcurves
    return animation.action.fcurves


def _fill(curve: Any, frames: array[float], values: Sequence[float]) -> None:
    points = array("f", bytes(8 * len(values)))
    points[0::2], points[1::2] = frames, array("f", values)
    curve.keyframe_points.add(len(values) - len(curve.keyframe_points))
    curve.keyframe_points.foreach_set("co", points)
    curve.keyframe_points.foreach_set("interpolation", [LINEAR] * len(values))
    curve.update()
