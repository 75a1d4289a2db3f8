"""Skins, materials and morph targets, as they come out in the .glb files that mocapd writes."""
import numpy as np
import pytest

from checks import assert_same_motion, assert_same_points
from fbx_scene import CUBIC, ROOT, Scene, arm, raising
from gltf import Gltf
from pictures import SWATCH, bmp, png, read_png
from poses import assert_near
from skeletons import person
from stages import character, cut

SLEEVE = np.array([(0, 100, 0), (30, 100, 0), (30, 110, 0), (0, 110, 0)])
QUAD = [(0, 1, 2, 3)]
UVS = {"UV": [(0, 0), (1, 0), (1, 0.25), (0, 0.25)]}


def with_sleeve(faces=QUAD, **options):
    """The arm, and the geometry of a quad on its first joint."""
    scene = arm()
    sleeve = scene.mesh("Sleeve", SLEEVE, faces, **options)
    scene.skin(sleeve, {"Upper": ((0, 100, 0), dict.fromkeys(range(4), 1))})
    return scene, sleeve


def rows_of(model, name):
    """The first primitive's positions, each followed by its attribute of that name."""
    return np.hstack([model.attribute(model.primitives[0], each) for each in ("POSITION", name)])


def material_of(model, primitive=0):
    return model.json["materials"][model.primitives[primitive]["material"]]


def test_a_skin_follows_its_joints(mocapd):
    scene = arm().take().keys("Fore", "R", [0, 1], [(0, 0, 0), (0, 0, 90)])
    scene.skin(scene.mesh("Sleeve", [(0, 100, 0), (40, 100, 0), (50, 100, 4), (0, 90, 0)], QUAD),
               {"Upper": ((0, 100, 0), {0: 1, 1: 0.25}), "Fore": ((30, 100, 0), {1: 0.75, 2: 1})})
    model = mocapd.model(scene)
    assert model.joint_names == ["Upper", "Fore", "Hand"]
    assert_same_motion(model.skinned([0, 1]), [[(0, 100, 0), (40, 100, 0), (50, 100, 4), (0, 90, 0)],
                                               [(0, 100, 0), (32.5, 107.5, 0), (30, 120, 4), (0, 90, 0)]], 1e-3)


def test_every_weight_is_kept(mocapd):
    scene = Scene().take()
    scene.node("Root")
    for number in range(6):
        scene.keys(scene.node(f"Bone{number}", "Root"), "T", [0, 1], [(0, 0, 0), (0, 0, 6 * 2**number)])
    scene.skin(scene.mesh("Sleeve", SLEEVE, QUAD),
               {f"Bone{number}": ((0, 0, 0), dict.fromkeys(range(4), 1 / 6)) for number in range(6)})
    assert_same_points(mocapd.model(scene).skinned([1])[0], SLEEVE + [0, 0, 63], 1e-3)


def test_meshes_in_their_own_spaces_on_joints_that_rest_out_of_the_bind_pose(mocapd):
    scene = arm(R=(0, 0, 90)).take().keys("Fore", "R", [0, 1], [(0, 0, 0), (0, 0, 90)])
    scene.skin(scene.mesh("Sleeve", SLEEVE, QUAD), {"Upper": ((0, 100, 0), dict.fromkeys(range(4), 1))})
    cuff = scene.mesh("Cuff", [(0, 0, 0), (10, 0, 0), (10, 0, 1)], [(0, 1, 2)], T=(30, 100, 0),
                      GeometricTranslation=(10, 0, 0))
    scene.skin(cuff, {"Upper": ((-30, 0, 0), {0: 0.5}), "Fore": ((0, 0, 0), {0: 0.5, 1: 1, 2: 1})})
    sleeve = [(0, 100, 0), (0, 130, 0), (-10, 130, 0), (-10, 100, 0)]
    straight, bent = [(0, 140, 0), (0, 150, 0), (0, 150, 1)], [(-5, 135, 0), (-20, 130, 0), (-20, 130, 1)]
    assert_same_motion(mocapd.model(scene).skinned([0, 1]), [sleeve + straight, sleeve + bent], 1e-3)


