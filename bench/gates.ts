// How often intervals cover the true change, and how often each rule fails a PR: `npm run simulate:gates [-- TRIALS]`.

import { compare, type Evaluation, type EvaluationOptions, formatCount, type Side, seededRandom } from "@predgate/core";
import { metricGatesOnly, trusted } from "@predgate/core/internal";
import loss from "@predgate/plugin-loss";
import { randomNormal } from "d3-random";
import { simulate, type World } from "./gates/models.js";
import { line, percent } from "./gates/table.js";

const TRIALS = Number(process.argv[2] ?? 1000);
const BINARY: World = { name: "Binary", shares: [0.5, 0.5], skill: 1.3, loss: 0.18 };
const SKEWED: World = { name: "Skewed, 10% positive", shares: [0.9, 0.1], skill: 1.5, loss: 0.11 };
const TEN: World = { name: "Ten classes", shares: new Array(10).fill(0.1), skill: 1.3, loss: 0.18 };
const COVERED = ["f1", "recall", "roc_auc", "average_precision", "log_loss"];
/** The spread of skill between seeds, which is about 0.01 in F1. */
const SEED_SPREAD = 0.05;

type Case = [World, rows: number, spread: number];

const plugins = [trusted({ ...loss({}), diagnose: undefined })];

function run(
  world: World,
  rows: number,
  sides: number[][],
  seed: number,
  options: EvaluationOptions,
): Promise<Evaluation> {
  const [base, head] = simulate(world, rows, sides, seed);
  return compare({ predictions: base! }, { predictions: head! }, options);
}

const goodAndWorse = ({ skill, loss: lost }: World): number[][] => [[skill], [skill - lost]];

async function coverage(world: World, truth: Evaluation["metrics"], rows: number): Promise<string[]> {
  const tallies = COVERED.map((id) => ({ id, given: 0, covered: 0 }));
  for (let trial = 1; trial <= TRIALS; trial++) {
    const { metrics } = await run(world, rows, goodAndWorse(world), trial, { plugins });
    for (const tally of tallies) {
      const interval = metrics[tally.id]?.interval;
      if (!interval) continue;
      tally.given++;
      tally.covered += Number(interval[0] <= truth[tally.id]!.delta! && truth[tally.id]!.delta! <= interval[1]);
    }
  }
  const cell = ({ given, covered }: { given: number; covered: number }): string =>
    given === 0 ? "" : `${percent(covered, given)}${given < 0.99 * TRIALS ? ` of ${percent(given, TRIALS)}` : ""}`;
  return tallies.map(cell);
}

/** Each trial's base and PR, where the PR's model lacks this much skill. `runs` is the number of the base's seeds. */
function* trials([world, rows, spread]: Case, lost: number, runs: number): Generator<[Side, Side]> {
  const luck = randomNormal.source(seededRandom(-1))(0, spread);
  for (let trial = 1; trial <= TRIALS; trial++) {
    const skills = Array.from({ length: runs }, () => world.skill + luck());
    const [base, head] = simulate(world, rows, [skills, [world.skill - lost + luck()]], trial);
    yield [{ predictions: base! }, { predictions: head! }];
  }
}

/** The share of PRs that fail, when the PR's model is as good as the base's and when it is worse. */
function failures(each: Case, options: EvaluationOptions): string {
  const shares = [0, each[0].loss].map((lost) => {
    let failed = 0;
    for (const sides of trials(each, lost, options.noise === "runs" ? 5 : 1)) {
      failed += Number(metricGatesOnly(...sides, options).some(({ gate }) => gate.status === "fail"));
    }
    return percent(failed, TRIALS);
  });
  return shares.join(" / ");
}

console.log(
  `${formatCount(TRIALS)} trials a cell. Coverage of the true change, of the trials that have an interval.\n`,
);
line(["Data", "Rows", "True change in F1", ...COVERED.map((id) => `\`${id}\``)]);
line(["---", ...new Array(2 + COVERED.length).fill("--:")]);
for (const world of [BINARY, SKEWED, TEN]) {
  const { metrics } = await run(world, 8e6, goodAndWorse(world), 0, { plugins });
  for (const rows of [500, 5000])
    line([world.name, formatCount(rows), metrics.f1!.delta!.toFixed(3), ...(await coverage(world, metrics, rows))]);
}

const gates = [{ metric: "recall", class: "*" }];
const RULES: Record<string, EvaluationOptions> = {
  Strict: {},
  "`rows`": { noise: "rows" },
  '`rows`, `class: "*"`': { noise: "rows", gates },
  "`runs`": { noise: "runs" },
  '`runs`, `class: "*"`': { noise: "runs", gates },
};
const CASES: Case[] = [
  [BINARY, 500, 0],
  [SKEWED, 500, 0],
  [TEN, 500, 0],
  [TEN, 5000, 0],
  [BINARY, 5000, SEED_SPREAD],
];
console.log("\nFalse alarms / catches.\n");
line(["Data", "Rows", ...Object.keys(RULES)]);
line(["---", ...new Array(6).fill("--:")]);
for (const each of CASES) {
  const [world, rows, spread] = each;
  const name = spread > 0 ? `${world.name}, seeds differ in quality` : world.name;
  line([name, formatCount(rows), ...Object.values(RULES).map((options) => failures(each, options))]);
}
