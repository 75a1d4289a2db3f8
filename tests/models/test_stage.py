"""Models in the library, on the stream, as rigs, and on the web port."""
import numpy as np
import pytest
from scipy.spatial import cKDTree
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

import gtf
from checks import assert_same_paths, assert_same_points
from figures import avatar, gltf_tube, gtf_tube, turn
from gltf import Gltf
from pictures import SWATCH, bmp, png, read_png
from poses import assert_near, names_of, positions_of, world_pose
from skeletons import PEOPLE
from stages import LITERAL, character, cut
from web_client import fetch
from workshop import BOXING, JUMPS


@pytest.fixture
def serve(stage, mocapd):
    mocapd.file("clips/tube.gtf", gtf.write([gtf_tube()]))
    mocapd.file("clips/skin.bmp", bmp(SWATCH))
    mocapd.file("clips/avatar.glb", avatar(arm_drop=40).glb())
    mocapd.file("clips/walk.bvh", PEOPLE["t_pose.bvh"])

    def start(*items, settings={}, **fields):
        library = {"folders": ["clips"], "clips": {"tube": LITERAL} | settings}
        stage.serve(character(*items, autoplay=False, **fields), library=library)
    return start


def model_from(stage, query):
    response = fetch(stage.server.web, f"/api/{query}")
    assert response.status == 200, response.body
    return Gltf(response.body)


def posed(model, frame):
    """The model's vertices, as a client would skin them from a frame."""
    assert model.joint_names == names_of(frame.description)
    worlds = model.worlds()
    worlds[0, model.joints, :3, 3], worlds[0, model.joints, :3, :3] = world_pose(frame)
    return model.skinned(worlds=worlds)[0]


def test_a_gtf_clip_streams_as_segments_in_the_world(stage, serve):
    serve(cut("tube"))
    client, mesh = stage.watch("Segments"), gtf_tube()
    first, later = stage.frame_at(client, 0), stage.frame_at(client, 0.7)
    for joint, name in enumerate(names_of(first.description)):
        pose = mesh.poses[7, int(name.removeprefix("mesh0_bone"))]
        rotation = Rotation.from_quat(pose[3:])
        assert_near(world_pose(later)[1][joint], rotation.as_matrix())
        assert_near(positions_of(later)[joint], rotation.apply(positions_of(first)[joint]) + pose[:3])
    assert_same_points(posed(model_from(stage, "model?character=ada"), later), mesh.skinned(7))


def test_a_gtf_clip_is_resequenced(stage, serve, mocapd):
    serve(cut("tube", 0.5, 1), cut("tube", 0, 0.5))
    client, model = stage.watch("Segments"), model_from(stage, "model?clip=tube")
    assert_same_points(posed(model, stage.frame_at(client, 0.2)), gtf_tube().skinned(7))
    # The second cut has the shape of the file's start, and stands where the first ended.
    seam, later = stage.frame_at(client, 0.5), stage.frame_at(client, 0.8)
    assert_near(np.sort(pdist(posed(model, later))), np.sort(pdist(gtf_tube().skinned(3))))
    assert_near(positions_of(seam)[0, ::2], positions_of(stage.frame_at(client, 0.49999))[0, ::2], 0.02)


def test_a_gtf_clip_takes_a_resequence_file(mocapd):
    clip = mocapd.file("tube.gtf", gtf.write([gtf_tube(bend=0)]))
    cuts = mocapd.file("cuts.txt", "SequenceNum: 2\nplay 0.6 stop 1\nplay 0 stop 0.5\n")
    meshes = gtf.read(mocapd.convert(clip, "out.gtf", "--sequence", cuts, "--blend", 0))
    assert_near(gtf.skinned(meshes, range(9))[..., 2].mean(axis=1), 0.6 + np.arange(9) / 10)


def test_each_animation_is_a_clip(stage, serve, mocapd):
    model = gltf_tube()
    for fields, degrees in (({"name": "Bow"}, 90), ({"name": "Wave"}, -60), ({}, 30)):
        model.animation(**fields)
        model.keys("Middle", "rotation", [0, 1], turn("z", [0, degrees]))
    mocapd.file("clips/many.glb", model.glb())
    mocapd.file("clips/chosen.gltf", model.gltf())
    clips = {"many": 0, "many#Bow": 0, "many#Wave": 1, "many.glb#Wave": 1, "many#2": 2, "chosen": 1}
    serve(*(cut(name, align="none") for name in clips), settings={"chosen": {"animation": "Wave"}})
    client = stage.watch()
    for start, animation in enumerate(clips.values()):
        frame = stage.frame_at(client, start + 0.5)
        assert_same_paths(dict(zip(names_of(frame.description), positions_of(frame)[:, None])),
                          model.parsed().positions([0.5], animation))


