import type { Look } from "mocapd/three";
import { h } from "preact";
import type { App, Region } from "../state/app.js";
import { Help } from "./dialogs/help.js";

interface Shortcut {
  /** As `nameOf` gives them. */
  keys: string[];
  /** What the help shows in place of the keys. */
  shown?: string;
  does: string;
  /** One that changes the live show works only from the part of the page that shows what it changes. */
  region?: Region;
  run(app: App, key: string): void;
}

export const LOOKS: Record<Look, string> = { body: "Body", bones: "Bones", boxes: "Boxes" };

export const TOGGLES = [
  { setting: "wireframe", label: "Wireframe", key: "W", does: "Wireframe" },
  { setting: "names", label: "Names", key: "N", does: "Joint names" },
  { setting: "axes", label: "Axes", key: "X", does: "Joint axes" },
  { setting: "path", label: "Path", key: "P", does: "The root's path and its seams" },
  { setting: "contacts", label: "Contacts", key: "C", does: "Foot contacts" },
  { setting: "follow", label: "Follow", key: "F", does: "Follow the selected character" },
] as const;

const TURN = Math.PI / 18;
const TURNS: Record<string, [around: number, up: number]> = {
  "Shift+←": [TURN, 0],
  "Shift+→": [-TURN, 0],
  "Shift+↑": [0, TURN / 2],
  "Shift+↓": [0, -TURN / 2],
};

export const SHORTCUTS: Record<string, Shortcut[]> = {
  Playing: [
    { keys: ["Space"], does: "Play or pause", run: (app) => app.driven.togglePlay() },
    { keys: ["←", "→"], does: "Step back or on", run: (app, key) => app.driven.step(key === "←" ? -1 : 1) },
  ],
  Editing: [
    {
      keys: ["/"],
      does: "Search the library",
      run: () => document.querySelector<HTMLElement>("[type=search]")?.focus(),
    },
    { keys: ["I", "O"], does: "Mark in or out", run: (app, key) => app.preview.mark(key === "I" ? "in" : "out") },
    { keys: ["A"], does: "Add the marked range", region: "preview", run: (app) => app.addCut() },
    {
      keys: ["[", "]"],
      does: "Move the cut earlier or later",
      region: "stage",
      run: ({ session, editor }, key) => void session.attempt(editor.shift(key === "[" ? -1 : 1)),
    },
    {
      keys: ["Delete"],
      does: "Remove the cut",
      region: "stage",
      run: ({ session, editor }) => void session.attempt(editor.removeSelected()),
    },
    {
      keys: ["Ctrl+Z", "Ctrl+Shift+Z"],
      does: "Undo or redo",
      run: (app, key) => app.revert(key === "Ctrl+Z" ? "undo" : "redo"),
    },
    { keys: ["Escape"], does: "Put down the floor's tool", run: (app) => app.floor.choose(undefined) },
    { keys: ["?"], does: "This help", run: (app) => (app.dialog.value = h(Help, {})) },
  ],
  Viewing: [
    {
      keys: Object.keys(TURNS),
      shown: "Shift+arrows",
      does: "Turn",
      run: (app, key) => app.cameras.get(app.active)?.orbit(...TURNS[key]),
    },
    {
      keys: ["+", "-"],
      does: "Zoom",
      run: (app, key) => app.cameras.get(app.active)?.zoom(key === "+" ? 1.2 : 1 / 1.2),
    },
    { keys: ["R"], does: "Reset the view", run: (app) => app.cameras.get(app.active)?.reset() },
    {
      keys: ["B"],
      does: "Body, bones or boxes",
      run: ({ display: { look } }) => {
        const looks = Object.keys(LOOKS) as Look[];
        look.value = looks[(looks.indexOf(look.value) + 1) % looks.length];
      },
    },
    ...TOGGLES.map(({ setting, key, does }) => ({
      keys: [key],
      does,
      run: ({ display }: App) => (display[setting].value = !display[setting].value),
    })),
  ],
};

const KEY_NAMES: Partial<Record<string, string>> = {
  " ": "Space",
  "=": "+",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Backspace: "Delete",
};
/** Those that may repeat while they are held. */
const REPEATING = /[←→↑↓+-]$/;

function nameOf(event: KeyboardEvent): string {
  const key = KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key.toUpperCase() : event.key);
  // Many layouts need AltGr or Option for a bracket, and Shift for other signs.
  if (/^[[\]]$/.test(key) && !event.metaKey) return key;
  const command = event.ctrlKey || event.metaKey;
  const shift = event.shiftKey && (command || event.key.startsWith("Arrow"));
  return `${command ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${shift ? "Shift+" : ""}${key}`;
}

/** Returns a function that stops listening. */
export function listenForShortcuts(app: App): () => void {
  const listening = new AbortController();
  // Space presses a button that was reached with Tab, but not one that only has the focus because it was clicked.
  let tabbed = false;
  addEventListener("pointerdown", () => (tabbed = false), { signal: listening.signal, capture: true });
  const pressed = (event: KeyboardEvent) => {
    const target = event.target as Element;
    const key = nameOf(event);
    tabbed ||= event.key === "Tab";
    // A box with nothing typed in it has nothing of its own to undo.
    const undoes = /^Ctrl\+.*Z$/.test(key) && target.matches("input.settled, select");
    if (event.defaultPrevented || target.closest(undoes ? "dialog" : "input, textarea, select, dialog")) return;
    if (key === "Space" && tabbed && target.closest("button, summary")) return;
    const shortcut = Object.values(SHORTCUTS)
      .flat()
      .find(({ keys }) => keys.includes(key));
    if (!shortcut || (shortcut.region && shortcut.region !== app.touched.value)) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.test(key)) shortcut.run(app, key);
  };
  addEventListener("keydown", pressed, { signal: listening.signal });
  return () => listening.abort();
}
