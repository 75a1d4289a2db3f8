import { useLayoutEffect, useRef } from "preact/hooks";
import { RefusalWithOffer } from "../state/notices.js";
import { reasonOf } from "../state/reasons.js";
import { classes, Refusal } from "./controls.js";
import { useApp } from "./hooks.js";

interface BoxProps {
  /** Names the value that it edits, such as `cut 7 speed`. What was typed is kept under this. */
  draftKey: string;
  label: string;
  /** As the server has it. */
  value: string;
  /** Sends the text to the server, and rejects if that refuses it. */
  commit: (text: string) => Promise<unknown>;
  /** A refused text goes when this changes, since its reason no longer holds. By default it is `value`. */
  context?: string;
  hint?: string;
  placeholder?: string;
  /** Anything but `text` brings up a keypad. */
  kind?: "text" | "number" | "seconds";
}

/** A box for a value of the server's, which is sent on Enter or on leaving it. Escape takes back what was typed. */
export function Box(props: BoxProps) {
  return <KeyedBox key={props.draftKey} {...props} />;
}

function KeyedBox({ draftKey, label, value, commit, context = value, hint, placeholder, kind = "number" }: BoxProps) {
  const { drafts, session, show } = useApp();
  const draft = drafts.of(draftKey);
  const shown = useRef({ context, mounted: true });
  const send = () => {
    const text = drafts.of(draftKey)?.text;
    drafts
      .send(draftKey, (typed) => session.notices.clearAfter(commit(typed)))
      .catch((error) => {
        if (error instanceof RefusalWithOffer) session.notices.refuse(error);
        else if (!shown.current.mounted) session.notices.show({ text: `"${text}" was not taken. ${reasonOf(error)}` });
      });
  };
  const leave = useRef(send);
  leave.current = () => drafts.of(draftKey)?.refusal === undefined && send();

  useLayoutEffect(() => {
    if (context !== shown.current.context && draft?.refusal !== undefined) drafts.discard(draftKey);
    shown.current.context = context;
  }, [context]);
  useLayoutEffect(() => {
    const selection = show.selection.peek();
    return () => {
      shown.current.mounted = false;
      // A click on something else takes the box away before it has seen the focus leave.
      if (show.selection.peek() !== selection) return void leave.current();
      const left = drafts.hold(draftKey, "Press Enter to send this.");
      if (left) session.notices.show({ text: `"${left.text}" was not sent, since ${label} no longer applies.` });
    };
  }, []);

  return (
    <label class={classes({ box: true, [kind]: true })} title={hint}>
      {label}
      <input
        class={draft ? "draft" : "settled"}
        inputMode={kind === "text" ? "text" : "decimal"}
        autocomplete="off"
        placeholder={placeholder}
        aria-invalid={draft?.refusal !== undefined}
        value={draft?.text ?? value}
        onInput={(event) => drafts.type(draftKey, event.currentTarget.value)}
        // A box keeps the focus when only its window loses it, and what is half typed should then wait.
        onBlur={({ currentTarget }) => document.activeElement !== currentTarget && leave.current()}
        onKeyDown={(event) => {
          if (event.key === "Enter" && !event.isComposing) send();
          if (event.key === "Escape") drafts.discard(draftKey);
        }}
      />
    </label>
  );
}

/** The reasons for which the texts in some boxes were refused. */
export function BoxRefusals({ draftKeys }: { draftKeys: readonly string[] }) {
  const { drafts } = useApp();
  const reasons = new Set(draftKeys.map((key) => drafts.of(key)?.refusal));
  return (
    <>
      {[...reasons].map((reason) => (
        <Refusal reason={reason} />
      ))}
    </>
  );
}
