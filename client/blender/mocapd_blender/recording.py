"""Resamples the stream at the scene's frame rate, and writes it as keyframes."""
from __future__ import annotations

import math
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import bpy
from mathutils import Quaternion

from .client import mocapd
from .puppet import Curve, Puppet, Values, rig_signature

MAX_POSES = 1_000_000  # Of one joint on one frame. Each becomes about 500 bytes of keyframes.
CURVES_IN_A_POSE = 7  # A joint's pose is seven keys, and a curve's value is one.
MAX_GAP = 1.0  # Seconds without a frame, beyond which no keys are made up to bridge it.
LINEAR = 1  # The number of that value of Keyframe.interpolation.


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
    """The keys of one custom property."""

    owner: str  # An object's name.
    name: str
    frames: array[float] = field(default_factory=lambda: array("f"))
    values: array[float] = field(default_factory=lambda: array("f"))


class Recording:
    def __init__(self, scene: Any) -> None:
        self.first_frame = self.last_frame = int(scene.frame_current)
        self._rate = scene.render.fps / scene.render.fps_base
        self._start: mocapd.Frame | None = None
        self._previous: dict[str, mocapd.Frame] = {}  # By character.
        self._tracks: dict[tuple[str, int], Track] = {}  # By character and joint.
        self._curve_tracks: dict[tuple[str, str], CurveTrack] = {}  # By character and curve.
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
                if (description.name, part.joint) not in self._tracks:
                    bone = None if part.target == part.owner else part.target.name
                    self._tracks[description.name, part.joint] = Track(part.owner.name, bone)
                self._tracks[description.name, part.joint].add(number, _between(old, new, share))
            for curve in puppet.curves:
                self._add_curve_key(description.name, curve, number,
                                    _mix(before.curves[curve.place], frame.curves[curve.place], share))

    def write(self) -> Iterator[None]:
        """Gives each object a new action. It yields after each track, and holds none of Blender's data meanwhile."""
        started: set[str] = set()
        while self._tracks:
            _write_track(self._tracks.pop(next(iter(self._tracks))), started)
            yield
        while self._curve_tracks:
            _write_curve_track(self._curve_tracks.pop(next(iter(self._curve_tracks))), started)
            yield

    def _add_curve_key(self, character: str, curve: Curve, frame: int, value: float) -> None:
        if (character, curve.name) not in self._curve_tracks:
            self._curve_tracks[character, curve.name] = CurveTrack(curve.owner.name, curve.name)
        track = self._curve_tracks[character, curve.name]
        track.frames.append(frame)
        track.values.append(value)


def _mix(old: float, new: float, share: float) -> float:
    return old + (new - old) * share


def _between(old: Values, new: Values, share: float) -> Values:
    return {name: Quaternion(old[name]).slerp(value, share) if name == "rotation_quaternion"
            else [_mix(a, b, share) for a, b in zip(old[name], value)] for name, value in new.items()}


def _write_track(track: Track, started: set[str]) -> None:
    owner = bpy.data.objects.get(track.owner)
    target = owner.pose.bones.get(track.bone) if owner and track.bone else owner
    if not target:
        return  # The user has removed it.
    animation = _animation_for_take(owner, started)
    for name, values in track.values.items():
        # Blender makes the action and its curves, since how they are tied to an object depends on its version.
        target.keyframe_insert(name, frame=track.frames[0], group=track.bone or "Object Transforms")
        width = len(getattr(target, name))
        for component in range(width):
            curve = _curves(animation).find(target.path_from_id(name), index=component)
            _fill(curve, track.frames, values[component::width])


def _write_curve_track(track: CurveTrack, started: set[str]) -> None:
    owner = bpy.data.objects.get(track.owner)
    if not owner or not isinstance(owner.get(track.name), float):
        return  # The user has removed it.
    animation, path = _animation_for_take(owner, started), f'["{bpy.utils.escape_identifier(track.name)}"]'
    owner.keyframe_insert(path, frame=track.frames[0], group="Curves")
    _fill(_curves(animation).find(path), track.frames, track.values)


def _animation_for_take(owner: Any, started: set[str]) -> Any:
    """An object's animation data. The first time in a take, its earlier action is put aside."""
    animation = owner.animation_data_create()
    if owner.name not in started:
        started.add(owner.name)
        if animation.action:
            animation.action.use_fake_user = True  # Or an earlier take would be lost when the file is saved.
            animation.action = None
    return animation


def _curves(animation: Any) -> Any:
    if hasattr(animation.action, "fcurves"):
        return animation.action.fcurves
    return animation.action.layers[0].strips[0].channelbag(animation.action_slot).fcurves  # Since Blender 5.


def _fill(curve: Any, frames: array[float], values: array[float]) -> None:
    points = array("f", bytes(8 * len(values)))
    points[0::2], points[1::2] = frames, values
    curve.keyframe_points.add(len(values) - len(curve.keyframe_points))
    curve.keyframe_points.foreach_set("co", points)
    curve.keyframe_points.foreach_set("interpolation", [LINEAR] * len(values))
    curve.update()