def test_a_bad_model_is_logged_and_skipped(stage, serve, mocapd):
    mocapd.file("clips/cut.gtf", gtf.write([gtf_tube()])[:500])
    mocapd.file("clips/short.glb", avatar().glb()[:500])
    serve(cut("tube"))
    for name in ("cut.gtf", "short.glb"):
        stage.server.wait_for_log(f"{name}: byte")


@pytest.mark.parametrize("arm_drop", [0, 45])
@pytest.mark.parametrize("capture", [JUMPS, BOXING], ids=["jumps", "boxing"])
def test_an_avatar_plays_a_capture(mocapd, capture, arm_drop):
    source = avatar(arm_drop)
    mocapd.file("clips/avatar.glb", source.glb())
    played, captured = (Gltf.read(mocapd.render("show.glb", character(cut(capture.stem, 1, 3), rig=rig),
                                                ["clips", capture.parent])) for rig in ("avatar", capture.stem))
    assert sorted(played.joint_names) == sorted(source.parsed().joint_names)
    assert played.texture(played.primitives[0]) == png(SWATCH)
    times, bones = played.times[::20], mocapd.info(capture)["humanoid"]["map"]
    found, expected = played.positions(times), captured.positions(times)
    for side in ("Left", "Right"):
        for ours, theirs in ((("Arm", "ForeArm"), ("UpperArm", "LowerArm")),
                             (("ForeArm", "Hand"), ("LowerArm", "Hand")),
                             (("UpLeg", "Leg"), ("UpperLeg", "LowerLeg")), (("Leg", "Foot"), ("LowerLeg", "Foot"))):
            a = found[side + ours[1]] - found[side + ours[0]]
            b = expected[bones[side + theirs[1]]] - expected[bones[side + theirs[0]]]
            cosines = (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
            assert cosines.min() > np.cos(np.radians(15)), side + ours[0]
    # Each bone has a vertex at its far end, which must stay on the next joint.
    ends = [found[name].ravel() for name in played.joint_names[1:]]
    assert cKDTree(np.hstack(played.skinned(times))).query(ends)[0].max() < 1e-3


@pytest.mark.parametrize("rig", ["avatar", "walk"])
def test_a_local_frame_poses_the_served_model_as_the_download_moves(stage, serve, rig):
    serve(cut("walk", 0, speed=0.25), rig=rig, rename={"Head": "Kopf"}, place={"x": 1, "z": 2, "yaw": 50})
    model, download = model_from(stage, "model?character=ada"), model_from(stage, "render?character=ada&format=glb")
    assert "animations" not in model.json and "Kopf" in model.joint_names
    assert (model.texture(model.primitives[0]) is None) == (rig == "walk")
    worlds = model.worlds()
    worlds[:, model.joints] = download.worlds([0.5])[:, download.joints]
    assert_near(posed(model, stage.frame_at(stage.watch("Local"), 0.5)), model.skinned(worlds=worlds)[0])


def test_a_clips_model_is_in_metres_with_its_texture(stage, serve):
    serve(cut("walk"), settings={"tube": LITERAL | {"units": "cm"}})
    model = model_from(stage, "model?clip=tube")
    assert_same_points(model.skinned()[0] * 100, gtf_tube().vertices)
    assert (read_png(model.texture(model.primitives[0])) == SWATCH).all()
    assert_same_points(model_from(stage, "model?clip=avatar").skinned()[0], avatar(40).parsed().skinned()[0])


def test_refusals(stage, serve):
    serve(cut("walk"))
    statuses = {"character=nobody": 404, "clip=nothing": 404, "clip=avatar%23Jig": 404, "clip=skin.bmp": 404,
                "clip=../stage.json": 404}
    assert {query: fetch(stage.server.web, f"/api/model?{query}").refusal[0] for query in statuses} == statuses
    assert fetch(stage.server.web, "/api/model?clip=walk", "POST").status == 405
