import { useState } from "preact/hooks";
import { reasonOf } from "../../state/reasons.js";
import type { Session } from "../../state/session.js";
import { Refusal } from "../controls.js";
import { useApp } from "../hooks.js";
import { ClipBox, useLikelyClip } from "./clip-box.js";
import { Dialog } from "./dialog.js";
import { OpeningWarning } from "./opening-warning.js";

/** With its quoting, a larger one might not fit in a call. */
const MAX_SEQUENCE_BYTES = 1 << 20;

export function Import({ character }: { character: string }) {
  const { session, editor } = useApp();
  const [clip, setClip] = useLikelyClip();
  const [text, setText] = useState("");
  /** The file that was chosen last, while its text is not what the box holds. */
  const [unread, setUnread] = useState<{ file: File; reason?: string }>();
  const choose = async (file: File) => {
    setUnread({ file });
    const outcome = await readText(session, file).catch((error) => ({ file, reason: reasonOf(error) }));
    setUnread((latest) => {
      if (latest?.file !== file) return latest;
      if (typeof outcome === "string") setText(outcome);
      return typeof outcome === "string" ? undefined : outcome;
    });
  };
  const typed = (value: string) => {
    setText(value);
    setUnread(undefined);
  };
  const action = {
    label: "Replace the playlist",
    disabled: unread !== undefined,
    run: () => editor.importSequence(character, clip, text),
  };
  return (
    <Dialog title={`Import a resequence file for ${character}`} action={action}>
      <label>
        File
        <input type="file" onChange={({ currentTarget: { files } }) => files?.length && void choose(files[0])} />
      </label>
      <Refusal reason={unread?.reason && `${unread.reason}. Choose another file, or edit the cuts below.`} />
      <ClipBox label="Clip that it cuts" clip={clip} onInput={setClip} />
      <label>
        Cuts, in seconds
        <textarea
          required
          rows={8}
          spellcheck={false}
          placeholder={"play 12.0\nstop 14.25\nplay 3.5\nstop 6"}
          value={text}
          onInput={(event) => typed(event.currentTarget.value)}
        />
      </label>
      <OpeningWarning character={character} />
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
