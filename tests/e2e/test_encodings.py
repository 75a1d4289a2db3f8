"""Files whose encoding is detected, and the tokens, URLs and cues whose encoding never is."""
import base64
import json

import pytest

import clips
from poses import names_of
from programs import run
from stages import character, cut
from web_client import fetch

WESTERN = ["Hüfte", "Épaule", "Muñeca"]
JAPANESE = ["センター", "上半身", "左ひざの先のつま先"]


@pytest.mark.parametrize("encoding, names", [
    *((encoding, WESTERN) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")),
    ("shift_jis", JAPANESE)])
def test_a_clip_keeps_its_names(stage, encoding, names):
    text = clips.NORTH
    for old, new in zip(["Base", "Boom", "Hook"], names):
        text = text.replace(old, new)
    (stage.folder / "clips/north.bvh").write_bytes(text.encode(encoding))
    stage.serve(character(cut("north")))
    assert names_of(stage.watch().next_of("Description")) == names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_the_stage_file_and_the_control_port_read_the_same_text(stage, encoding):
    text = json.dumps(json.loads(stage.write(character(cut("north"), name="Zoë")).read_text()), ensure_ascii=False)
    stage.path.write_bytes(text.encode(encoding))
    stage.start("--config", stage.path)
    assert stage.control.character("Zoë")
    assert stage.control.call("text.decode", base64=base64.b64encode(text.encode(encoding)).decode()) == {"text": text}


def test_decoded_text_keeps_its_last_line_end_and_loses_its_padding(stage):
    stage.serve(character(cut("north")))
    for padding in (b"", b"\x1a", b"\x1a\r\n", bytes(7)):
        encoded = base64.b64encode(b"play 1\r\n" + padding).decode()
        assert stage.control.call("text.decode", base64=encoded) == {"text": "play 1\r\n"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["sésame\r\n", "sésame\r\n\x1a\0\0", "\ufeff\xa0sésame\xa0\f"])
def test_the_server_and_mocapctl_agree_on_a_token_file(stage, encoding, text):
    (stage.folder / "token").write_bytes(text.encode(encoding))
    server = stage.serve(control={"port": 0, "token_file": "token"})
    run("mocapctl", *server.options, "status", "--token-file", stage.folder / "token")
    stage.connect_control().call("server.hello", token="sésame")


def test_both_refuse_a_token_file_that_would_have_to_be_guessed_at(stage):
    (stage.folder / "token").write_bytes("sésame".encode("latin-1"))
    server = stage.serve()
    refusals = [run("mocapctl", *server.options, "status", "--token-file", stage.folder / "token", status=1),
                run("mocapd", "--config", stage.write(control={"token_file": "token"}), "--check", status=1)]
    assert all("save it as UTF-8" in refusal.stderr for refusal in refusals)


def test_a_url_is_utf_8_or_names_nothing(stage):
    web = stage.serve(character(cut("north"), name="Zoë")).web
    assert fetch(web, "/api/render?character=Zo%C3%AB").status == 200
    assert fetch(web, "/api/render?character=Zo%EB").refusal == (404, "unknown_character")
