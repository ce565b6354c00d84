import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareFiles, evaluateFile } from "@predgate/runner";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/repository.js";

const TRUTH = ["1,-1", "-1,1", "0,0", "1,1"];
const SCORES = ["0.9,0.9", "0.95,0.8", "0.6,0.1", "0.7,0.3"];
const lists = (truth) =>
  truth.map((cells, id) => `{"id": ${id}, "label": [${cells}], "prediction": [${SCORES[id]}]}\n`).join("");

async function run(files, settings) {
  const directory = tempFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  const options = { directory, overrides: { task: "multilabel", ...(files.truth && { truth: "truth" }), ...settings } };
  return files.base ? compareFiles("base", "head", options) : evaluateFile("head", options);
}

test.each([
  ["vectors", { head: lists(TRUTH) }],
  ["a column for each label", { head: `a,b\n${SCORES.join("\n")}\n`, truth: `a,b\n${TRUTH.join("\n")}\n` }],
])("in %s, a marked cell counts in no metric, and is an error until it is named", async (_, files) => {
  const [{ metrics }] = (await run(files, { "ignore-label": "-1" })).evaluations;
  // Of the six judged cells, one is a false positive and one a false negative.
  const { precision, recall, hamming_loss, roc_auc } = metrics;
  expect([precision, recall, hamming_loss, roc_auc].map(({ head }) => head)).toEqual([0.75, 0.75, 2 / 6, 1]);
  expect((await run(files)).errors[0].message).toContain("`ignore-label`");
});

test("marking a cell that the model gets wrong changes the test set", async () => {
  const files = { base: lists(TRUTH), head: lists(TRUTH.with(2, "-1,0")) };
  const [{ gates }] = (await run(files, { "ignore-label": "-1" })).evaluations;
  expect(gates.find(({ name }) => name === "test-set").status).toBe("fail");
});

test("a marker of the team's own is not taken for a label, unless the lists can be sets", async () => {
  const marked = { head: lists(TRUTH.map((cells) => cells.replace("-1", "255"))) };
  expect((await run(marked)).errors[0].message).toContain("`ignore-label`");
  expect((await run(marked, { "ignore-label": "255" })).evaluations[0].metrics.recall.head).toBe(0.75);
  const sets = ["0,1", "1,2", "0,2"].map((cells) => `{"label": [${cells}], "prediction": [${cells}]}\n`);
  expect((await run({ head: sets.join("") })).errors).toEqual([]);
});
