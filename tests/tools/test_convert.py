import csv
import resource

import numpy as np
import pytest
from numpy.testing import assert_allclose

from clips import ADDED, ARM, BOXING, JUMPS, MARKERS, TORSO
from poses import Poses, assert_same, bva_tables, bvh_rows, read, turns


@pytest.fixture
def arm(mocapd):
    return mocapd.file("arm.bvh", ARM)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    return dict(zip(header, np.array(rows, float).T))


@pytest.mark.parametrize("name", ["out.bvh", "out.bva", "OUT.VPM"])
@pytest.mark.parametrize("clip", [JUMPS, BOXING], ids=["jumps", "boxing"])
def test_every_frame_the_units_and_the_axes_are_kept(mocapd, clip, name):
    assert_same(read(mocapd.convert(clip, name)), read(clip))


def test_the_hierarchy_comes_back_from_bva(mocapd):
    back = mocapd.convert(mocapd.convert(JUMPS, "out.bva"), "back.bvh")
    assert_same(read(back), read(JUMPS))
    parents = {joint["name"]: joint["parent"] for joint in mocapd.info(back)["joints"]}
    assert [parents[name] for name in ("Hips", "LeftFoot", "RightForeArm")] == [None, "LeftLeg", "RightArm"]


@pytest.mark.parametrize("text", [TORSO, MARKERS], ids=["torso", "markers"])
def test_bva_becomes_bvh_with_a_warning_of_its_scale_values(mocapd, text):
    clip = mocapd.file("in.bva", text)
    assert "no place for the scale values (PERCENT)" in mocapd("convert", clip, "out.bvh").stderr
    assert_same(read(mocapd.folder / "out.bvh"), read(clip))


def test_scale_values_survive_in_bva(mocapd):
    out = mocapd.convert(mocapd.file("in.bva", TORSO), "out.bva", "--units", "cm", "--rate", "20")
    assert_allclose(bva_tables(out)["Chest"][:, 6:], [[100, 100, 100], [269.195, 75, 100], [438.39, 50, 100]], 1e-6)
    assert "\tPERCENT\n" in out.read_text()


@pytest.mark.parametrize("options, label, height", [
    ([], "UNITS", 30),
    (["--clip-units", "cm"], "CENTIMETERS", 30),
    (["--clip-units", "cm", "--units", "m"], "METERS", 0.3),
    (["--clip-units", "ft", "--units", "in"], "INCHES", 360),
    (["--clip-units", "m", "--units", "0.5"], "UNITS", 60),
])
def test_units_are_converted_and_labelled(mocapd, arm, options, label, height):
    out = mocapd.convert(arm, "out.bva", *options)
    assert out.read_text().splitlines()[4].split() == [label] * 3 + ["DEGREES"] * 3 + [label] * 3
    assert_allclose(bva_tables(out)["Hips"][0, [1, 6]], [height, height * 2 / 3], 1e-6)


def test_a_guessed_unit_is_not_written_as_a_fact(mocapd):
    assert "labelled UNITS" in mocapd("convert", BOXING, "out.bva", "--out", 0).stderr
    assert "\nUNITS\t" in (mocapd.folder / "out.bva").read_text()
    assert "from the figure's height" in mocapd("convert", BOXING, "out.bva", "--out", 0, "--units", "in").stderr
    assert "\nINCHES\t" in (mocapd.folder / "out.bva").read_text()


@pytest.mark.parametrize("up, about, degrees", [("z", "X", 90), ("-z", "X", -90), ("x", "Z", -90)])
def test_another_axis_is_up(mocapd, arm, up, about, degrees):
    turn, before = turns(about, [degrees])[0], read(arm)
    expected = Poses(before.names, before.positions @ turn.T, turn @ before.rotations @ turn.T)
    out = mocapd.convert(arm, "out.bvh", "--up", up)
    assert_same(read(out), expected)
    assert_same(read(mocapd.convert(out, "back.bvh", "--clip-up", up, "--up", "y")), before)


