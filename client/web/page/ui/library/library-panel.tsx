import { useMemo, useRef, useState } from "preact/hooks";
import { List } from "../controls.js";
import { useApp } from "../hooks.js";
import { Icon } from "../icons.js";
import { aboutFile, counted } from "../text.js";
import { AddFileButton, UploadReport } from "./uploads.js";

const MAX_ROWS = 300;

export function LibraryPanel() {
  const { library, preview, touched } = useApp();
  const [search, setSearch] = useState("");
  const listing = library.listing.value;
  const pending = listing?.pending?.length ?? 0;
  const searchBox = useRef<HTMLInputElement>(null);
  const found = useMemo(() => {
    const words = search.toLowerCase().split(/\s+/);
    return listing?.clips.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word))) ?? [];
  }, [listing, search]);
  const rows = found.slice(0, MAX_ROWS);
  const open = (name: string) => {
    touched.value = "preview";
    preview.open(name);
  };
  const pressedInSearch = (event: KeyboardEvent) => {
    if ((event.key !== "Enter" && event.key !== "ArrowDown") || rows.length === 0) return;
    event.preventDefault();
    open(rows[0].name);
    if (event.key === "Enter") searchBox.current?.select();
    else searchBox.current?.closest("section")?.querySelector("ul")?.focus();
  };
  // Whatever is typed in the library is a search, and never a shortcut that would change the live show.
  const pressed = (event: KeyboardEvent) => {
    if (event.target === searchBox.current) return pressedInSearch(event);
    if (event.key === "Enter" && (event.target as Element).matches(".list")) {
      document.querySelector<HTMLElement>(".scrubber")?.focus();
    }
    if (event.ctrlKey || event.metaKey || !/^([^ /?]|Backspace)$/u.test(event.key)) return;
    event.stopPropagation();
    searchBox.current?.focus();
    if (event.key !== "Backspace") searchBox.current?.select();
  };
  return (
    <section class="panel library" aria-label="Library" onKeyDown={pressed}>
      <div class="toolbar">
        <h2>Library</h2>
        <input
          ref={searchBox}
          type="search"
          aria-label="Search the library"
          placeholder={listing ? `Search ${counted(listing.clips.length, "clip")}` : "Search"}
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <AddFileButton />
      </div>
      <UploadReport />
      <List
        label="Clips"
        rows={rows}
        selected={rows.findIndex(({ name }) => name === preview.name.value)}
        onSelect={({ name }) => open(name)}
      >
        {({ name, duration, warnings }) => (
          <>
            <span class="name" title={name}>
              {name}
            </span>
            {warnings.length > 0 && (
              <span class="warned" title={counted(warnings.length, "warning")}>
                <Icon name="warning" />
              </span>
            )}
            <span class="detail">{duration.toFixed(1)} s</span>
          </>
        )}
      </List>
      {pending > 0 && (
        <p class="hint" role="status">
          Reading {counted(pending, "more file")}…
        </p>
      )}
      {listing &&
        found.length === 0 &&
        pending === 0 &&
        (listing.clips.length > 0 ? <p class="hint">No clip matches.</p> : <HowToFill />)}
      {found.length > rows.length && <p class="hint">Search to see the other {found.length - rows.length}.</p>}
      {listing && listing.skipped.length > 0 && (
        <details>
          <summary>{counted(listing.skipped.length, "file")} could not be read</summary>
          <Warnings warnings={listing.skipped.map(({ file, error }) => aboutFile(file, error))} />
        </details>
      )}
      {preview.name.value === undefined && rows.length > 0 && (
        <p class="hint">Choose a clip to preview it. Then mark a range, and add it to a character's playlist.</p>
      )}
    </section>
  );
}

function HowToFill() {
  const { library = [], uploads } = useApp().session.status.value?.folders ?? {};
  const [folder] = library;
  return (
    <div class="hint how-to-fill">
      <p>The library is empty. It takes motion and avatars as BVH, BVA, FBX, glTF, VRM and VRMA files.</p>
      <p>
        {uploads
          ? "Drop some anywhere on this page, or press the arrow above."
          : "To drop files on this page, name a folder as library.uploads in the stage file."}
      </p>
      {folder && <p>You can also copy them into {folder} on the server.</p>}
    </div>
  );
}

export function Warnings({ warnings }: { warnings: readonly string[] }) {
  return (
    <ul class="warnings" tabIndex={0}>
      {warnings.slice(0, MAX_ROWS).map((warning) => (
        <li>
          <Icon name="warning" />
          <span>{warning}</span>
        </li>
      ))}
      {warnings.length > MAX_ROWS && <li>And {warnings.length - MAX_ROWS} more.</li>}
    </ul>
  );
}
