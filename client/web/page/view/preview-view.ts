import { signal } from "@preact/signals";
import { Pose, type Track } from "mocapd";
import { Figure } from "mocapd/three";
import { Mesh, MeshBasicMaterial, SphereGeometry, Vector3 } from "three";
import { CLIP_COLOR, HIGHLIGHT_COLOR } from "../palette.js";
import type { App } from "../state/app.js";
import type { LoadedClip } from "../state/preview.js";
import { ignore } from "../state/tasks.js";
import { Overlay } from "./overlay.js";
import { Trail } from "./trail.js";
import { View } from "./view.js";
import type { Tag } from "./viewport.js";

const PICK_PX = 24;
const MAX_TRAIL_POINTS = 1000;
/** Metres. Some rigs rest with their limbs in one long line. */
const TALLEST = 2;
/** How far the camera stands from the chosen joint, in heights of the figure. */
const CLOSE_UP = 1.1;

interface PathPoint {
  time: number;
  at: Vector3;
}

/** The clip under inspection, as it was captured. */
export class PreviewView extends View {
  readonly #wholePath = new Trail(CLIP_COLOR, 0.16);
  readonly #markedPath = new Trail(HIGHLIGHT_COLOR, 0.6);
  readonly #highlight = new Mesh(
    new SphereGeometry(0.03, 16, 12),
    new MeshBasicMaterial({ color: HIGHLIGHT_COLOR, depthTest: false, transparent: true }),
  );
  readonly #path = signal<PathPoint[]>([]);
  #shown: { clip: LoadedClip; overlay: Overlay; rest: Pose; height: number; framed: boolean } | undefined;
  /** The joint that the camera keeps to, from when it is chosen until the view is reset. */
  #closeUp: number | undefined;

  constructor(app: App, host: HTMLElement) {
    super(app, host);
    const { clip, range, joint } = app.preview;
    this.#highlight.name = "highlight";
    this.viewport.stage.add(this.#wholePath, this.#markedPath, this.#highlight);
    this.redrawOn(clip, range, joint);
    this.watch(() => clip.value && this.#enter(clip.value));
    this.watch(() => this.#closeInOn(joint.value));
    this.watch(() => this.#wholePath.set(this.#path.value.map(({ at }) => at)));
    this.watch(() => {
      const marked = range.value;
      const inside = this.#path.value.filter(({ time }) => time >= marked.in && time <= marked.out);
      this.#markedPath.set(inside.map(({ at }) => at));
    });
  }

  override update(nowMs: number, elapsed: number): void {
    const { preview } = this.app;
    preview.advance(nowMs, elapsed);
    const shown = this.#shown;
    const pose = preview.restPose.value ? shown?.rest : shown?.clip.track.poseAt(preview.time.value);
    if (shown && pose) {
      if (shown.overlay.figure.setPose(pose)) this.viewport.invalidate();
      if (!shown.framed && !(preview.comparing.value && this.viewport.steered)) this.reset();
      shown.framed = true;
      if (this.#closeUp !== undefined) this.viewport.keepTo(shown.overlay.jointPosition(this.#closeUp), elapsed);
      else this.viewport.follow(shown.overlay.centre(), shown.overlay.bounds().max.y, elapsed);
    }
    this.viewport.draw(() => this.#prepare());
  }

  override reset(): void {
    this.#closeUp = undefined;
    if (!this.#shown) return;
    // A figure that starts in a crouch will stand up, so leave room for its height at rest.
    const { overlay, height } = this.#shown;
    const box = overlay.bounds();
    box.min.y = Math.min(box.min.y, 0);
    box.max.y = Math.max(box.max.y, Math.min(height, TALLEST));
    this.viewport.frame(box.expandByScalar(0.08));
  }

  protected override clicked(x: number, y: number): void {
    const nearest = this.#shown?.overlay.nearestJoint(this.viewport, x, y);
    this.app.preview.joint.value = nearest && nearest.pixels < PICK_PX ? nearest.joint : undefined;
  }

  #closeInOn(joint: number | undefined): void {
    if (!this.#shown) return;
    if (joint === undefined) return void (this.#closeUp !== undefined && this.reset());
    this.#closeUp = joint;
    this.viewport.closeIn(this.#shown.overlay.jointPosition(joint), CLOSE_UP * Math.min(this.#shown.height, TALLEST));
  }

  /** Returns what takes the clip away again. */
  #enter(clip: LoadedClip): () => void {
    const figure = new Figure(clip.track.description);
    const overlay = new Overlay(figure);
    figure.color = CLIP_COLOR;
    this.viewport.stage.add(figure);
    const height = overlay.bounds().getSize(new Vector3()).y;
    this.#shown = { clip, overlay, rest: standingRestPose(overlay), height, framed: false };
    this.#path.value = pathOf(overlay, clip.track);
    clip.model
      .then((model) => {
        if (model && this.#shown?.overlay === overlay) figure.model = model;
        this.viewport.invalidate();
      })
      .catch(ignore);
    return () => {
      this.#shown = this.#closeUp = undefined;
      this.#path.value = [];
      this.viewport.invalidate();
      overlay.dispose();
      figure.dispose();
    };
  }

  #prepare(): Tag[] {
    const { display, preview } = this.app;
    const joint = preview.joint.value;
    this.#wholePath.visible = this.#markedPath.visible = display.path.value && !preview.restPose.value;
    this.#highlight.visible = this.#shown !== undefined && joint !== undefined;
    if (!this.#shown) return [];

    const { clip, overlay } = this.#shown;
    overlay.update(display, preview.restPose.value ? undefined : clip.track.frameAt(preview.time.value)?.contacts);
    const names = overlay.jointTags();
    const chosen = joint === undefined ? [] : [{ ...names[joint], kind: "chosen" as const }];
    if (chosen.length > 0) this.#highlight.position.copy(chosen[0].at);
    return display.names.value ? [...chosen, ...names] : chosen;
  }
}

/** The rest pose of a figure that is in it, raised to stand on the floor, since many rigs rest with the hips at 0. */
function standingRestPose(overlay: Overlay): Pose {
  const { description } = overlay.figure;
  const pose = new Pose(description).setLocalTransforms(description.restPose);
  const lowest = overlay.bounds().min.y;
  description.joints.forEach(({ parent }, joint) => {
    if (parent < 0) pose.values[7 * joint + 1] -= lowest;
  });
  return pose;
}

/** The pelvis's way along the ground, found by posing the figure. */
function pathOf(overlay: Overlay, track: Track): PathPoint[] {
  const stride = Math.ceil(track.frames.length / MAX_TRAIL_POINTS);
  const pose = new Pose(track.description);
  return track.frames
    .filter((_, index) => index % stride === 0)
    .map((frame) => {
      overlay.figure.setPose(pose.setFrame(frame));
      return { time: frame.playhead, at: overlay.centre().setY(0) };
    });
}
