"""What the C# and Godot 4 clients must do with a vicinity. A class that inherits these gives them a `transport`."""
import json
import struct

import numpy as np
import pytest

import crowds
from probes import node, same_name
from stages import character, cut
from stand_ins import Recorder

HERE, THERE = [1.5, -2.0, 3.25, 4.0], [-8.0, 0.5, 16.0, 0.0]


class Orders:
    """A file of JSON that a probe reads again and again, so that a test can tell it what to do next."""

    def __init__(self, folder, first):
        self.path = folder / "orders.json"
        self.give(first)

    def give(self, orders):
        draft = self.path.with_suffix(".draft")
        draft.write_text(json.dumps(orders))
        draft.replace(self.path)


def vicinity_in(request):
    return request.vicinity and [getattr(request.vicinity, field) for field in ("x", "y", "z", "radius")]


def serve_two(stage):
    """Their pelvises are at X and Z of (0, 0) and (5, 7)."""
    return stage.serve(character(cut("north"), autoplay=False), character(cut("east"), name="bo", autoplay=False))


class SubscriberChecks:
    @pytest.fixture
    def moves(self, tmp_path):
        """Whenever the list changes, the probe sets each vicinity in it, with no pause between them."""
        return Orders(tmp_path, [])

    @pytest.fixture
    def subscribe(self, engine, transport, moves):
        return lambda address, **task: engine.start("Subscribe", {
            "port": address[1], "transport": transport, "format": "Local", "timeout": 60, "moves": str(moves.path),
        } | task)

    @pytest.fixture
    def server(self, stage, transport):
        return stage.keep(Recorder(transport, crowds.welcome())).open()

    @pytest.fixture
    def old_server(self, stage, transport):
        return stage.keep(Recorder(transport, crowds.welcome(knows_vicinity=False))).open()

    def test_the_first_vicinity_and_each_move_are_written_aligned(self, subscribe, server, moves):
        subscribe(server.address, vicinity=HERE, joints=["odd"])
        first = server.wait_for("Subscribe")
        moves.give([THERE])
        move = server.wait_for("SetVicinity")
        for request, expected in ((first, HERE), (move, THERE)):
            assert vicinity_in(request) == expected
            assert request.data.index(struct.pack("<4d", *expected)) % 8 == 0
        assert move.cookie == server.cookie
        moves.give([None])
        server.wait_for("SetVicinity", lambda request: request.vicinity is None)

    def test_many_moves_make_few_messages_and_the_last_is_sent_once(self, subscribe, server, moves):
        probe = subscribe(server.address)
        probe.until(lambda line: line.get("subscribed"))
        moves.give([[x, 0, 0, 1] for x in range(1000)])
        server.wait_for("SetVicinity", lambda request: request.vicinity.x == 999)
        moves.give([[999, 0, 0, 1]])
        start = len(probe.lines_so_far())
        probe.until(lambda _: len(probe.seen) > start + 10)
        sent = [request.vicinity.x for request in server.requests if request.kind == "SetVicinity"]
        assert sent == sorted(set(sent)) and len(sent) < 100

    def test_a_later_subscribe_carries_the_latest_vicinity(self, subscribe, server, moves):
        subscribe(server.address, vicinity=HERE).until(lambda line: line.get("subscribed"))
        moves.give([THERE])
        server.wait_for("SetVicinity")
        server.requests.clear()
        server.hang_up()
        assert vicinity_in(server.wait_for("Subscribe")) == THERE

    def test_a_server_that_ignores_the_first_vicinity_has_refused(self, subscribe, old_server):
        status = subscribe(old_server.address, vicinity=HERE).until_fault("Refused")
        assert "ignored the option vicinity" in status.lower()

    def test_a_server_that_would_ignore_a_later_vicinity_causes_one_notice(self, subscribe, old_server, moves):
        probe = subscribe(old_server.address)
        probe.until(lambda line: line.get("subscribed"))
        moves.give([HERE, THERE])
        assert "ignores the vicinity" in probe.until(lambda line: line.get("notices"))["notice"]
        if old_server.cookie:
            old_server.wait_for("Subscribe", vicinity_in)  # The Welcome of this renewal must not end the subscription.
        old_server.send(crowds.description(1), crowds.frame(1, tick=7))
        probe.until_tick(7)
        assert probe.until(lambda line: "notices" in line)["notices"] == 1
        assert all(same_name(line["fault"], "None") for line in probe.seen)
        assert "SetVicinity" not in [request.kind for request in old_server.requests]

    @pytest.mark.parametrize("view", [5, 6])
    def test_a_character_leaves_and_comes_back(self, subscribe, server, view):
        probe = subscribe(server.address, vicinity=HERE)
        probe.until(lambda line: line.get("subscribed"))
        server.send(crowds.description(1, view=5), crowds.frame(1, tick=1, view=5))
        probe.until(lambda line: line.get("present"))
        server.send(crowds.farewell(1), crowds.farewell(1))
        probe.until(lambda line: line.get("present") == [])
        server.send(crowds.description(1, view), crowds.frame(1, tick=2, view=view))
        probe.until(lambda line: line.get("present"))
        assert [line["tick"] for line in probe.seen if "tick" in line] == [1, 2]

    def test_a_real_server_sends_those_who_are_near_in_the_subscriptions_axes(self, subscribe, stage, moves):
        probe = subscribe(serve_two(stage).stream, axes="Blender", metres_per_unit=0.01, vicinity=[500, -700, 0, 100])
        assert probe.until(lambda line: line.get("present"))["present"] == ["bo"]
        for vicinity, names in (([0, 0, 9000, 100], ["ada"]), ([500, -700, 0, 100], ["bo"]), (None, ["ada", "bo"])):
            moves.give([vicinity])
            probe.until(lambda line: line.get("present") == names)
        assert not any(line.get("notices") for line in probe.seen)


class FigureChecks:
    def test_a_figures_vicinity_follows_a_node_in_the_stages_space(self, engine, stage, tmp_path):
        server = stage.keep(Recorder("tcp", crowds.welcome(options=crowds.OPTIONS | {"axes": engine.axes}))).open()
        camera = Orders(tmp_path, [14, 2, 6, 3])  # Its place in the engine's world, and the radius.
        place = node("Figure", position=np.array([10, 0, 0]) * engine.mirror, scale=2)
        engine.figure(server.address, place=place, camera=str(camera.path))
        assert vicinity_in(server.wait_for("Subscribe")) == [2, 1, 3, 3]
        camera.give([8, 0, -4, 5])
        assert vicinity_in(server.wait_for("SetVicinity")) == [-1, 0, -2, 5]
        camera.give([8, 0, -4, 0])
        server.wait_for("SetVicinity", lambda request: request.vicinity is None)

    def test_a_figure_takes_the_character_near_its_camera_from_a_real_server(self, engine, stage, tmp_path):
        camera = Orders(tmp_path, [5 * engine.mirror[0].item(), 30, 7, 1])
        probe = engine.figure(serve_two(stage).stream, camera=str(camera.path))
        assert probe.until_tick(0)["character"] == "bo"
        camera.give([0, 30, 0, 1])
        probe.until(lambda line: line.get("character") == "ada")
