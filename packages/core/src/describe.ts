// Builds the evaluation from prepared rows: tables, gates, changed rows and findings.

import { isInputError } from "./error.js";
import { describeAddedRows } from "./evidence/added-rows.js";
import { findChangedRows, findWorstRows } from "./evidence/changed-rows.js";
import { shareRows } from "./evidence/compared-rows.js";
import { findImplausibleGains } from "./evidence/implausible-gain.js";
import { markInherited } from "./evidence/inherited.js";
import { changesTestSet, measureWhole } from "./evidence/new-test-set.js";
import { findingsOf } from "./evidence/plugins.js";
import { detectableDrops, detectableFinding } from "./evidence/power.js";
import { readerFindings } from "./evidence/reader-findings.js";
import { findLead, type Lead } from "./evidence/row-harm.js";
import { measureTables } from "./evidence/tables.js";
import { findUngatedDrops } from "./evidence/ungated-drops.js";
import { describeUnreadChanges } from "./evidence/unread-change.js";
import { compareWholeFiles } from "./evidence/unread-columns.js";
import { withholdContext, withholdError, withholdFindings, withholdRows } from "./evidence/withhold.js";
import type { Finding } from "./finding.js";
import type { AcceptEntry } from "./gates/accept.js";
import { gateAdvice } from "./gates/advice.js";
import { emptiedRules, type Judged, judgeMetrics } from "./gates/metric-gates.js";
import type { Rules } from "./gates/rules.js";
import { compareHeldOut } from "./held-out.js";
import { runsInSplit } from "./pairing/runs.js";
import { pairingFindings } from "./pairing/test-set.js";
import type { DiagnoseContext, Plugin } from "./plugin.js";
import { type Prepared, prepare } from "./prepare.js";
import { type Assumed, type Evaluation, emptyEvaluation, type Gate } from "./result.js";
import type { AnySide } from "./rows/side.js";
import { refuseUndirectedCost } from "./tasks/measures/gauge.js";
import { judgeTestSet } from "./test-set-gate.js";

export interface EvaluationOptions extends Rules {
  /** Default `default`. */
  name?: string;
  plugins?: Plugin[];
  accept?: AcceptEntry[];
  /** How plugins read small files. By default there are none. */
  readTable?: DiagnoseContext["readTable"];
  /** Columns of `Side.more` whose values stand beside each changed row. */
  show?: string[];
  /** Whether plugins may search the unread columns, or which ones. Default false. */
  explore?: boolean | string[];
  /** Gates that were judged elsewhere, and that the listed rows follow. */
  leads?: Gate[];
}

function listAssumptions({ base, head, pairing, whole }: Prepared, { noise = "none" }: Rules): Assumed {
  const [before, after] = [base?.side.predictions, head.side.predictions];
  const columnsDiffer = before && JSON.stringify(before.columns) !== JSON.stringify(after.columns);
  return {
    predictions: after.source,
    ...(before && { baseline: before.source }),
    ...(after.columns && { columns: after.columns }),
    ...(columnsDiffer && { baseColumns: before.columns }),
    ...whole.task.assumed,
    ...(head.split && { split: head.split }),
    ...((after.runs || before?.runs) && { runs: { base: base?.runs.length ?? 0, head: head.runs.length } }),
    ...(pairing && { pairing: pairing.by, noise }),
  };
}

function runFindings({ base, head }: Prepared): Finding[] {
  const [before, after] = [base!.runs.length, head.runs.length];
  if (after >= before) return [];
  return [
    {
      code: "runs-lost",
      severity: "warning",
      title: "The PR has fewer runs",
      doubt: `the PR keeps ${after} of the base's ${before} runs`,
      message: "A model that is no better scores higher when only its best seeds are kept.",
      remedies: ["Save as many seeds as the base has"],
    },
  ];
}

function diagnose(
  prepared: Prepared,
  evaluation: Evaluation,
  judged: Judged[],
  options: EvaluationOptions,
): Promise<Finding[]> {
  const { plugins = [], readTable = async () => null, explore = false, withhold } = options;
  const { base, head, compared, whole } = prepared;
  const { sample } = compared.task;
  const file = head.side.predictions;
  const splits = sample ? (file.splits?.values ?? []) : [];
  const gated = new Set(judged.filter(({ rule }) => rule.kind === "regression").map(({ rule }) => rule.gauge));
  const context: DiagnoseContext = {
    head: sample?.(compared.head[0]!) ?? null,
    base: (compared.base && sample?.(compared.base[0]!)) ?? null,
    rows: compared.paired
      ? shareRows(compared, [...gated], { explore, base: base!.side.more, head: head.side.more })
      : null,
    paired: compared.paired,
    runs: { base: base?.runs.length ?? 0, head: head.runs.length },
    splits: Object.fromEntries(splits.map((split) => [split, sample!(runsInSplit(file, head.all, split)[0]!.rows)])),
    metrics: evaluation.metrics,
    gates: evaluation.gates,
    readTable,
  };
  return findingsOf(plugins, context, withhold && (() => withholdContext(context, whole, Array.isArray(explore))));
}

