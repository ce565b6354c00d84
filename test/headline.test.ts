import { renderMarkdown } from "@predgate/report";
import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { TestRepository } from "./support/repository.js";
import { csvLines } from "./support/task-rows.js";

/** Some positive rows are missed, and the others' scores lie `doubt` from their truth. */
function save(missed, doubt) {
  const score = (id) => (id % 2 && id >= 2 * missed ? 1 - doubt : doubt);
  return csvLines(Array.from({ length: 100 }, (_, id) => ({ id, label: id % 2, score: score(id) })));
}

test.each([
  ["labels break too", 6, "recall", /Recall/],
  ["no label breaks", 2, "brier", /Brier/],
])(
  "where the Brier score fails and %s, the headline and the rows follow one metric",
  async (_, missed, metric, title) => {
    const folder = new TestRepository();
    folder.write({ base: save(2, 0.1), pr: save(missed, 0.3), "c.yml": "gates: [{ metric: brier }]" });
    const result = await compareFiles("base", "pr", { directory: folder.root, config: "c.yml" });
    const [{ gates, rowsFollow }] = result.evaluations;
    expect([gates.find(({ name }) => name === "brier").status, rowsFollow.metric]).toEqual(["fail", metric]);
    expect(renderMarkdown(result).split("\n")[0]).toMatch(title);
  },
);
