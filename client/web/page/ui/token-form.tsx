import { useLayoutEffect, useRef } from "preact/hooks";
import { Refusal } from "./controls.js";
import { Brand } from "./header.js";

/** `refused` is the token that was tried last, if any was. */
export function TokenForm({ refused, onSubmit }: { refused: string | undefined; onSubmit: (token: string) => void }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.select(), []);
  return (
    <form
      class="card token"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(input.current?.value.trim() ?? "");
      }}
    >
      <Brand />
      <p>This server asks for its control token. The page keeps it until you close the tab.</p>
      <label>
        Token
        <input ref={input} type="password" required autocomplete="current-password" defaultValue={refused} />
      </label>
      <Refusal reason={refused === undefined ? undefined : "The server refused that token."} />
      <footer>
        <button class="primary">Connect</button>
      </footer>
    </form>
  );
}
