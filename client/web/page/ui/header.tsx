import { Button, classes } from "./controls.js";
import { useApp } from "./hooks.js";
import { rounded } from "./text.js";

export function Header() {
  const { session, dialog } = useApp();
  const [connected, fault, status] = [session.connected.value, session.fault.value, session.status.value];
  const figures = {
    "Tick rate": status && `${rounded(status.tick_rate, 2)} Hz`,
    "Lateness p99": status && microseconds(status.lateness_us.p99),
    "Late ticks": status?.late_ticks,
    Subscribers: status?.subscribers,
  };
  return (
    <header>
      <Brand />
      <p class={classes({ connection: true, connected, lost: fault })} role="status">
        {connected ? "Connected" : fault ? `Reconnecting: ${fault.message}` : "Connecting"}
      </p>
      <dl class="figures">
        {Object.entries(figures).map(([name, value]) => (
          <div>
            <dt>{name}</dt>
            <dd>{value ?? "–"}</dd>
          </div>
        ))}
      </dl>
      <Button iconOnly icon="help" label="Help" hint="Help and keys (?)" onClick={() => (dialog.value = "help")} />
    </header>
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
