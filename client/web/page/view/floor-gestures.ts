import { asMark, type GroundPoint, type PlaylistItem } from "mocapd";
import { MathUtils, Vector3 } from "three";
import { characterColor, HIGHLIGHT_COLOR } from "../palette.js";
import type { App } from "../state/app.js";
import { distance, tidy, yawTowards } from "../state/places.js";
import { SLOP_PX, trackPointer } from "../ui/pointer.js";
import { RING_RADIUS, type FloorShape } from "./floor-shapes.js";
import type { Overlay } from "./overlay.js";
import type { Pixel, Viewport } from "./viewport.js";

/** A mark, or the point of this index on the way to it. */
interface Pin {
  mark: PlaylistItem;
  at: GroundPoint;
  via?: number;
}

/** What a press has taken hold of. */
interface Gesture {
  cursor: string;
  /** The point of the floor that goes with the pointer, if that is not the one under it. */
  anchor?: GroundPoint;
  begin?(): void;
  /** What to draw while the drag is at a point. */
  ghost(to: GroundPoint): FloorShape[];
  drop(to: GroundPoint): Promise<void> | void;
}

/** The figures as they are drawn. */
export interface Figures {
  named(character: string): Overlay | undefined;
  /** The name of the one that is drawn at a pixel. */
  at(pixel: Pixel): string | undefined;
}

const PIN_PX = 16;
/** Metres to either side of the ring within which a press takes it. */
const RING_REACH = 0.13;
const MAX_PINS = 500;

/** What the pointer does to figures, marks and areas on the stage. A press that takes none of them moves the camera. */
export class FloorGestures {
  /** Undefined unless a drag is under way, or waits for the server. */
  #ghost: FloorShape[] | undefined;
  readonly #listening = new AbortController();

  constructor(
    private readonly app: App,
    private readonly viewport: Viewport,
    private readonly host: HTMLElement,
    private readonly figures: Figures,
  ) {
    const { signal } = this.#listening;
    host.addEventListener("pointerdown", (press) => this.#pressed(press), { signal, capture: true });
    host.addEventListener("pointermove", (event) => event.buttons === 0 && this.#hovered(event), { signal });
  }

  get isDragging(): boolean {
    return this.#ghost !== undefined;
  }

  /** Returns whether the floor's tool took the click. */
  clicked(pixel: Pixel): boolean {
    const { floor, show } = this.app;
    const [tool, character, point] = [floor.tool.value, show.character.value?.name, this.viewport.floorAt(pixel)];
    if ((tool !== "walk" && tool !== "mark") || character === undefined || !point) return false;
    if (tool === "walk") floor.walkTo(character, tidy(point));
    else floor.addMark(character, tidy(point));
    return true;
  }

  /** All that is drawn on the floor for the selected character. */
  shapes(): FloorShape[] {
    const { show, floor } = this.app;
    const character = show.character.value;
    if (!character) return [];
    const [color, overlay, sent] = [
      characterColor(character.id),
      this.figures.named(character.name),
      floor.destination.value,
    ];
    const shapes = this.#pins().map(({ mark, at, via }): FloorShape => {
      return {
        kind: via === undefined ? "mark" : "via",
        at,
        color: mark === show.item.value ? HIGHLIGHT_COLOR : color,
      };
    });
    if (overlay) shapes.push(...ringAt(overlay.centre(), overlay.heading(), color));
    if (sent?.character === character.name && character.steering === "to") {
      shapes.push({ kind: "destination", at: sent.to, color });
    }
    if (character.wander) {
      const [x0, z0, x1, z1] = character.wander.area;
      shapes.push({ kind: "area", at: { x: x0, z: z0 }, to: { x: x1, z: z1 }, color });
    }
    return [...shapes, ...(this.#ghost ?? [])];
  }

  dispose(): void {
    this.#listening.abort();
  }

  #pixelOf({ clientX, clientY }: PointerEvent): Pixel {
    const { left, top } = this.host.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  #project({ x, z }: GroundPoint): Pixel | undefined {
    return this.viewport.project(new Vector3(x, 0, z));
  }

  #pins(): Pin[] {
    const marks = this.app.show.playlist.value?.items.filter(asMark).slice(0, MAX_PINS) ?? [];
    return marks.flatMap((mark) => [
      ...(mark.to ? [{ mark, at: mark.to }] : []),
      ...(mark.via ?? []).map((at, via) => ({ mark, at, via })),
    ]);
  }

