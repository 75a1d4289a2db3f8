"""A bad GTF file is refused with the byte at fault."""
import struct

import numpy as np
import pytest

import gtf
from figures import gtf_knot, gtf_prop, gtf_tube

MESH = gtf_tube(rings=2, frames=2)
SOUND, MARKS = gtf.write_marked([gtf_prop(texture=0), MESH])
COUNTS = ["meshes", "textures count", "vertices count", "indices count", "uvs count", "uv indices count",
          "weights count", "bones", "frames"]


def changed(data, at, value):
    packed = struct.pack("<f" if isinstance(value, float) else "<i", value)
    return data[:at] + packed + data[at + 4:]


def test_the_file_that_the_others_spoil_is_sound(mocapd):
    assert mocapd.info(mocapd.file("sound.gtf", SOUND))["frames"] == 2


@pytest.mark.parametrize("part", MARKS)
def test_truncated(mocapd, part):
    """The byte is the end, or the count that promised more."""
    size = MARKS[part] + 2
    assert size - 16 <= mocapd.refused_byte(mocapd.file("bad.gtf", SOUND[:size])) <= size


@pytest.mark.parametrize("layout", gtf.LAYOUTS)
def test_a_byte_short_or_a_byte_long(mocapd, layout):
    data, marks = gtf.write_marked([MESH], layout)
    assert sorted(marks.values())[-4] <= mocapd.refused_byte(mocapd.file("bad.gtf", data[:-1])) < len(data)
    assert mocapd.refused_byte(mocapd.file("bad.gtf", data + b"\7\7")) in (len(data), len(data) + 1)


@pytest.mark.parametrize("count", [2**31 - 1, 3_000_000, -1])
@pytest.mark.parametrize("part", COUNTS)
def test_a_count_beyond_the_file(mocapd, part, count):
    byte = mocapd.refused_byte(mocapd.file("bad.gtf", changed(SOUND, MARKS[part], count)))
    assert byte in ((MARKS["bones"], MARKS["frames"]) if part == "bones" else (MARKS[part],))  # It is their product.


@pytest.mark.parametrize("part, offset, value", [
    ("indices", 8, 8), ("indices", 0, -1), ("uv indices", 20, 8), ("uv indices", 0, -1),
    ("uvs", 8, 2.0), ("uvs", 20, -1.0), ("uvs", 8, 0.5), ("uvs", 12, np.nan),
    ("weights", 0, 3.0), ("weights", 0, -1.0), ("weights", 0, 0.5), ("weights", 0, np.nan), ("weights", 0, 1e30),
    ("weights", 4, np.nan), ("weights", 4, np.inf), ("vertices", 12, np.nan), ("vertices", 0, np.inf),
    ("poses", 28, np.nan), ("poses", 40, np.inf), ("rate", 0, 0), ("rate", 0, -5)])
def test_a_value_out_of_range(mocapd, part, offset, value):
    at = MARKS[part] + offset
    assert mocapd.refused_byte(mocapd.file("bad.gtf", changed(SOUND, at, value))) == at


@pytest.mark.parametrize("layout", ["textured", "bare"])
def test_an_index_out_of_range_in_the_older_layouts(mocapd, layout):
    data, marks = gtf.write_marked([MESH], layout)
    message = mocapd.refusal(mocapd.file("bad.gtf", changed(data, marks["indices"], 999)))
    assert f"byte {marks['indices']}: the index 999 is out of range, since there are 8 vertices" in message


@pytest.mark.parametrize("data, byte", [(b"", 0), (b"GT3X" + SOUND[4:], 0), (changed(SOUND, 4, 2.0), 4),
                                        (changed(SOUND[:12], 8, 0), 8)], ids=["empty", "magic", "version", "no_mesh"])
def test_a_bad_head(mocapd, data, byte):
    assert mocapd.refused_byte(mocapd.file("bad.gtf", data)) == byte


@pytest.mark.parametrize("field, part", [("indices", "indices count"), ("uv_indices", "uv indices count")])
def test_indices_that_are_not_whole_triangles(mocapd, field, part):
    mesh = gtf_prop(texture=0)
    setattr(mesh, field, getattr(mesh, field)[:-1])
    data, marks = gtf.write_marked([mesh])
    assert mocapd.refused_byte(mocapd.file("bad.gtf", data)) == marks[part]


def test_a_rotation_of_no_length(mocapd):
    at = MARKS["poses"] + 12
    assert mocapd.refused_byte(mocapd.file("bad.gtf", changed(SOUND, at + 12, 0.0))) in (at - 12, at)


def test_too_many_weights_on_a_vertex(mocapd):
    assert "64" in mocapd.refusal(mocapd.file("bad.gtf", gtf.write([gtf_knot(65, frames=1)])))


def test_many_frames_of_no_bones(mocapd):
    mesh = gtf_knot(1)
    mesh.weights, mesh.poses = [[]] * 4, np.zeros((2**31 - 1, 0, 7))
    data, marks = gtf.write_marked([mesh])
    assert mocapd.refused_byte(mocapd.file("bad.gtf", data)) in (marks["bones"], marks["frames"])


def test_meshes_at_different_rates(mocapd):
    data, marks = gtf.write_marked([gtf_tube(rate=5), gtf_knot(2)])
    assert mocapd.refused_byte(mocapd.file("bad.gtf", data)) == marks["rate"]
