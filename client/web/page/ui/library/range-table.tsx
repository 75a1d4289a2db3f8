import type { Track } from "mocapd";
import { useMemo, useState } from "preact/hooks";
import { curvesOf, extentOf } from "../../state/channels.js";
import type { LoadedClip } from "../../state/preview.js";
import { Button, Refusal } from "../controls.js";
import { useApp } from "../hooks.js";
import { useChannels } from "./use-channels.js";

/** In degrees. */
interface JointRange {
  index: number;
  joint: string;
  /** About X, Y and Z. */
  widths: number[];
  raw: number;
}

const COLUMNS: { name: string; hint: string; of: (range: JointRange) => number | string }[] = [
  { name: "Joint", hint: "The joint's name", of: ({ joint }) => joint },
  ...["X", "Y", "Z"].map((name, axis) => ({
    name,
    hint: `Degrees about ${name}`,
    of: ({ widths }: JointRange) => widths[axis],
  })),
  { name: "Sum", hint: "Degrees, over all axes", of: ({ widths: [x, y, z] }) => x + y + z },
  { name: "Raw", hint: "The sum as the file stores the angles, where 179 to -179 is 358", of: ({ raw }) => raw },
];

/** They are measured on the curves that are plotted, since a file's own angles may be about other axes. */
function rangesOf({ info, firstFrame }: LoadedClip, track: Track): JointRange[] {
  return track.description.joints.flatMap(({ name: joint, channels }, index) => {
    if (!channels.some((channel) => channel.endsWith("rotation"))) return [];
    const curves = curvesOf(track, index);
    const widths = ["X", "Y", "Z"].map((axis) => {
      const curve = curves.find(({ channel }) => channel === `${axis}rotation`);
      const [low, high] = curve ? extentOf(curve, firstFrame) : [0, 0];
      return high - low;
    });
    return { index, joint, widths, raw: info.ranges?.joints.find((range) => range.joint === joint)?.raw ?? 0 };
  });
}

export function RangeTable({ clip }: { clip: LoadedClip }) {
  const { track, error } = useChannels(clip);
  const ranges = useMemo(() => (track ? rangesOf(clip, track) : []), [clip, track]);
  const { joint } = useApp().preview;
  const [{ column, descending }, setOrder] = useState({ column: COLUMNS[4], descending: true });
  const rows = [...ranges].sort((first, second) => {
    const [a, b] = descending ? [column.of(second), column.of(first)] : [column.of(first), column.of(second)];
    return typeof a === "string" ? a.localeCompare(String(b), undefined, { numeric: true }) : a - Number(b);
  });
  if (!track) return <div class="empty">{error ? <Refusal reason={error} /> : "Loading…"}</div>;
  if (rows.length === 0) return <p class="empty">Nothing rotates in this clip.</p>;
  return (
    <div class="ranges">
      <table>
        <caption>Ranges of motion, in degrees</caption>
        <thead>
          <tr>
            {COLUMNS.map((each, index) => (
              <th aria-sort={each !== column ? undefined : descending ? "descending" : "ascending"}>
                <Button
                  label={each.name}
                  hint={each.hint}
                  onClick={() => setOrder({ column: each, descending: each === column ? !descending : index > 0 })}
                />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((range) => (
            <tr
              class={range.index === joint.value ? "selected" : undefined}
              onClick={() => (joint.value = range.index)}
            >
              <th scope="row" title={range.joint}>
                {range.joint}
              </th>
              {COLUMNS.slice(1).map(({ of }) => (
                <td>{Math.round(Number(of(range)))}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
