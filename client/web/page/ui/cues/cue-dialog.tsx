import type { Cue, CueState } from "mocapd";
import { useState } from "preact/hooks";
import { ACTION_KINDS, actionOf, callOf, newAction, type Action, type ActionField } from "../../state/cue-actions.js";
import { numberIn } from "../../state/drafts.js";
import { Button, Choice, Refusal } from "../controls.js";
import { Dialog } from "../dialogs/dialog.js";
import { useSavedPlaylists } from "../dialogs/saved-playlists.js";
import { TextField } from "../dialogs/text-field.js";
import { useApp } from "../hooks.js";
import { rounded } from "../text.js";
import { MASKS } from "../timeline/layer-track.js";

const OTHER = "Any other call";

/** Edits a cue, or adds one. A new one starts as a cut to the selected cut. */
export function CueDialog({ cue }: { cue?: CueState }) {
  const { show, cues } = useApp();
  const character = show.character.value?.name;
  const [name, setName] = useState(cue?.name ?? "");
  const [at, setAt] = useState(String(cue?.at ?? ""));
  const [actions, setActions] = useState(() => {
    if (cue) return cue.calls?.map(actionOf) ?? [];
    const item = show.item.value?.label;
    return item ? [actionOf({ method: "transport.cut", params: { character, item } })] : [];
  });
  const playlists = useSavedPlaylists().names;

  const run = async () => {
    const time = timeIn(at);
    const expect = time === undefined ? cue?.expect : undefined;
    await cues.put({ name: name.trim(), at: time, expect, calls: actions.map(callOf) }, cue?.name);
  };
  const replace = (old: Action, next?: Action) =>
    setActions(actions.flatMap((each) => (each === old ? (next ?? []) : each)));
  return (
    <Dialog title={cue ? `Edit the cue ${cue.name}` : "Add a cue"} action={{ label: cue ? "Save" : "Add", run }}>
      <div class="action">
        <TextField required label="Name" value={name} onInput={setName} />
        <TextField label="At, in seconds or as timecode" placeholder="waits for Go" value={at} onInput={setAt} />
        {cues.clock.value && <Button label="Now" onClick={() => setAt(rounded(cues.timeAt(), 2))} />}
      </div>
      {actions.map((action, index) => (
        <div class="action" role="group" aria-label={`Action ${index + 1}`}>
          <ActionFields action={action} playlists={playlists} onChange={(next) => replace(action, next)} />
          <Button iconOnly icon="trash" label="Remove the action" onClick={() => replace(action)} />
        </div>
      ))}
      <div class="row">
        <Button
          icon="plus"
          label="Add an action"
          onClick={() => setActions([...actions, newAction(ACTION_KINDS[0], character)])}
        />
      </div>
      {cue?.fired && cue.at === undefined && name.trim() !== cue.name && (
        <Refusal reason="This cue has been fired. Under a new name it waits again, and Go would fire it next." />
      )}
      {!cues.clock.value && (
        <Refusal reason="The first cue starts a show: every character goes back to its start, and the clock runs." />
      )}
    </Dialog>
  );
}

interface ActionProps {
  action: Action;
  playlists: string[] | undefined;
  onChange: (action: Action) => void;
}

function ActionFields({ action, playlists, onChange }: ActionProps) {
  const { show, library } = useApp();
  const { kind, texts } = action;
  const character = texts.character ?? "";
  const type = (key: string) => (text: string) => onChange({ ...action, texts: { ...texts, [key]: text } });
  const names = show.characters.value.map(({ name }) => name);
  const suggestions: Partial<Record<ActionField["kind"], string[]>> = {
    label: [...new Set(show.playlists.value.get(character)?.items.flatMap(({ label }) => label ?? []))],
    clip: library.listing.value?.clips.map(({ name }) => name),
    character: names,
    playlist: playlists,
    mask: MASKS.map(([mask]) => mask),
  };
  return (
    <>
      <Choice
        label="Does"
        value={kind?.name ?? OTHER}
        options={[...ACTION_KINDS.map(({ name }) => name), OTHER].map((name) => [name, name])}
        onChange={(chosen) =>
          onChange(
            newAction(
              ACTION_KINDS.find(({ name }) => name === chosen),
              texts.character,
            ),
          )
        }
      />
      {kind ? (
        <Choice
          label="Who"
          value={character}
          options={[...new Set(["", character, ...names])].map((name) => [name, name || "Everyone"])}
          onChange={type("character")}
        />
      ) : (
        <>
          <TextField required label="Method" value={texts.method ?? ""} onInput={type("method")} />
          <TextField label="Parameters, as JSON" value={texts.params ?? ""} onInput={type("params")} />
        </>
      )}
      {kind?.fields.map(({ key, label, kind: fieldKind, optional }) => (
        <TextField
          key={key}
          label={label}
          required={!optional}
          value={texts[key] ?? ""}
          suggestions={suggestions[fieldKind]}
          onInput={type(key)}
        />
      ))}
    </>
  );
}

/** Minutes and seconds are taken as the page shows them. Timecode is for the server to read. */
function timeIn(text: string): Cue["at"] {
  const parts = text.trim().split(/[:;]/);
  if (parts.length > 2) return text.trim();
  const [seconds, minutes] = parts.reverse().map(numberIn);
  return seconds === null ? undefined : seconds + 60 * (minutes ?? 0);
}
