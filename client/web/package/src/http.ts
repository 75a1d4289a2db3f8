import { MocapdError } from "./error.js";
import { routeUrl, type ServerOptions } from "./link.js";

export interface DownloadOptions extends ServerOptions {
  signal?: AbortSignal;
}

/** Asks a route under `/api`, and gives the body of its answer. With `upload` it is a PUT, and otherwise a GET. */
export async function request(
  server: DownloadOptions,
  route: string,
  query: Record<string, string>,
  upload?: Blob,
): Promise<ArrayBuffer> {
  const url = routeUrl(server.url, `api/${route}`);
  url.search = Object.entries(query)
    .map(([key, value]) => `${key}=${encodeURIComponent(value)}`)
    .join("&");
  const headers = server.token ? { Authorization: `Bearer ${server.token}` } : undefined;
  try {
    const response = await fetch(url, { method: upload ? "PUT" : "GET", headers, body: upload, signal: server.signal });
    if (response.ok) return await response.arrayBuffer();
    const body = (await response.json().catch(() => null)) as { error?: { kind: string; message: string } } | null;
    const { status } = response;
    throw new MocapdError(body?.error?.kind ?? "http", body?.error?.message ?? `HTTP status ${status}`, { status });
  } catch (error) {
    if (error instanceof MocapdError || server.signal?.aborted) throw error;
    throw new MocapdError("disconnected", "the server cannot be reached");
  }
}
