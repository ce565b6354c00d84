// A history's tables and sentences, as the report's blocks.
import { plural, quoteList } from "@predgate/core";
import {
  type Block,
  type Cell,
  difference,
  type Format,
  figure,
  fold,
  interval,
  isNumber,
  list,
  note,
  paragraph,
  quoteName,
  type TableColumn,
  table,
  value,
} from "@predgate/report/internal";
import type { Commit, EvaluationHistory, History, Step, TrackedRow } from "../types.js";
import { chainedCell, day, diverges, latestValue, linkTo, readSteps, seriesOf, shortName, title } from "./wording.js";

/** One evaluation, as one format shows it. */
export interface View {
  history: History;
  evaluation: EvaluationHistory;
  format: Format;
}

export const MOST_ROWS: Record<Format, number> = { terminal: 5, comment: 10, page: 1000 };
const MOST_STEPS: Record<Format, number> = { terminal: 12, comment: 30, page: 5000 };

/** Users' own words. Only the page can show them with their backticks. */
const said = (text: string): Cell => ({ text, verbatim: true });

function showCell(cell: string | number, { format }: View): Cell {
  if (typeof cell === "number") return { text: figure(cell), order: cell };
  return format === "page" || cell === "" ? said(cell) : { text: quoteName(cell) };
}

export function commitCell(history: History, commit: Commit): Cell {
  return { text: shortName(commit), href: linkTo(history, commit) };
}

function commitColumns<T>({ history }: View, commitOf: (item: T) => Commit): TableColumn<T>[] {
  return [
    { title: "Date", align: "left", cell: (item) => day(commitOf(item)) },
    { title: "Commit", align: "left", cell: (item) => commitCell(history, commitOf(item)) },
    { title: "Subject", align: "left", cell: (item) => said(title(commitOf(item))) },
  ];
}

/** What sets a step apart, in a few words each. */
export function listMarks({ steps, costliest, acceptances }: EvaluationHistory, at: number): string[] {
  const { testSet, unpaired, error, tags } = steps[at]!;
  return [
    at === costliest && "costliest",
    acceptances.some(({ step }) => step === at) && "accepted",
    testSet === "changed" && "test set changed",
    unpaired !== null && "not paired",
    error !== null && "cannot be read",
    tags.length > 0 && quoteList(tags, 3),
  ].filter((mark) => mark !== false);
}

/** The sentences under an evaluation's heading. */
export function summary({ evaluation }: View): Block[] {
  const { steps, metric, metrics, costliest } = evaluation;
  const sentences: string[] = [];
  if (costliest !== null) {
    const step = steps[costliest]!;
    const change = step.metrics[metric];
    const noise = change?.interval ? ` (95% interval ${interval(change)})` : "";
    const drop = difference(change, metrics[metric]!.better).text;
    sentences.push(`The costliest change was ${shortName(step)}, ${quoteName(title(step), 80)}: ${drop}${noise}.`);
  }
  if (diverges(seriesOf(evaluation))) {
    const [first, last] = [readSteps(evaluation)[0]!.values[metric], latestValue(evaluation)];
    sentences.push(
      `On each version's own test set, ${metrics[metric]!.title} went from ${value(first)} to ${value(last)}. The chained change counts ` +
        "only the rows that each version shares with the one before.",
    );
  }
  const { length: unpaired } = steps.filter((step) => step.unpaired !== null);
  if (unpaired > 0)
    sentences.push(`The chained change leaves out ${plural(unpaired, "step")} that could not be paired.`);
  if (steps.at(-1)!.error !== null) sentences.push("The latest version cannot be read, so these figures are older.");
  return sentences.length > 0 ? [paragraph(sentences.join(" "))] : [];
}

export function metricTable({ evaluation }: View): Block[] {
  const { metrics, metric } = evaluation;
  const shown = Object.keys(metrics).filter((id) => id === metric || metrics[id]!.shown);
  return table(shown, shown.length, [
    { title: "Metric", align: "left", cell: (id) => metrics[id]!.title },
    { title: "First", cell: (id) => value(readSteps(evaluation).find(({ values }) => id in values)?.values[id]) },
    { title: "Latest", cell: (id) => value(latestValue(evaluation, id)) },
    { title: "Chained change", cell: (id) => chainedCell(evaluation, id) },
  ]);
}

/** The latest steps, newest first, and the costliest however old it is. */
export function stepTable(view: View): Block[] {
  const { steps, metric, metrics, costliest } = view.evaluation;
  const { title: metricTitle, better } = metrics[metric]!;
  const shown = [...steps.keys()].filter((at) => at === costliest || at >= steps.length - MOST_STEPS[view.format]);
  const change = (at: number) => steps[at]!.metrics[metric];
  const columns: TableColumn<number>[] = [
    ...commitColumns(view, (at: number) => steps[at]!),
    { title: metricTitle, cell: (at) => (steps[at]!.error === null ? value(steps[at]!.values[metric]) : "") },
    { title: "Change", cell: (at) => ({ ...difference(change(at), better), strong: at === costliest }) },
    { title: "95% interval", cell: (at) => (view.format === "terminal" ? "" : interval(change(at))) },
    { title: "Notes", align: "left", cell: (at) => listMarks(view.evaluation, at).join(", ") },
  ];
  return table(shown.reverse(), shown.length, columns, steps.length);
}

