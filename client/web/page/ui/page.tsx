import { useLayoutEffect } from "preact/hooks";
import type { PhoneTab, Region } from "../state/app.js";
import { Button, classes, Refusal } from "./controls.js";
import { CuePanel } from "./cues/cue-panel.js";
import { Header } from "./header.js";
import { useApp } from "./hooks.js";
import { InputsPanel } from "./inputs-panel.js";
import { Inspector } from "./library/inspector.js";
import { LibraryPanel } from "./library/library-panel.js";
import { FileDrop } from "./library/uploads.js";
import { DisplayBar, PreviewPane, StagePane } from "./panes.js";
import { listenForShortcuts } from "./shortcuts.js";
import { Sequencer } from "./timeline/sequencer.js";

const PHONE_TABS: Record<PhoneTab, string> = { show: "Show", timeline: "Timeline", library: "Library" };

export function Page() {
  const app = useApp();
  const previewing = app.preview.isOpen.value;
  const [hasCues, hasInputs] = [app.cues.clock.value !== undefined, app.inputs.list.value.length > 0];
  useLayoutEffect(() => listenForShortcuts(app), [app]);
  const touched = ({ target }: Event) => {
    const region = (target as Element).closest<HTMLElement>("[data-pane]")?.dataset.pane;
    if (region) app.touched.value = region as Region;
  };
  const turnTo = (tab: PhoneTab) => {
    app.floor.choose(undefined); // The tab may not show it.
    app.phoneTab.value = tab;
  };
  return (
    <div
      class={classes({ page: true, previewing, directed: hasCues || hasInputs })}
      data-tab={app.phoneTab.value}
      onPointerDownCapture={touched}
      onFocusIn={touched}
    >
      <Header />
      <aside class="clips" data-pane="preview">
        <LibraryPanel />
        {app.preview.name.value !== undefined && <Inspector />}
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
      {(hasCues || hasInputs) && (
        <aside class="direction" data-pane="cues">
          {hasCues && <CuePanel />}
          {hasInputs && <InputsPanel />}
        </aside>
      )}
      <nav class="tabs">
        {(Object.entries(PHONE_TABS) as [PhoneTab, string][]).map(([tab, label]) => (
          <Button label={label} pressed={app.phoneTab.value === tab} onClick={() => turnTo(tab)} />
        ))}
      </nav>
      <FileDrop />
      {app.dialog.value}
    </div>
  );
}

function Notice() {
  const app = useApp();
  const { session } = app;
  const notice = session.notices.current.value;
  if (!notice) return null;
  const { text, good, offer } = notice;
  return (
    <div class={classes({ notice: true, good })}>
      {good ? <p role="status">{text}</p> : <Refusal reason={text} />}
      {offer && <Button primary label={offer.label} onClick={() => app.accept(offer)} />}
      <Button iconOnly icon="close" label="Dismiss" onClick={() => session.notices.clear()} />
    </div>
  );
}