def test_z_up_is_detected_and_warned_of_in_bva(mocapd):
    z_up = mocapd.convert(JUMPS, "z.bvh", "--up", "z", "--out", 1)
    assert "it is z up" in mocapd("convert", z_up, "z.bva").stderr
    assert_same(read(mocapd.convert(z_up, "y.bva", "--up", "y")), read(JUMPS).frames(slice(121)))


def test_resampling_interpolates_rotations_across_a_wrap(mocapd, arm):
    out = mocapd.convert(arm, "out.bvh", "--rate", 4)
    assert "Frames: 5\nFrame Time: 0.25\n" in out.read_text()
    assert_allclose(bvh_rows(out)[:, [0, 6]].T, [[0, 2.5, 5, 7.5, 10], [150, 160, 170, 180, 190]], atol=1e-3)


def test_a_stretch_of_time_at_a_lower_rate(mocapd):
    out = mocapd.convert(JUMPS, "out.bvh", "--in", "1,5", "--out", 3, "--rate", 30)
    assert_same(read(out), read(JUMPS).frames(slice(180, 361, 4)))


@pytest.mark.parametrize("options, times, places", [
    (["--in", 0.5], [0, 0.5], [5, 10]),
    (["--out", 1.5], [0, 0.5, 1], [0, 5, 10]),
    (["--in", 0.25, "--out", 0.25], [0], [2.5]),
    (["--in", 1, "--out", 1], [0], [10]),
    (["--out", 0], [0], [0]),
    (["--clip-rate", 10], [0, 0.1, 0.2], [0, 5, 10]),
])
def test_times(mocapd, arm, options, times, places):
    columns = table(mocapd.convert(arm, "out.csv", *options))
    assert (list(columns["time"]), list(columns["Hips.Xposition"])) == (times, places)


@pytest.mark.parametrize("options, message", [
    (["--out", 2], "--out 2 is past the end of"),
    (["--in", -1], "--in -1 is before the start of"),
    (["--in", 0.7, "--out", 0.2], "--out 0.2 is not after the start of its cut, 0.7, in"),
])
def test_a_bad_time_names_the_option_and_the_range(mocapd, arm, options, message):
    result = mocapd("convert", arm, "out.bvh", *options, status=1)
    assert result.stderr == f"mocapd: {message} arm.bvh, which runs from 0 to 1 s\n"


@pytest.mark.parametrize("up", ["y", "z"])
def test_a_sequence_joins_its_cuts_in_the_clips_own_units_and_axes(mocapd, up):
    clip = mocapd.convert(JUMPS, "clip.bvh", "--up", up, "--out", 12)
    cuts = mocapd.file("cuts.txt", "SequenceNum: 2\nplay 1\nstop 2\nplay 10\nstop 10.5\n")
    source, found = read(clip), read(mocapd.convert(clip, "out.bvh", "--sequence", cuts, "--blend", 0))
    assert len(found.positions) == 180
    assert_same(found.frames(slice(120)), source.frames(slice(120, 240)))

    # The second cut keeps its heights, and starts over the place where the first one ended.
    height, ground = (1, [0, 2]) if up == "y" else (2, [0, 1])
    assert_allclose(found.positions[120:, :, height], source.positions[1200:1260, :, height], atol=2e-3)
    assert_allclose(found.position("Hips")[120, ground], source.position("Hips")[240, ground], atol=2e-3)

    def worst_step(poses):
        return np.linalg.norm(np.diff(poses.positions[115:125], axis=0), axis=2).max()
    assert worst_step(read(mocapd.convert(clip, "blended.bvh", "--sequence", cuts))) < worst_step(found) / 3


def test_the_rest_pose_alone(mocapd, arm):
    rest = read(mocapd.convert(arm, "out.bva", "--rest-pose"))
    assert rest.positions.tolist() == [[[0, 0, 0], [0, 20, 0], [0, 30, 0]]]
    assert (rest.rotations == np.eye(3)).all()


