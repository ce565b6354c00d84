// The gates once more, against a fixed reference, so that small drops cannot add up.
import {
  type AcceptEntry,
  type Evaluation,
  type EvaluationOptions,
  type Finding,
  formatNumber,
  type Gate,
  InputError,
  isInputError,
  plural,
  quote,
} from "@predgate/core";
import {
  digestSide,
  isWorse,
  type Judgement,
  judgeSides,
  type MetricGate,
  metricGatesOnly,
} from "@predgate/core/internal";
import type { Version } from "../versions/load.js";
import { isGated, listTitles, type PlannedSides, plan } from "./plan.js";

/** A tolerance suits the whole test set. On under this share of it, a reference's gates also allow for noise. */
const FEW_ROWS = 0.25;

export function withOptions(version: Version, options: EvaluationOptions): Version {
  return { ...version, rules: { ...version.rules, options: { ...version.rules.options, ...options } } };
}

const withNoise = (version: Version): Version => withOptions(version, { noise: "rows" });

/** Only the gates are wanted here, and `reference-tolerance` replaces each of their own. */
async function planAgainst(reference: Version, version: Version): Promise<PlannedSides> {
  const sides = await plan(reference, version);
  const plugins = sides.options.plugins?.map((plugin) =>
    plugin.diagnose ? { ...plugin, diagnose: undefined } : plugin,
  );
  const options = { ...sides.options, plugins, show: [], explore: false, sameTruthOnly: true, damage: "off" as const };
  const tolerance = version.rules.settings["reference-tolerance"];
  if (tolerance === undefined) return { ...sides, options };
  const gates = options.gates?.map((gate) => (gate.tolerance === undefined ? gate : { ...gate, tolerance }));
  return { ...sides, options: { ...options, tolerance, gates } };
}

/** The gates on a change from the reference, and how many rows they rest on. It throws an `InputError` if there are none. */
export async function measureAgainst(reference: Version, head: Version): Promise<{ gates: Gate[]; rows: number }> {
  const sides = await planAgainst(reference, head);
  const { gates, assumed, rows } = (await judgeSides(sides.base, sides.head, sides.options)).evaluation;
  const testSetDiffers = gates.some(({ kind, status }) => kind === "test-set" && status === "fail");
  if (testSetDiffers && assumed.pairing === "unpaired") {
    const { ids, guessedIds } = sides.base.predictions;
    const why =
      ids || guessedIds
        ? "It holds another test set: no row of the PR has the same id, truth and weight there."
        : "It has no ids, and its rows are no longer exactly the PR's.";
    throw Object.assign(new InputError(why), { sharesNoRows: true });
  }
  return { rows, gates: gates.filter(({ kind }) => kind === "regression") };
}

const fails = ({ status }: Gate): boolean => status === "fail";

/** By name, the gates that a version fails against the reference. One that cannot be compared with it misses none. */
async function findMissed(reference: Version, version: Version): Promise<Map<string, MetricGate>> {
  try {
    const sides = await planAgainst(reference, version);
    const missed = metricGatesOnly(sides.base, sides.head, sides.options).filter(({ gate }) => fails(gate));
    return new Map(missed.map((judged) => [judged.gate.name, judged]));
  } catch (error) {
    if (isInputError(error)) return new Map();
    throw error;
  }
}

/** The value in the newest entry that accepted a gate. Of several that one PR wrote, the last to hold has the worst. */
function findAccepted(entries: AcceptEntry[], name: string, better: MetricGate["better"]): number | undefined {
  const own = entries.filter(({ worst }) => typeof worst[name] === "number");
  const newest = Math.max(...own.map(({ sequence = 1 }) => sequence));
  const values = own.filter(({ sequence = 1 }) => sequence === newest).map(({ worst }) => worst[name]!);
  return values.length === 0 ? undefined : Math[better === "higher" ? "min" : "max"](...values);
}

/**
 * For a gate that the base misses too. An accepted value takes the reference's place, and with none, no further drop
 * passes. `againstBase` is the same gate between the base and the PR.
 */
function judgeMissed(gate: Gate, { better, slackFrom }: MetricGate, entries: AcceptEntry[], againstBase?: Gate): Gate {
  const accepted = findAccepted(entries, gate.name, better);
  const { head } = gate;
  if (typeof head !== "number") return gate;
  const isNoWorse = againstBase?.status === "pass";
  const excused: Gate = {
    ...gate,
    status: "warn",
    excuse: "base-misses-too",
    reason: `${gate.reason} The base misses it too.`,
  };
  if (accepted === undefined) {
    return isNoWorse
      ? excused
      : { ...gate, reason: `${gate.reason} The base misses it too, so no further drop passes.` };
  }
  const reason = `${gate.reason} The ${formatNumber(accepted, accepted - head)} that an earlier PR accepted takes its place.`;
  const replaced: Gate = { ...gate, base: accepted, fromEntry: true, reason };
  if (!isWorse(head, accepted, better)) return { ...replaced, status: "pass" };
  const floor = accepted + (better === "higher" ? -1 : 1) * slackFrom(accepted);
  if (!isWorse(head, floor, better)) return { ...replaced, status: "warn", excuse: "tolerance" };
  return isNoWorse ? excused : replaced;
}

