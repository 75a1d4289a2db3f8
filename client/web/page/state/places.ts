// Arithmetic on the floor, in metres and degrees. A yaw of 0 faces +Z, and one of 90 faces +X.
import type { CharacterState, GroundPoint, Place } from "mocapd";

export type Stance = Required<Place>;

/** The room that a figure needs around it, as a share of its height, and at the least. */
const ROOM = { ofHeight: 1 / 3, least: 0.6 };

/**
 * The place nearest to the middle of the stage where a figure of a rig is clear of where others stand and start.
 * `heights` are by rig.
 */
export function freePlace(
  rig: string,
  others: readonly CharacterState[],
  heights: ReadonlyMap<string, number>,
): Stance {
  const roomFor = (of: string | null) => Math.max(ROOM.ofHeight * (heights.get(of ?? "") ?? 0), ROOM.least);
  const taken = others.flatMap((other) =>
    [stanceOf(other) ?? [], other.place ?? []].flat().map((at) => ({ at, gap: roomFor(rig) + roomFor(other.rig) })),
  );
  const spacing = 2.5 * roomFor(rig);
  for (let ring = 0; ; ++ring) {
    const steps = Array.from({ length: 2 * ring + 1 }, (_, index) => spacing * (ring - index));
    // All that lies within the ring is taken, and of a crowd only those beside the ring matter.
    const beside = taken.filter(({ at, gap }) => Math.abs(reachOf(at) - steps[0]) <= gap);
    const [free] = steps
      .flatMap((z) => steps.map((x) => ({ x, z, yaw: 0 })))
      .filter((place) => reachOf(place) === steps[0] && beside.every(({ at, gap }) => distance(place, at) >= gap))
      .sort((a, b) => Math.hypot(a.x, a.z) - Math.hypot(b.x, b.z) || Math.abs(a.z) - Math.abs(b.z));
    if (free) return free;
  }
}

/** Half the side of the square around the middle of the stage on which a point lies. */
function reachOf({ x, z }: GroundPoint): number {
  return Math.max(Math.abs(x), Math.abs(z));
}

/** Where it stands now. One with no rig stands nowhere. */
export function stanceOf({ x, z, yaw }: CharacterState): Stance | undefined {
  return typeof x === "number" && typeof z === "number" && typeof yaw === "number" ? { x, z, yaw } : undefined;
}

export function distance(a: GroundPoint, b: GroundPoint): number {
  return Math.hypot(a.x - b.x, a.z - b.z);
}

export function yawTowards(from: GroundPoint, to: GroundPoint): number {
  return (Math.atan2(to.x - from.x, to.z - from.z) * 180) / Math.PI;
}

/** Where `stance` goes when the whole floor is turned and shifted so that `from` comes to `to`. */
export function carried(stance: Stance, from: Stance, to: Stance): Stance {
  const turn = to.yaw - from.yaw;
  const [sin, cos] = [Math.sin((turn * Math.PI) / 180), Math.cos((turn * Math.PI) / 180)];
  const [x, z] = [stance.x - from.x, stance.z - from.z];
  return { x: to.x + x * cos + z * sin, z: to.z - x * sin + z * cos, yaw: stance.yaw + turn };
}

/** To the centimetre, since a pointer gives no more and the figures end up in people's files. */
export function tidy({ x, z }: GroundPoint): GroundPoint {
  return { x: Math.round(100 * x) / 100 + 0, z: Math.round(100 * z) / 100 + 0 };
}
