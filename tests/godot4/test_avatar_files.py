"""glTF and VRM files that the add-on reads at run time, against a real server."""
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import figures
import plain
import vrm_figures
from avatars import (LIMBS, assert_limbs_follow, assert_on_the_stream, bone_positions, from_corpus, roles_in,
                     serve_capture)
from gltf import Gltf
from poses import assert_near
from programs import ROOT
from skeletons import bvh_of, person
from stages import character, cut
from vrm_figures import EXPRESSIONS, body, expression_weight, vrm, vrma


def mixamo_avatar():
    """Its names have a colon, which Godot replaces."""
    model = figures.avatar(arm_drop=40)
    for node in model.json["nodes"][1:-1]:
        node["name"] = "mixamorig:" + node["name"]
    return model.glb()


def skinless_vrm():
    model = vrm(body(), seed=4, skinned=False)
    model.accessor([0])  # A buffer may not be empty.
    return model.glb()


FILES = {
    "a_pose.glb": lambda: figures.avatar(arm_drop=45).glb(),
    "mixamo.glb": mixamo_avatar,
    "one.vrm": lambda: vrm(body(legs=0.8, bend=0.02), seed=3).glb(),
    "zero.vrm": lambda: vrm(body(arms=1.2, without=["upperChest"]), version=0).glb(),
    "no_skin.vrm": skinless_vrm,
    "unreal_names.glb": lambda: from_corpus("avatars/unreal_names.glb"),
    "expressions.vrm": lambda: from_corpus("vrm/expressions.vrm"),
    "uv_animation.vrm": lambda: from_corpus("vrm/uv_animation.vrm"),
}


def write(folder, name, data=None):
    (folder / name).write_bytes(FILES[name]() if data is None else data)
    return folder / name


def rest_of(path):
    return {name: places[0] for name, places in Gltf.read(path).positions().items()}


@pytest.mark.parametrize("name", FILES)
def test_an_avatar_that_is_the_rig_is_within_a_millimetre_of_the_stream(engine, stage, real_clips, name):
    path = write(stage.folder, name)
    probe = engine.avatar(serve_capture(stage, real_clips, rig=path), file=str(path))
    facing = vrm_figures.HALF_TURN if name == "zero.vrm" else Rotation.identity()
    assert_on_the_stream(stage, probe, skin_facing=facing if "skins" in Gltf.read(path).json else None)


@pytest.mark.parametrize("name, clip", zip([name for name in FILES if name != "mixamo.glb"],
                                           ["01_01", "Boxing_Toes"] * 4))
def test_an_avatar_points_its_limbs_as_another_rig_does(engine, stage, real_clips, name, clip):
    path = write(stage.folder, name)
    bones = roles_in(path)
    address = serve_capture(stage, real_clips, clip)
    probe = engine.avatar(address, {} if path.suffix == ".vrm" else bones, file=str(path))
    assert_limbs_follow(stage, probe, bones, rest_of(path))


@pytest.mark.parametrize("name", ["one.vrm", "zero.vrm", "unreal_names.glb"])
def test_each_bone_of_a_thumb_follows_its_own_joint(engine, stage, name):
    path = write(stage.folder, name)
    bones = roles_in(path)
    stage.add_clip("hands.bvh", bvh_of(person(fingers=True), frames=4, frame_time=6))
    address = stage.serve(character(cut("hands"), autoplay=False)).stream
    thumbs = [(f"{side}Thumb{start}", f"{side}Thumb{end}") for side in ("Left", "Right")
              for start, end in [("Metacarpal", "Proximal"), ("Proximal", "Distal")]]
    probe = engine.avatar(address, {} if path.suffix == ".vrm" else bones, file=str(path))
    assert_limbs_follow(stage, probe, bones, rest_of(path), LIMBS + thumbs)


@pytest.mark.parametrize("version", [0, 1])
def test_a_vrm_0_and_a_vrm_1_both_face_forwards_until_they_can_follow(engine, stage, version):
    path = write(stage.folder, "still.vrm", vrm(body(), version).glb())
    line = engine.avatar(stage.serve(character(cut("east"))).stream, file=str(path)).until_tick(0)
    assert line["fit"] == "NONE"
    assert_near(bone_positions(line)[vrm_figures.node_name("leftToes")], body()["leftToes"][1])


