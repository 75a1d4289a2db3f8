"""Vicinities, against a mock and against a real server."""
import math

import pytest

import mocapd
import plain
from composed import DESCRIPTION, FRAME, RUN, WELCOME
from mocapd import Vicinity
from mock_stream import MockTcpStream
from programs import TIMEOUT, wait_until
from stages import character, cut
from test_session import Conversation

KNOWING = WELCOME | {"knows_vicinity": True}
HERE = Vicinity(1, 2, 3, 4)
HERE_AS_SENT = {"x": 1, "y": 2, "z": 3, "radius": 4}


def told(talk, vicinity, after=0):
    """The type, the vicinity and the cookie of each request that follows."""
    talk.now += after
    assert talk.session.steer(vicinity, talk.now) is None
    return [(request["type"], request.get("vicinity"), request["cookie"]) for request in talk.requests()]


@pytest.fixture
def udp(tmp_path):
    talk = Conversation(tmp_path)
    talk.hear({"type": "Challenge", "cookie": 77}, KNOWING, DESCRIPTION)
    talk.session.take_requests(talk.now)
    return talk


def test_a_move_has_the_cookie_and_later_subscribes_have_the_latest_vicinity(udp):
    assert told(udp, HERE) == [("SetVicinity", HERE_AS_SENT, 77)]
    assert told(udp, HERE, after=0.1) == []
    assert told(udp, HERE, after=0.7) == [("Subscribe", HERE_AS_SENT, 77)]
    udp.hear({"type": "Challenge", "cookie": 78})
    assert told(udp, None) == [("Subscribe", HERE_AS_SENT, 78), ("SetVicinity", None, 78)]


def test_moves_are_sent_at_most_30_times_a_second_and_the_last_one_always_is(udp):
    moves = []
    for millisecond in range(500):
        udp.now += 0.001
        udp.session.steer(Vicinity(millisecond, 0, 0, 9), udp.now)
        moves += udp.session.take_requests(udp.now)
    assert len(moves) == 15
    assert told(udp, Vicinity(499, 0, 0, 9), after=0.04) == [("SetVicinity", dict(x=499, y=0, z=0, radius=9), 77)]


@pytest.mark.parametrize("view", [DESCRIPTION["view"], DESCRIPTION["view"] + 5])
def test_a_character_comes_back_in_the_same_view_or_a_higher_one(udp, view):
    farewell = {"type": "Farewell", "characters": [DESCRIPTION["character"]]} | RUN
    assert list(udp.session.descriptions_by_name()) == [DESCRIPTION["name"]]
    assert udp.hear(FRAME, farewell, farewell) == [120]
    assert udp.session.descriptions_by_name() == {}
    assert udp.hear(DESCRIPTION | {"view": view}, FRAME | {"view": view, "tick": 150}) == [150]
    assert udp.session.descriptions_by_name()[DESCRIPTION["name"]].view == view


def test_an_older_server_is_a_notice_after_its_welcome_and_a_refusal_at_the_next(subscribe, tmp_path):
    with MockTcpStream() as server:
        subscriber = subscribe(server.address, format="world")
        assert "vicinity" not in Conversation(tmp_path).read(server.accept())
        server.send([plain.write(WELCOME)])
        wait_until(lambda: subscriber.is_subscribed, "the subscription")
        subscriber.set_vicinity(HERE)
        assert wait_until(lambda: subscriber.notice, "the notice").kind == "unsupported"
        assert subscriber.is_subscribed and subscriber.vicinity == HERE

        assert Conversation(tmp_path).read(server.accept())["vicinity"] == HERE_AS_SENT
        server.send([plain.write(WELCOME)])
        wait_until(lambda: isinstance(subscriber.error, mocapd.RefusedError), "the refusal")
        assert "does not offer a vicinity" in str(subscriber.error)
        assert subscriber.notice_count == 1


@pytest.mark.parametrize("numbers", [(math.nan, 0, 0, 1), (0, math.inf, 0, 1), (0, 0, -math.inf, 1), (0, 0, 0, -1),
                                     (0, 0, 0, math.inf)])
def test_a_vicinity_that_could_never_work_cannot_be_made(numbers):
    with pytest.raises(ValueError, match="finite"):
        Vicinity(*numbers)


def test_only_a_vicinity_is_taken_for_one(subscribe, vacant_address):
    with pytest.raises(ValueError, match="must be a Vicinity"):
        subscribe(vacant_address, vicinity=(1, 2, 3, 4))
    with pytest.raises(ValueError, match="must be a Vicinity"):
        subscribe(vacant_address).set_vicinity((1, 2, 3, 4))


def test_a_real_server_sends_those_who_are_near_a_point_that_moves(stage, subscribe, transport):
    server = stage.serve(*(character(cut("north"), name=name, autoplay=False, place={"x": 0, "z": z})
                           for name, z in (("ada", 0), ("bo", 50))))
    # In Blender's axes and centimetres, bo is at y = -5000. The point's height does not count.
    by_ada, by_bo = Vicinity(0, 0, 9000, 500), Vicinity(0, -5000, 9000, 500)
    subscriber = subscribe(server.stream, transport=transport, axes="blender", metres_per_unit=0.01, vicinity=by_ada)
    assert {subscriber.receive(TIMEOUT).description.name for _ in range(4)} == {"ada"}
    for vicinity, names in ((by_bo, {"bo"}), (Vicinity(9000, 0, 0, 500), set()), (by_ada, {"ada"}),
                            (None, {"ada", "bo"})):
        subscriber.set_vicinity(vicinity)
        wait_until(lambda: set(subscriber.descriptions) == names, f"the characters {names}")
        subscriber.poll()
        assert {subscriber.receive(TIMEOUT).description.name for _ in range(4 * len(names))} == names
    assert subscriber.notice is None
