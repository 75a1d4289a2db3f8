"""Small clips whose poses can be worked by hand. Lengths are metres."""
from collections.abc import Iterable, Sequence

import numpy as np

Rows = Sequence[Sequence[float]]

POSITION = "Xposition Yposition Zposition"
ROTATION = "Zrotation Xrotation Yrotation"


def _bvh(hierarchy: str, rows: Rows, frame_time: float) -> str:
    lines = "".join(" ".join(map(str, row)) + "\n" for row in rows)
    return f"HIERARCHY\n{hierarchy}MOTION\nFrames: {len(rows)}\nFrame Time: {frame_time}\n{lines}"


def _chain(joints: Sequence[Iterable[str]], end_site: str) -> str:
    """Each joint is (name, offset, channels), and the child of the one before."""
    text = "".join(f"{'JOINT' if index else 'ROOT'} {name}\n{{\nOFFSET {offset}\n"
                   f"CHANNELS {len(channels.split())} {channels}\n"
                   for index, (name, offset, channels) in enumerate(joints))
    return text + f"End Site\n{{\nOFFSET {end_site}\n}}\n" + "}\n" * len(joints)


def crane(rows: Rows, frame_time: float = 0.1, boom: str = ROTATION) -> str:
    """A base, a boom 0.5 above it, and a hook 0.4 along the boom's X. The hook has another rotation order."""
    joints = [("Base", "0 0 0", f"{POSITION} {ROTATION}"), ("Boom", "0 0.5 0", boom),
              ("Hook", "0.4 0 0", "Xrotation Yrotation Zrotation")]
    return _bvh(_chain(joints, "0 -0.2 0"), rows, frame_time)


def crane_row(x: float = 0, z: float = 0, yaw: float = 0, lift: float = 0) -> list[float]:
    return [x, 1, z, 0, 0, yaw, lift, 0, 0, 0, 0, 0]


def crane_pose(x: float = 0, z: float = 0, yaw: float = 0, lift: float = 0) -> Rows:
    """Where `crane_row` puts the joints. Lifting turns the boom from +X to +Y, and yaw from +X to -Z."""
    reach, rise = 0.4 * np.cos(np.radians(lift)), 0.4 * np.sin(np.radians(lift))
    hook = [x + reach * np.cos(np.radians(yaw)), 1.5 + rise, z - reach * np.sin(np.radians(yaw))]
    return [[x, 1, z], [x, 1.5, z], hook]


def snake(joints: int) -> str:
    """A long chain, for large frames."""
    chain = [(f"Link{index}", "0 0.01 0", ROTATION) for index in range(joints)]
    return _bvh(_chain(chain, "0 0.01 0"), [[turn, 0, 0] * joints for turn in (1, 2)], 1)


def bva(segments: dict[str, Rows]) -> str:
    """`segments` maps each name to its rows of nine values."""
    head = ("XTRAN YTRAN ZTRAN XROT YROT ZROT XSCALE YSCALE ZSCALE\n"
            "METERS METERS METERS DEGREES DEGREES DEGREES PERCENT PERCENT PERCENT\n")
    return "".join(f"Segment: {name}\nFrames: {len(rows)}\nFrame Time: 0.1\n{head}"
                   + "".join(" ".join(map(str, row)) + "\n" for row in rows) for name, rows in segments.items())


TIMES = [frame / 10 for frame in range(21)]

# For 2 s, faces +Z and moves that way from (0, 0) at 1 m/s, lifting its boom by 30 degrees a second.
NORTH = crane([crane_row(z=time, lift=30 * time) for time in TIMES])

# For 2 s, faces +X and moves that way from (5, 7) at 2 m/s, with its boom lowered by 30 degrees.
EAST = crane([crane_row(x=5 + 2 * time, z=7, yaw=90, lift=-30) for time in TIMES])

BROKEN = NORTH.replace("OFFSET 0 0.5 0", "OFFSET 0 half 0")  # On line 8.


def still(lift: float, seconds: float = 2) -> str:
    """A crane that stands at (0, 0), so that its boom tells which clip is playing."""
    return crane([crane_row(lift=lift)] * (round(10 * seconds) + 1))
