import { MocapdError } from "./error.js";
import { request, type DownloadOptions, type Upload } from "./http.js";
import type { AddedFile } from "./stage.js";

/** Adds a file to the library. `name` has its extension. One that exists is a `conflict`, unless `replace`. */
export async function uploadClip(
  server: DownloadOptions,
  name: string,
  contents: Blob | ArrayBuffer | Uint8Array,
  { replace = false, onProgress }: { replace?: boolean } & Pick<Upload, "onProgress"> = {},
): Promise<AddedFile> {
  const query = { name, ...(replace && { replace: "true" }) };
  const answer = await request(server, "clip", query, { body: new Blob([contents as BlobPart]), onProgress });
  try {
    return JSON.parse(new TextDecoder().decode(answer)) as AddedFile;
  } catch {
    throw new MocapdError("malformed", `the answer to the upload of ${name} is not JSON`);
  }
}
