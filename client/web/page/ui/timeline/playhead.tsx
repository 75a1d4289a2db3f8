import { useRef } from "preact/hooks";
import { useEveryFrame } from "../hooks.js";
import type { Scale } from "./lane.js";

export function Playhead({ timeAt, scale }: { timeAt: (nowMs: number) => number; scale: Scale }) {
  const line = useRef<HTMLDivElement>(null);
  useEveryFrame((nowMs) =>
    line.current?.style.setProperty("translate", `${(timeAt(nowMs) * scale.pixels).toFixed(1)}px`),
  );
  return <div ref={line} class="playhead" />;
}
