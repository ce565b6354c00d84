// The page's charts. Places along the x axis are percentages, so a chart fits any screen while its text keeps its size.
// A charting library draws at one width, and scales its text down with it.
import {
  difference,
  escapeHtml,
  figure,
  interval,
  isNumber,
  printable,
  shorten,
  value,
} from "@predgate/report/internal";
import { extent, nice, ticks } from "d3-array";
import { listMarks, type View } from "./sections.js";
import { day, diverges, linkTo, seriesOf, shortName, title } from "./wording.js";

type Heights = (number | null)[];

interface Frame {
  x(at: number): string;
  y(height: number): string;
}

const HEIGHT = 230;
/** Tags stand above the lines, and the marks of test sets and errors below. */
const [TOP, BOTTOM] = [26, 34];
const TICKS = 5;
/** The least share of the width between two tags' labels. */
const LABEL_GAP = 0.14;

const text = (words: string, limit = 300): string => escapeHtml(shorten(printable(words).replaceAll("`", ""), limit));

/** Each step stands in the middle of an equal part of the width. */
function makeFrame(steps: number, [low, high]: number[], top: number, bottom: number): Frame {
  const share = (height: number) => (high! > low! ? (height - low!) / (high! - low!) : 0.5);
  return {
    x: (at) => `${((100 * (at + 0.5)) / steps).toFixed(3)}%`,
    y: (height) => (bottom - share(height) * (bottom - top)).toFixed(1),
  };
}

const rangeOf = (heights: Heights): number[] => extent(heights.filter(isNumber)).map((end) => end ?? 0);

/** A `polyline` takes no percentages, so the line is drawn in a box that is stretched to the width. */
function drawLine(heights: Heights, { y }: Frame, boxHeight: number, kind: string): string {
  const points = heights.flatMap((height, at) => (height === null ? [] : `${at + 0.5},${y(height)}`));
  const box = `viewBox="0 0 ${heights.length} ${boxHeight}" preserveAspectRatio="none"`;
  return `<svg ${box}><polyline class="${kind}" points="${points.join(" ")}"/></svg>`;
}

export function drawSparkline(levels: Heights): string {
  const height = 40;
  const frame = makeFrame(levels.length, rangeOf(levels), 4, height - 4);
  const last = levels.findLastIndex(isNumber);
  const end = last < 0 ? "" : `<circle cx="${frame.x(last)}" cy="${frame.y(levels[last]!)}" r="3"/>`;
  return `<svg class="spark" height="${height}" aria-hidden="true">${drawLine(levels, frame, height, "course")}${end}</svg>`;
}

/** Where the chained line could have landed, from where it stood before the step. */
function listWhiskers({ evaluation: { steps, metric } }: View, levels: Heights): (number[] | null)[] {
  return steps.map(({ metrics }, at) => {
    const { delta = null, interval: ends = null } = metrics[metric] ?? {};
    const level = levels[at] ?? null;
    return ends && delta !== null && level !== null ? ends.map((end) => level - delta + end) : null;
  });
}

function describeStep({ evaluation }: View, at: number): string {
  const { steps, metric, metrics, acceptances } = evaluation;
  const step = steps[at]!;
  const change = step.metrics[metric];
  const delta = difference(change, metrics[metric]!.better).text;
  const noise = change?.interval ? ` (${interval(change)})` : "";
  const figures = `${metrics[metric]!.title} ${value(step.values[metric])}${delta && `, paired change ${delta}`}${noise}`;
  const lines = [
    `${day(step)} ${shortName(step)} ${title(step)}`,
    step.error ?? figures,
    listMarks(evaluation, at).join(", "),
    ...acceptances.filter((entry) => entry.step === at).map(({ reason }) => `Reason: ${reason}`),
  ];
  return lines
    .filter(Boolean)
    .map((line) => text(line))
    .join("\n");
}

/** A step's whole column is its link, so that a finger can hit it. */
function drawStep(view: View, at: number, frame: Frame, level: number | null, whisker: number[] | null): string {
  const { steps, costliest, acceptances } = view.evaluation;
  const step = steps[at]!;
  const [x, width] = [frame.x(at), (100 / steps.length).toFixed(3)];
  const parts = [
    `<title>${describeStep(view, at)}</title>`,
    `<rect class="column" x="${frame.x(at - 0.5)}" width="${width}%" height="${HEIGHT - 14}"/>`,
  ];
  if (whisker) {
    parts.push(`<line class="whisker" x1="${x}" x2="${x}" y1="${frame.y(whisker[0]!)}" y2="${frame.y(whisker[1]!)}"/>`);
  }
  if (level !== null) {
    const centre = `cx="${x}" cy="${frame.y(level)}"`;
    if (acceptances.some((entry) => entry.step === at)) parts.push(`<circle class="ring" ${centre} r="8"/>`);
    const radius = steps.length > 60 ? 2 : 3.5;
    parts.push(at === costliest ? `<circle class="costliest" ${centre} r="5"/>` : `<circle ${centre} r="${radius}"/>`);
  }
  const footer = (kind: string, sign: string) => `<text class="${kind}" x="${x}" y="${HEIGHT - 19}">${sign}</text>`;
  if (step.testSet === "changed") parts.push(footer("test-set", "▲"));
  if (step.error !== null) parts.push(footer("unread", "✕"));
  const href = linkTo(view.history, step);
  return href
    ? `<a class="step" href="${escapeHtml(href)}">${parts.join("")}</a>`
    : `<g class="step">${parts.join("")}</g>`;
}

