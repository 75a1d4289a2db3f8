import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, classes } from "../controls.js";
import { AddCharacter, RemoveCharacter } from "../dialogs/characters.js";
import { useApp, useWidth } from "../hooks.js";
import { Ruler } from "./ruler.js";
import { heightOfTracks, Tracks } from "./track.js";

const HEAD_PX = { wide: 164, narrow: 124 };
const NARROW_PX = 560;
/** Room for the first seam's badge. */
const MARGIN_PX = 16;
/** The narrowest that the cuts of a playlist get on average, so that they can be read. */
const CUT_PX = 44;
/** Browsers cannot lay out an element that is much wider. */
const WIDEST_PX = 8e6;
/** Only the tracks within this of the top of the view are laid out, since a crowd has hundreds. */
const NEARBY_PX = 1200;
/** The ruler covers the cues in steps of so many seconds, so that it does not stretch at each Go. */
const CUE_STEP = 10;

/** A ruler, and the tracks of each character. At zoom 1 the longest playlist fits, and so do the cues. */
export function Timeline({ zoom }: { zoom: number }) {
  const { show, cues, dialog, session } = useApp();
  const scroller = useRef<HTMLDivElement>(null);
  const width = useWidth(scroller);
  const headPx = width < NARROW_PX ? HEAD_PX.narrow : HEAD_PX.wide;
  const viewPx = Math.max(width - headPx - MARGIN_PX, 1);
  const [scrolledPx, setScrolledPx] = useState(0);
  const [scrolledDownPx, setScrolledDownPx] = useState(0);

  const playlists = [...show.playlists.value.values()].filter(({ duration }) => duration > 0);
  const fitted = 1.06 * Math.max(2, useLastCueTime(), ...playlists.map(({ duration }) => duration));
  const span = fitted * useGrowthFor(fitted);
  const legible = Math.max(0, ...playlists.map(({ items, duration }) => (CUT_PX * (items.length - 1)) / duration));
  const pixels = Math.min(zoom * Math.max(viewPx / fitted, legible), WIDEST_PX / span);
  const scale = { pixels, from: (scrolledPx - viewPx) / pixels, to: (scrolledPx + 2 * viewPx) / pixels };

  useLayoutEffect(() => {
    // A zoom keeps the selected cut in the middle, or else the playhead.
    const [item, frame] = [show.item.value, show.frameOf(show.character.value?.name ?? "")];
    const time = item ? item.start + item.duration / 2 : (frame?.playhead ?? 0);
    scroller.current?.scrollTo({ left: time * pixels - viewPx / 2 });
  }, [zoom]);

  const characters = show.characters.value;
  let bottom = 0;
  const tops = characters.map((character) => (bottom += heightOfTracks(character)) - heightOfTracks(character));
  const selected = show.character.value;
  useLayoutEffect(() => {
    // A figure that was clicked on the stage may have its track far out of sight.
    const [box, top] = [scroller.current, selected && tops[characters.indexOf(selected)]];
    if (!box || top === undefined || box.matches(":active")) return;
    if (top < box.scrollTop || top > box.scrollTop + box.clientHeight - 60) box.scrollTop = top;
  }, [selected?.id]);

  return (
    <div
      ref={scroller}
      class={classes({ timeline: true, "with-cues": cues.clock.value })}
      style={{ "--head": `${headPx}px`, "--margin": `${MARGIN_PX}px`, "--length": `${Math.floor(span * pixels)}px` }}
      onScroll={({ currentTarget: { scrollLeft, scrollTop } }) => {
        setScrolledPx(viewPx * Math.round(scrollLeft / viewPx));
        setScrolledDownPx((NEARBY_PX / 4) * Math.round(scrollTop / (NEARBY_PX / 4)));
      }}
    >
      <div class="track ruler-track">
        <div class="head">
          <h2>Characters</h2>
          <Button iconOnly icon="plus" label="Add a character" onClick={() => (dialog.value = <AddCharacter />)} />
          <Button
            iconOnly
            icon="minus"
            label="Remove the selected character"
            disabled={!selected}
            onClick={() => (dialog.value = selected && <RemoveCharacter character={selected} />)}
          />
        </div>
        <Ruler scale={scale} span={span} />
      </div>
      <div class="cast" style={{ height: `${bottom}px` }}>
        {characters.map(
          (character, index) =>
            Math.abs(tops[index] - scrolledDownPx) < NEARBY_PX && (
              <Tracks key={character.id} character={character} top={tops[index]} scale={scale} />
            ),
        )}
      </div>
      {session.connected.value && characters.length === 0 && (
        <p class="empty">The stage is empty. Add a character with the + above.</p>
      )}
    </div>
  );
}

function useLastCueTime(): number {
  const ends = useApp().cues.list.value.map(({ time, expected }) => Math.floor((time ?? expected) / CUE_STEP) + 1);
  return CUE_STEP * Math.max(0, ...ends);
}

/** A show's clock runs on past everything, so the ruler is as many times longer as it takes to have the present. */
function useGrowthFor(seconds: number): number {
  return Math.max(1, Math.ceil((useApp().session.status.value?.show?.time ?? 0) / seconds));
}
