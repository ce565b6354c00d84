import { measureTask } from "@predgate/core";
import { evaluateFile } from "@predgate/runner";
import { expect, test } from "vitest";
import { TestRepository } from "../../../test/support/repository.js";

// Its scorer is a class, so that the members lie on a prototype and need their `this`.
const PLUGIN = `
class Judged {
  constructor(rows) { this.rows = rows; }
  leavesOut(row) { return this.rows.cell("label", row) === "unjudged"; }
  score(row, tally) {
    const hit = Number(this.rows.cell("label", row) === this.rows.cell("prediction", row));
    tally.add("hits", hit);
    return 1 - hit;
  }
}
export default { name: "judged", tasks: [{
  id: "judged",
  roles: { label: { of: "test-set", shape: "text" }, prediction: { of: "model", shape: "text" } },
  setUp: () => ({
    sums: ["hits"],
    metrics: [{ id: "hits", title: "Hits", better: "higher", fromTotals: ({ sums, rows }) => sums.hits / rows },
      { id: "seen", title: "Seen", better: "higher", fromRows: (_, picked) => ({ value: () => picked.length }) }],
    scorer: (rows) => new Judged(rows),
  }),
}] };`;

test("a row that a plugin leaves out is not counted, from a file as from arrays", async () => {
  const folder = new TestRepository();
  folder.write({ "judged.mjs": PLUGIN, "p.csv": "id,label,prediction\n1,a,a\n2,unjudged,a\n" });
  const overrides = { plugins: "./judged.mjs", task: "judged" };
  const [fromFile] = (await evaluateFile("p.csv", { directory: folder.root, overrides })).evaluations;
  expect([fromFile.rows, fromFile.metrics.hits.head, fromFile.metrics.seen.head]).toEqual([1, 1, 1]);

  const [task] = (await import(`${folder.root}/judged.mjs`)).default.tasks;
  expect(measureTask(task, { label: ["a", "unjudged"], prediction: ["a", "a"] }).metrics).toEqual({ hits: 1, seen: 1 });
});

test("a metric keeps the methods of its class", async () => {
  const plugin = `
    class Misses {
      id = "misses"; title = "Misses"; better = "lower"; input = "labels"; cost = 2;
      perRow({ truth, predicted }) { return Float64Array.from(truth, (label, row) => this.cost * (label !== predicted[row])); }
    }
    export default { name: "misses", metrics: [new Misses()] };`;
  const folder = new TestRepository();
  folder.write({ "misses.mjs": plugin, "p.csv": "label,prediction\n1,1\n1,0\n0,0\n0,0\n" });
  const { evaluations } = await evaluateFile("p.csv", {
    directory: folder.root,
    overrides: { plugins: "./misses.mjs" },
  });
  expect(evaluations[0].metrics.misses.head).toBe(0.5);
});
