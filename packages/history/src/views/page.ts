import { formatCount } from "@predgate/core";
import {
  type Block,
  blocksToHtml,
  type Cell,
  difference,
  escapeHtml,
  fold,
  inline,
  note,
  printable,
  shorten,
  value,
  wrapInPage,
} from "@predgate/report/internal";
import type { ClassTrend, History, MetricInfo } from "../types.js";
import { composeRow } from "./brief.js";
import {
  acceptanceLog,
  classesByChange,
  lastKnown,
  leftOutList,
  metricTable,
  problemList,
  rowLists,
  stepTable,
  summary,
  type View,
} from "./sections.js";
import { HISTORY_STYLE } from "./style.js";
import { drawSparkline, drawTrend } from "./trend.js";
import {
  asChange,
  chainedCell,
  chainedLevels,
  describeMove,
  describePeriod,
  headline,
  latestValue,
  linkTo,
  seriesOf,
  shortName,
  TREND_WORDS,
  title,
  trendOf,
  worstFirst,
} from "./wording.js";

const MOST_CLASSES = 48;

const plain = (words: string): string => escapeHtml(shorten(printable(words), 200));

const anchorOf = ({ history, evaluation }: View): string => `model-${history.evaluations.indexOf(evaluation) + 1}`;

function drawMove({ text }: Cell, words = ""): string {
  const arrow = { "+": "▲ ", "−": "▼ " }[text[0] ?? ""] ?? "";
  return `<p class="move">${arrow}${plain(text)} <span>${words}</span></p>`;
}

function drawCostliest({ history, evaluation: { steps, costliest } }: View): string {
  const step = costliest === null ? undefined : steps[costliest];
  if (!step) return "No change made it worse";
  const [href, name] = [linkTo(history, step), plain(shortName(step))];
  return `Costliest: ${href ? `<a href="${escapeHtml(href)}">${name}</a>` : name} ${plain(title(step))}`;
}

function drawModelCard(view: View): string {
  const { evaluation } = view;
  const trend = trendOf(evaluation);
  return `<div class="card ${trend}"><h3><a href="#${anchorOf(view)}">${plain(evaluation.name)}</a></h3>
${drawMove(chainedCell(evaluation), TREND_WORDS[trend])}
<p class="small">${inline(evaluation.metrics[evaluation.metric]!.title)} is now ${value(latestValue(evaluation))}</p>
${drawSparkline(seriesOf(evaluation).levels)}<p class="small">${drawCostliest(view)}</p></div>`;
}

function drawClassCard({ label, values, deltas, chained }: ClassTrend, { better }: MetricInfo): string {
  const change = difference(asChange(chained, lastKnown(values)), better);
  return `<div class="card ${change.trend ?? "level"}"><h3>${plain(label)}</h3>
${drawMove(change)}<p class="small">Now ${value(lastKnown(values))}</p>${drawSparkline(chainedLevels(values, deltas))}</div>`;
}

function drawClasses({ evaluation }: View): string {
  const classes = classesByChange(evaluation);
  const about = evaluation.metrics[classes[0]?.metric ?? ""];
  if (!about) return "";
  const cards = classes.slice(0, MOST_CLASSES).map((each) => drawClassCard(each, about));
  const omitted = classes.length - cards.length;
  const rest = omitted > 0 ? `<p class="small">The JSON has the other ${formatCount(omitted)}.</p>` : "";
  return `<details open><summary>${inline(about.title)} of each class, those that fell most first</summary>
<div class="cards classes">${cards.join("\n")}</div>${rest}</details>`;
}

/** Long tables start closed, so that the next model's trend is not far below. */
const closed = (blocks: Block[]): Block[] =>
  blocks.map((block) => (block.type === "fold" ? { ...block, role: "action" } : block));

async function drawSection(view: View): Promise<string> {
  const { history, evaluation } = view;
  return [
    `<section id="${anchorOf(view)}">`,
    history.evaluations.length > 1 ? `<h2>${plain(evaluation.name)}: ${inline(describeMove(evaluation))}</h2>` : "",
    await blocksToHtml(summary(view)),
    drawTrend(view),
    await blocksToHtml([...metricTable(view), ...acceptanceLog(view), ...problemList(view)]),
    drawClasses(view),
    await blocksToHtml(closed([...fold("Every step", "note", stepTable(view)), ...rowLists(view)])),
    "</section>",
  ].join("\n");
}

export async function drawPage(history: History): Promise<string> {
  if (history.row !== undefined) {
    return wrapInPage(`Row ${history.row}`, await blocksToHtml(composeRow(history, "page")), HISTORY_STYLE);
  }
  const views = worstFirst(history).map((evaluation): View => ({ history, evaluation, format: "page" }));
  const method =
    "Each change is measured on the rows that it shares with the version before, and the changes are added up.";
  const body = [
    `<h1>${inline(headline(history))}</h1>`,
    await blocksToHtml([note(`${describePeriod(history)} ${method}`)]),
    `<div class="cards overview">${views.map(drawModelCard).join("\n")}</div>`,
    ...(await Promise.all(views.map(drawSection))),
    await blocksToHtml(leftOutList(history)),
  ];
  return wrapInPage(headline(history).replaceAll("`", ""), body.join("\n"), HISTORY_STYLE);
}
