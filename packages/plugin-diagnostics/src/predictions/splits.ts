import {
  type DiagnoseContext,
  type Finding,
  formatCount,
  formatNumber,
  idAt,
  matchIds,
  plural,
  quoteList,
  rowCount,
  type Sample,
  type Split,
} from "@predgate/core";
import { checkRateTarget, type Rules } from "../cut-offs.js";
import { fitFindings } from "../fit/findings.js";
import { judgeFit } from "../fit/verdict.js";
import { sentences } from "../wording.js";
import { againstConstantClass, againstMean } from "./constant.js";

type Splits = DiagnoseContext["splits"];

const ORDER: Split[] = ["train", "validation", "test"];
const EXAMPLES = 5;

/** The error rate or the mean squared error, with its standard error over the rows. */
function measureError({ task, truth, predicted, weights, counts, length }: Sample): { error: number; noise: number } {
  const lossAt = (row: number): number =>
    task === "regression" ? (truth[row]! - predicted[row]!) ** 2 : Number(truth[row] !== predicted[row]);
  let total = 0;
  let sum = 0;
  for (let row = 0; row < length; row++) {
    const weight = weights ? weights[row]! : 1;
    total += weight;
    sum += weight * lossAt(row);
  }
  const error = sum / total;
  let spread = 0;
  for (let row = 0; row < length; row++) {
    const pull = (weights ? weights[row]! : 1) * (lossAt(row) - error);
    spread += (pull * pull) / (counts ? counts[row]! : 1);
  }
  return { error, noise: Math.sqrt(spread) / total };
}

/** On skewed classes a useful model can err more often than a constant, so there the constant must win on F1 too. */
function judgeConstant(train: Sample): { untrained: number; constant?: number } {
  if (train.task === "regression") {
    const { variance } = againstMean(train);
    return { untrained: variance, constant: variance };
  }
  const scores = againstConstantClass(train);
  const untrained = scores ? 1 - scores.majority.share : 0;
  return scores && scores.f1 <= scores.constant.f1 + 1e-12 ? { untrained, constant: untrained } : { untrained };
}

/** `split-errors`, and the verdict from the training rows and the validation rows, or else the test rows. */
export function splitFindings(splits: Splits, rules: Rules): Finding[] {
  const measured = ORDER.flatMap((split) => {
    const sample = splits[split];
    return sample ? [{ split, rows: rowCount(sample), ...measureError(sample) }] : [];
  }).filter(({ error }) => Number.isFinite(error));
  const [train, heldOut] = measured;
  if (!train || !heldOut) return [];
  const measure = splits[train.split]!.task === "regression" ? "mean squared error" : "error rate";
  const errors = measured.map(({ split, error }) => `${formatNumber(error)} on ${split}`);
  const sideBySide: Finding = {
    code: "split-errors",
    severity: "info",
    title: "Error by split",
    message: `The ${measure} is ${errors.join(", ")}.`,
    data: Object.fromEntries(measured.map(({ split, ...figures }) => [split, figures])),
    table: {
      columns: ["Split", "Rows", "Error", "Standard error"],
      rows: measured.map(({ split, rows, error, noise }) => [split, formatCount(rows), error, noise]),
    },
  };
  if (train.split !== "train" || Math.min(train.rows, heldOut.rows) < rules.minRows) return [sideBySide];
  if (measure === "error rate") checkRateTarget(rules);
  const evidence = {
    train: train.error,
    trainNoise: train.noise,
    validation: heldOut.error,
    // A few wild predictions inflate the held-out rows' own spread as much as their mean, and would hide the very
    // overfitting that they show. If there is none, held-out rows spread as the training rows do.
    validationNoise:
      splits.train!.task === "regression" ? train.noise * Math.sqrt(train.rows / heldOut.rows) : heldOut.noise,
    ...judgeConstant(splits.train!),
  };
  return [...fitFindings(evidence, judgeFit(evidence, rules), rules, { measure, heldOut: heldOut.split }), sideBySide];
}

function sharedIds(earlier: Sample, later: Sample): { count: number; examples: string[]; sameTruth: boolean } {
  const shared = { count: 0, examples: [] as string[], sameTruth: true };
  if (!earlier.ids || !later.ids) return shared;
  const truthAt = (sample: Sample, row: number): string | number | undefined =>
    sample.task === "regression" ? sample.truth[row] : sample.labels[sample.truth[row]!];
  // The held-out split is the smaller one, so its table of ids stays in the cache.
  const matches = matchIds(earlier.ids, later.ids);
  for (let row = 0; row < matches.length; row++) {
    if (matches[row]! < 0) continue;
    if (shared.count++ < EXAMPLES) shared.examples.push(idAt(earlier.ids, row));
    shared.sameTruth &&= truthAt(earlier, row) === truthAt(later, matches[row]!);
  }
  return shared;
}

export function leakageFindings(splits: Splits): Finding[] {
  const present = ORDER.filter((split) => splits[split]);
  const leaks = present
    .flatMap((first, index) => present.slice(index + 1).map((second) => [first, second] as const))
    .map((pair) => ({ splits: pair, ...sharedIds(splits[pair[0]]!, splits[pair[1]]!) }))
    .filter(({ count }) => count > 0);
  if (leaks.length === 0) return [];
  const message = sentences(
    ...leaks.map(
      ({ splits: [first, second], count, examples }) =>
        `${plural(count, "id is", "ids are")} in both ${first} and ${second}: ${quoteList(examples, EXAMPLES, count)}.`,
    ),
    "A model looks better than it is on rows that it was trained or chosen on.",
    leaks.some(({ sameTruth }) => !sameTruth) &&
      "The truth is not always the same, so each split may number its own rows. If so, make the ids unique.",
  );
  const remedies = ["Remove duplicates before splitting", "Split by id"];
  const data = { leaks, rows: leaks.reduce((sum, { count }) => sum + count, 0) };
  return [{ code: "split-leakage", severity: "warning", title: "Splits overlap", message, remedies, data }];
}
