"""Servers that share one stage file, each with its part of the characters."""
import json
import signal
import time
import zlib

import pytest

from brokers import Broker, Watch
from control_client import ControlClient, code_and_kind, step
from programs import Server, address_text, run, wait_until
from stages import character, cut

SHARDS = 3
CROWD = [f"extra-{n}" for n in range(1, 13)]


def owner(name):
    """As docs/crowds.md gives the rule."""
    return zlib.crc32(name.split(".")[0].encode()) % SHARDS + 1


def stranger_to(name):
    return next(other for other in CROWD if owner(other) != owner(name))


def write(stage, *others, **keys):
    crowd = character(cut("north"), cut("east", label="east"), name="extra", count=len(CROWD), loop=True)
    return stage.write(crowd, *others, **{"epoch": round(time.time()) - 5} | keys)


def serve_all(stage, path):
    """By their numbers."""
    shards = {}
    for number in range(1, SHARDS + 1):
        shards[number] = stage.start("--config", path, "--shard", f"{number}/{SHARDS}"), stage.control
    return shards


def names_on(control):
    return [each["name"] for each in control.call("character.list")["characters"]]


def mocapctl(shards, *arguments, **options):
    addresses = [word for server, _ in shards.values() for word in ("--control", address_text(server.control))]
    return run("mocapctl", *addresses, *arguments, **options)


def test_through_a_broker_the_shards_give_the_frames_of_the_whole_stage(stage):
    broker = Broker(stage).start()
    cues = [{"name": "hold", "at": 1, "calls": [step("transport.pause", character="extra-1")]},
            {"name": "all", "at": 2, "calls": [step("transport.cut", item="east")]},
            {"name": "more", "at": 3, "calls": [step("character.create", character="late", count=4, rig="north")]}]
    path = write(stage, outputs=[broker.output(formats=["world"])], show={"cues": cues})
    shards = serve_all(stage, path)
    everyone = CROWD + [f"late-{n}" for n in range(1, 5)]
    for number, (_, control) in shards.items():
        assert names_on(control) == [name for name in everyone if owner(name) == number]
        assert control.status()["shard"] == f"{number}/{SHARDS}"

    whole = stage.folder / "whole.json"
    whole.write_text(json.dumps(json.loads(path.read_text()) | {"outputs": []}))
    stage.start("--config", whole)
    probe, direct = broker.connect("mocapd.*.world"), stage.watch()
    first = direct.frames(1)[0].tick + 1
    expected = {(frame.description.name.decode(), frame.tick): list(frame.values)
                for frame in direct.frames_to(first + 40)}
    published = {(frame.subject.split(".")[1], frame.tick): list(frame.values) for frame in probe.frames_to(first + 40)}
    common = expected.keys() & published.keys()
    assert {name for name, _ in common} == set(everyone)
    assert all(published[key] == pytest.approx(expected[key], abs=1e-5) for key in common)

    with Watch(broker) as watch:
        assert all(watch.first_tick_after(name=name) for name in CROWD)


def test_a_call_for_one_character_is_taken_by_its_shard_alone(stage):
    shards = serve_all(stage, write(stage))
    other = shards[owner(stranger_to("extra-1"))][1]
    reply = other.reply_to("transport.pause", character="extra-1")
    assert code_and_kind(reply) == (-32004, "other_shard")
    assert f'"extra-1" belongs to shard {owner("extra-1")}/3' in reply["error"]["message"]

    mocapctl(shards, "pause", "--character", "extra-1")
    wait_until(lambda: shards[owner("extra-1")][1].character("extra-1")["state"] == "paused", "the pause")
    assert "extra-1" in mocapctl(shards, "status", "--character", "extra-1").stdout
    assert "no character is named" in mocapctl(shards, "pause", "--character", "nobody", status=1).stderr

    calls = [step("transport.pause", character=name) for name in ("extra-1", stranger_to("extra-1"))]
    assert other.call("transaction.apply", calls=calls)["results"] == [{"shard": f"{owner('extra-1')}/3"}, {}]
    assert "other shards have characters too" in other.reply_to("character.place", x=1)["error"]["message"]
    assert "each shard has its own ids" in other.reply_to("transport.cut", item=1)["error"]["message"]
    assert "only some of the characters" in other.reply_to("stage.export")["error"]["message"]


