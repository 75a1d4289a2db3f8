"""Cues over OSC, sent or encoded by liblo's oscsend."""
import random
import socket
import struct
import subprocess

import liblo
import pytest

from control_client import contains
from programs import run, wait_until
from stages import character, cut


def serve(stage, **osc):
    items = cut("north", repeat="until_next", label="idle"), cut("east", repeat=1000, label="run")
    stage.serve(*(character(*items, name=name, autoplay=False) for name in ("ada", "bo")), osc={"port": 0} | osc)


def encoded(*message):
    return subprocess.check_output(["oscsend", "-", *message])


def bundle(*parts):
    far_future = b"\xf0" + bytes(7)
    return b"#bundle\0" + far_future + b"".join(struct.pack(">i", len(part)) + part for part in parts)


def send(stage, *datagrams, source="127.0.0.1"):
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        sender.bind((source, 0))
        for datagram in datagrams:
            sender.sendto(datagram, stage.server.osc)


def wait_for(stage, ada, bo):
    wait_until(lambda: contains(stage.control.status()["characters"], [ada, bo]), f"{ada} and {bo}")


def assert_ignored(stage, *datagrams, source="127.0.0.1"):
    """Cues run in order, so once a last one for bo has run, the others have had their turn."""
    before = stage.control.character()
    send(stage, *datagrams, source=source)
    send(stage, encoded("/mocapd/cut", "ss", "run", "bo"))
    wait_for(stage, {}, {"label": "run"})
    assert stage.control.character() == before


def test_oscsend_fires_every_cue(stage):
    serve(stage)
    playing, paused = {"state": "playing"}, {"state": "paused"}
    for message, ada, bo in [(["/mocapd/play"], playing, playing),
                             (["/mocapd/pause", "s", "bo"], playing, paused),
                             (["/mocapd/next", "s", "ada"], {"label": "run"}, {"label": "idle"}),
                             (["/mocapd/cut", "ss", "idle", "ada"], {"label": "idle"}, {"label": "idle"}),
                             (["/mocapd/cut", "s", "run"], {"label": "run"}, {"label": "run"} | paused),
                             (["/mocapd/stop"], {"playhead": 0} | paused, {"playhead": 0}),
                             (["/mocapd/play", "f", "1"], playing, playing),
                             (["/mocapd/pause", "i", "127"], paused, paused)]:
        subprocess.run(["oscsend", *map(str, stage.server.osc), *message], check=True)
        wait_for(stage, ada, bo)


def test_a_bundle_runs_at_once_and_in_order(stage):
    serve(stage)
    send(stage, bundle(encoded("/mocapd/play"), bundle(encoded("/mocapd/pause", "s", "ada"))))
    wait_for(stage, {"state": "paused"}, {"state": "playing"})


def test_what_a_desk_sends_for_others_does_not_crowd_out_a_cue(stage):
    serve(stage)
    send(stage, bundle(*[encoded("/fader", "f", "0.5")] * 200, encoded("/mocapd/play")))
    wait_for(stage, {"state": "playing"}, {})


def test_the_release_of_a_button_is_ignored(stage):
    serve(stage)
    assert_ignored(stage, encoded("/mocapd/play", "f", "0"), encoded("/mocapd/play", "i", "0"))


def test_a_name_that_is_not_utf_8_is_refused_and_not_guessed_at(stage):
    serve(stage)
    assert_ignored(stage, encoded("/mocapd/play", "s", "Zoe").replace(b"Zoe", "Zoë".encode("latin-1")))
    stage.server.wait_for_log("is not UTF-8")


def test_bad_cues_are_logged_and_garbage_is_survived(stage):
    serve(stage)
    nested, whole = encoded("/mocapd/dance"), encoded("/mocapd/play", "s", "ada")
    for _ in range(3000):
        nested = bundle(nested)
    assert_ignored(stage, encoded("/mocapd/cut", "ss", "waltz", "ada"), encoded("/mocapd/play", "s", "cy\nforged"),
                   encoded("/mocapd/cut"), b"", whole[:-3], bundle(whole)[:-1], bundle() + b"\xff" * 4, nested,
                   random.Random(1).randbytes(512))
    stage.server.stop()
    assert "waltz" in stage.server.log and "\nforged" not in stage.server.log


