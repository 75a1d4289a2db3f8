"""Generated skinned models."""
import numpy as np
from scipy.spatial.transform import Rotation

import gtf
from gltf_builder import Builder
from pictures import SWATCH, png
from skeletons import person

TETRAHEDRON = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1.0]])
FACES = np.array([0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3])
HINGES = np.array([[0, 0, 0], [0, 0.5, 0], [0, 1, 0]])  # Of the tube's bones.


def turn(axis, degrees):
    return Rotation.from_euler(axis, degrees, degrees=True).as_quat().tolist()


def tube(rings):
    """Square rings up the Y axis from 0 to 1.5, their triangles, and each vertex's share of the three bones."""
    heights = np.repeat(np.linspace(0, 1.5, rings), 4)
    vertices = np.insert(np.tile([[0.1, 0], [0, -0.1], [-0.1, 0], [0, 0.1]], (rings, 1)), 1, heights, axis=1)
    corners = [(4 * ring + side, 4 * ring + (side + 1) % 4) for ring in range(rings - 1) for side in range(4)]
    past = np.clip((heights[:, None] - [-1, 0.5, 1, 9]) / 0.4 + 0.5, 0, 1)
    return vertices, np.array([[a, b, b + 4, a, b + 4, a + 4] for a, b in corners]).ravel(), -np.diff(past)


def gtf_tube(rings=13, frames=11, rate=10, texture=b"skin.bmp", bend=1):
    """It moves along Z by 0.1 a frame, and bends about two axes at each upper hinge."""
    vertices, indices, shares = tube(rings)
    poses = np.zeros((frames, 3, 7))
    for frame in range(frames):
        rotation, shift = Rotation.identity(), np.array([0, 0, frame / 10])
        for bone, hinge in enumerate(HINGES):
            own = Rotation.from_euler("zx", np.array([frame / 12, np.sin(frame / 2) / 3]) * bend * bone / 2)
            rotation, shift = rotation * own, shift + rotation.apply(hinge - own.apply(hinge))
            poses[frame, bone] = [*shift, *rotation.as_quat()]
    uvs = np.column_stack([np.linspace(0, 1, len(vertices)), vertices[:, 1] / 2, np.zeros(len(vertices))])
    weights = [[(bone, share) for bone, share in enumerate(row) if share] for row in shares]
    return gtf.Mesh(vertices, indices, [texture], uvs[::-1], len(uvs) - 1 - indices, weights, rate, poses)


def gtf_prop(texture=1):
    """A mesh with no skin, whose every corner has its own UV."""
    uvs = np.column_stack([np.arange(12) / 12, np.arange(12) % 3 / 4, np.full(12, texture)])
    return gtf.Mesh(TETRAHEDRON / 4 + [1, 0, 0], FACES, [b"prop.png"], uvs, np.arange(12))


def gtf_knot(bones, frames=11):
    """A mesh whose every vertex is pulled by all its bones, each its own way."""
    random = np.random.default_rng(bones)
    drift = np.arange(frames)[:, None, None] * random.uniform(-0.05, 0.05, (bones, 7)) + [0, 0, 0, 0, 0, 0, 1]
    drift[..., 3:] /= np.linalg.norm(drift[..., 3:], axis=2, keepdims=True)
    weights = [list(enumerate(random.dirichlet(np.full(bones, 9)))) for _ in TETRAHEDRON]
    return gtf.Mesh(TETRAHEDRON / 4 - [1, 0, 0], FACES, weights=weights, rate=10, poses=drift)


def gtf_scene():
    return [gtf_tube(), gtf_prop(), gtf_knot(6)]


def add_skinned_mesh(model, vertices, indices, joints, weights, image=None, **storage):
    attributes = {"POSITION": model.accessor(vertices, gap=storage.pop("gap", 0)),
                  "TEXCOORD_0": model.accessor(vertices[:, :2] / 2),
                  "JOINTS_0": model.accessor(joints, "u1"), "WEIGHTS_0": model.accessor(weights, **storage)}
    material = model.material(**image or {"bufferView": model.view(png(SWATCH)), "mimeType": "image/png"})
    primitive = {"attributes": attributes, "indices": model.accessor(indices, "<u2"), "material": material}
    model.node("Body", mesh=model.add("meshes", primitives=[primitive]), skin=0)
    return model


