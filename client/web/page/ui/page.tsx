import { useLayoutEffect } from "preact/hooks";
import type { Pane } from "../state/app.js";
import { Button, classes, Refusal } from "./controls.js";
import { Dialogs } from "./dialogs.js";
import { Header } from "./header.js";
import { useApp } from "./hooks.js";
import { Inspector } from "./inspector.js";
import { LibraryPanel } from "./library-panel.js";
import { DisplayBar, PreviewPane, StagePane } from "./panes.js";
import { Sequencer } from "./sequencer.js";
import { listenForShortcuts } from "./shortcuts.js";

export function Page() {
  const app = useApp();
  const previewing = app.preview.name.value !== undefined;
  useLayoutEffect(() => listenForShortcuts(app), [app]);
  const touched = ({ target }: Event) => {
    const pane = (target as Element).closest<HTMLElement>("[data-pane]")?.dataset.pane;
    if (pane) app.touched.value = pane as Pane;
  };
  return (
    <div class={classes({ page: true, previewing })} onPointerDownCapture={touched} onFocusIn={touched}>
      <Header />
      <aside data-pane="preview">
        <LibraryPanel />
        {previewing && <Inspector />}
      </aside>
      <main>
        <DisplayBar />
        <div class="panes">
          <StagePane />
          {previewing && <PreviewPane />}
          <Notice />
        </div>
        <Sequencer />
      </main>
      <Dialogs />
    </div>
  );
}

function Notice() {
  const { notice } = useApp().session;
  if (notice.value === undefined) return null;
  return (
    <div class="notice">
      <Refusal reason={notice.value} />
      <Button iconOnly icon="close" label="Dismiss" onClick={() => (notice.value = undefined)} />
    </div>
  );
}
