"""Receives a VMC output, decodes it with liblo, and rebuilds the figure as a receiver would."""
import socket
import struct

import liblo
import numpy as np
from scipy.spatial.transform import Rotation

from programs import TIMEOUT

CHAINS = [["root", "Hips", "Spine", "Chest", "UpperChest", "Neck", "Head", "Jaw"]]
for side in ("Left", "Right"):
    CHAINS += [["Head", side + "Eye"], ["Hips", *(side + bone for bone in ("UpperLeg", "LowerLeg", "Foot", "Toes"))],
               ["UpperChest", *(side + bone for bone in ("Shoulder", "UpperArm", "LowerArm", "Hand"))]]
    CHAINS += [[side + "Hand", *(side + finger + part for part in ("Proximal", "Intermediate", "Distal"))]
               for finger in ("Thumb", "Index", "Middle", "Ring", "Little")]
PARENTS = {child: parent for chain in CHAINS for parent, child in zip(chain, chain[1:])}


class Receiver:
    """Checks how each datagram is bundled, and passes it on to liblo."""

    def __init__(self):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.settimeout(TIMEOUT)
        self.socket.bind(("127.0.0.1", 0))
        self.senders, self._messages = set(), []
        self.blends = []  # The latest frame's messages about curves.
        self._decoder = liblo.Server()
        self._decoder.add_method(None, None, lambda path, values, tags: self._messages.append((path, tags, values)))

    def close(self):
        self.socket.close()
        self._decoder.free()

    def frame(self):
        """Its time, and the position and quaternion of the root and of each bone."""
        while not self._messages or self._messages[-1][0] != "/VMC/Ext/T":
            datagram, sender = self.socket.recvfrom(65536)
            assert len(datagram) <= 1400 and datagram.rfind(b"#bundle\0") == 0
            assert struct.unpack(">Q", datagram[8:16]) == (1,)
            self.senders.add(sender)
            self.socket.sendto(datagram, ("127.0.0.1", self._decoder.port))
            assert self._decoder.recv(1000 * TIMEOUT)
        (root, *bones, ok, time), self._messages = self._messages, []
        count = sum(not path.startswith("/VMC/Ext/Blend/") for path, _, _ in bones)
        bones, self.blends = bones[:count], bones[count:]
        assert (root[:2], root[2][0]) == (("/VMC/Ext/Root/Pos", "sfffffff"), "root")
        assert {bone[:2] for bone in bones} == {("/VMC/Ext/Bone/Pos", "sfffffff")}
        assert (ok, time[1]) == (("/VMC/Ext/OK", "i", [1]), "f")
        return time[2][0], {values[0]: np.array(values[1:]) for _, _, values in (root, *bones)}


def rebuilt(sent, held=False, own_offsets={}):
    """Each bone's world position and rotation. `held` leaves the rotations out, which must give a T-pose.

    `own_offsets` are of bones that the avatar has whether or not they are sent.
    """
    sent = {bone: np.array([*offset, 0, 0, 0, 1]) for bone, offset in own_offsets.items()} | sent
    world = {}
    for name in ["root", *filter(sent.__contains__, PARENTS)]:
        parent = PARENTS.get(name)
        while parent and parent not in sent:
            parent = PARENTS[parent]
        position, rotation = world.get(parent, (np.zeros(3), np.eye(3)))
        turn = np.eye(3) if held else Rotation.from_quat(sent[name][3:]).as_matrix()
        world[name] = position + rotation @ sent[name][:3], rotation @ turn
    assert world.keys() == sent.keys()
    return world
