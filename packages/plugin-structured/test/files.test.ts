import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/repository.js";

/** Each side is a list of `[expected, output]`, or the text of a CSV. */
async function compare(task, base, head, settings = {}) {
  const directory = tempFolder();
  const names = Object.entries({ base, head }).map(([side, rows]) => {
    const toLine = ([expected, output], row) => JSON.stringify({ id: `r${row}`, expected, output });
    const name = typeof rows === "string" ? `${side}.csv` : `${side}.jsonl`;
    writeFileSync(join(directory, name), typeof rows === "string" ? rows : rows.map(toLine).join("\n"));
    return name;
  });
  const { evaluations, errors } = await compareFiles(...names, { directory, overrides: { task, ...settings } });
  return { ...evaluations[0], error: errors[0] };
}

const finding = ({ findings }, code) => findings.find((each) => each.code === code);
const statusOf = ({ gates }, name) => gates.find((gate) => gate.name === name).status;
const marked = (row, column) => row.marks[column].map(([start, end]) => row[column].slice(start, end));
const call = (name, given) => ({ name, arguments: given });

test("a drop names the fields and their faults, and a row shows only what changed, the broken first", async () => {
  const truth = { total: 9, paid: true, vendor: { name: "The Old Mill" }, tags: ["a", "b"], same: 1 };
  const base = { ...truth, paid: false, same: 2 };
  const head = { ...truth, vendor: { name: "The New Mill" }, tags: ["a"], note: "x", same: 2 };
  const evaluation = await compare("fields", [[truth, base]], [[truth, head]]);
  expect([statusOf(evaluation, "f1"), statusOf(evaluation, "recall")]).toEqual(["fail", "fail"]);
  expect(finding(evaluation, "fields-worse").data.classes).toMatchObject([
    { label: "note", faults: [{ kind: "spurious", more: 1 }] },
    { label: "tags[]", faults: [{ kind: "missing", more: 1 }] },
    { label: "vendor.name", faults: [{ kind: "wrong", more: 1 }] },
  ]);
  const [row] = evaluation.changedRows;
  expect(row).toMatchObject({
    truth: "note: (none); tags[]: b; vendor.name: The Old Mill; paid: true",
    base: "note: (none); tags[]: b; vendor.name: The Old Mill; paid: false",
    head: "note: x; tags[]: (none); vendor.name: The New Mill; paid: true",
  });
  expect(marked(row, "head")).toEqual(["x", "(none)", "New", "true"]);
});

test("a truth that is saved again with equal values is the same test set, and an edited one is not", async () => {
  const base = [[{ n: 12.5, items: [{ a: 1 }, { a: "x y" }], none: null }, { n: 12.5 }]];
  const again = (n) =>
    `id,expected,output\nr0,"{""items"": [{""a"": ""x  y""}, {""a"": 1.0}], ""n"": ${n}}","{""n"": 12.5}"\n`;
  const same = await compare("fields", base, again('""12.50""'));
  expect([statusOf(same, "test-set"), same.unchanged]).toEqual(["pass", true]);
  expect(statusOf(await compare("fields", base, again("12.5000000000000001")), "test-set")).toBe("fail");
});

test("a null record is a missing prediction, which is never an exact match", async () => {
  const sides = [
    [
      [{}, {}],
      [{ a: 1 }, { a: 1 }],
    ],
    [
      [{}, null],
      [{ a: 1 }, { a: 1 }],
    ],
  ];
  expect((await compare("fields", ...sides)).error).toMatchObject({ file: "head.jsonl", line: 1 });
  const { metrics } = await compare("fields", ...sides, { "missing-prediction": "wrong" });
  expect([metrics.exact_match.head, metrics.invalid_rate.head]).toEqual([0.5, 0.5]);
});

test("more predictions that do not parse are counted, and shown as they were written", async () => {
  const right = [{ a: 1 }, { a: 1 }];
  const evaluation = await compare("fields", [right, right], [right, [{ a: 1 }, "{'a':\n1}"]]);
  expect(finding(evaluation, "invalid-predictions").data).toEqual({ base: 0, head: 1 });
  expect(evaluation.changedRows[0].head).toBe("(invalid) {'a': 1}");
});

test.each([
  ["fields", { a: 1 }, "{'a': 1}"],
  ["tool-calls", call("f", {}), { type: "message", content: [call("f", {})] }],
])("%s that are never read get no tick, though both sides score 0", async (task, truth, output) => {
  const evaluation = await compare(task, [[truth, output]], [[truth, output]]);
  expect(finding(evaluation, "nothing-predicted").doubt).toBeDefined();
});

test("wrong tools, wrong arguments, missed calls and needless calls are told apart", async () => {
  const [ely, rye] = [call("find", { town: "Ely", day: 1 }), call("find", { town: "Rye", day: 2 })];
  const truths = [[ely, rye], [call("book", {})], [call("pay", {})], null];
  const outputs = [
    [call("find", { town: "Wye", day: 1 }), call("find", { town: "Ash", day: 2 })],
    [call("ping", {})],
    null,
    [call("wave", {})],
  ];
  const sides = [truths, outputs].map((given) => truths.map((truth, row) => [truth, given[row]]));
  const evaluation = await compare("tool-calls", ...sides);
  expect(finding(evaluation, "calls-worse").data.classes).toEqual([
    { label: "find", faults: [{ kind: "wrong-arguments", more: 2, parts: ["town"] }] },
    { label: "book", faults: [{ kind: "wrong-tool", more: 1, parts: ["ping"] }] },
    { label: "pay", faults: [{ kind: "missed", more: 1, parts: [] }] },
    { label: "wave", faults: [{ kind: "needless", more: 1, parts: [] }] },
  ]);
  expect(
    marked(
      evaluation.changedRows.find(({ id }) => id === "r0"),
      "head",
    ),
  ).toEqual(["Wye", "Ash"]);
});

test("an empty cell of a CSV calls no tool, even where the whole row is empty", async () => {
  const csv = 'expected,output\n"{""name"": ""f""}","{""name"": ""f""}"\n,\n,"{""name"": ""f""}"\n';
  const { rows, metrics } = await compare("tool-calls", csv, csv);
  expect([rows, metrics.precision.head, metrics.invalid_rate.head]).toEqual([3, 0.5, 0]);
});
