"""Curves on the stage: at seams and live changes, mirrored, on other rigs, and on the stream."""
import json
import subprocess

import numpy as np
import pytest

from figures import add_face, avatar, gltf_tube
from gltf import Gltf
from poses import FORMATS, assert_near
from programs import ROOT, run
from stages import LIVE_BLEND, character, cut
from stream_client import TcpClient
from web_client import fetch

RATE = 60
KEYS = np.arange(21) / 10
CLIPS = {
    "rising": {"smile": KEYS / 2, "blinkLeft": 1 - KEYS / 2, "blinkRight": np.full(21, 0.25)},
    # Its smile goes up to 1 as it starts, so a gap that is added to that would overshoot.
    "cycle": {"smile": np.minimum(np.sin(KEYS * np.pi / 2) * 4, 1), "blinkLeft": 0.5 + np.sin(KEYS * np.pi) / 2,
              "blinkRight": np.ones(21)},
    "other": {"frown": KEYS / 2, "blinkLeft": np.full(21, 0.75)},
}
NAMES = list(CLIPS["rising"])
GENTLE = 0.12  # The most that a curve may change in a tick. The steepest of the clips takes 0.105.


def add_clip(stage, name, curves, make=avatar, rest=None):
    model = add_face(make(), curves, KEYS)
    model.json["meshes"][-1] |= {"weights": rest} if rest else {}
    (stage.folder / f"clips/{name}.glb").write_bytes(model.glb())


@pytest.fixture(autouse=True)
def clips_with_curves(stage):
    for name, curves in CLIPS.items():
        add_clip(stage, name, curves)


def keyed(clip, times):
    """time, curve"""
    return np.transpose([np.interp(times, KEYS, weights) for weights in CLIPS[clip].values()])


def rendered(stage, ada, *options, names=NAMES):
    """tick, curve"""
    run("mocapd", "render", "--config", stage.write(ada), stage.folder / "show.glb", *options)
    model = Gltf.read(stage.folder / "show.glb")
    curves = model.curves(model.times)
    return np.transpose([curves[name] for name in names])


def curves_of(frame):
    return dict(zip(map(bytes.decode, frame.description.curves), frame.curves, strict=True))


def assert_smooth(curves):
    assert abs(np.diff(curves, axis=0)).max() < GENTLE
    assert 0 <= np.min(curves) and np.max(curves) <= 1


@pytest.mark.parametrize("blend", [None, "crossfade"], ids=["default", "crossfade"])
@pytest.mark.parametrize("make", [avatar, gltf_tube])
def test_a_seam_has_no_step_and_leaves_the_rest_alone(stage, blend, make):
    for name, curves in CLIPS.items():
        add_clip(stage, name, curves, make)
    curves = rendered(stage, character(cut("rising"), cut("cycle", blend=blend), cut("rising", blend=blend)))
    assert_smooth(curves)
    middle = np.arange(31, 90)
    for start, clip in ((0, "rising"), (120, "cycle"), (240, "rising")):
        assert_near(curves[start + middle], keyed(clip, middle / RATE))


@pytest.mark.parametrize("ada", [character({"clip": "rising"}, loop=True), character({"clip": "rising", "repeat": 3}),
                                 character({"clip": "rising", "hold": 0.5}, {"clip": "cycle"}, loop=True)],
                         ids=["loop", "repeat", "hold"])
def test_a_cut_that_plays_again_has_no_step(stage, ada):
    assert_smooth(rendered(stage, ada, "--seconds", 5))


def test_a_hard_cut_steps(stage):
    times = np.arange(60) / RATE
    assert_near(rendered(stage, character(cut("rising", 1, 2), cut("cycle", 0, 2, speed=2))),
                [*keyed("rising", 1 + times), *keyed("cycle", 2 * times)])


def test_an_exact_cycle_is_unchanged(stage):
    curves = rendered(stage, character({"clip": "cycle"}, loop=True), "--seconds", 5)
    assert_near(curves, keyed("cycle", np.arange(len(curves)) / RATE % 2))


@pytest.mark.parametrize("target", [{"item": "next"}, {"clip": "cycle", "out": 1}], ids=["item", "clip"])
def test_a_live_cut_has_no_step(stage, target):
    stage.serve(character(cut("rising"), cut("cycle", label="next"), autoplay=False))
    client = stage.watch()
    frames = [stage.frame_at(client, 1.9), stage.frame_after(client, "transport.cut", **target)]
    assert_near(frames[1].curves, keyed("rising", 1.9))
    frames += [stage.frame_after(client, "transport.step", ticks=1) for _ in range(round(LIVE_BLEND * RATE) + 1)]
    assert_smooth([frame.curves for frame in frames])
    assert_near(frames[-1].curves, keyed("cycle", LIVE_BLEND + 1 / RATE))


def test_a_change_that_comes_during_a_blend_has_no_step(stage):
    stage.serve(character(cut("rising"), cut("cycle", label="next"), autoplay=False))
    client = stage.watch()
    frames = [stage.frame_at(client, 1.9)]
    for method, params in (("transport.cut", {"item": "next"}), ("playlist.set", {"items": [cut("other")]}),
                           ("transport.cut", {"clip": "rising", "mirror": True})):
        frames.append(stage.frame_after(client, method, **params))
        frames += [stage.frame_after(client, "transport.step", ticks=1) for _ in range(10)]
    assert_smooth([frame.curves for frame in frames])


