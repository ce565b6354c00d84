// Input that once grew with its square, or without bound, gets a result or a refusal at a stated limit.
import { seededRandom } from "@predgate/core";
import { multilabelMetrics } from "@predgate/plugin-multilabel";
import { spanMetrics } from "@predgate/plugin-spans";
import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { TestRepository } from "./support/repository.js";

const list = (length, make) => Array.from({ length }, (_, index) => make(index));

async function compare(sides, overrides) {
  const folder = new TestRepository();
  const [base, head] = sides.map((rows) => rows.map((row) => JSON.stringify(row)).join("\n"));
  folder.write({ "base.jsonl": base, "head.jsonl": head });
  return (await compareFiles("base.jsonl", "head.jsonl", { directory: folder.root, overrides })).evaluations[0];
}

test("a row may have 1,000 entities over one place, and no more", () => {
  const nested = (depth) => [list(depth, (start) => [start, start + depth, "A"])];
  expect(spanMetrics(nested(1000), nested(1000)).metrics.f1).toBe(1);
  expect(() => spanMetrics(nested(1000), nested(1001))).toThrow(/limit of 1,000 entities/);
});

test("one long entity over many short ones is explained", async () => {
  const label = [[0, 9000, "DOC"], ...list(3000, (at) => [3 * at, 3 * at + 2, "WORD"])];
  const shortened = list(3000, (at) => [3 * at, 3 * at + 1, "WORD"]);
  const sides = [label, shortened].map((prediction) => [{ id: 1, label, prediction }]);
  const { findings } = await compare(sides, { task: "spans" });
  const { types } = findings.find(({ code }) => code === "span-mistakes").data;
  expect(types.find(({ type }) => type === "WORD").head).toMatchObject({ boundaries: 3000, missed: 0, spurious: 0 });
});

test("a row may have 100,000 labels, and no more", () => {
  expect(() => multilabelMetrics([["a"]], [list(100_001, (at) => `l${at}`)])).toThrow(/limit of 100,000 labels/);
});

test("with thousands of labels, a mean of rows still has the paired t interval", async () => {
  const random = seededRandom(3);
  const truth = list(400, (row) => list(10, (at) => `l${10 * row + at}`));
  const rights = [0.8, 0.6].map((share) => truth.map(() => Number(random() < share)));
  const sides = rights.map((isRight) =>
    truth.map((label, id) => ({ id, label, prediction: label.slice(1 - isRight[id]) })),
  );
  const { delta, interval } = (await compare(sides, { task: "multilabel" })).metrics.subset_accuracy;
  const squares = truth.reduce((sum, _, row) => sum + (rights[1][row] - rights[0][row] - delta) ** 2, 0);
  expect(interval[1] - delta).toBeCloseTo(1.965927 * Math.sqrt(squares / 399 / 400), 6);
});