def gltf_tube(rings=7, rest={}, **options):
    """The joints Base, Middle and Top below the node Stand, and the bare node Tip. `rest` has fields for each."""
    model, parent = Builder(), None
    for name, height in (("Stand", 0), ("Base", 0), ("Middle", 0.5), ("Top", 0.5), ("Tip", 0.5)):
        fields = rest.get(name, {})
        model.node(name, parent, **fields if "matrix" in fields else {"translation": [0, height, 0]} | fields)
        parent = name
    model.skin(["Base", "Middle", "Top"])
    vertices, indices, shares = tube(rings)
    weights = np.insert(shares, 3, 0, axis=1)
    return add_skinned_mesh(model, vertices, indices, np.where(weights, [0, 1, 2, 0], 0), weights, **options)


def bending(model, times=(0, 0.1, 0.2, 0.3, 0.4), interpolation="LINEAR", **storage):
    steps = np.arange(len(times))
    model.keys("Base", "translation", times, np.outer(steps**2, [0.02, 0, 0.05]), interpolation)
    return model.keys("Middle", "rotation", times, turn("zx", np.outer(steps, [25, -10])), interpolation, **storage)


def morphing_tube(rings=4, names=("smile", "blinkLeft", "blinkRight"), **storage):
    """It bends for 0.4 s while its morph targets come and go. Each target moves every other vertex its own way."""
    model, random = bending(gltf_tube(rings)), np.random.default_rng(3)
    for name in names:
        model.morph("Body", name, random.uniform(-0.2, 0.2, (4 * rings, 3)) * ([[1], [0]] * 2 * rings), **storage)
    return model.keys("Body", "weights", np.arange(5) / 10, random.uniform(0, 1, 5 * len(names)))


def add_face(model, curves, times, parent=None, name="Face"):
    """A tetrahedron whose morph targets take these weights. `curves` has a row of them for each name."""
    primitive = {"attributes": {"POSITION": model.accessor(TETRAHEDRON[FACES] / 8)}}
    model.node(name, parent, mesh=model.add("meshes", name=name, primitives=[primitive]))
    for number, target in enumerate(curves):
        model.morph(name, target, np.roll(TETRAHEDRON, number, axis=0)[FACES] / (10 + number))
    return model.keys(name, "weights", times, np.transpose(list(curves.values())).ravel())


def avatar(arm_drop=0):
    """A person as exporters leave one: in centimetres below a turned, scaled node, with each joint on its own axes.

    Each bone has a tetrahedron, whose first corner is at the bone's far end.
    """
    model, rows = Builder(), person(arm_drop)
    model.node("Rig", rotation=turn("x", 90), scale=[0.01] * 3)
    axes, places = {None: Rotation.from_quat(turn("x", 90))}, {None: np.zeros(3)}
    names, corners, owners = [name for name, _, _ in rows if name], [], []
    for number, (name, parent, offset) in enumerate(rows):
        if name:
            axes[name], places[name] = Rotation.random(random_state=number), places[parent] + offset
        model.node(name or parent + "_end", parent or "Rig",
                   translation=(100 * axes[parent].inv().apply(offset)).tolist(),
                   rotation=(axes[parent].inv() * axes[name or parent]).as_quat().tolist())
        if parent:
            corners.append(places[parent] + offset + TETRAHEDRON / 20)
            owners += [[names.index(parent), 0, 0, 0]] * 4
    model.skin(names)
    indices = (FACES + 4 * np.arange(len(corners))[:, None]).ravel()
    return add_skinned_mesh(model, np.vstack(corners), indices, owners, [[1, 0, 0, 0]] * len(owners))
