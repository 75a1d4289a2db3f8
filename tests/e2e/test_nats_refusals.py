"""Brokers that refuse what the server publishes, or that stall in the TLS handshake."""
import json
import socket
from contextlib import suppress

import pytest

import clips
from brokers import Broker, Watch
from credentials import certificate
from metrics import scrape
from programs import TIMEOUT, address_text, run, wait_until
from stages import character, cut

ADA, BO = character(cut("east")), character(cut("east"), name="bo")


def counts(server):
    metrics = scrape(server)
    return {name: metrics[f"{name}_total{{transport=nats}}"]
            for name in ("frames", "sent_bytes", "dropped_frames", "refused_messages")}


def wait_for_count(server, name, least):
    wait_until(lambda: counts(server)[name] >= least, f"{least} {name}")


def serve_as_user(stage, may_publish, *characters):
    """It may subscribe, and anyone else who connects may do, what docs/nats.md says."""
    (stage.folder / "secret").write_text("sesame")
    users = [{"user": "stage", "password": "sesame",
              "permissions": {"publish": may_publish, "subscribe": ["mocapd.*.*.describe"]}},
             {"user": "guest",
              "permissions": {"publish": ["mocapd.*.*.describe"], "subscribe": ["mocapd.>", "_INBOX.>"]}}]
    broker = Broker(stage, authorization={"users": users}, no_auth_user="guest").start()
    return broker, stage.serve(*characters, outputs=[broker.output(user="stage", password_file="secret")])


@pytest.mark.parametrize("name, logged", [("ada", 'ada.world"'), ("é" * 60, "%C3%A9")], ids=["short", "cut_short"])
def test_frames_that_are_not_permitted_never_count_as_sent(stage, name, logged):
    _, server = serve_as_user(stage, ["news"], ADA | {"name": name})
    server.wait_for_log('warning.*Permissions Violation for Publish to "mocapd.' + logged)
    wait_for_count(server, "refused_messages", 150)  # That is more than two of its pauses.
    after = counts(server)
    assert after["frames"] == after["sent_bytes"] == 0 and after["dropped_frames"] >= 149


def test_a_subject_that_is_permitted_is_sent_beside_one_that_is_not(stage):
    broker, server = serve_as_user(stage, ["mocapd.bo.*"], ADA, BO)
    assert {frame.subject for frame in broker.connect("mocapd.>").frames(70)} == {"mocapd.bo.world"}
    wait_for_count(server, "frames", 60)
    after = counts(server)
    assert after["frames"] <= stage.control.status()["tick"] + 1 and after["refused_messages"] > 0


def test_a_reply_that_is_not_permitted_names_the_inbox(stage):
    broker, server = serve_as_user(stage, ["mocapd.>"], ADA)
    wait_for_count(server, "frames", 1)
    with Watch(broker) as watch:
        server.wait_for_log(r'let the server publish to "_INBOX.>": Permissions Violation for Publish to "_INBOX\.')
        wait_for_count(server, "refused_messages", 1)
        assert not watch.frames()


def test_the_permissions_in_the_manual_are_enough(stage):
    broker, server = serve_as_user(stage, ["mocapd.>", "_INBOX.>"], ADA)
    wait_for_count(server, "frames", 1)
    run("mocapctl", "watch", "--nats", broker.url, "--format", "world", "--frames", 1)
    assert counts(server)["refused_messages"] == 0


def test_a_message_over_max_payload_is_counted_and_logged(stage):
    stage.add_clip("snake.bvh", clips.snake(100))
    broker = Broker(stage, max_payload=1024).start()
    server = stage.serve(character(cut("snake")), outputs=[broker.output()])
    server.wait_for_log("refuses a frame on mocapd.ada.world: Maximum Payload Exceeded.*1024")
    wait_for_count(server, "refused_messages", 30)
    assert counts(server)["frames"] == 0


class StallingBroker:
    """It says that it needs TLS, and then nothing more."""

    def __init__(self):
        self._listener, self._clients = socket.create_server(("127.0.0.1", 0)), []
        self._listener.settimeout(TIMEOUT)
        self.url = f"tls://{address_text(self._listener.getsockname())}"

    def stall_next_client(self):
        client = self._listener.accept()[0]
        self._clients.append(client)
        client.settimeout(TIMEOUT)
        client.sendall(f"INFO {json.dumps({'tls_required': True, 'max_payload': 1 << 20})}\r\n".encode())
        assert client.recv(1) == b"\x16"  # The start of a TLS handshake.
        return client

    def close(self):
        for each in (self._listener, *self._clients):
            each.close()


@pytest.fixture
def stalling(stage):
    return stage.keep(StallingBroker())


def test_the_server_gives_up_a_stalled_handshake_and_can_be_stopped_in_one(stage, stalling):
    server = stage.serve(ADA, outputs=[{"type": "nats", "url": stalling.url}])
    with suppress(ConnectionResetError), stalling.stall_next_client().makefile("rb") as rest:
        rest.read()  # It ends when the server closes its socket.
    server.wait_for_log("the TLS handshake did not end within 2000 ms")
    stalling.stall_next_client()
    server.stop()


def test_the_client_gives_up_a_stalled_handshake(stalling):
    with Watch(stalling) as watch:
        stalling.stall_next_client()
        watch.process.wait(TIMEOUT)
        assert "the TLS handshake did not end within 2000 ms" in watch.log
        watch.stop(status=1)


def test_the_client_can_be_stopped_in_a_stalled_handshake(stalling):
    with Watch(stalling) as watch:
        stalling.stall_next_client()
        watch.stop()


def test_a_broker_that_works_is_reached_past_one_that_stalls(stage, stalling):
    authority = certificate(stage.folder, "authority")
    pem, key = certificate(stage.folder, "broker", authority, "IP:127.0.0.1")
    broker = Broker(stage, tls={"cert_file": pem, "key_file": key, "timeout": 60})
    server = stage.serve(ADA, outputs=[broker.output(url=[stalling.url, broker.url], tls={"ca_file": authority[0]})])
    stalling.stall_next_client()
    broker.start()
    wait_for_count(server, "frames", 1)
