"""The curves of a live performer's face, and how they are matched to a rig's."""
import math
import struct

import pytest

from motions import RATE, Motion, assert_same, frames_until_steady
from performers import PACKETS, add_faces, curves_of, listed, live, needs_packets, perform, performed, port
from programs import wait_until
from puppets import STANDING, add_clips, puppet, shared_stage
from senders import ARKIT, live_link_face, vmc_curves, vseeface, xr_animator
from vmc_receiver import Receiver

FACE = {name: (number + 1) / 64 for number, name in enumerate(ARKIT)}
IN_VRM_0 = {"Joy": 0.1, "Angry": 0.15, "Sorrow": 0.2, "Fun": 0.25, "A": 0.3, "I": 0.35, "U": 0.4, "E": 0.45, "O": 0.5,
            "Blink_L": 0.55, "Blink_R": 0.6, "Smirk": 0.65}
IN_VRM_1 = dict(zip(["happy", "angry", "sad", "relaxed", "aa", "ih", "ou", "ee", "oh", "blinkLeft", "blinkRight",
                     "Smirk"], IN_VRM_0.values(), strict=True))


def frame_with_curves(client, expected):
    def error_of(frame):
        shown = curves_of(frame)
        return max(abs(shown.get(name, math.inf) - value) for name, value in expected.items())
    return frames_until_steady(client, error_of, 1e-5)[-1]


def output_to(receiver, **keys):
    return {"type": "vmc", "port": receiver.socket.getsockname()[1], "rate": 15} | keys


@pytest.fixture
def stage(stage):
    return add_clips(stage)


@pytest.fixture(scope="module")
def faces(tmp_path_factory):
    """The curves of each rig under each of four senders, by both names."""
    pose, rigs = performed(STANDING), ("stand", "vrm_0", "vrm_1", "old_names", "arkit")
    senders = {"vrm_0": ("vmc", lambda number: vseeface(pose, number / RATE, IN_VRM_0)),
               "vrm_1": ("vmc", lambda _: xr_animator(pose, IN_VRM_1)),
               "shouted": ("vmc", lambda _: xr_animator(pose, {"JOY": 0.1, "blink_l": 0.55, "JAWOPEN": 0.75})),
               "phone": ("live_link_face", lambda number: [live_link_face(FACE, number)])}
    with shared_stage(tmp_path_factory) as stage:
        add_faces(stage)
        stage.serve(*(puppet(f"{rig} {name}", rig=rig, layers=live(name, mask="face", fade=0))
                      for rig in rigs for name in senders),
                    inputs=[port(name, type) for name, (type, _) in senders.items()])
        for name, (_, datagrams) in senders.items():
            perform(stage, datagrams, name)
        wait_until(lambda: all(listed(stage, name)["frames"] > 5 for name in senders), "the performers")

        def curves_under(name):
            """They are of one tick, on which the rig that had none shows that the performer is there."""
            client, by_tick = stage.watch(characters=[f"{rig} {name}" for rig in rigs]), {}

            def is_complete(frame):
                found = by_tick.setdefault(frame.tick, {})
                found[tuple(frame.description.name.decode().split())] = curves_of(frame)
                return len(found) == len(rigs) and any(found["stand", name].values())
            return by_tick[client.frames_until(is_complete)[-1].tick]

        return {key: curves for name in senders for key, curves in curves_under(name).items()}


