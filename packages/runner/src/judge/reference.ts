// The gates once more, against a fixed reference, so that small drops cannot add up.
import { type Finding, type Gate, InputError, isInputError, plural, quote } from "@predgate/core";
import { type Judgement, judgeSides, metricGatesOnly } from "@predgate/core/internal";
import type { Version } from "../versions/load.js";
import { isGated, listTitles, type Plan, plan } from "./plan.js";

/** Only the gates are wanted here, and `reference-tolerance` replaces each of their own. */
async function planAgainst(reference: Version, version: Version): Promise<Plan> {
  const sides = await plan(reference, version);
  const plugins = sides.options.plugins?.map((plugin) =>
    plugin.diagnose ? { ...plugin, diagnose: undefined } : plugin,
  );
  const options = { ...sides.options, plugins, show: [], explore: false };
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
    if (!ids && !guessedIds) throw new InputError("It has no ids, and its rows are no longer exactly the PR's.");
    throw new InputError("It holds another test set: no row of the PR has the same id, truth and weight there.");
  }
  return { rows, gates: gates.filter(({ kind }) => kind === "regression") };
}

const listFailed = (gates: Gate[]): string[] => gates.filter(({ status }) => status === "fail").map(({ name }) => name);

/** The gates that the base already fails against the reference. */
async function missedByBase(reference: Version, base: Version): Promise<string[]> {
  try {
    const sides = await planAgainst(reference, base);
    return listFailed(metricGatesOnly(sides.base, sides.head, sides.options).map(({ gate }) => gate));
  } catch (error) {
    // A base that cannot be compared with the reference excuses nothing.
    if (isInputError(error)) return [];
    throw error;
  }
}

function describeCover(name: string, { gaps, rules }: Version, shared: number, rows: number): Finding[] {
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
    findings.push({ code: "reference-partial", severity: "warning", title: "The reference covers few rows", message });
  }
  return findings;
}

/** Adds gates such as `f1@reference`. It throws an `InputError` if the reference cannot be compared with the PR. */
export async function judgeReference(
  judgement: Judgement,
  { reference, base, head }: Record<"reference" | "base" | "head", Version>,
): Promise<Judgement> {
  const name = head.rules.settings.reference!;
  const measured = await measureAgainst(reference, head);
  const { evaluation } = judgement;
  const missed = listFailed(measured.gates).length > 0 ? await missedByBase(reference, base) : [];
  const worseThanBase = listFailed(evaluation.gates);

  const added = measured.gates.map((gate): Gate => {
    const reason = `Against the reference ${quote(name)}: ${gate.reason}`;
    const renamed: Gate = { ...gate, name: `${gate.name}@reference`, kind: "reference", reference: name, reason };
    if (gate.status !== "fail" || !missed.includes(gate.name) || worseThanBase.includes(gate.name)) return renamed;
    return { ...renamed, status: "warn", excuse: "base-misses-too", reason: `${reason} The base misses it too.` };
  });
  const findings = [...evaluation.findings, ...describeCover(name, reference, measured.rows, evaluation.rows)];
  return { ...judgement, evaluation: { ...evaluation, gates: [...evaluation.gates, ...added], findings } };
}
