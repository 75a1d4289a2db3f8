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
  warning: "M8 2.5 14 13H2zM8 6.5v3M8 11.3v.1",
  help: "M5.75 6a2.25 2.25 0 1 1 3.4 1.9C8.4 8.4 8 8.8 8 9.7M8 12.4v.1",
};
const SOLID: readonly IconName[] = ["play", "pause", "stop"];

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} fill={SOLID.includes(name) ? "currentColor" : "none"} />
    </svg>
  );
}
