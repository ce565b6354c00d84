import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareFiles, evaluateFile } from "@predgate/runner";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/repository.js";

async function compare(base, head, settings = {}) {
  const directory = tempFolder();
  for (const [name, rows] of Object.entries({ base, head })) {
    const lines = rows.map(([answers, prediction], row) => JSON.stringify({ id: `q${row}`, answers, prediction }));
    writeFileSync(join(directory, `${name}.jsonl`), lines.join("\n"));
  }
  const overrides = { task: "answers", ...settings };
  return (await compareFiles("base.jsonl", "head.jsonl", { directory, overrides })).evaluations[0];
}

const statusOf = ({ gates }, name) => gates.find((gate) => gate.name === name).status;
const explanation = ({ findings }) => findings.find(({ code }) => code === "answers-worse");

test("a drop fails both gates, and the finding counts the ways", async () => {
  const answers = ["New York City", "York", "", "`@all`\n# Hi", "I cannot say", "I cannot say.", "i cannot say"];
  const evaluation = await compare(
    answers.map(() => [["New York"], "new york"]),
    answers.map((answer) => [["New York"], answer]),
  );
  expect([statusOf(evaluation, "f1"), statusOf(evaluation, "exact_match")]).toEqual(["fail", "fail"]);
  const { data, message } = explanation(evaluation);
  expect(data.kinds).toEqual({ different: 4, empty: 1, shorter: 1, wordier: 1 });
  expect(message).toContain("3 of them now say `I cannot say`");
  expect(evaluation.changedRows[0]).toMatchObject({
    id: "q0",
    truth: "New York",
    base: "new york",
    head: "New York City",
  });
});

test("the same references in another order or form are the same truth, and a new one is not", async () => {
  const withReferences = (...references) => references.map((each) => [each, "x"]);
  const base = withReferences(["x", "y"], ["x"]);
  expect(statusOf(await compare(base, withReferences(["y", "x", "y"], "x")), "test-set")).toBe("pass");
  expect(statusOf(await compare(base, withReferences(["x", "y", "z"], "x")), "test-set")).toBe("fail");
});

test("a missing answer is wrong even where the empty answer is right", async () => {
  const evaluation = await compare([[[], ""]], [[[], null]], { "missing-prediction": "wrong" });
  expect(evaluation.metrics.f1).toMatchObject({ base: 1, head: 0 });
  expect(evaluation.changedRows).toMatchObject([{ truth: "(no answer)", base: "(empty)", head: "(missing)" }]);
});

test("a column of empty references withholds the tick from a model that says nothing", async () => {
  const { findings } = await compare([["", "Paris"]], [["", ""]]);
  expect(findings.find(({ code }) => code === "no-references").doubt).toBeDefined();
});

/** Rows of questions with an answer and with none, of which so many are answered rightly. */
const mixed = ([answered, ofAnswerable], [abstained, ofUnanswerable]) => [
  ...Array.from({ length: ofAnswerable }, (_, row) => [["Paris"], row < answered ? "Paris" : ""]),
  ...Array.from({ length: ofUnanswerable }, (_, row) => [[], row < abstained ? "" : "Lyon"]),
];
const clearDrops = ({ findings }) =>
  findings.filter(({ doubt }) => doubt).flatMap(({ data }) => data.drops.map(({ name }) => name));

test.each([
  ["stops abstaining", mixed([200, 200], [0, 40]), "no_answer_f1", 0],
  ["abstains too often", mixed([130, 200], [40, 40]), "has_answer_f1", 0.65],
])("a model that %s loses the tick, though its F1 is no worse", async (_, head, metric, value) => {
  const evaluation = await compare(mixed([150, 200], [20, 40]), head);
  expect(statusOf(evaluation, "f1")).toBe("pass");
  expect(evaluation.metrics[metric].head).toBeCloseTo(value, 12);
  expect(clearDrops(evaluation)).toEqual([metric]);
});

test.each([1, 2, 3, 10])("one slip among %i questions with no answer keeps the tick", async (count) => {
  const evaluation = await compare(mixed([150, 200], [count, count]), mixed([155, 200], [count - 1, count]));
  expect(clearDrops(evaluation)).toEqual([]);
});

test.each([
  ["-2.5", "25", "fail"],
  ["C++", "C#", "fail"],
  ["0.5", "05", "fail"],
  ["3-1", "31", "fail"],
  ["-2.5", "**-2.5**.", undefined],
  ["$1,000", "1000", undefined],
  ["well-known", "wellknown", undefined],
])("where %s becomes %s, gate `reading` is %s until `normalise` is set", async (right, given, status) => {
  const sides = [[[right, right]], [[right, given]]];
  const readingOf = ({ gates }) => gates.find(({ name }) => name === "reading")?.status;
  expect(readingOf(await compare(...sides))).toBe(status);
  expect(readingOf(await compare(...sides, { "task-options": { normalise: "squad" } }))).toBeUndefined();
  if (status) expect(statusOf(await compare(...sides, { "task-options": { normalise: "strict" } }), "f1")).toBe("fail");
});

test("SQuAD's own files are read, and a question with no answer is a missing prediction", async () => {
  const qas = [
    { id: "a", question: "Where?", answers: [{ text: "the mill", answer_start: 0 }] },
    { id: "b", question: "Why?", answers: [], plausible_answers: [{ text: "rain" }], is_impossible: true },
  ];
  const directory = tempFolder();
  writeFileSync(
    join(directory, "dev.json"),
    JSON.stringify({ version: "v2.0", data: [{ title: "T", paragraphs: [{ qas }] }] }),
  );
  const evaluate = (predictions) => {
    writeFileSync(join(directory, "p.json"), JSON.stringify(predictions, null, 1));
    return evaluateFile("p.json", { directory, overrides: { task: "answers", truth: "dev.json" } });
  };
  const exactMatch = async (predictions) => (await evaluate(predictions)).evaluations[0].metrics.exact_match.head;
  expect(await exactMatch({ b: "rain", a: "Mill" })).toBe(0.5);
  expect(
    await exactMatch([
      { id: "a", prediction_text: "mill" },
      { id: "b", prediction_text: "" },
    ]),
  ).toBe(1);
  expect((await evaluate({ a: "mill" })).errors[0].message).toContain("missing-prediction");
});
