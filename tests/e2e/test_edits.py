"""playlist.edit, against a plain list."""
import copy
import random

import pytest
from pytest import approx

from clips import crane_pose
from control_client import step
from poses import assert_near, positions_of
from stages import LIVE_BLEND, character, cut

DEFAULTS = {"in": 0, "out": 2, "speed": 1, "repeat": 1, "hold": 0, "label": None}
CHOICES = {"clip": ["north", "east"], "in": [0, 0.3, 0.7], "out": [1, 1.6, 2], "speed": [0.5, 1, 4],
           "repeat": [1, 2, 5], "hold": [0, 0.25], "label": ["a", "b", "c"]}
FAULTS = [({"op": "remove", "id": 10 ** 9}, "unknown_item", "id"),
          ({"op": "insert", "item": cut("north"), "before": "nothing"}, "unknown_item", "before"),
          ({"op": "insert", "item": cut("west")}, "unknown_clip", "item.clip"),
          ({"op": "insert", "item": cut("north", 0, 9)}, "out_of_range", "item.out"),
          ({"op": "insert", "item": cut("north", spede=2)}, "unknown_key", "item.spede"),
          ({"op": "shuffle"}, "invalid_value", "op")]


def random_fields(chance, nullable=False):
    keys = chance.sample(sorted(CHOICES), chance.randint(1, 3))
    return {key: chance.choice(CHOICES[key] + [None] * (nullable and key != "clip")) for key in keys}


def random_op(chance, items):
    """Makes an op, and does it to `items`. An inserted item has no id until the server gives it one."""
    def pick(among):
        item = chance.choice(among)
        by_label = item["label"] and item is next(other for other in items if other["label"] == item["label"])
        return item, item["label"] if by_label and chance.random() < 0.5 else item["id"]

    def index_of(item):
        return next(index for index, other in enumerate(items) if other is item)

    def put(item, op):
        others = [other for other in named if other is not item]
        before, name = pick(others) if others and chance.random() < 0.7 else (None, None)
        items[:] = [other for other in items if other is not item]
        items.insert(index_of(before) if before else len(items), item)
        return op | ({"before": name} if before else {})

    named = [item for item in items if item["id"]]
    kind = chance.choice(["insert", "update", "move", "remove"]) if named else "insert"
    if kind == "insert":
        fields = {"clip": "north"} | random_fields(chance)
        return put(DEFAULTS | fields | {"id": None}, {"op": kind, "item": fields})
    item, name = pick(named)
    if kind == "move":
        return put(item, {"op": kind, "id": name})
    if kind == "remove":
        del items[index_of(item)]
        return {"op": kind, "id": name}
    fields = random_fields(chance, nullable=True)
    item.update({key: DEFAULTS[key] if value is None else value for key, value in fields.items()})
    return {"op": kind, "id": name, "item": fields}


def assert_matches(playlist, items):
    assert len(playlist["items"]) == len(items)
    start = 0
    for actual, item in zip(playlist["items"], items):
        duration = (item["out"] - item["in"]) / item["speed"] * item["repeat"] + item["hold"]
        expected = item | {"start": start, "duration": duration}
        assert {key: (DEFAULTS | actual)[key] for key in expected} == approx(expected)
        start += duration
    assert playlist["duration"] == approx(start)


@pytest.mark.parametrize("seed", range(4))
def test_random_edits_match_a_plain_list(stage, seed):
    stage.serve({"name": "ada", "rig": "north", "autoplay": seed % 2 == 0}, tick_rate=200)
    control, chance, items, used = stage.control, random.Random(seed), [], set()
    for _ in range(150):
        before, edited = control.call("playlist.get"), copy.deepcopy(items)
        ops = [random_op(chance, edited) for _ in range(chance.randint(1, 5))]
        fault, kind, path = chance.choice(FAULTS)
        at = chance.randint(0, len(ops))
        error = control.reply_to("playlist.edit", ops=[*ops[:at], fault, *ops[at:]])["error"]["data"]
        assert (error["kind"], error["path"]) == (kind, f"ops[{at}].{path}")
        assert control.refusal("playlist.edit", ops=ops, if_revision=before["revision"] + 1) == "stale_revision"
        trial = control.call("playlist.edit", ops=ops, dry_run=True)
        assert trial["dry_run"] and control.call("playlist.get") == before

        params = {"ops": ops, "if_revision": before["revision"], "loop": chance.choice([None, True, False])}
        if chance.random() < 0.3:
            [result] = control.call("transaction.apply", calls=[step("playlist.edit", **params)])["results"]
        else:
            result = control.call("playlist.edit", **params)
        after, items = control.call("playlist.get"), edited
        assert after["revision"] == result["revision"] == trial["revision"] == before["revision"] + 1
        assert after["loop"] == (before["loop"] if params["loop"] is None else params["loop"])
        for item, actual in zip(items, after["items"]):
            if not item["id"]:
                assert actual["id"] in result["ids"] and actual["id"] not in used
                item["id"] = actual["id"]
                used.add(item["id"])
        assert_matches(after, items)
        assert control.character()["item"] in ([item["id"] for item in items] or [None])


