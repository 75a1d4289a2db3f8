"""Motions worked out from formulas, as BVH text, for the rows that `skeletons.person` gives.

A pose maps a joint's name to its degrees about X, Y and Z, and "at" to the place of the root.
"""
import numpy as np
from scipy.spatial.transform import Rotation

ARMS_DOWN = {"LeftArm": (0, 0, -75), "RightArm": (0, 0, 75)}


def rotation(degrees):
    x, y, z = degrees
    return Rotation.from_euler("YXZ", [y, x, z], degrees=True)


def places(rows, pose):
    """Where each joint is, by name, and each end site, by its parent's name with "_end"."""
    turns, found = {None: Rotation.identity()}, {None: np.zeros(3)}
    for name, parent, offset in rows:
        place = found[parent] + turns[parent].apply(offset if parent else pose.get("at", offset))
        found[name or parent + "_end"] = place
        if name:
            turns[name] = turns[parent] * rotation(pose.get(name, (0, 0, 0)))
    del found[None]
    return found


def grounded(rows, pose, clearance=0.01):
    """The pose at the height that puts its lowest point just over the floor."""
    x, _, z = pose.get("at", (0, 0, 0))
    lowest = min(place[1] for place in places(rows, pose | {"at": (x, 0, z)}).values())
    return pose | {"at": (x, clearance - lowest, z)}


def bvh(rows, poses, rate=30, scale=1):
    order = []

    def numbers(values):
        return " ".join(f"{value:.6f}" for value in values)

    def block(name, parent, offset):
        place = "OFFSET " + numbers(np.multiply(offset, scale) if parent else (0, 0, 0))
        if name is None:
            return f"End Site\n{{\n{place}\n}}\n"
        order.append(name)
        channels = "3" if parent else "6 Xposition Yposition Zposition"
        return (f"{'JOINT' if parent else 'ROOT'} {name}\n{{\n{place}\n"
                f"CHANNELS {channels} Yrotation Xrotation Zrotation\n"
                + "".join(block(*row) for row in rows if row[1] == name) + "}\n")

    def line(pose):
        angles = [pose.get(name, (0, 0, 0)) for name in order]
        at = np.multiply(pose.get("at", rows[0][2]), scale)
        return numbers([*at, *(angle for x, y, z in angles for angle in (y, x, z))]) + "\n"

    return (f"HIERARCHY\n{block(*rows[0])}MOTION\nFrames: {len(poses)}\nFrame Time: {1 / rate:.9f}\n"
            + "".join(map(line, poses)))


def stride(phase, sway=8):
    """A walk's joints, with one stride to a unit of `phase`. At 0, the hips are at the end of their sway."""
    pose = {"Hips": (3, sway * np.cos(2 * np.pi * phase), 0), "Chest": (0, -sway * np.cos(2 * np.pi * phase), 0)}
    for side, x, angle in (("Left", 1, 2 * np.pi * phase), ("Right", -1, 2 * np.pi * phase + np.pi)):
        thigh, knee = 22 * np.cos(angle) - 12, 30 + 22 * np.sin(angle)
        pose |= {side + "UpLeg": (thigh, 0, 0), side + "Leg": (knee, 0, 0),
                 side + "Foot": (-0.6 * (thigh + knee), 0, 0),
                 side + "Arm": (-20 * np.cos(angle), 0, -75 * x), side + "ForeArm": (0, -25 * x, 0)}
    return pose


def cycle(rows, frames=30, travel=(0, 1.3), turn=0, sway=8, facing=0, strides=1, pose_at=stride):
    """The poses of whole strides, with the first again at the end. `travel` is a stride's, leftwards and forwards."""
    poses, place = [], np.zeros(3)
    for frame in range(frames * strides + 1):
        phase = frame / frames
        pose, heading = pose_at(phase, sway), facing + turn * phase
        aside = rotation((0, heading, 0)).apply([0.025 * np.sin(2 * np.pi * phase), 0, 0])
        poses.append(grounded(rows, pose | {"Hips": np.add(pose["Hips"], (0, heading, 0)), "at": place + aside}))
        place = place + rotation((0, heading + turn / frames / 2, 0)).apply([travel[0], 0, travel[1]]) / frames
    return poses


def trot(phase, sway=8):
    """The same for `rigs.dog`."""
    swing = 25 * np.cos(2 * np.pi * phase)
    return {"Hips": (0, sway * np.cos(2 * np.pi * phase), 0), "Chest": (0, -2 * sway * np.cos(2 * np.pi * phase), 0),
            "LeftUpLeg": (swing, 0, 0), "RightArm": (swing, 0, 0),
            "RightUpLeg": (-swing, 0, 0), "LeftArm": (-swing, 0, 0)}
