import type { CharacterState } from "mocapd";
import { characterColor } from "../../palette.js";
import { Button, classes } from "../controls.js";
import { useApp } from "../hooks.js";
import { Lane, type Scale } from "./lane.js";
import { LayerTrack } from "./layer-track.js";
import { Playhead } from "./playhead.js";

const TRACK_PX = 52;
const LAYER_PX = 38;
const STEERING = { to: "sent", move: "steered", wander: "wandering" };

export function heightOfTracks({ layers = [] }: CharacterState): number {
  return TRACK_PX + LAYER_PX * layers.length;
}

/** A character's playlist, and its layers under that. `top` is in pixels. */
export function Tracks({ character, top, scale }: { character: CharacterState; top: number; scale: Scale }) {
  const { show, transport } = useApp();
  const { name, id, state, waiting, layers = [] } = character;
  const playlist = show.playlists.value.get(name);
  const selected = show.character.value?.id === id;
  const playing = state === "playing";
  return (
    <div class={classes({ tracks: true, selected })} style={{ top: `${top}px`, "--color": characterColor(id) }}>
      <div class="track" style={{ height: `${TRACK_PX}px` }}>
        <div class="head">
          <button type="button" class="who" aria-label={name} aria-pressed={selected} onClick={() => show.select(name)}>
            <b title={name}>{name}</b>
            <span>{doingOf(character)}</span>
          </button>
          {waiting && (
            <Button label="Next" onClick={() => show.command((call) => call("transport.next", { character: name }))} />
          )}
          <Button
            iconOnly
            icon={playing ? "pause" : "play"}
            label={`${playing ? "Pause" : "Play"} ${name}`}
            onClick={() => transport.togglePlayOf(name)}
          />
        </div>
        <div class="lane">
          {playlist && <Lane playlist={playlist} scale={scale} />}
          {playlist?.items.length === 0 ? (
            !character.steering && <p class="empty">Preview a clip from the library, and add a range of it.</p>
          ) : (
            <Playhead timeAt={(nowMs) => show.frameOf(name, nowMs)?.playhead ?? 0} scale={scale} />
          )}
        </div>
      </div>
      {layers.map((layer) => (
        <div key={layer.name} class="track layer" style={{ height: `${LAYER_PX}px` }}>
          <LayerTrack character={name} layer={layer} />
        </div>
      ))}
    </div>
  );
}

function doingOf({ state, steering, cut_in, waiting }: CharacterState): string {
  if (state === "paused") return state;
  if (steering) return STEERING[steering];
  return cut_in ? "cut in" : waiting ? "waiting" : state;
}
