import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { clipOf } from "../state/items.js";
import { reasonOf, type Session } from "../state/session.js";
import { Button, Refusal } from "./controls.js";
import { useApp } from "./hooks.js";
import { SHORTCUTS } from "./shortcuts.js";

/** With its quoting, a larger one might not fit in a call. */
const MAX_SEQUENCE_BYTES = 1 << 20;
const MAX_SUGGESTIONS = 200;
/** Metres between the places of new characters. */
const SPACING = 1.5;

export function Dialogs() {
  const { dialog, show } = useApp();
  const character = show.character.value?.name;
  if (dialog.value === "help") return <Help />;
  if (dialog.value === "add character") return <AddCharacter />;
  if (dialog.value === undefined || character === undefined) return null;
  return dialog.value === "import" ? <Import selected={character} /> : <RemoveCharacter selected={character} />;
}

interface DialogProps {
  title: string;
  /** If it is refused, the dialog stays open and shows why. */
  action?: { label: string; run: () => Promise<unknown> };
  children: ComponentChildren;
}

function Dialog({ title, action, children }: DialogProps) {
  const { dialog } = useApp();
  const element = useRef<HTMLDialogElement>(null);
  const [reason, setReason] = useState<string>();
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => element.current?.showModal(), []);
  const close = () => element.current?.close();
  const submit = (event: Event) => {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    void action
      ?.run()
      .then(close, (error) => setReason(reasonOf(error)))
      .finally(() => setBusy(false));
  };
  return (
    <dialog ref={element} aria-label={title} onClose={() => (dialog.value = undefined)}>
      <form class="card" onSubmit={submit}>
        <h2>{title}</h2>
        {children}
        <Refusal reason={reason} />
        <footer>
          <Button label={action ? "Cancel" : "Close"} onClick={close} />
          {action && (
            <button class="primary" aria-disabled={busy}>
              {action.label}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}

function Help() {
  return (
    <Dialog title="Building a playlist">
      <ol>
        <li>Choose a clip in the library. It plays in the preview, and the show goes on.</li>
        <li>Drag the ends of the bar below it to mark a range, and add that to the selected character.</li>
        <li>On the timeline, drag a cut to reorder it or its ends to trim it. Each edit is live at once.</li>
      </ol>
      <p>Drag a view to turn it, and scroll or pinch to zoom. The keys act on the view that you used last.</p>
      <div class="keys">
        {Object.entries(SHORTCUTS).map(([group, shortcuts]) => (
          <section>
            <h3>{group}</h3>
            {shortcuts.map(({ keys, shown, does }) => (
              <p>
                <span>{does}</span>
                {(shown ? [shown] : keys).map((key) => (
                  <kbd>{key}</kbd>
                ))}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}

/** The previewed clip, or else one that the selected character plays, or else the first. */
function useLikelyClip() {
  const { preview, show, library } = useApp();
  const playing = show.playlist.value?.items.map(clipOf).find(Boolean);
  return useState(preview.name.value ?? playing ?? library.listing.value?.clips.at(0)?.name ?? "");
}

function ClipBox({ label, clip, onInput }: { label: string; clip: string; onInput: (clip: string) => void }) {
  const clips = useApp().library.listing.value?.clips ?? [];
  const id = useId();
  const matches = clips.filter(({ name }) => name.toLowerCase().includes(clip.toLowerCase()));
  return (
    <>
      <label>
        {label}
        <input required list={id} value={clip} onInput={(event) => onInput(event.currentTarget.value)} />
      </label>
      <datalist id={id}>
        {matches.slice(0, MAX_SUGGESTIONS).map(({ name }) => (
          <option value={name} />
        ))}
      </datalist>
    </>
  );
}

function Import({ selected }: { selected: string }) {
  const { session, editor } = useApp();
  const [character] = useState(selected);
  const [clip, setClip] = useLikelyClip();
  const [text, setText] = useState("");
  const [reason, setReason] = useState<string>();
  const choose = async (file: File) => {
    try {
      setText(await readText(session, file));
      setReason(undefined);
    } catch (error) {
      setReason(reasonOf(error));
    }
  };
  const action = { label: "Replace the playlist", run: () => editor.importSequence(character, clip, text) };
  return (
    <Dialog title={`Import a resequence file for ${character}`} action={action}>
      <label>
        File
        <input type="file" onChange={({ currentTarget: { files } }) => files?.length && void choose(files[0])} />
      </label>
      <Refusal reason={reason} />
      <ClipBox label="Clip that it cuts" clip={clip} onInput={setClip} />
      <label>
        Cuts, in seconds
        <textarea
          required
          rows={8}
          spellcheck={false}
          placeholder={"play 12.0\nstop 14.25\nplay 3.5\nstop 6"}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
    </Dialog>
  );
}

/** The server decodes the file, so that it reads the same here as anywhere else. */
async function readText(session: Session, file: File): Promise<string> {
  if (file.size > MAX_SEQUENCE_BYTES) throw new Error(`${file.name} is larger than 1 MiB`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const { text } = await session.call("text.decode", { base64 });
  return text;
}

function AddCharacter() {
  const { session, show } = useApp();
  const [name, setName] = useState("");
  const [rig, setRig] = useLikelyClip();
  const add = async () => {
    const place = { x: SPACING * show.characters.value.length, z: 0, yaw: 0 };
    await show.change(() => session.call("character.create", { character: name, rig, place }));
    show.select(name);
  };
  return (
    <Dialog title="Add a character" action={{ label: "Add", run: add }}>
      <label>
        Name
        <input required value={name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      <ClipBox label="Clip whose skeleton it has" clip={rig} onInput={setRig} />
    </Dialog>
  );
}

function RemoveCharacter({ selected }: { selected: string }) {
  const { session, show } = useApp();
  const [character] = useState(selected); // Not whichever is selected if someone else removes this one first.
  const remove = () => show.change(() => session.call("character.remove", { character }));
  return (
    <Dialog title={`Remove ${character}?`} action={{ label: "Remove", run: remove }}>
      <p>It leaves the stage with its playlist. This cannot be undone.</p>
    </Dialog>
  );
}
