"""The published JSON Schema of the stage file, against the manual and against `mocapd --check`."""
import json
import re

import jsonschema
import pytest

import walkers
from programs import ROOT, run
from stages import character, cut

UDP = {"type": "udp", "host": "127.0.0.1", "port": 7710}


def without_comments(text):
    return re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda match: match[1] or "", text, flags=re.DOTALL)


def with_item(**fields):
    return {"characters": [character(cut("north", **fields))]}


def with_character(**fields):
    return {"characters": [{"name": "ada", "rig": "north"} | fields]}


def with_clip(**fields):
    return {"library": {"folders": ["clips"], "clips": {"north": fields}}}


GOOD = [
    {}, {"$schema": "stage.schema.json"}, {"tick_rate": 29.97}, {"tick_rate": None, "web": None},
    {"stream": {"host": "::1", "port": 0, "max_datagram": 512, "spin_us": 0, "token_file": "token"}},
    {"control": {"token_file": "token"}},
    {"web": {"allowed_hosts": ["stage.test"], "allowed_origins": ["http://localhost:5173"]}},
    {"osc": {}}, {"osc": {"host": "127.0.0.1", "port": 0, "allow": ["127.0.0.0/8", "::1"]}},
    {"osc": {"reply": {"port": 53000}}}, {"show": {}}, {"show": {"timecode": {"source": "artnet", "rate": 29.97}}},
    {"show": {"autoplay": False, "cues": [{"name": "a", "at": "00:00:01:00"}, {"name": "b", "expect": 0}]}},
    {"state_dir": "state", "playlists_dir": "lists", "recordings_dir": "takes"},
    {"library": {"folders": ["clips"], "follow_links": True}},
    with_clip(units=0.05, up="-z", floor=1, rate=30, leading_t_pose=True, position_channels="add"),
    with_character(place={"yaw": 90}, autoplay=False, relaxed_hands=False, rename={"Boom": "Arm"}),
    with_character(playlist={"clip": "north", "sequence": "cuts.txt", "loop": True, "within": 9}),
    with_character(playlist={"items": [], "in_place": True}),
    {"inputs": [{"name": "a", "type": "vmc"}, {"name": "b", "type": "stream", "subject": "ada", "buffer": 0.1}]},
    with_character(layers=[{"name": "a", "clip": "north", "in": 1, "mask": ["Boom"], "mode": "additive", "fade": 0},
                           {"name": "b", "items": [cut("north")], "loop": True, "weight": 0.5}], aims=[]),
    with_item(label="a", speed=100, repeat=2, hold=1, align="none", turn=-720, snap=5),
    with_item(repeat="until_next", blend={"kind": "crossfade", "seconds": 0.1}), with_item(speed=None),
    with_character(count=2),
    {"gaits": {"a": {"clips": ["wa*", {"clip": "walk", "in": 0}], "mirror": False}}}
    | with_character(rig=None, gait="a", wander={"area": [0, 0, 3, 3], "seed": 1, "idles": [{"clip": "walk"}]},
                     playlist={"items": [{"to": {"x": 1, "z": 1}, "via": [{"x": 0, "z": 1}], "face": 9, "pace": 1}]}),
    {"outputs": [UDP | {"characters": ["cy"], "format": "world", "axes": "unreal", "units": "cm", "rate_divisor": 2,
                        "joints": ["Boom"], "packed_rotations": True, "describe_every": 0.05}]},
    {"outputs": [{"type": "multicast", "host": "239.255.77.1", "port": 7710, "interface": "lo", "ttl": 0}]},
    {"outputs": [{"type": "osc", "port": 7000, "prefix": "/a/b", "format": "world", "axes": "unity", "units": "cm"}]},
    {"outputs": [{"type": "natnet"}, {"type": "natnet", "port": 0, "data_port": 0, "multicast": True, "ttl": 0,
                                      "up": "z", "skeleton_space": "local", "rigid_bodies": False,
                                      "allow": ["127.0.0.1"]}]},
]

