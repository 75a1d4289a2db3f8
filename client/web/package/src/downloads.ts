import { decodeMessages } from "./decode.js";
import { MocapdError } from "./error.js";
import { routeUrl, type ServerOptions } from "./link.js";
import type { Format } from "./messages.js";
import { malformed } from "./table.js";
import { Track } from "./track.js";

export interface DownloadOptions extends ServerOptions {
  signal?: AbortSignal;
}

/** A clip on its own skeleton, in metres and Y up. Its times are those of its file. */
export async function fetchClip(
  server: DownloadOptions,
  clip: string,
  { format = "local", rateDivisor = 1 }: { format?: Format; rateDivisor?: number } = {},
): Promise<Track> {
  const bytes = await download(server, "clip", { clip, format, rate_divisor: String(rateDivisor) });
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
  return download(server, "render", { character, format });
}

/** The skinned body of a character or a clip, as a .glb file. */
export function fetchModel(
  server: DownloadOptions,
  owner: { character: string } | { clip: string },
): Promise<ArrayBuffer> {
  return download(server, "model", owner);
}

async function download(server: DownloadOptions, route: string, query: Record<string, string>): Promise<ArrayBuffer> {
  const url = routeUrl(server.url, `api/${route}`);
  url.search = Object.entries(query)
    .map(([key, value]) => `${key}=${encodeURIComponent(value)}`)
    .join("&");
  const headers = server.token ? { Authorization: `Bearer ${server.token}` } : undefined;
  try {
    const response = await fetch(url, { headers, signal: server.signal });
    if (response.ok) return await response.arrayBuffer();
    const body = (await response.json().catch(() => null)) as { error?: { kind: string; message: string } } | null;
    const { status } = response;
    throw new MocapdError(body?.error?.kind ?? "http", body?.error?.message ?? `HTTP status ${status}`, { status });
  } catch (error) {
    if (error instanceof MocapdError || server.signal?.aborted) throw error;
    throw new MocapdError("disconnected", "the server cannot be reached");
  }
}
