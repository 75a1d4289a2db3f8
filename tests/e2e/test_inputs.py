"""Live performers as the sources of layers."""
import math
import re
import signal
import struct

import numpy as np
import pytest

from control_client import contains
from gltf import Gltf
from motions import POP, RATE, Motion, assert_same, frames_until_steady, length, yawed
from performers import (DANCE, LEFT_ARM_UP, MANNERS, PACKETS, add_faces, address_of, curves_of, frames_until_posed,
                        limb_error, listed, live, needs_packets, perform, performed, port)
from poses import assert_near
from programs import FREE_PORTS, address_text, run, wait_until
from puppets import HEIGHT, SALUTE, STANDING, add_clips, puppet, shared_stage
from senders import Sender, about_y, slime_vr, vseeface, vseeface_with_no_model
from studio import degrees_between
from vmc_receiver import Receiver, rebuilt


@pytest.fixture
def stage(stage):
    return add_clips(stage)


@pytest.fixture(scope="module")
def troupe(tmp_path_factory):
    """One server. Each test has a character of its own, which stands at (1, 2) with a yaw of 50, and an input."""
    types = {name: type for name, (type, _) in MANNERS.items()}
    types |= dict.fromkeys(("some_bones", "masked", "no_model"), "vmc") | {"real_mocopi": "mocopi"}
    with shared_stage(tmp_path_factory) as stage:
        stage.serve(*(puppet(name, x=1, z=2, yaw=50, layers=live(name, mask="left_arm" if name == "masked" else "body"))
                      for name in types), inputs=[port(name, type) for name, type in types.items()])
        yield stage


@pytest.fixture
def take_stage(troupe):
    """Gives a function that starts a performer until the test ends. That returns the sender and a subscriber."""
    opened = []

    def start(name, datagrams):
        opened.extend([Sender(address_of(troupe, name), datagrams), troupe.watch(characters=[name])])
        return opened[-2:]
    yield start
    for one in opened:
        one.close()


