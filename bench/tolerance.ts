// How often the tolerances of `predgate tolerance` fail a PR: `npm run simulate:tolerance [-- TEAMS [scores]]`.
// Each simulated team has its own test set, trains its seeds once, and then opens PRs against a new base each time.
import { type EvaluationOptions, seededRandom } from "@predgate/core";
import { metricGatesOnly, trusted } from "@predgate/core/internal";
import loss from "@predgate/plugin-loss";
import { randomNormal } from "d3-random";
import { coreRules } from "../packages/runner/src/options.js";
import type { Settings } from "../packages/runner/src/settings/schema.js";
import { tolerantRules } from "../packages/runner/src/tolerance/gates.js";
import { measureSpreads, withScoreGate } from "../packages/runner/src/tolerance/spread.js";
import { simulate, type World } from "./gates/models.js";
import { line } from "./gates/table.js";

const TEAMS = Number(process.argv[2] ?? 400);
const PRS_FOR_EACH_TEAM = 10;
const ROWS = 2000;
/** The spread of skill between seeds, which is about 0.01 in F1. */
const SEED_SPREAD = 0.05;
/** The skill that a damaged model lacks, which is about 0.07 in F1. */
const DAMAGE = 0.35;

const BINARY: World = { name: "Binary", shares: [0.5, 0.5], skill: 1.3, loss: DAMAGE };
const SKEWED: World = { name: "10% positive", shares: [0.9, 0.1], skill: 1.5, loss: DAMAGE };
const TEN: World = { name: "Ten classes", shares: new Array(10).fill(0.1), skill: 1.3, loss: DAMAGE };
const RARE: World = { name: "Five classes, two rare", shares: [0.6, 0.3, 0.08, 0.015, 0.005], skill: 2, loss: DAMAGE };

const EACH_CLASS = [{ metric: "recall", class: "*" }];
const MORE_METRICS = ["precision", "accuracy", "roc_auc"].map((metric) => ({ metric }));
const SCENARIOS: [world: World, gates: string, settings: Settings][] = [
  [BINARY, "default", {}],
  [SKEWED, "default", {}],
  [SKEWED, "five metrics", { gates: MORE_METRICS }],
  [BINARY, "and 20 slices", { gates: [{ metric: "f1", slice: "region" }] }],
  [TEN, "and each class", { gates: EACH_CLASS }],
  [RARE, "and each class", { gates: EACH_CLASS }],
];

const region = {
  values: Array.from({ length: 20 }, (_, code) => `r${code}`),
  codes: Int32Array.from({ length: ROWS }, (_, row) => row % 20),
};

/** The shares of PRs that fail: a new seed under no tolerance, a new seed, and a damaged model. */
function failures(
  world: World,
  settings: Settings,
  seedCount: number,
  spread = SEED_SPREAD,
  withScores = false,
): number[] {
  const plugins = withScores ? [trusted({ ...loss({}), diagnose: undefined })] : [];
  const failed = [0, 0, 0];
  for (let team = 1; team <= TEAMS; team++) {
    const jitter = randomNormal.source(seededRandom(-team))(0, spread);
    const models = (count: number, skill: number): number[][] =>
      Array.from({ length: count }, () => [skill + jitter()]);
    const skills = [
      ...models(seedCount + 2 * PRS_FOR_EACH_TEAM, world.skill),
      ...models(PRS_FOR_EACH_TEAM, world.skill - world.loss),
    ];
    const sides = simulate(world, ROWS, skills, team).map((file) => ({ predictions: { ...file, slices: { region } } }));
    const strict = coreRules(settings);
    const seeds = sides.splice(0, seedCount);
    const spreads = measureSpreads(seeds, withScores ? withScoreGate(seeds, { ...strict, plugins }) : strict);
    const tolerant = { ...coreRules({ gates: tolerantRules(settings, spreads).map(({ rule }) => rule) }), plugins };
    for (let pr = 0; pr < PRS_FOR_EACH_TEAM; pr++) {
      const fails = (group: number, rules: EvaluationOptions): boolean =>
        metricGatesOnly(sides[pr]!, sides[group * PRS_FOR_EACH_TEAM + pr]!, rules).some(
          ({ gate }) => gate.status === "fail",
        );
      [fails(1, strict), fails(1, tolerant), fails(2, tolerant)].forEach((outcome, column) => {
        failed[column]! += Number(outcome);
      });
    }
  }
  return failed.map((count) => count / (TEAMS * PRS_FOR_EACH_TEAM));
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

function withLabelsOnly(): void {
  line([
    "Rows",
    "Gates",
    "False alarms, strict",
    "With 5 seeds",
    "With 10 seeds",
    "Damage caught, 5 seeds",
    "10 seeds",
  ]);
  line(["---", "---", "--:", "--:", "--:", "--:", "--:"]);
  for (const [world, gates, settings] of SCENARIOS) {
    const [five, ten] = [failures(world, settings, 5), failures(world, settings, 10)];
    line([world.name, gates, ...[ten[0], five[1], ten[1], five[2], ten[2]].map((share) => percent(share!))]);
  }
}

/** False alarms / catches of a model that loses 0.02 of F1. A spread of 0.05 in skill is 0.01 in F1. */
function withScores(): void {
  line(["Seeds differ in true F1 by", "Labels only", "With `brier`"]);
  line(["--:", "--:", "--:"]);
  for (const spread of [0.005, 0.015, SEED_SPREAD]) {
    const cells = [false, true].map((scored) => failures({ ...BINARY, loss: 0.1 }, {}, 10, spread, scored).slice(1));
    line([(spread / 5).toFixed(3), ...cells.map((shares) => shares.map(percent).join(" / "))]);
  }
}

if (process.argv[3] !== "scores") withLabelsOnly();
console.log();
withScores();
