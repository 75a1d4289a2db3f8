"""One server behind NATS: its subjects, the client, leaf nodes, and brokers that fail."""
import json

import pytest

import clips
import wire
from brokers import Broker, Watch, reserve_port
from metrics import scrape
from poses import assert_near, positions_of
from programs import address_text, run, wait_until
from stages import character, cut
from threads import tick_never_waits

RATE = 60
ODD_NAME, ODD_TOKEN = "Zoë 2.*>-_", "Zo%C3%AB%202%2E%2A%3E-_"
STANDING = clips.crane_pose(5, 7, 90, -30)


def standing(name="ada"):
    return character(cut("east"), name=name, autoplay=False)


def dropped(server):
    return scrape(server)["dropped_frames_total{transport=nats}"]


def test_each_character_and_format_has_a_subject_with_the_frames_of_the_stream(stage):
    broker = Broker(stage).start()
    stage.serve(character(cut("north"), loop=True), standing(ODD_NAME),
                outputs=[broker.output(subject="hall.one", formats=["local", "world"])])
    direct, probe = stage.watch("World", ["ada"]), broker.connect(">")
    first_tick = direct.frames(1)[0].tick
    latest = {frame.subject: frame for frame in probe.frames_to(first_tick + 5) + probe.frames(40)}
    assert latest.keys() == {f"hall.one.{name}.{format}" for name in ("ada", ODD_TOKEN)
                             for format in ("local", "world")}
    published = latest["hall.one.ada.world"]
    sent = direct.frame_from(published.tick)
    assert (published.run_id, published.tick, list(published.values)) == (sent.run_id, sent.tick, list(sent.values))


def test_a_description_is_given_on_request_and_published_when_it_is_new(stage):
    broker = Broker(stage).start()
    stage.serve(standing(ODD_NAME), outputs=[broker.output()])
    probe, asker = broker.connect("mocapd.*.world"), broker.connect("answers")
    frame = probe.next_of("Frame")
    for subject in ("mocapd.nobody.world", f"mocapd.{ODD_TOKEN}.local", frame.subject):
        asker.publish(f"{subject}.describe", b"anything", reply_to="answers")
    frame.description = answer = asker.receive()
    assert (answer.kind, answer.name.decode(), answer.run_id, answer.view) == ("Description", ODD_NAME, frame.run_id,
                                                                               frame.view)
    assert wire.enum_name("Format", answer.options.format) == "World"
    assert_near(positions_of(frame), STANDING)

    stage.control.call("character.create", character="bo", rig="north")
    first = next(message for message in probe.messages() if message.subject == "mocapd.bo.world")
    assert (first.kind, first.name) == ("Description", b"bo")


def test_watch_joins_late_and_takes_only_its_characters_in_the_options_of_the_output(stage):
    broker, absent = Broker(stage).start(), Broker(stage)
    stage.serve(standing(), standing("bo"), standing(ODD_NAME),
                outputs=[broker.output(subject="hall", axes="unreal", units="cm", packed_rotations=True)])
    broker.connect("hall.>").frames(3)
    result = run("mocapctl", "watch", "--nats", absent.url, "--nats", broker.url, "--nats-subject", "hall", "--json",
                 "--format", "world", "--character", ODD_NAME, "--character", "bo", "--frames", 60)
    frames = [json.loads(line) for line in result.stdout.splitlines()]
    assert {frame["character"] for frame in frames} == {ODD_NAME, "bo"}
    assert_near(frames[-1]["joints"]["Hook"][:3], [665.36, -500, 130], 0.01)


def test_watch_waits_for_a_server_and_follows_it_to_a_new_epoch_past_nonsense(stage):
    broker = Broker(stage).start()
    with Watch(broker, "--timeout", 1) as watch:
        watch.wait_for_log("no frame has arrived.*still listening")
        first = stage.serve(standing(), outputs=[broker.output()])
        watch.first_tick_after()
        for nonsense in (b"", b"hello", wire.encode("Ping")):
            broker.connect().publish("mocapd.ada.world", nonsense)
        watch.first_tick_after(stage.tick_in(0.2))
        first.stop()
        stage.serve(standing() | {"rename": {"Base": "Hips"}}, outputs=[broker.output()])
        wait_until(lambda: "Hips" in watch.frames()[-1]["joints"], "frames of the second run")
        watch.wait_for_log("restarted server")


