// The tasks that `task-invariants.test.ts` cannot draw from one kind of cell.
import { seededRandom } from "@predgate/core";
import { compareFiles, evaluateFile } from "@predgate/runner";
import { expect, test } from "vitest";
import { expectRowsToBlame } from "./support/blame.js";
import { TestRepository } from "./support/repository.js";

const random = seededRandom(5);
const near = (centre, spread) => centre + spread * (random() - 0.5);
const places = Array.from({ length: 60 }, () => [0, 1].map(() => near(200, 300)));
const boxAt = (left) => [left, left, left + 60, left + 60];
const asLines = (rows) => rows.map((row, id) => JSON.stringify({ id, ...row })).join("\n");

const TASKS = {
  quantiles: {
    predict: ([label], spread) => {
      const q50 = near(label, spread);
      return { label, q10: q50 - 5 * random(), q50, q90: q50 + 5 * random() };
    },
  },
  detection: {
    truth: asLines(places.map((own) => ({ boxes: own.map(boxAt), labels: ["cat", "dog"] }))),
    predict: (own, spread) => ({
      boxes: own.map((left) => boxAt(near(left, spread))),
      labels: ["cat", "dog"],
      scores: [random(), random()],
    }),
  },
};

test.each(Object.entries(TASKS))(
  "when a gate of %s fails, undoing the worse rows mends it",
  async (task, { truth, predict }) => {
    const folder = new TestRepository();
    async function run([base, pr], config = {}) {
      const settings = { task, ...(truth && { truth: "truth.jsonl" }), ...config };
      const files = { "truth.jsonl": truth ?? "", "a.jsonl": asLines(base), "b.jsonl": asLines(pr ?? base) };
      folder.write({ ...files, "rules.yml": JSON.stringify(settings) });
      const options = { directory: folder.root, config: "rules.yml" };
      const { errors, evaluations } = await (pr
        ? compareFiles("a.jsonl", "b.jsonl", options)
        : evaluateFile("a.jsonl", options));
      expect(errors).toEqual([]);
      return evaluations[0];
    }
    const good = places.map((own) => predict(own, 24));
    await expectRowsToBlame(
      run,
      good,
      good.map((row, id) => (id % 5 === 0 ? predict(places[id], 30) : row)),
    );
  },
);
