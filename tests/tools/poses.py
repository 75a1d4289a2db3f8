"""World poses from tidy BVH and BVA files, worked out with matrices and none of the program's code."""
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation


@dataclass
class Poses:
    names: list
    positions: np.ndarray  # frame, joint, 3
    rotations: np.ndarray  # frame, joint, 3, 3

    def position(self, name):
        return self.positions[:, self.names.index(name)]

    def frames(self, chosen):
        return Poses(self.names, self.positions[chosen], self.rotations[chosen])


def turns(axis, degrees):
    return Rotation.from_rotvec(np.outer(np.radians(degrees), np.eye(3)["XYZ".index(axis)])).as_matrix()


def bva_tables(path):
    """Each segment's rows, by name."""
    blocks = [block.splitlines() for block in path.read_text("utf-8").split("Segment:")[1:]]
    return {lines[0].strip(): np.loadtxt(lines[5:], ndmin=2) for lines in blocks}


def read_bva(path):
    tables = bva_tables(path)
    rotations = [turns("Z", rows[:, 5]) @ turns("X", rows[:, 3]) @ turns("Y", rows[:, 4]) for rows in tables.values()]
    return Poses(list(tables), np.stack([rows[:, :3] for rows in tables.values()], 1), np.stack(rotations, 1))


def bvh_rows(path):
    return np.loadtxt(path.read_text("utf-8").split("Frame Time:")[1].splitlines()[1:], ndmin=2)


def read_bvh(path):
    rows = bvh_rows(path)
    columns = iter(rows.T)
    identity = np.tile(np.eye(4), (len(rows), 1, 1))
    names, worlds, stack = [], [], [identity]
    for line in path.read_text("utf-8").split("MOTION")[0].strip().splitlines():
        keyword, *rest = line.split()
        if keyword in ("ROOT", "JOINT"):
            names.append(" ".join(rest))
        elif keyword == "{":
            stack.append(identity.copy())
        elif keyword == "}":
            stack.pop()
        elif keyword == "OFFSET":
            stack[-1][:, :3, 3] = np.array(rest, float)
        elif keyword == "CHANNELS":
            local = stack.pop()
            for channel in rest[1:]:
                if channel.endswith("position"):
                    local[:, "XYZ".index(channel[0]), 3] = next(columns)
                else:
                    local[:, :3, :3] = local[:, :3, :3] @ turns(channel[0], next(columns))
            stack.append(stack[-1] @ local)
            worlds.append(stack[-1])
    world = np.stack(worlds, 1)
    return Poses(names, world[..., :3, 3], world[..., :3, :3])


def read(path):
    return read_bvh(path) if path.suffix.lower() == ".bvh" else read_bva(path)


def difference(found, expected):
    """The worst distance, as a share of the figure's size, and the worst angle in degrees."""
    assert sorted(found.names) == sorted(expected.names)
    assert found.positions.shape == expected.positions.shape
    order = [found.names.index(name) for name in expected.names]
    size = np.ptp(expected.positions[0], axis=0).max()
    distance = np.linalg.norm(found.positions[:, order] - expected.positions, axis=2).max()
    chord = np.linalg.norm(found.rotations[:, order] - expected.rotations, axis=(2, 3)).max()
    return distance / size, np.degrees(2 * np.arcsin(min(chord / np.sqrt(8), 1)))


def assert_same(found, expected):
    share, degrees = difference(found, expected)
    assert share < 1e-4 and degrees < 0.05
