"""Uploads to `library.uploads`, by `clip.add` and by `PUT /api/clip`."""
import base64
import json
import os
import signal
from urllib.parse import quote

import pytest

import clips
from clips import EAST, NORTH
from libraries import gltf, listed, names, replace, skipped
from programs import wait_until
from stages import character, cut
from web_client import SlowPut, WebControlClient, fetch

LONG = clips.still(20, seconds=3000)  # Several of the pieces that the server reads at a time.
STATUSES = {"conflict": 409, "limit": 413, "invalid_value": 400, "bad_file": 400}


def serve(stage, env=None, **library):
    library = {"folders": ["clips"], "uploads": "uploads"} | library
    path = stage.write(character(cut("north"), loop=True), library=library, state_dir="state")
    return stage.start("--config", path, env=env)


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def target(name, replace=False):
    return f"/api/clip?name={quote(name, safe='')}" + ("&replace=true" if replace else "")


def files_under(folder):
    """With hidden ones, and with folders, which have no content."""
    return {str(path.relative_to(folder)): path.is_file() and path.read_text() for path in folder.rglob("*")}


def uploaded(stage):
    return files_under(stage.folder / "uploads")


def begin_put(stage, name, text):
    put = stage.keep(SlowPut(stage.server.web, target(name), len(text)))
    assert put.answer().status == 100
    return put


@pytest.fixture(params=["clip.add", "PUT"])
def upload(stage, request):
    """Uploads a whole file by one route. It gives the result, or else `kind` and `message`."""
    def by_call(name, text, replace=False):
        reply = stage.control.reply_to("clip.add", name=name, data=encoded(text), replace=replace)
        return reply.get("result") or {"kind": reply["error"]["data"]["kind"], "message": reply["error"]["message"]}

    def by_put(name, text, replace=False):
        response = fetch(stage.server.web, target(name, replace), "PUT", text.encode())
        answer = json.loads(response.body)
        if error := answer.get("error"):
            assert response.status == STATUSES.get(error["kind"], response.status) >= 400
            return error
        assert response.status == (200 if answer["replaced"] else 201)
        return answer

    return by_call if request.param == "clip.add" else by_put


@pytest.mark.parametrize("folder, name", [("uploads", "é +1"), ("not/yet/there", "é +1"), ("clips", "é +1"),
                                          ("clips/sent", "sent/é +1"), ("clips/.hidden", "é +1")])
def test_an_upload_plays_at_once_and_after_a_restart(stage, upload, folder, name):
    serve(stage, uploads=folder)
    text = clips.still(20, seconds=7)
    result = upload("é +1.bvh", text)
    assert result == {"name": name, "file": f"{name}.bvh", "bytes": len(text), "replaced": False, "clips": [name],
                      "warnings": listed(stage, "warnings")[name]}
    stage.control.call("playlist.set", items=[cut(name)])
    assert (stage.folder / folder / "é +1.bvh").read_text() == text
    assert not list((stage.folder / folder).glob(".*"))
    stage.restart()
    assert stage.control.items("duration") == [7] and names(stage) == {"north", "east", name}
    stage.watch().frames(1)


def test_an_upload_is_announced_and_gives_the_name_of_each_take(stage, upload):
    serve(stage)
    listener = stage.listen()
    assert upload("moves.gltf", gltf({"Walk": 1, "Run": 2}))["clips"] == ["moves#Walk", "moves#Run"]
    listener.event("clip.changed", clip="moves", change="added")


def test_a_server_with_no_folder_for_uploads_takes_none(stage, upload):
    stage.serve()
    assert upload("new.bvh", NORTH)["kind"] == "not_configured"


def test_nothing_is_replaced_unless_asked(stage, upload):
    serve(stage)
    assert upload("new.bvh", NORTH, replace=True)["replaced"] is False
    stage.control.call("playlist.set", items=[cut("new")])
    assert upload("new.bvh", EAST)["kind"] == "conflict"
    assert upload("new.bvh", clips.BROKEN, replace=True)["kind"] == "bad_file"
    assert uploaded(stage) == {"new.bvh": NORTH}
    assert upload("new.bvh", clips.still(0, seconds=5), replace=True)["replaced"] is True
    assert stage.control.items("duration") == [5]


