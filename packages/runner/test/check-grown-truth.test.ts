// Where a row that the predictions lack is a miss, a file that is kept as the bar must grow with the truth.
import { describe, expect, test } from "vitest";
import { config, findingOf, hasTick, project } from "./stories.js";

const each = (length, make) => Array.from({ length }, (_, row) => make(row));
const lines = (length, make) => `${each(length, make).join("\n")}\n`;
const box = (row) => ({ image_id: row, category_id: 1, bbox: [0, 0, 10, 10] });

const TASKS = {
  retrieval: {
    truth: (rows) => lines(rows, (row) => `q${row} 0 d${row} 1`),
    output: (rows) => lines(rows, (row) => `q${row} Q0 d${row} 1 0.5 run`),
  },
  "transcripts, task-options: { layout: kaldi }": {
    truth: (rows) => lines(rows, (row) => `u${row} lock the door`),
    output: (rows) => lines(rows, (row) => `u${row} lock the door`),
  },
  detection: {
    truth: (rows) => JSON.stringify({ images: each(rows, (id) => ({ id })), annotations: each(rows, box) }),
    output: (rows) => JSON.stringify(each(rows, (row) => ({ ...box(row), score: 0.9 }))),
  },
};

describe.each(Object.entries(TASKS))("%s", (task, { truth, output }) => {
  test.each(["baseline", "reference"])("a PR that adds rows is told to update the %s file", async (key) => {
    const settings = config(`task: ${task}, truth: truth, ${key}: old`, "model", "new");
    const { propose } = project({ "predgate.yml": settings, truth: truth(10), new: output(10), old: output(10) });
    const grown = { truth: truth(12), new: output(12) };
    const stale = await propose(grown);
    expect(findingOf(stale, "breaks-later-prs").message).toMatch(/2 new rows/);
    expect(hasTick(stale)).toBe(false);
    expect(findingOf(await propose({ ...grown, old: output(12) }), "breaks-later-prs")).toBeUndefined();
  });
});

test("a git ref keeps its own truth, and so its bar", async () => {
  const { truth, output } = TASKS.detection;
  const settings = config("task: detection, truth: truth, reference: v1", "model", "new");
  const { repository, propose } = project({ "predgate.yml": settings, truth: truth(10), new: output(7) });
  repository.git("tag", "v1");
  expect(hasTick(await propose({ truth: truth(12), new: output(12) }))).toBe(true);
});
