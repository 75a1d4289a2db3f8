"""mocapctl uploads files to the real server, lists them, and prints their curves."""
import base64
import json
import struct

import pytest

from clips import EAST, NORTH
from programs import run, wait_until
from stages import character, cut

MIB = 1 << 20


@pytest.fixture
def serve(stage):
    """Starts a server that takes uploads, and gives a function that runs mocapctl against it."""
    def start(*characters, control=None, **library):
        (stage.folder / "uploads").mkdir()
        server = stage.serve(*characters, library={"folders": ["clips"], "uploads": "uploads"} | library,
                             control={"port": 0} | (control or {}))
        return lambda *arguments, **options: run("mocapctl", *server.options, *arguments, **options)
    return start


def uploaded(stage):
    return {file.name: file.read_text() for file in (stage.folder / "uploads").iterdir() if file.is_file()}


def face():
    """A glTF triangle on one joint. Over 2 s, `smile` goes from 0 to 1 and `blink` from 1 to 0.5."""
    arrays = [("VEC3", 3, [0, 0, 0, 1, 0, 0, 0, 1, 0]), ("SCALAR", 2, [0, 2]), ("SCALAR", 4, [0, 1, 1, 0.5]),
              ("VEC3", 2, [0, 1, 0, 0, 1, 2])]
    data, views, accessors = b"", [], []
    for kind, count, values in arrays:
        accessors.append({"bufferView": len(views), "componentType": 5126, "count": count, "type": kind})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": 4 * len(values)})
        data += struct.pack(f"<{len(values)}f", *values)
    accessors[0] |= {"min": [0, 0, 0], "max": [1, 1, 0]}
    accessors[1] |= {"min": [0], "max": [2]}
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "Head", "children": [1]}, {"name": "Face", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}] * 2}],
                    "extras": {"targetNames": ["smile", "blink"]}}],
        "animations": [{"samplers": [{"input": 1, "output": 2}, {"input": 1, "output": 3}],
                        "channels": [{"sampler": 0, "target": {"node": 1, "path": "weights"}},
                                     {"sampler": 1, "target": {"node": 0, "path": "translation"}}]}],
        "accessors": accessors, "bufferViews": views,
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}]})


def test_an_upload_of_several_pieces_can_be_played_at_once(stage, serve):
    mocapctl = serve(character(cut("north")))
    text = EAST + " " * (2 * MIB)
    (stage.folder / "踊り.bvh").write_text(text)
    assert mocapctl("clip", "add", stage.folder / "踊り.bvh").stdout.startswith(f"added 踊り.bvh, {len(text)} bytes: 踊り\n")
    assert uploaded(stage) == {"踊り.bvh": text}
    mocapctl("playlist", "set", "踊り")
    assert [item["clip"] for item in stage.control.call("playlist.get")["items"]] == ["踊り"]


def test_nothing_is_replaced_unless_asked(stage, serve):
    mocapctl, add = serve(), ("clip", "add", "-", "--name", "take.bvh")
    mocapctl(*add, stdin=NORTH)
    assert "--replace" in mocapctl(*add, stdin=EAST, status=1).stderr
    assert uploaded(stage) == {"take.bvh": NORTH}
    assert mocapctl(*add, "--replace", stdin=EAST).stdout.startswith("replaced take.bvh")
    assert uploaded(stage) == {"take.bvh": EAST}


def test_each_refused_file_is_named_and_leaves_nothing(stage, serve):
    mocapctl = serve(upload_limit_mb=1)
    texts = {"large.bvh": NORTH + " " * (2 * MIB), "cut.bvh": NORTH[:100], "empty.bvh": "", "good.bvh": NORTH}
    for name, text in texts.items():
        (stage.folder / name).write_text(text)
    result = mocapctl("clip", "add", *(stage.folder / name for name in texts), "--json", status=1)
    *refusals, added = map(json.loads, result.stdout.splitlines())
    assert [refusal["error"]["data"]["kind"] for refusal in refusals] == ["limit", "bad_file", "bad_file"]
    assert [name for name in texts if f"cannot add {stage.folder / name}: " in result.stderr] == list(texts)[:3]
    assert added["clips"] == ["good"] and uploaded(stage) == {"good.bvh": NORTH}

    result = mocapctl("clip", "add", stage.folder / "good.bvh", "--name", "../other.bvh", "--json", status=1)
    assert json.loads(result.stdout)["error"]["data"]["kind"] == "invalid_value"
    assert not list(stage.folder.rglob("other.bvh"))


def test_an_upload_needs_the_control_token(stage, serve):
    (stage.folder / "token").write_text("open sesame\n")
    mocapctl, add = serve(control={"token_file": "token"}), ("clip", "add", "-", "--name", "take.bvh")
    text = NORTH + " " * MIB
    assert "--token-file" in mocapctl(*add, stdin=text, status=1).stderr
    assert uploaded(stage) == {}
    mocapctl(*add, "--token-file", stage.folder / "token", stdin=text)
    assert uploaded(stage) == {"take.bvh": text}


def test_a_server_with_no_folder_for_uploads_says_so(stage):
    result = run("mocapctl", *stage.serve().options, "clip", "add", stage.folder / "clips/east.bvh", status=1)
    assert "library.uploads" in result.stderr


def test_the_list_says_which_clips_are_in_memory(stage, serve):
    mocapctl = serve(character(cut("north")))
    wait_until(lambda: not stage.control.call("clip.list")["pending"], "the library")
    rows = {row[0]: row for row in map(str.split, mocapctl("clip", "list").stdout.splitlines()) if row}
    assert (rows["name"][-1], rows["north"][-1]) == ("loaded", "yes")


def test_watch_prints_the_curves_of_a_character_that_has_them(stage, serve, transport):
    (stage.folder / "clips/face.gltf").write_text(face())
    mocapctl = serve(character(cut("face"), autoplay=False), character(cut("east"), name="bo"))
    stage.frame_at(stage.watch(characters=["ada"]), 0.5)

    def watch(name, *options):
        return mocapctl("watch", "--transport", transport, "--frames", 1, "--character", name, *options).stdout

    assert json.loads(watch("ada", "--json"))["curves"] == pytest.approx({"smile": 0.25, "blink": 0.875}, abs=1e-4)
    assert "  smile 0.25" in watch("ada")
    assert "curves" not in json.loads(watch("bo", "--json"))
