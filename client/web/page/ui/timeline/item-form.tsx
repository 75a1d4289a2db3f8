import { asMark, type ItemChange, type PlaylistItem } from "mocapd";
import { useRef } from "preact/hooks";
import { changeOf, draftKeyOf, textOf, type Field } from "../../state/item-fields.js";
import { changed, clipOf } from "../../state/items.js";
import { Box, BoxRefusals } from "../box.js";
import { Button, Refusal } from "../controls.js";
import { useApp } from "../hooks.js";
import { CharacterForm } from "./character-form.js";

const FIELDS: { field: Field; label: string; hint: string; empty?: string }[] = [
  { field: "label", label: "Label", hint: "A name for cues", empty: "none" },
  { field: "in", label: "In", hint: "Seconds into the clip", empty: "start" },
  { field: "out", label: "Out", hint: "Seconds into the clip", empty: "end" },
  { field: "speed", label: "Speed", hint: "1 is as it was captured" },
  {
    field: "blend",
    label: "Blend",
    hint: "Seconds on each side of the seam into this cut; 0 is a hard cut",
    empty: "auto",
  },
  { field: "repeat", label: "Plays", hint: "How many times it plays", empty: "1" },
  { field: "face", label: "Face", hint: "A yaw in degrees, or a character, to end facing", empty: "as it came" },
  { field: "pace", label: "Pace", hint: "Metres a second", empty: "own" },
  { field: "hold", label: "Hold", hint: "Seconds on its last pose" },
  { field: "turn", label: "Turn", hint: "Degrees added at each play" },
];
/** Seconds by which a snap may move each end. */
const SNAP_REACH = 0.3;

/** The server refuses the others. */
function applies(field: Field, item: PlaylistItem): boolean {
  if (field === "in" || field === "out") return clipOf(item) !== undefined;
  if (field === "face" || field === "pace") return asMark(item) !== undefined;
  return field === "label" || field === "hold" || !asMark(item);
}

/** The selected cut's settings, or with none, the selected character's. */
export function ItemForm() {
  const { show, drafts } = useApp();
  const last = useRef<Selected>();
  const [playlist, item] = [show.playlist.value, show.item.value];
  if (playlist && item) {
    last.current = { character: playlist.character, item, next: playlist.items[playlist.items.indexOf(item) + 1]?.id };
    return <Form key={item.id} {...last.current} />;
  }
  // Someone else has removed it. The form stays for as long as it has something that was typed.
  const gone = last.current?.item.id === show.selection.value.item ? last.current : undefined;
  const hasText = gone && FIELDS.some(({ field }) => drafts.of(draftKeyOf(gone.item, field)));
  return hasText ? <Form key={gone.item.id} {...gone} removed /> : <CharacterForm />;
}

interface Selected {
  character: string;
  item: PlaylistItem;
  /** The id of the item that follows it. */
  next: number | undefined;
  removed?: boolean;
}

function Form(selected: Selected) {
  const { item, removed } = selected;
  return (
    <div class="item-form" role="group" aria-label="Selected cut">
      <div class="fields">
        {FIELDS.filter(({ field }) => applies(field, item)).map((field) => (
          <FieldBox key={field.field} {...selected} {...field} />
        ))}
      </div>
      {removed ? <Rescue {...selected} /> : <Buttons {...selected} />}
    </div>
  );
}

function Rescue({ character, item, next }: Selected) {
  const { session, show, editor, drafts } = useApp();
  const discard = () => FIELDS.forEach(({ field }) => drafts.discard(draftKeyOf(item, field)));
  const putBack = async () => {
    const typed = FIELDS.flatMap(({ field }) => {
      const draft = drafts.of(draftKeyOf(item, field));
      return draft ? [[field, draft.text] as const] : [];
    });
    const before = show.playlists.value.get(character)?.items.find(({ id }) => id === next)?.id;
    await editor.insert(character, changed(item, changeOf(item, Object.fromEntries(typed))), before);
    discard();
  };
  return (
    <div class="row">
      <Refusal reason="This cut has been removed." />
      <Button primary label="Put it back" hint="With what you typed" onClick={() => void session.attempt(putBack())} />
      <Button label="Let it go" onClick={discard} />
    </div>
  );
}

function Buttons({ character, item }: Selected) {
  const { session, show, editor } = useApp();
  const update = (change: ItemChange) =>
    void session.attempt(editor.edit(character, [{ op: "update", id: item.id, item: change }]));
  const waits = item.repeat === "until_next";
  return (
    <>
      <div class="group">
        {clipOf(item) !== undefined && (
          <Button
            label="Mirror"
            hint="Swap left and right"
            pressed={item.mirror}
            onClick={() => update({ mirror: !item.mirror })}
          />
        )}
        {!asMark(item) && (
          <>
            <Button
              label="Until next"
              hint="Loop this cut until Next is pressed"
              pressed={waits}
              onClick={() => update({ repeat: waits ? null : "until_next" })}
            />
            <Button
              label="Snap"
              hint={`Snap to the best join, by moving each end up to ${item.snap || SNAP_REACH} s`}
              pressed={Boolean(item.snap)}
              onClick={() => update({ snap: item.snap ? null : SNAP_REACH })}
            />
          </>
        )}
      </div>
      <span class="spacer" />
      <div class="row">
        <Button
          label="Cut now"
          hint="Blend to the start of this cut at once"
          onClick={() => show.command((call) => call("transport.cut", { character, item: item.id }))}
        />
        <div class="group">
          <Button iconOnly icon="back" label="Move earlier" onClick={() => void session.attempt(editor.shift(-1))} />
          <Button iconOnly icon="forward" label="Move later" onClick={() => void session.attempt(editor.shift(1))} />
        </div>
        <Button
          iconOnly
          icon="trash"
          label="Remove the cut"
          onClick={() => void session.attempt(editor.removeSelected())}
        />
      </div>
      <BoxRefusals draftKeys={FIELDS.map(({ field }) => draftKeyOf(item, field))} />
    </>
  );
}

function FieldBox({ character, item, removed, field, label, hint, empty }: Selected & (typeof FIELDS)[0]) {
  const { drafts, editor } = useApp();
  const isEnd = field === "in" || field === "out";
  const commit = async (text: string) => {
    if (removed) throw new Error("its cut has been removed");
    // A new start may be right only with a new end, so one that was refused goes again with the other.
    const partner = field === "in" ? "out" : "in";
    const waiting = isEnd ? drafts.of(draftKeyOf(item, partner)) : undefined;
    const texts = { [field]: text, ...(waiting && { [partner]: waiting.text }) };
    await editor.edit(character, [{ op: "update", id: item.id, item: changeOf(item, texts) }]);
    if (waiting && drafts.of(draftKeyOf(item, partner)) === waiting) drafts.discard(draftKeyOf(item, partner));
  };
  return (
    <Box
      draftKey={draftKeyOf(item, field)}
      label={label}
      hint={hint}
      kind={field === "label" || field === "face" ? "text" : isEnd ? "seconds" : "number"}
      placeholder={field === "repeat" && item.repeat === "until_next" ? "∞" : empty}
      value={textOf(item, field)}
      context={isEnd ? `${item.in} ${item.out}` : undefined}
      commit={commit}
    />
  );
}