def test_a_rigid_mesh_rides_on_its_joint_and_scenery_is_left_out(mocapd):
    scene = raising(arm())
    scene.mesh("Sword", np.eye(3), [(0, 1, 2)], "Hand", T=(5, 0, 0), GeometricScaling=(2, 2, 2))
    scene.mesh("Floor", SLEEVE, QUAD)
    assert_same_points(mocapd.model(scene).skinned([1])[0], [(0, 157, 0), (-2, 155, 0), (0, 155, 2)], 1e-3)


def test_normals_uvs_and_vertex_colours(mocapd):
    normals = [(0, 0, 1), (0, 0.6, 0.8), (0.6, 0, 0.8), (0, 0, 1)]
    scene, _ = with_sleeve(layers=UVS | {"Normals": normals, "Colors": [(1, 0.5, 0, 1)] * 4})
    scene.texture(scene.material("Sleeve"), "skin.png", png(SWATCH))
    model = mocapd.model(scene)
    assert len(rows_of(model, "NORMAL")) == 4
    assert_same_points(rows_of(model, "NORMAL"), np.hstack([SLEEVE, normals]))
    assert_same_points(rows_of(model, "TEXCOORD_0")[:, [0, 1, 3, 4]],
                       [(0, 100, 0, 1), (30, 100, 1, 1), (30, 110, 1, 0.75), (0, 110, 0, 0.75)])
    assert_near(rows_of(model, "COLOR_0")[:, 3:6], [(1, 0.214, 0)] * 4, 3e-3)  # sRGB's half is 0.214 of the light.
    corners = rows_of(model, "NORMAL")[model.triangles(model.primitives[0]), :3]
    assert_near(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), [(0, 0, 300)] * 2, 1e-2)


def test_each_material_keeps_its_colour(mocapd):
    scene, _ = with_sleeve([(0, 1, 2), (0, 2, 3)], materials=[0, 1])
    scene.material("Sleeve", (1, 0.5, 0), DiffuseFactor=0.5)
    scene.material("Sleeve", (0, 0, 1), Opacity=0.25)
    model = mocapd.model(scene)
    colours = [material_of(model, number)["pbrMetallicRoughness"]["baseColorFactor"] for number in range(2)]
    assert colours == [[0.5, 0.25, 0, 1], [0, 0, 1, 0.25]]
    assert material_of(model, 1)["alphaMode"] == "BLEND"


@pytest.mark.parametrize("name, content, beside", [
    ("skin.png", png(SWATCH), None), ("skin.bmp", bmp(SWATCH), None),
    ("maps\\a b+c%20ü.png", None, "maps/a b+c%20ü.png"), ("D:\\old\\Skin.png", None, "skin.png"),
], ids=["embedded", "embedded_bmp", "below", "moved"])
def test_textures(mocapd, name, content, beside):
    scene, _ = with_sleeve(layers=UVS)
    scene.texture(scene.material("Sleeve", (0.1, 0.1, 0.1)), name, content)
    if beside:
        mocapd.file(beside, png(SWATCH))
    model = mocapd.model(scene)
    assert (read_png(model.texture(model.primitives[0])) == SWATCH).all()
    assert material_of(model)["pbrMetallicRoughness"].get("baseColorFactor", [1] * 4) == [1] * 4


def test_a_missing_texture_is_warned_of(mocapd):
    scene, _ = with_sleeve(layers=UVS)
    scene.texture(scene.material("Sleeve"), "absent.png")
    warning, = mocapd.facts(scene)["warnings"]
    assert "absent.png" in warning


def morphs_of(model):
    """The shifts of the first mesh's vertices, and the weight in each frame, of each of its targets."""
    mesh, animation = model.json["meshes"][0], model.json["animations"][0]
    names = mesh["extras"]["targetNames"]
    channel = next(each for each in animation["channels"] if each["target"]["path"] == "weights")
    weights = model.accessor(animation["samplers"][channel["sampler"]]["output"]).reshape(-1, len(names)).T
    shifts = [model.accessor(target["POSITION"]) for target in mesh["primitives"][0]["targets"]]
    return dict(zip(names, shifts, strict=True)), dict(zip(names, weights))


