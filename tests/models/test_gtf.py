"""Reading and writing GTF."""
import numpy as np
import pytest

import gtf
from checks import assert_same_motion, assert_same_points
from figures import HINGES, bending, gltf_tube, gtf_knot, gtf_prop, gtf_scene, gtf_tube
from gltf import Gltf
from pictures import SWATCH, bmp, png, read_png
from poses import assert_near
from programs import run
from skeletons import ODD, PEOPLE
from stages import character
from workshop import VICK, needs_corpus


@pytest.fixture
def scene(mocapd):
    mocapd.file("skin.bmp", bmp(SWATCH))
    mocapd.file("prop.png", png(SWATCH[::-1]))
    return mocapd.file("scene.gtf", gtf.write(gtf_scene()))


@pytest.mark.parametrize("layout", gtf.LAYOUTS)
def test_info_describes_each_layout(mocapd, layout):
    path = mocapd.file("scene.gtf", gtf.write(gtf_scene(), layout))
    info = mocapd.info(path)
    found = {key: [mesh[key] for mesh in info["model"]["meshes"]] for key in info["model"]["meshes"][0]}
    assert (info["format"], info["model"]["layout"]) == ("gtf", layout)
    assert (found["vertices"], found["triangles"]) == ([52, 4, 4], [96, 4, 4])
    assert found["uvs"] == ([0, 0, 0] if layout == "bare" else [52, 12, 0])
    assert found["textures"] == ([[], [], []] if layout == "bare" else [["skin.bmp"], ["prop.png"], []])
    if layout == "skinned":
        assert (found["bones"], found["most_weights"], info["frames"], info["rate"]) == ([3, 0, 6], [2, 0, 6], 11, 10)
    else:
        assert (found["bones"], info["frames"]) == ([0, 0, 0], 1)
    assert f"{layout} layout" in run("mocapd", "info", path).stdout


@pytest.mark.parametrize("layout", gtf.LAYOUTS)
def test_rewriting_gives_the_same_bytes(mocapd, layout):
    meshes = gtf_scene()
    meshes[0].textures = [b"skin.bmp\0left in memory"]
    meshes[0].poses[3, :, 3:] *= -1
    meshes[2].weights[0] += [(2, 0)]
    path = mocapd.file("scene.gtf", gtf.write(meshes, layout))
    assert mocapd.convert(path, "again.gtf").read_bytes() == path.read_bytes()


@needs_corpus
@pytest.mark.parametrize("layout", gtf.LAYOUTS)
def test_the_real_files_are_read_and_rewritten(mocapd, layout):
    model, meshes = mocapd.info(VICK[layout])["model"], gtf.read(VICK[layout], layout)
    assert model["layout"] == layout
    assert [mesh["vertices"] for mesh in model["meshes"]] == [len(mesh.vertices) for mesh in meshes]
    assert mocapd.convert(VICK[layout], "again.gtf").read_bytes() == VICK[layout].read_bytes()
    assert_same_motion(mocapd.export(VICK[layout]).skinned([0]), gtf.skinned(meshes, [0]))


@needs_corpus
def test_the_check_values_and_every_other_vertex_of_the_real_file(mocapd):
    model = mocapd.export(VICK["skinned"])
    found = model.skinned(np.arange(11) / 15)
    for expected in ([-1.67710, 27.34903, -3.47581], [-0.65037, 36.61393, -1.07059]):
        assert abs(found[5] - expected).max(axis=1).min() < 1e-4
    assert_same_motion(found, gtf.skinned(gtf.read(VICK["skinned"]), range(11)), 2e-4)
    assert all(model.texture(part) for part in model.primitives)


def test_every_vertex_moves_as_the_file_says(mocapd, scene):
    assert_same_motion(mocapd.export(scene).skinned(np.arange(11) / 10), gtf.skinned(gtf_scene(), range(11)))


def test_a_first_frame_that_is_not_at_rest(mocapd):
    mesh = gtf_tube()
    mesh.poses = mesh.poses[4:]
    model = mocapd.export(mocapd.file("late.gtf", gtf.write([mesh])))
    assert_same_motion(model.skinned(model.times), gtf.skinned([mesh], range(7)))


def test_a_bone_named_twice_has_both_weights(mocapd):
    mesh = gtf_knot(2)
    mesh.weights = [[(0, 0.1), (1, 0.3), (0, 0.2), (1, 0.15), (0, 0.25)]] * 4
    model = mocapd.export(mocapd.file("twice.gtf", gtf.write([mesh])))
    assert_same_motion(model.skinned(model.times), gtf.skinned([mesh], range(11)))


