// With `metadata`, a plain-text layout gives the figures of a table that has the same columns.
import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { TestRepository } from "./support/repository.js";
import { csvLines, jsonLines } from "./support/task-rows.js";

const ROWS = Array.from({ length: 40 }, (_, row) => row);
const lines = (make) => ROWS.map((row) => `${make(row)}\n`).join("");
const about = (row) => ({ speaker: `s${row >> 1}`, accent: "ab"[row % 2], w: 1 + (row % 3) });
const said = (isWrong) => (isWrong ? "a dog sat on the mat" : "the cat sat on the mat");
const CELLS = {
  transcripts: (isWrong) => ({ reference: said(false), hypothesis: said(isWrong) }),
  translations: (isWrong) => ({ reference: said(false), hypothesis: said(isWrong) }),
  spans: (isWrong) => ({ label: ["B-PER"], prediction: [isWrong ? "O" : "B-PER"] }),
  retrieval: (isWrong) => ({ relevant: ["d"], retrieved: [isWrong ? "x" : "d"] }),
};

async function measure(save, settings, files = {}) {
  const folder = new TestRepository();
  const rules = { slice: "accent", "group-column": "speaker", "weight-column": "w", ...settings };
  const [base, pr] = [7, 3].map((step) => save((row) => row % step === 0));
  folder.write({ base, pr, "c.yml": stringify(rules), ...files });
  const { errors, evaluations } = await compareFiles("base", "pr", { directory: folder.root, config: "c.yml" });
  expect(errors).toEqual([]);
  const { metrics, slices } = evaluations[0];
  return JSON.stringify({ metrics, slices }, (_, value) => (typeof value === "number" ? value.toFixed(9) : value));
}

const kaldi = (row, isWrong) => `utt${row} ${said(isWrong)}`;

test.each([
  ["transcripts", "lines", (_, isWrong) => said(isWrong), null],
  ["transcripts", "kaldi", kaldi, (row) => `utt${row}`],
  ["translations", "kaldi", kaldi, (row) => `clips/utt${row}.wav`],
  ["transcripts", "trn", (row, isWrong) => `${said(isWrong)} (UTT${row})`, (row) => `utt${row}`],
  ["spans", "CoNLL", (_, isWrong) => `Ann B-PER ${isWrong ? "O" : "B-PER"}\n`, null],
  ["retrieval", "TREC", (row, isWrong) => `${row} Q0 ${isWrong ? "x" : "d"} 1 1 tag`, (row) => `${row}.0`],
])("%s in %s", async (task, layout, line, idOf) => {
  const table = (isWrong) => jsonLines(ROWS.map((id) => ({ id, ...about(id), ...CELLS[task](isWrong(id)) })));
  const described = idOf ? ROWS.toReversed().map((row) => ({ ...about(row), row_id: idOf(row) })) : ROWS.map(about);
  const truth = lines((row) => (task === "retrieval" ? `${row} 0 d 1` : line(row, false)));
  const settings = {
    task,
    metadata: "m.csv",
    ...(task !== "spans" && { truth: "truth" }),
    ...(task.startsWith("trans") && { "task-options": { layout } }),
  };
  const plain = (isWrong) => lines((row) => line(row, isWrong(row)));
  expect(await measure(plain, settings, { truth, "m.csv": csvLines(described) })).toBe(await measure(table, { task }));
});