class TestSenders:
    @pytest.mark.parametrize("name", MANNERS)
    def test_the_figure_takes_the_pose_where_it_stands_and_goes_where_the_performer_goes(self, troupe, take_stage,
                                                                                         name):
        type, datagrams = MANNERS[name]
        assert contains(listed(troupe, name), {"type": type, "state": "waiting", "sender": None, "frames": 0})
        pose = performed(DANCE, x=4, z=-3, yaw=90)
        sender, client = take_stage(name, lambda number: datagrams(pose, number))
        start = Motion.of(frames_until_posed(client, DANCE, 50)[-1])["Hips"][0]
        assert_near(start, [1, DANCE["at"][1], 2], 0.02)

        # The performer faces +X, and so goes 20 cm forwards and 10 cm to the left.
        first = sender.number
        sender.datagrams = lambda number: datagrams(
            pose | {"Hips": (pose["Hips"][0] + min(number - first, 10) * np.array([0.02, 0, -0.01]), about_y(90))},
            number)
        goal = start + yawed(50).apply([0.1, 0, 0.2])
        frames_until_steady(client, lambda frame: length(Motion.of(frame)["Hips"][0] - goal), 0.01)

        entry = listed(troupe, name)
        assert contains(entry, {"refused": 0, "problem": None}) and entry["sender"].startswith("127.0.0.1")
        # A stall between the datagrams of one frame may make it count as several.
        assert 5 <= entry["frames"] <= (sender.number + 1) * len(datagrams(pose, 1))
        assert entry["rate"] > 0 and entry["jitter"] >= 0 and entry["delay"] >= 0
        assert re.search(rf"^input +127.0.0.1:{entry['port']} {name} \({type}\)$", troupe.server.output, re.MULTILINE)

    def test_bones_that_are_not_sent_stay_with_the_playlist(self, take_stage):
        pose = {bone: transform for bone, transform in performed(DANCE).items()
                if not re.search("Shoulder|Arm|Hand|Toes", bone)}
        _, client = take_stage("some_bones", lambda number: slime_vr(pose, number / RATE))
        arms = {joint: angles for joint, angles in STANDING.items() if "Arm" in joint}
        assert limb_error(DANCE, 50)(frames_until_posed(client, DANCE | arms, 50)[-1]) > 45

    def test_a_mask_keeps_the_performer_from_every_other_joint(self, troupe, take_stage):
        before = Motion.of(*troupe.watch(characters=["masked"]).frames(1))
        pose = performed(DANCE, x=4, z=-3, yaw=90)
        _, client = take_stage("masked", lambda number: vseeface(pose, number / RATE))
        arm = {joint: DANCE[joint] for joint in ("LeftArm", "LeftForeArm")}
        for frame in frames_until_posed(client, STANDING | arm, 50):
            assert_same(Motion.of(frame), before, joints=set(before.names) - before.below("LeftShoulder"))

    def test_a_sender_with_no_model_is_no_performer(self, troupe, take_stage):
        sender, client = take_stage("no_model", lambda number: vseeface_with_no_model(number / RATE))
        wait_until(lambda: sender.number > 10, "some datagrams")
        assert contains(listed(troupe, "no_model"), {"state": "waiting", "frames": 0})
        assert limb_error(STANDING, 50)(client.frame_from(troupe.tick_in(0))) < 0.01

    @needs_packets
    def test_the_real_mocopi_packets_give_their_t_pose(self, troupe, take_stage):
        skeleton, frame = ((PACKETS / f"mocopi_{name}.bin").read_bytes() for name in ("skeleton", "frame"))
        counter = frame.index(b"fnum") + 4
        _, client = take_stage("real_mocopi", lambda number: [
            skeleton, frame[:counter] + struct.pack("<I", number) + frame[counter + 4:]])
        # The packet's own shins lean back by 8.5 degrees, and its other limbs are within 2 of the axes.
        shown = Motion.of(frames_until_posed(client, {}, 50, 10)[-1])
        for side, sign in ("Left", 1), ("Right", -1):
            assert degrees_between(shown[side + "Hand"] - shown[side + "Arm"], yawed(50).apply([sign, 0, 0])) < 3
            assert abs(shown[side + "ToeBase"][0, 1]) < 0.05
        assert listed(troupe, "real_mocopi")["refused"] == 0

    def test_another_server_is_a_performer_and_a_subject_picks_its_character(self, stage, tmp_path_factory):
        stage.serve(puppet(yaw=50, layers=live()), inputs=[port(type="stream", subject="bo")])
        client = stage.watch()
        with shared_stage(tmp_path_factory) as other:
            output = {"type": "udp", "host": "127.0.0.1", "port": address_of(stage)[1], "describe_every": 0.05}
            other.serve(puppet(), puppet("bo", "salute", x=7, yaw=-120, rig="stranger"), outputs=[output])
            assert_near(Motion.of(frames_until_posed(client, SALUTE, 50)[-1])["Hips"][0, ::2], 0, 0.02)
        assert_near(Motion.of(frames_until_posed(client, STANDING, 50)[-1])["Hips"][0], [0, HEIGHT, 0], 0.02)


@pytest.fixture(scope="module")
def lags(tmp_path_factory):
    """By how fast a sender's clock runs: the frames by which its figure is behind it after 2 s. It is the least of
    several looks, since a stall can make any one late."""
    paces, pose = {"slow": 0.9, "fast": 2, "stopped": 0}, performed(STANDING)
    with shared_stage(tmp_path_factory) as stage:
        stage.serve(*(puppet(name, layers=live(name, fade=0)) for name in paces), inputs=list(map(port, paces)))

        def performer(name):
            return perform(stage, lambda number: vseeface(pose, paces[name] * number / RATE, {"count": number / 1e4}),
                           name)

        def lag_of(name):
            sent = senders[name].number
            return sent - 1e4 * curves_of(clients[name].frame_from(stage.tick_in(0) + 1)).get("count", 0)

        senders = {name: performer(name) for name in paces}
        wait_until(lambda: all(sender.number > 2 * RATE for sender in senders.values()), "two seconds of frames")
        clients = {name: stage.watch(characters=[name]) for name in paces}
        looks = [{name: lag_of(name) for name in paces} for _ in range(5)]
        return {name: min(look[name] for look in looks) for name in paces}


@pytest.mark.parametrize("clock", ["slow", "fast", "stopped"])
def test_a_figure_keeps_up_with_a_sender_whose_clock_is_wrong(lags, clock):
    assert lags[clock] < RATE / 4


