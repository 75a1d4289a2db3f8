"""The clips that the tests read."""
from pathlib import Path

# From Debian's assimp-testmodels. JUMPS is at 120 Hz, in no standard unit, and starts with a T-pose.
JUMPS = Path("/usr/share/assimp/models/BVH/01_01.bvh")
BOXING = Path("/usr/share/assimp/models/BVH/Boxing_Toes.bvh")

# Captures that may not be redistributed, and a reader for them, in a folder beside the checkout.
SHARED = Path(__file__).resolve().parents[3] / "shared"
CORPUS = sorted(path for path in SHARED.glob("corpus/**/*") if path.suffix.lower() in (".bvh", ".bva", ".vpm"))

# For one second the hips move along X at 10 units a second, while the chest turns about Z through 180 degrees.
ARM = """\
HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Chest
  {
    OFFSET 0 20 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT Head
    {
      OFFSET 0 10 0
      CHANNELS 3 Yrotation Xrotation Zrotation
      End Site
      {
        OFFSET 0 5 0
      }
    }
  }
}
MOTION
Frames: 3
Frame Time: 0.5
0 30 2 0 0 0 150 0 0 0 0 0
5 30 2 0 0 0 170 0 0 40 10 0
10 30 2 0 0 0 -170 0 0 60 5 0
"""

# Its position channels are additions to the offsets.
ADDED = """\
ROOT a { OFFSET 0 0 0 CHANNELS 1 Xposition JOINT b { OFFSET 0 2 0 CHANNELS 3 Xposition Yposition Zposition } }
MOTION Frames: 1 Frame Time: 1
0 0 0.1 0
"""


def bva(segments):
    """The text of a BVA file at 10 Hz, from each segment's name and rows."""
    return "".join(
        f"Segment: {name}\nFrames: {len(rows)}\nFrame Time: 0.1\n"
        "XTRAN YTRAN ZTRAN XROT YROT ZROT XSCALE YSCALE ZSCALE\n"
        "INCHES INCHES INCHES DEGREES DEGREES DEGREES PERCENT PERCENT PERCENT\n"
        + "".join(" ".join(map(str, row)) + "\n" for row in rows)
        for name, rows in segments.items())


# The chest is 20 inches along the hips' Y, and swells.
TORSO = bva({"Chest": [(0, 20, 0, 0, 0, 0, 100, 100, 100), (-19, 0, 0, 10, 20, 30, 438.39, 50, 100)],
             "Hips": [(0, 0, 0, 0, 0, 0, 100, 100, 100), (1, 0, 0, 0, 0, 90, 100, 100, 100)]})

MARKERS = bva({f"m{n}": [(n * frame, 10 * n, frame * frame - n, 0, 0, 0, 100, 100, 100) for frame in range(5)]
               for n in range(4)})
