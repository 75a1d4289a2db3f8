import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ignore } from "../../state/tasks.js";
import { isQuestion, type Conflict } from "../../state/uploads.js";
import { Button, Refusal } from "../controls.js";
import { useApp } from "../hooks.js";
import { aboutFile, counted } from "../text.js";

export function AddFileButton() {
  const { uploads } = useApp();
  const chooser = useRef<HTMLInputElement>(null);
  const chosen = (input: HTMLInputElement) => {
    uploads.add([...(input.files ?? [])]);
    input.value = ""; // Or choosing the same file again would be no change.
  };
  return (
    <>
      <Button
        iconOnly
        icon="upload"
        label="Add file"
        hint="Add a file to the library, or drop files on the page"
        onClick={() => chooser.current?.click()}
      />
      <input ref={chooser} type="file" multiple hidden onChange={({ currentTarget }) => chosen(currentTarget)} />
    </>
  );
}

/** Takes the files that are dropped anywhere. A browser would otherwise leave the page to open them. */
export function FileDrop() {
  const { uploads, phoneTab } = useApp();
  const [hovering, setHovering] = useState(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const listen = (type: "dragover" | "dragleave" | "drop", react: (files: File[]) => void) => {
      const listener = (event: DragEvent) => {
        const isForChooser = event.target instanceof Element && event.target.matches("input[type=file]");
        if (!event.dataTransfer?.types.includes("Files") || (isForChooser && type !== "dragleave")) return;
        event.preventDefault();
        setHovering(type === "dragover");
        react([...event.dataTransfer.files]);
      };
      addEventListener(type, listener, { signal: listening.signal });
    };
    listen("dragover", ignore);
    listen("dragleave", ignore);
    listen("drop", (files) => {
      uploads.add(files);
      phoneTab.value = "library";
    });
    return () => listening.abort();
  }, [uploads, phoneTab]);
  return hovering ? <div class="dropping">Drop clips and avatars to add them to the library</div> : null;
}

export function UploadReport() {
  const { uploads } = useApp();
  const [waiting, outcomes] = [uploads.waiting.value, uploads.outcomes.value];
  if (waiting.length === 0 && outcomes.length === 0) return null;
  const settled = outcomes.filter((outcome) => !isQuestion(outcome));
  const refused = outcomes.filter((outcome) => outcome.kind === "refused");
  const added = outcomes.filter((outcome) => outcome.kind === "added");
  return (
    <div class="uploads" role="group" aria-label="Added files">
      <div>
        {waiting.length > 0 && <Progress files={waiting} />}
        {outcomes.filter(isQuestion).map((conflict) => (
          <Question conflict={conflict} />
        ))}
        {refused.map(({ file, reason }) => (
          <Refusal reason={aboutFile(file.name, reason)} />
        ))}
        {added.map(({ file, replaced, warnings }) => (
          <p role="status" title={warnings.join("\n")}>
            {replaced ? "Replaced" : "Added"} {file.name}
            {warnings.length > 0 && `, with ${counted(warnings.length, "warning")}`}.
          </p>
        ))}
      </div>
      {settled.length > 0 && <Button iconOnly icon="close" label="Clear" onClick={() => uploads.dismiss(settled)} />}
    </div>
  );
}

function Progress({ files: [{ name }, ...later] }: { files: readonly File[] }) {
  const { uploads } = useApp();
  const sent = uploads.progress.value;
  return (
    <div class="question">
      <p role="status">
        {sent < 1 ? "Adding" : "Reading"} {name}
        {later.length > 0 && `, with ${counted(later.length, "file")} to follow`}…
      </p>
      <progress aria-label={`Sent of ${name}`} value={sent} />
      <Button label="Cancel" onClick={() => uploads.cancel()} />
    </div>
  );
}

function Question({ conflict }: { conflict: Conflict }) {
  const { uploads } = useApp();
  const { file, reason } = conflict;
  return (
    <div class="question" role="group" aria-label={`Replace ${file.name}?`}>
      <Refusal reason={aboutFile(file.name, reason)} />
      <Button label="Replace it" onClick={() => uploads.replace(conflict)} />
      <Button label="Keep it" onClick={() => uploads.dismiss([conflict])} />
    </div>
  );
}
