import re

import numpy as np
import pytest
from pytest import approx

from clips import ADDED, ARM, BOXING, JUMPS, MARKERS, TORSO


def test_json_describes_the_clip_and_its_joints(mocapd):
    report = mocapd.info(mocapd.file("arm.bvh", ARM))
    assert [report[key] for key in ("format", "frames", "rate", "duration", "channels")] == ["bvh", 3, 2, 1, 12]
    assert report["warnings"] == []
    assert [joint["parent"] for joint in report["joints"]] == [None, "Hips", "Chest"]
    head = report["joints"][2]
    assert head["channels"] == ["Yrotation", "Xrotation", "Zrotation"]
    assert (head["offset"], head["end_site"], head["bone"]) == ([0, 10, 0], [0, 5, 0], [0, 5, 0])
    assert head["box"] == {"low": approx([-0.6, 0, -0.6]), "high": approx([0.6, 5, 0.6])}


def test_text_has_the_tree_and_the_warnings(mocapd):
    text = mocapd("info", mocapd.file("arm.bvh", ARM.replace("Frames: 3", "Frames: 4")).name).stdout
    assert "3 at 2 Hz, from 0 to 1 s" in text
    assert "arm.bvh:22:1: the file claims 4 frames but has 3 whole rows" in text
    assert re.search(r"^    Head +rot YXZ +\S+ +0 5 0 +-0.6 0 -0.6 to 0.6 5 0.6$", text, re.M)


def test_text_leaves_out_noise_and_escapes_control_characters(mocapd):
    clip = mocapd.file("arm.bvh", ARM.replace(" 0 5 0", " -1.017e-05 5 0").replace("Head", "He\x1b[2Jad"))
    assert re.search(r"He\\x1b\[2Jad +rot YXZ +\S+ +0 5 0 ", mocapd("info", clip).stdout)


def test_real_clips_are_surveyed(mocapd):
    report = mocapd.info(JUMPS)
    detected = report["detected"]
    assert (report["rate"], report["humanoid"]["missing"]) == (120, [])
    assert [detected[key] for key in ("units", "units_from", "up", "leading_t_pose")] == [None, "scaled", "y", True]
    assert detected["height"] * detected["metres_per_unit"] == approx(1.7)
    assert mocapd.info(BOXING)["detected"]["units_from"] == "standard"


def test_each_detection_can_be_overridden(mocapd):
    report = mocapd.info(JUMPS, "--units", "cm", "--up", "-z", "--floor", "-3", "--leading-t-pose", "no",
                         "--clip-rate", "60", "--position-channels", "add")
    assert report["rate"] == 60
    expected = {"units": "cm", "units_from": "given", "up": "-z", "floor": -3, "moves_to_floor": True,
                "leading_t_pose": False, "position_channels": "add"}
    assert {key: report["detected"][key] for key in expected} == expected


def test_added_positions_are_detected(mocapd):
    assert "channels add to the offsets" in mocapd("info", mocapd.file("added.bvh", ADDED)).stdout


def test_ranges_tell_a_wrap_from_real_motion(mocapd):
    clip = mocapd.file("arm.bvh", ARM)
    ranges = mocapd.info(clip, "--ranges")["ranges"]
    assert [(joint["joint"], joint["unwrapped"], joint["raw"]) for joint in ranges["joints"]] == [
        ("Head", 70, 70), ("Chest", 40, 340), ("Hips", 0, 0)]
    assert ranges["widest_joint"]["raw"]["joint"] == "Chest"
    assert ranges["widest_channel"]["raw"] == {
        "joint": "Chest", "channel": "Zrotation", "min": -170, "max": 170, "raw": 340, "unwrapped": 40}
    text = mocapd("info", clip, "--ranges").stdout
    assert "Widest joint, unwrapped: Head, 70.0\nWidest channel, unwrapped: Head Yrotation, 60.0\n" in text


def test_ranges_leave_out_a_leading_t_pose(mocapd):
    rows = np.loadtxt(JUMPS.read_text().split("Frame Time:")[1].splitlines()[1:])
    for setting, first in ("yes", 1), ("no", 0):
        report = mocapd.info(JUMPS, "--ranges", "--leading-t-pose", setting)
        assert report["detected"]["first_frame"] == first
        columns = [(joint["name"], channel) for joint in report["joints"] for channel in joint["channels"]]
        for joint in report["ranges"]["joints"]:
            for channel in joint["channels"]:
                angles = rows[first:, columns.index((joint["joint"], channel["channel"]))]
                assert (channel["min"], channel["max"]) == approx((angles.min(), angles.max()), abs=1e-3)


def test_bva_shows_its_recovered_tree_and_its_own_ranges(mocapd):
    report = mocapd.info(mocapd.file("torso.bva", TORSO), "--ranges")
    assert [(joint["name"], joint["parent"]) for joint in report["joints"]] == [("Hips", None), ("Chest", "Hips")]
    assert (report["detected"]["units"], report["detected"]["units_from"]) == ("in", "file")
    assert [(joint["joint"], joint["raw"]) for joint in report["ranges"]["joints"]] == [("Hips", 90), ("Chest", 60)]
    assert "3 of the 4 segments are fixed to no other" in mocapd.info(mocapd.file("m.vpm", MARKERS))["warnings"][0]


def test_a_bad_file_is_a_failure_with_its_place(mocapd):
    result = mocapd("info", mocapd.file("bad.bvh", ARM.replace("170 0 0 40", "170 0 O 40")).name, status=1)
    assert (result.stdout, result.stderr) == ("", 'mocapd: bad.bvh:25:20: expected a number, but found "O"\n')


@pytest.mark.parametrize("arguments", [[], [JUMPS, "--units", "furlong"], [JUMPS, "--clip-rate", "nan"]])
def test_bad_usage_has_its_own_status(mocapd, arguments):
    mocapd("info", *arguments, status=2)


def test_a_file_of_zeros_is_refused_by_its_start(mocapd):
    with (mocapd.folder / "zeros.bvh").open("wb") as file:
        file.truncate(400 << 20)
    assert "starts with nothing but zeros" in mocapd("info", "zeros.bvh", status=1).stderr