async function listRows(
  { head, compared }: Prepared,
  lead: Lead | undefined,
  { show = [] }: EvaluationOptions,
): Promise<Partial<Evaluation>> {
  const readShown = async () => (show.length > 0 && head.side.more ? head.side.more.read(show) : {});
  if (!compared.base)
    return compared.task.hasSingleLabels ? {} : { worstRows: await findWorstRows(compared, lead ?? {}, readShown) };
  const rowByRow = compared.paired && compared.base.length === 1 && compared.head.length === 1;
  return rowByRow && lead ? findChangedRows(compared, lead, readShown) : {};
}

/** The findings that the base gets when it is evaluated alone. */
async function findInBase(side: AnySide, options: EvaluationOptions): Promise<Finding[]> {
  const readTable: EvaluationOptions["readTable"] = async (path, wanted) =>
    (wanted === "head" && (await options.readTable?.(path, "base"))) || null;
  const alone = { ...options, gates: [], show: [], readTable };
  try {
    return (await describe(prepare(null, side, alone), alone)).findings;
  } catch (error) {
    // The settings may name a class that only the PR has.
    if (isInputError(error)) return side.predictions.findings ?? [];
    throw error;
  }
}

async function assemble(prepared: Prepared, options: EvaluationOptions): Promise<Evaluation> {
  const { pairing, compared, whole, asSaved = prepared } = prepared;
  const { task } = compared;
  const tables = measureTables(
    compared,
    (options.gates ?? []).map(({ metric }) => metric),
  );
  const judged = judgeMetrics(options, compared, whole);
  const testSet = pairing && judgeTestSet(prepared, options);
  const { unread, unchanged } = pairing ? await compareWholeFiles(asSaved) : { unread: [], unchanged: false };
  const heldOut = pairing && compareHeldOut(prepared, options);
  const ungated = heldOut && findUngatedDrops(prepared, heldOut.scopes, judged, options);
  // Predictions that are unchanged pass in either direction, so the PR that sets it can merge.
  if (!unchanged) refuseUndirectedCost(options.measures);
  const evaluation: Evaluation = {
    ...emptyEvaluation(options.name ?? "default", pairing ? "compared" : "single"),
    ...tables,
    unchanged,
    assumed: listAssumptions(prepared, options),
    gates: [
      ...judged.map(({ gate }) => gate),
      ...emptiedRules(judged),
      ...(ungated?.gates ?? []),
      ...(testSet ? [testSet] : []),
      ...(task.gates?.(compared, whole) ?? []),
    ],
  };
  const measured = task.gauges.filter(({ id }) => Object.hasOwn(evaluation.metrics, id));
  if (pairing && changesTestSet(asSaved.pairing!)) evaluation.newTestSet = measureWhole(whole, measured);
  const lead = findLead(compared, options.leads ?? evaluation.gates, ungated?.doubted);
  // Where the headline is about another split, so are the rows.
  const [, listed = compared] = [...(heldOut?.scopes ?? [])].find(([name]) => lead?.slice === `split=${name}`) ?? [];
  Object.assign(evaluation, await listRows({ ...prepared, compared: listed }, lead, options));
  const ofComparison = pairing && [
    ...runFindings(prepared),
    ...pairingFindings(pairing, testSet!),
    ...describeAddedRows(pairing, compared),
    ...ungated!.findings,
    ...heldOut!.findings,
    ...describeUnreadChanges(unread, asSaved.pairing!),
    ...(unchanged ? [] : findImplausibleGains(compared, evaluation.gates)),
    ...gateAdvice(judged, options),
  ];
  const { withhold, explore } = options;
  const sides = [prepared.base?.side ?? [], prepared.head.side].flat();
  const hide = (own: Finding[]) => (withhold ? withholdFindings(own, sides, whole, withhold) : own);
  const diagnosed = await diagnose(prepared, evaluation, judged, options);
  const ofFiles = [
    ...hide(readerFindings(prepared.base?.side.predictions, prepared.head.side.predictions)),
    ...hide(task.findings?.(compared, whole, evaluation) ?? []),
    // A plugin sees no text of a row, unless it may search columns that no setting names.
    ...(explore === true ? hide(diagnosed) : diagnosed),
  ];
  const findings = [
    ...(ofComparison ?? []),
    ...(prepared.base ? await markInherited(ofFiles, () => findInBase(prepared.base!.side, options)) : ofFiles),
    ...(evaluation.unchanged ? [] : detectableFinding(detectableDrops(evaluation))),
  ];
  const { thresholdOnly, ...ofTask } = task.describe?.(compared, findings) ?? {};
  return { ...evaluation, ...ofTask, ...(thresholdOnly && unread.length === 0 && { thresholdOnly }), findings };
}

export async function describe(prepared: Prepared, options: EvaluationOptions): Promise<Evaluation> {
  const { withhold } = options;
  if (!withhold) return assemble(prepared, options);
  const evaluation = await assemble(prepared, options).catch((error) => {
    throw /^Plugin /.test(error?.message) ? withholdError(error, withhold.vocabulary) : error;
  });
  return withholdRows(evaluation, prepared.whole);
}
