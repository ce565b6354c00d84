// From steps, wherever they were measured, to an evaluation's history.
import { type Change, stableSum } from "@predgate/core";
import type { ClassTrend, Commit, EvaluationHistory, MetricInfo, Step } from "./types.js";

/** A change under this share of the value is rounding. */
export const ROUNDING = 1e-12;

const PULL_REQUEST = /^Merge pull request #(\d{1,9})\b|\(#(\d{1,9})\)\s*$/;

export const NO_SHARED_ROWS =
  "It shares no rows with the version before. Ids and classes that stay the same would pair them.";

/** One version against the one before. */
export interface Measurement extends Pick<Step, "metrics" | "values" | "rows" | "testSet" | "unpaired"> {
  about: Record<string, MetricInfo & { eitherWay?: boolean }>;
  /** The id of the first gated metric. */
  metric: string;
  /** The id of the metric that `classes` give. */
  classMetric: string | undefined;
  classes: Map<string, { value: number | null; delta: number | null }>;
}

/** A step, measured or not. */
export type Link = { commit: Commit; tags: string[] } & ({ measured: Measurement } | { error: string });

export function describeCommit(commit: string, date: string, subject: string): Commit {
  const [, merged, squashed] = PULL_REQUEST.exec(subject) ?? [];
  const number = merged ?? squashed;
  return { commit, date, subject, pr: number === undefined ? null : Number(number) };
}

/** The same version, with nothing to compare it with. */
export function withoutChanges(measured: Measurement, unpaired: string | null): Measurement {
  const alone = (head: number | null): Change => ({ base: null, head, delta: null, interval: null });
  return {
    ...measured,
    unpaired,
    metrics: Object.fromEntries(Object.entries(measured.values).map(([id, value]) => [id, alone(value)])),
    classes: new Map([...measured.classes].map(([label, { value }]) => [label, { value, delta: null }])),
  };
}

function toStep(link: Link): Step {
  const common = { ...link.commit, tags: link.tags, accepted: null };
  if ("error" in link) {
    return { ...common, metrics: {}, values: {}, rows: 0, testSet: "same", unpaired: null, error: link.error };
  }
  const { metrics, values, rows, testSet, unpaired } = link.measured;
  return { ...common, metrics, values, rows, testSet, unpaired, error: null };
}

function findCostliest(steps: Step[], metric: string, { better }: MetricInfo): number | null {
  let costliest: number | null = null;
  let largest = 0;
  for (const [at, { metrics }] of steps.entries()) {
    const { base, delta } = metrics[metric] ?? {};
    const drop = (better === "higher" ? -1 : 1) * (delta ?? 0);
    if (drop > largest && drop > ROUNDING * Math.abs(base ?? 0)) [costliest, largest] = [at, drop];
  }
  return costliest;
}

/**
 * Each step's change in a metric. No step is paired with a version that has no value for it, such as one saved without
 * its scores. While the test set stays the same, the values on either side of that gap give the change across it.
 */
function listChanges(steps: Step[], id: string): (number | null | undefined)[] {
  let last: number | null = null;
  return steps.map(({ metrics, values, testSet, unpaired }) => {
    const before = testSet === "same" && unpaired === null ? last : null;
    const value = values[id] ?? null;
    last = value ?? before;
    return metrics[id]?.delta ?? (before === null || value === null ? null : value - before);
  });
}

/** At least one link must be measured. The caller adds acceptances and rows. */
export function chainLinks(name: string, links: Link[]): EvaluationHistory {
  const steps = links.map(toStep);
  const measurements = links.map((link) => ("measured" in link ? link.measured : null));
  const read = measurements.filter((measured) => measured !== null);
  const { about, metric, classMetric, classes } = read.at(-1)!;

  const sum = (deltas: (number | null | undefined)[]): number | null => {
    const known = deltas.filter((delta) => typeof delta === "number");
    return known.length > 0 || read.length === 1 ? stableSum(Float64Array.from(known)) : null;
  };
  const traceClass = (label: string): ClassTrend => {
    const changes = measurements.map((each) => (each?.classMetric === classMetric ? each?.classes.get(label) : null));
    const deltas = changes.map((change) => change?.delta ?? null);
    const values = changes.map((change) => change?.value ?? null);
    return { label, metric: classMetric!, values, deltas, chained: sum(deltas) };
  };
  const chained = Object.fromEntries(Object.keys(about).map((id) => [id, sum(listChanges(steps, id))]));
  const facing = Object.entries(about).map(([id, { eitherWay, ...info }]): [string, MetricInfo] => [
    id,
    eitherWay ? { ...info, better: (chained[id] ?? 0) > 0 ? "lower" : "higher" } : info,
  ]);
  const metrics = Object.fromEntries(facing);
  return {
    name,
    metrics,
    metric,
    steps,
    chained,
    costliest: findCostliest(steps, metric, metrics[metric]!),
    acceptances: [],
    classes: [...classes.keys()].map(traceClass),
    quoted: false,
    alwaysWrong: [],
    unstable: [],
  };
}

/** The metric that each class is followed by: the evaluation's own if classes have it, else F1, else the first. */
export function chooseClassMetric(metric: string, ofClasses: string[]): string | undefined {
  return [metric, "f1"].find((id) => ofClasses.includes(id)) ?? ofClasses[0];
}
