import { rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { knownOrders } from "@predgate/core/internal";
import multilabel from "@predgate/plugin-multilabel";
import spans from "@predgate/plugin-spans";
import { buildSync } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import { TestRepository } from "../../../test/support/repository.js";
import { readSide } from "../src/sides.js";
import { readAhead } from "../src/threads/read-ahead.js";
import { table } from "./stories.js";

const workspace = { directory: "" };
const outfile = join(import.meta.dirname, "../../../node_modules/.cache/read-worker.mjs");
const script = pathToFileURL(outfile);

function sourceOf(text, settings = {}, truth = undefined) {
  const folder = new TestRepository();
  folder.write({ predictions: text, truth: truth ?? "" });
  const named = (name) => ({ path: join(folder.root, name), name });
  return { predictions: named("predictions"), truth: truth && named("truth"), settings };
}

/** The PR's side as the worker gives it, and as the main thread reads it. */
async function readBothWays(base, head, task = null, { progress = workspace, readsUnread = false } = {}) {
  const ahead = await readAhead({ source: head, readsUnread }, progress, { script, leastBytes: 1 });
  const first = await readSide(base, workspace, task);
  return { sent: await ahead.take(first, task), read: () => readSide(head, workspace, task, first) };
}

const plain = (value) => JSON.stringify(value, (_, each) => (ArrayBuffer.isView(each) ? [...each] : each));

const CLASSES = { id: (row) => `r${row}`, label: (row) => row % 2, prediction: (row) => +(row % 3 === 0) };
const WITH_MORE = { ...CLASSES, score: (row) => row / 40, other: (row) => row % 2, zone: (row) => `z${row % 4}` };
const SETS = { id: (row) => row, label: (row) => `a|t${row % 3}`, prediction: () => "a", zone: (row) => row };
const backwards = (columns) =>
  Object.fromEntries(Object.entries(columns).map(([name, cell]) => [name, (row) => cell(39 - row)]));

describe.skipIf(availableParallelism() < 2)("a side that a worker reads ahead", () => {
  beforeAll(() => {
    const entry = join(import.meta.dirname, "../src/threads/read-worker.ts");
    const tsconfig = join(import.meta.dirname, "../../../tsconfig.json");
    const banner = { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' };
    buildSync({ entryPoints: [entry], outfile, tsconfig, banner, bundle: true, format: "esm", platform: "node" });
  });

  const { id, label, prediction, zone } = WITH_MORE;
  test.each([
    ["classes under a title", null, `A title\n${table(WITH_MORE)}`],
    ["a regression", null, table({ id, label: (row) => row / 7, prediction: (row) => row / 9, zone })],
    ["a truth file in the same order", null, table({ id, prediction }), {}, table({ id, label, zone })],
    [
      "a truth file in the same order, with ignored rows",
      null,
      table({ id, prediction }),
      { "ignore-label": 2 },
      table({ id, label: (row) => row % 3, zone }),
    ],
    ["a truth file in another order", null, table({ id, prediction }), {}, table(backwards({ id, label, zone }))],
    ["a shipped task", multilabel.tasks[0], table(SETS), { task: "multilabel" }],
  ])("is the same as the main thread's, with its other columns: %s", async (_, task, text, settings, truth) => {
    const source = sourceOf(text, settings, truth);
    const { sent, read } = await readBothWays(source, source, task);
    const own = await read();
    expect(plain(sent.predictions)).toBe(plain(own.predictions));
    expect(sent.more.unread).toEqual(own.more.unread);
    const { zone: column } = await sent.more.read(["zone"]);
    expect(plain(column)).toBe(plain((await own.more.read(["zone"])).zone));
    expect((column.codes ?? column.values).length).toBe(own.predictions.length);
    const early = await readBothWays(source, source, task, { readsUnread: true });
    expect(plain((await early.sent.more.read(["zone"])).zone)).toBe(plain(column));
    const all = { withJoint: true, also: [] };
    expect(await sent.more.hashed.columns(all)).toEqual(await own.more.hashed.columns(all));
  });

  test("can be read again in another way, keeps its threshold, and reports its progress", async () => {
    const source = sourceOf(table(WITH_MORE), { threshold: 0.3 });
    const progress = [];
    const { sent } = await readBothWays(source, source, null, {
      progress: { onProgress: ({ rows }) => progress.push(rows) },
    });
    const { predictions } = await sent.opened.reread({ predictionColumn: "other" });
    expect([predictions.columns.prediction, sent.threshold, progress.at(-1)]).toEqual(["other", 0.3, 40]);
  });

  test("comes with its scores sorted", async () => {
    const source = sourceOf(table({ ...CLASSES, score: (row) => ((7 * row) % 40) / 40 }));
    const { values } = (await readBothWays(source, source)).sent.predictions.scores.columns[0];
    expect(Array.from(knownOrders.get(values)().order, (row) => values[row])).toEqual(
      [...values].sort((a, b) => b - a),
    );
  });

  test("brings its unread columns where they are likely to be wanted, and still reads any other", async () => {
    const source = sourceOf(table(WITH_MORE));
    const { sent } = await readBothWays(source, source, null, { readsUnread: true });
    expect((await sent.more.read(["LABEL"])).LABEL.values[1]).toBe(1);
    await sent.more.read(["other"]);
    rmSync(source.predictions.path);
    expect((await sent.more.read(["zone"])).zone.values).toEqual(["z0", "z1", "z2", "z3"]);
  });

  test("has no other columns where a task gathers its rows", async () => {
    const source = sourceOf("Ada B-PER B-PER\nran O O\n\nRome B-LOC O\n", { task: "spans" });
    const { sent, read } = await readBothWays(source, source, spans.tasks[0]);
    expect(plain(sent.predictions)).toBe(plain((await read()).predictions));
    await expect(sent.more.read(["zone"])).rejects.toThrow(/a layout of its own/);
  });

  test.each([
    ["bad input", table(CLASSES), `${table(CLASSES)}\nr7,1,1\n`],
    ["a gap in its scores", table(WITH_MORE), table({ ...WITH_MORE, score: (row) => (row === 3 ? "" : 0.2) })],
    ["whole numbers, after a regression", table({ ...CLASSES, label: (row) => row / 7 }), table(CLASSES)],
    [
      "another guess at its ids",
      table({ b_id: id, label, prediction }),
      table({ a_id: id, b_id: id, label, prediction }),
    ],
    ["another meaning of its score", table(WITH_MORE), table({ ...WITH_MORE, score: (row) => 0.5 + row / 80 })],
  ])("is left to the main thread if it has %s", async (_, base, head) => {
    expect((await readBothWays(sourceOf(base), sourceOf(head))).sent).toBeUndefined();
  });

  test("is left to the main thread if a user's plugin stands in for a shipped task", async () => {
    const source = sourceOf(table(SETS), { task: "multilabel", plugins: { "@predgate/plugin-multilabel": false } });
    expect((await readBothWays(source, source, multilabel.tasks[0])).sent).toBeUndefined();
  });

  test("is not started for settings that cannot be sent to it", async () => {
    const source = sourceOf(table(CLASSES), { plugins: { "./own.js": { log() {} } } });
    expect(await readAhead({ source }, workspace, { script, leastBytes: 1 })).toBeUndefined();
  });

  test("is left to the main thread if the worker cannot start", async () => {
    const source = sourceOf(table(CLASSES));
    const broken = `${source.predictions.path}.mjs`;
    writeFileSync(broken, "throw new Error('broken');");
    const ahead = await readAhead({ source }, workspace, { script: pathToFileURL(broken), leastBytes: 1 });
    expect(await ahead.take(await readSide(source, workspace, null), null)).toBeUndefined();
  });
});