def silence(_):
    return []


class TestTakeover:
    def test_a_performer_takes_over_a_walk_and_hands_it_back_with_no_pop(self, stage):
        stage.serve(puppet(plays="walk", x=1, z=2, yaw=50, layers=[{"name": "live", "input": "suit"}]), inputs=[port()])
        client, listener = stage.watch(), stage.listen()
        frames = client.frames(10)
        # The performer stands elsewhere, and turns left by a quarter.
        poses = [performed(DANCE, x=4, z=-3, yaw=140 + 45 * (1 - np.cos(angle))) for angle in np.linspace(0, np.pi, 45)]
        sender = perform(stage, lambda number: slime_vr(poses[0], number / RATE))
        frames += frames_until_posed(client, DANCE, 50)
        taken = frames[-1]
        arrived = listener.event("input.changed", input="suit", state="live")["tick"]
        assert Motion.of(*frames).pop() < POP
        # A walk of 1.3 m/s comes to a stop within the fade.
        place = Motion.of(next(frame for frame in frames if frame.tick >= arrived))["Hips"][0]
        assert length(Motion.of(taken)["Hips"][0] - place) < 0.65

        first = sender.number
        sender.datagrams = lambda number: slime_vr(poses[min(number - first, 44)], number / RATE)
        frames = frames_until_posed(client, DANCE, 140, 0.5)[-1:]
        left = frames[0]
        assert (left.playhead, left.passIndex) == (taken.playhead, taken.passIndex)

        sender.datagrams = silence
        lost = listener.event("input.changed", input="suit", state="lost")["tick"]
        frames += client.frames_to(lost + 45)
        shown = Motion.of(*frames)
        assert shown.pop() < POP and len({frame.jumpCount for frame in frames}) == 1
        assert listed(stage)["state"] == "lost"
        walked = frames[-1].playhead + frames[-1].passIndex - left.playhead - left.passIndex
        assert 0 < walked <= (frames[-1].tick - lost + 2) / RATE
        leftwards, _, forwards = yawed(-140).apply(shown["Hips"][-1] - shown["Hips"][0])
        # The walk gathers its speed over the fade of 0.6 s, which costs it half of that time.
        assert abs(leftwards) < 0.15 and forwards == pytest.approx(1.3 * (walked - 0.3), abs=0.15)

    def test_a_performer_who_comes_back_elsewhere_during_the_fade_out_makes_no_pop(self, stage):
        stage.serve(puppet(layers=live(fade=0.5)), inputs=[port()])
        client, listener = stage.watch(), stage.listen()
        here, there = performed(DANCE), performed(DANCE, x=2, yaw=120)
        sender = perform(stage, lambda number: slime_vr(here, number / RATE))
        frames = frames_until_posed(client, DANCE)
        sender.datagrams, last_tick = silence, stage.tick_in(0)
        lost = listener.event("input.changed", state="lost")["tick"]
        assert lost - last_tick < RATE
        frames += client.frames_to(lost + 8)
        sender.datagrams = lambda number: slime_vr(there, number / RATE)
        frames += client.frames_to(listener.event("input.changed", state="live")["tick"] + 30)
        shown = Motion.of(*frames, *frames_until_posed(client, DANCE))
        assert shown.pop() < POP and length(shown["Hips"][:, ::2]).max() < 0.05

    def test_a_performer_moves_a_character_in_a_paused_show_and_after_a_seek(self, stage):
        stage.serve(puppet(plays="glide", layers=live(mask="upper_body")), inputs=[port()], show={"autoplay": False})
        client, pose = stage.watch(), performed(SALUTE)
        perform(stage, lambda number: slime_vr(pose, number / RATE))
        assert frames_until_posed(client, SALUTE)[-1].showTime == 0
        stage.frame_after(client, "show.seek", time=2)
        frame = frames_until_posed(client, SALUTE)[-1]
        assert frame.showTime == 2 and Motion.of(frame)["Hips"][0, 2] == pytest.approx(0.6, abs=1e-4)

    def test_a_layer_is_given_a_performer_who_is_already_live(self, stage):
        stage.serve(puppet(autoplay=False, yaw=-70), inputs=[port()])
        client, pose = stage.watch(), performed(DANCE, x=3, yaw=10)
        perform(stage, lambda number: slime_vr(pose, number / RATE))
        wait_until(lambda: listed(stage)["state"] == "live", "the performer")
        frames = client.frames(3)
        stage.control.call("layer.set", layer="live", input="suit")
        frames += frames_until_posed(client, DANCE, -70)
        assert contains(stage.control.character()["layers"], [{"name": "live", "input": "suit", "mask": "body"}])
        stage.control.call("layer.remove", layer="live")
        assert Motion.of(*frames, *frames_until_posed(client, STANDING, -70, 0.1)).pop() < POP