@pytest.mark.parametrize("arguments, message", [
    ((), "cannot subscribe to 127.0.0.1:"), (("--nats-subject", "a.*"), "the subject must be"),
    (("--nats-subject", "a."), "the subject must be"), (("--nats", "http://127.0.0.1:9"), "must be nats://"),
    (("--nats-credentials-file", "absent.creds"), "absent.creds"), (("--nats-ca-file", "absent.pem"), "absent.pem"),
    (("--nats-cert-file", "alone.pem"), "goes with a key")])
def test_watch_says_why_it_cannot_subscribe_and_keeps_a_password_to_itself(stage, arguments, message):
    url = Broker(stage).url.replace("//", "//ada:sesame@")
    log = run("mocapctl", "watch", "--nats", url, *arguments, status=1).stderr
    assert message in log and "sesame" not in log


def test_subscribers_of_a_leaf_resume_within_two_seconds_of_its_restart(stage):
    leaf_port = address_text(reserve_port(stage))
    hub = Broker(stage, leafnodes={"listen": leaf_port}).start()
    steady, shaky = (Broker(stage, leafnodes={"remotes": [{"url": f"nats://{leaf_port}"}]}).start() for _ in range(2))
    stage.serve(standing(), outputs=[hub.output()])
    with Watch(hub) as on_hub, Watch(steady) as on_steady, Watch(shaky) as on_shaky:
        for watch in (on_hub, on_steady, on_shaky):
            watch.first_tick_after()
            assert_near([joint[:3] for joint in watch.frames()[0]["joints"].values()], STANDING)
        shaky.kill()
        for watch in (on_hub, on_steady):  # By then, the pause between the other's attempts is at its longest.
            watch.first_tick_after(stage.tick_in(0.8))
        last_down = stage.control.status()
        shaky.start()
        first_up = stage.control.status()
        resumed = on_shaky.first_tick_after(last_down["tick"])
        skipped = stage.control.status()["late_ticks"] - first_up["late_ticks"]
        assert resumed - first_up["tick"] - skipped <= 2 * RATE
        on_shaky.wait_for_log("subscribed again\n")


def test_a_broker_that_is_absent_stopped_or_restarting_costs_only_its_own_frames(stage):
    broker = Broker(stage)
    server = stage.serve(standing(), outputs=[broker.output()])
    direct = stage.watch()
    ticks = []

    def lose(frames):
        """Waits until the output has dropped so many more, while the direct subscriber reads on. Gives the tick."""
        goal = dropped(server) + frames
        wait_until(lambda: ticks.append(direct.frames(1)[0].tick) or dropped(server) >= goal, "dropped frames")
        return stage.tick_in(0)

    def assert_nothing_stale_is_published():
        last_down = lose(20)
        probe = broker.start().connect("mocapd.ada.world")
        assert probe.frames(1)[0].tick > last_down - 0.1 * RATE
        return probe

    with tick_never_waits(server):
        probe = assert_nothing_stale_is_published()
        assert "cannot be used yet" in server.log
        with broker.stopped():
            first_lost, last_lost = lose(40), lose(30) - round(0.1 * RATE) - 1
        assert [frame.tick for frame in probe.frames_to(last_lost) if first_lost < frame.tick < last_lost] == []
        broker.kill()
        assert_nothing_stale_is_published()

    ticks += [frame.tick for frame in direct.frames_to(stage.tick_in(0.1))]
    status = stage.control.status()
    assert ticks[-1] - ticks[0] + 1 - len(ticks) <= status["late_ticks"] and status["dropped_frames"] == 0


def test_a_client_that_was_stopped_skips_the_frames_that_waited_for_it(stage):
    broker = Broker(stage).start()
    stage.serve(standing(), outputs=[broker.output()])
    with Watch(broker, "--timeout", 60) as watch:
        watch.first_tick_after(watch.first_tick_after() + 10)
        watch.stall(1.5)
        watch.first_tick_after(stage.tick_in(0))
        ticks = watch.ticks()
        assert max(later - earlier for earlier, later in zip(ticks, ticks[1:])) > 0.8 * RATE
