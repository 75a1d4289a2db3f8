import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { noticeOf, type Notice } from "../../state/notices.js";
import { Button, Refusal } from "../controls.js";
import { useApp } from "../hooks.js";

interface DialogProps {
  title: string;
  /** If it is refused, the dialog stays open and shows why, until something in it is changed. */
  action?: { label: string; disabled?: boolean; run: () => Promise<unknown> };
  children: ComponentChildren;
}

/** To open one, put it in `App.dialog`. */
export function Dialog({ title, action, children }: DialogProps) {
  const { session, dialog } = useApp();
  const element = useRef<HTMLDialogElement>(null);
  const [refusal, setRefusal] = useState<Notice>();
  const [busy, setBusy] = useState(false);
  const [own] = useState(dialog.value);
  useLayoutEffect(() => element.current?.showModal(), []);
  // An action may end after its dialog was closed, and must not close the next.
  const closed = () => dialog.value === own && (dialog.value = undefined);
  const close = () => {
    element.current?.close();
    closed();
  };
  const attempt = (run: () => Promise<unknown>) => {
    if (busy) return;
    setBusy(true);
    void session.notices
      .clearAfter(run())
      .then(close, (error) => (dialog.value === own ? setRefusal(noticeOf(error)) : session.notices.refuse(error)))
      .finally(() => setBusy(false));
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (action && !action.disabled) attempt(action.run);
  };
  const offer = refusal?.offer;
  return (
    <dialog ref={element} aria-label={title} onClose={closed}>
      <form class="card" onSubmit={submit} onInput={() => setRefusal(undefined)}>
        <h2>{title}</h2>
        {children}
        <Refusal reason={refusal?.text} />
        <footer>
          {offer && <Button label={offer.label} onClick={() => attempt(offer.run)} />}
          <Button label={action ? "Cancel" : "Close"} onClick={close} />
          {action && (
            <button class="primary" aria-disabled={busy || action.disabled}>
              {action.label}
            </button>
          )}
        </footer>
      </form>
    </dialog>
  );
}
