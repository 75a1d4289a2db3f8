"""What the C# client and both of Godot's must do with a crowd."""
import crowds
from stand_ins import Canned


def check_that_every_character_of_a_crowd_is_kept(engine, stage):
    server = stage.keep(Canned(crowds.crowd(characters=5000, ticks=1))).open()
    probe = engine.start("Subscribe", {"port": server.address[1], "format": "Local", "timeout": 60})
    probe.until_tick(4999)
    assert [line["tick"] for line in probe.seen if "tick" in line] == list(range(5000))
