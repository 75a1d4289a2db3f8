"""VRM avatars and VRMA animations load by their own tables, and play as the specification says."""
import numpy as np
import pytest

from checks import assert_same_motion, assert_same_paths, assert_same_points
from figures import TETRAHEDRON
from gltf import Gltf
from poses import assert_near
from programs import run
from skeletons import bvh_of, person
from stages import character, cut
from vrm_figures import EXPRESSIONS, OPTIONAL, SHIFTS, THUMB, body, expression_weight, node_name, played, vrm, vrma

KEYS = np.arange(11) / 10
TIMES = KEYS[:-1]  # A rendering stops before the end of its cut.
FACE = TETRAHEDRON / 8 + body()["head"][1]

versions = pytest.mark.parametrize("version", [0, 1])


@pytest.fixture
def play(mocapd):
    def rendered(animation, avatar, **item):
        mocapd.file("clips/avatar.vrm", avatar.glb())
        mocapd.file("clips/dance.vrma", animation.glb())
        return Gltf.read(mocapd.render("show.glb", character(cut("dance", **item), rig="avatar")))
    return rendered


def joints_of(model, times):
    return {name: path for name, path in model.positions(times).items() if name in model.joint_names}


@versions
@pytest.mark.parametrize("skinned", [True, False], ids=["skinned", "skinless"])
def test_an_avatar_has_its_own_table_and_faces_plus_z(mocapd, version, skinned):
    path = mocapd.file("avatar.vrm", vrm(body(), version, skinned=skinned).glb())
    unity_names = {bone: bone[0].upper() + bone[1:] for bone in body()}
    for side in ("left", "right"):
        unity_names |= {side + bone: f"{side.title()}Thumb{part}"
                        for bone, part in zip(THUMB, ("Proximal", "Intermediate", "Distal"))}
    assert mocapd.info(path)["humanoid"]["map"] == {name: node_name(bone) for bone, name in unity_names.items()}
    assert_same_paths(mocapd.positions(path), {node_name(bone): [place] for bone, (_, place) in body().items()})


def test_an_avatars_own_table_is_not_doubted(mocapd):
    """Only its head has a skin."""
    assert mocapd.info(mocapd.file("avatar.vrm", vrm(body()).glb()))["warnings"] == []


@pytest.mark.parametrize("name", ["avatar.vrm", "avatar.glb"])
def test_an_avatar_in_the_library_plays_a_capture(stage, mocapd, name):
    mocapd.file(f"clips/{name}", vrm(body(), skinned=False).glb())
    mocapd.file("clips/walk.bvh", bvh_of(person()))
    result = run("mocapd", "--config", stage.write(character(cut("walk"), rig=name)), "--check")
    assert "ada" in result.stdout and "warning" not in result.stderr


@versions
def test_an_expression_is_a_morph_target_of_its_own_name(mocapd, version):
    written = mocapd.export(mocapd.file("avatar.vrm", vrm(body(), version).glb()))
    mesh, = written.json["meshes"]
    assert sorted(mesh["extras"]["targetNames"]) == sorted([*EXPRESSIONS, *SHIFTS])
    for name, shares in (EXPRESSIONS | {"mouth": [1, 0], "lids": [0, 1]}).items():
        mesh["weights"] = [float(target == name) for target in mesh["extras"]["targetNames"]]
        assert_same_points(written.skinned()[0], FACE + np.tensordot(shares, list(SHIFTS.values()), 1))


AVATARS = {
    "alike": vrm(body()),
    "version_0": vrm(body(legs=0.8), version=0),
    "rest_rotations": vrm(body(legs=1.2), seed=2),
    "child": vrm(body(legs=0.4, arms=0.5)),
    "bent_limbs": vrm(body(bend=0.08), version=0),
    "fewest_bones": vrm(body(without=OPTIONAL), skinned=False),
}
ANIMATIONS = {
    "plain": vrma(body(), KEYS),
    "rest_rotations": vrma(body(legs=1.1, bend=0.03), KEYS, seed=1),
    "fewest_bones": vrma(body(without=OPTIONAL), KEYS, seed=3),
    "one_arm": vrma(body(), KEYS, seed=4, moving=["rightUpperArm"], velocity=None),
}