@pytest.mark.parametrize("materials", [[0], [0, 1]], ids=["one_material", "two_materials"])
def test_morph_targets_and_their_weights(mocapd, materials):
    scene, sleeve = with_sleeve([(0, 1, 2), (0, 2, 3)], materials=materials)
    face, extra = scene.blend_shape(sleeve, "face"), scene.blend_shape(sleeve, "extra")
    scene.morph(face, "face.smile", {0: (0, 0, 2)})
    scene.morph(face, "brow.L", {0: (0, 3, 0)}, percent=40)
    scene.morph(extra, "extra.puff", {0: (4, 0, 0)})
    scene.take().keys("face.smile", "DeformPercent", [0, 1], [0, 100])
    scene.keys("extra.puff", "DeformPercent", [0, 0.5, 1], [0, 50, 0])
    facts, model = mocapd.facts(scene), mocapd.model(scene)
    assert (len(facts["curves"]), facts["warnings"]) == (3, [])

    shifts, weights = morphs_of(model)
    is_first = (abs(model.attribute(model.primitives[0], "POSITION") - SLEEVE[0]) < 1e-3).all(axis=1)
    for name, shift in {"smile": (0, 0, 2), "brow.L": (0, 3, 0), "puff": (4, 0, 0)}.items():
        assert_near(shifts[name], np.outer(is_first, shift), 1e-4)
    ramp = np.linspace(0, 1, 31)
    assert_near([weights["smile"], weights["brow.L"], weights["puff"]], [ramp, [0.4] * 31, 0.5 - abs(ramp - 0.5)], 1e-5)


def test_inexact_morphs_are_warned_of(mocapd):
    scene, sleeve = with_sleeve()
    face = scene.blend_shape(sleeve)
    scene.morph(face, "bare", {0: (1, 1, 1)}, has_normals=False)
    scene.morph(face, "blink", {0: (0, 9, 0)}, {0: (0, 0, 2)})
    scene.take().keys("blink", "DeformPercent", [0, 1], [0, 100], CUBIC)
    warnings = mocapd.facts(scene)["warnings"]
    assert [sum(word in each for each in warnings) for word in ("in-between", "normals", "sparse keys")] == [1, 1, 1]
    shifts, weights = morphs_of(mocapd.model(scene))
    assert list(shifts) == ["blink"] and weights["blink"][-1] == 1
    assert_near(shifts["blink"].sum(axis=0), [0, 0, 2], 1e-4)


def mixamo(prefix, legs=1):
    """A person in centimetres with an empty take. The arms' axes are turned by pre-rotations, and back below."""
    scene = Scene().take("Take 001")
    for name, parent, offset in person(legs=legs):
        x, y, z = 100 * np.array(offset)
        turn = 90 if name == "LeftArm" else -90 if name == "LeftForeArm" else 0
        scene.node(prefix + (name or f"{parent}_End"), prefix + parent if parent else ROOT, InheritType=0,
                   T=(y, -x, z) if name == "LeftForeArm" else (x, y, z), PreRotation=(0, 0, turn))
    return scene


def test_a_skinless_animation_plays_on_a_character_with_another_prefix(mocapd):
    figure = mixamo("mixamorig:", legs=1.2)
    glove = np.array([(0, 0, 0), (5, 0, 0), (0, 0, 5)])
    wrist = np.array([71, 13 + 82 * 1.2 + 47, 0])
    figure.skin(figure.mesh("Glove", wrist + glove, [(0, 1, 2)]), {"mixamorig:LeftHand": (wrist, {0: 1, 1: 1, 2: 1})})
    wave = mixamo("mixamorig7:").take("mixamo.com")
    wave.keys("mixamorig7:LeftArm", "R", [0, 0.5, 1], [(0, 0, 0), (0, 0, 90), (0, 0, 90)])
    names = [name.replace("7:", ":") for name in mocapd.joint_names(mocapd.save(wave, "clips/wave.fbx"))]
    assert mocapd.joint_names(mocapd.save(figure, "clips/figure.fbx")) == names

    model = Gltf.read(mocapd.render("show.glb", character(cut("wave"), rig="figure")))
    shoulder = model.positions([0.75])["mixamorig:LeftArm"]
    assert_same_points(model.skinned([0.75])[0] - shoulder, [(0, 0.53, 0), (0, 0.58, 0), (0, 0.53, 0.05)], 1e-3)
