"""Skeletons as artists and exporters make them, derived from the rows of `skeletons.person`."""
import numpy as np

from figures import FACES, TETRAHEDRON, add_skinned_mesh
from gltf_builder import Builder
from moves import places
from skeletons import person

SIDES = ("Left", "Right")


def renamed(rows, name_of):
    return [(name and name_of(name), parent and name_of(parent), offset) for name, parent, offset in rows]


def named_by(rows, table, sides=SIDES):
    """`table` has new names for names without their side, in which {} stands for the one of `sides`."""
    def name_of(name):
        for old, new in zip(SIDES, sides):
            if name.startswith(old):
                return table.get(name.removeprefix(old), "{}" + name.removeprefix(old)).format(new)
        return table.get(name, name)
    return renamed(rows, name_of)


def foreign(rows):
    """The same bones, under names that make it another skeleton."""
    return renamed(rows, lambda name: "my_" + name)


def with_link(rows, name, before, share):
    """With another joint on the bone that leads to the joint `before`, that share of the way along it."""
    result = []
    for row in rows:
        if row[0] == before:
            result += [(name, row[1], np.multiply(row[2], share)), (before, name, np.multiply(row[2], 1 - share))]
        else:
            result.append(row)
    return result


def with_foot(*links):
    """A person with other joints below each ankle. A link is a name, its parent's and an offset, without their side."""
    rows = [row for row in person() if "ToeBase" not in f"{row[0]}{row[1]}"]
    return rows + [(name and side + name, side + parent, offset) for side in SIDES for name, parent, offset in links]


def rehung(rows, parents):
    """With some joints below other parents, or none, and each still where it was. Parents must come first."""
    at = places(rows, {}) | {None: np.zeros(3)}
    return [(name, parents[name], at[name] - at[parents[name]]) if name in parents else (name, parent, offset)
            for name, parent, offset in rows]


def under_root(rows, *controls):
    """Below a root on the floor, with controls that are each a name and the joint that it stands at."""
    at = places(rows, {})
    return [("Root", None, [0, 0, 0]), *((name, "Root", at[joint]) for name, joint in controls),
            (rows[0][0], "Root", rows[0][2]), *rows[1:]]


def ik_feet():
    rows = under_root(person(), *((f"{side}FootIK", side + "Foot") for side in SIDES))
    return rehung(rows, {side + "Foot": f"{side}FootIK" for side in SIDES})


def loose_limbs():
    """What an export of the deforming bones alone leaves: limbs that are roots of their own."""
    return rehung(person(), {side + part: None for side in SIDES for part in ("UpLeg", "Shoulder", "Arm")})


def two_bodies():
    """A tidy tree that moves no skin, and then loose limbs that do, with nothing in their names to tell them apart."""
    return renamed(person(), lambda name: "A-" + name) + renamed(loose_limbs(), lambda name: "B-" + name)


def dog():
    """Named as a person is, with its hips 0.62 m up."""
    rows = [("Hips", None, [0, 0.62, 0]), ("Spine", "Hips", [0, 0, 0.25]), ("Chest", "Spine", [0, 0, 0.3]),
            ("Neck", "Chest", [0, 0.08, 0.12]), ("Head", "Neck", [0, 0.12, 0.1]), (None, "Head", [0, 0, 0.2])]
    for side, x in zip(SIDES, (0.09, -0.09)):
        for top, names in (("Hips", ("UpLeg", "Leg", "Foot")), ("Chest", ("Arm", "ForeArm", "Hand"))):
            upper, lower, end = (side + name for name in names)
            rows += [(upper, top, [x, -0.04, 0]), (lower, upper, [0, -0.26, 0.03]), (end, lower, [0, -0.25, -0.03]),
                     (None, end, [0, -0.06, 0.06])]
    return rows


def deforms(name):
    return "Root" not in name and "IK" not in name


def skinned(rows, has_skin=deforms):
    """A .glb file with a small tetrahedron on each joint and end site of the joints that deform."""
    model, at, names = Builder(), places(rows, {}), [name for name, _, _ in rows if name]
    model.node("Armature")
    corners, owners = [], []
    for name, parent, offset in rows:
        model.node(name or parent + "_end", parent or "Armature", translation=[float(part) for part in offset])
        if has_skin(name or parent):
            corners.append(at[name or parent + "_end"] + TETRAHEDRON / 100)
            owners += [[names.index(name or parent), 0, 0, 0]] * 4
    model.skin(names)
    indices = (FACES + 4 * np.arange(len(corners))[:, None]).ravel()
    return add_skinned_mesh(model, np.vstack(corners), indices, owners, [[1, 0, 0, 0]] * len(owners)).glb()