def test_position_channels_are_literal_unless_told_to_add(mocapd):
    clip = mocapd.file("added.bvh", ADDED)
    assert "--position-channels add" in mocapd("convert", clip, "out.bvh").stderr
    assert_allclose(read(mocapd.folder / "out.bvh").position("b"), [[0, 0.1, 0]])
    assert_allclose(read(mocapd.convert(clip, "out.bvh", "--position-channels", "add")).position("b"), [[0, 2.1, 0]])


def test_plain_names_stay_unique(mocapd):
    clip = mocapd.file("in.bvh", ARM.replace("Chest", "a b").replace("Head", "a_b"))
    assert "--plain-names" in mocapd("convert", clip, "out.bvh").stderr
    assert read(mocapd.convert(clip, "out.bvh", "--plain-names")).names == ["Hips", "a_b_", "a_b"]


def test_csv_of_channels_and_of_positions(mocapd, arm):
    channels = table(mocapd.convert(arm, "out.csv"))
    assert list(channels)[:3] == ["frame", "time", "Hips.Xposition"] and len(channels) == 14
    assert_allclose(channels["Chest.Zrotation"], [150, 170, 190], atol=1e-3)
    positions = table(mocapd.convert(arm, "out.csv", "--csv", "positions"))
    assert_allclose(np.transpose([positions[f"Head.{axis}"] for axis in "xyz"]), read(arm).position("Head"), atol=1e-4)


@pytest.mark.parametrize("name, cell", [("=1+1", "'=1+1"), ("+a", "'+a"), ("-a", "'-a"), ("@a", "'@a"),
                                        ('=f("a",1)', '\'=f("a",1)'), ("頭", "頭")])
def test_csv_names_stay_text(mocapd, name, cell):
    out = mocapd.convert(mocapd.file("in.bvh", ARM.replace("Head", name)), "out.csv")
    assert list(table(out))[-1] == cell + ".Zrotation"
    assert out.read_bytes().startswith(b"\xef\xbb\xbf") == (not name.isascii())


def test_obj_has_a_closed_box_and_a_bone_about_each_pivot(mocapd, arm):
    text = mocapd.convert(arm, "out.obj", "--clip-units", "ft", "--units", "in").read_text()
    vertices = np.array([line.split()[1:] for line in text.splitlines() if line.startswith("v ")], float)
    objects = [block.splitlines() for block in text.split("\no ")[1:]]
    assert [lines[0] for lines in objects] == ["Hips", "Chest", "Head"]
    for lines, length in zip(objects, (240, 120, 60)):
        faces, bones = (vertices[np.array([line.split()[1:] for line in lines if line[:2] == kind], int) - 1]
                        for kind in ("f ", "l "))
        assert bones.tolist() == [[[0, 0, 0], [0, length, 0]]]
        volume = (np.linalg.det(faces[:, [0, 1, 2]]) + np.linalg.det(faces[:, [0, 2, 3]])).sum() / 6
        assert volume == pytest.approx(length * (0.24 * length) ** 2, 1e-5)  # Positive only if the faces look out.


def test_a_failed_write_leaves_the_old_file(mocapd):
    old = mocapd.file("out.bvh", "old")
    result = mocapd("convert", JUMPS, old.name, status=1,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)))
    assert "out.bvh: cannot be written: File too large" in result.stderr
    assert old.read_text() == "old" and list(mocapd.folder.iterdir()) == [old]


def test_a_clip_may_be_converted_onto_itself(mocapd, arm):
    before = read(arm)
    assert_same(read(mocapd.convert(arm, arm.name)), before)


def test_what_cannot_be_written_is_refused(mocapd, arm):
    assert ".bvh, .bva, .vpm, .glb, .gtf, .csv, .obj" in mocapd("convert", arm, "out.fbx", status=1).stderr
    assert "limit is" in mocapd("convert", arm, "out.bvh", "--clip-rate", 0.01, "--rate", 1e5, status=1).stderr
    mocapd("convert", arm, "out.bvh", "--sequence", "cuts.txt", "--in", 1, status=2)
    assert list(mocapd.folder.iterdir()) == [arm]
