// ROC AUC and average precision: each label against the rest, averaged over the labels in the truth.
import {
  CORE_METRICS,
  type Measured,
  quote,
  type ScoredSample,
  type TaskMetric,
  type TaskRows,
  type WholeSample,
} from "@predgate/core";
import { holdsLabel } from "./ignored.js";
import { unpackSets } from "./sets.js";

const RANKINGS = CORE_METRICS.filter(({ id }) => id === "roc_auc" || id === "average_precision");

interface Ranked {
  value: Measured;
  influence: Float64Array;
}

/** For each label in the truth, the positions in `picked` of the rows that have it. */
function findHolders(rows: TaskRows, picked: Int32Array, weights: Float64Array | null): Map<string, number[]> {
  const { names, codes, offsets } = unpackSets(rows.columns.label);
  const holders = names.map((): number[] => []);
  for (let position = 0; position < picked.length; position++) {
    const row = picked[position]!;
    for (let at = offsets[row]!; at < offsets[row + 1]!; at++) holders[codes[at]!]!.push(position);
  }
  const byName = names.map((name, code): [string, number[]] => [name, holders[code]!]);
  return new Map(byName.filter(([, positions]) => positions.some((position) => weights?.[position] !== 0)));
}

function toBinarySample(truth: Int32Array, scores: Float64Array, weights: Float64Array | null): ScoredSample {
  return {
    task: "binary",
    length: truth.length,
    labels: ["0", "1"],
    positive: 1,
    truth,
    // A ranking reads only the scores.
    predicted: truth,
    scores: [{ label: 1, probabilities: scores, raw: scores }],
    weights,
    counts: null,
    ids: null,
    slices: {},
    average: "binary",
    beta: 1,
    threshold: null,
  };
}

/** Both metrics at once, so that each label's scores are sorted once. */
function rankLabels(rows: TaskRows, picked: Int32Array, weights: Float64Array | null): Ranked[] {
  const results = RANKINGS.map((): Ranked => ({ value: 0, influence: new Float64Array(picked.length) }));
  const noValue = (reason: string): Ranked[] => results.map((result) => ({ ...result, value: { undefined: reason } }));
  const { missing, columns } = rows;
  if (columns.scores?.type !== "records") return noValue("the file does not score every label on every row");
  const holders = findHolders(rows, picked, weights);
  if (holders.size === 0) return noValue("the truth holds nothing to find");

  const ignored = columns.ignored && unpackSets(columns.ignored);
  const truth = new Int32Array(picked.length);
  const scores = new Float64Array(picked.length);
  for (const [label, positions] of holders) {
    const column = Object.hasOwn(columns.scores.fields, label) ? columns.scores.fields[label] : undefined;
    if (column?.type !== "numbers") return noValue(`the label ${quote(label)} has no scores`);
    truth.fill(0);
    for (const position of positions) truth[position] = 1;
    for (let position = 0; position < picked.length; position++) {
      const row = picked[position]!;
      // A missing prediction is ranked as badly as it can be.
      scores[position] = missing?.[row] ? (0.5 - truth[position]!) * Number.MAX_VALUE : column.values[row]!;
    }
    const isJudged = ignored && Uint8Array.from(picked, (row) => Number(!holdsLabel(ignored, row, label)));
    const own = isJudged
      ? Float64Array.from(isJudged, (judged, position) => judged * (weights?.[position] ?? 1))
      : weights;
    const sample = toBinarySample(truth, scores, own);
    for (const [index, result] of results.entries()) {
      if (typeof result.value !== "number") continue;
      const metric = RANKINGS[index] as WholeSample<ScoredSample>;
      const value = metric.compute(sample);
      if (typeof value !== "number") {
        result.value = { undefined: `every row has the label ${quote(label)}` };
        continue;
      }
      result.value += value / holders.size;
      addShare(result.influence, metric.influence?.(sample) ?? [], 1 / holders.size, isJudged);
    }
  }
  return results;
}

function addShare(sums: Float64Array, values: ArrayLike<number>, share: number, isJudged?: Uint8Array): void {
  for (let at = 0; at < values.length; at++) sums[at]! += isJudged?.[at] === 0 ? 0 : share * values[at]!;
}

function areEqual(a: Int32Array | Float64Array | null, b: Int32Array | Float64Array | null): boolean {
  return a && b ? a.length === b.length && a.every((value, at) => value === b[at]) : a === b;
}

export function rankingMetrics(): TaskMetric[] {
  // Each side's latest answer, since the two values and their two influences are asked for one by one.
  const latest = new Map<TaskRows, { picked: Int32Array; weights: Float64Array | null; results: Ranked[] }>();
  function rank(rows: TaskRows, picked: Int32Array, weights: Float64Array | null): Ranked[] {
    const known = latest.get(rows);
    if (known && areEqual(known.picked, picked) && areEqual(known.weights, weights)) return known.results;
    const results = rankLabels(rows, picked, weights);
    latest.set(rows, { picked: picked.slice(), weights: weights?.slice() ?? null, results });
    return results;
  }
  return RANKINGS.map(({ id, title, better, shown }, index) => ({
    id,
    title,
    better,
    shown,
    fromRows: (rows, picked) => ({
      value: (weights) => rank(rows, picked, weights)[index]!.value,
      influence: (weights) => rank(rows, picked, weights)[index]!.influence,
    }),
  }));
}
