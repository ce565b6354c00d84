// One evaluation's history from saved results. Each result holds the paired change from its own base.
import type { Change } from "@predgate/core";
import {
  chainLinks,
  chooseClassMetric,
  describeCommit,
  type Link,
  type Measurement,
  NO_SHARED_ROWS,
  withoutChanges,
} from "../chain.js";
import type { Accepted, EvaluationHistory, UnstableRow } from "../types.js";
import type { SavedEvaluation, SavedResult } from "./folder.js";

const MOST_ROWS = 1000;

const mapValues = <From, To>(record: Record<string, From>, make: (value: From, key: string) => To) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, make(value, key)]));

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

/** Under a fixed `baseline`, each result's change includes all the earlier ones. */
const sharesBase = (saved: SavedEvaluation, last: SavedEvaluation): boolean =>
  haveSame("base", saved, last) && Object.values(last.metrics).some(({ delta }) => delta);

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
  for (const { id, change, truth, head } of compared.flatMap(({ changedRows }) => changedRows)) {
    const known = rows.get(id);
    if ((change !== "broken" && change !== "fixed") || known?.change === change) continue;
    rows.set(id, { id, truth, output: head, flips: (known?.flips ?? 0) + 1, change });
  }
  const flipping = [...rows.values()].filter(({ flips }) => flips >= 2).sort((a, b) => b.flips - a.flips);
  return flipping.slice(0, MOST_ROWS).map(({ change, ...row }) => row);
}

/** `results` are oldest first. `null` if none of them measured this evaluation. */
export function traceSaved(
  name: string,
  results: SavedResult[],
  tags: Map<string, string[]>,
): EvaluationHistory | null {
  const links: Link[] = [];
  const acceptances: Accepted[] = [];
  const used: SavedEvaluation[] = [];
  const measuredIn = ({ evaluations }: SavedResult) =>
    evaluations.find((each) => each.name === name && Object.keys(each.metrics).length > 0);

  // A commit that was run again has several results. One that measured the evaluation outranks an error.
  for (const id of new Set(results.map(({ commit }) => commit.id))) {
    const ofCommit = results.filter(({ commit }) => commit.id === id);
    const commit = describeCommit(id, ofCommit[0]!.commit.date, ofCommit[0]!.commit.subject);
    const saved = ofCommit.map(measuredIn).findLast(Boolean);
    const error = ofCommit.flatMap(({ errors }) => errors).find(({ evaluation }) => evaluation === name)?.message;
    const measured = saved && measureSaved(saved, used.at(-1));
    if (measured) {
      links.push({ commit, tags: [], measured });
      const last = used.at(-1);
      const isStanding = last !== undefined && sharesBase(saved, last) && saved.accepted === last.accepted;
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
