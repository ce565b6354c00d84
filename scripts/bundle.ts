// Bundles the CLI or the Action straight from source: `tsx scripts/bundle.ts cli|action`.
import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { wrapChunk, writeCaches, writeLauncher } from "./code-cache.js";
import { thirdPartyLicences } from "./release/licences.js";

const name = process.argv[2];
if (name !== "cli" && name !== "action") throw new Error("Name one of: cli, action");
// Bundled CommonJS packages call require() for Node's own modules. The command line's launcher gives them its own.
const REQUIRE =
  'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';

const root = join(import.meta.dirname, "..");
const outdir = join(root, "packages", name, "dist");

const { metafile } = await build({
  absWorkingDir: root,
  // The runner looks for its worker's script beside its own chunk.
  entryPoints: {
    main: `packages/${name}/src/main.ts`,
    [name === "cli" ? "worker" : "read-worker"]: "packages/runner/src/threads/read-worker.ts",
  },
  outdir,
  tsconfig: "tsconfig.json",
  bundle: true,
  // Parquet and the charts stay in chunks of their own, which load only when needed.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  banner: { js: name === "action" ? REQUIRE : "" },
  metafile: true,
  logLevel: "warning",
});
// Old chunks go only now, since the Action's launcher reinstalls everything whenever it finds no bundle.
for (const file of await readdir(outdir)) {
  if (!metafile.outputs[`packages/${name}/dist/${file}`]) await rm(join(outdir, file), { recursive: true });
}
await writeFile(join(outdir, "THIRD-PARTY-LICENCES.txt"), thirdPartyLicences(root, Object.keys(metafile.inputs)));

if (name === "cli") {
  for (const [path, { inputs }] of Object.entries(metafile.outputs))
    await wrapChunk(join(root, path), Object.keys(inputs));
  await writeFile(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
  await writeLauncher(root, join(outdir, "predgate.js"), "main.js");
  await writeLauncher(root, join(outdir, "read-worker.js"), "worker.js");
  writeCaches(root, join(outdir, "predgate.js"));
}
