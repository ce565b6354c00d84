import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { tempFolder } from "../support/repository.js";

const root = join(import.meta.dirname, "../..");

// A line marked as an expected error fails to compile if the types have decayed to `any`.
const LOSS = `
import { f1, type Plugin } from "@predgate/core";
import factory, { logLoss } from "@predgate/plugin-loss";

const plugin: Plugin = factory();
// @ts-expect-error A loss may be null.
const loss: number = logLoss([1, 0], [0.5, 0.5]);
console.log(JSON.stringify([plugin.name, f1([1, 0], [1, 0]), loss]));
`;

const DIAGNOSTICS = `
import type { Finding } from "@predgate/core";
import factory, { diagnoseCurve, validationCurve } from "@predgate/plugin-diagnostics";

const curve = await validationCurve({
  train: [{ y: 2 }],
  validation: [{ y: 2 }],
  name: "level",
  settings: [1, 2, 3],
  fit: (_, level) => (rows) => rows.map(() => level),
  truth: ({ y }) => y,
  error: (truth, predicted) => Math.abs(truth[0] - predicted[0]),
});
// @ts-expect-error There is no such kind.
const mistake = () => diagnoseCurve({ ...curve, kind: "spiral" });
const findings: Finding[] = diagnoseCurve(curve);
console.log(JSON.stringify([factory().name, findings[0].data?.value]));
`;

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

/** A new project that has core and one plugin, from their tarballs. */
function installWithCore(name, ...others) {
  const folder = tempFolder();
  run(root, "npm", "pack", "-w", "packages/core", "-w", `packages/${name}`, "--pack-destination", folder);
  const tarballs = readdirSync(folder).map((file) => `./${file}`);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run(folder, "npm", "install", "--no-audit", ...tarballs, ...others);
  expect(readdirSync(join(folder, "node_modules/@predgate"))).toEqual(["core", name]);
  return folder;
}

const TEXT = `
import plugin, { wer } from "@predgate/plugin-text";

// @ts-expect-error A rate may be null.
const rate: number = wer(["a b"], ["a c"]);
console.log(JSON.stringify([plugin.name, rate]));
`;

it.each([
  ["plugin-loss", LOSS, [1, Math.LN2]],
  ["plugin-diagnostics", DIAGNOSTICS, [2]],
  ["plugin-text", TEXT, [0.5]],
])("%s installs with core alone, and works from TypeScript", (name, source, answers) => {
  const folder = installWithCore(name);
  writeFileSync(join(folder, "use.ts"), source);
  run(folder, join(root, "node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2023", "use.ts");
  expect(JSON.parse(run(folder, process.execPath, "use.js"))).toEqual([`@predgate/${name}`, ...answers]);
});

it("the manual's gate inside a test passes an equal model and fails a worse one", () => {
  const { vitest } = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).devDependencies;
  const folder = installWithCore("plugin-structured", `vitest@${vitest}`);
  const [, source] = /```ts\n(.*?)```/s.exec(readFileSync(join(root, "packages/core/README.md"), "utf8"));
  writeFileSync(join(folder, "gate.test.ts"), source);
  const testWith = (extract) => {
    const data = 'export const invoices = ["Total: 3"], truth = [{ total: 3 }], released = truth;';
    writeFileSync(join(folder, "invoices.js"), `${data}\nexport const extract = ${extract};`);
    return spawnSync(join(folder, "node_modules/.bin/vitest"), ["run"], { cwd: folder, encoding: "utf8" });
  };
  expect(testWith("async (text) => JSON.stringify({ total: text.at(-1) })").status).toBe(0);
  expect(testWith("async () => ({ total: 4 })")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Recall dropped"),
  });
});
