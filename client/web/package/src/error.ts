/**
 * A refusal by the server, or a failure to reach it. `kind` is one of the control protocol's error kinds, one of the
 * stream's error codes in the same spelling, or `disconnected`, `timeout`, `malformed` or `http`.
 */
export class MocapdError extends Error {
  override readonly name = "MocapdError";

  constructor(
    readonly kind: string,
    message: string,
    /** `path` names the parameter at fault, `revision` is the current one, and `status` is that of HTTP. */
    readonly data: { path?: string; revision?: number; status?: number } = {},
  ) {
    super(message);
  }
}
