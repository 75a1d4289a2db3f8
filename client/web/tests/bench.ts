// Prints the page's size, the time to its first moving frame, and the cost of a crowd.
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { launch, bundle, Tab } from "./support/browser.js";
import { eventually, present } from "./support/checks.js";
import type { CrowdTimes } from "./support/crowd.js";
import { ROOT, Server } from "./support/server.js";

const LOADS = 5;
const CROWD = 500;

const cleanUps: (() => unknown)[] = [];
const scope = { after: (cleanUp: () => unknown) => void cleanUps.push(cleanUp) };
const library = { folders: [join(ROOT, "config/clips")] };
const playlist = { loop: true, items: [{ clip: "01_01", in: 1, out: 18 }] };
const stageOf = (count: number) => ({
  library,
  characters: Array.from({ length: count }, (_, x) => ({ name: `figure ${x}`, place: { x }, playlist })),
});

function report(what: string, samples: number[], aim: string): void {
  const sorted = [...samples].sort((a, b) => a - b);
  const at = (fraction: number) => sorted[Math.round(fraction * (sorted.length - 1))].toFixed(2);
  console.log(`${what}: median ${at(0.5)} ms, p99 ${at(0.99)} ms (aim: ${aim})`);
}

try {
  const server = await Server.start(scope, { stage: stageOf(2) });
  const files = await Promise.all(
    ["", "page.js", "page.css", "icon.svg"].map(async (name) => (await fetch(server.url + name)).arrayBuffer()),
  );
  const size = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
  console.log(`The page, gzipped: ${Math.round(size / 1000)} kB (aim: under 1,000 kB)`);

  const firstMotions: number[] = [];
  for (let load = 0; load < LOADS; ++load) {
    const browser = await launch(); // A new one has no compiled shaders.
    try {
      const fullSize = { width: 1366, height: 768 };
      const { page } = await Tab.open(scope, browser, server.url, { viewport: fullSize, deviceScaleFactor: 1 });
      firstMotions.push(await eventually(async () => present(await page.evaluate(() => globalThis.firstMotionMs))));
    } finally {
      await browser.close();
    }
  }
  report(`First moving frame, in ${LOADS} new browsers`, firstMotions, "under 2,000 ms");
  await server.stop();

  await server.run(stageOf(CROWD));
  const browser = await launch();
  scope.after(() => browser.close());
  for (const bones of [false, true]) {
    const page = await browser.newPage({ bypassCSP: true });
    await page.goto(`${server.url}page.css`); // A document of the server's origin in which nothing else runs.
    await page.addScriptTag({ content: bundle(new URL("support/crowd.ts", import.meta.url)) });
    const times: CrowdTimes = await page.evaluate(({ count, bones }) => globalThis.timeCrowd(count, bones), {
      count: CROWD,
      bones,
    });
    for (const [look, samples] of Object.entries(times)) {
      const aim = bones ? "none, since this is the baseline with three.js bones" : "under 16 ms";
      report(`Decoding and posing ${CROWD} characters of 31 joints as ${look}, a frame`, samples, aim);
    }
    await page.close();
  }
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
