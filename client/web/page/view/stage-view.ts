import { computed } from "@preact/signals";
import type { Frame, Playlist } from "mocapd";
import { Cast, type Figure } from "mocapd/three";
import { Box3, Vector3 } from "three";
import { characterColor, CLIP_COLOR, seamGrade } from "../palette.js";
import type { App } from "../state/app.js";
import { stanceOf } from "../state/places.js";
import { coalesce, ignore } from "../state/tasks.js";
import { FloorGestures } from "./floor-gestures.js";
import { FloorShapes } from "./floor-shapes.js";
import { Overlay } from "./overlay.js";
import { Trail } from "./trail.js";
import { View } from "./view.js";
import type { Pixel, Tag } from "./viewport.js";

/** With more characters than this, only the selected one has its name and its path drawn. */
const CROWD = 8;
/** Metres around a figure within which a reset view takes in its path. */
const FRAMED_PATH = 4;
/** A click within this of a figure selects it. */
const CLICK_PX = 40;
/** A press takes hold of a figure within so many metres of a joint, or pixels if that is more. */
const GRIP = { metres: 0.2, pixels: 10 };

interface Actor {
  name: string;
  overlay: Overlay;
  trail: Trail;
  frame?: Frame;
  /** What the trail was fetched for. */
  traced?: { playlist: Playlist; place: string };
  trace(): Promise<void>;
}

/** The live show. */
export class StageView extends View {
  readonly #cast: Cast;
  readonly #actors = new Map<string, Actor>();
  readonly #shapes = new FloorShapes();
  readonly #gestures: FloorGestures;
  readonly #selected = computed(() => this.app.show.character.value?.name ?? "");
  /** Until the user takes the camera, it is set afresh whenever this changes. */
  #framedFor = "";
  #framedActors = 0;