@pytest.fixture
def client(stage):
    """Paused 0.5 s into `b`, at 1 s of its clip."""
    stage.serve(character(cut("east", 0, 1, label="a"), cut("north", 0.5, 1.5, label="b"),
                          cut("east", 0, 1, label="c"), autoplay=False))
    client = stage.watch()
    assert_near(positions_of(stage.frame_at(client, 1.5)), crane_pose(7.5, 7, 90, 30))
    return client


@pytest.mark.parametrize("op, playhead", [
    ({"op": "remove", "id": "a"}, 0.5),
    ({"op": "insert", "item": cut("north", turn=90), "before": "a"}, 3.5),
    ({"op": "move", "id": "b"}, 2.5),
    ({"op": "update", "id": "b", "item": {"in": 0}}, 2),
    ({"op": "update", "id": "b", "item": {"speed": 2}}, 1.25),
    ({"op": "remove", "id": "c"}, 1.5)], ids=["remove", "insert", "move", "trim", "speed", "later"])
def test_the_playing_item_keeps_its_moment_and_its_place(stage, client, op, playhead):
    item = stage.control.character()["item"]
    for frame in [stage.frame_after(client, "playlist.edit", ops=[op]), *client.frames(5)]:
        assert (frame.item, frame.playhead, frame.jump) == (item, approx(playhead), False)
        assert_near(positions_of(frame), crane_pose(7.5, 7, 90, 30))


@pytest.mark.parametrize("op, playhead", [({"op": "remove", "id": "b"}, 1),
                                          ({"op": "update", "id": "b", "item": {"out": 0.75}}, 1.25)],
                         ids=["removed", "trimmed"])
def test_a_figure_whose_moment_is_gone_goes_on_to_what_comes_next(stage, client, op, playhead):
    frame = stage.frame_after(client, "playlist.edit", ops=[op])
    assert (frame.playhead, frame.jump, stage.control.character()["label"]) == (approx(playhead), False, "c")
    assert_near(positions_of(frame), crane_pose(7.5, 7, 90, 30))
    assert_near(positions_of(stage.frame_after_blend(client)), crane_pose(7.5 + 2 * LIVE_BLEND, 7, 90, -30))


def test_an_edit_keeps_the_options_that_it_leaves_out(stage, client):
    stage.control.call("playlist.edit", ops=[], loop=True, within=9)
    stage.control.call("playlist.edit", ops=[{"op": "remove", "id": "c"}])
    assert {"loop": True, "within": 9}.items() <= stage.control.call("playlist.get").items()
    stage.control.call("playlist.edit", ops=[], within=0)
    assert "within" not in stage.control.call("playlist.get")


def test_path_follows_the_figure_as_it_now_stands(stage, client):
    stage.control.call("character.place", x=0, z=0, yaw=0)
    path = stage.control.call("playlist.path")
    assert [seam["item"] for seam in path["seams"]] == stage.control.items("id")
    assert_near([[seam["x"], seam["z"]] for seam in path["seams"]], [[0, -2.5], [0, -0.5], [0, 0.5]], 1e-3)
    assert 3 < len(path["points"]) <= 2000
    for time, x, z in path["points"]:
        assert_near([x, z], [0, 2 * time - 2.5 - min(max(time - 1, 0), 1)], 2e-3)
