"""The VMC output when the character's rig is the receiver's own VRM."""
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from poses import assert_near, names_of, world_pose
from programs import FREE_PORTS, address_text, run
from stages import character
from vmc_receiver import Receiver, rebuilt
from vrm_figures import body, node_name, vrm

UNITY = np.diag([-1, 1, 1])
BENT = body(legs=0.8, arms=1.1, bend=0.03)  # Its knees and elbows are not straight, as a derived T-pose's would be.
BARE = body(bend=0.02, without=["upperChest", "leftShoulder", "rightShoulder"])


def unity_name(bone):
    bone = bone.replace("ThumbProximal", "ThumbIntermediate").replace("Metacarpal", "Proximal")
    return bone[0].upper() + bone[1:]


def played_on(stage, real_clips, model, settings={}, **keys):
    """What is sent, and the stream's position and rotation for each joint, in Unity's axes."""
    receiver = stage.keep(Receiver())
    (stage.folder / "clips/avatar.vrm").write_bytes(model.glb())
    stage.serve(character({"clip": "01_01", "in": 9}, rig="avatar", autoplay=False, place={"x": 2, "z": -3, "yaw": 50}),
                library={"folders": ["clips", str(real_clips)], "clips": {"avatar": settings}},
                outputs=[{"type": "vmc", "port": receiver.socket.getsockname()[1]} | keys])
    frame = stage.watch().next_of("Frame")
    return receiver.frame()[1], {name: (UNITY @ position, UNITY @ rotation @ UNITY)
                                 for name, position, rotation in zip(names_of(frame.description), *world_pose(frame))}


def imported(model, mirror, sent={}):
    """Each node's matrix in the world once Unity has imported the file, and a receiver has set the sent bones."""
    bones = {node_name(bone): unity_name(bone) for bone in body()}
    nodes, worlds = model.json["nodes"], {}

    def visit(node, above):
        local = np.eye(4)
        local[:3, 3] = mirror @ node.get("translation", [0, 0, 0])
        local[:3, :3] = mirror @ Rotation.from_quat(node.get("rotation", [0, 0, 0, 1])).as_matrix() @ mirror
        if (values := sent.get(bones.get(node["name"]))) is not None:
            local[:3, 3], local[:3, :3] = values[:3], Rotation.from_quat(values[3:]).as_matrix()
        worlds[node["name"]] = above @ local @ np.diag([*node.get("scale", [1, 1, 1]), 1])
        for child in node.get("children", ()):
            visit(nodes[child], worlds[node["name"]])

    visit(model.named("Root"), np.eye(4))
    return worlds


@pytest.mark.parametrize("bones", [BENT, BARE], ids=["bent", "bare"])
@pytest.mark.parametrize("version, seed", [(0, None), (1, None), (1, 7)])
def test_it_is_sent_its_own_bones_and_offsets_and_moves_as_the_stream(stage, real_clips, bones, version, seed):
    sent, stream = played_on(stage, real_clips, vrm(bones, version, seed))
    assert sent.keys() == {"root", *map(unity_name, bones)}
    shown = rebuilt(sent)
    for bone, (parent, place) in bones.items():
        if parent:
            assert_near(sent[unity_name(bone)][:3], UNITY @ (place - bones[parent][1]), 1e-5)
        assert_near(shown[unity_name(bone)][0], stream[node_name(bone)][0])
        assert_near(shown[unity_name(bone)][1], stream[node_name(bone)][1])


def with_other_nodes(model):
    """Its root is shifted and scaled, and a node that is no bone lies above a leg."""
    model.named("Root").update(translation=[0.1, 0.02, -0.2], scale=[1.25] * 3)
    leg = model.index(node_name("leftUpperLeg"))
    model.named(node_name("hips"))["children"].remove(leg)
    model.node("between", node_name("hips"), translation=[0, 0.02, 0.01], children=[leg],
               rotation=Rotation.from_euler("x", 0.05).as_quat().tolist())
    return model


@pytest.mark.parametrize("version, seed", [(0, None), (0, 3), (1, None), (1, 7)])
def test_raw_rotations_move_the_files_own_nodes_as_the_stream(stage, real_clips, version, seed):
    model = with_other_nodes(vrm(BENT, version, seed))
    sent, stream = played_on(stage, real_clips, model, rotations="raw")
    mirror = UNITY if version else np.diag([1, 1, -1])
    at_rest, posed = imported(model, mirror), imported(model, mirror, sent)
    for bone in BENT:
        name = node_name(bone)
        if bone != "hips":
            assert_near(sent[unity_name(bone)][:3], mirror @ model.named(name)["translation"], 1e-5)
        assert_near(posed[name][:3, :3] @ np.linalg.inv(at_rest[name][:3, :3]), stream[name][1])
        assert_near(posed[name][:3, 3], stream[name][0], 1e-3)


@pytest.mark.parametrize("settings", [{"floor": 0.3}, {"units": 1.2}, {"up": "z"}], ids=str)
def test_raw_rotations_follow_the_settings_of_the_avatars_file(stage, real_clips, settings):
    model = vrm(BENT, seed=7)
    sent, stream = played_on(stage, real_clips, model, settings, rotations="raw")
    posed = imported(model, UNITY, sent)
    for name in map(node_name, BENT):
        assert_near(posed[name][:3, 3], stream[name][0], 1e-3)


def test_raw_rotations_need_a_vrm(stage, real_clips):
    stage.write(character({"clip": "01_01"}), library={"folders": [str(real_clips)]},
                outputs=[{"type": "vmc", "rotations": "raw"}])
    message = run("mocapd", "--config", stage.path, "--check", status=1).stderr
    assert "outputs[0].rotations" in message and "01_01.bvh" in message


def test_play_takes_the_avatar_as_its_rig(stage, real_clips):
    receiver, path = stage.keep(Receiver()), stage.folder / "avatar.vrm"
    path.write_bytes(vrm(BARE).glb())
    stage.start("play", real_clips / "01_01.bvh", "--rig", path, "--vmc", address_text(receiver.socket.getsockname()),
                *FREE_PORTS)
    assert receiver.frame()[1].keys() == {"root", *map(unity_name, BARE)}
    exported = stage.control.call("stage.export")["stage"]
    assert exported["characters"][0]["rig"] == "avatar"
