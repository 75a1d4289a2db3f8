import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { chromium, firefox, type Browser, type BrowserContextOptions, type Locator, type Page } from "playwright-core";
import { Matrix4, Vector3 } from "three";
import { eventually, PATIENCE_MS, present } from "./checks.js";
import type { Drawing, DrawnFigure } from "./probe.js";
import type { Scope } from "./server.js";

/** The text of a script that runs `source` in a page. */
export function bundle(source: URL): string {
  return buildSync({ entryPoints: [fileURLToPath(source)], bundle: true, write: false }).outputFiles[0].text;
}

export const IS_FIREFOX = process.env.MOCAPD_BROWSER === "firefox";

/** Playwright hears of no download in Firefox, so the file is looked for here. */
const FIREFOX_DOWNLOADS = join(tmpdir(), `mocapd-downloads-${process.pid}`);

function programOf(name: string, variable: string): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const path = process.env[variable] ?? folders.map((folder) => join(folder, name)).find(existsSync);
  return path ?? assert.fail(`install ${name}, or name a browser in ${variable}`);
}

export function launch(): Promise<Browser> {
  if (!IS_FIREFOX) {
    const args = ["--enable-unsafe-swiftshader", "--disable-quic"];
    return chromium.launch({ executablePath: programOf("chromium", "CHROMIUM"), args });
  }
  // Firefox has WebGL only on a display. Playwright after 1.64 sends a command that Firefox 153 does not know.
  const options = { channel: "moz-firefox", headless: false, firefoxUserPrefs: { "webgl.force-enabled": true } };
  return firefox.launch({
    ...options,
    downloadsPath: FIREFOX_DOWNLOADS,
    executablePath: programOf("firefox-esr", "FIREFOX"),
  });
}

interface Pixel {
  x: number;
  y: number;
}

export interface TabOptions extends BrowserContextOptions {
  /** Runs before the page loads. */
  prepare?: (page: Page) => unknown;
}

/** The page, in a tab of its own. An uncaught error, or a breach of the page's policy, fails the test. */
export class Tab {
  private constructor(readonly page: Page) {}

  /** By default few pixels are drawn, since that may be done in software. */
  static async open(
    scope: Scope,
    browser: Browser,
    url: string,
    { prepare, ...options }: TabOptions = {},
  ): Promise<Tab> {
    const page = await browser.newPage({ viewport: { width: 1024, height: 640 }, deviceScaleFactor: 0.5, ...options });
    const faults: string[] = [];
    scope.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    page.setDefaultTimeout(PATIENCE_MS);
    // Firefox reports a socket that fails as an error of the page.
    page.on("pageerror", ({ message, stack }) => /connection to .*ws:/.test(message) || faults.push(stack ?? message));
    page.on("console", (message) => /Content Security|THREE\./.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(url)) faults.push(`fetched ${request.url()}`);
    });
    await page.addInitScript(bundle(new URL("probe.ts", import.meta.url)));
    await prepare?.(page);
    await page.goto(url);
    return new Tab(page);
  }

  async drawing(pane = "stage"): Promise<Drawing> {
    return present(await this.page.evaluate((name) => drawings[name], pane));
  }

  async figure(pane = "stage", index = 0): Promise<DrawnFigure> {
    return present((await this.drawing(pane)).figures.at(index));
  }

  /** Waits until the pane has drawn nothing for ten frames of the display. */
  still(pane = "stage"): Promise<Drawing> {
    return eventually(async () => {
      const before = await this.drawing(pane);
      await this.page.evaluate(async () => {
        for (let frame = 0; frame < 10; ++frame) await new Promise(requestAnimationFrame);
      });
      assert.equal((await this.drawing(pane)).renders, before.renders);
      return before;
    });
  }

  /** Where a point of the stage's floor is on the page. */
  async floorPixel(x: number, z: number): Promise<Pixel> {
    const pixel = new Vector3(x, 0, z).applyMatrix4(new Matrix4().fromArray((await this.drawing()).toPixels));
    return { x: pixel.x, y: pixel.y };
  }

  /** The red, green and blue that are on the screen at a point of the page. */
  async colorAt({ x, y }: Pixel): Promise<number[]> {
    const picture = await this.page.screenshot({ clip: { x: x - 1, y: y - 1, width: 2, height: 2 } });
    return this.page.evaluate(
      async (bytes) => {
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        context?.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
        return [...(context?.getImageData(0, 0, 1, 1).data.slice(0, 3) ?? [])];
      },
      [...picture],
    );
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  box(name: string): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  cuts(character = "ada"): Locator {
    return this.page.getByRole("listbox", { name: `Cuts of ${character}` }).getByRole("option");
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Previews a clip, paused on its first frame. */
  async preview(clip: string): Promise<void> {
    await this.page.getByRole("listbox", { name: "Clips" }).getByText(clip, { exact: true }).click();
    await this.button("Pause the clip").waitFor();
    await this.page.getByRole("slider", { name: "Time in the clip" }).press("Home");
  }

  /** With the mouse, from the middle of an element. */
  async drag(element: Locator, dx: number): Promise<void> {
    const { x, y } = await middleOf(element);
    await this.dragBetween({ x, y }, { x: x + dx, y });
  }

  /** `meanwhile` runs before the button is let go. */
  async dragBetween(from: Pixel, to: Pixel, meanwhile?: () => Promise<unknown>): Promise<void> {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(to.x, to.y, { steps: 2 });
    await meanwhile?.();
    await this.page.mouse.up();
  }

  async type(box: string, text: string): Promise<void> {
    await this.box(box).fill(text);
    await this.press("Enter");
  }

  /** Presses a button of the menu. */
  async more(name: string): Promise<void> {
    await this.button("More").click();
    await this.page.locator(".menu").getByRole("button", { name }).click();
  }

  /** Presses a button, and gives the text of the file that it saves, which must have this name. */
  async download(button: string, name: string): Promise<string> {
    const saving = IS_FIREFOX ? undefined : this.page.waitForEvent("download");
    await this.button(button).click();
    const saved = await saving;
    assert.equal(saved?.suggestedFilename() ?? name, name);
    const path = (await saved?.path()) ?? join(FIREFOX_DOWNLOADS, name);
    const text = await eventually(() => readFileSync(path, "utf8") || assert.fail(`${name} is empty`));
    rmSync(path);
    return text;
  }

  /** The texts of all refusals that are on show. */
  alerts(): Promise<string[]> {
    return this.page.getByRole("alert").allInnerTexts();
  }
}

export async function widthOf(element: Locator): Promise<number> {
  return present(await element.boundingBox()).width;
}

export async function middleOf(element: Locator): Promise<Pixel> {
  const { x, y, width, height } = present(await element.boundingBox());
  return { x: x + width / 2, y: y + height / 2 };
}
