import type { ClipInfo, JointRange } from "mocapd";
import { useMemo, useState } from "preact/hooks";
import type { LoadedClip } from "../state/preview.js";
import { ChannelPlot } from "./channel-plot.js";
import { Button, List } from "./controls.js";
import { useApp } from "./hooks.js";
import { Warnings } from "./library-panel.js";
import { counted, fixed, rounded } from "./text.js";

const TABS = ["Joints", "Ranges", "Curves", "Warnings"] as const;

export function Inspector() {
  const { preview } = useApp();
  const [chosen, setTab] = useState<(typeof TABS)[number]>("Joints");
  const clip = preview.clip.value;
  const warnings = clip?.info.warnings ?? [];
  const tabs = TABS.filter((name) => name !== "Curves" || clip?.track.description.curves?.length);
  const tab = tabs.includes(chosen) ? chosen : "Joints";
  return (
    <section class="panel inspector" aria-label="Inspector">
      <div class="facts">
        <h2 title={preview.name.value}>{preview.name.value}</h2>
        <p>{clip && factsOf(clip.info).join(" · ")}</p>
      </div>
      <div class="tabs">
        {tabs.map((name) => (
          <Button
            label={name === "Warnings" && warnings.length > 0 ? `${name} (${warnings.length})` : name}
            pressed={tab === name}
            onClick={() => setTab(name)}
          />
        ))}
      </div>
      {clip && tab === "Joints" && <JointTree clip={clip} />}
      {clip && tab === "Ranges" && <RangeTable info={clip.info} />}
      {clip && tab === "Curves" && <CurveList clip={clip} />}
      {clip &&
        tab === "Warnings" &&
        (warnings.length > 0 ? <Warnings warnings={warnings} /> : <p class="empty">None.</p>)}
      {clip && <ChannelPlot clip={clip} />}
    </section>
  );
}

function factsOf({ format, frames, rate, joints, detected }: ClipInfo): string[] {
  const units = detected.units ?? `${rounded(100 * detected.metres_per_unit, 2)} cm units`;
  return [
    format.toUpperCase(),
    counted(frames, "frame"),
    `${rounded(rate, 2)} Hz`,
    counted(joints.length, "joint"),
    units,
    ...(detected.travel === "from_feet" ? ["travel from the feet"] : detected.in_place ? ["in place"] : []),
  ];
}

/** Each curve with its value in the frame on show. */
function CurveList({ clip: { track } }: { clip: LoadedClip }) {
  const { frameIndex, restPose } = useApp().preview;
  const values = restPose.value ? undefined : track.frames.at(frameIndex.value)?.curves;
  return (
    <ul class="list readings" aria-label="Curves" tabIndex={0}>
      {track.description.curves?.map((name, curve) => (
        <li>
          <span class="name" title={name}>
            {name}
          </span>
          <span class="detail">{fixed(values?.[curve] ?? 0, 2)}</span>
        </li>
      ))}
    </ul>
  );
}

function JointTree({ clip }: { clip: LoadedClip }) {
  const { joint } = useApp().preview;
  const rows = useMemo(() => {
    // Parents come first in a description, but a branch need not be in one piece there.
    const { joints } = clip.track.description;
    const below = (parent: number, level: number): { index: number; level: number }[] =>
      joints.flatMap((each, index) => (each.parent === parent ? [{ index, level }, ...below(index, level + 1)] : []));
    return below(-1, 1);
  }, [clip]);
  return (
    <List
      label="Joints"
      rows={rows}
      selected={rows.findIndex(({ index }) => index === joint.value)}
      levelOf={(row) => rows[row].level}
      onSelect={({ index }) => (joint.value = index)}
    >
      {({ index }) => <span class="name">{clip.track.description.joints[index].name}</span>}
    </List>
  );
}

const aboutAxis = (axis: string) => (range: JointRange) =>
  range.channels.find(({ channel }) => channel === `${axis}rotation`)?.unwrapped ?? 0;

const COLUMNS: { name: string; hint: string; of: (range: JointRange) => number | string }[] = [
  { name: "Joint", hint: "The joint's name", of: ({ joint }) => joint },
  ...["X", "Y", "Z"].map((axis) => ({ name: axis, hint: `Degrees about ${axis}`, of: aboutAxis(axis) })),
  { name: "Sum", hint: "Degrees, over all axes", of: ({ unwrapped }) => unwrapped },
  { name: "Raw", hint: "The sum as the file stores the angles, where 179 to -179 is 358", of: ({ raw }) => raw },
];

function RangeTable({ info }: { info: ClipInfo }) {
  const { joint } = useApp().preview;
  const [{ column, descending }, setOrder] = useState({ column: COLUMNS[4], descending: true });
  const rows = [...(info.ranges?.joints ?? [])].sort((first, second) => {
    const [a, b] = descending ? [column.of(second), column.of(first)] : [column.of(first), column.of(second)];
    return typeof a === "string" ? a.localeCompare(String(b), undefined, { numeric: true }) : a - Number(b);
  });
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
          {rows.map((range) => {
            const index = info.joints.findIndex(({ name }) => name === range.joint);
            return (
              <tr
                class={index === joint.value ? "selected" : undefined}
                onClick={() => (joint.value = Math.max(index, 0))}
              >
                <th scope="row" title={range.joint}>
                  {range.joint}
                </th>
                {COLUMNS.slice(1).map(({ of }) => (
                  <td>{Math.round(Number(of(range)))}</td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
