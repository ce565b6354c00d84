// A simulated quarter of three models. The test set of `intents` grows harder, and one pull request plants a bug in it.
import { randomLcg, randomNormal } from "d3-random";
import type { Commit } from "./repository.js";

const INTENTS = ["billing", "cancel", "delivery", "login", "refund", "upgrade"];

const CONFIG = `evaluations:
  intents:
    predictions: eval/intents.csv
    max-dropped: 20%
  spam:
    predictions: eval/spam.csv
    positive: spam
  delivery-time:
    predictions: eval/delivery.csv
    task: regression
`;

const ACCEPTED = `accept:
  - evaluation: spam
    digest: v1-4d1c09b7e2a3
    worst: { f1: 0.88, recall: 0.87 }
    reason: A third of the size, so that it runs on the phone
`;

const normal = randomNormal.source(randomLcg(0.42))();
/** Each row keeps its difficulty. A retraining only adds a little noise to it. */
const difficulties = Array.from({ length: 4000 }, () => normal());
const hardness = (row: number): number => difficulties[row]! + 0.15 * normal();

function table(from: number, count: number, cells: (row: number) => string): string {
  const rows = Array.from({ length: count }, (_, index) => `t-${from + index},${cells(from + index)}\n`);
  return `id,label,prediction\n${rows.join("")}`;
}

/** Rows from `first` on. Those added during the quarter are harder. */
function intents(skill: number, first: number, hasBug = false): Commit["files"] {
  const content = table(first, 1500, (row) => {
    const truth = INTENTS[row % INTENTS.length]!;
    const handicap = (row >= 1500 ? 1.3 : 0) + (hasBug && truth === "refund" ? 1.1 : 0);
    return `${truth},${hardness(row) + handicap > skill ? INTENTS[(row + 2) % INTENTS.length] : truth}`;
  });
  return { "eval/intents.csv": content };
}

function spam(skill: number): Commit["files"] {
  const content = table(0, 1200, (row) => {
    const [truth, other] = row % 3 === 0 ? ["spam", "ham"] : ["ham", "spam"];
    return `${truth},${hardness(row + 2000) > skill ? other : truth}`;
  });
  return { "eval/spam.csv": content };
}

function delivery(error: number): Commit["files"] {
  const content = table(
    0,
    800,
    (row) => `${20 + (row % 37)}.5,${(20.5 + (row % 37) + error * hardness(row)).toFixed(1)}`,
  );
  return { "eval/delivery.csv": content };
}

const CHANGES: [subject: string, files: Commit["files"], tag?: string][] = [
  ["Gate three models", { "predgate.yml": CONFIG, ...intents(1.2, 0), ...spam(1.75), ...delivery(5.2) }, "v2.0"],
  ["Retrain intents", intents(1.22, 0)],
  ["Add the sender's age as a feature", spam(1.85)],
  ["Use live traffic", delivery(4.9)],
  ["Add character n-grams", intents(1.35, 0)],
  ["Retrain spam", spam(1.84)],
  ["Retrain intents on July's tickets", intents(1.36, 250)],
  ["Explain the release steps", { "README.md": "# Support models\n" }, "v2.1"],
  ["Retrain delivery time", delivery(4.95)],
  ["Speed up the tokenizer", intents(1.36, 250, true)],
  ["Distil the spam model", { ...spam(1.5), "predgate.yml": CONFIG + ACCEPTED }],
  ["Retrain intents", intents(1.38, 250, true)],
  ["Add the weather", delivery(4.4)],
  ["Retrain intents on August's tickets", intents(1.38, 500, true)],
  ["Keep currency signs in the tokenizer", intents(1.39, 500)],
  ["Retrain spam", spam(1.53), "v2.2"],
  ["Tune the class weights", intents(1.47, 500)],
  ["Retrain delivery time", delivery(4.35)],
  ["Retrain intents", intents(1.46, 500)],
];

export const QUARTER: Commit[] = CHANGES.map(([subject, files, tag], index) => ({
  subject: `${subject} (#${101 + 3 * index})`,
  date: new Date(Date.UTC(2026, 6, 1 + 5 * index)),
  files,
  tag,
}));
