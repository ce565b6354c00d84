// Makes the command line's bundle start from V8's code cache. Node 20 has none for ES modules, so each chunk becomes a
// function, which `packages/cli/src/launch.ts` runs.
import { spawnSync } from "node:child_process";
import { chmod, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build, transform } from "esbuild";

const SAVE_CACHES = `
  const { scripts } = require(process.argv[1]);
  process.on("exit", () => scripts.forEach((script, path) => fs.writeFileSync(path + ".cache", script.createCachedData())));`;

/** `inputs` are the chunk's source files, which it names for whoever reads a stack trace. */
export async function wrapChunk(path: string, inputs: string[]): Promise<void> {
  const { code } = await transform((await readFile(path, "utf8")).replace(/^#!.*/, ""), {
    format: "cjs",
    target: "node20",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "chunkUrl" },
  });
  const sources = inputs.filter((input) => input.startsWith("packages/")).map((input) => `// ${input}\n`);
  await writeFile(path, `${sources.join("")}(function (module, require, chunkUrl) { "use strict";\n${code}})\n`);
}

export async function writeLauncher(root: string, path: string, chunk: string): Promise<void> {
  await build({
    entryPoints: [join(root, "packages/cli/src/launch.ts")],
    outfile: path,
    format: "cjs",
    platform: "node",
    target: "node20",
    define: { ENTRY: JSON.stringify(`./${chunk}`) },
    banner: { js: "#!/usr/bin/env node" },
  });
  await chmod(path, 0o755);
}

/** A cache holds the functions that have run, so it is taken after a typical comparison. */
export function writeCaches(root: string, launcher: string): void {
  const files = ["base", "pr"].map((side) => `examples/breast-cancer/${side}.csv`);
  const command = ["--eval", SAVE_CACHES, launcher, "compare", ...files, "--positive", "malignant"];
  const { status, stderr } = spawnSync(process.execPath, command, { cwd: root, encoding: "utf8" });
  // The example's PR is worse than its base.
  if (status !== 1) throw new Error(`The bundle does not run: ${stderr}`);
}
