"""The same rigs and cycles on a running server."""
import json

import numpy as np
import pytest

import bvh as bvh_reader
from moves import bvh, cycle
from poses import assert_near, names_of, positions_of, rows_of, world_pose
from programs import address_text, run
from rigs import foreign, ik_feet, loose_limbs, skinned, with_link
from skeletons import person
from stages import character, cut
from studio import degrees_between

WALK = {"clip": "walk"}


@pytest.fixture(autouse=True)
def walk(stage):
    stage.add_clip("walk.bvh", bvh(person(), cycle(person())))


def joints_in(frame):
    return dict(zip(names_of(frame.description), positions_of(frame)))


@pytest.mark.parametrize("rows", [ik_feet(), loose_limbs()], ids=["ik_feet", "loose_limbs"])
def test_a_rig_in_pieces_is_streamed_and_recorded_in_its_own_tree_and_stays_whole(stage, rows):
    rows = foreign(rows)
    (stage.folder / "clips/rig.glb").write_bytes(skinned(rows))
    stage.serve(character(WALK, loop=True, rig="rig"), recordings_dir="takes")
    client, control = stage.watch("Local"), stage.control
    start, frames = control.call("record.start", name="take.bvh")["tick"], []
    for method, params in [("transport.cut", {"clip": "walk", "in": 0.4}), ("character.place", {"x": 4, "yaw": 170}),
                           ("transport.pose", {"pose": "t_pose"}), ("transport.play", {})]:
        frames += client.frames_to(control.call(method, **params)["tick"] + 12)
    control.call("record.stop")

    names = names_of(frames[0].description)
    parents = {name: names[joint.parent] if joint.parent >= 0 else None
               for name, joint in zip(names, frames[0].description.joints)}
    assert parents == {name: parent for name, parent, _ in rows if name}
    recording = bvh_reader.read(stage.folder / "takes/take.bvh")
    order = [[joint.name for joint in recording.joints].index(name) for name in names]
    for frame in filter(lambda frame: 0 <= frame.tick - start < len(recording.rows), frames):
        at = joints_in(frame)
        assert np.linalg.norm(at["my_LeftFoot"] - at["my_LeftLeg"]) == pytest.approx(0.4, abs=1e-3)
        assert np.linalg.norm(at["my_LeftUpLeg"] - at["my_Hips"]) == pytest.approx(np.hypot(0.09, 0.05), abs=1e-3)
        recorded = bvh_reader.world_pose(recording.joints, recording.rows[frame.tick - start])[0]
        assert_near(recorded[order], world_pose(frame)[0], 1e-3)


def curl_of(stage, name):
    at = joints_in(stage.watch(characters=[name]).next_of("Frame"))
    first, second, third = (at[f"LeftHandMiddle{number}"] for number in (1, 2, 3))
    return degrees_between(second - first, third - second)


def test_straight_hands_are_set_from_mocapctl_and_survive_a_restart(stage):
    stage.add_clip("rig.bvh", bvh(person(fingers=True), [{}]))
    stage.serve(character(WALK, rig="rig"), state_dir="state")
    run("mocapctl", "--control", address_text(stage.server.control), "character", "create", "bo", "walk",
        "--rig", "rig", "--straight-hands")
    for _ in range(2):
        assert curl_of(stage, "ada") > 15 and curl_of(stage, "bo") < 0.1
        stage.restart()

    stage.server.stop()
    stage.serve(character(WALK, rig="rig", relaxed_hands=False), state_dir="state")
    assert curl_of(stage, "ada") < 0.1


def test_a_bone_of_no_length_has_a_scale_above_0(stage):
    stage.add_clip("rig.bvh", bvh(with_link(person(), "Waist", "Chest", 0), [{}] * 2))
    stage.serve(character(cut("rig"), autoplay=False))
    frame = stage.watch("Segments").next_of("Frame")
    scales = dict(zip(names_of(frame.description), rows_of(frame)[:, 6:]))
    assert (0 < scales["Spine"]).all() and (scales["Spine"] < 0.05).all()
    assert scales["LeftLeg"] == pytest.approx([0.4] * 3)


def test_the_point_that_a_loop_stays_near_is_saved(stage):
    ada = {"name": "ada", "place": {"x": 3, "z": -2}, "playlist": {"clip": "walk", "loop": True, "within": 4}}
    stage.serve(ada, state_dir="state")
    for _ in range(2):
        stage.frame_after(stage.watch(), "transport.step", ticks=100)
        stage.control.call("transport.next")
        stage.restart()
    saved = json.dumps(json.loads((stage.folder / "state/state.json").read_text()), separators=(",", ":"))
    point = json.loads(saved.partition('"tether":')[2].partition("}")[0] + "}")
    assert point == pytest.approx({"x": 3, "z": -2}, abs=1e-3)
