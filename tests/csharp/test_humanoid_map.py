"""The avatar takes the stream's humanoid from the description, and guesses it only for an older server."""
import itertools

import pytest
from scipy.spatial.transform import Rotation

import models
import plain
import wire
from composed import DESCRIPTION
from figure_checks import MILLIMETRE, lengths, limb_bones
from moves import bvh, grounded, places, rotation, stride
from offline_checks import as_text
from poses import assert_near
from rigs import foreign, loose_limbs, rehung, renamed, skinned, with_link
from skeletons import person
from stages import character, cut
from stand_ins import Canned

PERSON = person()
POSE = grounded(PERSON, stride(0.1) | {"Spine": (9, 0, 0), "Chest": (0, 20, 0), "Neck": (15, 0, 0), "Head": (0, 0, 12)})
ENDS = ("LeftFoot", "RightFoot", "LeftHand", "RightHand", "Head")
MEANINGLESS = {name: "".join(letters) for (name, _, _), letters in zip(PERSON, itertools.product("xyz", repeat=4))}


def serve(stage, rows=PERSON, names={}, pose=POSE, **settings):
    """A person who stands still in the pose, with joints under other `names`."""
    def name_of(name):
        return names.get(name, name)

    stage.add_clip("take.bvh", bvh(renamed(rows, name_of), [{name_of(key): pose[key] for key in pose}] * 2), **settings)
    return stage.serve(character(cut("take"), autoplay=False)).stream


def serve_with_overrides(stage):
    return serve(stage, names=MEANINGLESS, humanoid={end: MEANINGLESS[end] for end in ENDS})


def model_of(rows):
    at = places(rows, {})
    return models.from_rows([(name, parent, at[name]) for name, parent, _ in rows if name])


def assert_limbs_point(engine, line, at, rig="game", names=models.game_character().names):
    """`at` has the places of a person's joints."""
    assert line["fit"] == "Humanoid"
    wanted, _ = limb_bones("01_01", list(at), list(at.values()))
    shown, _ = limb_bones(rig, names, engine.pose_of(line)[0])
    assert_near(shown / lengths(shown), wanted / lengths(wanted), MILLIMETRE)


def turn_of(engine, line, model, name):
    """How a bone is turned in the world, from its rest."""
    bone = model.names.index(name)
    return engine.pose_of(line)[1][bone] @ model.rotations[bone].T


def turn_in_pose(*chain):
    turn = Rotation.identity()
    for joint in chain:
        turn = turn * rotation(POSE.get(joint, (0, 0, 0)))
    return turn.as_matrix()


def test_an_override_in_the_stage_file_reaches_the_avatar(engine, stage):
    model = models.game_character()
    probe = engine.figure(serve(stage, names=MEANINGLESS), model)
    assert probe.until_tick(0)["fit"] is None
    line = engine.figure(serve_with_overrides(stage), model).until_tick(0)
    assert_limbs_point(engine, line, places(PERSON, POSE))
    assert_near(turn_of(engine, line, model, "head"), turn_in_pose("Hips", "Spine", "Chest", "Neck", "Head"), 1e-3)


def test_an_override_wins_over_names_that_would_mislead_a_guess(engine, stage):
    swapped = {side + part: other + part for side, other in itertools.permutations(("Left", "Right"))
               for part in ("Shoulder", "Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot", "ToeBase")}
    address = serve(stage, names=swapped, humanoid={end: swapped[end] for end in ENDS[:4]})
    assert_limbs_point(engine, engine.figure(address, models.game_character()).until_tick(0), places(PERSON, POSE))


def test_an_override_serves_a_model_with_the_same_meaningless_names_in_an_a_pose(engine, stage):
    rows = person(arm_drop=45, legs=0.7)
    line = engine.figure(serve_with_overrides(stage), model_of(renamed(rows, MEANINGLESS.get))).until_tick(0)
    assert_limbs_point(engine, line, places(PERSON, POSE), "01_01", model_of(rows).names)


def test_a_rig_in_pieces_drives_an_avatar(engine, stage):
    stage.add_clip("take.bvh", bvh(PERSON, [POSE] * 2))
    (stage.folder / "clips/pieces.glb").write_bytes(skinned(foreign(loose_limbs())))
    address = stage.serve(character(cut("take"), rig="pieces", autoplay=False)).stream
    assert_limbs_point(engine, engine.figure(address, models.game_character()).until_tick(0), places(PERSON, POSE))


def test_the_top_of_a_short_spine_follows_the_top_of_a_long_one_whatever_the_animator_calls_it(engine, stage):
    model = model_of(person(arm_drop=45))
    address = serve(stage, with_link(PERSON, "Waist", "Chest", 0.5))
    line = engine.figure(address, model, roles={"Spine": "Spine", "Chest": "Chest"}).until_tick(0)
    assert_near(turn_of(engine, line, model, "Chest"), turn_in_pose("Hips", "Spine", "Chest"), 1e-3)


def test_a_neck_that_carries_the_arms_follows_the_neck(engine, stage):
    arms_on_neck = {"LeftShoulder": "Neck", "RightShoulder": "Neck"}
    model = model_of(rehung(person(arm_drop=45), arms_on_neck))
    line = engine.figure(serve(stage, rehung(PERSON, arms_on_neck)), model).until_tick(0)
    assert_near(turn_of(engine, line, model, "Neck"), turn_in_pose("Hips", "Spine", "Chest", "Neck"), 1e-3)


def replay(stage, change_map):
    """A server that says what the real one did, but for the map."""
    client = stage.connect()
    client.send("Subscribe", options=wire.table("Options", format=wire.enum_value("Format", "Local"),
                                                axes=wire.enum_value("Axes", "Unity")))
    welcome, description, frame = (client.next_of(kind) for kind in ("Welcome", "Description", "Frame"))
    description.humanoid = change_map(description.humanoid)
    answer = b"".join(wire.encode(message.kind, **{name: value for name, value in vars(message).items()
                                                   if name not in ("kind", "run_id", "description")})
                      for message in (welcome, description, frame))
    return stage.keep(Canned(answer)).open().address


def test_the_rig_of_a_server_that_sends_no_map_is_guessed(engine, stage):
    serve(stage)
    line = engine.figure(replay(stage, lambda _: None), models.game_character()).until_tick(0)
    assert_limbs_point(engine, line, places(PERSON, POSE))


def test_a_map_that_leaves_out_a_limb_is_not_completed_by_guessing(engine, stage):
    serve(stage)
    address = replay(stage, lambda bones: [bone.replace(b"LeftHand", b"") for bone in bones])
    assert engine.figure(address, models.game_character()).until_tick(0)["fit"] == "Names"


def test_a_joint_is_found_by_its_humanoid_bone(engine):
    bones = ["Hips", "LeftUpperLeg", "Head", ""]
    recording = as_text(plain.split(plain.load("valid")["humanoid"][0]))
    assert engine.run("FindBones", {"recording": recording, "bones": bones}) == [{"joints": [0, 3, -1, -1]}]


@pytest.mark.parametrize("count", [4, 6])
def test_a_map_that_is_not_one_for_each_joint_is_malformed(engine, count):
    result, = engine.run("Judge", [as_text([plain.write(DESCRIPTION | {"humanoid": ["Hips"] * count})])])
    assert result["error"] == "malformed message: the humanoid bones are not one for each joint"