export function describeExpiry(name: string, { message }: InputError): Finding {
  return {
    code: "reference-expired",
    severity: "warning",
    title: "The test set has outgrown its reference",
    message: `The reference ${quote(name)} guards nothing now, so small drops can add up. ${message}`,
    doubt: "the reference shares no rows with the test set",
    remedies: ["Move `reference` to a ref or file with predictions for today's test set"],
  };
}

/** `isNews` says whether the PR changes the rows. If not, the base was as little covered. */
function describeCover(
  name: string,
  { gaps, rules }: Version,
  shared: number,
  rows: number,
  isNews: boolean,
): Finding[] {
  const findings: Finding[] = [];
  const gated = gaps.filter((gap) => isGated(gap, rules.options));
  if (gated.length > 0) {
    const message = `${quote(name)} lacks ${listTitles(gated)}, so small drops can add up there.`;
    findings.push({ code: "reference-partial", severity: "notice", title: "The reference lacks a column", message });
  }
  if (2 * shared < rows) {
    const message =
      `${quote(name)} shares only ${plural(shared, "row")} with the PR, so small drops can add up on the others. ` +
      "Point `reference` at predictions for today's test set.";
    findings.push({
      code: "reference-partial",
      severity: isNews ? "warning" : "notice",
      title: "The reference covers few rows",
      message,
    });
  }
  return findings;
}

/** Where only the reference fails, the listed rows are those that changed since the reference. */
async function relistRows(
  evaluation: Evaluation,
  reference: Version,
  head: Version,
  leads: Gate[],
): Promise<Evaluation> {
  if (evaluation.gates.some(fails) || leads.length === 0) return evaluation;
  const sides = await planAgainst(reference, head);
  const options = { ...sides.options, show: head.rules.options.show, leads };
  const { rowsFollow, changedRows, changedRowsOmitted, changedRowTotals } = (
    await judgeSides(sides.base, sides.head, options)
  ).evaluation;
  if (!rowsFollow) return evaluation;
  rowsFollow.reference = leads[0]!.reference;
  return { ...evaluation, rowsFollow, changedRows, changedRowsOmitted, changedRowTotals };
}

/**
 * Adds gates such as `f1@reference`. `merged` are the evaluation's `accept` entries on the base. It throws an
 * `InputError` if the reference cannot be compared with the PR.
 */
export async function judgeReference(
  judgement: Judgement,
  { reference, base, head }: Record<"reference" | "base" | "head", Version>,
  merged: AcceptEntry[] = [],
): Promise<Judgement> {
  const name = head.rules.settings.reference!;
  const measured = await measureAgainst(reference, head);
  const { evaluation } = judgement;
  const isMissed = measured.gates.some(fails);
  const rows = evaluation.newTestSet?.rows ?? evaluation.rows;
  if (isMissed && measured.rows < FEW_ROWS * rows && (head.rules.options.noise ?? "none") === "none")
    return judgeReference(judgement, { reference, base: withNoise(base), head: withNoise(head) }, merged);
  const byBase = isMissed ? await findMissed(reference, base) : undefined;
  const byHead = byBase?.size ? await findMissed(reference, head) : undefined;
  const alone = isMissed ? await plan(reference, reference) : undefined;
  const digest = alone && digestSide(alone.head, alone.options);
  const entries = merged.filter((entry) => entry.reference === digest);

  const added = measured.gates.map((gate): Gate => {
    const reason = `Against the reference ${quote(name)}: ${gate.reason}`;
    const renamed: Gate = { ...gate, name: `${gate.name}@reference`, kind: "reference", reference: name, reason };
    const missed = byBase?.has(gate.name) && byHead?.get(gate.name);
    const againstBase = evaluation.gates.find((other) => other.name === gate.name);
    return missed ? judgeMissed(renamed, missed, entries, againstBase) : renamed;
  });
  const keepsRows =
    base.side.predictions.length === head.side.predictions.length &&
    evaluation.gates.some(({ name, status }) => name === "test-set" && status === "pass");
  const findings = [...evaluation.findings, ...describeCover(name, reference, measured.rows, rows, !keepsRows)];
  const listed = await relistRows(evaluation, reference, head, added.filter(fails));
  return {
    ...judgement,
    evaluation: { ...listed, gates: [...evaluation.gates, ...added], findings },
    reference: added.some(fails) ? digest : undefined,
  };
}
