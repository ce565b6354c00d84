// Main stays quiet: an evaluation that a PR leaves alone passes, whatever was merged before.
import { readFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Evaluation, Finding, InputError } from "@predgate/core";
import { emptyEvaluation, ignoreBadInput } from "@predgate/core/internal";
import { areTracked, isTracked } from "../git/index.js";
import { holdsSameRows, quieten } from "../judge/untouched.js";
import { withOverrides } from "../settings/overrides.js";
import { holdsBothSides, LOOSENING, only, without } from "../settings/roles.js";
import type { Settings } from "../settings/schema.js";
import { load } from "../versions/load.js";
import { basePath, type Context, changesAnyOf, isSameCommit } from "../versions/locate.js";
import { locate } from "../workspace.js";
import { findBaseline, fromCommit, isPinned, type NoBaseline } from "./baseline.js";
import type { Candidate } from "./candidate.js";
import { asksFor, type Comparison, compareWithBase, judgeAgainst } from "./comparison.js";
import { settleTerms } from "./terms.js";

/** The keys and texts within a value. Among a plugin's are its own path, and those of the files that it reads. */
function listTexts(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return typeof value === "string" && value !== "" ? [value] : [];
  return Object.values(value).flatMap(listTexts);
}

/** Adds a script to `found`, and the files that it names by a relative path, such as its imports. */
async function followImports(path: string, found: Set<string>): Promise<void> {
  if (found.has(path)) return;
  found.add(path);
  const script = /\.[cm]?[jt]s$/.test(path) ? await readFile(path, "utf8").catch(() => "") : "";
  for (const [name] of script.matchAll(/(?<=["'])\.\.?\/[^"'\n]*\.\w+(?=["'])/g))
    await followImports(resolve(dirname(path), name), found);
}

async function listChangedWorkflows({ base }: Context): Promise<string[]> {
  return (await base!.changes()).filter((path) => /(^|\/)\.github\/.*\.ya?ml$/.test(path));
}