@pytest.fixture(scope="module")
def takes(tmp_path_factory):
    """Three characters are recorded as one performer arrives, moves and talks. Gives the stage, and by each file's
    name the frames that were sent and their rows in it."""
    files = {"ada": "take.bvh", "bo": "avatar.glb", "cy": "plain.glb"}
    rigs = {"ada": "walk", "bo": "vrm_1", "cy": "walk"}
    with shared_stage(tmp_path_factory) as stage:
        add_faces(stage)
        stage.serve(*(puppet(name, "walk", rig=rig, layers=live()) for name, rig in rigs.items()),
                    inputs=[port()], recordings_dir="clips/takes")
        client = stage.watch()
        starts = {name: stage.control.call("record.start", character=name, name=file)["tick"]
                  for name, file in files.items()}
        frames = client.frames_to(max(starts.values()) + 5)
        sender = perform(stage, lambda number: vseeface(
            performed(DANCE | {"LeftArm": (0, 0, 40 * math.sin(number / 9))}, z=number / 200), number / RATE,
            {"Joy": number % 50 / 50}))
        frames += client.frames_until(lambda frame: sender.number > 40 and curves_of(frame).get("happy"))
        frames += client.frames(3)
        ends = {name: stage.control.call("record.stop", character=name)["tick"] for name in files}
        sender.close()
        client.close()
        sent = {name: [frame for frame in frames if frame.description.name.decode() == name
                       and starts[name] <= frame.tick < ends[name]] for name in files}
        yield stage, {file: (sent[name], [frame.tick - starts[name] for frame in sent[name]])
                      for name, file in files.items()}


class TestRecording:
    def test_a_bvh_file_holds_what_was_sent(self, takes):
        stage, sent = takes
        frames, rows = sent["take.bvh"]
        recorded, shown = Motion.read(stage.folder / "clips/takes/take.bvh"), Motion.of(*frames)
        assert np.ptp(shown["LeftHand"][:, 1]) > 0.3
        assert_near(recorded.positions[rows], shown.positions)
        assert_near(recorded.rotations[rows], shown.rotations)

    @pytest.mark.parametrize("file", ["avatar.glb", "plain.glb"])
    def test_a_glb_file_holds_what_was_sent_with_its_curves(self, takes, file):
        stage, sent = takes
        frames, rows = sent[file]
        model, shown = Gltf.read(stage.folder / "clips/takes" / file), Motion.of(*frames)
        paths = model.positions(model.times[rows])
        for joint in shown.names:
            assert_near(paths[joint], shown[joint])
        smile = [curves_of(frame).get("happy", 0) for frame in frames]
        assert max(smile) > 0.1
        assert_near(model.curves(model.times[rows]).get("happy", 0), smile)

    @pytest.mark.parametrize("file", ["take.bvh", "avatar.glb"])
    def test_it_plays_from_the_library(self, takes, file):
        stage, sent = takes
        clip = "takes/" + file.partition(".")[0]
        wait_until(lambda: clip in [one["name"] for one in stage.control.call("clip.list")["clips"]], "the clip")
        stage.control.call("character.create", character=file, playlist={"clip": clip}, autoplay=False)
        client = stage.watch(characters=[file])
        for frame, row in list(zip(*sent[file]))[-2::-15]:
            played = stage.frame_after(client, "transport.seek", character=file, time=row / RATE)
            shown, again = Motion.of(frame), Motion.of(played)
            assert max(length(again[joint] - shown[joint])[0] for joint in shown.names) < 1e-3
            if file.endswith(".glb"):
                assert curves_of(played) == pytest.approx(curves_of(frame), abs=1e-4)


