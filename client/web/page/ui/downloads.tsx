import { fetchRender } from "mocapd";
import { useState } from "preact/hooks";
import type { Session } from "../state/session.js";
import { Button } from "./controls.js";
import { useApp } from "./hooks.js";

export function RenderButton({ format }: { format: "bvh" | "bva" }) {
  const { session, show } = useApp();
  const [busy, setBusy] = useState(false);
  const playlist = show.playlist.value;
  const download = async (character: string) => {
    setBusy(true);
    saveAs(
      `${character}.${format}`,
      await fetchRender(session.server, character, format).finally(() => setBusy(false)),
    );
  };
  return (
    <Button
      icon="download"
      label={format.toUpperCase()}
      hint={`Download one pass of the selected character's playlist as ${format.toUpperCase()}`}
      disabled={busy || !playlist?.items.length}
      onClick={() => playlist && void session.attempt(download(playlist.character))}
    />
  );
}

/** A stage file for all that has been built. It says what the file lacks. */
export async function downloadStage(session: Session): Promise<void> {
  const { stage, left_out: leftOut, broken_cues: broken } = await session.call("stage.export");
  saveAs("stage.json", `${JSON.stringify(stage, undefined, 2)}\n`);
  const sentences = [
    "Keep it beside the server's stage file, from which its paths count.",
    leftOut.length > 0 && `It leaves out ${leftOut.join(", ")}.`,
    broken.length > 0 && `It cannot be served until these cues are mended: ${broken.join(", ")}.`,
  ];
  session.notices.show({ text: sentences.filter(Boolean).join(" "), good: broken.length === 0 });
}

function saveAs(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