BAD = [
    {"library": {}}, {"library": {"folders": "clips"}}, {"tick_rat": 60}, {"tick_rate": 0.5}, {"tick_rate": 1001},
    {"stream": {"port": 65536}}, {"stream": {"port": 1.5}}, {"stream": {"max_datagram": 511}},
    {"control": {"token": "x"}}, {"web": {"allowed_hosts": "stage.test"}}, {"osc": {"allow": [7]}}, {"state_dir": 7},
    {"osc": {"reply": {}}}, {"show": {"timecode": {"rate": 60}}}, {"show": {"timecode": {"start": 3600}}},
    {"gaits": {"a": {}}}, {"gaits": {"a": {"clips": []}}}, with_character(count=0), with_character(wander={}),
    with_character(wander={"area": [0, 0, 1]}), with_character(playlist={"items": [{"to": {"x": 1}}]}),
    {"show": {"cues": [{}]}}, {"show": {"cues": [{"name": "a", "at": "12"}]}}, with_character(playlist=7),
    {"show": {"cues": [{"name": "a", "calls": [{"params": {}}]}]}},
    {"inputs": [{"name": "a"}]}, {"inputs": [{"name": "a", "type": "suit"}]},
    with_character(layers=[{"clip": "north"}]), with_character(layers=[{"name": "a", "clip": "north", "mask": "legs"}]),
    with_character(layers=[{"name": "a", "clip": "north", "weight": 2}]), with_character(aims=[{"part": "head"}]),
    with_character(aims=[{"part": "head", "at": {"x": 1, "z": 2}}]),
    with_clip(units="yards"), with_clip(units=0), with_clip(up="w"), with_clip(position_channels="multiply"),
    {"characters": [{}]}, with_character(name=""), with_character(place={"y": 1}), with_character(autoplay="no"),
    with_character(playlist={"items": [{}]}), with_character(playlist={"items": [cut("north")], "clip": "north"}),
    with_character(playlist={"sequence": "cuts.txt"}),
    with_item(speed=0), with_item(speed=101), with_item(repeat=0), with_item(repeat=1.5), with_item(repeat="always"),
    with_item(hold=-1), with_item(align="left"), with_item(snap=6), with_item(blend=-1), with_item(label="x" * 256),
    with_item(blend={"kind": "wipe"}), with_item(mirror=1),
    {"outputs": [{"type": "udp"}]}, {"outputs": [UDP | {"type": "tcp"}]}, {"outputs": [UDP | {"ttl": 1}]},
    {"outputs": [UDP | {"axes": "maya"}]}, {"outputs": [UDP | {"describe_every": 61}]},
    {"outputs": [UDP | {"rate_divisor": 0}]}, {"outputs": [UDP | {"port": 0}]}, {"outputs": [UDP] * 257},
    {"outputs": [{"type": "osc"}]}, {"outputs": [{"type": "osc", "port": 7000, "format": "channels"}]},
    {"outputs": [{"type": "natnet", "up": ""}]}, {"outputs": [{"type": "natnet", "units": "cm"}]},
    {"outputs": [{"type": "vmc", "rotations": "world"}]},
]


@pytest.fixture(scope="module")
def validator():
    schema = json.loads((ROOT / "schemas/stage.schema.json").read_text())
    kind = jsonschema.validators.validator_for(schema)
    kind.check_schema(schema)
    return kind(schema)


def test_the_demo_and_every_stage_in_the_manual_are_valid(validator):
    blocks = [block for page in ROOT.glob("docs/*.md")
              for block in re.findall(r"^```jsonc?\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)]
    stages = [block for block in blocks if '"library"' in block]
    assert len(stages) >= 3
    for text in [*stages, *(path.read_text() for path in ROOT.glob("config/*.json"))]:
        validator.validate(json.loads(without_comments(text)))


@pytest.mark.parametrize("cases, good", [(GOOD, True), (BAD, False)], ids=["good", "bad"])
def test_the_schema_and_the_server_agree(stage, validator, cases, good):
    stage.add_clip("walk.bvh", walkers.cycle())
    (stage.folder / "token").write_text("open sesame")
    (stage.folder / "cuts.txt").write_text("play 0 stop 1")
    assert [keys for keys in cases if validator.is_valid(json.loads(stage.write(**keys).read_text())) != good] == []
    for keys in cases:
        run("mocapd", "--config", stage.write(**keys), "--check", status=0 if good else 1)


def test_the_published_schema_is_the_one_that_the_tables_of_fields_give(validator):
    assert json.loads(run("mocapd", "schema").stdout) == validator.schema, "run `make schemas`"


@pytest.mark.parametrize("key", ["start", "duration"])
def test_an_item_key_that_has_no_effect_is_warned_of_and_not_offered(stage, validator, key):
    path = stage.write(character(cut("north") | {key: 1}))
    assert re.search(rf"warning: .*stage.json:\d+.*items\[0\].{key}", run("mocapd", "--config", path, "--check").stderr)
    assert validator.is_valid(json.loads(path.read_text()))
    assert key not in validator.schema["definitions"]["item"]["properties"]
