"""The generated skin is sound on any skeleton."""
import numpy as np
import pytest
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from poses import assert_near
from skeletons import ODD, PEOPLE
from workshop import BOXING, CORPUS, JUMPS, short_name


class Mannequin:
    def __init__(self, mocapd, clip):
        self.model, self.bones = mocapd.export(clip), mocapd.info(clip)["humanoid"]
        part, = self.model.primitives
        self.vertices, self.normals = (self.model.attribute(part, name) for name in ("POSITION", "NORMAL"))
        self.triangles, self.weights = self.model.triangles(part), self.model.weights(part)
        self.edges = self.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        self.bound_at = np.linalg.inv(self.model.inverse_binds())[:, :3, 3]

    def index(self, bone):
        return self.model.joint_names.index(self.bones["map"][bone])

    def pull(self, bone):
        """Each vertex's weight on a humanoid bone and all below it."""
        family = [self.model.joints[self.index(bone)]]
        for node in family:
            family += self.model.nodes[node].get("children", [])
        return self.weights[:, np.isin(self.model.joints, family)].sum(axis=1)

    def turns_around(self, point):
        """The winding number: 1 inside the skin, and 0 outside."""
        a, b, c = (self.vertices[self.triangles] - point).swapaxes(0, 1)
        a, b, c = (ray / np.linalg.norm(ray, axis=1, keepdims=True) for ray in (a, b, c))
        return np.arctan2((a * np.cross(b, c)).sum(1), 1 + (a * b + b * c + c * a).sum(1)).sum() / (2 * np.pi)


def groups(pairs, count):
    """A number for each vertex, shared by those that the pairs connect."""
    return connected_components(coo_matrix((np.ones(len(pairs)), pairs.T), (count, count)))[1].astype(int)


def assert_sound(body):
    twins = cKDTree(body.vertices).query_pairs(1e-6 * np.ptp(body.vertices), output_type="ndarray")
    welded = groups(twins, len(body.vertices))[body.edges]
    forward, backward = (np.sort(welded @ scale) for scale in ([1 << 32, 1], [1, 1 << 32]))
    assert len(forward) and (forward == backward).all(), "it has holes"
    assert len(np.unique(body.triangles)) == len(body.vertices)

    a, b, c = body.vertices[body.triangles].swapaxes(0, 1)
    areas = np.cross(b - a, c - a)
    assert (areas * a).sum() > 0, "it is inside out"
    assert_near(np.linalg.norm(body.normals, axis=1), 1)
    assert ((areas * body.normals[body.triangles].sum(axis=1)).sum(axis=1) > 0).mean() > 0.99

    assert_near(body.weights.sum(axis=1), 1, 1e-6)
    assert body.weights.min() >= 0 and np.count_nonzero(body.weights, axis=1).max() <= 4


def assert_smooth(body):
    steps = abs(body.weights[body.edges[:, 0]] - body.weights[body.edges[:, 1]]).sum(axis=1) / 2
    assert (steps > 0.5).mean() < 0.02, "half of the weight changes hands along many edges"


def assert_a_person(body):
    on_hands = body.pull("LeftHand") + body.pull("RightHand") > 0.5
    assert len(set(groups(body.edges, len(body.vertices))[~on_hands])) == 1, "more than the fingers are apart"
    assert 3000 < len(body.vertices) < 15000
    for limb in ("UpperArm", "LowerLeg"):
        assert np.minimum(body.pull("Left" + limb), body.pull("Right" + limb)).max() < 0.01, "one side pulls the other"
    for side, other in (("Left", "Right"), ("Right", "Left")):
        assert np.minimum(body.pull(side + "LowerLeg"), body.pull(other + "UpperLeg")).max() < 0.01
        assert np.minimum(body.pull(side + "LowerArm"), body.pull(side + "UpperLeg")).max() < 0.01
        for bone in ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand"):
            assert body.turns_around(body.bound_at[body.index(side + bone)]) > 0.9, f"{side + bone} is outside"
        for bone in ("LowerLeg", "LowerArm"):
            pull = body.pull(side + bone)
            assert pull.max() > 0.99 and ((0.2 < pull) & (pull < 0.8)).sum() >= 8, f"{side + bone} has a crease"


def check(mocapd, clip):
    body = Mannequin(mocapd, clip)
    assert_sound(body)
    assert_smooth(body)
    if not body.bones["missing"] and not body.bones["four_legged"]:
        assert_a_person(body)
    return body


@pytest.mark.parametrize("name", PEOPLE)
def test_people(mocapd, name):
    body = check(mocapd, mocapd.file(name, PEOPLE[name]))
    assert not body.bones["missing"]
    size = np.ptp(body.vertices, axis=0).max()
    assert cKDTree(body.vertices).query(body.vertices * [-1, 1, 1])[0].max() < 0.015 * size, "it is lopsided"


@pytest.mark.parametrize("name", [name for name in ODD if name != "300_joints.bvh"])
def test_odd_skeletons(mocapd, name):
    check(mocapd, mocapd.file(name, ODD[name]))


def test_bones_too_short_for_their_weights_to_blend(mocapd):
    assert_sound(Mannequin(mocapd, mocapd.file("snake.bvh", ODD["300_joints.bvh"])))


@pytest.mark.parametrize("clip", [JUMPS, BOXING, *{path.parent: path for path in CORPUS}.values()], ids=short_name)
def test_real_rigs(mocapd, clip):
    check(mocapd, clip)


def test_it_is_as_tall_as_its_skeleton(mocapd):
    heights = mocapd.export(mocapd.file("person.bvh", PEOPLE["t_pose.bvh"])).skinned()[0, :, 1]
    assert_near([heights.min(), heights.max()], [0, 1.75], 0.06)


def test_each_finger_has_skin_of_its_own(mocapd):
    body = Mannequin(mocapd, mocapd.file("fingers.bvh", PEOPLE["fingers.bvh"]))
    tips = [index for index, name in enumerate(body.model.joint_names) if name.endswith("3")]
    assert len(tips) == 10 and (body.weights[:, tips].max(axis=0) > 0.5).all()


def test_it_is_the_same_every_time(mocapd):
    assert mocapd.convert(BOXING, "a.glb").read_bytes() == mocapd.convert(BOXING, "b.glb").read_bytes()
