import { useLayoutEffect } from "preact/hooks";
import { useApp } from "../hooks.js";

/** To the right, and away from the camera. */
type Push = [right: number, ahead: number];

/** By their places on the keyboard, whatever its layout. */
const KEYS: Partial<Record<string, Push>> = {
  KeyW: [0, 1],
  KeyA: [-1, 0],
  KeyS: [0, -1],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowDown: [0, -1],
  ArrowRight: [1, 0],
};
/** Metres a second, at a full push. The server slows it for a gait that cannot go so fast. */
const SPEED = 1.2;
const DEAD_ZONE = 0.15;
const SEND_MS = 50;

/** While it is there, the keys and any gamepad steer the character, as seen from the stage's camera. */
export function Steering({ character }: { character: string }) {
  const { floor, cameras } = useApp();
  useLayoutEffect(() => {
    const held = new Set<string>();
    let wasPushed = false;
    const send = () => {
      const [right, ahead] = sumOf([...[...held].map((code) => KEYS[code] ?? ([0, 0] as Push)), ...stickPushes()]);
      const isPushed = right !== 0 || ahead !== 0;
      const yaw = cameras.get("stage")?.viewpoint.yaw ?? 0;
      const [sin, cos] = [SPEED * Math.sin(yaw), SPEED * Math.cos(yaw)];
      if (isPushed || wasPushed) floor.steer(character, ahead * sin - right * cos, ahead * cos + right * sin);
      wasPushed = isPushed;
    };
    const pressed = (event: KeyboardEvent) => {
      const isTyping = (event.target as Element).closest("input, textarea, select, dialog, .library");
      if (!KEYS[event.code] || isTyping || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
      event.preventDefault();
      event.stopPropagation();
      held.add(event.code);
      if (!event.repeat) send();
    };

    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("keydown", pressed, { signal, capture: true });
    addEventListener("keyup", ({ code }) => held.delete(code), { signal, capture: true });
    addEventListener("blur", () => held.clear(), { signal }); // The release goes to another window.
    const timer = setInterval(send, SEND_MS);
    return () => {
      listening.abort();
      clearInterval(timer);
    };
  }, [floor, cameras, character]);
  return null;
}

/** Of each gamepad's left stick. A browser may keep gamepads from a page that is not on HTTPS or loopback. */
function stickPushes(): Push[] {
  return (navigator.getGamepads?.() ?? []).flatMap((gamepad): Push[] => {
    const [right = 0, down = 0] = gamepad?.axes ?? [];
    return Math.hypot(right, down) > DEAD_ZONE ? [[right, -down]] : [];
  });
}

/** No longer than 1. */
function sumOf(pushes: Push[]): Push {
  const [right, ahead] = pushes.reduce((sum, push) => [sum[0] + push[0], sum[1] + push[1]], [0, 0]);
  const length = Math.max(Math.hypot(right, ahead), 1);
  return [right / length, ahead / length];
}
