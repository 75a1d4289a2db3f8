import { fetchRender } from "mocapd";
import { useRef, useState } from "preact/hooks";
import { Button, TransportButtons } from "./controls.js";
import { useApp, useEveryFrame } from "./hooks.js";
import { ItemForm } from "./item-form.js";
import { timecode } from "./text.js";
import { Timeline } from "./timeline.js";

const MAX_ZOOM = 256;

export function Sequencer() {
  const { session, show, editor, dialog } = useApp();
  const [zoom, setZoom] = useState(1);
  const playlist = show.playlist.value;
  const toggleLoop = () => {
    if (!playlist) return;
    const options = playlist.loop ? { loop: false, within: 0 } : { loop: true }; // `within` needs a loop.
    void session.attempt(editor.edit(playlist.character, [], options));
  };
  return (
    <section class="sequencer" data-pane="stage" aria-label="Sequencer">
      <div class="toolbar">
        <TransportButtons subject="the show" playing={show.playing.value} transport={show} />
        <Button
          iconOnly
          icon="stop"
          label="Stop the show"
          onClick={() => show.command((call) => call("transport.stop"))}
        />
        <Clock />
        <Button
          icon="loop"
          label="Loop"
          hint="Loop the selected character's playlist"
          pressed={playlist?.loop ?? false}
          disabled={!playlist}
          onClick={toggleLoop}
        />
        <div class="group">
          {(["undo", "redo"] as const).map((direction) => (
            <Button
              iconOnly
              icon={direction}
              label={direction === "undo" ? "Undo" : "Redo"}
              disabled={!editor.can(direction)}
              onClick={() => void session.attempt(editor.revert(direction))}
            />
          ))}
        </div>
        <span class="spacer" />
        <Button
          icon="upload"
          label="Import"
          hint="Replace the playlist with the cuts of a resequence file"
          disabled={!playlist}
          onClick={() => (dialog.value = "import")}
        />
        <div class="group">
          <Download format="bvh" />
          <Download format="bva" />
        </div>
        <div class="group">
          <Button iconOnly icon="minus" label="Zoom out" disabled={zoom === 1} onClick={() => setZoom(zoom / 2)} />
          <Button iconOnly icon="plus" label="Zoom in" disabled={zoom === MAX_ZOOM} onClick={() => setZoom(zoom * 2)} />
        </div>
      </div>
      <Timeline zoom={zoom} />
      <ItemForm />
    </section>
  );
}

/** The selected character's playhead. */
function Clock() {
  const { show } = useApp();
  const digits = useRef<HTMLElement>(null);
  useEveryFrame((nowMs) => {
    const text = timecode(show.frameOf(show.character.value?.name ?? "", nowMs)?.playhead ?? 0);
    if (digits.current && digits.current.textContent !== text) digits.current.textContent = text;
  });
  return (
    <span class="readout clock">
      <b ref={digits} role="timer" /> / {timecode(show.playlist.value?.duration ?? 0)}
    </span>
  );
}

function Download({ format }: { format: "bvh" | "bva" }) {
  const { session, show } = useApp();
  const [busy, setBusy] = useState(false);
  const playlist = show.playlist.value;
  const download = async (character: string) => {
    setBusy(true);
    const bytes = await fetchRender(session.server, character, format).finally(() => setBusy(false));
    const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: `${character}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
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
