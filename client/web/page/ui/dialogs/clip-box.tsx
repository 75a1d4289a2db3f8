import { useState } from "preact/hooks";
import { clipOf } from "../../state/items.js";
import { useApp } from "../hooks.js";
import { TextField } from "./text-field.js";

/** The previewed clip, or else one that the selected character plays, or else the first. */
export function useLikelyClip() {
  const { preview, show, library } = useApp();
  const playing = show.playlist.value?.items.map(clipOf).find(Boolean);
  return useState(preview.name.value ?? playing ?? library.listing.value?.clips.at(0)?.name ?? "");
}

export function ClipBox({ label, clip, onInput }: { label: string; clip: string; onInput: (clip: string) => void }) {
  const names = useApp().library.listing.value?.clips.map(({ name }) => name) ?? [];
  return <TextField required label={label} value={clip} suggestions={names} onInput={onInput} />;
}
