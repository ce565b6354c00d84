// What gate `damage` adds to the false alarms, and what it catches: `npm run simulate:damage [-- TRIALS]`.

import { compare, type EvaluationOptions, formatCount, type Side } from "@predgate/core";
import { simulate, type World } from "./gates/models.js";
import { POPULATIONS } from "./gates/other-tasks.js";
import { line, percent } from "./gates/table.js";

const TRIALS = Number(process.argv[2] ?? 1000);
/** The skill that the damaged part lacks. */
const DAMAGE = 1.5;

const even = (classes: number): number[] => new Array(classes).fill(1 / classes);
const world = (name: string, shares: number[], favour = 0): World => ({ name, shares, skill: 1.3, loss: 0, favour });
const LONG_TAIL = [0.3, 0.2, 0.1, ...new Array(50).fill(0.008)];

const CASES: [World, rows: number, slices: number][] = [
  [world("Binary", even(2)), 500, 5],
  [world("Skewed, 10% positive", [0.9, 0.1]), 2000, 20],
  [world("Ten classes", even(10)), 500, 0],
  [world("50 rare classes", LONG_TAIL), 1500, 0],
  [world("Three classes that seeds favour", even(3), 0.1), 5000, 0],
  [world("Ten classes that seeds favour", even(10), 0.15), 5000, 0],
  [world("50 rare classes that seeds favour", LONG_TAIL, 0.3), 1500, 0],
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

/** The shares of the trials that `damage` fails, and that only lose the tick to `ungated-drop`. */
async function tally(draw: (trial: number) => Parameters<typeof compare>): Promise<string[]> {
  let [failed, doubted] = [0, 0];
  for (let trial = 1; trial <= TRIALS; trial++) {
    const { gates, findings } = await compare(...draw(trial));
    if (gates.some(({ name, status }) => name === "damage" && status === "fail")) failed++;
    else if (findings.some(({ code, doubt }) => code === "ungated-drop" && doubt)) doubted++;
  }
  return [percent(failed, TRIALS), percent(doubted, TRIALS)];
}

/** Under strict gates, half of these PRs would fail before `damage` could. */
function lenient(options: EvaluationOptions): EvaluationOptions {
  return { ...options, noise: "rows" };
}

line(["Data", "Rows", "False alarms", "False ⚠️", "Damage caught", "Only ⚠️"]);
line(["---", ...new Array(5).fill("--:")]);
for (const [each, rows, slices] of CASES) {
  const draw =
    (lost: number) =>
    (trial: number): Parameters<typeof compare> => {
      const isDamaged = (row: number, label: number) =>
        slices > 0 ? row % slices === 0 : label === each.shares.length - 1;
      const files = simulate(
        each,
        rows,
        [[each.skill], [each.skill]],
        trial,
        (side, row, label) => side * lost * +isDamaged(row, label),
      );
      const [base, head] = files.map((predictions) => ({ predictions: { ...predictions, scores: undefined } }));
      addSlices([base!, head!], slices);
      return [base!, head!, lenient({})];
    };
  const name = slices > 0 ? `${each.name}, ${slices} slices` : each.name;
  line([name, formatCount(rows), ...(await tally(draw(0))), ...(await tally(draw(DAMAGE)))]);
}
for (const { name, metric, sizes, options, draw } of POPULATIONS) {
  const shares = await tally((trial) => {
    const sides = draw(sizes.at(-1)!, trial, 0);
    addSlices(sides, 5);
    return [...sides, lenient(options)];
  });
  line([`${name}, \`${metric}\`, 5 slices`, formatCount(sizes.at(-1)!), ...shares, "", ""]);
}
