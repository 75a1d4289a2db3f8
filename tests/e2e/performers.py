"""Performers who send poses to a stage's inputs, and ways to see what its figures make of them."""
import numpy as np
import pytest

import moves
from figures import add_face, avatar
from motions import RATE, Motion, frames_until_steady, yawed
from programs import ROOT
from puppets import LIMBS, PERSON, SALUTE, STANDING
from senders import Sender, about_y, mocopi_frame, mocopi_skeleton, posed, slime_vr, vseeface, xr_animator
from studio import degrees_between
from vrm_figures import body, vrm

PACKETS = ROOT.parent / "shared/corpus/packets"
needs_packets = pytest.mark.skipif(not PACKETS.is_dir(), reason="../shared/corpus is absent")

# The humanoid bones whose joints have other names in `skeletons.person`.
BONES = {side + joint: side + bone for side in ("Left", "Right")
         for joint, bone in (("Arm", "UpperArm"), ("ForeArm", "LowerArm"), ("UpLeg", "UpperLeg"), ("Leg", "LowerLeg"))}

# No limb is as it is in STANDING, or as its other side is.
DANCE = moves.grounded(PERSON, SALUTE | {"LeftUpLeg": (-60, 10, 15), "LeftLeg": (70, 0, 0), "RightUpLeg": (-5, 0, -8),
                                         "RightLeg": (12, 0, 0), "RightFoot": (-7, 0, 8)})
LEFT_ARM_UP = STANDING | {"LeftArm": (0, 0, 40)}


def performed(pose, x=0, z=0, yaw=0):
    """A pose of `moves` as a sender has it, at that place in the performer's own room."""
    rotations = {BONES.get(joint, joint): moves.rotation(angles).as_quat() for joint, angles in pose.items()
                 if joint != "at"}
    return posed(rotations | {"Hips": about_y(yaw)}, (x, pose["at"][1], z))


def limb_error(pose, yaw=0):
    """A function that gives the most degrees by which a frame's limbs differ from those of a pose with that yaw."""
    places = moves.places(PERSON, pose)
    expected = yawed(yaw).apply([places[end] - places[start] for start, end in LIMBS])

    def error_of(frame):
        shown = Motion.of(frame)
        return degrees_between(np.array([(shown[end] - shown[start])[0] for start, end in LIMBS]), expected).max()
    return error_of


def frames_until_posed(client, pose, yaw=0, degrees=3):
    return frames_until_steady(client, limb_error(pose, yaw), degrees)


def curves_of(frame):
    names = frame.description.curves
    return dict(zip(map(bytes.decode, names), frame.curves, strict=True)) if names else {}


def port(name="suit", type="vmc", **keys):
    return {"name": name, "type": type, "port": 0} | keys


def live(input="suit", **keys):
    return [{"name": "live", "input": input, "fade": 0.1} | keys]


def listed(stage, name="suit"):
    return next(one for one in stage.control.call("input.list")["inputs"] if one["name"] == name)


def address_of(stage, name="suit"):
    entry = listed(stage, name)
    assert entry["host"] == "127.0.0.1"
    return entry["host"], entry["port"]


def perform(stage, datagrams, name="suit", **options):
    return stage.keep(Sender(address_of(stage, name), datagrams, **options))


# For each way of sending: the type of input, and the datagrams of a pose with a frame's number.
MANNERS = {
    "slime_vr": ("vmc", lambda pose, number: slime_vr(pose, number / RATE)),
    "xr_animator": ("vmc", lambda pose, _: xr_animator(pose)),
    "vseeface": ("vmc", lambda pose, number: vseeface(pose, number / RATE)),
    "turned_root": ("vmc", lambda pose, number: vseeface(pose, number / RATE, root=((1, 0, 2), about_y(-100)))),
    "mocopi": ("mocopi", lambda pose, number: [mocopi_skeleton()] * (number % 20 == 0) + [mocopi_frame(pose, number)]),
}


def add_faces(stage):
    """Two VRM avatars, and two others whose morph targets have the names of VRM 0 and of ARKit."""
    for version in 0, 1:
        (stage.folder / f"clips/vrm_{version}.vrm").write_bytes(vrm(body(), version).glb())
    for name, curves in ("old_names", ["Joy", "Blink_L"]), ("arkit", ["JawOpen", "eyeBlinkLeft", "ears"]):
        model = add_face(avatar(), dict.fromkeys(curves, [0, 0]), [0, 1])
        (stage.folder / f"clips/{name}.glb").write_bytes(model.glb())
