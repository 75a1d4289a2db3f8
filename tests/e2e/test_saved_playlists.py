"""playlist.save and playlist.load, and the names that files may have."""
import json

import pytest

from control_client import code_and_kind
from stages import character, cut

ITEMS = [cut("north", 0.5, 1.5, label="één", repeat="until_next"), cut("east", speed=2, turn=45, snap=0.2, blend=0.1)]


@pytest.fixture
def folder(stage):
    stage.serve(character(*ITEMS, loop=True), playlists_dir="files", recordings_dir="files")
    stage.control.call("playlist.save", name="first")
    return stage.folder / "files"


def without_ids(playlist):
    return playlist | {"revision": 0, "items": [item | {"id": 0} for item in playlist["items"]]}


def test_a_saved_playlist_loads_as_it_was_with_new_ids(stage, folder):
    control = stage.control
    control.call("playlist.edit", ops=[], within=30)
    saved = control.call("playlist.get")
    assert control.call("playlist.save", name="Act 1 – ü")["revision"] == saved["revision"]
    revision = control.call("playlist.set", items=[cut("east")], loop=False, in_place=True)["revision"]
    assert control.refusal("playlist.load", name="first", if_revision=saved["revision"]) == "stale_revision"
    ids = control.call("playlist.load", name="Act 1 – ü", if_revision=revision)["ids"]
    assert without_ids(control.call("playlist.get")) == without_ids(saved)
    assert control.items("id") == ids and not set(ids) & {item["id"] for item in saved["items"]}
    assert sorted(control.call("playlist.list")["playlists"]) == ["Act 1 – ü", "first"]


def test_the_file_holds_a_version_and_a_playlist_for_a_stage_file(stage, folder):
    before, saved = stage.control.call("playlist.get"), json.loads((folder / "first.json").read_text())
    assert saved.pop("version") == 1
    stage.serve({"name": "ada", "playlist": saved})
    assert without_ids(stage.control.call("playlist.get")) == without_ids(before)


def test_saving_again_replaces_the_file(stage, folder):
    stage.control.call("playlist.set", items=[cut("east")])
    stage.control.call("playlist.save", name="first")
    assert [path.name for path in folder.iterdir()] == ["first.json"]
    assert len(stage.control.call("playlist.load", name="first")["ids"]) == 1


@pytest.mark.parametrize("text, kind, words", [
    (None, "not_found", "other"), ('{"version": 1,\n"items": [}', "bad_file", "other.json:2"),
    ('{"version": 2, "items": []}', "bad_file", "version"),
    ('{"version": 1, "items": [{"clip": "west"}]}', "unknown_clip", "west"),
    ('{"version": 1, "clip": "north", "sequence": "../cuts.txt"}', "bad_file", "unknown key")],
    ids=["absent", "broken", "later", "clip", "sequence"])
def test_a_file_that_cannot_be_loaded_changes_nothing(stage, folder, text, kind, words):
    (stage.folder / "cuts.txt").write_text("play 0 stop 1")
    if text:
        (folder / "other.json").write_text(text)
    before, reply = stage.control.call("playlist.get"), stage.control.reply_to("playlist.load", name="other")
    assert code_and_kind(reply)[1] == kind and words in reply["error"]["message"]
    assert stage.control.call("playlist.get") == before


def test_without_a_folder_the_methods_say_so(stage):
    stage.serve(character(*ITEMS))
    for method in ("playlist.save", "playlist.load", "record.start"):
        assert stage.control.refusal(method, name="take") == "not_configured"


def test_no_name_leaves_the_folder(stage, folder):
    (stage.folder / "private.json").write_bytes((folder / "first.json").read_bytes())
    before = set(stage.folder.rglob("*"))
    for name in ("../private", "..", ".hidden", "", "a/b", str(stage.folder / "private"), "a\0b", "a\nb", "é" * 101):
        for method in ("playlist.save", "playlist.load", "record.start"):
            assert stage.control.refusal(method, name=name) == "invalid_value", (method, name)
    assert set(stage.folder.rglob("*")) == before
    stage.control.call("playlist.save", name="é" * 100)


def test_nothing_is_read_or_written_through_a_link(stage, folder):
    private, text = stage.folder / "private", '{"version": 1, "items": []}'
    private.write_text(text)
    for suffix in (".json", ".bvh"):
        (folder / f"link{suffix}").symlink_to(private)
        (folder / f"dangling{suffix}").symlink_to(stage.folder / "absent")
    assert stage.control.refusal("playlist.load", name="link") == "invalid_value"
    assert stage.control.call("playlist.list")["playlists"] == ["first"]
    for name in ("link", "dangling"):
        # The server may refuse these or replace the link itself.
        stage.control.reply_to("playlist.save", name=name)
        stage.control.reply_to("record.start", name=name + ".bvh", overwrite=True)
        stage.watch().frames(3)
        stage.control.reply_to("record.stop")
    assert private.read_text() == text and not (stage.folder / "absent").exists()
