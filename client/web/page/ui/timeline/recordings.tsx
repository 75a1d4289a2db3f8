import { useLayoutEffect } from "preact/hooks";
import { Button } from "../controls.js";
import { useApp } from "../hooks.js";
import { counted, timecode } from "../text.js";

/** A button that stops each recording. However one ends, the page says what became of it. */
export function Recordings() {
  const { session } = useApp();
  const status = session.status.value;
  useLayoutEffect(
    () =>
      session.control.on("event", (event) => {
        if (event.type !== "record.finished") return;
        const folder = session.status.value?.folders?.recordings;
        const written = `Recorded ${counted(event.frames, "frame")} as ${event.name}, in ${folder} on the server.`;
        session.notices.show({ text: event.error ? `${event.name}: ${event.error}` : written, good: !event.error });
        void session.poll();
      }),
    [session],
  );
  return (
    <>
      {status?.recordings.map(({ character, name, frames }) => (
        <span class="row recording">
          <Button
            icon="record"
            label={`Stop recording ${character}`}
            hint={`Stop, and write ${name}`}
            onClick={() => void session.attempt(session.call("record.stop", { character }))}
          />
          <span class="readout">{timecode(frames / status.tick_rate).slice(0, -3)}</span>
        </span>
      ))}
    </>
  );
}
