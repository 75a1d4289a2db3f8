import type { CueState } from "mocapd";
import { useState } from "preact/hooks";
import { summaryOf } from "../../state/cue-actions.js";
import { withoutPath } from "../../state/reasons.js";
import { Button, classes, List, Refusal } from "../controls.js";
import { useApp } from "../hooks.js";
import { Icon } from "../icons.js";
import { timecode } from "../text.js";
import { Clock } from "./clock.js";
import { CueDialog } from "./cue-dialog.js";

const SOURCES = { artnet: "Art-Net", mtc: "MIDI timecode", ltc: "Linear timecode" };

/** The show's clock, its cue list and Go. */
export function CuePanel() {
  const { session, cues, dialog } = useApp();
  const [chosen, choose] = useState<string>();
  const [list, clock] = [cues.list.value, cues.clock.value];
  const selected = list.find(({ name }) => name === chosen);
  const next = clock?.next ?? undefined;
  return (
    <section class="panel cues" aria-label="Cues">
      <div class="toolbar">
        <Clock />
        <span class="spacer" />
        <Button iconOnly icon="plus" label="Add a cue" onClick={() => (dialog.value = <CueDialog />)} />
      </div>
      <TimecodeSource />
      <List
        label="Cues"
        rows={list}
        selected={selected ? list.indexOf(selected) : -1}
        revealed={list.findIndex(({ name }) => name === (next ?? clock?.next_timed))}
        onSelect={({ name }) => choose(name)}
      >
        {(cue) => <Row cue={cue} isNext={cue.name === next} />}
      </List>
      {selected && <CueTools cue={selected} />}
      <button
        type="button"
        class="go"
        aria-label="Go"
        aria-disabled={next === undefined}
        onClick={() => next !== undefined && void session.attempt(cues.go())}
      >
        <b>Go</b>
        <span>
          {next === undefined
            ? "No cue is waiting"
            : clock?.state === "paused"
              ? `${next}, with the clock paused`
              : next}
        </span>
      </button>
    </section>
  );
}

function Row({ cue, isNext }: { cue: CueState; isNext: boolean }) {
  const { name, at, time, fired, error, calls = [] } = cue;
  return (
    <div class={classes({ cue: true, fired, next: isNext, broken: error })}>
      <Icon name={error ? "warning" : fired ? "done" : at === undefined ? "play" : "clock"} />
      <b class="name">{name}</b>
      <span class="detail">{typeof at === "string" ? at : time === null ? "on Go" : timecode(time)}</span>
      <span class="name summary">{calls.map(summaryOf).join("; ")}</span>
    </div>
  );
}

function CueTools({ cue }: { cue: CueState }) {
  const { session, cues, dialog } = useApp();
  const attempting = (action: () => Promise<unknown>) => () => void session.attempt(action());
  return (
    <div class="toolbar" role="group" aria-label="Selected cue">
      <Refusal reason={cue.error && `It would change nothing: ${withoutPath(cue.error)}`} />
      <Button label="Go to" hint="Move the clock to just before it" onClick={attempting(() => cues.goTo(cue.name))} />
      <Button label="Edit" onClick={() => (dialog.value = <CueDialog cue={cue} />)} />
      <span class="spacer" />
      <div class="group">
        <Button iconOnly icon="up" label="Move the cue up" onClick={attempting(() => cues.shift(cue.name, -1))} />
        <Button iconOnly icon="down" label="Move the cue down" onClick={attempting(() => cues.shift(cue.name, 1))} />
      </div>
      <Button iconOnly icon="trash" label="Remove the cue" onClick={attempting(() => cues.remove(cue))} />
    </div>
  );
}

function TimecodeSource() {
  const { session, cues } = useApp();
  const { source, state, chase, problem } = session.status.value?.show?.timecode ?? {};
  if (!source) return null;
  const toggle = () => cues.run(session.call("show.set", { chase: !chase })).then(session.poll);
  return (
    <div class="toolbar">
      <span class={classes({ state: true, live: state === "locked" })}>{`${SOURCES[source]}: ${state}`}</span>
      <span class="spacer" />
      <Button
        label="Chase"
        hint="Let timecode run the clock"
        pressed={chase}
        onClick={() => void session.attempt(toggle())}
      />
      <Refusal reason={problem} />
    </div>
  );
}
