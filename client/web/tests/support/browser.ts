import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from "playwright-core";
import { Matrix4, Vector3 } from "three";
import { eventually, PATIENCE_MS, present } from "./checks.js";
import type { Drawing, DrawnFigure } from "./probe.js";
import type { Scope } from "./server.js";

/** The text of a script that runs `source` in a page. */
export function bundle(source: URL): string {
  return buildSync({ entryPoints: [fileURLToPath(source)], bundle: true, write: false }).outputFiles[0].text;
}

export function launch(): Promise<Browser> {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const executablePath = process.env.CHROMIUM ?? folders.map((folder) => join(folder, "chromium")).find(existsSync);
  assert(executablePath, "install chromium, or name a browser in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
}

/** Takes the page from a folder that `build.mjs` wrote, so that a change to it is tried without linking the server. */
function serveFrom(folder: string, page: Page): Promise<unknown> {
  return page.route("**/page.{js,css}", (route) =>
    route.fulfill({ path: join(folder, basename(route.request().url())) }),
  );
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
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => /Content Security|THREE\./.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => {
      if (/^http/.test(request.url()) && !request.url().startsWith(url)) faults.push(`fetched ${request.url()}`);
    });
    await page.addInitScript(bundle(new URL("probe.ts", import.meta.url)));
    if (process.env.MOCAPD_PAGE) await serveFrom(process.env.MOCAPD_PAGE, page);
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
