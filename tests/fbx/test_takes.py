"""Takes: their names, frames and values, and the warnings of those that are not baked."""
import numpy as np
import pytest

from fbx_scene import CUBIC, STEPPED, Scene, arm, raising
from importing import BAKED
from poses import assert_near
from workshop import needs_corpus, short_name


def sliding(scene, times, flags=CUBIC):
    """Upper's X is the square of the key's number, so a value between two keys would show."""
    return scene.keys("Upper", "T", times, [(key**2, 0, 0) for key in range(len(times))], flags)


def test_every_take_is_a_clip(mocapd):
    scene = arm().take("Take 001")
    scene.node("Lens", kind="Camera")
    scene.take("Shot").keys("Lens", "T", [0, 1], [(0, 0, 0), (1, 1, 1)])
    scene.take("Armature|Pose").keys("Upper", "T", [0], [(0, 7, 0)])
    for number, name in enumerate(["Armature|Walk", "Armature|Run", "Horse|Run"], 1):
        scene.take(name, stop=number).keys("Upper", "T", [0, number], [(0, 0, 0), (0, 0, number)])
    assert mocapd.facts(scene)["animations"] == ["Walk", "Armature|Run", "Horse|Run", "Pose"]
    assert_near(mocapd.paths(scene)["Upper"][-1], [0, 0, 1], 1e-4)
    assert_near(mocapd.paths(scene, "--animation", "Pose")["Upper"], [[0, 7, 0]], 1e-4)

    mocapd.save(scene, "clips/moves.fbx")
    shown = mocapd.render("show.bvh", {"name": "ada", "playlist": {"items": [{"clip": "moves#Horse|Run"}]}})
    assert mocapd.info(shown)["duration"] == pytest.approx(3, abs=0.02)


def test_a_file_with_only_an_empty_take_is_a_pose(mocapd):
    assert_near(mocapd.paths(arm().take())["Hand"], [[50, 100, 0]], 1e-4)


@pytest.mark.parametrize("settings, rate", [
    ({"TimeMode": 11}, 24), ({"TimeMode": 1}, 120), ({"TimeMode": 9}, 30000 / 1001), ({"TimeMode": 17}, 60000 / 1001),
    ({"TimeMode": 14, "CustomFrameRate": 12.5}, 12.5), ({"TimeMode": 0}, 50), ({"TimeMode": 11}, 100),
], ids=["film", "120", "ntsc", "twice_ntsc", "custom", "not_stated", "stated_wrongly"])
def test_a_baked_take_keeps_its_frames(mocapd, settings, rate):
    scene = sliding(arm(scene=Scene(**settings)).take(stop=9 / rate), np.arange(10) / rate)
    facts = mocapd.facts(scene)
    assert (facts["rate"], facts["warnings"]) == (pytest.approx(rate), [])
    assert_near(mocapd.paths(scene)["Upper"][:, 0], np.arange(10)**2, 1e-4)


@pytest.mark.parametrize("first_key, start, stop, keys", [
    (0, 0.25, 5.75, [0, 1, 2, 3, 4, 5, 6]),
    (0.4, 0.4, 4.4, [0, 1, 2, 3, 4]),
    (0, 3, 5, [3, 4, 5]),
    (-5, -4, -1, [1, 2, 3, 4]),
    (2, 0, 11, [0, 1, 2, 3, 4, 5, 6, 7]),
    (108000, 108001, 108003, [1, 2, 3]),
    (50, 0, 0, [0, 1, 2, 3, 4, 5, 6, 7]),
], ids=["span_off_grid", "keys_off_grid", "inside", "before_zero", "longer", "time_code", "no_span"])
def test_a_take_runs_over_as_much_of_its_span_as_has_keys(mocapd, first_key, start, stop, keys):
    """The times are in frames."""
    scene = sliding(arm().take(start=start / 30, stop=stop / 30), (first_key + np.arange(8)) / 30)
    assert_near(mocapd.paths(scene)["Upper"][:, 0], np.square(keys), 1e-4)


def test_keys_outside_a_take_still_shape_it(mocapd):
    scene = arm().take(start=1, stop=2).keys("Upper", "T", [0, 3], [(0, 0, 0), (90, 0, 0)])
    assert_near(mocapd.paths(scene)["Upper"][:, 0], np.arange(30, 61), 1e-4)