@pytest.mark.parametrize("rig", ["face", "wider"])
def test_a_mirror_swaps_left_and_right(stage, rig):
    pairs = [("blinkLeft", "blinkRight"), ("Brow_L", "Brow_R"), ("cheek.L", "cheek.R"), ("LeftEar", "RightEar"),
             ("mouthSmileLeft", "mouthSmileRight"), ("lookLeft", "lookRight"), ("Fcl_EYE_Joy_L", "Fcl_EYE_Joy_R")]
    names, singles = [name for pair in pairs for name in pair], ["jawOpen", "Bright", "viseme_L"]
    weights = {name: np.full(21, number / 20) for number, name in enumerate(names + singles)}
    add_clip(stage, "face", weights)
    add_clip(stage, "wider", {"extra": KEYS / 2} | dict(reversed(weights.items())))
    found = rendered(stage, character(cut("face", mirror=True), rig=rig), names=list(weights))
    assert_near(found[30], [weights[name][0] for name in [name for pair in pairs for name in pair[::-1]] + singles])


def test_a_curve_that_a_clip_lacks_is_at_rest(stage, real_clips):
    add_clip(stage, "rig", CLIPS["rising"], rest=[0.5, 0.125, 0])
    (stage.folder / "clips/capture.bvh").write_bytes((real_clips / "01_01.bvh").read_bytes())
    curves = rendered(stage, character(cut("other"), {"clip": "capture", "in": 1, "out": 3}, rig="rig"))
    assert_near(curves[[30, 210]], [[0.5, 0.75, 0], [0.5, 0.125, 0]])
    assert_smooth(curves)


def test_curves_that_the_rig_lacks_get_a_warning(stage):
    def warnings(clip):
        log = run("mocapd", "--config", stage.write(character(cut(clip), rig="rising")), "--check").stderr
        return [line for line in log.splitlines() if "warning" in line]

    warning, = warnings("other")
    assert "frown" in warning and "blinkLeft" not in warning and not warnings("cycle")


@pytest.mark.parametrize("pose", ["t_pose", "rest"])
def test_a_held_pose_has_its_curves_at_rest(stage, pose):
    add_clip(stage, "rig", CLIPS["rising"], rest=[0.5, 0.125, 0])
    stage.serve(character(cut("cycle"), rig="rig"))
    assert_near(stage.frame_after(stage.watch(), "transport.pose", pose=pose).curves, [0.5, 0.125, 0])


def test_the_stream_has_the_rendered_values_under_every_option(stage, transport):
    ada = character(cut("rising"), {"clip": "cycle"}, autoplay=False)
    expected = rendered(stage, ada)
    stage.serve(ada)
    clients = [*(stage.watch(format, transport=transport) for format in FORMATS),
               stage.watch("Local", transport=transport, packedRotations=True, axes="Unity", metresPerUnit=0.01),
               stage.watch(transport=transport, joints=["Head"])]
    for tick in (20, 115, 126):
        landed = stage.control.call("transport.seek", time=tick / RATE)["tick"]
        for client in clients:
            assert curves_of(client.frame_from(landed)) == pytest.approx(dict(zip(NAMES, expected[tick])), abs=1e-5)


def test_a_frame_of_many_curves_comes_in_fragments(stage):
    weights = {f"shape{number}": np.full(21, number / 400) for number in range(400)}
    add_clip(stage, "many", weights)
    stage.serve(character(cut("many")))
    client = stage.watch(transport="udp")
    assert curves_of(client.next_of("Frame")) == pytest.approx({name: row[0] for name, row in weights.items()})
    assert max(client.datagram_sizes) <= 1200


def test_the_model_and_the_download_have_the_curves_of_the_stream(stage):
    stage.serve(character(cut("rising")), character(cut("north"), name="bo"))
    model, download = (Gltf(fetch(stage.server.web, f"/api/{query}").body)
                       for query in ("model?character=ada", "render?character=ada&format=glb"))
    assert list(model.curves()) == list(curves_of(stage.watch(characters=["ada"]).next_of("Frame"))) == NAMES
    assert_near(np.transpose(list(download.curves(KEYS[:-1]).values())), keyed("rising", KEYS[:-1]))
    frame = stage.watch(characters=["bo"]).next_of("Frame")
    assert frame.curves is None and frame.description.curves is None


class KeepingClient(TcpClient):
    """Keeps the bytes of the latest message."""

    def _read(self, count):
        data = super()._read(count)
        self.latest = data if count == 4 else self.latest + data
        return data


def test_a_client_of_the_released_schema_still_decodes(stage):
    stage.serve(character(cut("rising")))
    client = stage.keep(KeepingClient(stage.server.stream))
    client.subscribe()

    def by_old_schema(kind):
        message = client.next_of(kind)
        assert len(message.curves) == len(NAMES)
        (stage.folder / "message.bin").write_bytes(client.latest)
        subprocess.run(["flatc", "--json", "--strict-json", "--size-prefixed", ROOT / "tests/wire/frozen.fbs", "--",
                        "message.bin"], cwd=stage.folder, check=True)
        return message, json.loads((stage.folder / "message.json").read_text())["body"]

    description, old = by_old_schema("Description")
    assert [joint["name"].encode() for joint in old["joints"]] == [joint.name for joint in description.joints]
    frame, old = by_old_schema("Frame")
    assert_near(old["values"], frame.values)
