"""Which nodes of a glTF file are its skeleton, and where they go."""
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from checks import assert_same_motion, assert_same_paths
from figures import FACES, TETRAHEDRON, add_skinned_mesh, bending, gltf_tube, turn
from poses import assert_near
from vrm_figures import body, named_bones

HUMANOID = body()


def test_with_no_skin_the_still_bones_at_the_ends_are_joints_too(mocapd):
    model = named_bones(HUMANOID).keys("hips", "translation", [0, 1], [[0, 1, 0], [0, 1, 1]])
    info = mocapd.info(mocapd.file("skinless.glb", model.glb()))
    assert len(info["joints"]) == len(HUMANOID) == 28
    assert [info["humanoid"]["map"][bone] for bone in ("Neck", "Head", "LeftToes")] == ["neck", "head", "leftToes"]


def test_a_plus_in_a_uri_is_no_space(mocapd):
    model = bending(gltf_tube())
    mocapd.file("a+b.bin", model.buffer)
    mocapd.file("a b.bin", bytes(len(model.buffer)))
    assert_same_paths(mocapd.positions(mocapd.file("plus.gltf", model.gltf("a+b.bin"))),
                      model.parsed().positions(np.arange(5) / 10))


def test_a_turning_parent_takes_the_root_along_an_arc(mocapd):
    model = gltf_tube(rest={"Base": {"translation": [1, 0, 0]}}).keys("Stand", "rotation", [0, 1], turn("y", [0, 170]))
    path = mocapd.positions(mocapd.file("model.glb", model.glb()))["Base"]
    assert_near(path[len(path) // 2], [0.087, 0, -0.996], 1e-3)
    assert_near(np.linalg.norm(path[1:] + path[:-1], axis=1) / 2, 1, 1e-3)


@pytest.mark.parametrize("scene", [0, 1, None])
def test_only_the_files_own_scene_is_read(mocapd, scene):
    model = gltf_tube()
    model.node("Other", translation=[3, 0, 0])
    add_skinned_mesh(model, TETRAHEDRON, FACES, [[0, 0, 0, 0]] * 4, [[1, 0, 0, 0]] * 4)
    model.json["nodes"][-1]["skin"] = model.skin(["Other"])
    model.json |= {"scenes": [{"nodes": [0, 5]}, {"nodes": [6, 7]}], "scene": scene}
    path = mocapd.file("model.gltf", model.gltf().replace(b'"scene":null,', b""))
    assert mocapd.joint_names(path) == (["Other"] if scene else ["Base", "Middle", "Top"])
    assert_same_motion(mocapd.export(path).skinned(), np.split(model.parsed().skinned(), [-4], axis=1)[scene or 0])


@pytest.mark.parametrize("scale", [[-1, 1, 1], [-1, -1, 1], [-2, -2, -2]], ids=str)
@pytest.mark.parametrize("has_normals", [True, False])
def test_a_mirrored_prop_is_not_inside_out(mocapd, scale, has_normals):
    model = gltf_tube()
    del model.named("Body")["mesh"], model.named("Body")["skin"]
    attributes = {"POSITION": model.accessor(TETRAHEDRON[:3])}
    attributes |= {"NORMAL": model.accessor([[0, 0, 1]] * 3)} if has_normals else {}
    model.node("Prop", "Top", mesh=model.add("meshes", primitives=[{"attributes": attributes}]), scale=scale,
               rotation=turn("y", 30))
    written = mocapd.export(mocapd.file("model.glb", model.glb()))
    part, = written.primitives
    a, b, c = written.skinned()[0][written.triangles(part)[0]]
    front = Rotation.from_quat(turn("y", 30)).apply([0, 0, np.sign(scale[2])])
    assert_near(np.cross(b - a, c - a) / scale[0]**2, front)
    assert_near(written.attribute(part, "NORMAL"), [front] * 3)