  #hovered(event: PointerEvent): void {
    const tool = this.app.floor.tool.value;
    const idle = tool === "walk" || tool === "mark" ? "crosshair" : "";
    this.host.style.setProperty("--cursor", this.#gestureAt(this.#pixelOf(event))?.cursor ?? idle);
  }

  #pressed(press: PointerEvent): void {
    const start = this.#pixelOf(press);
    const gesture = press.button === 0 && press.isPrimary && !press.shiftKey ? this.#gestureAt(start) : undefined;
    if (!gesture) return;
    press.stopPropagation();
    gesture.begin?.();
    const anchor = (gesture.anchor && this.#project(gesture.anchor)) ?? start;
    let to: GroundPoint | undefined;
    const move = (event: PointerEvent) => {
      const { x, y } = this.#pixelOf(event);
      if (!to && Math.hypot(x - start.x, y - start.y) < 2 * SLOP_PX) return;
      const point = this.viewport.floorAt({ x: anchor.x + x - start.x, y: anchor.y + y - start.y });
      if (!point) return;
      this.viewport.steered = true; // Or the view would frame itself afresh as things move.
      this.#show(gesture.ghost((to = tidy(point))));
    };
    trackPointer(press, move, (cancelled) => {
      void Promise.resolve(to && !cancelled ? gesture.drop(to) : undefined).then(() => this.#show(undefined));
    });
  }

  #show(ghost: FloorShape[] | undefined): void {
    this.#ghost = ghost;
    this.viewport.invalidate();
  }

  #gestureAt(pixel: Pixel): Gesture | undefined {
    const { show, floor } = this.app;
    const [character, tool, point] = [show.character.value?.name, floor.tool.value, this.viewport.floorAt(pixel)];
    if (character === undefined || getComputedStyle(this.host).getPropertyValue("--locked")) return undefined;
    if (tool === "wander") return point && this.#drawingArea(character, tidy(point));

    const pin = this.#pins().find(({ at }) => {
      const drawn = this.#project(at);
      return drawn && Math.hypot(drawn.x - pixel.x, drawn.y - pixel.y) < PIN_PX;
    });
    if (pin && tool !== "walk") return this.#movingPin(character, pin);
    if (tool === "walk" || tool === "mark") return undefined;

    const touched = this.figures.at(pixel);
    const overlay = this.figures.named(touched ?? character);
    if (!overlay) return undefined;
    if (touched !== undefined) return this.#placing(touched, overlay);
    const isOnRing = point && Math.abs(distance(point, overlay.centre()) - RING_RADIUS) < RING_REACH;
    return isOnRing ? this.#turning(character, overlay.centre()) : undefined;
  }

  #placing(character: string, overlay: Overlay): Gesture {
    const { show, floor } = this.app;
    return {
      cursor: "move",
      anchor: overlay.centre(),
      begin: () => character !== show.character.value?.name && show.select(character),
      ghost: (to) => ringAt(to, overlay.heading(), HIGHLIGHT_COLOR),
      drop: (to) => floor.place(character, to),
    };
  }

  #turning(character: string, centre: GroundPoint): Gesture {
    const yawAt = (to: GroundPoint) => Math.round(yawTowards(centre, to));
    return {
      cursor: "alias",
      ghost: (to) => ringAt(centre, MathUtils.degToRad(yawAt(to)), HIGHLIGHT_COLOR),
      drop: (to) => this.app.floor.place(character, { yaw: yawAt(to) }),
    };
  }

  #movingPin(character: string, { mark, at, via }: Pin): Gesture {
    return {
      cursor: "move",
      anchor: at,
      begin: () => this.app.show.select(character, mark.id),
      ghost: (to) => [{ kind: "destination", at: to, color: HIGHLIGHT_COLOR }],
      drop: (to) => this.app.floor.moveMark(character, mark, to, via),
    };
  }

  #drawingArea(character: string, corner: GroundPoint): Gesture {
    return {
      cursor: "crosshair",
      ghost: (to) => [{ kind: "area", at: corner, to, color: HIGHLIGHT_COLOR }],
      drop: (to) => this.app.floor.wanderBetween(character, corner, to),
    };
  }
}

function ringAt(at: GroundPoint, yaw: number | undefined, color: string): FloorShape[] {
  const ring: FloorShape = { kind: "ring", at, color };
  return yaw === undefined ? [ring] : [ring, { kind: "arrow", at, yaw, color }];
}
