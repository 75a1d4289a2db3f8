"""Brokers that want a token, a password, credentials or TLS, with the server on one side and mocapctl on the other."""
import pytest

from brokers import Broker
from credentials import certificate, operator_with_user
from metrics import scrape
from programs import run
from stages import character, cut


def serve(stage, broker, **keys):
    return stage.serve(character(cut("east")), outputs=[broker.output(**keys)])


def watch(broker, *arguments, **options):
    return run("mocapctl", "watch", "--nats", broker.url, "--format", "world", "--frames", 1, *arguments, **options)


def assert_admitted(broker, *arguments, **options):
    assert "Base at" in watch(broker, *arguments, **options).stdout


def refusal(broker, *arguments, **options):
    return watch(broker, *arguments, status=1, **options).stderr.lower()


def assert_server_is_refused(stage, broker, **keys):
    server = serve(stage, broker, **keys)
    server.wait_for_log("NATS at .* cannot be used yet")
    assert scrape(server)["frames_total{transport=nats}"] == 0
    server.stop()


@pytest.fixture
def secret(stage):
    (stage.folder / "wrong").write_text("barley\n")
    (stage.folder / "secret").write_text("sesame\n")
    return stage.folder / "secret"


@pytest.fixture
def authority(stage):
    return certificate(stage.folder, "authority")


def broker_with_tls(stage, authority, holder="IP:127.0.0.1", **keys):
    pem, key = certificate(stage.folder, "broker", authority, holder)
    return Broker(stage, tls={"cert_file": pem, "key_file": key, "timeout": 60} | keys).start()


def test_a_token(stage, secret):
    broker = Broker(stage, authorization={"token": "sesame"}).start()
    assert_server_is_refused(stage, broker, token_file="wrong")
    serve(stage, broker, token_file="secret")
    assert_admitted(broker, "--nats-token-file", secret)
    assert_admitted(broker, env={"MOCAPD_NATS_TOKEN": "sesame"})
    assert "authorization" in refusal(broker, env={"MOCAPD_STREAM_TOKEN": "sesame"})


def test_a_secret_is_read_again_for_each_attempt(stage, secret):
    broker = Broker(stage, authorization={"token": "sesame"}).start()
    serve(stage, broker, token_file="wrong").wait_for_log("cannot be used yet")
    secret.replace(stage.folder / "wrong")
    assert_admitted(broker, env={"MOCAPD_NATS_TOKEN": "sesame"})


def test_a_user_with_a_password_and_permissions(stage, secret):
    users = [{"user": "ada", "password": "sesame"},
             {"user": "bo", "password": "sesame", "permissions": {"subscribe": ["news"]}}]
    broker = Broker(stage, authorization={"users": users}).start()
    assert_server_is_refused(stage, broker, user="ada", password_file="wrong")
    serve(stage, broker, user="ada", password_file="secret")
    assert_admitted(broker, "--nats-user", "ada", "--nats-password-file", secret)
    assert "authorization" in refusal(broker, "--nats-user", "ada", env={"MOCAPD_NATS_PASSWORD": "barley"})
    assert "does not permit" in refusal(broker, "--nats-user", "bo", env={"MOCAPD_NATS_PASSWORD": "sesame"})


def test_a_credentials_file(stage):
    ours, theirs = stage.folder / "ours.creds", stage.folder / "theirs.creds"
    operator_with_user(theirs)
    broker = Broker(stage, **operator_with_user(ours)).start()
    assert_server_is_refused(stage, broker, credentials_file=theirs.name)
    serve(stage, broker, credentials_file=ours.name)
    assert_admitted(broker, "--nats-credentials-file", ours)
    assert "authorization" in refusal(broker, "--nats-credentials-file", theirs)


def test_tls_trusts_only_the_given_authority(stage, authority):
    broker, stranger = broker_with_tls(stage, authority), certificate(stage.folder, "stranger")
    assert_server_is_refused(stage, broker, tls={"ca_file": stranger[0]})
    assert_server_is_refused(stage, broker)
    serve(stage, broker, tls={"ca_file": authority[0]})
    assert_admitted(broker, "--nats-ca-file", authority[0])
    for arguments in (("--nats-ca-file", stranger[0]), ("--nats-tls",), ()):
        assert "ssl" in refusal(broker, *arguments)


def test_tls_refuses_the_certificate_of_another_host(stage, authority):
    broker = broker_with_tls(stage, authority, holder="DNS:elsewhere.invalid")
    assert_server_is_refused(stage, broker, tls={"ca_file": authority[0]})
    assert "mismatch" in refusal(broker, "--nats-ca-file", authority[0])


def test_tls_with_a_certificate_for_each_client(stage, authority):
    broker = broker_with_tls(stage, authority, ca_file=authority[0], verify=True)
    pem, key = certificate(stage.folder, "client", authority)
    serve(stage, broker, tls={"ca_file": authority[0], "cert_file": pem, "key_file": key})
    assert_admitted(broker, "--nats-ca-file", authority[0], "--nats-cert-file", pem, "--nats-key-file", key)
    assert "cannot subscribe" in refusal(broker, "--nats-ca-file", authority[0])


@pytest.mark.parametrize("scheme, keys, arguments", [("nats", {"tls": {}}, ["--nats-tls"]), ("tls", {}, [])])
def test_those_who_insist_on_tls_refuse_a_broker_without_it(stage, scheme, keys, arguments):
    broker = Broker(stage).start()
    broker.url = broker.url.replace("nats", scheme)
    assert "secure" in refusal(broker, *arguments)
    assert_server_is_refused(stage, broker, **keys)
