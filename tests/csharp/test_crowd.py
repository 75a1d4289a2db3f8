"""The subscriber with thousands of characters."""
import crowds
import wire
from crowd_checks import check_that_every_character_of_a_crowd_is_kept
from programs import wait_until
from stand_ins import Canned, Recorder


def count_frames(engine, address, **task):
    return engine.start("Count", {"port": address[1]} | task)


def test_every_character_of_a_crowd_is_kept(engine, stage):
    check_that_every_character_of_a_crowd_is_kept(engine, stage)


def test_the_queue_holds_four_frames_for_each_character(engine, stage):
    server = stage.keep(Canned(crowds.crowd(characters=2000, ticks=5))).open()
    line, = count_frames(engine, server.address, overflow=2000, last=9999).all_lines()
    assert line == {"first": 2000, "taken": 8000, "dropped": 2000}


def test_beyond_the_most_characters_the_quietest_is_forgotten(engine, stage):
    ids = range(1, 131072 + 1)
    messages = [crowds.welcome(), *map(crowds.description, ids), crowds.frame(1, tick=1), crowds.description(200000),
                crowds.frame(1, tick=2), crowds.frame(3, tick=3), crowds.frame(2, tick=4)]
    server = stage.keep(Canned(b"".join(messages))).open()
    probe = engine.start("Subscribe", {"port": server.address[1]})
    assert "a frame came before its description" in probe.until_fault("Malformed")
    probe.until(lambda line: "tick" not in line)
    assert [line["tick"] for line in probe.seen if "tick" in line][:3] == [1, 2, 3]


def test_udp_joins_the_equal_fragments_of_many_messages_that_are_interleaved(engine, stage):
    server = stage.keep(Recorder("udp", crowds.welcome())).open()
    probe = count_frames(engine, server.address, transport="udp", last=299)
    server.wait_for("Subscribe")
    server.send(crowds.description(1))
    for index in range(2):
        for tick in range(300):
            whole = crowds.frame(1, tick)
            half = whole[index * len(whole) // 2:][:len(whole) // 2]
            server.send(wire.encode("Fragment", messageId=tick, index=index, count=2, bytes=list(half)))
    assert probe.all_lines() == [{"first": 0, "taken": 300, "dropped": 0}]


def test_udp_asks_for_the_descriptions_of_a_crowd_without_waiting_for_renewals(engine, stage):
    server = stage.keep(Recorder("udp", crowds.welcome())).open()
    count_frames(engine, server.address, transport="udp", last=1)
    server.wait_for("Subscribe")
    server.send(*(crowds.frame(character, 0) for character in range(1, 201)))
    wait_until(lambda: {request.view for request in server.requests if request.kind == "Describe"} == {*range(1, 201)},
               "a Describe for each view")
