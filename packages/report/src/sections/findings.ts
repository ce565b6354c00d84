import type { Finding, FindingTable } from "@predgate/core";
import { type Block, fold, list, paragraph, type Split, type Table, type TableColumn, table } from "../document.js";
import { columnFormat, isNumber } from "./numbers.js";
import { detailRole, foldIfShown, hasPlainTruth, isBrief, type View } from "./view.js";

const MOST_COLUMNS = 20;

/** How many rows of the table that explains a failure stand above the folds. */
const OPEN_ROWS = 5;

/** Whether a finding withholds the tick. A warning that the base has too says nothing of this PR. */
export function isWarning({ severity, doubt, inherited }: Finding): boolean {
  return (severity === "warning" && !inherited) || typeof doubt === "string";
}

function rankGravity(finding: Finding): number {
  if (typeof finding.doubt === "string") return 0;
  if (isWarning(finding)) return 1;
  return finding.severity === "info" ? 3 : 2;
}

export function gravestFirst(findings: Finding[]): Finding[] {
  return findings.toSorted((a, b) => rankGravity(a) - rankGravity(b));
}

/** The finding that explains a failure, for a task that has no confusion matrix or residuals to do so. */
export function findExplanation({ evaluation, failed }: View): Finding | undefined {
  if (!failed || hasPlainTruth(evaluation)) return undefined;
  return evaluation.findings.find((each) => each.severity === "notice" && !isWarning(each) && each.table?.rows.length);
}

function findingTable({ columns, rows }: FindingTable, limit: number): Table[] {
  const column = (title: string, index: number): TableColumn<FindingTable["rows"][number]> => {
    const cells = rows.slice(0, limit).map((row) => row[index]);
    const format = columnFormat(cells.filter(isNumber));
    return {
      title,
      ...(cells.some((cell) => typeof cell === "string") && { align: "left" }),
      cell: ({ [index]: cell }) => (typeof cell === "number" ? format(cell) : (cell ?? "n/a")),
    };
  };
  return table(rows, limit, columns.slice(0, MOST_COLUMNS).map(column));
}

/** Beside a comparison, the comment has room for the main chart and those of warnings. The page has the others. */
function showsChart(finding: Finding, view: View): boolean {
  const { evaluation, format } = view;
  if (!isBrief(view)) return format !== "terminal";
  const isMain = !evaluation.curves && finding === evaluation.findings.find(({ chart }) => chart);
  return isMain || isWarning(finding);
}

function evidence(finding: Finding, view: View): Block[] {
  const { table, chart, pictures } = finding;
  const maxRows = isBrief(view) ? OPEN_ROWS * 2 : view.maxRows;
  const blocks: Block[] = table ? findingTable(table, maxRows) : [];
  if (chart && showsChart(finding, view)) blocks.push({ type: "chart", chart });
  if (pictures?.length && view.format === "page") blocks.push({ type: "pictures", pictures });
  return blocks;
}

const sentence = (text: string) => (/[.!?:]$/.test(text) ? text : `${text}.`);

/** The message and what to try. One remedy reads better as a sentence than as a list. */
function statement(finding: Finding, lead: string | undefined, { maxRows }: View): Block[] {
  const { inherited, remedies = [] } = finding;
  const message = inherited ? `${finding.message} The base has this too.` : finding.message;
  const single = remedies.length === 1;
  const text = single ? `${message} ${sentence(remedies[0]!)}` : message;
  return [
    { ...paragraph(text), ...(lead && { lead: sentence(lead) }), ...(isWarning(finding) && { mark: "warn" }) },
    ...list(single ? [] : remedies, maxRows, (remedy) => remedy),
  ];
}

function nameFinding({ title, chart, code }: Finding): string {
  return title || chart?.title || code;
}

function foldEvidence(finding: Finding, view: View): Block[] {
  const kind = finding.chart && showsChart(finding, view) ? "chart" : "table";
  return foldIfShown(view, `${nameFinding(finding)}: ${kind}`, "reference", () => evidence(finding, view));
}

/** The finding that explains a failure, with the top of its table. */
export function explanation(finding: Finding, view: View): Split {
  const opening = statement(finding, finding.title, view);
  if (view.format === "page") return { open: [...opening, ...evidence(finding, view)], folded: [] };
  const isWhole = !finding.chart && finding.table!.rows.length <= OPEN_ROWS;
  return {
    open: [...opening, ...findingTable(finding.table!, OPEN_ROWS)],
    folded: isWhole ? [] : foldEvidence(finding, view),
  };
}

/** The findings that withhold the tick. A plugin's come first: they say where or why, which the table cannot. */
export function doubts(view: View): Block[] {
  if (view.evaluation.mode === "diagnosis") return [];
  const doubted = view.evaluation.findings.filter(({ doubt }) => typeof doubt === "string");
  doubted.sort((a, b) => Number(!a.plugin) - Number(!b.plugin));
  return doubted.flatMap((finding) => statement(finding, finding.title, view));
}

/** All that is said under the line of an evaluation that the PR did not touch. */
export function untouchedBlocks(view: View): Block[] {
  return view.evaluation.findings.filter(isWarning).flatMap((finding) => statement(finding, finding.title, view));
}

/** A diagnosis has nothing but findings, so all are open. The first one's title is already the headline. */
function diagnosis(view: View): Block[] {
  return gravestFirst(view.evaluation.findings).flatMap((finding, index) => [
    ...(index === 0
      ? statement({ ...finding, severity: "info", doubt: undefined }, undefined, view)
      : statement(finding, finding.title, view)),
    ...evidence(finding, view),
  ]);
}

/**
 * The findings beside `doubts` and `explanation`. Warnings are open, and so are notices when a gate fails.
 * The rest is folded, with every table and chart.
 */
export function otherFindings(view: View): Split {
  const { evaluation, format, failed } = view;
  if (evaluation.mode === "diagnosis") return { open: diagnosis(view), folded: [] };
  const explaining = findExplanation(view);
  const open: Block[] = [];
  const folds: Block[] = [];
  const remarks: Block[] = [];
  for (const finding of gravestFirst(evaluation.findings)) {
    if (finding === explaining) continue;
    // What changed unmeasured is named even under a tick.
    if (isWarning(finding) || finding.code === "unread-change" || (failed && finding.severity === "notice")) {
      if (typeof finding.doubt !== "string") open.push(...statement(finding, finding.title, view));
      folds.push(...foldEvidence(finding, view));
    } else if (isBrief(view) && finding.chart ? showsChart(finding, view) : finding.table || finding.chart) {
      const role = finding.severity === "info" ? detailRole(view) : "note";
      const make = () => [...statement(finding, undefined, view), ...evidence(finding, view)];
      folds.push(...foldIfShown(view, nameFinding(finding), role, make));
    } else {
      remarks.push(...statement(finding, finding.title, view));
    }
  }
  // Even closed, a fold takes a line of the comment.
  const gathered = format !== "page" && evaluation.mode !== "single" && folds.length > 1;
  if (gathered) return { open, folded: fold("More findings", "note", [...remarks, ...folds]) };
  return { open, folded: [...folds, ...fold("More findings", "note", remarks)] };
}