class TestSettings:
    def test_only_listed_senders_are_heard(self, stage):
        stage.serve(puppet(layers=live()), inputs=[port(allow=["127.0.0.2"])])
        client, dance, salute = stage.watch(), performed(DANCE), performed(SALUTE)
        stranger = perform(stage, lambda number: slime_vr(dance, number / RATE))
        frames = client.frames_until(lambda _: stranger.number > 12)
        assert max(map(limb_error(STANDING), frames)) < 0.01
        assert contains(listed(stage), {"state": "waiting", "frames": 0})
        perform(stage, lambda number: slime_vr(salute, number / RATE), source="127.0.0.2")
        frames_until_posed(client, SALUTE)
        assert listed(stage)["sender"].startswith("127.0.0.2")

    @pytest.mark.parametrize("inputs, fault", [
        ([port(host="0.0.0.0")], r"inputs\[0\].*allow"),
        ([port(allow=["desk"])], r"inputs\[0\]\.allow"),
        ([port(type="kinect")], r"inputs\[0\]\.type"),
        ([port(subject="bo")], r"inputs\[0\]\.subject"),
        ([port(), port()], r"inputs\[1\]"),
        ([port(), *(port(str(number)) for number in range(64))], "inputs.*64"),
        ([port("glove")], r"characters\[0\]\.layers\[0\]\.input.*suit"),
    ], ids=["open", "allow", "type", "subject", "twice", "many", "unknown"])
    def test_check_names_what_is_wrong(self, stage, inputs, fault):
        stage.write(puppet(layers=live()), inputs=inputs)
        assert re.search(fault, run("mocapd", "--config", stage.path, "--check", status=1).stderr)

    def test_check_and_render_open_no_port_and_a_render_warns_of_the_silence(self, stage):
        stage.serve(inputs=[port()])
        stage.write(puppet(layers=live()), inputs=[port(port=address_of(stage)[1])])
        run("mocapd", "--config", stage.path, "--check")
        log = run("mocapd", "render", "--config", stage.path, stage.folder / "out.bvh").stderr
        assert re.search("warning.*suit", log)
        shown, stand = (Motion.read(stage.folder / name).during(0, 1) for name in ("out.bvh", "clips/stand.bvh"))
        assert_same(shown, stand, 1e-5)

    def test_inputs_are_exported_and_a_change_to_them_waits_for_a_restart(self, stage):
        inputs = [port(type="stream", subject="bo", allow=["127.0.0.2"])]
        stage.serve(puppet(layers=live()), inputs=inputs)
        exported = stage.control.call("stage.export")["stage"]
        assert contains(exported, {"inputs": inputs, "characters": [{"layers": live()}]})
        stage.write(puppet(layers=live()), inputs=[*inputs, port("glove")])
        stage.server.process.send_signal(signal.SIGHUP)
        stage.server.wait_for_log("warning.*inputs.*restart")
        assert contains(stage.control.call("input.list")["inputs"], [{"name": "suit"}])

    def test_one_line_makes_an_avatar_that_idles_whenever_its_performer_is_away(self, stage):
        receiver, pose = stage.keep(Receiver()), performed(LEFT_ARM_UP)
        stage.start("play", stage.folder / "clips/stand.bvh", "--vmc-in", "127.0.0.1:0",
                    "--vmc", address_text(receiver.socket.getsockname()), "--rate", 20, *FREE_PORTS)
        assert contains(stage.control.status()["characters"], [{"layers": [{"name": "live", "input": "vmc"}]}])

        def wait_for_arm(degrees):
            def is_there():
                bones = rebuilt(receiver.frame()[1])
                arm = bones["LeftLowerArm"][0] - bones["LeftUpperArm"][0]
                return abs(np.degrees(np.arcsin(arm[1] / length(arm))) - degrees) < 3
            wait_until(is_there, f"an arm at {degrees} degrees")

        wait_for_arm(-75)
        sender = perform(stage, lambda number: vseeface(pose, number / RATE), "vmc")
        wait_for_arm(40)
        sender.close()
        wait_for_arm(-75)
        assert listed(stage, "vmc")["state"] == "lost"