def test_the_status_says_which_shard_it_is(stage):
    server = stage.start("--config", write(stage), "--shard", "2/3")
    report = run("mocapctl", "--control", address_text(server.control), "status").stdout
    assert ["shard", "2/3"] in [line.split() for line in report.splitlines()]


def test_each_shard_keeps_its_own_state_and_follows_the_file(stage):
    path = write(stage, state_dir="state")
    shards = serve_all(stage, path)
    number = owner("extra-1")
    server, control = shards[number]
    control.call("character.remove", character="extra-1")
    server.stop(signal.SIGKILL)
    assert {folder.name for folder in (stage.folder / "state").glob("shard*")} == {f"shard-{n}-of-3" for n in shards}

    with Server("mocapd", "--config", path, "--shard", f"{number}/3") as again:
        control = stage.keep(ControlClient(again.control))
        own = [name for name in CROWD[1:] if owner(name) == number]
        assert names_on(control) == own
        write(stage, character(cut("east"), name="new", count=9), state_dir="state")
        again.process.send_signal(signal.SIGHUP)
        again.wait_for_log("reloaded")
        assert names_on(control) == own + [f"new-{n}" for n in range(1, 10) if owner(f"new-{n}") == number]


def test_characters_that_face_each_other_have_to_share_a_shard(stage, real_clips):
    def check(name, other, status):
        looking = character({"clip": "01_01"}, name=name, aims=[{"part": "head", "at": {"character": other}}])
        path = stage.write(looking, character({"clip": "01_01"}, name=other), epoch=0,
                           library={"folders": [str(real_clips)]})
        return run("mocapd", "--config", path, "--check", "--shard", f"{owner(name)}/3", status=status)

    refusal = check("extra-1", stranger_to("extra-1"), 1).stderr
    assert "characters[0].aims[0].at.character" in refusal and "alike up to a dot" in refusal
    assert "duet.bo" in check("duet.ada", "duet.bo", 0).stdout


def test_an_output_that_every_shard_would_send_to_one_receiver_is_warned_of(stage):
    def warnings(**keys):
        path = write(stage, outputs=[{"type": "udp", "host": "127.0.0.1", "port": 9} | keys])
        return run("mocapd", "--config", path, "--check", "--shard", "1/3").stderr

    assert "outputs[0]: every shard sends it" in warnings()
    assert "output" not in warnings(characters=["extra-1"])


def test_a_shard_renders_its_own_characters(stage):
    run("mocapd", "render", "--config", write(stage), "--shard", "2/3", "--all", stage.folder / "out")
    assert {file.stem for file in (stage.folder / "out").iterdir()} == {name for name in CROWD if owner(name) == 2}


@pytest.mark.parametrize("text", ["0/4", "5/4", "2", "2/", "/4", "2/4/6", "two/4", "1/1025", "-1/4"])
def test_a_shard_that_does_not_exist_is_refused(stage, text):
    assert "likes of 2/4" in run("mocapd", "--config", write(stage), f"--shard={text}", status=2).stderr


def test_shards_need_an_epoch_and_a_large_stage_needs_shards(stage):
    path = stage.write(character(cut("north")))
    assert "epoch: is needed with --shard" in run("mocapd", "--config", path, "--shard", "1/2", status=1).stderr
    path = stage.write({"name": "extra", "count": 40_000}, epoch=0)
    assert "limit of 32768; share them among servers" in run("mocapd", "--config", path, "--check", status=1).stderr
    report = run("mocapd", "--config", path, "--check", "--shard", "1/100").stdout
    assert report.count("waits for a playlist") == sum(zlib.crc32(b"extra-%d" % n) % 100 == 0 for n in range(1, 40_001))