def test_a_bad_file_never_appears(stage, upload):
    serve(stage)
    listener = stage.listen()
    for name, text in [("broken.bvh", clips.BROKEN), ("half.bvh", NORTH[:-100]), ("empty.bvh", ""),
                       ("half.gltf", gltf({"Walk": 1})[:-100]), ("text.fbx", "hello"), ("markers.c3d", NORTH)]:
        refusal = upload(name, text)
        assert refusal["kind"] == "bad_file" and name in refusal["message"], name
        assert str(stage.folder) not in refusal["message"]
    assert "broken.bvh:8" in upload("broken.bvh", clips.BROKEN)["message"]
    assert uploaded(stage) == {} and not skipped(stage)
    upload("good.bvh", NORTH)
    assert listener.event("clip.changed")["clip"] == "good"


def test_no_name_leads_out_of_the_folder(stage, upload):
    serve(stage)
    for name in ("../out.bvh", "..\\out.bvh", "../clips/north.bvh", str(stage.folder / "out.bvh"), "sub/out.bvh", "",
                 "..", ".out.bvh", "out.bvh\0.bvh", "out\n.bvh", "o" * 300 + ".bvh", "out", "out.sh", "out.bvh/"):
        assert upload(name, EAST, replace=True)["kind"] == "invalid_value", name
    assert not list(stage.folder.rglob("*out*")) and (stage.folder / "clips/north.bvh").read_text() == NORTH
    assert upload("o" * 200 + ".bvh", EAST)["name"] == "o" * 200


def test_no_link_leads_out_of_the_folder(stage, upload):
    (stage.folder / "uploads").mkdir()
    (stage.folder / "private.bvh").write_text(NORTH)
    for name, leads_to in [("soft.bvh", "../private.bvh"), ("dead.bvh", "../absent.bvh")]:
        (stage.folder / "uploads" / name).symlink_to(leads_to)
    os.link(stage.folder / "private.bvh", stage.folder / "uploads/hard.bvh")
    serve(stage, follow_links=True)
    for name in ("soft.bvh", "dead.bvh"):
        assert "link" in upload(name, EAST, replace=True)["message"]
    assert upload("hard.bvh", EAST, replace=True)["replaced"]
    assert (stage.folder / "private.bvh").read_text() == NORTH and not (stage.folder / "absent.bvh").exists()


def test_an_uploaded_gltf_reads_no_other_file(stage, upload):
    serve(stage)
    document = json.loads(gltf({"Walk": 1}))
    (stage.folder / "uploads").mkdir()
    for folder in (stage.folder, stage.folder / "uploads"):
        (folder / "private.bin").write_bytes(base64.b64decode(document["buffers"][0]["uri"].split(",")[1]))
    for uri in ("private.bin", "../private.bin", "../../private.bin", str(stage.folder / "private.bin")):
        document["buffers"][0]["uri"] = uri
        refusal = upload("moves.gltf", json.dumps(document))
        assert refusal["kind"] == "bad_file" and ".mocapd" not in refusal["message"], uri


@pytest.mark.parametrize("name", ["north.bvh", "north.BVH", "north.gltf", "north.bvh.bvh", "sent.gltf", "moves.bvh",
                                  "moves#Run.bvh", "moves.gltf#Run.bvh"])
def test_the_name_of_another_clip_is_never_taken_over(stage, upload, name):
    replace(stage, "moves.gltf", gltf({"Walk": 1, "Run": 2}))
    serve(stage)
    upload("sent.bvh", EAST)
    before = listed(stage, "file")
    assert upload(name, gltf({"Walk": 1}) if name.endswith("gltf") else EAST, replace=True).get("kind") == "conflict"
    assert listed(stage, "file") == before and uploaded(stage) == {"sent.bvh": EAST}


