"""Outputs whose interface, address or host name is not there yet when the server starts."""
import signal
import socket

import pytest

from natnet_client import NatNetClient
from programs import Server, run
from stages import character, cut
from stream_client import OutputReceiver

ADA = character(cut("east"), autoplay=False)
LATE_CABLE = {"type": "multicast", "host": "239.255.77.1", "port": 7710, "interface": "wire9", "describe_every": 0.1}


def receiver_in(stage, namespace, port=7710):
    bound = stage.keep(namespace.udp_socket(socket.AF_INET)[0])
    bound.bind(("", port))
    return OutputReceiver(bound)


def test_an_output_waits_for_its_interface_while_the_others_play(stage, network):
    near, far = network
    stage.write(ADA, outputs=[{"type": "udp", "host": "127.0.0.1", "port": 7711}, LATE_CABLE])
    assert "wire9" in run("mocapd", "--config", stage.path, "--check", launcher=near.launcher, status=1).stderr
    prompt, late = receiver_in(stage, near, 7711), receiver_in(stage, far)
    late.socket.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP,
                           socket.inet_aton("239.255.77.1") + socket.inet_aton("192.0.2.2"))
    with Server("mocapd", "--config", stage.path, launcher=near.launcher) as server:
        server.wait_for_log(r'warning.*outputs\[1\].interface: this machine has no interface "wire9"')
        prompt.frames(1)
        near.ip("link set cable down", "link set cable name wire9", "link set wire9 up")
        assert late.frames(1)[0].description.name == b"ada"
        server.wait_for_log(r"outputs\[1\] is now open")
        assert server.log.count("an output waits") == 1


def test_natnet_waits_for_its_address(stage, network):
    near, far = network
    stage.write(ADA, outputs=[{"type": "natnet", "host": "192.0.2.9", "allow": ["192.0.2.2"]}])
    with Server("mocapd", "--config", stage.path, launcher=near.launcher) as server:
        server.wait_for_log("an output waits.*192.0.2.9")
        near.ip("address add 192.0.2.9/24 dev cable")
        server.wait_for_log("is now open")
        client = stage.keep(NatNetClient(("192.0.2.9", 1510), far.udp_socket(socket.AF_INET)[0]))
        assert client.connect() and client.frame(lambda frame: frame.bodies)


def with_own_file(namespace, own, replaced):
    """A launcher for a program that sees one file in place of another."""
    return [*namespace.launcher, "unshare", "--mount", "sh", "-c", f'mount --bind "$0" {replaced} && exec "$@"', own]


def test_a_name_server_that_does_not_answer_holds_up_neither_the_start_nor_the_stop(stage, network):
    near, _ = network
    (settings := stage.folder / "resolv.conf").write_text("nameserver 127.0.0.1\noptions timeout:30 attempts:5\n")
    name_server, prompt = receiver_in(stage, near, 53), receiver_in(stage, near, 7711)
    stage.write(ADA, outputs=[{"type": "osc", "host": "desk.invalid", "port": 7710},
                              {"type": "udp", "host": "127.0.0.1", "port": 7711}])
    with Server("mocapd", "--config", stage.path, launcher=with_own_file(near, settings, "/etc/resolv.conf")) as server:
        assert b"desk" in name_server.socket.recv(2000) and prompt.frames(1)
        assert '"desk.invalid" is still being looked up' in server.log


@pytest.mark.parametrize("type", ["udp", "osc"])
def test_an_output_waits_for_its_host_name(stage, network, type):
    near, far = network
    (hosts := stage.folder / "hosts").write_text("")
    stage.write(ADA, outputs=[{"type": type, "host": "desk.invalid", "port": 7710}])
    late = receiver_in(stage, far)
    with Server("mocapd", "--config", stage.path, launcher=with_own_file(near, hosts, "/etc/hosts")) as server:
        server.wait_for_log(r'an output waits.*outputs\[0\].host: "desk.invalid" is')
        hosts.write_text("192.0.2.2 desk.invalid\n")
        assert late.socket.recvfrom(2000)[1][0] == "192.0.2.1"


def test_a_reload_can_add_an_output_that_waits_and_take_it_away(stage, network):
    near, far = network
    stage.write(ADA)
    with Server("mocapd", "--config", stage.path, launcher=near.launcher) as server:
        for count, outputs in enumerate(([LATE_CABLE], [LATE_CABLE | {"interface": "wire8"}]), 1):
            stage.write(ADA, outputs=outputs)
            server.process.send_signal(signal.SIGHUP)
            server.wait_for_log(f"(?s)(reloaded /.*){{{count}}}")
        near.ip("link add name wire9 type veth peer name wire8")
        server.wait_for_log("is now open")
        server.stop()
        assert server.log.count("is now open") == 1
