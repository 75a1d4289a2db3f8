import { Button, classes } from "./controls.js";
import { Help } from "./dialogs/help.js";
import { downloadStage } from "./downloads.js";
import { useApp } from "./hooks.js";
import { Icon } from "./icons.js";
import { rounded } from "./text.js";

export function Header() {
  const { session, dialog } = useApp();
  const connected = session.connected.value;
  const status = connected ? session.status.value : undefined;
  const fault = session.fault.value;
  const trouble = fault ? `Reconnecting: ${fault.message}` : session.silent.value && "The server is not responding";
  const figures = {
    "Tick rate": status && `${rounded(status.tick_rate, 2)} Hz`,
    "Lateness p99": status && microseconds(status.lateness_us.p99),
    "Late ticks": status?.late_ticks,
    Subscribers: status?.subscribers,
  };
  return (
    <header>
      <Brand />
      <p class={classes({ connection: true, state: true, live: connected, lost: trouble })} role="status">
        {connected ? "Connected" : trouble || "Connecting"}
      </p>
      <Unsaved />
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div>
            <dt>{name}</dt>
            <dd>{value ?? "–"}</dd>
          </div>
        ))}
      </dl>
      <Button iconOnly icon="help" label="Help" hint="Help and keys (?)" onClick={() => (dialog.value = <Help />)} />
    </header>
  );
}

/** It stands for as long as the server is not keeping what is done here. */
function Unsaved() {
  const { session } = useApp();
  const status = session.status.value;
  if (status?.saved !== false) return null;
  const cause = status.folders?.state ? "The server cannot write to its state_dir" : "The stage file has no state_dir";
  return (
    <div class="row unsaved" role="note" title={`${cause}, so edits will be lost when the server stops.`}>
      <Icon name="warning" />
      <span>
        Not saved<span class="wide">: edits end when the server stops</span>
      </span>
      <Button
        icon="download"
        label="Stage file"
        hint="Download a stage file of all that is here"
        onClick={() => void session.attempt(downloadStage(session))}
      />
    </div>
  );
}

export function Brand() {
  return (
    <h1>
      <img src="icon.svg" alt="" />
      mocapd
    </h1>
  );
}

function microseconds(value: number): string {
  return value < 1000 ? `${Math.round(value)} µs` : `${rounded(value / 1000, 1)} ms`;
}
