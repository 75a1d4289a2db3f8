// Runs in a page. It times all that the processor does for a tick of a crowd, short of drawing it.
import { Subscriber } from "mocapd";
import { Cast, type Look } from "mocapd/three";
import { SkinnedMesh } from "three";

/** Milliseconds for each frame. */
export type CrowdTimes = Partial<Record<Look, number[]>>;

declare global {
  var timeCrowd: (count: number, bones: boolean) => Promise<CrowdTimes>;
}

const FRAMES = 300;

/** Holds messages back while `held` is set, so that a tick's worth can be delivered between two looks at the clock. */
class HeldSocket extends WebSocket {
  static held: (() => void)[] | undefined;

  override addEventListener(type: string, listener: unknown): void {
    super.addEventListener(type, (event) => {
      const deliver = () => (listener as EventListener)(event);
      if (type === "message" && HeldSocket.held) HeldSocket.held.push(deliver);
      else deliver();
    });
  }
}

async function until(what: string, done: () => boolean): Promise<void> {
  for (const deadline = performance.now() + 60_000; !done();) {
    if (performance.now() > deadline) throw new Error(`${what} did not arrive`);
    await new Promise((resolve) => setTimeout(resolve, 2));
  }
}

globalThis.timeCrowd = async (count, bones) => {
  const server = { url: location.origin, WebSocket: HeldSocket };
  const subscriber = new Subscriber(server);
  const cast = new Cast(subscriber, { models: server, bones });
  await until(
    "the models",
    () => (cast.update(), [...cast.figures.values()].filter(({ model }) => model).length === count),
  );

  const held: (() => void)[] = (HeldSocket.held = []);
  const times: CrowdTimes = {};
  for (const look of ["body", "bones"] as const) {
    const samples: number[] = (times[look] = []);
    for (const figure of cast.figures.values()) figure.look = look;
    while (samples.length < FRAMES) {
      await until("a tick", () => held.length >= count);
      const start = performance.now();
      for (const deliver of held.splice(0, count)) deliver();
      const moved = cast.update();
      cast.updateMatrixWorld();
      cast.traverseVisible((object) => object instanceof SkinnedMesh && object.skeleton.update());
      if (moved) samples.push(performance.now() - start);
    }
  }
  subscriber.close();
  return times;
};
