import { useRef, useState } from "preact/hooks";
import { isQuestion, type Conflict } from "../state/uploads.js";
import { Button, Refusal } from "./controls.js";
import { useApp } from "./hooks.js";
import { aboutFile, counted } from "./text.js";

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
        hint="Add a file to the library, or drop files here"
        onClick={() => chooser.current?.click()}
      />
      <input ref={chooser} type="file" multiple hidden onChange={({ currentTarget }) => chosen(currentTarget)} />
    </>
  );
}

/** The `handlers` make an element take dropped files. `hovering` is true while some are held over it. */
export function useFileDrop() {
  const { uploads } = useApp();
  const [hovering, setHovering] = useState(false);
  const holdsFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  const handlers = {
    onDragOver: (event: DragEvent) => {
      if (!holdsFiles(event)) return;
      event.preventDefault();
      setHovering(true);
    },
    onDragLeave: () => setHovering(false),
    onDrop: (event: DragEvent) => {
      if (!holdsFiles(event)) return;
      event.preventDefault();
      setHovering(false);
      uploads.add([...(event.dataTransfer?.files ?? [])]);
    },
  };
  return { hovering, handlers };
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
        {waiting.length > 0 && (
          <p role="status">
            Adding {waiting[0].name}
            {waiting.length > 1 && `, with ${counted(waiting.length - 1, "file")} to follow`}…
          </p>
        )}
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
