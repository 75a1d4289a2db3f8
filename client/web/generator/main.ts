// Writes the package's generated file. With --check it writes nothing, and fails if that file is out of date.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { format, resolveConfig } from "prettier";
import { declarationsOf, type Schema } from "./declarations.js";

const SCHEMA = new URL("../../../schemas/stage.schema.json", import.meta.url);
const OUTPUT = fileURLToPath(new URL("../package/src/stage.generated.ts", import.meta.url));

const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;
const declarations = await declarationsOf(JSON.parse(readFileSync(SCHEMA, "utf8")) as Schema);
const text = await format(declarations, { ...(await resolveConfig(OUTPUT)), filepath: OUTPUT });

if (!check) {
  writeFileSync(OUTPUT, text);
} else if (!existsSync(OUTPUT) || readFileSync(OUTPUT, "utf8") !== text) {
  console.error(`${OUTPUT} is out of date: run client/web/with-packages npm run generate`);
  process.exitCode = 1;
}
