interface DragHandlers {
  /** `dx` is the pixels from where the press began, counting any that the timeline has scrolled by since. */
  move: (dx: number) => void;
  /** Not called for a press that never moved, nor after Escape. */
  drop: (dx: number) => void;
  cancel: () => void;
  /** For a press that never moved, after `cancel`. */
  click?: () => void;
}

export const SLOP_PX = 4;
/** A drag within this of the timeline's edge scrolls it, and faster the further it goes. */
const EDGE_PX = 32;
/** Pixels a second, for each pixel into the edge. */
const EDGE_SPEED = 16;

/** Calls `move` until the pointer is released, and then `end`, with whether that was a cancellation. */
export function trackPointer(
  press: PointerEvent,
  move: (event: PointerEvent) => void,
  end?: (cancelled: boolean) => void,
): void {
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

/** Drags something that is on the timeline along it. */
export function drag(press: PointerEvent, { move, drop, cancel, click }: DragHandlers): void {
  const timeline = (press.currentTarget as Element).closest(".timeline");
  if (!timeline || press.button !== 0) return;
  const start = press.clientX + timeline.scrollLeft;
  let pointerX = press.clientX;
  let dx: number | undefined;
  const follow = () => {
    const now = pointerX + timeline.scrollLeft - start;
    if (now !== dx && (dx !== undefined || Math.abs(now) >= SLOP_PX)) move((dx = now));
  };

  let lastMs = performance.now();
  let request = requestAnimationFrame(function frame(nowMs) {
    request = requestAnimationFrame(frame);
    const seconds = clamp((nowMs - lastMs) / 1000, 0, 0.1);
    if (dx !== undefined) timeline.scrollLeft += EDGE_SPEED * seconds * depthInEdge(timeline, pointerX, press.clientX);
    lastMs = nowMs;
    follow();
  });
  const moved = ({ clientX }: PointerEvent) => {
    pointerX = clientX;
    follow();
  };
  trackPointer(press, moved, (cancelled) => {
    cancelAnimationFrame(request);
    follow();
    if (cancelled || dx === undefined) cancel();
    else drop(dx);
    if (!cancelled && dx === undefined) click?.();
  });
}

/** Pixels, negative on the left. A drag that began near an edge counts only what it has gone further. */
function depthInEdge(timeline: Element, x: number, pressedX: number): number {
  const heads = timeline.querySelector(".head")?.getBoundingClientRect().right ?? 0;
  const left = Math.min(heads + EDGE_PX, pressedX - SLOP_PX);
  const right = Math.max(timeline.getBoundingClientRect().right - EDGE_PX, pressedX + SLOP_PX);
  return clamp(x - clamp(x, left, right), -3 * EDGE_PX, 3 * EDGE_PX);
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