def test_a_clip_that_has_only_just_been_copied_in_keeps_its_name(stage, upload):
    serve(stage)
    for name in ("new.bvh", "other.bva"):
        replace(stage, name, NORTH)
        assert upload(name.replace("bva", "bvh"), EAST).get("kind") == "conflict"
    assert uploaded(stage) == {}


def test_an_upload_that_shares_its_stem_with_another_clip_can_be_replaced(stage, upload):
    serve(stage)
    upload("moves.gltf", gltf({"Walk": 1}))
    replace(stage, "moves.bvh", NORTH)
    stage.control.call("clip.reload")
    assert upload("moves.gltf", gltf({"Walk": 3}), replace=True)["name"] == "moves.gltf"


def test_the_limit_on_size_is_exact(stage, upload):
    serve(stage, upload_limit_mb=0.002)
    refusal = upload("over.bvh", NORTH.ljust(2001))
    assert refusal["kind"] == "limit" and "library.upload_limit_mb" in refusal["message"]
    assert upload("fits.bvh", NORTH.ljust(2000))["bytes"] == 2000
    assert uploaded(stage).keys() == {"fits.bvh"}


def test_a_full_disk_leaves_nothing(stage, upload):
    serve(stage)
    stage.limit_files(100_000)
    assert "long.bvh" in upload("long.bvh", LONG)["message"]
    assert uploaded(stage) == {}
    stage.limit_files(None)
    assert upload("long.bvh", LONG)["bytes"] == len(LONG)


@pytest.mark.parametrize("route", ["tcp", "websocket"])
def test_pieces_appear_only_with_the_last(stage, route):
    serve(stage)
    sender = stage.connect_control() if route == "tcp" else stage.keep(WebControlClient(stage.server.web))
    assert sender.call("clip.add", name="new.bvh", data=encoded(LONG[:-7]), more=True, size=len(LONG)) == {
        "bytes": len(LONG) - 7}
    sender.call("clip.add", name="new.bvh", data=encoded(LONG[-7:]), more=True)
    assert stage.control.call("clip.reload")["added"] == [] and "new" not in names(stage)
    assert sender.call("clip.add", name="new.bvh", data="")["name"] == "new"
    assert uploaded(stage) == {"new.bvh": LONG}


@pytest.mark.parametrize("last, kind", [
    ({"name": "other.bvh"}, "invalid_value"), ({"data": "not base64"}, "invalid_value"),
    ({"data": encoded(NORTH[100:-1])}, "invalid_value"), ({"data": encoded(NORTH[100:] + " ")}, "invalid_value"),
    ({"data": encoded(" " * 2000), "more": True}, "limit")], ids=["name", "data", "short", "long", "over the limit"])
def test_a_refused_piece_ends_its_upload(stage, last, kind):
    serve(stage, upload_limit_mb=0.002)
    stage.control.call("clip.add", name="new.bvh", data=encoded(NORTH[:100]), more=True, size=len(NORTH))
    assert stage.control.refusal("clip.add", **{"name": "new.bvh", "data": encoded(NORTH[100:])} | last) == kind
    assert uploaded(stage) == {}
    assert stage.control.call("clip.add", name="new.bvh", data=encoded(EAST))["bytes"] == len(EAST)


def test_a_refusal_comes_before_the_body_where_it_can(stage):
    serve(stage, upload_limit_mb=1)
    assert stage.control.refusal("clip.add", name="new.bvh", data="", more=True, size=1_000_001) == "limit"
    for name, length, expected in [("new.bvh", 1_000_001, 413), ("new.bvh", 2 ** 63, 413), ("north.bvh", 10, 409),
                                   ("new.txt", 10, 400)]:
        assert stage.keep(SlowPut(stage.server.web, target(name), length)).answer().refusal[0] == expected


def test_a_body_may_come_in_chunks_up_to_the_limit(stage):
    web = serve(stage, upload_limit_mb=1).web
    chunks = [LONG[start:start + 70_001].encode() for start in range(0, len(LONG), 70_001)]
    assert fetch(web, target("over.bvh"), "PUT", [*chunks, b" " * (1_000_001 - len(LONG))]).refusal == (413, "limit")
    assert fetch(web, target("empty.bvh"), "PUT", []).refusal == (400, "bad_file")
    assert fetch(web, target("long.bvh"), "PUT", chunks).status == 201
    assert uploaded(stage) == {"long.bvh": LONG}


