"""Subscribers that ask for only the characters near a point."""
import math

import pytest

import wire
from stages import character, cut
from stream_client import error_code


def vicinity(x, z, radius):
    return wire.table("Vicinity", x=x, y=0, z=z, radius=radius)


@pytest.fixture
def row(stage):
    stage.serve(*(character(cut("east"), name=name, autoplay=False, place={"x": x, "z": 0})
                  for name, x in [("ada", 0), ("bo", 10), ("cy", 20)]))
    return stage


def subscribed(stage, transport, near, **fields):
    client = stage.connect(transport)
    client.send("Subscribe", vicinity=near, **fields)
    return client, client.next_of("Welcome", "Error")


def names_in(frames):
    return {frame.description.name.decode() for frame in frames}


def test_a_subscriber_gets_those_who_are_near_and_can_move(row, transport):
    client, welcome = subscribed(row, transport, vicinity(1, 1, 3))
    assert welcome.knowsVicinity
    assert names_in(client.frames(10)) == {"ada"}
    assert row.control.call("subscriber.list")["subscribers"][0]["vicinity"] == {"x": 1, "y": 0, "z": 1, "radius": 3}

    client.send("SetVicinity", vicinity=vicinity(15, 0, 6))
    if transport == "udp":
        client.subscription["vicinity"] = vicinity(15, 0, 6)  # For its renewals.
    assert list(client.next_of("Farewell").characters) == [1]
    assert names_in(client.frames(10)) == {"bo", "cy"}


def test_a_vicinity_narrows_a_list_of_characters(row):
    client, _ = subscribed(row, "tcp", vicinity(5, 0, 6), characters=["bo", "cy"])
    assert names_in(client.frames(10)) == {"bo"}


def test_subscribing_again_with_another_vicinity_describes_only_the_newcomers(row):
    client, _ = subscribed(row, "tcp", vicinity(0, 0, 1))
    client.frames(1)
    client.send("Subscribe", vicinity=vicinity(0, 0, 11))
    assert client.next_of("Description").name == b"bo"


@pytest.mark.parametrize("wrong", [(0, 0, -1), (math.nan, 0, 1), (0, 0, math.inf)])
def test_a_vicinity_that_makes_no_sense_is_refused_and_the_last_one_holds(row, wrong):
    assert error_code(subscribed(row, "tcp", vicinity(*wrong))[1]) == "Unsupported"
    client, _ = subscribed(row, "tcp", vicinity(0, 0, 1))
    client.send("SetVicinity", vicinity=vicinity(*wrong))
    assert b"vicinity" in client.next_of("Error").message
    assert names_in(client.frames(10)) == {"ada"}
