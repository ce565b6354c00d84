import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { TestRepository } from "./support/repository.js";
import { csvLines } from "./support/task-rows.js";

/** `forecast` gives the middle and the half width, from a row's usual error. One row in twelve is in the south. */
function save(forecast) {
  const rows = Array.from({ length: 600 }, (_, id) => {
    const region = id % 12 === 0 ? "south" : "abc"[id % 3];
    const [middle, half] = forecast(8 * Math.sin(1.7 * id), region);
    return { id, region, actual: 15 * Math.sin(id), q10: middle - half, q50: middle, q90: middle + half };
  });
  return csvLines(rows);
}

test.each([
  ["is shifted", (error) => [error + 15, 16], "fail"],
  ["keeps its median, and gets far too narrow", (error) => [error, 1], "fail"],
  ["improves like the rest", () => [0, 16], "pass"],
])("where the pinball loss improves overall, and one slice's forecast %s", async (_, inSouth, status) => {
  const folder = new TestRepository();
  folder.write({
    base: save((error) => [error, 16]),
    pr: save((error, region) => (region === "south" ? inSouth(error) : [0, 16])),
    "c.yml": "task: quantiles\nslice: region",
  });
  const [{ gates }] = (await compareFiles("base", "pr", { directory: folder.root, config: "c.yml" })).evaluations;
  expect(gates.find(({ name }) => name === "pinball").status).toBe("pass");
  const damage = gates.find(({ name }) => name === "damage");
  expect([damage.status, damage.slice]).toEqual([status, status === "fail" ? "region=south" : undefined]);
});
