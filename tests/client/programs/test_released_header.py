"""A C program that was built with the released header, against today's library and one whose structs have grown."""
import json
import struct

import pytest

import plain
import wire
from composed import DESCRIPTION, FRAME
from mock_stream import MockTcpStream
from programs import BIN, TIMEOUT, Process, address_text, run
from session_messages import TEMPLATES

TODAY, GROWN = (BIN.parent / "tests/bin" / name for name in ("released_program", "released_program_grown"))

# Sizes in bytes, from the released header's fields.
UP_TO_TOKEN = struct.calcsize("NP3iIdPNPNP")
RELEASED = struct.calcsize("NP3iIdPNPNPPNIH??PN8P")
OWN = 0  # The program takes the size from its header.


@pytest.fixture(scope="module", autouse=True)
def generated_code(tmp_path_factory):
    wire.generate(tmp_path_factory.mktemp("generated"))


@pytest.mark.parametrize("program, size, last_byte, rate_divisor", [
    pytest.param(TODAY, OWN, 0, 3, id="the released options"),
    pytest.param(GROWN, OWN, 0, 3, id="the released options in a later library"),
    pytest.param(TODAY, UP_TO_TOKEN, 0, 1, id="fewer options get defaults"),
    pytest.param(TODAY, RELEASED + 1024, 0, 3, id="unknown options that are zero"),
    pytest.param(GROWN, RELEASED + 32, 1, 3, id="the later library knows its later options")])
def test_options_reach_the_server_and_a_frame_the_program(program, size, last_byte, rate_divisor):
    options = {"options": TEMPLATES["Welcome"]["options"] | {"rate_divisor": rate_divisor}}
    # The released header has no curves, and its programs must not be troubled by them.
    frame, rig = TEMPLATES["Frame"] | {"curves": [0.5]}, TEMPLATES["Description"] | options | {"curves": ["smile"]}
    with MockTcpStream() as server, Process(program, address_text(server.address), size, last_byte) as client:
        request, = plain.read([server.accept()])
        assert (request["characters"], request["token"]) == (["ada"], "sesame")
        assert not plain.differences(request["options"], {"format": "Local", "axes": "Blender",
                                                          "rate_divisor": rate_divisor}, 0)
        server.send(map(plain.write, [TEMPLATES["Welcome"] | options, rig, frame]))
        assert client.process.wait(TIMEOUT) == 0
        printed = json.loads(client.output)

    joints = [{"name": joint["name"], "parent": joint["parent"], "position": position, "rotation": rotation}
              for joint, position, rotation in zip(rig["joints"], frame["world_positions"], frame["world_rotations"])]
    expected = {key: FRAME[key] for key in ("run_id", "view", "tick", "time_ns", "playhead", "item")}
    expected |= {"name": DESCRIPTION["name"], "value_count": 7 * len(joints), "joints": joints}
    assert not plain.differences(printed, expected, 2e-4)


@pytest.mark.parametrize("size, last_byte, complaint", [
    pytest.param(RELEASED + 1024, 1, "needs a later version of the library", id="an unknown option that is set"),
    pytest.param(struct.calcsize("P"), 0, "sizeof(MocapdOptions)", id="the size of a pointer"),
    pytest.param(UP_TO_TOKEN - 1, 0, "sizeof(MocapdOptions)", id="a size within a field")])
def test_options_that_cannot_be_met_are_refused(size, last_byte, complaint):
    with MockTcpStream() as server:
        assert complaint in run(TODAY, address_text(server.address), size, last_byte, status=1).stderr