/** Inputs apply to both sides, so only a workflow's text can show that the PR gives one a new value. */
async function changesInputs(context: Context): Promise<boolean> {
  const setsInput = (line: string): boolean => Object.keys(context.overrides).some((name) => line.includes(name));
  const readLines = async (path = ""): Promise<string[]> =>
    (await readFile(path, "utf8").catch(() => "")).split("\n").map((line) => line.trim());
  for (const path of await listChangedWorkflows(context)) {
    const before = await readLines((await context.base!.copy(path))?.path);
    const after = await readLines(await locate(context, path).catch(() => ""));
    // An expression, such as a matrix's, may take its value from any line but a comment or an action's version.
    const isComputed = after.some((line) => setsInput(line) && line.includes("${{"));
    const maySetInput = (line: string): boolean => (isComputed ? !/^(?:#|(?:- )?uses:|$)/.test(line) : setsInput(line));
    if (after.some((line) => maySetInput(line) && !before.includes(line))) return true;
  }
  return false;
}

/** Whether the PR leaves all but the rows as they are: the settings, the files that these name, and the `accept` entries. */
async function keepsSetUp({ context, configs, match, source }: Candidate): Promise<boolean> {
  if (!context.base || configs.baseProblem || !isDeepStrictEqual(match.base ?? {}, match.head)) return false;
  const [before, after] = [configs.base, configs.head].map(
    ({ accept }) => new Set(accept.filter(({ evaluation }) => evaluation === match.name)),
  );
  const { baseline, reference, predictions, plugins = {} } = source.settings;
  const ownBase = holdsBothSides(source.settings) ? predictions : baseline;
  const ofPlugins = new Set<string>();
  for (const name of listTexts(Object.entries(plugins)))
    await followImports(resolve(context.directory, name), ofPlugins);
  const files = [...listTexts([ownBase, reference]), ...ofPlugins];
  return isDeepStrictEqual(before, after) && !(await changesAnyOf(context, files)) && !(await changesInputs(context));
}

/** Whether the rows are to be held against the base commit's. Others are made in CI, and have only their baseline. */
async function isCommitted({ context, source: { predictions } }: Candidate): Promise<boolean> {
  if (!(await isTracked(context.repo, predictions.name)) || (await isSameCommit(context))) return false;
  return (await basePath(context, predictions.name)) !== null;
}

/** The comparison, if the rows are the same as before. */
async function findUntouched(candidate: Candidate, comparison: Comparison): Promise<Evaluation | null> {
  const { context, match } = candidate;
  const { terms, base, head, judgement } = comparison;
  if (!head.gaps.every((gap) => asksFor(match.base ?? {}, gap))) return null;
  if (!(isPinned(terms.base) || context.artifact) || !(await isCommitted(candidate))) {
    return (await holdsSameRows(base, head, judgement.evaluation)) ? quieten(judgement.evaluation) : null;
  }
  const committed = await fromCommit(candidate, terms.base);
  if (committed.kind === "missing") return null;
  const earlier = await load({ ...committed.source, mayLack: true }, head.rules, head);
  return (await holdsSameRows(earlier, head)) ? quieten(judgement.evaluation) : null;
}

/** Only what it takes to measure: no gates, and nothing else to compare with. */
function measuringOnly(settings: Settings): Settings {
  const measures = Object.entries(settings.measures ?? {}).map(([id, measure]) => [
    id,
    { better: "higher", ...measure },
  ]);
  const rest = without(settings, [...LOOSENING, "base-prediction-column", "base-score-column"]);
  return measures.length > 0 ? { ...rest, measures: Object.fromEntries(measures) } : rest;
}

/** Flags were typed just now, and so may be the fault. The Action's inputs are as old as the workflow. */
async function listFreshOverrides(context: Context): Promise<Settings> {
  const isAction = context.confinement !== undefined && (await listChangedWorkflows(context)).length === 0;
  return isAction ? {} : context.overrides;
}

/** The PR against the base where the rules cannot be applied, if its rows are the same. They are still measured if they can be. */
async function measureUnchanged(candidate: Candidate): Promise<Evaluation | null> {
  const { context, match, source } = candidate;
  const fresh = await listFreshOverrides(context);
  const committed = await isCommitted(candidate);
  if (fresh.baseline !== undefined || (await isSameCommit(context))) return null;
  const { settings } = source;
  const earlier = await (committed ? fromCommit : findBaseline)(candidate, settings);
  if (earlier.kind === "missing") return null;
  const outcome = await judgeAgainst(candidate, earlier.source, withOverrides(measuringOnly(settings), fresh));
  if ("fault" in outcome) {
    const files = listTexts(only(settings, ["predictions", "truth", "metadata"]));
    const isOld = committed && outcome.fault === "base" && Object.keys(without(fresh, ["predictions"])).length === 0;
    if (!isOld || !(await areTracked(context.repo, files)) || (await changesAnyOf(context, files))) return null;
    return { ...emptyEvaluation(match.name, "compared"), unchanged: true };
  }
  const { base, head, judgement } = outcome;
  const isSame =
    head.gaps.every((gap) => asksFor(match.head!, gap)) && (await holdsSameRows(base, head, judgement.evaluation));
  return isSame ? judgement.evaluation : null;
}

/**
 * The passing evaluation, if the PR leaves it untouched. `outcome` is the comparison, or why there is none. Bad input
 * on the way only means that the PR is checked in the usual way, which reports it.
 */
export async function passIfUntouched(
  candidate: Candidate,
  outcome: Comparison | NoBaseline | InputError,
): Promise<Evaluation | null | undefined> {
  if ("judgement" in outcome) {
    // The rows come first, since they are at hand, and asking git what changed reads every changed file.
    const untouched = await findUntouched(candidate, outcome).catch(ignoreBadInput);
    return untouched && (await keepsSetUp(candidate)) ? untouched : null;
  }
  if (!(await keepsSetUp(candidate))) return null;
  const evaluation = await measureUnchanged(candidate).catch(ignoreBadInput);
  const title = "A PR that changes this model could not be checked";
  const message = "reason" in outcome ? outcome.reason : outcome.message;
  const notice: Finding = { code: "base-unusable", severity: "notice", title, message };
  return evaluation && quieten({ ...evaluation, findings: [notice, ...evaluation.findings] });
}

/** The rules that can be mended with no `accept` entry. Any other would have the base's predictions read as other ones. */
const MENDABLE: (keyof Settings)[] = [...LOOSENING, "measures", "task"];

/** Where the base's rules cannot be applied, a PR that only mends them has no bar to lower, and is judged by its own. */
export async function compareIfMended(candidate: Candidate): Promise<Comparison | null> {
  const { base, head } = candidate.match;
  if (!base || isDeepStrictEqual(base, head) || !isDeepStrictEqual(without(base, MENDABLE), without(head!, MENDABLE)))
    return null;
  const outcome = await compareWithBase({ ...candidate, match: { ...candidate.match, base: head } }).catch(
    ignoreBadInput,
  );
  if (outcome?.kind !== "compared" || !(await findUntouched(candidate, outcome).catch(ignoreBadInput))) return null;
  return { ...outcome, terms: { ...outcome.terms, pending: (await settleTerms(candidate)).pending } };
}

/** A PR that mends `tolerance: 2` and also changes the model is held to what the base meant: two points. */
export async function compareInPoints(candidate: Candidate): Promise<Comparison | null> {
  const [base, head] = [candidate.match.base, candidate.match.head].map((own) =>
    only(own ?? {}, ["tolerance", "gates"]),
  );
  if (isDeepStrictEqual(base, head)) return null;
  const run = { ...candidate.run, mendsTolerance: true };
  const outcome = await compareWithBase({ ...candidate, run }).catch(ignoreBadInput);
  return outcome?.kind === "compared" ? outcome : null;
}