@pytest.mark.parametrize("animation, avatar", [*(("rest_rotations", avatar) for avatar in AVATARS), ("plain", "alike"),
                                               ("plain", "version_0"), ("fewest_bones", "rest_rotations"),
                                               ("one_arm", "child")])
def test_an_animation_on_an_avatar(play, animation, avatar):
    animation, avatar = ANIMATIONS[animation], AVATARS[avatar]
    assert_same_paths(joints_of(play(animation, avatar), TIMES), played(animation, avatar, TIMES), 1e-3)


@pytest.mark.parametrize("velocity, z", [(None, 0.01), ((0, 0, 0), 0.01 * 0.458 / 0.95)], ids=["no keys", "keys"])
def test_hips_at_rest_are_scaled_only_if_they_have_keys(play, velocity, z):
    written = play(vrma(body(), KEYS, swing=0, velocity=velocity), AVATARS["child"])
    assert_near(written.positions([0.5])[node_name("hips")], [[0, 0.458, z]])


def test_travel_is_scaled_by_the_height_of_the_hips(play):
    written = play(vrma(body(), KEYS, swing=0, velocity=(0, 0, 2)), AVATARS["child"])
    hips = written.positions([0, 0.5])[node_name("hips")]
    assert_near(hips[1] - hips[0], [0, 0, 0.458 / 0.95])


@versions
def test_expressions_move_the_face(play, version):
    written = play(vrma(body(), KEYS, swing=0, velocity=None), vrm(body(), version))
    weights = np.transpose([expression_weight(name, TIMES) for name in EXPRESSIONS])
    shifts = np.tensordot(weights @ list(EXPRESSIONS.values()), list(SHIFTS.values()), 1)
    assert_same_motion(written.skinned(TIMES), FACE + shifts)


def test_an_expression_is_held_within_0_to_1(play):
    animation = vrma(body(), KEYS, expressions=[])
    presets = animation.json["extensions"]["VRMC_vrm_animation"]["expressions"]["preset"]
    presets["happy"] = {"node": animation.node("Joy")}
    animation.keys("Joy", "translation", [0, 1], [[-0.5, 7, 7], [2, 7, 7]])
    assert_near(play(animation, AVATARS["alike"]).curves(TIMES)["happy"], np.clip(2.5 * TIMES - 0.5, 0, 1))


def assert_walks_forwards(paths, hips, left_hand, foot, toes):
    """It goes along +Z, with its toes that way and its left at +X."""
    travel = paths[hips][-1] - paths[hips][0]
    assert travel[2] > 0.2 and abs(travel[0]) < 0.01
    assert (paths[left_hand] - paths[hips])[0, 0] > 0.5 and (paths[toes] - paths[foot])[0, 2] > 0.1


def test_an_animation_on_a_bvh_rig_faces_forwards(mocapd):
    mocapd.file("clips/rig.bvh", bvh_of(person(arm_drop=45)))
    mocapd.file("clips/dance.vrma", vrma(body(), KEYS, seed=1, swing=0.1, velocity=(0, 0, 1)).glb())
    paths = Gltf.read(mocapd.render("show.glb", character(cut("dance"), rig="rig"))).positions(TIMES)
    assert_walks_forwards(paths, "Hips", "LeftHand", "LeftFoot", "LeftToeBase")


@versions
def test_a_capture_on_an_avatar_faces_forwards(mocapd, version):
    mocapd.file("clips/avatar.vrm", vrm(body(), version).glb())
    mocapd.file("clips/walk.bvh", bvh_of(person(), frames=31))
    paths = Gltf.read(mocapd.render("show.glb", character(cut("walk", 0), rig="avatar"))).positions(TIMES)
    assert_walks_forwards(paths, *map(node_name, ("hips", "leftHand", "leftFoot", "leftToes")))


def test_a_bone_whose_node_is_not_there(mocapd):
    avatar = vrm(body())
    avatar.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"]["head"]["node"] = 999
    assert "999" in mocapd.refusal(mocapd.file("bad.vrm", avatar.glb()))


def test_a_bind_whose_target_is_not_there_is_a_warning(mocapd):
    avatar = vrm(body())
    avatar.json["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"]["morphTargetBinds"][0]["index"] = 9
    assert "happy" in str(mocapd.info(mocapd.file("odd.vrm", avatar.glb()))["warnings"])