export function problemList({ evaluation, format }: View): Block[] {
  const faulty = evaluation.steps.filter(({ error, unpaired }) => (error ?? unpaired) !== null).reverse();
  const describe = (step: Step) => `${shortName(step)}: ${step.error ?? step.unpaired}`;
  return fold("Steps with no change", "note", list(faulty, MOST_ROWS[format], describe));
}

export function acceptanceLog(view: View): Block[] {
  const { acceptances, steps, metric, metrics } = view.evaluation;
  const { title: metricTitle, better } = metrics[metric]!;
  const log = table(acceptances.toReversed(), MOST_STEPS[view.format], [
    ...commitColumns(view, (entry: (typeof acceptances)[number]) => entry).slice(0, 2),
    { title: "Reason", align: "left", cell: ({ reason }) => said(reason) },
    { title: metricTitle, cell: ({ step }) => difference(steps[step]!.metrics[metric], better) },
    { title: "Gates", align: "left", cell: ({ gates }) => (gates.length > 0 ? quoteList(gates, 3) : "") },
  ]);
  return fold("What was accepted", "note", log);
}

function rowColumns<T extends Omit<TrackedRow, "id">>(view: View): TableColumn<T>[] {
  return [
    { title: "Truth", align: "left", cell: ({ truth }) => showCell(truth, view) },
    { title: "Output", align: "left", cell: ({ output }) => showCell(output, view) },
  ];
}

/** The rows that never work, and those that flip. */
export function rowLists(view: View): Block[] {
  const { alwaysWrong, unstable, quoted } = view.evaluation;
  if (!quoted) return [];
  function section<T extends TrackedRow>(heading: string, advice: string, rows: T[], count: TableColumn<T>): Block[] {
    const id: TableColumn<T> = { title: "Row", align: "left", cell: (row) => showCell(row.id, view) };
    const [listed] = table(rows, MOST_ROWS[view.format], [id, ...rowColumns<T>(view), count]);
    if (!listed) return [];
    const isSearchable = view.format === "page" && rows.length > MOST_ROWS.comment;
    return fold(heading, "note", [
      note(advice),
      isSearchable ? { type: "explorer", table: listed, filters: [] } : listed,
    ]);
  }
  const counted = (count: number): Cell => ({ text: String(count), order: count });
  return [
    ...section("Rows that no version got right", "Check their truth: some may be mislabelled.", alwaysWrong, {
      title: "Versions",
      cell: ({ versions }) => counted(versions),
    }),
    ...section("Rows that keep flipping", "`predgate history --row ID` shows what each version said.", unstable, {
      title: "Flips",
      cell: ({ flips }) => counted(flips),
    }),
  ];
}

/** Each class's trend, those that fell most first. */
export function classesByChange({ classes, metrics }: EvaluationHistory): EvaluationHistory["classes"] {
  const sign = metrics[classes[0]?.metric ?? ""]?.better === "lower" ? -1 : 1;
  return classes.toSorted((a, b) => sign * ((a.chained ?? 0) - (b.chained ?? 0)));
}

export const lastKnown = (values: (number | null)[]): number | null => values.findLast(isNumber) ?? null;

/** What `--row` found in one evaluation. */
export function rowStory(view: View): Block[] {
  const { row = [], steps } = view.evaluation;
  type Told = (typeof row)[number];
  const trends = { broken: "worse", fixed: "better" } as const;
  return table(row, row.length, [
    ...commitColumns(view, ({ step }: Told) => steps[step]!),
    ...rowColumns<Told>(view),
    { title: "Change", align: "left", cell: ({ change }) => (change ? { text: change, trend: trends[change] } : "") },
  ]);
}

/** "Row `r7` last broke in #15, and was fixed in #18". */
export function describeRow({ history, evaluation: { row = [], steps } }: View): string {
  const name = `Row ${quoteName(history.row ?? "")}`;
  const [broke, fixed] = ["broken", "fixed"].map((kind) => row.findLast(({ change }) => change === kind)?.step ?? -1);
  const at = (step: number) => `${shortName(steps[step]!)} on ${day(steps[step]!)}`;
  if (broke! >= 0)
    return `${name} last broke in ${at(broke!)}${fixed! > broke! ? `, and was fixed in ${at(fixed!)}` : ""}`;
  return fixed! >= 0 ? `${name} was fixed in ${at(fixed!)}` : `${name} is in ${plural(row.length, "version")}`;
}

export function leftOutList({ leftOut }: History): Block[] {
  const describe = ({ name, reason }: History["leftOut"][number]) => `${quoteName(name)}: ${reason}`;
  return fold("Left out", "note", list(leftOut, MOST_ROWS.comment, describe));
}