class TestCurves:
    @pytest.mark.parametrize("sender, expected", [("vrm_0", IN_VRM_1), ("vrm_1", IN_VRM_1), ("phone", FACE)],
                             ids=["vrm_0", "vrm_1", "phone"])
    def test_a_rig_with_none_gains_the_performers(self, faces, sender, expected):
        assert faces["stand", sender] == pytest.approx(expected)

    @pytest.mark.parametrize("sender", ["vrm_0", "vrm_1", "shouted"])
    def test_vrm_names_of_either_version_are_matched_to_the_avatars(self, faces, sender):
        expected = {"happy": 0.1, "blinkLeft": 0.55, "Smirk": 0 if sender == "shouted" else 0.65, "mouth": 0, "lids": 0}
        assert faces["vrm_0", sender] == faces["vrm_1", sender] == pytest.approx(expected)
        assert faces["old_names", sender] == pytest.approx({"Joy": 0.1, "Blink_L": 0.55})

    def test_arkit_names_are_matched_to_the_avatars_in_any_case(self, faces):
        assert faces["arkit", "phone"] == {"JawOpen": FACE["jawOpen"], "eyeBlinkLeft": FACE["eyeBlinkLeft"], "ears": 0}
        assert faces["arkit", "shouted"]["JawOpen"] == 0.75

    def test_a_phone_blinks_an_avatar_that_has_only_vrm_expressions(self, faces):
        assert faces["vrm_1", "phone"]["blinkLeft"] == FACE["eyeBlinkLeft"]

    @pytest.mark.parametrize("type, sent, expected", [("vmc", IN_VRM_1, IN_VRM_0), ("live_link_face", FACE, FACE)],
                             ids=["vmc", "live_link_face"])
    def test_they_come_in_a_new_description_and_go_out_over_vmc(self, stage, type, sent, expected):
        receiver, pose = stage.keep(Receiver()), performed(STANDING)
        stage.serve(puppet(layers=live()), inputs=[port(type=type)], outputs=[output_to(receiver)])
        client = stage.watch()
        before, = client.frames(1)
        perform(stage, lambda number: xr_animator(pose, sent) if type == "vmc" else [live_link_face(sent, number)])

        def has_them():
            receiver.frame()
            return dict(values for _, _, values in receiver.blends[:-1]) == pytest.approx(expected)
        wait_until(has_them, "the curves")
        after = frame_with_curves(client, sent)
        assert not curves_of(before) and after.description.revision > before.description.revision
        assert_same(Motion.of(after), Motion.of(before), 0.01 if type == "vmc" else 1e-6)

    def test_values_wait_for_apply_and_a_bad_one_is_never_shown(self, stage):
        add_faces(stage)
        stage.serve(puppet(rig="vrm_1", layers=live()), inputs=[port()])
        client, pose = stage.watch(), performed(STANDING)
        sender = perform(stage, lambda number: vseeface(pose, number / RATE, {"Joy": 0.5}))
        frame_with_curves(client, {"happy": 0.5})
        for messages in vmc_curves({"Joy": math.nan, "Blink_L": math.inf}), vmc_curves({"Joy": 1})[:-1]:
            sender.datagrams = lambda number, messages=messages: messages + vseeface(pose, number / RATE)
            first = sender.number
            for frame in client.frames_until(lambda _: sender.number > first + 12):
                assert 0 <= curves_of(frame)["happy"] <= 0.5 and curves_of(frame)["blinkLeft"] == 0

    def test_a_subject_picks_a_face_and_a_phone_that_sees_none_is_lost(self, stage):
        stage.serve(puppet(plays="glide", layers=live()), inputs=[port(type="live_link_face", subject="bo")])
        client = stage.watch()
        sender = perform(stage, lambda number: [live_link_face({"jawOpen": 1}, number, "ada"),
                                                live_link_face({"jawOpen": 0.25}, number, "bo")])
        first = frame_with_curves(client, {"jawOpen": 0.25})
        later, = client.frames(1)
        assert later.playhead != first.playhead  # A face takes nothing over.
        sender.datagrams = lambda number: [live_link_face(None, number, "bo")]
        frame_with_curves(client, {"jawOpen": 0})
        assert listed(stage)["state"] == "lost"

    @needs_packets
    def test_the_real_live_link_face_packets(self, stage):
        data, packets = (PACKETS / "live_link_face.bin").read_bytes(), []
        while data:
            size = 2 + int.from_bytes(data[:2], "little")
            packets, data = [*packets, data[2:size]], data[size:]
        stage.serve(puppet(layers=live()), inputs=[port(type="live_link_face")])
        client = stage.watch()
        # The phone loses the face in the last 30, and finds it again.
        perform(stage, lambda number: [packets[min(number - 30, -1)]])
        expected = dict(zip(ARKIT, struct.unpack(">61f", packets[-1][-4 * 61:])))
        assert list(curves_of(frame_with_curves(client, expected))) == ARKIT
        assert listed(stage)["refused"] == 0
