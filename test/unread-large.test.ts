// Past a megabyte, a look at the other side's first rows decides which columns are hashed apart. No result may depend on it.
import { join } from "node:path";
import { openPredictions } from "@predgate/readers/internal";
import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { TestRepository } from "./support/repository.js";

const ROWS = 1200;
const NOTE = "x".repeat(1000);

function table(change = () => ({}), arrange = (lines) => lines) {
  const lines = Array.from({ length: ROWS }, (_, row) =>
    Object.values({ id: row, age: row % 50, city: `c${row % 7}`, note: NOTE + row, label: row % 2, ...change(row) }),
  );
  const rows = arrange(lines.map((cells) => `${cells},${cells[0] % 3 === 0 ? 0 : cells[4]}\n`));
  return `id,age,city,note,label,prediction\n${rows.join("")}`;
}

function write(head) {
  const folder = new TestRepository();
  folder.write({ base: table(), pr: head });
  return folder.root;
}

const older = (row) => ({ age: 100 + row });
const movesLast = (row) => (row === ROWS - 1 ? { city: "new" } : {});

test.each([
  ["in every row", table(older), { age: ROWS }],
  ["only in the last row", table(movesLast), { city: 1 }],
  [
    "early in one column and late in another",
    table((row) => ({ ...older(row), ...movesLast(row) })),
    { age: ROWS, city: 1 },
  ],
  ["in rows of another order", table(older, (lines) => lines.reverse()), { age: ROWS }],
  ["of spelling alone", table((row) => ({ age: `${row % 50}.0` })), {}],
])("a change %s is counted exactly", async (_, head, expected) => {
  const { evaluations } = await compareFiles("base", "pr", { directory: write(head) });
  const named = evaluations[0].findings.find(({ code }) => code === "unread-change")?.data.columns ?? [];
  expect(Object.fromEntries(named.map(({ column, rows }) => [column, rows]))).toEqual(expected);
});

test("a column that changes from the first rows leaves the joint hash equal, so no file is read twice", async () => {
  const root = write(table(older));
  const joint = async (own, other) => {
    const { more } = await openPredictions(join(root, own), { otherSide: { path: join(root, other), name: other } });
    return [...more.hashed.joint.hashes];
  };
  expect(await joint("base", "pr")).toEqual(await joint("pr", "base"));
});
