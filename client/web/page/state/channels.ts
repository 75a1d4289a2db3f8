// A clip's channels, as both the plots and the table of ranges show them: from each joint's parent, with Y up.
import type { Channel, Track } from "mocapd";

export interface Curve {
  channel: Channel;
  /** One for each frame. Angles run on through a whole turn. */
  values: number[];
}

export function curvesOf({ description: { joints }, frames }: Track, joint: number): Curve[] {
  const first = joints.slice(0, joint).reduce((sum, { channels }) => sum + channels.length, 0);
  return joints[joint].channels.map((channel, index) => {
    const values = frames.map((frame) => frame.values[first + index]);
    for (let at = 1; channel.endsWith("rotation") && at < values.length; ++at) {
      values[at] -= 360 * Math.round((values[at] - values[at - 1]) / 360);
    }
    return { channel, values };
  });
}

/** The least and the greatest value from a frame on. */
export function extentOf({ values }: Curve, firstFrame: number): [low: number, high: number] {
  const take = values.slice(Math.min(firstFrame, values.length - 1));
  return [take.reduce((a, b) => Math.min(a, b)), take.reduce((a, b) => Math.max(a, b))];
}