def test_an_axis_with_no_keys_keeps_its_value(mocapd):
    scene = arm(RotationPivot=(1, 0, 0)).take().keys("Upper", "T", [0, 1], [0, 8], axes="Z").keys("Fore", "T", [], [])
    assert_near(mocapd.paths(scene)["Fore"][-1], [30, 100, 8], 1e-4)


def test_linear_keys_change_each_angle_evenly(mocapd):
    scene = arm().take().keys("Upper", "R", [0, 1], [(0, 0, 0), (0, 60, 400)])
    y, z = np.radians(np.linspace(0, [60, 400], 31)).T
    hand = 50 * np.column_stack([np.cos(y) * np.cos(z), np.cos(y) * np.sin(z), -np.sin(y)])
    assert_near(mocapd.paths(scene)["Hand"] - [0, 100, 0], hand, 1e-3)
    assert mocapd.facts(scene)["warnings"] == []


def test_an_angle_that_wraps_adds_no_frames(mocapd):
    angles = [150, 160, 170, -180, -170, -160]
    scene = arm().take(stop=5 / 30).keys("Upper", "R", np.arange(6) / 30, angles, CUBIC, axes="Z")
    assert_near(mocapd.paths(scene)["Hand"][:, 1], 100 + 50 * np.sin(np.radians(angles)), 1e-3)


def test_only_the_first_layer_is_read(mocapd):
    scene = raising(arm()).layer().keys("Upper", "R", [0, 1], [(0, 0, 1), (0, 0, 2)])
    assert_near(mocapd.paths(scene)["Hand"][-1], [0, 150, 0], 1e-3)


def under_group(scale, inheritance):
    scene = Scene()
    scene.node("Group", kind="Null", S=scale)
    return arm("Group", scene, InheritType=inheritance)


def swelling():
    scene = arm().take().keys("Hand", "S", [0, 1], [(1, 1, 1), (2, 2, 2)])
    scene.node("Finger", "Hand", InheritType=2)
    return scene


@pytest.mark.parametrize("scene, words", [
    (raising(arm(), CUBIC), ['"Take 001" has sparse keys', "bake"]),
    (raising(arm(), STEPPED), ["sparse keys", "bake"]),
    (raising(raising(arm()).layer()).layer().keys("Fore", "T", [0], [(1, 0, 0)]), ["animation layers", "bake"]),
    (under_group((2, 2, 2), 2), ['"Upper" has an unusual scale inheritance', "bake"]),
    (under_group((1, 2, 1), 0), ["scale inheritance"]),
    (swelling(), ['"Finger" has an unusual scale inheritance']),
    (arm(scene=Scene(CoordAxisSign=-1)), ["left-handed", "export"]),
    (raising(arm()).keys("Fore", "T", [1, 0], [0, 1], axes="X"), ["left out", "not in ascending order"]),
], ids=["cubic", "stepped", "layers", "compensated", "uneven", "swelling", "left_handed", "keys_out_of_order"])
def test_what_is_inexact_is_warned_of(mocapd, scene, words):
    assert any(all(word in warning for word in words) for warning in mocapd.facts(scene)["warnings"])


@pytest.mark.parametrize("scene", [
    arm().take().keys("Upper", "R", [0, 1], [(0, 0, 30)] * 2, CUBIC), raising(arm()).layer(),
    under_group((1, 1, 1), 2), under_group((2, 2, 2), 0), under_group((1, 2, 1), 1),
], ids=["held", "empty_layer", "nothing_to_compensate", "even", "usual_inheritance"])
def test_what_is_exact_is_not(mocapd, scene):
    assert mocapd.facts(scene)["warnings"] == []


@needs_corpus
@pytest.mark.parametrize("path, rate, frames", zip(BAKED, [30, 24, 24, 30], [104, 17, 63, 617]),
                         ids=map(short_name, BAKED))
def test_real_baked_files(mocapd, path, rate, frames):
    """The frames are as many as Autodesk's SDK gives, through fbx2gltf."""
    facts = mocapd.info(path)
    assert (facts["rate"], facts["frames"], facts["warnings"]) == (rate, frames, [])
