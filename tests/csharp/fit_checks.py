"""Where a fit puts a model that is not the rig. The Unity and the Godot 4 tests both inherit these."""
import numpy as np
import pytest

import clips
import models
from figure_checks import MILLIMETRE
from poses import assert_near
from probes import same_name
from skeletons import bvh_of, person
from stages import character, cut

# The base stays at the origin and turns to -Z. The boom has slid 3 along the base's X, and 0.25 down.
SLIDING_CRANE = clips.crane([[0, 0, 0, 0, 0, 90, 3, 0.25, 0, 0, 0, 0, 0, 0, 0]] * 2,
                            boom=f"{clips.POSITION} {clips.ROTATION}")


def serve_standing_person(stage):
    """Its toe joints are on the floor, as in its T-pose, and its ankles 7 cm above."""
    _, *below_hips = person()
    stage.add_clip("stand.bvh", bvh_of([("Hips", None, [0, 0.94, 0]), *below_hips], frames=1))
    return stage.serve(character(cut("stand"), autoplay=False)).stream


def serve_sliding_crane(stage):
    stage.add_clip("slide.bvh", SLIDING_CRANE)
    return stage.serve(character(cut("slide"), autoplay=False)).stream


def person_in_boots(has_toes=True):
    """It stands on its origin, with its ankles at 14 cm and its toe joints at 7 cm."""
    places, rows = {None: np.array([0, 0.06, 0])}, []
    for name, parent, offset in person(legs=0.8):
        if name and (has_toes or "Toe" not in name):
            places[name] = places[parent] + offset
            rows.append((name, parent, places[name]))
    return models.from_rows(rows)


class FitChecks:
    @staticmethod
    def height_of(engine, stage, model, bone):
        line = engine.figure(serve_standing_person(stage), model).until_tick(0)
        assert same_name(line["fit"], "Humanoid")
        return engine.pose_of(line)[0][model.names.index(bone), 1]

    @pytest.mark.parametrize("has_toes", [True, False])
    def test_thick_soles_stand_on_the_floor(self, engine, stage, has_toes):
        assert_near(self.height_of(engine, stage, person_in_boots(has_toes), "LeftFoot"), 0.14, MILLIMETRE)

    @pytest.mark.parametrize("shift", [-0.85, -0.1, 2])
    def test_a_model_that_does_not_stand_on_its_origin_has_its_toes_as_high_as_the_rigs(self, engine, stage, shift):
        model = person_in_boots()
        model.positions[:, 1] += shift
        assert_near(self.height_of(engine, stage, model, "LeftToeBase"), 0, MILLIMETRE)

    def test_a_fit_by_names_keeps_the_travel_of_a_joint_below_the_root(self, engine, stage):
        model = models.Model(["Base", "Boom", "Tip"], [-1, 0, 1], [[0, 0, 0], [0, 1, 0], [1.4, 1, 0]])
        line = engine.figure(serve_sliding_crane(stage), model).until_tick(0)
        assert same_name(line["fit"], "Names")
        assert_near(engine.pose_of(line)[0], [[0, 0, 0], [0, 0.5, -6], [0, 0.5, -7.4]])

    def test_a_fit_by_names_keeps_the_travel_of_a_joint_that_has_no_bone(self, engine, stage):
        model = models.Model(["Base", "Jib", "Hook"], [-1, 0, 1], [[0, 0, 0], [0, 1, 0], [0.8, 1, 0]])
        line = engine.figure(serve_sliding_crane(stage), model).until_tick(0)
        assert_near(engine.pose_of(line)[0][2], [0, 0.5, -6.8])