def shapes_at(engine, stage, avatar, time, expressions=tuple(EXPRESSIONS)):
    path = write(stage.folder / "clips", "avatar.vrm", avatar.glb())
    write(stage.folder / "clips", "acting.vrma", vrma(body(), np.arange(31) / 10, expressions=expressions).glb())
    probe = engine.avatar(stage.serve(character(cut("acting"), rig="avatar", autoplay=False)).stream, file=str(path))
    face, = probe.until_tick(stage.control.call("transport.seek", time=time)["tick"])["shapes"]
    return face


@pytest.mark.parametrize("version", [0, 1])
def test_expressions_add_up_on_their_morph_targets(engine, stage, version):
    mouth, lids = sum(expression_weight(name, 0.3) * np.array(shares) for name, shares in EXPRESSIONS.items())
    face = shapes_at(engine, stage, vrm(body(), version), 0.3)
    assert not plain.differences(face, {"mouth": mouth, "lids": lids}, 1e-4)


@pytest.mark.parametrize("rules", [{"overrideBlink": "blend"}, {"overrideBlink": "block"}, {"isBinary": True}])
def test_an_expression_keeps_the_avatars_own_rules(engine, stage, rules):
    avatar = vrm(body())
    avatar.json["extensions"]["VRMC_vrm"]["expressions"]["preset"]["happy"] |= rules
    happy, blink = expression_weight("happy", 0.4), expression_weight("blinkLeft", 0.4)
    assert 0.5 < happy < 0.9 and blink > 0.2
    blink *= {"blend": 1 - happy, "block": 0, None: 1}[rules.get("overrideBlink")]
    happy = 1.0 if "isBinary" in rules else happy
    face = shapes_at(engine, stage, avatar, 0.4, ["happy", "blinkLeft"])
    assert not plain.differences(face, {"mouth": happy, "lids": 0.25 * happy + 0.5 * blink}, 1e-4)


@pytest.mark.parametrize("names", [("smile", "face:blink.L"), (None, None)])
def test_a_gltfs_morph_targets_follow_their_curves_with_or_without_names(engine, stage, names):
    model = figures.morphing_tube(names=names)
    path = write(stage.folder / "clips", "tube.glb", model.glb())
    probe = engine.avatar(stage.serve(character(cut("tube"), autoplay=False)).stream, file=str(path))
    tube, = probe.until_tick(stage.control.call("transport.seek", time=0.2)["tick"])["shapes"]
    weights = model.parsed().accessor(model.json["animations"][0]["samplers"][-1]["output"]).reshape(5, -1)
    assert_near(list(tube.values()), weights[2])


def test_a_damaged_vrm_table_is_reported_and_the_rest_is_used(engine, stage, real_clips):
    avatar = vrm(body())
    table = avatar.json["extensions"]["VRMC_vrm"]
    table["humanoid"]["humanBones"] |= {"leftHand": {"node": 999}, "rightFoot": "none"}
    table["expressions"]["preset"]["happy"]["morphTargetBinds"] += [{"node": 0, "index": 0}, 7]
    path = write(stage.folder, "damaged.vrm", avatar.glb())
    probe = engine.avatar(serve_capture(stage, real_clips), file=str(path))
    assert probe.until_tick(0)["missing"] == ["LeftHand", "RightFoot"]
    assert "the humanoid bone LeftHand names a node that is not there" in probe.log
    assert 'the expression "happy" names a morph target that is not there' in probe.log


@pytest.mark.parametrize("data, complaint", [
    (None, "it cannot be opened"),
    (b"", "Godot cannot read it as glTF"),
    (b"no model at all", "Godot cannot read it as glTF"),
    ((ROOT / "tests/models/packed_files/draco.glb").read_bytes(),
     "Godot cannot read it as glTF: it requires the extension KHR_draco_mesh_compression"),
], ids=["absent", "empty", "text", "draco"])
def test_a_file_that_cannot_be_read_is_named(engine, stage, data, complaint):
    engine.expected_errors = "^ERROR"  # Godot's own reader complains too.
    path = stage.folder / "absent.vrm" if data is None else write(stage.folder, "bad.vrm", data)
    probe = engine.avatar(stage.serve().stream, file=str(path))
    assert probe.until(lambda line: line["error"])["error"].startswith(f"{path}: {complaint}")
