import { createContext, type RefObject } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { App } from "../state/app.js";

export const AppContext = createContext<App | undefined>(undefined);

/** Seconds. A longer gap between frames means that the tab was hidden, and does not count as time that passed. */
const LONGEST_FRAME = 0.5;

export function useApp(): App {
  const app = useContext(AppContext);
  if (!app) throw new Error("a component is outside the app");
  return app;
}

/** For what moves at the display's rate, and so is set directly and not rendered. `elapsed` is seconds. */
export function useEveryFrame(update: (nowMs: number, elapsed: number) => void): void {
  const latest = useRef(update);
  latest.current = update;
  useLayoutEffect(() => {
    let lastMs: number | undefined;
    let request = requestAnimationFrame(function frame(nowMs) {
      request = requestAnimationFrame(frame);
      latest.current(nowMs, Math.min((nowMs - (lastMs ?? nowMs)) / 1000, LONGEST_FRAME));
      lastMs = nowMs;
    });
    return () => cancelAnimationFrame(request);
  }, []);
}

export function useWidth(element: RefObject<HTMLElement>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry.target.clientWidth));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}
