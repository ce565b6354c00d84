// One evaluation's history from saved results. Each result holds the paired change from its own base.
import { type Change, quote } from "@predgate/core";
import { mapValues } from "@predgate/core/internal";
import {
  chainLinks,
  chooseClassMetric,
  describeCommit,
  type Link,
  type Measurement,
  NO_SHARED_ROWS,
  ROUNDING,
  withoutChanges,
} from "../chain.js";
import type { Accepted, EvaluationHistory, LeftOut, UnstableRow } from "../types.js";
import type { SavedEvaluation, SavedResult } from "./folder.js";

const MOST_ROWS = 1000;

function findFirstGated({ gates, metrics }: SavedEvaluation): string {
  const overall = gates.filter((gate) => gate.kind === "regression" && gate.class === undefined && !gate.slice);
  const ids = Object.keys(metrics);
  const named = [...overall, ...gates].map(({ metric }) => metric);
  return (
    named.find((id) => ids.includes(id!)) ??
    ids.find((id) => id === "f1") ??
    ids.find((id) => metrics[id]!.shown) ??
    ids[0]!
  );
}

function toMeasurement(saved: SavedEvaluation, metric: string): Measurement {
  const { metrics, newTestSet, classes, rows } = saved;
  const classMetric = chooseClassMetric(metric, Object.keys(classes[0]?.metrics ?? {}));
  const ofClasses = classes.map(({ label, metrics: own }) => {
    const { head = null, delta = null } = own[classMetric!] ?? {};
    return [label, { value: head, delta }] as const;
  });
  return {
    about: mapValues(metrics, ({ title, better, shown, neutral }) => ({ title, better, shown, neutral })),
    metric,
    metrics: mapValues(metrics, ({ base, head, delta, interval }) => ({ base, head, delta, interval })),
    ...(newTestSet ?? { rows, values: mapValues(metrics, ({ head }) => head) }),
    testSet: newTestSet ? "changed" : "same",
    unpaired: null,
    classMetric,
    classes: new Map(ofClasses),
  };
}

const haveSame = (side: "base" | "head", a: SavedEvaluation, b: SavedEvaluation): boolean =>
  Object.entries(a.metrics).every(([id, change]) => !b.metrics[id] || change[side] === b.metrics[id][side]);

/** Whether a result is known to be measured from another version than `last`'s. */
function skips(saved: SavedEvaluation, last: SavedEvaluation): boolean {
  const metric = findFirstGated(saved);
  const [start, end] = [saved.metrics[metric]!.base, toMeasurement(last, metric).values[metric]];
  if (saved.newTestSet || typeof start !== "number" || typeof end !== "number") return false;
  return Math.abs(start - end) > ROUNDING * Math.abs(end);
}

/** Whether its base is a committed file, named `COMMIT:PATH`, other than the predictions. */
const isPinned = ({ assumed: { baseline = "", predictions } }: SavedEvaluation): boolean =>
  /^[0-9a-f]{7,}:/.test(baseline) && !baseline.endsWith(`:${predictions}`);

/** Under a fixed `baseline`, each result's change includes earlier ones, also after that baseline is raised. */
function sharesBase(saved: SavedEvaluation, last: SavedEvaluation): boolean {
  if (haveSame("base", saved, last) && Object.values(last.metrics).some(({ delta }) => delta)) return true;
  return isPinned(saved) && isPinned(last) && !last.newTestSet && saved.rows === last.rows && skips(saved, last);
}

/** The change between two versions that were measured on the same rows of one base. Its interval is not known. */
function fromLast(measured: Measurement, last: Measurement): Measurement {
  const between = (base: number | null = null, head: number | null): Change => {
    return { base, head, delta: base === null || head === null ? null : head - base, interval: null };
  };
  const classes = [...measured.classes].map(
    ([label, { value }]) => [label, { value, delta: between(last.classes.get(label)?.value, value).delta }] as const,
  );
  return {
    ...measured,
    metrics: mapValues(measured.metrics, ({ head }, id) => between(last.metrics[id]?.head, head)),
    testSet: measured.rows === last.rows ? "same" : "changed",
    classes: new Map(classes),
  };
}

