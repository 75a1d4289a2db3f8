import type { Channel, Track } from "mocapd";
import { useEffect, useMemo, useState } from "preact/hooks";
import { AXIS_COLORS } from "../palette.js";
import type { LoadedClip } from "../state/preview.js";
import { reasonOf } from "../state/session.js";
import { Refusal } from "./controls.js";
import { useApp } from "./hooks.js";
import { scrub } from "./pointer.js";
import { fixed } from "./text.js";

interface Curve {
  channel: Channel;
  values: number[];
}

const KINDS = [
  { name: "Position", suffix: "position", unit: " m", decimals: 2 },
  { name: "Rotation", suffix: "rotation", unit: "°", decimals: 1 },
];
/** The plot's own units, which are stretched to fit. */
const WIDTH = 300;
const HEIGHT = 100;

/** The channels of the chosen joint over the whole clip. */
export function ChannelPlot({ clip }: { clip: LoadedClip }) {
  const joint = useApp().preview.joint.value;
  const [loaded, setLoaded] = useState<{ clip: LoadedClip; track?: Track; error?: string }>();
  const wanted = joint !== undefined;
  useEffect(() => {
    let current = true;
    if (wanted) {
      clip.channels().then(
        (track) => current && setLoaded({ clip, track }),
        (error) => current && setLoaded({ clip, error: reasonOf(error) }),
      );
    }
    return () => void (current = false);
  }, [clip, wanted]);
  const { track, error } = loaded?.clip === clip ? loaded : { track: undefined, error: undefined };
  const curves = useMemo(() => (track && wanted ? curvesOf(track, joint) : undefined), [track, joint, wanted]);

  if (!wanted) return <p class="hint">Click a joint, here or in the view, to plot its channels.</p>;
  return (
    <figure class="plots" aria-label={`Channels of ${clip.track.description.joints[joint].name}`}>
      <Refusal reason={error} />
      {curves?.length === 0 && <p class="empty">This joint has no channels.</p>}
      {curves && KINDS.map((kind) => <Plot kind={kind} all={curves} duration={clip.info.duration} />)}
    </figure>
  );
}

function Plot({ kind, all, duration }: { kind: (typeof KINDS)[number]; all: Curve[]; duration: number }) {
  const { preview } = useApp();
  const curves = all.filter(({ channel }) => channel.endsWith(kind.suffix));
  if (curves.length === 0) return null;
  curves.sort((a, b) => a.channel.localeCompare(b.channel));
  const low = Math.min(...curves.map(({ values }) => values.reduce((a, b) => Math.min(a, b))));
  const high = Math.max(...curves.map(({ values }) => values.reduce((a, b) => Math.max(a, b))));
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

function curvesOf({ description: { joints }, frames }: Track, joint: number): Curve[] {
  const first = joints.slice(0, joint).reduce((sum, { channels }) => sum + channels.length, 0);
  return joints[joint].channels.map((channel, index) => ({
    channel,
    values: frames.map(({ values }) => values[first + index]),
  }));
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