  constructor(app: App, host: HTMLElement) {
    super(app, host);
    this.#cast = new Cast(app.session.stream, {
      bones: false,
      models: app.session.server,
      onFigure: (figure) => this.#enter(figure),
    });
    this.#gestures = new FloorGestures(app, this.viewport, host, {
      named: (character) => this.#actors.get(character)?.overlay,
      at: (pixel) =>
        this.#nearest(pixel, (overlay) =>
          Math.max(GRIP.metres * this.viewport.pixelsAMetreAt(overlay.centre()), GRIP.pixels),
        ),
    });
    this.viewport.stage.add(this.#cast, this.#shapes);
    this.redrawOn(app.show.character, app.show.playlist, app.show.item, app.floor.destination);
  }

  override update(nowMs: number, elapsed: number): void {
    if (this.#cast.update(nowMs)) this.viewport.invalidate();
    for (const actor of this.#actors.values()) this.#track(actor, nowMs);
    this.#frameAtFirst();
    const followed = this.app.display.follow.value ? this.#actors.get(this.#selected.value) : undefined;
    if (followed && !this.#gestures.isDragging) {
      this.viewport.follow(followed.overlay.centre(), followed.overlay.bounds().max.y, elapsed);
    }
    // In a crowd, the one to follow may be too far away to be streamed.
    const sought = this.app.display.follow.value && !followed ? this.app.show.character.value : undefined;
    this.app.session.crowd.centreOn((sought && stanceOf(sought)) ?? this.viewport.target);
    this.viewport.draw(() => {
      this.#shapes.set(this.#gestures.shapes());
      return [...this.#actors.values()].flatMap((actor) => this.#prepare(actor));
    });
  }

  override reset(): void {
    const followed = this.app.display.follow.value ? this.#actors.get(this.#selected.value) : undefined;
    const box = new Box3();
    for (const { overlay, trail } of followed ? [followed] : this.#actors.values()) {
      box.union(overlay.bounds());
      const root = overlay.centre();
      const nearby = followed ? [] : trail.points.filter((point) => point.distanceTo(root) < FRAMED_PATH);
      for (const point of nearby) box.expandByPoint(point);
    }
    this.viewport.frame(box.expandByScalar(0.15));
  }

  override dispose(): void {
    this.#gestures.dispose();
    this.#shapes.dispose();
    this.#cast.dispose();
    super.dispose();
  }

  protected override clicked(x: number, y: number): void {
    if (this.#gestures.clicked({ x, y })) return void (this.viewport.steered = true);
    const nearest = this.#nearest({ x, y }, () => CLICK_PX);
    if (nearest !== undefined && nearest !== this.#selected.value) this.app.show.select(nearest);
  }

  /** The character with the joint that is drawn nearest to a pixel, of those that are within their `reach` of it. */
  #nearest({ x, y }: Pixel, reach: (overlay: Overlay) => number): string | undefined {
    return [...this.#actors.values()]
      .map(({ name, overlay }) => ({ name, overlay, pixels: overlay.nearestJoint(this.viewport, x, y).pixels }))
      .filter(({ overlay, pixels }) => pixels < reach(overlay))
      .sort((a, b) => a.pixels - b.pixels)
      .at(0)?.name;
  }

  #enter(figure: Figure): void {
    const { name, character } = figure.description;
    figure.color = characterColor(character);
    const actor: Actor = {
      name,
      overlay: new Overlay(figure),
      trail: new Trail(figure.color, 0.55),
      trace: coalesce(() => this.#trace(actor)),
    };
    figure.add(actor.trail);
    figure.addEventListener("removed", () => {
      this.#actors.delete(name);
      actor.overlay.dispose();
      actor.trail.dispose();
    });
    this.#actors.set(name, actor);
  }

  #isProminent(actor: Actor): boolean {
    return this.#actors.size <= CROWD || actor.name === this.#selected.value;
  }

  /** Takes the actor's frame, and fetches what it now lacks. */
  #track(actor: Actor, nowMs: number): void {
    const { show, display } = this.app;
    const [before, frame] = [actor.frame?.contacts, show.frameOf(actor.name, nowMs)];
    const playlist = show.playlists.value.get(actor.name);
    actor.frame = frame;
    if (!frame || !playlist) return;
    if (before?.leftFoot !== frame.contacts.leftFoot || before.rightFoot !== frame.contacts.rightFoot) {
      this.viewport.invalidate();
    }

    // A loop, a jump or a cut puts the playlist somewhere else on the stage.
    const place = `${frame.pass} ${frame.jumpCount} ${frame.item}`;
    const current = actor.traced?.playlist === playlist && actor.traced.place === place;
    if (current || !display.path.value || !this.#isProminent(actor)) return;
    actor.traced = { playlist, place };
    actor.trace().catch(ignore);
  }

  async #trace({ name, trail, traced }: Actor): Promise<void> {
    const { points, seams } = await this.app.session.call("playlist.path", { character: name });
    const costs = new Map(traced?.playlist.items.map((item) => [item.id, item.seam_cost_cm]));
    trail.set(
      points.map(([, x, z]) => new Vector3(x, 0, z)),
      seams.map(({ item, x, z }) => {
        const cost = costs.get(item);
        return { at: new Vector3(x, 0, z), color: cost === undefined ? CLIP_COLOR : seamGrade(cost).color };
      }),
    );
    this.viewport.invalidate();
  }

  #frameAtFirst(): void {
    if (this.#actors.size === 0 || this.app.show.characters.value.length === 0) return;
    const { follow } = this.app.display;
    if (this.#framedFor === "" && this.app.show.characters.value.length === 1) follow.value = true;
    const traced = [...this.#actors.values()].filter(({ trail }) => trail.points.length > 0).length;
    // The figures of a crowd come and go all the time, and the camera must not stir for each.
    this.#framedActors = Math.max(this.#actors.size, this.app.show.isCrowded ? this.#framedActors : 0);
    const cast = `${this.#framedActors} ${traced} ${follow.value} ${this.viewport.aspect}`;
    if (cast !== this.#framedFor && !this.viewport.steered) this.reset();
    this.#framedFor = cast;
  }

  #prepare(actor: Actor): Tag[] {
    const { display } = this.app;
    const { name, overlay, trail, frame } = actor;
    overlay.update(display, frame?.contacts);
    trail.visible = display.path.value && this.#isProminent(actor);
    if (!this.#isProminent(actor)) return [];
    const overhead = overlay.centre().setY(overlay.bounds().max.y + 0.15);
    const joints = display.names.value && name === this.#selected.value ? overlay.jointTags() : [];
    return [{ text: name, kind: "character", at: overhead }, ...joints];
  }
}
