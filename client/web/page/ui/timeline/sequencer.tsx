import { useState } from "preact/hooks";
import { numberIn } from "../../state/drafts.js";
import { Box, BoxRefusals } from "../box.js";
import { Button, TransportButtons } from "../controls.js";
import { Clock } from "../cues/clock.js";
import { Import } from "../dialogs/import.js";
import { RenderButton } from "../downloads.js";
import { useApp } from "../hooks.js";
import { ItemForm } from "./item-form.js";
import { MoreMenu } from "./more-menu.js";
import { Recordings } from "./recordings.js";
import { Timeline } from "./timeline.js";

const MAX_ZOOM = 256;

export function Sequencer() {
  const { session, show, transport, editor, dialog } = useApp();
  const [zoom, setZoom] = useState(1);
  const playlist = show.playlist.value;
  const withinKey = `within ${show.character.value?.id}`;
  const toggleLoop = () => {
    if (!playlist) return;
    const options = playlist.loop ? { loop: false, within: 0 } : { loop: true }; // `within` needs a loop.
    void session.attempt(editor.edit(playlist.character, [], options));
  };
  return (
    <section class="sequencer" data-pane="stage" aria-label="Sequencer">
      <div class="toolbar">
        <div class="row transport">
          <TransportButtons subject="the show" playing={transport.playing.value} transport={transport} />
          <Button iconOnly icon="stop" label="Stop the show" onClick={() => transport.stop()} />
          <Clock />
          <Recordings />
        </div>
        <Button
          icon="loop"
          label="Loop"
          hint="Loop the selected character's playlist"
          pressed={playlist?.loop ?? false}
          disabled={!playlist}
          onClick={toggleLoop}
        />
        {playlist?.loop && (
          <Box
            draftKey={withinKey}
            label="Within"
            hint="The metres from its start within which the loop stays"
            placeholder="any"
            value={String(playlist.within ?? "")}
            commit={(text) => editor.edit(playlist.character, [], { within: numberIn(text) ?? 0 })}
          />
        )}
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
          onClick={() => (dialog.value = playlist && <Import character={playlist.character} />)}
        />
        <div class="group">
          <RenderButton format="bvh" />
          <RenderButton format="bva" />
        </div>
        <MoreMenu />
        <div class="group">
          <Button iconOnly icon="minus" label="Zoom out" disabled={zoom === 1} onClick={() => setZoom(zoom / 2)} />
          <Button iconOnly icon="plus" label="Zoom in" disabled={zoom === MAX_ZOOM} onClick={() => setZoom(zoom * 2)} />
        </div>
        {playlist?.loop && <BoxRefusals draftKeys={[withinKey]} />}
      </div>
      <Timeline zoom={zoom} />
      <ItemForm />
    </section>
  );
}
