import type { VNode } from "preact";
import { useId, useRef } from "preact/hooks";
import { CueDialog } from "../cues/cue-dialog.js";
import { AddLayer } from "../dialogs/add-layer.js";
import { Record } from "../dialogs/record.js";
import { LoadPlaylist, SavePlaylist } from "../dialogs/saved-playlists.js";
import { Button } from "../controls.js";
import { downloadStage } from "../downloads.js";
import { useApp } from "../hooks.js";

/** What a newcomer does not need to see. */
export function MoreMenu() {
  const { session, show, dialog } = useApp();
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const character = show.character.value?.name;
  const dialogs: Record<string, VNode | false> = {
    "Add a cue": <CueDialog />,
    "Add a layer": character !== undefined && <AddLayer character={character} />,
    Record: character !== undefined && <Record character={character} />,
    "Save the playlist": character !== undefined && <SavePlaylist character={character} />,
    "Load a playlist": character !== undefined && <LoadPlaylist character={character} />,
  };
  const placeOver = (button: Element) => {
    const { top, right } = button.getBoundingClientRect();
    menu.current?.style.setProperty(
      "inset",
      `auto ${Math.min(innerWidth - right, innerWidth - 200)}px ${innerHeight - top + 4}px auto`,
    );
  };
  return (
    <>
      <button type="button" popovertarget={id} onClick={({ currentTarget }) => placeOver(currentTarget)}>
        More
      </button>
      <div ref={menu} id={id} class="menu" popover="auto" onClick={() => menu.current?.hidePopover()}>
        {Object.entries(dialogs).map(([label, opened]) => (
          <Button label={label} disabled={!opened} onClick={() => (dialog.value = opened || undefined)} />
        ))}
        <Button label="Download the stage file" onClick={() => void session.attempt(downloadStage(session))} />
      </div>
    </>
  );
}
