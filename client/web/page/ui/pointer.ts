interface DragHandlers {
  /** `dx` is the pixels from where the press began. */
  move: (dx: number) => void;
  /** Not called for a press that never moved, nor after Escape. */
  drop: (dx: number) => void;
  cancel: () => void;
}

const SLOP_PX = 4;

/** Calls `move` until the pointer is released, and then `end`, with whether that was a cancellation. */
function trackPointer(press: PointerEvent, move: (event: PointerEvent) => void, end?: (cancelled: boolean) => void) {
  if (press.button !== 0) return;
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const stop = (cancelled: boolean) => {
    listening.abort();
    end?.(cancelled);
  };
  (press.currentTarget as Element).setPointerCapture(press.pointerId);
  addEventListener("pointermove", (event) => event.pointerId === press.pointerId && move(event), options);
  addEventListener("pointerup", (event) => event.pointerId === press.pointerId && stop(false), options);
  addEventListener("pointercancel", () => stop(true), options);
  addEventListener("keydown", ({ key }) => key === "Escape" && stop(true), options);
  move(press);
}

export function drag(press: PointerEvent, { move, drop, cancel }: DragHandlers): void {
  let dx: number | undefined;
  trackPointer(
    press,
    ({ clientX }) => {
      if (dx === undefined && Math.abs(clientX - press.clientX) < SLOP_PX) return;
      dx = clientX - press.clientX;
      move(dx);
    },
    (cancelled) => (cancelled || dx === undefined ? cancel() : drop(dx)),
  );
}

/** Reports how far across `element` the pointer is, from 0 to 1, at the press and until its release. */
export function scrub(press: PointerEvent, element: Element, report: (fraction: number) => void): void {
  trackPointer(press, ({ clientX }) => {
    const { left, width } = element.getBoundingClientRect();
    report(clamp((clientX - left) / width, 0, 1));
  });
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}