def test_a_mesh_with_fewer_frames_holds_its_last(mocapd):
    meshes = [gtf_tube(frames=5), gtf_knot(2, frames=11)]
    expected = [np.vstack([meshes[0].skinned(min(frame, 4)), meshes[1].skinned(frame)]) for frame in range(11)]
    assert_same_motion(mocapd.export(mocapd.file("two.gtf", gtf.write(meshes))).skinned(np.arange(11) / 10), expected)


def test_a_gltf_model_is_written_as_gtf(mocapd):
    model = bending(gltf_tube(image={"uri": "prop.png"}))
    mocapd.file("prop.png", png(SWATCH))
    mesh, = gtf.read(mocapd.convert(mocapd.file("tube.glb", model.glb()), "tube.gtf"))
    assert_same_motion(gtf.skinned([mesh], range(5)), model.parsed().skinned(np.arange(5) / 10))
    x, y, _ = mesh.vertices[mesh.indices].T
    assert_near(mesh.uvs[mesh.uv_indices], np.column_stack([x / 2, 1 - y / 2, 0 * x]))
    assert mesh.textures == [b"prop.png"]


@pytest.mark.parametrize("bones", [1, 4, 5, 9, 64])
def test_all_weights_reach_the_glb(mocapd, bones):
    mesh = gtf_knot(bones)
    model = mocapd.export(mocapd.file("knot.gtf", gtf.write([mesh])))
    order = [model.joint_names.index(f"mesh0_bone{bone}") for bone in range(bones)]
    assert_same_points(model.weights(model.primitives[0])[:, order], np.array(mesh.weights)[..., 1], 1e-6)
    assert_same_motion(model.skinned(model.times), gtf.skinned([mesh], range(11)))
    again = mocapd.export(mocapd.convert(mocapd.folder / "export.glb", "again.glb"))
    assert_same_motion(again.skinned(again.times), gtf.skinned([mesh], range(11)))


def test_each_corner_keeps_its_texture_and_its_place_on_it(mocapd, scene):
    model = mocapd.export(scene)
    tube, prop, knot = model.primitives
    assert (read_png(model.texture(tube)) == SWATCH).all()
    assert model.texture(prop) == png(SWATCH[::-1]) and model.texture(knot) is None
    for part, mesh in ((tube, gtf_tube()), (prop, gtf_prop())):
        u, v, _ = mesh.uvs[mesh.uv_indices].T
        corners = np.hstack([model.attribute(part, "POSITION"), model.attribute(part, "TEXCOORD_0")])
        # GTF's v runs up the picture, as in 3ds Max, and glTF's down it.
        assert_same_points(corners[model.triangles(part)].reshape(-1, 15),
                           np.column_stack([mesh.vertices[mesh.indices], u, 1 - v]).reshape(-1, 15))


def test_one_mesh_with_two_textures(mocapd, scene):
    mesh = gtf_prop(texture=0)
    mesh.textures.append(b"skin.bmp")
    mesh.uvs[9:, 2] = 1
    model = mocapd.export(mocapd.file("two.gtf", gtf.write([mesh])))
    found = {len(model.triangles(part)): read_png(model.texture(part)).tolist() for part in model.primitives}
    assert found == {3: SWATCH[::-1].tolist(), 1: SWATCH.tolist()}


def test_names_go_by_mesh_and_bone_whatever_the_motion(mocapd):
    expected = {"mesh1", *(f"mesh0_bone{bone}" for bone in range(3)), *(f"mesh2_bone{bone}" for bone in range(6))}
    for bend in (1, -0.3, 0):
        path = mocapd.file("scene.gtf", gtf.write([gtf_tube(bend=bend), *gtf_scene()[1:]]))
        assert sorted(mocapd.joint_names(path)) == sorted(expected)


def test_pivots_are_at_the_hinges(mocapd):
    path = mocapd.file("tube.gtf", gtf.write([gtf_tube()]))
    pivots = mocapd.positions(path)
    links = {tuple(sorted([joint["name"], joint["parent"]])): joint["name"]
             for joint in mocapd.info(path)["joints"] if joint["parent"]}
    assert sorted(links) == [("mesh0_bone0", "mesh0_bone1"), ("mesh0_bone1", "mesh0_bone2")]
    assert_near([pivots[links[link]][0] for link in sorted(links)], HINGES[1:], 0.03)