function drawTags({ evaluation: { steps } }: View, { x }: Frame): string[] {
  let labelled = Infinity;
  return [...steps.entries()].reverse().flatMap(([at, { tags }]) => {
    if (tags.length === 0) return [];
    const rule = `<line class="tag" x1="${x(at)}" x2="${x(at)}" y1="16" y2="${HEIGHT - BOTTOM}"/>`;
    if (labelled - at < LABEL_GAP * steps.length) return rule;
    labelled = at;
    const anchor = at + 0.5 > (1 - LABEL_GAP) * steps.length ? " to" : "";
    return `${rule}<text class="tag-name${anchor}" x="${x(at)}" y="11">${text(tags.at(-1)!, 12)}</text>`;
  });
}

function drawAxes({ evaluation: { steps } }: View, { y }: Frame, [low, high]: number[]): string[] {
  const levels = ticks(low!, high!, TICKS);
  const spacing = levels.length > 1 ? levels[1]! - levels[0]! : 0;
  const label = (tick: number) => (Math.abs(tick) >= 1000 || tick === 0 ? figure(tick) : value(tick, spacing));
  const grid = levels.map(
    (tick) =>
      `<line class="grid" x2="100%" y1="${y(tick)}" y2="${y(tick)}"/><text class="tick" x="-6" y="${y(tick)}">${label(tick)}</text>`,
  );
  return [
    ...grid,
    `<text class="from" y="${HEIGHT - 2}">${text(day(steps[0]!))}</text>`,
    `<text class="to" x="100%" y="${HEIGHT - 2}">${text(day(steps.at(-1)!))}</text>`,
  ];
}

function drawLegend({ evaluation: { steps, costliest, acceptances } }: View, hasPlainLine: boolean): string {
  const sample = (shape: string) => `<svg width="20" height="18" aria-hidden="true">${shape}</svg>`;
  const line = (kind: string) => sample(`<polyline class="${kind}" points="0,9 20,9"/>`);
  const dot = (kind: string, radius: number) => sample(`<circle class="${kind}" cx="10" cy="9" r="${radius}"/>`);
  const sign = (kind: string, character: string) => sample(`<text class="${kind}" x="10" y="13">${character}</text>`);
  const entries = [
    `${line("course")} Chained, with each change's 95% interval`,
    hasPlainLine && `${line("plain")} On each version's own test set`,
    costliest !== null && `${dot("costliest", 5)} Costliest`,
    acceptances.length > 0 && `${dot("ring", 7)} Accepted`,
    steps.some(({ testSet }) => testSet === "changed") && `${sign("test-set", "▲")} Test set changed`,
    steps.some(({ error }) => error !== null) && `${sign("unread", "✕")} Cannot be read`,
  ];
  return entries.flatMap((entry) => (entry ? `<span>${entry}</span>` : [])).join("");
}

/** The first gated metric at each step. */
export function drawTrend(view: View): string {
  const { steps, metric, metrics } = view.evaluation;
  const series = seriesOf(view.evaluation);
  const { values, levels } = series;
  const whiskers = listWhiskers(view, levels);
  const [least, most] = rangeOf([...values, ...levels, ...whiskers.flat()]);
  const range = most! > least! ? nice(least!, most!, TICKS) : [least!, most!];
  const frame = makeFrame(steps.length, range, TOP, HEIGHT - BOTTOM);
  const hasPlainLine = diverges(series);
  const marks = [
    ...drawAxes(view, frame, range),
    ...drawTags(view, frame),
    hasPlainLine ? drawLine(values, frame, HEIGHT, "plain") : "",
    drawLine(levels, frame, HEIGHT, "course"),
    ...steps.map((_, at) => drawStep(view, at, frame, levels[at] ?? null, whiskers[at] ?? null)),
  ];
  const name = text(metrics[metric]!.title);
  return `<figure class="trend"><figcaption><b>${name}</b>${drawLegend(view, hasPlainLine)}</figcaption>
<svg height="${HEIGHT}" role="group" aria-label="${name} at each step">${marks.join("\n")}</svg></figure>`;
}