/** `null` where the result shows no new version. */
function measureSaved(saved: SavedEvaluation, last: SavedEvaluation | undefined): Measurement | null {
  const measured = toMeasurement(saved, findFirstGated(saved));
  if (!last) return { ...withoutChanges(measured, null), testSet: "same" };
  if (saved.assumed.pairing === undefined) {
    return haveSame("head", saved, last) ? null : withoutChanges(measured, "Its run had no baseline.");
  }
  if (saved.newTestSet && saved.assumed.pairing === "unpaired") return withoutChanges(measured, NO_SHARED_ROWS);
  if (sharesBase(saved, last)) {
    return haveSame("head", saved, last) ? null : fromLast(measured, toMeasurement(last, measured.metric));
  }
  if (!saved.unchanged || saved.thresholdOnly) return measured;
  return last.newTestSet || haveSame("head", saved, last)
    ? null
    : withoutChanges(measured, "The result of the commit that made this version is missing.");
}

/** A result lists only the rows that changed, so it can show flips, but not the rows that never work. */
function listUnstable(compared: SavedEvaluation[]): UnstableRow[] {
  const rows = new Map<string, UnstableRow & { change: string }>();
  const againstBase = compared.filter(({ rowsFollow }) => rowsFollow?.reference === undefined);
  for (const { id, change, truth, head } of againstBase.flatMap(({ changedRows }) => changedRows)) {
    const known = rows.get(id);
    if ((change !== "broken" && change !== "fixed") || known?.change === change) continue;
    rows.set(id, { id, truth, output: head, flips: (known?.flips ?? 0) + 1, change });
  }
  const flipping = [...rows.values()].filter(({ flips }) => flips >= 2).sort((a, b) => b.flips - a.flips);
  return flipping.slice(0, MOST_ROWS).map(({ change, ...row }) => row);
}

/** `results` are oldest first. `null` if none of them measured this evaluation. It adds missing results to `leftOut`. */
export function traceSaved(
  name: string,
  results: SavedResult[],
  tags: Map<string, string[]>,
  leftOut: LeftOut[],
): EvaluationHistory | null {
  const links: Link[] = [];
  const acceptances: Accepted[] = [];
  const used: SavedEvaluation[] = [];
  const savedCommits = new Set(results.map(({ commit }) => commit.id));
  const measuredIn = ({ evaluations }: SavedResult) =>
    evaluations.find((each) => each.name === name && Object.keys(each.metrics).length > 0);

  // A commit that was run again has several results. One that measured the evaluation outranks an error.
  for (const id of savedCommits) {
    const ofCommit = results.filter(({ commit }) => commit.id === id);
    const commit = describeCommit(id, ofCommit[0]!.commit.date, ofCommit[0]!.commit.subject);
    const saved = ofCommit.map(measuredIn).findLast(Boolean);
    const error = ofCommit.flatMap(({ errors }) => errors).find(({ evaluation }) => evaluation === name)?.message;
    const last = used.at(-1);
    const measured = saved && measureSaved(saved, last);
    if (measured) {
      links.push({ commit, tags: [], measured });
      const hasSameBase = last !== undefined && sharesBase(saved, last);
      const { baseCommit } = saved.assumed;
      const isUnsaved = baseCommit !== undefined && !savedCommits.has(baseCommit);
      if (last && isUnsaved && !hasSameBase && skips(saved, last)) {
        const reason = `Its version of ${quote(name)} has no result, so the chained change lacks that step.`;
        leftOut.push({ name: baseCommit.slice(0, 7), reason });
      }
      const isStanding = hasSameBase && saved.accepted === last.accepted;
      if (saved.accepted !== null && !isStanding) {
        const gates = saved.gates.filter(({ status }) => status === "accepted").map((gate) => gate.name);
        acceptances.push({ ...commit, step: links.length - 1, reason: saved.accepted, gates });
      }
      used.push(saved);
    } else if (!saved && error !== undefined) links.push({ commit, tags: [], error });
    links.at(-1)?.tags.push(...(tags.get(id) ?? []));
  }
  if (used.length === 0) return null;
  const evaluation = chainLinks(name, links);
  for (const { step, reason } of acceptances) evaluation.steps[step]!.accepted = reason;
  const unstable = listUnstable(used.slice(1).filter(({ assumed }) => assumed.pairing === "id"));
  return { ...evaluation, acceptances, unstable, quoted: used.every(({ assumed }) => assumed.quote !== false) };
}
