import type { Look } from "mocapd/three";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { App, Pane } from "../state/app.js";
import { PreviewView } from "../view/preview-view.js";
import { StageView } from "../view/stage-view.js";
import type { View } from "../view/view.js";
import { Button, classes, Refusal } from "./controls.js";
import { FloorTools } from "./floor/floor-tools.js";
import { useApp, useEveryFrame } from "./hooks.js";
import { PreviewControls } from "./preview-controls.js";
import { LOOKS, TOGGLES } from "./shortcuts.js";

export function DisplayBar() {
  const app = useApp();
  const { display, preview } = app;
  const compare = () => {
    if (preview.comparing.value) return preview.close();
    display.follow.value = true;
    preview.compare();
  };
  return (
    <div class="toolbar display" role="group" aria-label="Display">
      <div class="group">
        {(Object.entries(LOOKS) as [Look, string][]).map(([look, label]) => (
          <Button label={label} pressed={display.look.value === look} onClick={() => (display.look.value = look)} />
        ))}
      </div>
      <div class="group">
        {TOGGLES.map(({ setting, label, key, does }) => (
          <Button
            label={label}
            hint={`${does} (${key})`}
            pressed={display[setting].value}
            onClick={() => (display[setting].value = !display[setting].value)}
          />
        ))}
      </div>
      <span class="spacer" />
      <Button
        icon="compare"
        label="Compare"
        hint="Show the original capture beside the selected character"
        pressed={preview.comparing.value}
        disabled={!preview.comparing.value && !app.show.character.value?.rig}
        onClick={compare}
      />
    </div>
  );
}

export function StagePane() {
  const app = useApp();
  const offline = !app.session.connected.value;
  const inUse = app.preview.isOpen.value && app.active === "stage";
  return (
    <section class={classes({ pane: true, offline, "in-use": inUse })} data-pane="stage" aria-label="Stage">
      <Canvas pane="stage" View={StageView} />
      <div class="caption">
        <h2>Stage</h2>
        <span>{offline ? "offline" : app.preview.comparing.value ? "resequenced" : "live"}</span>
        <ResetButton pane="stage" />
      </div>
      <CrowdRemark />
      <FloorTools />
    </section>
  );
}

function CrowdRemark() {
  const extent = useApp().session.crowd.extent.value;
  if (!extent) return null;
  const [total, radius] = [extent.total.toLocaleString("en"), Math.round(extent.radius)];
  return (
    <p class="remark over-crowd">{`Of ${total} characters, only those within ${radius} m of the view's centre are shown.`}</p>
  );
}

export function PreviewPane() {
  const app = useApp();
  const { name, clip, error, remark, comparing } = app.preview;
  return (
    <section
      class={classes({ pane: true, "in-use": app.active === "preview" })}
      data-pane="preview"
      aria-label="Preview"
    >
      <Canvas pane="preview" View={PreviewView} />
      <div class="caption">
        <h2>{comparing.value ? "Original" : "Preview"}</h2>
        <span>{name.value}</span>
        <ResetButton pane="preview" />
        <Button iconOnly icon="close" label="Close the preview" onClick={() => app.preview.close()} />
      </div>
      {clip.value ? (
        remark.value && (
          <p class="remark" role="status">
            {remark.value}
          </p>
        )
      ) : (
        <div class="cover">{error.value ? <Refusal reason={error.value} /> : (remark.value ?? "Loading…")}</div>
      )}
      <PreviewControls />
    </section>
  );
}

function ResetButton({ pane }: { pane: Pane }) {
  const { cameras } = useApp();
  const reset = () => cameras.get(pane)?.reset();
  return (
    <Button iconOnly icon="frame" label={`Reset the view of the ${pane}`} hint="Reset the view (R)" onClick={reset} />
  );
}

function Canvas({ pane, View }: { pane: Pane; View: new (app: App, host: HTMLElement) => View }) {
  const app = useApp();
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<View>();
  const [failed, setFailed] = useState(false);
  useLayoutEffect(() => {
    try {
      if (host.current) app.cameras.set(pane, (view.current = new View(app, host.current)));
    } catch {
      setFailed(true); // three.js has logged the reason.
    }
    return () => {
      app.cameras.delete(pane);
      view.current?.dispose();
    };
  }, [app, pane, View]);
  useEveryFrame((nowMs, elapsed) => view.current?.update(nowMs, elapsed));
  if (failed) return <div class="canvas empty">This browser gives no WebGL 2, which the view needs.</div>;
  return <div class="canvas" ref={host} role="application" aria-label={`View of the ${pane}`} tabIndex={0} />;
}
