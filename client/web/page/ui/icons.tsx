// Strokes on a grid of 16.
const PATHS = {
  play: "M5 3v10l8-5z",
  pause: "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
  stop: "M4 4h8v8H4z",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  undo: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  redo: "m10 3 3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9",
  loop: "M3 7.5V7a2.5 2.5 0 0 1 2.5-2.5H13L11 2.5M13 8.5V9a2.5 2.5 0 0 1-2.5 2.5H3l2 2",
  plus: "M8 3.5v9M3.5 8h9",
  minus: "M3.5 8h9",
  close: "m4 4 8 8M12 4l-8 8",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  download: "M8 2.5V10M5 7l3 3 3-3M3 13h10",
  upload: "M8 10V2.5M5 5.5l3-3 3 3M3 13h10",
  compare: "M2.5 3.5h11v9h-11zM8 3.5v9",
  frame: "M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3M12.5 8a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0",
  up: "M3.5 10 8 5.5l4.5 4.5",
  down: "M3.5 6 8 10.5 12.5 6",
  done: "m3.5 8.5 3 3 6-7",
  clock: "M13.5 8a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0M8 5v3l2 1.5",
  flag: "M4 14V2.5M4 3h8l-2 2.75 2 2.75H4",
  pin: "M8 14S4 9.5 4 6.5a4 4 0 0 1 8 0C12 9.5 8 14 8 14zM8 6.4v.2",
  move: "M8 2v12M2 8h12M6.5 3.5 8 2l1.5 1.5M6.5 12.5 8 14l1.5-1.5M3.5 6.5 2 8l1.5 1.5M12.5 6.5 14 8l-1.5 1.5",
  area: "M2.5 5V3.5h2M7 3.5h2M11.5 3.5h2V5M13.5 7.3v1.4M13.5 11v1.5h-2M9 12.5H7M4.5 12.5h-2V11M2.5 8.7V7.3",
  record: "M12 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0",
  warning: "M8 2.5 14 13H2zM8 6.5v3M8 11.3v.1",
  help: "M5.75 6a2.25 2.25 0 1 1 3.4 1.9C8.4 8.4 8 8.8 8 9.7M8 12.4v.1",
};
const SOLID: readonly IconName[] = ["play", "pause", "stop", "record"];

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} fill={SOLID.includes(name) ? "currentColor" : "none"} />
    </svg>
  );
}
