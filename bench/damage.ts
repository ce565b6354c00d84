// What gate `damage` adds to the false alarms, and what it catches: `npm run simulate:damage [-- TRIALS]`.

import { compare, type EvaluationOptions, formatCount, type Side, seededRandom, type TaskSide } from "@predgate/core";
import { randomNormal } from "d3-random";
import { simulate, type World } from "./gates/models.js";
import { POPULATIONS } from "./gates/other-tasks.js";
import { line, percent } from "./gates/table.js";

const TRIALS = Number(process.argv[2] ?? 1000);
/** The skill that the damaged part lacks. */
const DAMAGE = 1.5;

const even = (classes: number): number[] => new Array(classes).fill(1 / classes);
const world = (name: string, shares: number[], favour = 0): World => ({ name, shares, skill: 1.3, loss: 0, favour });
const LONG_TAIL = [0.3, 0.2, 0.1, ...new Array(50).fill(0.008)];

const CASES: [World, rows: number, slices: number, runsOfBase?: number][] = [
  [world("Skewed, 10% positive", [0.9, 0.1]), 2000, 20],
  [world("Ten classes", even(10)), 500, 0],
  [world("50 rare classes", LONG_TAIL), 1500, 0],
  [world("50 rare classes", LONG_TAIL), 1500, 0, 5],
  [world("Three classes that seeds favour", even(3), 0.1), 5000, 0],
  [world("Ten classes that seeds favour", even(10), 0.15), 5000, 0],
  [world("50 rare classes that seeds favour", LONG_TAIL, 0.3), 1500, 0],
];

const OTHERS = [
  "A 95th percentile: ms",
  "Multilabel, 40 labels in 0.4% of the rows: f1_macro",
  "Groups of 100 rows: f1",
  "Regression, heavy tails: rmse",
];

function addSlices(
  sides: { predictions: Pick<Side["predictions"], "length" | "slices" | "groups"> }[],
  slices: number,
): void {
  for (const { predictions } of slices > 0 ? sides : []) {
    const codes = Int32Array.from(
      { length: predictions.length },
      (_, row) => (predictions.groups?.codes[row] ?? row) % slices,
    );
    predictions.slices = { zone: { values: Array.from({ length: slices }, (_, code) => String(code)), codes } };
  }
}

type Sides = [base: Side | TaskSide, head: Side | TaskSide];

const CLICKS = { rows: 10_000, slices: 20, rules: { measures: { click: { better: "higher" } } } } as const;

/** About 3% of the rows get a click. A score so low can never lose 0.05. */
function drawClicks(trial: number, lost: number): Sides {
  const normal = randomNormal.source(seededRandom(trial))();
  const { rows: length, slices } = CLICKS;
  const interests = Float64Array.from({ length }, () => normal());
  const sides = [0, lost].map((lacks): TaskSide => {
    const values = interests.map((interest, row) => +(interest + 0.5 * normal() > 2.1 + (row % slices ? 0 : lacks)));
    const measures = { click: { type: "numbers", values } } as const;
    return { predictions: { kind: "task", task: "measures", source: "simulated", length, cells: {}, measures } };
  });
  addSlices(sides, slices);
  return sides as Sides;
}

/** How many trials end in each way. Under strict gates, half would fail before `damage` could, so noise is allowed for. */
async function tally(draw: (trial: number) => Sides, options: EvaluationOptions) {
  const counts = { overall: 0, damage: 0, doubted: 0 };
  for (let trial = 1; trial <= TRIALS; trial++) {
    const { gates, findings } = await compare(...draw(trial), { noise: "rows", ...options });
    const failed = gates.filter(({ status }) => status === "fail");
    if (failed.some(({ name }) => name !== "damage")) counts.overall++;
    else if (failed.length > 0) counts.damage++;
    else if (findings.some(({ code, doubt }) => code === "ungated-drop" && doubt)) counts.doubted++;
  }
  return counts;
}

function report(name: string, size: number, equal: { damage: number; doubted: number }, caught: number[] = []): void {
  const [added, doubted, ...catches] = [equal.damage, equal.doubted, ...caught].map((count) => percent(count, TRIALS));
  line([name, formatCount(size), added!, doubted!, catches.join(" → ")]);
}

line(["Data", "Size", "False alarms added", "Equal models with ⚠️", "Caught, without → with"]);
line(["---", ...new Array(4).fill("--:")]);
for (const [each, rows, slices, runs = 1] of CASES) {
  const isDamaged = (row: number, label: number) =>
    slices > 0 ? row % slices === 0 : label === each.shares.length - 1;
  const draw =
    (lost: number) =>
    (trial: number): Sides => {
      const skills = [new Array(runs).fill(each.skill), [each.skill]];
      const files = simulate(each, rows, skills, trial, (side, row, label) => side * lost * +isDamaged(row, label));
      const sides = files.map((predictions) => ({ predictions: { ...predictions, scores: undefined } })) as Sides;
      addSlices(sides, slices);
      return sides;
    };
  const options: EvaluationOptions = runs > 1 ? { noise: "runs" } : {};
  const [equal, worse] = [await tally(draw(0), options), await tally(draw(DAMAGE), options)];
  const name = `${each.name}${slices > 0 ? `, ${slices} slices` : ""}${runs > 1 ? ", `noise: runs`" : ""}`;
  report(name, rows, equal, [worse.overall, worse.overall + worse.damage]);
}
const evenClicks = await tally((trial) => drawClicks(trial, 0), CLICKS.rules);
const { overall, damage } = await tally((trial) => drawClicks(trial, DAMAGE), CLICKS.rules);
report(`A click rate of 3%, ${CLICKS.slices} slices`, CLICKS.rows, evenClicks, [overall, overall + damage]);
for (const { name, metric, sizes, options, draw } of POPULATIONS.filter(({ name, metric }) =>
  OTHERS.includes(`${name}: ${metric}`),
)) {
  const sliced = (trial: number): Sides => {
    const sides = draw(sizes.at(-1)!, trial, 0);
    addSlices(sides, 5);
    return sides;
  };
  report(`${name}, \`${metric}\`, 5 slices`, sizes.at(-1)!, await tally(sliced, options));
}
