"""The control port's manual and its OpenRPC document, against the real server."""
import base64
import json
import re
import shutil

import jsonschema
import pytest

import clips
import puppets
from control_client import contains, step
from programs import FREE_PORTS, ROOT
from stages import LITERAL, character, cut

MANUAL = (ROOT / "docs/control.md").read_text()
SUBJECTS = ("server|subscriber|rpc|clip|character|playlist|transport|transaction|schedule|record|events|text|show|stage"
            "|layer|aim|target|input|steer|wander")


@pytest.fixture(scope="module")
def openrpc():
    return json.loads((ROOT / "schemas/control.openrpc.json").read_text())


def validate(value, schema, document):
    jsonschema.Draft7Validator(schema | {"components": document.get("components", {})}).validate(value)


def test_every_example_runs_in_order_on_the_demo(stage, demo):
    stage.start("--config", demo, *FREE_PORTS)
    examples = re.findall(r"^ +--> (.*)\n +<-- (.*)$", MANUAL, re.MULTILINE)
    assert len(examples) == MANUAL.count("--> {") > 10
    for sent, shown in examples:
        reply = stage.control.exchange(sent.encode())
        assert contains(reply, json.loads(shown)), (shown, reply)


def test_discover_gives_the_published_document(stage, openrpc):
    stage.serve()
    assert stage.control.call("rpc.discover") == openrpc


def test_the_manual_and_the_document_name_the_same_methods(openrpc):
    without_events = re.sub(r"\| `type` \|.*?\n\n", "", MANUAL, flags=re.DOTALL)
    named = set(re.findall(rf"`((?:{SUBJECTS})\.[a-z]+)[` ]", without_events))
    assert named == {method["name"] for method in openrpc["methods"]}


def test_the_document_has_each_parameter_in_the_tables_of_the_manual(openrpc):
    known = {method["name"]: {param["name"] for param in method["params"]} for method in openrpc["methods"]}
    rows = [(name, cell) for name, cell in re.findall(r"^\| `([\w.]+)` \|(.*?)\|.*\|$", MANUAL, re.MULTILINE)
            if name in known]
    assert len(rows) > 25
    for name, cell in rows:
        assert set(re.findall(r"`([a-z_]+)`", cell.split(" as in ")[0])) <= known[name], name


def test_real_parameters_and_results_satisfy_the_document(stage, openrpc, real_clips):
    (stage.folder / "clips/empty.bvh").touch()
    shutil.copy(real_clips / "01_01.bvh", stage.folder / "clips")
    library = {"folders": ["clips"], "clips": {"north": LITERAL, "east": LITERAL}, "uploads": "uploads"}
    stage.add_clip("walk.bvh", puppets.clips()["walk"])
    stage.serve(character(cut("north", label="idle", repeat="until_next"), cut("east", snap=0.2), loop=True),
                {"name": "bo"}, state_dir="state", library=library, gaits={"walker": {"clips": ["walk"]}})
    stage.watch().frames(1)
    ada, ed, later = {"character": "ada"}, {"character": "ed-1"}, {"at_tick": 10 ** 6}
    calls = [("server.hello", {}), ("subscriber.list", {}), ("rpc.discover", {}), ("clip.list", {}),
             ("clip.info", {"clip": "north", "ranges": True}), ("clip.reload", {"clip": "east"}),
             ("clip.add", {"name": "new.bvh", "data": base64.b64encode(clips.NORTH.encode()).decode()}),
             ("character.create", {"character": "cy", "rig": "east", "place": {"x": 1}, "dry_run": True}),
             ("character.list", {}), ("character.place", ada | {"yaw": 90, "at_tick": 0}),
             ("record.start", ada | {"name": "take.bvh"}), ("playlist.get", ada), ("playlist.path", ada),
             ("playlist.get", {"character": "bo"}), ("playlist.save", ada | {"name": "one"}), ("playlist.list", {}),
             ("playlist.set", ada | {"items": [cut("east", blend={"kind": "crossfade"})], "within": 5}),
             ("playlist.load", ada | {"name": "one"}),
             ("playlist.edit", ada | {"ops": [{"op": "update", "id": "idle", "item": {"speed": None}}]}),
             ("layer.set", ada | {"layer": "a", "clip": "east", "in": 1, "mask": "body", "weight": 0.5}),
             ("layer.remove", ada | {"layer": "a", "fade": 1}), ("input.list", {}),
             ("character.create", {"character": "di", "rig": "01_01"}),
             ("aim.set", {"character": "di", "part": "head", "at": {"character": "ada"}}),
             ("aim.remove", {"character": "di", "part": "head"}),
             ("target.set", {"target": "ball", "x": 1, "y": 2, "z": 3}),
             ("character.create", {"character": "ed", "count": 1, "gait": "walker", "wander": {"area": [0, 0, 3, 3]}}),
             ("wander.set", ed | {"area": [0, 0, 4, 4], "idles": [{"clip": "walk"}]}), ("wander.remove", ed),
             ("character.set", ed | {"gait": "walker"}),
             ("playlist.set", ed | {"items": [{"to": {"x": 1, "z": 0}, "face": "di"}]}), ("playlist.get", ed),
             ("steer.to", ed | {"x": 1, "z": 2, "via": [{"x": 1, "z": 1}], "face": 90, "pace": 1}),
             ("steer.move", ed | {"vx": 1, "vz": 0}), ("steer.release", ed),
             ("transport.pause", later), ("schedule.list", {}), ("schedule.cancel", {"id": 1}),
             ("transport.stop", ada), ("transport.seek", ada | {"time": 1}), ("transport.set", {"speed": 2}),
             ("transport.step", ada | {"ticks": -1}), ("transport.next", ada | {"when": "now"}),
             ("transport.cut", ada | {"clip": "east", "in": 1}), ("transport.pose", ada | {"pose": "rest"}),
             ("server.status", {}), ("transport.play", {}), ("record.stop", ada),
             ("record.start", ada), ("record.discard", ada), ("text.decode", {"base64": "Wm/r"}),
             ("transaction.apply", later | {"calls": [step("transport.pause", **ada)]}),
             ("show.set", {"cues": [{"name": "a", "at": "00:00:09:00"},
                                    {"name": "b", "calls": [step("transport.next")]}]}),
             ("show.pause", {}), ("show.seek", {"time": 1}), ("show.go", {}), ("show.goto", {"cue": "a"}),
             ("show.step", {"ticks": 2}), ("show.get", {}),
             ("show.stop", {}), ("show.play", {}), ("stage.export", {"folder": "/"}),
             ("server.status", {}), ("character.remove", ada), ("events.subscribe", {}), ("events.unsubscribe", {})]
    methods = {method["name"]: method for method in openrpc["methods"]}
    assert {name for name, _ in calls} == methods.keys()
    for name, params in calls:
        schemas = {param["name"]: param["schema"] for param in methods[name]["params"]}
        for key, value in params.items():
            validate(value, schemas[key], openrpc)
        validate(stage.control.call(name, **params), methods[name]["result"]["schema"], openrpc)


def test_every_method_refuses_an_unknown_parameter_and_a_missing_one(stage, openrpc):
    stage.serve(character(cut("north")), state_dir="state")
    for method in openrpc["methods"]:
        assert stage.control.refusal(method["name"], colour="red") == "unknown_key", method["name"]
        if any(param.get("required") for param in method["params"]):
            assert stage.control.refusal(method["name"]) == "invalid_value", method["name"]
