import type { Channel } from "mocapd";
import { useMemo } from "preact/hooks";
import { AXIS_COLORS } from "../../palette.js";
import { curvesOf, extentOf, type Curve } from "../../state/channels.js";
import type { LoadedClip } from "../../state/preview.js";
import { Refusal } from "../controls.js";
import { useApp } from "../hooks.js";
import { scrub } from "../pointer.js";
import { fixed } from "../text.js";
import { useChannels } from "./use-channels.js";

const KINDS = [
  { name: "Position", suffix: "position", unit: " m", decimals: 2 },
  { name: "Rotation", suffix: "rotation", unit: "°", decimals: 1 },
];
/** The plot's own units, which are stretched to fit. */
const WIDTH = 300;
const HEIGHT = 100;

/** The channels of the chosen joint over the whole clip. A leading T-pose may be off the scale. */
export function ChannelPlot({ clip }: { clip: LoadedClip }) {
  const joint = useApp().preview.joint.value;
  if (joint === undefined) return <p class="hint">Click a joint, here or in the view, to plot its channels.</p>;
  return <Plots clip={clip} joint={joint} />;
}

function Plots({ clip, joint }: { clip: LoadedClip; joint: number }) {
  const { track, error } = useChannels(clip);
  const curves = useMemo(() => track && curvesOf(track, joint), [track, joint]);
  return (
    <figure class="plots" aria-label={`Channels of ${clip.track.description.joints[joint].name}`}>
      <Refusal reason={error} />
      {curves?.length === 0 && <p class="empty">This joint has no channels.</p>}
      {curves && KINDS.map((kind) => <Plot kind={kind} all={curves} clip={clip} />)}
    </figure>
  );
}

function Plot({ kind, all, clip }: { kind: (typeof KINDS)[number]; all: Curve[]; clip: LoadedClip }) {
  const { duration } = clip.info;
  const { preview } = useApp();
  const curves = all.filter(({ channel }) => channel.endsWith(kind.suffix));
  if (curves.length === 0) return null;
  curves.sort((a, b) => a.channel.localeCompare(b.channel));
  const extents = curves.flatMap((curve) => extentOf(curve, clip.firstFrame));
  const [low, high] = [Math.min(...extents), Math.max(...extents)];
  const yOf = (value: number) => HEIGHT * (high > low ? 0.96 - (0.92 * (value - low)) / (high - low) : 0.5);
  return (
    <div class="plot">
      <div class="legend">
        <span>{kind.name}</span>
        {curves.map((curve) => (
          <Value curve={curve} decimals={kind.decimals} />
        ))}
      </div>
      <div
        class="curves"
        onPointerDown={(press) => scrub(press, press.currentTarget, (fraction) => preview.scrub(fraction * duration))}
      >
        <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none">
          <line x2={WIDTH} y1={yOf(0)} y2={yOf(0)} />
          {curves.map(({ channel, values }) => (
            <polyline stroke={colorOf(channel)} points={outline(values, yOf)} />
          ))}
        </svg>
        <span class="high">{fixed(high, kind.decimals) + kind.unit}</span>
        <span class="low">{fixed(low, kind.decimals) + kind.unit}</span>
        <Cursor duration={duration} />
      </div>
    </div>
  );
}

function Value({ curve: { channel, values }, decimals }: { curve: Curve; decimals: number }) {
  const value = values[useApp().preview.frameIndex.value] ?? 0;
  return <b title={channel} style={{ color: colorOf(channel) }}>{`${channel[0]} ${fixed(value, decimals)}`}</b>;
}

function Cursor({ duration }: { duration: number }) {
  return <div class="playhead" style={{ left: `${(100 * useApp().preview.time.value) / (duration || 1)}%` }} />;
}

function colorOf(channel: Channel): string {
  return AXIS_COLORS[channel[0] as keyof typeof AXIS_COLORS];
}

/** Keeps the lowest and highest value of each column, so that a glitch of one frame is still seen. */
function outline(values: number[], yOf: (value: number) => number): string {
  const stride = Math.ceil(values.length / WIDTH);
  const points: string[] = [];
  for (let start = 0; start < values.length; start += stride) {
    let [least, most] = [start, start];
    for (let index = start; index < Math.min(start + stride, values.length); ++index) {
      if (values[index] < values[least]) least = index;
      if (values[index] > values[most]) most = index;
    }
    for (const index of least < most ? [least, most] : [most, least]) {
      points.push(`${((WIDTH * index) / (values.length - 1 || 1)).toFixed(1)},${yOf(values[index]).toFixed(1)}`);
    }
  }
  return points.join(" ");
}
