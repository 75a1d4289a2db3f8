import { MocapdError } from "./error.js";
import { routeUrl, type ServerOptions } from "./link.js";

export interface DownloadOptions extends ServerOptions {
  signal?: AbortSignal;
}

export interface Upload {
  body: Blob;
  /** Gets the fraction that has been sent. It needs a browser. */
  onProgress?: (fraction: number) => void;
}

/** Asks a route under `/api`, and gives the body of its answer. With `upload` it is a PUT, and otherwise a GET. */
export async function request(
  server: DownloadOptions,
  route: string,
  query: Record<string, string>,
  upload?: Upload,
): Promise<ArrayBuffer> {
  const url = routeUrl(server.url, `api/${route}`);
  url.search = Object.entries(query)
    .map(([key, value]) => `${key}=${encodeURIComponent(value)}`)
    .join("&");
  const headers: Record<string, string> = server.token ? { Authorization: `Bearer ${asBytes(server.token)}` } : {};
  const { signal } = server;
  try {
    const response = await (upload?.onProgress
      ? putWithProgress(url, headers, upload, signal)
      : fetch(url, { method: upload ? "PUT" : "GET", headers, body: upload?.body, signal }));
    if (response.ok) return await response.arrayBuffer();
    const body = (await response.json().catch(() => null)) as { error?: { kind: string; message: string } } | null;
    const { status } = response;
    throw new MocapdError(body?.error?.kind ?? "http", body?.error?.message ?? `HTTP status ${status}`, { status });
  } catch (error) {
    if (error instanceof MocapdError || signal?.aborted) throw error;
    throw new MocapdError("disconnected", "the server cannot be reached");
  }
}

/** A header goes out as one byte for each character, and the server compares tokens in UTF-8. */
function asBytes(text: string): string {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

/** `fetch` does not tell how much of a body it has sent. */
function putWithProgress(
  url: URL,
  headers: Record<string, string>,
  { body, onProgress }: Upload,
  signal: AbortSignal | undefined,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const put = new XMLHttpRequest();
    put.open("PUT", url);
    for (const [name, value] of Object.entries(headers)) put.setRequestHeader(name, value);
    put.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / (total || 1));
    put.onload = () => resolve(new Response(put.responseText, { status: put.status }));
    put.onerror = put.onabort = () => reject(signal?.aborted ? (signal.reason as Error) : new Error("it was not sent"));
    signal?.addEventListener("abort", () => put.abort(), { once: true });
    put.send(body);
  });
}