@pytest.mark.parametrize("allow, obeyed, stranger", [(["127.0.0.1"], "127.0.0.1", "127.0.0.2"),
                                                     (["::1", "127.0.0.0/30"], "127.0.0.3", "127.0.0.4")])
def test_only_listed_senders_are_obeyed(stage, allow, obeyed, stranger):
    serve(stage, allow=allow)
    assert_ignored(stage, encoded("/mocapd/play"), source=stranger)
    send(stage, encoded("/mocapd/play"), source=obeyed)
    wait_for(stage, {"state": "playing"}, {})


@pytest.mark.parametrize("osc", [{"host": "0.0.0.0"}, {"allow": ["desk"]}, {"allow": ["127.0.0.0/33"]}], ids=str)
def test_a_missing_or_bad_allow_list_is_refused(stage, osc):
    assert "allow" in run("mocapd", "--config", stage.write(osc=osc), "--check", status=1).stderr


def test_osc_is_off_by_default(stage):
    server = stage.serve()
    stage.control.status()
    assert "osc" not in server.output


@pytest.fixture
def desk(stage):
    """Serves a show that replies to a socket. Gives a function that sends a message, and returns what came back."""
    heard, server = [], liblo.Server()
    server.add_method(None, None, lambda address, arguments: heard.append((address, *arguments)))
    items = cut("north", repeat="until_next", label="1.5"), cut("east", repeat=1000, label="2")
    stage.serve(*(character(*items, name=name) for name in ("ada", "7")),
                osc={"port": 0, "reply": {"port": server.port}},
                show={"autoplay": False, "cues": [{"name": "0.1"}, {"name": "12"}]})

    def exchange(*message, event=None):
        """Gives the reply, once `event` has come too."""
        def replies():
            server.recv(10)
            return (event is None or event in heard) and [one for one in heard if "event" not in one[0]]
        heard.clear()
        send(stage, encoded(*message))
        return wait_until(replies, f"an answer to {message}")[0]
    yield exchange
    server.free()


def test_the_show_is_run_over_osc_with_replies(stage, desk):
    for message, show in [(["/mocapd/goto", "i", "12"], {"next": "12"}),
                          (["/mocapd/goto", "ff", "0.1", "1"], {"next": "0.1"}),
                          (["/mocapd/seek", "f", "2.1"], {"time": 2.1}),
                          (["/mocapd/go", "I"], {"next": "12"}),
                          (["/mocapd/show/seek", "s", "00:00:03:00"], {"time": 3}),
                          (["/mocapd/seek", "s", "00:00:04:00"], {"time": 4}),
                          (["/mocapd/seek", "i", "0"], {"time": 0}),
                          (["/mocapd/speed", "d", "0.5"], {"speed": 0.5}),
                          (["/mocapd/play", "T"], {"state": "playing"}),
                          (["/mocapd/show/pause"], {"state": "paused"}),
                          (["/mocapd/show/stop"], {"time": 0})]:
        assert desk(*message) == ("/mocapd/reply", message[0])
        assert contains(stage.control.call("show.get"), show), message
    assert desk("/mocapd/goto", "s", "13")[:2] == ("/mocapd/error", "/mocapd/goto")
    assert "no address" in desk("/mocapd/goo")[2]
    stage.control.call("show.seek", time=1.5)
    assert desk("/mocapd/go", event=("/mocapd/event/cue", "0.1", 1.5))
    assert desk("/mocapd/show/play", event=("/mocapd/event/show", "playing", 1.5))


def test_a_label_may_be_a_number_and_a_buttons_value_may_follow_a_name(stage, desk):
    def labels():
        return [one["label"] for one in stage.control.status()["characters"]]

    for message, expected in [(["f", "2"], ["2", "2"]), (["fsf", "1.5", "ada", "1"], ["1.5", "2"]),
                              (["si", "1.5", "7"], ["1.5", "1.5"]), (["ii", "2", "127"], ["2", "2"])]:
        assert desk("/mocapd/cut", *message)[0] == "/mocapd/reply" and labels() == expected
    send(stage, encoded("/mocapd/cut", "ff", "1.5", "0"), encoded("/mocapd/cut", "ssF", "1.5", "ada"))
    assert desk("/mocapd/pause", "sf", "ada", "1")[0] == "/mocapd/reply" and labels() == ["2", "2"]
