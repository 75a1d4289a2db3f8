"""Generated VRM avatars and VRMA animations, and how the specification plays one on the other."""
import copy

import numpy as np
from scipy.spatial.transform import Rotation

from figures import FACES, TETRAHEDRON
from gltf_builder import Builder

SIDES = {"left": 1, "right": -1}
THUMB = ["ThumbMetacarpal", "ThumbProximal", "ThumbDistal"]
OPTIONAL = ["chest", "upperChest", "neck", *(side + bone for side in SIDES for bone in ("Shoulder", "Toes", *THUMB))]
HALF_TURN = Rotation.from_euler("y", np.pi)

# The face's two morph targets, in a figure that faces +Z, and the share of each that an expression takes.
SHIFTS = {"mouth": TETRAHEDRON * [0.01, 0.02, 0.03], "lids": TETRAHEDRON[::-1] * [0.03, 0.02, -0.01]}
EXPRESSIONS = {"happy": [1, 0.25], "blinkLeft": [0, 0.5], "Smirk": [0.75, 0]}
PRESETS_IN_VRM_0 = {"happy": "joy", "blinkLeft": "blink_l"}


def body(legs=1, arms=1, bend=0, without=()):
    """Each bone's parent and place in a T-pose that faces +Z. `bend` is the metres that knees and elbows stick out."""
    rows = [("hips", None, [0, 0.13 + 0.82 * legs, 0.01]), ("spine", "hips", [0, 0.1, 0]),
            ("chest", "spine", [0, 0.12, 0.01]), ("upperChest", "chest", [0, 0.12, -0.01]),
            ("neck", "upperChest", [0, 0.16, -0.02]), ("head", "neck", [0, 0.1, 0.01])]
    for side, x in SIDES.items():
        arm = {"Shoulder": [0.03, 0.12, 0], "UpperArm": [0.12, 0, 0], "LowerArm": [0.28 * arms, 0, -bend],
               "Hand": [0.25 * arms, 0, bend]} | dict.fromkeys(THUMB, [0.025, 0, 0.025])
        leg = {"UpperLeg": [0.09, -0.05, 0], "LowerLeg": [0, -0.42 * legs, bend], "Foot": [0, -0.4 * legs, -bend],
               "Toes": [0, -0.06, 0.12]}
        for limb, base in ((arm, "upperChest"), (leg, "hips")):
            names = [side + bone for bone in limb]
            rows += zip(names, [base, *names], np.array(list(limb.values())) * [x, 1, 1])
    bones = {}
    for bone, parent, offset in rows:
        above, place = bones.get(parent, (None, np.zeros(3)))
        bones[bone] = above if parent in without else parent, place + offset
    return {bone: row for bone, row in bones.items() if bone not in without}


def node_name(bone):
    """It says nothing of the bone, so only the file's table can."""
    return f"骨{list(body()).index(bone)}"


def add_bones(model, bones, facing, seed):
    """With a seed, each node rests in a rotation of its own. Returns the humanoid table of VRM 1."""
    random, table = np.random.default_rng(seed), {}
    axes = {bone: Rotation.random(random_state=random) if seed else Rotation.identity() for bone in (None, *bones)}
    model.node("Root", rotation=axes[None].as_quat().tolist())
    for bone, (parent, place) in bones.items():
        offset = axes[parent].inv().apply(facing.apply(place - (bones[parent][1] if parent else 0)))
        rest = {"rotation": (axes[parent].inv() * axes[bone]).as_quat().tolist()} if seed else {}
        table[bone] = {"node": model.node(node_name(bone), node_name(parent) if parent else "Root",
                                          translation=offset.round(6).tolist(), **rest)}
    return table


def named_bones(bones):
    """A file that is no VRM, whose nodes have the names of VRM 1."""
    model = Builder()
    for bone, entry in add_bones(model, bones, Rotation.identity(), None).items():
        model.json["nodes"][entry["node"]]["name"] = bone
    return model


def add_head(model, bones, facing):
    attributes = {"POSITION": model.accessor(facing.apply(TETRAHEDRON / 8 + bones["head"][1])),
                  "JOINTS_0": model.accessor([[list(bones).index("head"), 0, 0, 0]] * 4, "u1"),
                  "WEIGHTS_0": model.accessor([[1, 0, 0, 0]] * 4)}
    mesh = model.add("meshes", primitives=[{"attributes": attributes, "indices": model.accessor(FACES, "<u2")}])
    model.node("Face", mesh=mesh, skin=model.skin(map(node_name, bones)))
    for name, shifts in SHIFTS.items():
        model.morph("Face", name, facing.apply(shifts))


