import { decodeMessages } from "./decode.js";
import { request, type DownloadOptions } from "./http.js";
import type { Format } from "./messages.js";
import { malformed } from "./table.js";
import { Track } from "./track.js";

/** A clip on its own skeleton, in metres and Y up. Its times are those of its file. */
export async function fetchClip(
  server: DownloadOptions,
  clip: string,
  { format = "local", rateDivisor = 1 }: { format?: Format; rateDivisor?: number } = {},
): Promise<Track> {
  const bytes = await request(server, "clip", { clip, format, rate_divisor: String(rateDivisor) });
  let track: Track | undefined;
  for (const { body } of decodeMessages(new Uint8Array(bytes))) {
    if (body?.type === "description") track = new Track(body, "playhead");
    if (body?.type === "frame") track?.add(body);
  }
  return track ?? malformed("the clip has no description");
}

/** One pass of a character's playlist, as a file. */
export function fetchRender(
  server: DownloadOptions,
  character: string,
  format: "bvh" | "bva" | "glb",
): Promise<ArrayBuffer> {
  return request(server, "render", { character, format });
}

/** The skinned body of a character or a clip, as a .glb file. */
export function fetchModel(
  server: DownloadOptions,
  owner: { character: string } | { clip: string },
): Promise<ArrayBuffer> {
  return request(server, "model", owner);
}
