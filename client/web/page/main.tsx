import { signal } from "@preact/signals";
import { render } from "preact";
import { App } from "./state/app.js";
import { AppContext } from "./ui/hooks.js";
import { Page } from "./ui/page.js";
import { TokenForm } from "./ui/token-form.js";

const TOKEN_KEY = "mocapd.token";
const url = new URL(".", location.href);

/** The token lasts as long as the tab. A browser that is set to keep nothing throws on any use of storage. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

const app = signal(new App({ url, token: withStorage((storage) => storage.getItem(TOKEN_KEY)) ?? undefined }));

function connect(token: string): void {
  withStorage((storage) => storage.setItem(TOKEN_KEY, token));
  app.value.session.close();
  app.value = new App({ url, token });
}

function Root() {
  const { needsToken, server } = app.value.session;
  if (needsToken.value) return <TokenForm refused={server.token} onSubmit={connect} />;
  return (
    <AppContext.Provider value={app.value}>
      <Page />
    </AppContext.Provider>
  );
}

render(<Root />, document.getElementById("page") ?? document.body);
