"""Two network namespaces joined by a cable, so that multicast reaches no real network."""
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from programs import TIMEOUT

HAND_OVER = """
import socket, sys
made = socket.socket(int(sys.argv[1]), socket.SOCK_DGRAM)
socket.send_fds(socket.socket(fileno=0), [b"%d" % socket.if_nametoindex("cable")], [made.fileno()])
"""


class Namespace:
    """It lasts as long as the `cat` that is its first member."""

    def __init__(self, cleanup, *unshare):
        member = cleanup.enter_context(subprocess.Popen([*unshare, "sh", "-c", "echo ready && exec cat"],
                                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        if not member.stdout.readline():
            raise OSError("unshare failed")
        self.pid = member.pid
        self.launcher = ["nsenter", f"--target={self.pid}", "--user", "--net", "--preserve-credentials"]

    def ip(self, *commands):
        subprocess.run([*self.launcher, "ip", "-batch", "-"], input="\n".join(commands) + "\n", text=True, check=True)

    def udp_socket(self, family):
        """A socket that belongs to this namespace, and the index of the cable there."""
        here, there = socket.socketpair()
        with here, there:
            subprocess.run([*self.launcher, sys.executable, "-c", HAND_OVER, str(int(family))], stdin=there, check=True)
            index, [descriptor], _, _ = socket.recv_fds(here, 16, 1)
        made = socket.socket(fileno=descriptor)
        made.settimeout(TIMEOUT)
        return made, int(index)


@contextmanager
def joined_namespaces():
    """The first is 192.0.2.1 and 2001:db8::1 on `cable`, and the second ends in 2."""
    with ExitStack() as cleanup:
        try:
            near = Namespace(cleanup, "unshare", "--map-root-user", "--net")
            far = Namespace(cleanup, *near.launcher, "unshare", "--net")
            near.ip(f"link add name cable type veth peer name cable netns {far.pid}")
            for number, side in enumerate((near, far), 1):
                side.ip("link set lo up", f"address add 192.0.2.{number}/24 dev cable",
                        f"address add 2001:db8::{number}/64 dev cable nodad", "link set cable up")
        except (OSError, subprocess.CalledProcessError) as error:
            pytest.skip(f"network namespaces cannot be made here: {error}")
        yield near, far
