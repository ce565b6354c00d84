// Sequences of merged PRs. For a longer hunt, set QUARTER_RUNS and PROPERTY_SEED.
import { isDeepStrictEqual } from "node:util";
import { acceptFiles } from "@predgate/report";
import { check } from "@predgate/runner";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createRepository } from "../../../test/support/repository.js";
import { FIRST_MISSES, PULL_REQUESTS, startQuarter, writeQuarter } from "./quarter.js";
import { hasTick } from "./stories.js";

const numRuns = Number(process.env.QUARTER_RUNS ?? 4);

const setUps = fc
  .record({
    reference: fc.constantFrom("tag", "file", "none"),
    baseline: fc.constantFrom("none", "none", "tracked", "fetched"),
    tolerance: fc.constantFrom(0.05, 0.05, 0),
    several: fc.boolean(),
  })
  .filter(({ reference, baseline }) => reference !== "tag" || baseline !== "fetched");
const steps = fc.array(
  fc.record({
    kind: fc.constantFrom(...Object.keys(PULL_REQUESTS)),
    ifRed: fc.constantFrom("accept", "accept", "merge anyway", "close"),
  }),
  { minLength: 7, maxLength: 7 },
);

/** Chance seldom gives a long drift, with an accepted drop or with one that was merged while red. */
const DRIFTS = ["accept", "merge anyway"].map((ifRed) => [
  { reference: "tag", baseline: "none", tolerance: 0.05, several: false },
  ["a large drop", "a small drop", "a small drop"].map((kind) => ({ kind, ifRed })),
]);

const modelOf = ({ evaluations }) => evaluations.find(({ name }) => name === "model");
const isTold = ({ findings }) => findings.some(({ code }) => ["breaks-later-prs", "reference-expired"].includes(code));
const guards = ({ gates }) => gates.filter(({ metric }) => metric !== null).map(({ name }) => name);

/** A pass with no new entry: the PR is within the tolerance of its base and of the reference, or of what was accepted. */
function expectEarned(evaluation, main, { model, tolerance, baseline }, accepted) {
  const slack = tolerance > 0 ? 1 : 0;
  const ofBase = (baseline === "tracked" ? main.pinned : main.model).misses;
  if (evaluation.accepted !== null) {
    const fits = {
      tracked: (entry) => model.misses <= entry.misses,
      fetched: (entry) => model.misses === entry.misses,
    };
    expect(accepted.some(fits[baseline] ?? (() => false)), "an entry excuses only what it accepted").toBe(true);
    return;
  }
  expect(model.misses, "a drop past the tolerance fails").toBeLessThanOrEqual(ofBase + slack);
  if (!guards(evaluation).includes("recall@reference")) return;
  const bar = accepted.findLast(({ againstReference }) => againstReference)?.misses ?? FIRST_MISSES;
  expect(model.misses, "drift is bounded").toBeLessThanOrEqual(Math.max(ofBase, bar + slack, FIRST_MISSES + slack));
}

async function runQuarter(setUp, prs) {
  let main = startQuarter(setUp);
  const repository = createRepository(writeQuarter(main));
  repository.git("tag", "v1");
  const run = () => check({ directory: repository.root, base: "main" });
  const accepted = [];
  let expected = [];

  for (const [notes, { kind, ifRed }] of [...prs, { kind: "docs" }].entries()) {
    const state = PULL_REQUESTS[kind]({ ...main, notes: notes + 1 });
    repository.git("switch", "--quiet", "--force-create", "pr", "main");
    repository.commit(writeQuarter(state, main));
    const result = await run();
    const evaluation = modelOf(result);

    const raisesBaseline = setUp.baseline === "tracked" && !isDeepStrictEqual(state.pinned, main.pinned);
    const touches = raisesBaseline || !isDeepStrictEqual(state.model, main.model);
    expect(evaluation?.untouched === true, "only a model that is left alone is untouched").toBe(!touches);
    if (!touches && (!setUp.several || kind !== "the other model")) expect(hasTick(result), "main is quiet").toBe(true);
    if (touches && evaluation?.mode === "compared") {
      const gone = expected.filter((name) => !guards(evaluation).includes(name));
      expect(isTold(evaluation) && kind === "rolling rows" ? [] : gone, "no gate vanishes unsaid").toEqual([]);
      if (!evaluation.acceptance) expectEarned(evaluation, main, state, accepted);
    }

    if (result.verdict !== "pass" && ifRed === "close") continue;
    if (result.verdict === "fail" && ifRed === "accept") {
      repository.commit(Object.fromEntries(acceptFiles(result, "Meant").map(({ path, text }) => [path, text])));
      expect((await run()).verdict, "the entry holds").toBe("pass");
      const worst = evaluation?.acceptance?.worst;
      if (worst) accepted.push({ misses: state.model.misses, againstReference: "recall@reference" in worst });
    }
    // A PR that could not be checked has been told too.
    if (touches) expected = !evaluation || isTold(evaluation) ? [] : guards(evaluation);
    repository.git("branch", "--force", "main", "pr");
    main = state;
  }
}

test(
  "over a quarter main stays quiet, no gate vanishes unsaid, drift is bounded, and an entry excuses only what it accepted",
  () =>
    fc.assert(fc.asyncProperty(fc.noBias(setUps), fc.noBias(steps), runQuarter), {
      numRuns,
      examples: DRIFTS,
      seed: Number(process.env.PROPERTY_SEED ?? 1),
      endOnFailure: true,
    }),
  120_000 + numRuns * 30_000,
);