def test_a_bad_query_is_refused(stage):
    web = serve(stage).web
    for query in ("", "?name=new.bvh&replace=yes", "?name=new.bvh&folder=clips", "?name=%ff.bvh"):
        assert fetch(web, "/api/clip" + query, "PUT", NORTH.encode()).refusal[0] == 400, query
    assert uploaded(stage) == {}


def test_an_upload_needs_the_control_token_and_this_servers_host_and_origin(stage):
    web = serve(stage, env={"MOCAPD_CONTROL_TOKEN": "sesame", "MOCAPD_STREAM_TOKEN": "barley"}).web
    allowed = {"Authorization": "Bearer sesame"}
    for headers, status in [({}, 401), ({"Authorization": "Bearer barley"}, 401),
                            (allowed | {"Origin": "http://other.test"}, 403), (allowed | {"Host": "other.test"}, 403)]:
        assert fetch(web, target("new.bvh"), "PUT", NORTH.encode(), **headers).refusal[0] == status
    assert stage.control.refusal("clip.add", name="new.bvh", data=encoded(NORTH)) == "unauthorized"
    assert not (stage.folder / "uploads").exists()
    assert fetch(web, target("new.bvh"), "PUT", NORTH.encode(), **allowed).status == 201


@pytest.mark.parametrize("ending", ["the clients leave", "the server stops"])
def test_an_upload_that_is_cut_off_leaves_nothing(stage, ending):
    """What has come is a whole clip, so only the count of bytes shows that more was to follow."""
    serve(stage)
    put = begin_put(stage, "put.bvh", LONG + "\n")
    put.socket.sendall(LONG.encode())
    stage.control.call("clip.add", name="added.bvh", data=encoded(NORTH), more=True)
    if ending == "the server stops":
        stage.server.stop()
    put.close()
    stage.control.close()
    wait_until(lambda: not os.listdir(stage.folder / "uploads"), "the folder to be empty")


def test_what_a_killed_server_left_is_no_clip_and_is_cleared_a_day_later(stage):
    serve(stage)
    stage.control.call("clip.add", name="new.bvh", data=encoded(LONG), more=True)
    stage.restart(signal.SIGKILL)
    assert names(stage) == {"north", "east"} and not skipped(stage)
    left, = (stage.folder / "uploads").iterdir()
    os.utime(left, (0, left.stat().st_mtime - 25 * 3600))
    stage.control.call("clip.add", name="new.bvh", data=encoded(NORTH))
    assert uploaded(stage) == {"new.bvh": NORTH}


def test_eight_uploads_run_at_once(stage):
    web = serve(stage).web
    puts = [begin_put(stage, f"new{number}.bvh", NORTH) for number in range(8)]
    assert stage.control.refusal("clip.add", name="ninth.bvh", data=encoded(NORTH)) == "limit"
    busy = fetch(web, target("ninth.bvh"), "PUT", NORTH.encode())
    for put in puts:
        put.socket.sendall(NORTH.encode())
    assert [put.answer().status for put in puts] == [201] * 8
    assert fetch(web, target("ninth.bvh"), "PUT", NORTH.encode()).status == 201
    assert len(uploaded(stage)) == 9 and len(names(stage)) == 11
    assert busy.refusal == (503, "limit")


def test_of_uploads_that_race_for_a_name_one_wins(stage):
    serve(stage)
    files = [("new.bvh", NORTH), ("new.bvh", EAST), ("new.gltf", gltf({"Walk": 1})), ("new.BVH", EAST)]
    puts = [begin_put(stage, *file) for file in files]
    for put, (_, text) in zip(puts, files):
        put.socket.sendall(text.encode())
    statuses = [put.answer().status for put in puts]
    assert sorted(statuses) == [201, 409, 409, 409]
    assert uploaded(stage) == dict([files[statuses.index(201)]])
