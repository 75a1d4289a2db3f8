"""The `osc` output, decoded by liblo."""
import liblo
import pytest

import clips
from poses import assert_near, names_of, origin_of, rows_of
from programs import TIMEOUT, run
from stages import character, cut
from vrm_figures import body, expression_weight, vrm, vrma

ADA = character(cut("east"), autoplay=False)


class Receiver:
    def __init__(self):
        self._server, self._messages = liblo.Server(), []
        self._server.add_method(None, None, lambda path, values, tags: self._messages.append((path, tags, values)))
        self.output = {"type": "osc", "port": self._server.port}

    def close(self):
        self._server.free()

    def frame(self):
        """One character's values by address, up to and with its tick."""
        while not self._messages or not self._messages[-1][0].endswith("/tick"):
            assert self._server.recv(1000 * TIMEOUT)
        messages, self._messages = self._messages, []
        assert {tags.strip("f") for _, tags, _ in messages[:-1]} == {""} and messages[-1][1] == "i"
        return {path: values for path, _, values in messages}


@pytest.fixture
def receiver(stage):
    return stage.keep(Receiver())


def test_each_joint_has_an_address_and_its_segment_in_the_world(stage, receiver):
    stage.serve(ADA, outputs=[receiver.output])
    frame = receiver.frame()
    *joints, tick = frame
    assert (joints, tick) == ([f"/mocapd/ada/joint/{name}" for name in ("Base", "Boom", "Hook")], "/mocapd/ada/tick")
    assert_near([frame[joint][:3] for joint in joints], clips.crane_pose(5, 7, 90, -30))
    assert_near(frame["/mocapd/ada/joint/Base"][3:6], [0, 90, 0], 1e-3)


@pytest.mark.parametrize("keys, options", [
    ({}, {"format": "Segments"}),
    ({"format": "world", "axes": "unreal", "units": "cm"},
     {"format": "World", "axes": "Unreal", "metresPerUnit": 0.01})])
def test_a_capture_far_from_the_origin_is_that_of_the_stream(stage, receiver, real_clips, keys, options):
    stage.serve(character({"clip": "01_01", "in": 4}, autoplay=False, place={"x": 900, "z": -700, "yaw": 50}),
                library={"folders": [str(real_clips)]}, outputs=[receiver.output | keys])
    sent, frame = receiver.frame(), stage.watch(**options).next_of("Frame")
    expected = rows_of(frame)
    expected[:, :3] += origin_of(frame)
    assert_near([sent[f"/mocapd/ada/joint/{name}"] for name in names_of(frame.description)], expected,
                1e-4 / options.get("metresPerUnit", 1))


def test_a_name_stays_one_part_of_an_address_however_odd_or_long(stage, receiver):
    name, joint = "é" * 127, "rig:left hook/*" + "ü" * 120
    stage.add_clip("odd.bvh", clips.EAST.replace("Hook", joint))
    stage.serve(ADA, character(cut("odd"), name=name),
                outputs=[receiver.output | {"prefix": "/hall/1", "characters": [name], "joints": [joint],
                                            "rate_divisor": 4}])
    start, frame = "/hall/1/" + "%C3%A9" * 127, receiver.frame()
    assert list(frame) == [start + "/joint/rig:left%20hook%2F%2A" + "%C3%BC" * 120, start + "/tick"]
    assert frame[start + "/tick"][0] % 4 == 0


def test_curves_go_by_their_own_names(stage, receiver):
    (stage.folder / "clips/avatar.vrm").write_bytes(vrm(body()).glb())
    (stage.folder / "clips/dance.vrma").write_bytes(vrma(body(), [0, 0.5, 1]).glb())
    stage.serve(character(cut("dance", 0.5), rig="avatar", autoplay=False), outputs=[receiver.output])
    assert receiver.frame()["/mocapd/ada/curve/happy"] == [pytest.approx(expression_weight("happy", 0.5), abs=1e-5)]


@pytest.mark.parametrize("keys, path", [({"prefix": "mocapd"}, "prefix"), ({"prefix": "/a/"}, "prefix"),
                                        ({"prefix": "/a b"}, "prefix"), ({"format": "local"}, "format"),
                                        ({"axes": "unity"}, "axes"), ({"port": None}, "port")], ids=str)
def test_settings_that_cannot_work_are_refused(stage, receiver, keys, path):
    stage.write(ADA, outputs=[receiver.output | keys])
    assert f"outputs[0].{path}" in run("mocapd", "--config", stage.path, "--check", status=1).stderr
