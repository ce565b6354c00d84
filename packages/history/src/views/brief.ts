// The history for a terminal, and as markdown.
import type { TextOptions } from "@predgate/report";
import {
  type Block,
  blocksToMarkdown,
  difference,
  documentToText,
  type Format,
  fold,
  isNumber,
  note,
  quoteName,
  table,
  value,
} from "@predgate/report/internal";
import type { EvaluationHistory, History } from "../types.js";
import {
  acceptanceLog,
  classesByChange,
  commitCell,
  describeRow,
  lastKnown,
  leftOutList,
  MOST_ROWS,
  metricTable,
  problemList,
  rowLists,
  rowStory,
  stepTable,
  summary,
  type View,
} from "./sections.js";
import {
  asChange,
  chainedCell,
  chainedLevels,
  describeMove,
  describePeriod,
  diverges,
  headline,
  latestValue,
  seriesOf,
  TREND_WORDS,
  trendOf,
  worstFirst,
} from "./wording.js";

const BARS = "▁▂▃▄▅▆▇█";
const MOST_BARS = 16;

function sparkline(levels: (number | null)[]): string {
  const known = levels.filter(isNumber);
  const count = Math.min(known.length, MOST_BARS);
  if (count < 2) return "";
  const shown = Array.from({ length: count }, (_, bar) => known[Math.round((bar * (known.length - 1)) / (count - 1))]!);
  const [low, high] = [Math.min(...shown), Math.max(...shown)];
  return shown.map((level) => BARS[Math.round((high > low ? (level - low) / (high - low) : 0.5) * 7)]).join("");
}

function overview(history: History): Block[] {
  const costliest = ({ steps, costliest: at }: EvaluationHistory) =>
    at === null ? "" : commitCell(history, steps[at]!);
  return table(worstFirst(history), history.evaluations.length, [
    { title: "Model", align: "left", cell: ({ name }) => quoteName(name) },
    { title: "Outcome", align: "left", cell: (each) => TREND_WORDS[trendOf(each)] },
    { title: "Metric", align: "left", cell: ({ metrics, metric }) => metrics[metric]!.title },
    { title: "Latest", cell: (each) => value(latestValue(each)) },
    { title: "Chained", cell: (each) => chainedCell(each) },
    { title: "Trend", cell: (each) => sparkline(seriesOf(each).levels) },
    { title: "Costliest", align: "left", cell: costliest },
  ]);
}

function trendChart({ evaluation }: View): Block[] {
  const series = seriesOf(evaluation);
  const line = (name: string, heights: (number | null)[]) => ({
    name,
    points: heights.flatMap((height, at): [number, number][] => (height === null ? [] : [[at + 1, height]])),
  });
  const lines = [line("Model, chained", series.levels)];
  if (diverges(series)) lines.push(line("On each version's own test set", series.values));
  if (lines[0]!.points.length < 3) return [];
  const { title } = evaluation.metrics[evaluation.metric]!;
  return [{ type: "chart", chart: { title, x: { label: "Version" }, y: { label: title }, series: lines } }];
}

function classTable({ evaluation, format }: View): Block[] {
  const about = evaluation.metrics[evaluation.classes[0]?.metric ?? ""];
  if (!about || evaluation.classes.length <= 2) return [];
  const classes = table(classesByChange(evaluation), MOST_ROWS[format], [
    { title: "Class", align: "left", cell: ({ label }) => quoteName(label) },
    { title: about.title, cell: ({ values }) => value(lastKnown(values)) },
    { title: "Chained", cell: ({ chained, values }) => difference(asChange(chained, lastKnown(values)), about.better) },
    { title: "Trend", cell: ({ values, deltas }) => sparkline(chainedLevels(values, deltas)) },
  ]);
  return fold("Classes, those that fell most first", "note", classes);
}

function details(view: View): Block[] {
  const steps = stepTable(view);
  return [
    ...summary(view),
    ...metricTable(view),
    ...trendChart(view),
    ...(view.format === "comment" ? fold("Steps", "note", steps) : steps),
    ...acceptanceLog(view),
    ...problemList(view),
    ...classTable(view),
    ...rowLists(view),
  ];
}

const heading = (level: 1 | 2, text: string): Block => ({ type: "heading", level, text });

/** With `--row`, the report is about that row alone. */
export function composeRow(history: History, format: Format): Block[] {
  const holding = history.evaluations.filter(({ row = [] }) => row.length > 0);
  return holding.flatMap((evaluation, index) => {
    const view = { history, evaluation, format };
    const lead = history.evaluations.length > 1 ? `${quoteName(evaluation.name)}: ` : "";
    return [heading(index === 0 ? 1 : 2, lead + describeRow(view)), ...rowStory(view)];
  });
}

function compose(history: History, format: Format, onlyOverview = false): Block[] {
  if (history.row !== undefined) return composeRow(history, format);
  const opening = [heading(1, headline(history)), note(describePeriod(history))];
  const [first, second] = history.evaluations;
  if (onlyOverview) return [...opening, ...overview(history)];
  if (!second) return [...opening, ...details({ history, evaluation: first!, format }), ...leftOutList(history)];
  const sections = worstFirst(history).flatMap((evaluation) => {
    const view = { history, evaluation, format };
    const lead = heading(2, `${quoteName(evaluation.name)}: ${describeMove(evaluation)}`);
    return [lead, ...(format === "terminal" ? [...summary(view), ...acceptanceLog(view)] : details(view))];
  });
  const more = format === "terminal" ? [note("`--name NAME` lists one model's steps, classes and rows.")] : [];
  return [...opening, ...overview(history), ...sections, ...leftOutList(history), ...more];
}

/** The history for a terminal, in brief. */
export function renderHistoryText(history: History, options: TextOptions = {}): string {
  return documentToText(compose(history, "terminal"), options);
}

/** The history in GitHub's markdown. Over `maxLength` characters, it is only the overview. */
export function renderHistoryMarkdown(history: History, { maxLength = Infinity } = {}): string {
  const whole = blocksToMarkdown(compose(history, "comment"));
  return `${whole.length < maxLength ? whole : blocksToMarkdown(compose(history, "comment", true))}\n`;
}
