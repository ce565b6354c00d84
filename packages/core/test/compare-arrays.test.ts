import { expect, test } from "vitest";
import wordErrorRate from "../../../examples/word-error-rate.js";
import { compareArrays } from "../src/index.js";

const failed = ({ gates }) => gates.filter(({ status }) => status === "fail").map(({ name }) => name);
const truth = ["spam", "spam", "ham", "ham"];
const LABELS = { truth, base: truth, head: ["spam", "ham", "ham", "ham"] };
const SPEECH = { task: "transcription", plugins: [wordErrorRate] };
const TEXTS = { truth: ["a b", "c d"], base: ["a b", "c d"], head: ["a b", "c x"] };

test("labels are compared under the rules, and rows go by their ids", async () => {
  const evaluation = await compareArrays({ ...LABELS, ids: [10, 11, 12, 13] }, { positive: "spam" });
  expect(failed(evaluation)).toEqual(expect.arrayContaining(["f1", "recall"]));
  expect([evaluation.metrics.recall.head, evaluation.changedRows[0].id]).toEqual([0.5, "11"]);
  expect(failed(await compareArrays(LABELS, { positive: "spam", tolerance: 0.5 }))).toEqual([]);
});

test("with a threshold the values are probabilities", async () => {
  const arrays = { truth: [1, 1, 0], base: [0.9, 0.4, 0.1], head: new Float64Array([0.9, 0.2, 0.1]) };
  expect((await compareArrays(arrays, { threshold: 0.3 })).metrics.recall).toMatchObject({ base: 1, head: 0.5 });
});

test("a regression is measured by its plugin's metrics", async () => {
  const perRow = ({ truth, predicted }) => truth.map((value, row) => Math.abs(value - predicted[row]));
  const metrics = [{ id: "error", title: "Error", input: "values", better: "lower", gated: true, perRow }];
  const options = { task: "regression", plugins: [{ name: "errors", metrics }] };
  const evaluation = await compareArrays({ truth: [1, 2], base: [1, 2.5], head: [2, 3] }, options);
  expect([evaluation.metrics.error.delta, failed(evaluation)]).toEqual([0.75, ["error"]]);
});

test("a plugin's task takes weights and slices", async () => {
  const arrays = { ...TEXTS, weights: [3, 1], slices: { room: ["hall", "attic"] } };
  const evaluation = await compareArrays(arrays, {
    ...SPEECH,
    tolerance: 0.2,
    gates: [{ metric: "wer", slice: "room" }],
  });
  expect([evaluation.metrics.wer.head, failed(evaluation)]).toEqual([1 / 8, ["wer[room=attic]"]]);
});

test("the entry that a failure offers accepts it", async () => {
  const { acceptance } = await compareArrays(TEXTS, SPEECH);
  expect(failed(await compareArrays(TEXTS, { ...SPEECH, accept: [{ ...acceptance, reason: "Smaller" }] }))).toEqual([]);
});

test.each([
  ["a short list", { ...LABELS, head: ["spam"] }, {}, /`head` has 1/],
  ["a list that is left out", { ...LABELS, truth: undefined }, {}, /`truth` is not an array/],
  ["an object for a list", { ...LABELS, base: { scores: [1] } }, {}, /`base` is not an array/],
  ["a text for a list", { ...LABELS, head: "spam" }, {}, /`head` is not an array/],
  ["a repeated id", { ...LABELS, ids: ["a", "b", "a", "c"] }, {}, /`a` at index 2/],
  ["fractions for labels", { truth: [1, 0], base: [1, 0], head: [0.9, 0.1] }, {}, /`threshold`/],
  ["a score that is no probability", { truth: [1, 0], base: [1, 0], head: [3, 0] }, { threshold: 0.5 }, /index 0/],
  ["a missing output", { ...TEXTS, head: ["a", null] }, SPEECH, /`head`.*index 1/],
  ["a task with no plugin", TEXTS, { task: "transcription" }, /`plugins`/],
  ["an unknown option of the task", TEXTS, { ...SPEECH, taskOptions: { fast: true } }, /`fast`/],
  ["a slip in an option", LABELS, { gate: [] }, /`gate`/],
  ["a slip in a list", { ...LABELS, weight: [] }, {}, /`weight`/],
  ["no rows", { truth: [], base: [], head: [] }, {}, /no rows/],
])("%s is refused", async (_, arrays, options, words) => {
  await expect(compareArrays(arrays, options)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(words),
  });
});
