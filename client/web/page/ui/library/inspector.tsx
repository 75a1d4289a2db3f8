import type { ClipInfo } from "mocapd";
import { useMemo, useState } from "preact/hooks";
import type { LoadedClip } from "../../state/preview.js";
import { ChannelPlot } from "./channel-plot.js";
import { Button, List } from "../controls.js";
import { useApp } from "../hooks.js";
import { Warnings } from "./library-panel.js";
import { RangeTable } from "./range-table.js";
import { counted, fixed, rounded } from "../text.js";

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
      {clip && tab === "Ranges" && <RangeTable clip={clip} />}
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
