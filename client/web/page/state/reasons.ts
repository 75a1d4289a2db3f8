import { MocapdError } from "mocapd";

/** What the page calls the entries of a list that a path counts through. */
const ENTRIES: Partial<Record<string, string>> = {
  items: "cut",
  cues: "cue",
  calls: "action",
  via: "point",
  idles: "idle",
};
/** What the page calls a field, where that is not its name. An empty word is for a key that the user never sees. */
const FIELDS: Partial<Record<string, string>> = {
  repeat: "plays",
  sequence_text: "cuts",
  rig: "skeleton",
  ops: "",
  params: "",
  item: "",
  id: "",
  character: "",
  name: "",
  playlist: "",
  seconds: "",
};

/** Why something failed, in the page's words. The server starts its reason with a path, such as `ops[0].item.out`. */
export function reasonOf(error: unknown): string {
  if (!(error instanceof MocapdError)) return error instanceof Error ? error.message : String(error);
  if (error.kind === "stale_revision") return "Someone else has just changed this playlist. Look at it, and try again.";
  const path = error.data.path ?? "";
  if (!error.message.startsWith(`${path}: `)) return error.message;
  // Calls are a cue's actions, but in a transaction they are the page's own affair.
  const [where, what] = [
    wordsFor(path.replace(/^calls\[\d+\]/, "")),
    error.message.slice(path.length + 2).replace(/^sequence:(?=\d)/, "line "),
  ];
  return where === "" ? what : `${capitalised(where)}: ${what}`;
}

/** For a reason that comes as a text alone, as that of a broken cue does. */
export function withoutPath(reason: string): string {
  return reason.replace(/^\w+\[\d+\][\w.[\]]*: /, "");
}

function wordsFor(path: string): string {
  return [...path.matchAll(/(\w+)(?:\[(\d+)\])?/g)]
    .map(([, key, index]) =>
      index && ENTRIES[key] ? `${ENTRIES[key]} ${Number(index) + 1}` : (FIELDS[key] ?? key.replaceAll("_", " ")),
    )
    .filter(Boolean)
    .join(", ");
}

function capitalised(text: string): string {
  return text[0].toUpperCase() + text.slice(1);
}
