"""Loose objects follow the `segments` format."""
import numpy as np
from scipy.spatial.transform import Rotation

import clips
import figure
import poses
from remote import MILLIMETRE
from stages import character, cut

ADA = character(cut("figure"), autoplay=False)


def expected_matrices(frame):
    pose = figure.View("World", "Blender").frame(frame)
    matrices = np.tile(np.eye(4), (len(figure.NAMES), 1, 1))
    matrices[:, :3, :3] = Rotation.from_quat(pose["world_rotations"]).as_matrix()
    matrices[:, :3, 3] = pose["world_positions"]
    return dict(zip(figure.NAMES, matrices))


def until_objects(blender, expected):
    def match():
        found = blender.get("objects('ada')")
        return found.keys() == expected.keys() and all(
            np.abs(np.subtract(found[name], expected[name])).max() < MILLIMETRE / 2 for name in found)

    return blender.until(match, "the objects to match")


def own_objects(blender, *names):
    blender.run("mine = bpy.data.collections.new('ada'); bpy.context.scene.collection.children.link(mine)\n"
                f"for name in {names!r}: mine.objects.link(bpy.data.objects.new(name, None))\n"
                "del mine")


def test_boxes_follow_the_segments(blender, stage):
    blender.connect(stage.serve(ADA, character(cut("north"), name="bo")).stream, target="OBJECTS", character="ada")
    for frame in (0, 1):
        stage.control.call("transport.seek", time=frame * figure.FRAME_TIME)
        until_objects(blender, expected_matrices(frame))
    assert blender.get("len(bpy.data.objects)") == 5

    box = stage.watch("World", ["ada"]).next_of("Description").joints[2].box
    x, y, z = np.subtract(poses.vector(box.high), poses.vector(box.low))
    poses.assert_near(blender.get("list(bpy.data.objects['Arm'].dimensions)"), [x, z, y])


def test_the_users_own_objects_take_the_place_of_boxes(blender, stage):
    own_objects(blender, "Arm", figure.HAND, "Lamp")
    blender.connect(stage.serve(ADA).stream, target="OBJECTS")
    matrices = expected_matrices(0)
    assert until_objects(blender, {"Arm": matrices["Arm"], figure.HAND: matrices[figure.HAND], "Lamp": np.eye(4)})


def test_scaled_objects_take_a_bva_files_percentages(blender, stage):
    stage.add_clip("prop.bva", clips.bva({"Prop": [[1, 2, 3, 0, 0, 0, 50, 200, 300]] * 2}))
    own_objects(blender, "Prop")
    blender.connect(stage.serve(character(cut("prop"))).stream, target="SCALED_OBJECTS")
    assert until_objects(blender, {"Prop": [[0.5, 0, 0, 1], [0, 3, 0, -3], [0, 0, 2, 2], [0, 0, 0, 1]]})


def test_another_rig_replaces_the_boxes(blender, stage):
    blender.connect(stage.serve(character(cut("north"))).stream, target="OBJECTS")
    blender.until(lambda: "Hook" in blender.get("objects('ada')"), "the crane")
    stage.control.call("character.remove", character="ada")
    stage.control.call("character.create", character="ada", autoplay=False, playlist=ADA["playlist"])
    assert until_objects(blender, expected_matrices(0))
