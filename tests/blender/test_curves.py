"""A character's curves are custom properties of its armature, and are recorded with its bones."""
import numpy as np
import pytest

import face
import poses
from stages import cut
from test_recording import finish, last_recorded, record_until

DRIVE_AN_EMPTY = """
empty = bpy.data.objects.new("Empty", None)
bpy.context.scene.collection.objects.link(empty)
driver = empty.driver_add("location", 0).driver
driver.type, target = "SUM", driver.variables.new().targets[0]
target.id, target.data_path = bpy.data.objects["ada"], '["jawOpen"]'
"""


def numbers(blender):
    """The custom properties of the armature that are numbers."""
    return blender.get("{name: value for name, value in bpy.data.objects.get('ada', {}).items() "
                       "if isinstance(value, float)}")


def until_numbers(blender, expected):
    blender.until(lambda: numbers(blender) == pytest.approx(expected, abs=1e-5), f"the properties {expected}")


def test_properties_follow_the_curves_and_move_drivers(blender, stage):
    blender.connect(stage.serve(face.character_on(stage, autoplay=False)).stream)
    until_numbers(blender, face.weights(0))
    blender.run(DRIVE_AN_EMPTY)
    for time in (0.5, 1.5):
        stage.control.call("transport.seek", time=time)
        until_numbers(blender, face.weights(time))
        poses.assert_near(blender.get("bpy.context.view_layer.update() or empty.matrix_world[0][3]"),
                          face.weights(time)["jawOpen"])


def test_a_property_goes_to_zero_when_its_curve_is_gone(blender, stage):
    blender.connect(stage.serve(face.character_on(stage, autoplay=False)).stream)
    until_numbers(blender, face.weights(0))
    stage.control.call("character.remove", character="ada")
    stage.control.call("character.create", character="ada", playlist={"items": [cut("east")]})
    until_numbers(blender, dict.fromkeys(face.NAMES, 0))


def test_a_curve_that_cannot_be_a_property_is_left_out(blender, stage):
    names = ["mocapd_character", "笑" * 22, "notes", "笑" * 21]
    blender.connect(stage.serve(face.character_on(stage, names, autoplay=False)).stream)
    blender.until(lambda: numbers(blender), "the armature")
    blender.run("bpy.data.objects['ada']['notes'] = 'mine'")
    stage.control.call("transport.seek", time=1)
    until_numbers(blender, {names[-1]: face.weights(1, names)[names[-1]]})
    assert blender.get("[(each['mocapd_character'], each['notes']) for each in bpy.data.objects]") == [["ada", "mine"]]


def test_a_take_plays_the_curves_back_in_step_with_the_bones(blender, stage):
    names = ["jawOpen", 'a "b".c\\']
    blender.run("bpy.context.scene.render.fps = 25")
    blender.connect(stage.serve(face.character_on(stage, names)).stream)
    record_until(blender, 8)
    finish(blender)
    curves = blender.get("curves('ada')")
    assert len(curves) == 2 * 7 + len(names)
    assert all(curve["frames"] == curves[0]["frames"] and curve["kinds"] == ["LINEAR"] for curve in curves)
    for frame in range(1, 9):
        blender.run(f"bpy.context.scene.frame_set({frame})")
        time = -blender.get("bones('ada')")["Base"]["head"][1]
        assert numbers(blender) == pytest.approx(face.weights(time, names), abs=1e-4)


def test_no_key_of_a_curve_lies_within_a_jump(blender, stage):
    blender.run("bpy.context.scene.render.fps = 239")
    blender.connect(stage.serve(face.character_on(stage, autoplay=False)).stream)
    record_until(blender, 10)
    stage.control.call("transport.seek", time=2)
    until_numbers(blender, face.weights(2))
    at_the_seek = last_recorded(blender)
    blender.until(lambda: last_recorded(blender) > at_the_seek, "a key after it")
    finish(blender)
    keys, = (curve["values"] for curve in blender.get("curves('ada')") if "jawOpen" in curve["path"])
    assert set(np.round(keys, 4)) == {0.25, 0.75}