@needs_corpus
def test_the_real_files_pivots_are_beside_the_vertices_that_they_move(mocapd):
    pivots = mocapd.positions(VICK["skinned"])
    for number, mesh in enumerate(gtf.read(VICK["skinned"])):
        for bone in range(mesh.poses.shape[1]):
            moved = mesh.vertices[[bone in pairs[:, 0] for pairs in mesh.weights]]
            if len(moved):
                pivot, margin = pivots[f"mesh{number}_bone{bone}"][0], 4  # A tenth of the figure's height.
                assert (moved.min(axis=0) - margin < pivot).all() and (pivot < moved.max(axis=0) + margin).all()


def test_a_cut_is_written_as_it_stands_in_its_first_frame(mocapd, scene):
    mesh, = gtf.read(mocapd.convert(mocapd.file("tube.gtf", gtf.write([gtf_tube()])), "cut.gtf", "--in", 0.4))
    assert (mesh.rate, mesh.textures) == (10, [b"skin.bmp"])
    assert_same_points(mesh.vertices, gtf_tube().skinned(4))
    assert_near(abs(mesh.poses[0]), [[0, 0, 0, 0, 0, 0, 1]] * 3)
    # A blend of bones cannot be undone, so only a vertex on one bone keeps its path exactly.
    rigid = [[len(pairs) == 1 for pairs in each.weights] for each in (mesh, gtf_tube())]
    assert_same_motion(gtf.skinned([mesh], range(7))[:, rigid[0]], gtf.skinned([gtf_tube()], range(4, 11))[:, rigid[1]])


def test_converting_the_units_keeps_meshes_uvs_and_textures(mocapd, scene):
    meshes = gtf.read(mocapd.convert(scene, "cm.gtf", "--clip-units", "m", "--units", "cm"))
    assert_same_motion(gtf.skinned(meshes, range(11)) / 100, gtf.skinned(gtf_scene(), range(11)))
    names = [name for mesh in meshes for name in mesh.textures]
    for found, expected in zip(meshes[:2], gtf_scene()):
        corners = found.uvs[found.uv_indices]
        assert_near(corners[:, :2], expected.uvs[expected.uv_indices, :2])
        assert {names[int(number)] for number in corners[:, 2]} == set(expected.textures)


def assert_moves_as(path, model, rate):
    """The GTF file's bones carry their vertices as the joints of the .glb file do."""
    mesh, = gtf.read(path)
    frames = [0, len(mesh.poses) // 2, len(mesh.poses) - 1]
    expected = model.skinned(model.times[frames])
    assert (mesh.rate, len(mesh.poses)) == (rate, len(model.times))
    assert_near(abs(mesh.poses[0]), [[0, 0, 0, 0, 0, 0, 1]] * mesh.poses.shape[1])
    size = np.ptp(expected[0], axis=0).max()
    assert_same_motion(gtf.skinned([mesh], frames[:1]) / size, expected[:1] / size)
    assert_same_motion(gtf.skinned([mesh], frames) / size, expected / size, 0.01)


@pytest.mark.parametrize("name", ["t_pose.bvh", "crane.bvh", "one_frame.bvh", "several_roots.bvh", "markers.bva"])
def test_any_clip_is_written_with_the_mannequin(mocapd, name):
    clip = mocapd.file(name, (PEOPLE | ODD)[name])
    written, info = mocapd.convert(clip, "out.gtf"), mocapd.info(clip)
    assert_moves_as(written, mocapd.export(clip), round(info["rate"]))
    assert mocapd.info(written)["frames"] == info["frames"]


def test_a_playlist_is_written_with_the_mannequin(mocapd):
    mocapd.file("clips/walk.bvh", PEOPLE["t_pose.bvh"])
    ada = character({"clip": "walk", "in": 0, "speed": 0.25}, {"clip": "walk", "mirror": True, "turn": 90})
    assert_moves_as(mocapd.render("show.gtf", ada), Gltf.read(mocapd.render("show.glb", ada)), 60)


def test_a_rate_that_is_not_whole_is_rounded(mocapd):
    clip = mocapd.file("walk.bvh", PEOPLE["t_pose.bvh"])
    assert gtf.read(mocapd.convert(clip, "out.gtf", "--clip-rate", 29.97))[0].rate == 30
    assert gtf.read(mocapd.convert(clip, "out.gtf", "--clip-rate", 0.4))[0].rate == 1