def by_kind(expressions):
    return {kind: {name: entry for name, entry in expressions.items() if (name in PRESETS_IN_VRM_0) == is_preset}
            for kind, is_preset in (("preset", True), ("custom", False))}


def vrm(bones, version=1, seed=None, skinned=True):
    """A skinned one has a face, with the EXPRESSIONS."""
    model, facing = Builder(), Rotation.identity() if version else HALF_TURN
    table, expressions = add_bones(model, bones, facing, seed), EXPRESSIONS if skinned else {}
    if skinned:
        add_head(model, bones, facing)
    if version:
        binds = {name: {"morphTargetBinds": [{"node": model.index("Face"), "index": index, "weight": share}
                                             for index, share in enumerate(shares) if share]}
                 for name, shares in expressions.items()}
        meta = {"name": "Test", "authors": ["mocapd"], "licenseUrl": "https://vrm.dev/licenses/1.0/"}
        return model.extend(model.json, "VRMC_vrm", specVersion="1.0", meta=meta, humanoid={"humanBones": table},
                            expressions=by_kind(binds))
    old_table = [{"bone": bone.replace("Proximal", "Intermediate").replace("Metacarpal", "Proximal")} | entry
                 for bone, entry in table.items()]
    groups = [{"name": name.capitalize(), "presetName": PRESETS_IN_VRM_0.get(name, "unknown"),
               "binds": [{"mesh": 0, "index": index, "weight": 100 * share} for index, share in enumerate(shares)]}
              for name, shares in expressions.items()]
    return model.extend(model.json, "VRM", specVersion="0.0", meta={}, humanoid={"humanBones": old_table},
                        blendShapeMaster={"blendShapeGroups": groups})


def rest_rotations(model, bone):
    """A bone's rotation from its parent, and in the world."""
    index = model.index(node_name(bone))
    return (Rotation.from_quat(model.json["nodes"][index].get("rotation", [0, 0, 0, 1])),
            Rotation.from_matrix(model.parsed().worlds()[0, index, :3, :3]))


def key_bone(model, bone, times, normalized):
    """`normalized` is what the rotations would be if every node rested with none."""
    local, world = rest_rotations(model, bone)
    model.keys(node_name(bone), "rotation", times, (local * world.inv() * normalized * world).as_quat())


def key_hips(model, times, path):
    """`path` is in the world."""
    root = Rotation.from_quat(model.named("Root")["rotation"])
    model.keys(node_name("hips"), "translation", times, root.inv().apply(path))


def expression_weight(name, times):
    return 0.5 + 0.5 * np.sin(len(name) * (1 + np.asarray(times)))


def vrma(bones, times, seed=None, moving=None, swing=0.6, velocity=(0.3, 0, 1), expressions=tuple(EXPRESSIONS)):
    """The `moving` bones, or else all, swing by up to `swing` radians about each axis. With no velocity, the hips have
    no keys for their position."""
    model, times, random = Builder(), np.asarray(times), np.random.default_rng(5)
    table = add_bones(model, bones, Rotation.identity(), seed)
    for bone in moving or bones:
        key_bone(model, bone, times, Rotation.from_rotvec(swing * np.sin(np.outer(times, random.uniform(-6, 6, 3)))))
    if velocity:
        key_hips(model, times, bones["hips"][1] + np.outer(times, velocity)
                 + np.outer(np.sin(7 * times), [0, swing / 5, 0]))
    nodes = {name: {"node": model.node(name)} for name in expressions}
    for name in nodes:
        model.keys(name, "translation", times, np.outer(expression_weight(name, times), [1, 0, 0]))
    return model.extend(model.json, "VRMC_vrm_animation", specVersion="1.0", humanoid={"humanBones": table},
                        expressions=by_kind(nodes))


def played(animation, avatar, times):
    """The path of each of the avatar's bones, facing +Z. As in three-vrm, a bone that it lacks turns nothing."""
    avatar, source, keys = copy.deepcopy(avatar), animation.parsed(), animation.parsed().sampled(times)
    facing = HALF_TURN if "VRM" in avatar.json["extensions"] else Rotation.identity()
    rest = avatar.parsed().positions()
    for bone, entry in animation.json["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"].items():
        if node_name(bone) in rest and (entry["node"], "rotation") in keys:
            local, world = rest_rotations(animation, bone)
            normalized = world * local.inv() * Rotation.from_quat(keys[entry["node"], "rotation"]) * world.inv()
            key_bone(avatar, bone, times, facing * normalized * facing)
    hips = node_name("hips")
    if (animation.index(hips), "translation") in keys:
        scale = rest[hips][0, 1] / source.positions()[hips][0, 1]
        key_hips(avatar, times, facing.apply(source.positions(times)[hips] * scale))
    return {name: facing.apply(path) for name, path in avatar.parsed().positions(times).items()}
