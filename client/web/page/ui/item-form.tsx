import { asMark, type ItemChange, type PlaylistItem } from "mocapd";
import { useLayoutEffect } from "preact/hooks";
import { SEAM_GRADES } from "../palette.js";
import { textOf, type Field } from "../state/drafts.js";
import { clipOf } from "../state/items.js";
import { Button, Refusal } from "./controls.js";
import { useApp } from "./hooks.js";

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
  { field: "repeat", label: "Plays", hint: "How many times it plays", empty: "∞" },
  { field: "hold", label: "Hold", hint: "Seconds on its last pose" },
  { field: "turn", label: "Turn", hint: "Degrees added at each play" },
];
/** Seconds by which a snap may move each end. */
const SNAP_REACH = 0.3;

/** The server refuses the other fields on a mark. */
function applies(field: Field, item: PlaylistItem): boolean {
  if (field === "in" || field === "out") return clipOf(item) !== undefined;
  return field === "label" || field === "hold" || !asMark(item);
}

/** The selected cut's settings. */
export function ItemForm() {
  const { show } = useApp();
  const [character, item] = [show.character.value?.name, show.item.value];
  return character !== undefined && item ? <Form key={item.id} character={character} item={item} /> : <Legend />;
}

interface Selected {
  character: string;
  item: PlaylistItem;
}

function Form({ character, item }: Selected) {
  const { session, show, editor, drafts } = useApp();
  useLayoutEffect(() => {
    // A click on another cut takes the form away before its box has seen the focus leave.
    const leave = async () => {
      await drafts.apply(character, item);
      session.notice.value = drafts.of(item).refusal?.reason ?? session.notice.value;
    };
    return () => void leave();
  }, []);

  const update = (change: ItemChange) =>
    void session.attempt(editor.edit(character, [{ op: "update", id: item.id, item: change }]));
  const waits = item.repeat === "until_next";
  return (
    <div class="item-form" role="group" aria-label="Selected cut">
      <div class="fields">
        {FIELDS.filter(({ field }) => applies(field, item)).map((field) => (
          <Box key={field.field} character={character} item={item} {...field} />
        ))}
      </div>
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
      <Refusal reason={drafts.of(item).refusal?.reason} />
    </div>
  );
}

function Box({ character, item, field, label, hint, empty }: Selected & (typeof FIELDS)[0]) {
  const { drafts } = useApp();
  const { texts, refusal } = drafts.of(item);
  const apply = () => void drafts.apply(character, item);
  return (
    <label class={field} title={hint}>
      {label}
      <input
        class={field in texts ? "draft" : undefined}
        inputMode={field === "label" ? "text" : "decimal"}
        autocomplete="off"
        placeholder={empty}
        aria-invalid={refusal?.field === field}
        value={texts[field] ?? textOf(item, field)}
        onInput={(event) => drafts.type(item, field, event.currentTarget.value)}
        onChange={apply}
        onKeyDown={({ key }) => {
          if (key === "Enter") apply();
          if (key === "Escape") drafts.discard(item);
        }}
      />
    </label>
  );
}

function Legend() {
  return (
    <div class="item-form legend">
      <span>Click a cut to edit it. Drag it to reorder, or drag its ends to trim.</span>
      <span class="spacer" />
      <span>Seam cost</span>
      {SEAM_GRADES.map(({ name, below, color }) => (
        <span class="grade" style={{ "--grade": color }}>
          {below < Infinity ? `${name}, under ${below} cm` : name}
        </span>
      ))}
    </div>
  );
}
