import { compare, withoutBase } from "@predgate/core";
import { expect, test } from "vitest";
import { columnsOf, findingOf, flipping, pick, range, side, statuses } from "./sides.js";

const [base, head] = columnsOf(flipping(7));
const run = (a, b, entry, options) =>
  compare(side(a), side(b), { ...options, accept: entry && [{ ...entry, reason: "Meant" }] });
const { acceptance } = await run(base, head);

test("the digest of stored entries never changes", async () => {
  expect(acceptance).toEqual({ evaluation: "default", digest: "v1-08281dc7ecd2", worst: { f1: 0.843, recall: 0.73 } });
  const rich = {
    ids: ["a", "é"],
    truth: ["x", "y"],
    predicted: ["x", "y"],
    scores: [0.25, 0.7],
    weights: [0.5, 2],
    counts: [3, 1],
  };
  expect((await run(rich, { ...rich, predicted: ["x", "x"] }, null, { positive: "y" })).acceptance.digest).toBe(
    "v1-a09960143cf5",
  );
});

test("the printed entry is accepted, also after a retraining that is no worse and in another row order", async () => {
  for (const after of [head, columnsOf(flipping(9, 3))[1], pick(head, range(200).reverse())]) {
    const evaluation = await run(pick(base, range(200).reverse()), after, acceptance);
    expect(evaluation).toMatchObject({ acceptance: null, accepted: "Meant" });
    expect(statuses(evaluation)).toMatchObject({ f1: "accepted", recall: "accepted", "test-set": "pass" });
  }
});

test.each([
  ["a worse PR", columnsOf(flipping(8))[1], acceptance],
  ["a gate that it does not list", head, { ...acceptance, worst: { f1: 0 } }],
  ["new unknown labels", { ...head, predicted: head.predicted.with(199, "?") }, acceptance],
])("it does not cover %s", async (_, after, entry) => {
  const evaluation = await run(base, after, entry);
  expect([statuses(evaluation).recall, findingOf(evaluation, "accept-exceeded").severity]).toEqual(["fail", "warning"]);
});

test.each([
  ["the base's predictions move", { ...base, predicted: base.predicted.with(199, 1) }, head, acceptance],
  ["the base gains scores", { ...base, scores: base.predicted }, head, acceptance],
  ["the PR's test set changes", base, pick(head, range(199)), acceptance],
  ["it is for another evaluation", base, head, { ...acceptance, evaluation: "other" }],
])("it does nothing once %s", async (_, before, after, entry) => {
  expect(await run(before, after, entry)).toEqual(await run(before, after));
});

test("a changed test set and an undefined metric can be accepted", async () => {
  const after = pick(base, range(100, 100));
  const failed = await run(base, after);
  expect(failed.acceptance.worst).toEqual({ f1: null, recall: null });
  expect(statuses(await run(base, after, failed.acceptance))).toMatchObject({ f1: "accepted", "test-set": "accepted" });
});

test("a tiny drop is accepted with digits to match", async () => {
  const counted = (misses) => ({ truth: [1, 1, 0], predicted: [1, 0, 0], counts: [3e6 - misses, misses, 1] });
  const { acceptance: entry } = await run(counted(1e6), counted(1e6 + 10));
  expect(entry.worst.recall).toBe(0.6666633);
  expect(statuses(await run(counted(1e6), counted(1e6 + 12), entry)).recall).toBe("fail");
});

test("an entry for many slices stays small, and covers no healthy slice and no deeper drop", async () => {
  const options = { tolerance: 1, gates: [{ metric: "recall", slice: "lang", tolerance: 0 }] };
  const breaking = (count) =>
    columnsOf(
      range(40).flatMap((slice) => [
        [1, 1, 0, count(slice), slice],
        [1, 1, 1, 4 - count(slice), slice],
      ]),
    );
  const thirty = breaking((slice) => Number(slice < 30));
  const { acceptance: entry } = await run(...thirty, null, options);
  expect(Object.entries(entry.worst)).toEqual([[expect.stringMatching(/^recall\[30 gates [0-9a-f]{12}\]$/), 0.75]]);
  expect((await run(...thirty, entry, options)).accepted).toBe("Meant");
  for (const count of [
    (slice) => Number(slice > 0 && slice < 31),
    (slice) => Number(slice < 30) + Number(slice === 0),
  ]) {
    expect((await run(...breaking(count), entry, options)).accepted).toBeNull();
  }
  const listed = { ...entry, worst: Object.fromEntries(range(30).map((slice) => [`recall[lang=${slice}]`, 0.75])) };
  expect((await run(...thirty, listed, options)).accepted).toBe("Meant");
});

test("an entry for a missing base pins the gated metrics, and one that pins nothing does not hold", async () => {
  const missing = { status: "fail", reason: "It is gone.", fingerprint: "gone" };
  const alone = (columns, entry) =>
    withoutBase(missing, side(columns), { accept: entry && [{ ...entry, reason: "Meant" }] });
  const { acceptance: entry } = await alone(base);
  expect(entry.worst).toEqual({ f1: 0.888, recall: 0.8 });
  const reasons = await Promise.all([alone(base, entry), alone(head, entry), alone(head, { ...entry, worst: {} })]);
  expect(reasons.map(({ accepted }) => accepted)).toEqual(["Meant", null, null]);
});
