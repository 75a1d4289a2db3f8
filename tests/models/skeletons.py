"""Generated BVH and BVA clips: people of several builds, and odd skeletons."""
import numpy as np
from scipy.spatial.transform import Rotation

from clips import NORTH, POSITION, ROTATION, bva, snake


def person(arm_drop=0, legs=1, fingers=False):
    """Rows of name, parent and offset in metres, facing +Z. A row with no name is an end site."""
    rows = [("Hips", None, [0, 0.13 + 0.82 * legs, 0]), ("Spine", "Hips", [0, 0.12, 0]),
            ("Chest", "Spine", [0, 0.18, 0]), ("Neck", "Chest", [0, 0.22, 0]), ("Head", "Neck", [0, 0.1, 0]),
            (None, "Head", [0, 0.18, 0])]
    for side, x in (("Left", 1), ("Right", -1)):
        along = np.array([x * np.cos(np.radians(arm_drop)), -np.sin(np.radians(arm_drop)), 0])
        limbs = [("Shoulder", "Chest", [x * 0.04, 0.17, 0]), ("Arm", side + "Shoulder", [x * 0.14, 0, 0]),
                 ("ForeArm", side + "Arm", along * 0.28), ("Hand", side + "ForeArm", along * 0.25),
                 ("UpLeg", "Hips", [x * 0.09, -0.05, 0]), ("Leg", side + "UpLeg", [0, -0.42 * legs, 0]),
                 ("Foot", side + "Leg", [0, -0.4 * legs, 0]), ("ToeBase", side + "Foot", [0, -0.07, 0.13]),
                 (None, side + "ToeBase", [0, 0, 0.06])]
        for place, finger in enumerate(("Thumb", "Index", "Middle", "Ring", "Pinky") if fingers else ()):
            limbs += [(f"Hand{finger}1", side + "Hand", along * (0.09 if place else 0.03) + [0, 0, 0.05 - place / 45]),
                      (f"Hand{finger}2", f"{side}Hand{finger}1", along * 0.04),
                      (f"Hand{finger}3", f"{side}Hand{finger}2", along * 0.025),
                      (None, f"{side}Hand{finger}3", along * 0.02)]
        if not fingers:
            limbs.append((None, side + "Hand", along * 0.17))
        rows += [(name and side + name, parent, offset) for name, parent, offset in limbs]
    return rows


def bvh_of(rows, frames=6, frame_time=1 / 30, space=np.eye(3)):
    """Every joint turns further from rest in each frame. `space` is applied to the offsets."""
    def block(name, parent, offset):
        place = "OFFSET " + " ".join(f"{value:.6f}" for value in space @ offset)
        if name is None:
            return f"End Site\n{{\n{place}\n}}\n"
        channels = "3" if parent else f"6 {POSITION}"
        return (f"{'JOINT' if parent else 'ROOT'} {name}\n{{\n{place}\nCHANNELS {channels} {ROTATION}\n"
                + "".join(block(*row) for row in rows if row[1] == name) + "}\n")

    random = np.random.default_rng(1)
    roots = [row for row in rows if row[1] is None]
    lines = [[] for _ in range(frames)]
    for root in roots:
        speeds = random.uniform(-30, 30, 3 * block(*root).count("CHANNELS")) / frames
        for frame, line in enumerate(lines):
            line += [*space @ (np.array(root[2]) + [0, 0, frame / frames]), *speeds * frame]
    return ("HIERARCHY\n" + "".join(block(*root) for root in roots)
            + f"MOTION\nFrames: {frames}\nFrame Time: {frame_time:.9f}\n"
            + "".join(" ".join(f"{value:.5f}" for value in line) + "\n" for line in lines))


def chain(*names, offset=(0, 0.3, 0)):
    return [*zip([*names, None], [None, *names], [offset] * (len(names) + 1))]


PEOPLE = {
    "t_pose.bvh": bvh_of(person()),
    "a_pose.bvh": bvh_of(person(arm_drop=45)),
    "arms_down.bvh": bvh_of(person(arm_drop=85)),
    "short_legs.bvh": bvh_of(person(legs=0.5)),
    "fingers.bvh": bvh_of(person(fingers=True)),
    "centimetres.bvh": bvh_of(person(), space=100 * np.eye(3)),
    "z_up.bvh": bvh_of(person(), space=Rotation.from_euler("x", 90, degrees=True).as_matrix()),
}

ODD = {
    "crane.bvh": NORTH,
    "one_joint.bvh": bvh_of(chain("Only")),
    "a_point.bvh": bvh_of(chain("Only")[:1]),
    "no_lengths.bvh": bvh_of(chain("A", "B", "C", offset=(0, 0, 0))),
    "no_end_site.bvh": bvh_of(chain("A", "B", "C")[:-1]),
    "one_frame.bvh": bvh_of(person(), frames=1),
    "several_roots.bvh": bvh_of(chain("A", "B") + chain("C", "D", offset=(0.4, 0.1, 0))),
    "names.bvh": bvh_of(chain("Hüfte", "背骨", 'a"b\\c', "two words", "🦴")),
    "our_own_names.bvh": bvh_of(chain("Armature", "Mannequin", "Tip_end")),
    "tiny.bvh": bvh_of(chain("A", "B", offset=(0, 1e-4, 0))),
    "huge.bvh": bvh_of(chain("A", "B", offset=(0, 1e4, 0))),
    "300_joints.bvh": snake(300),
    "markers.bva": bva({f"m{n}": [(n * frame / 10, n / 3, frame**2 / 20 - n / 5, 0, 0, 0, 100, 100, 100)
                                  for frame in range(5)] for n in range(4)}),
}
