// Writes the page into a folder, as the few flat files that the server embeds.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const [outdir, ...extra] = process.argv.slice(2);
if (!outdir || extra.length > 0) {
  console.error("usage: node build.mjs OUT_DIR");
  process.exit(2);
}

const source = (name) => fileURLToPath(new URL(`page/${name}`, import.meta.url));

try {
  await build({
    entryPoints: [
      { in: source("index.html"), out: "index" },
      { in: source("icon.svg"), out: "icon" },
      { in: source("main.tsx"), out: "page" },
      { in: source("style/page.css"), out: "page" },
    ],
    outdir,
    loader: { ".html": "copy", ".svg": "copy" },
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    logLevel: "warning",
  });
} catch {
  process.exit(1); // esbuild has printed the reason.
}
