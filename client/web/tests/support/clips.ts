// Clips whose every pose can be worked out by hand. They are in metres, 4 s long at 50 Hz, and face +Z.

export type Node = [name: string, offset: string, ...children: Node[]];

const sided = (side: string, x: 1 | -1): { leg: Node; arm: Node } => ({
  leg: [
    `${side}UpLeg`,
    `${0.1 * x} -0.05 0`,
    [`${side}Leg`, "0 -0.42 0", [`${side}Foot`, "0 -0.42 0", [`${side}Toe`, "0 -0.06 0.14", ["", "0 0 0.06"]]]],
  ],
  arm: [
    `${side}Arm`,
    `${0.2 * x} 0.3 0`,
    [`${side}ForeArm`, `${0.3 * x} 0 0`, [`${side}Hand`, `${0.25 * x} 0 0`, ["", `${0.1 * x} 0 0`]]],
  ],
});
const [left, right] = [sided("Left", 1), sided("Right", -1)];
const head: Node = ["Neck", "0 0.35 0", ["Head", "0 0.1 0", ["", "0 0.2 0"]]];
export const BODY: Node = ["Hips", "0 0 0", left.leg, right.leg, ["Spine", "0 0.15 0", head, left.arm, right.arm]];

const names = ([name, , ...children]: Node): string[] => (name ? [name, ...children.flatMap(names)] : []);
export const JOINTS = names(BODY);

function hierarchy(node: Node): string {
  const [name, offset, ...children] = node;
  if (!name) return `End Site\n{\nOFFSET ${offset}\n}\n`;
  const channels = `${node === BODY ? "6 Xposition Yposition Zposition" : "3"} Zrotation Xrotation Yrotation`;
  const inside = children.map(hierarchy).join("");
  return `${node === BODY ? "ROOT" : "JOINT"} ${name}\n{\nOFFSET ${offset}\nCHANNELS ${channels}\n${inside}}\n`;
}

/** The hips travel along Z at `speed`, and each of `swings` turns about Z at so many degrees a second. */
function bvh(speed: number, swings: Partial<Record<string, number>>, claimedFrames = 201): string {
  const rows = Array.from({ length: 201 }, (_, frame) => {
    const time = frame / 50;
    return `0 0.95 ${speed * time} ${JOINTS.map((joint) => `${(swings[joint] ?? 0) * time} 0 0`).join(" ")}\n`;
  });
  return fileOf(rows, claimedFrames);
}

function fileOf(rows: string[], claimedFrames = rows.length): string {
  return `HIERARCHY\n${hierarchy(BODY)}MOTION\nFrames: ${claimedFrames}\nFrame Time: 0.02\n${rows.join("")}`;
}

/** A stride of 1 m each second. A foot is still for half of it, and then its knee bends as it swings forward. */
function walkingRow(time: number): string {
  const pitches: Partial<Record<string, number>> = {};
  for (const [side, phase] of Object.entries({ Left: time % 1, Right: (time + 0.5) % 1 })) {
    const ahead = Math.abs(phase - 0.5) - 0.25;
    const bend = 30 * Math.max(0, -Math.sin(2 * Math.PI * phase));
    const thigh = (-Math.asin(ahead / 0.84) * 180) / Math.PI - bend;
    pitches[`${side}UpLeg`] = thigh;
    pitches[`${side}Leg`] = 2 * bend;
    pitches[`${side}Foot`] = -thigh - 2 * bend;
  }
  const height = 0.11 + Math.sqrt(0.84 ** 2 - (0.25 - (time % 0.5)) ** 2);
  return `0 ${height} ${time} ${JOINTS.map((joint) => `0 ${pitches[joint] ?? 0} 0`).join(" ")}\n`;
}

export const WALK = fileOf(Array.from({ length: 201 }, (_, frame) => walkingRow(frame / 50)));

/** It rises by 0.75 m each second. */
export const CLIMB = fileOf(
  Array.from({ length: 201 }, (_, frame) => `0 ${0.95 + 0.015 * frame} 0${" 0 0 0".repeat(JOINTS.length)}\n`),
);

/** No humanoid can play it. */
export const STICK =
  "HIERARCHY\nROOT Stick\n{\nOFFSET 0 0 0\nCHANNELS 1 Yrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 1\n0\n10\n";

/** A T-pose, and then the arms hang at 80 degrees while the left one rises by 10 degrees a second. */
export const AFTER_T_POSE = fileOf(
  Array.from({ length: 201 }, (_, frame) => {
    const angles: Partial<Record<string, number>> = frame === 0 ? {} : { LeftArm: -80 + (frame - 1) / 5, RightArm: 80 };
    return `0 0.95 0 ${JOINTS.map((joint) => `${angles[joint] ?? 0} 0 0`).join(" ")}\n`;
  }),
);

export const MARKUP = "<img src=x onerror=alert(1)> & #1";

/** A glide under a root that stays where it is. */
export const ROOTED = bvh(1, {})
  .replace("ROOT Hips", "ROOT World\n{\nOFFSET 0 0 0\nCHANNELS 0\nJOINT Hips")
  .replace("MOTION", "}\nMOTION");

export const CLIPS: Record<string, string> = {
  glide: bvh(1, { LeftArm: -15, Head: 5 }),
  stand: bvh(0, { RightArm: 20 }),
  [MARKUP]: bvh(0, {}, 200).replace("JOINT Neck", "JOINT <b>Neck</b>"),
};

/** In the world, at a time of `glide`. The shoulder is at (0.2, 1.4), and the arm is 0.55 m long. */
export function glidingHand(time: number): [number, number, number] {
  const angle = (-15 * time * Math.PI) / 180;
  return [0.2 + 0.55 * Math.cos(angle), 1.4 + 0.55 * Math.sin(angle), time];
}
