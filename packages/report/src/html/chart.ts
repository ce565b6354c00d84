import { dot, line, type Markish, plot, rectX, ruleX, type ScaleOptions, text } from "@observablehq/plot";
import { type Axis, type Chart, plural } from "@predgate/core";
import { DOMParser } from "linkedom/worker";
import type { Figure } from "../document.js";
import { escapeHtml } from "../markup.js";
import { isNumber } from "../sections/numbers.js";
import { printable, shorten } from "../spans.js";
import { type DrawnSeries, legendToHtml, MOST_POINTS, prepareSeries } from "./series.js";

const MOST_RANGES = 12;
const TICKS = 6;

/** Small enough that its text can be read when it is scaled to a phone. */
const FRAME = { width: 420, height: 300, marginTop: 28, marginRight: 18, marginBottom: 42, marginLeft: 52 };

const plain = (message: string, limit: number) => shorten(printable(message).replaceAll("`", ""), limit);

function chooseScale({ label, scale, categories }: Axis, values: number[]): ScaleOptions {
  const common = { label: plain(label, 60), labelArrow: "none" as const, grid: true };
  if (!categories && scale === "log") {
    // Asking for more ticks than there are decades brings nine lines to each.
    const decades = Math.floor(Math.log10(Math.max(...values) / Math.min(...values)));
    return { ...common, type: "log", ticks: decades >= 2 ? Math.min(decades, TICKS) : TICKS, tickFormat: "~g" };
  }
  if (!categories) {
    const size = Math.max(...values.map(Math.abs));
    const long = size >= 1e4 || size < 1e-3;
    return { ...common, type: "linear", nice: true, ticks: TICKS, ...(long && { tickFormat: "~s" }) };
  }
  const every = Math.ceil(categories.length / 8);
  const shown = [...categories.keys()].filter((index) => index % every === 0);
  const tickFormat = (index: number) => plain(categories[index] ?? "", Math.floor(56 / shown.length));
  return { ...common, type: "linear", inset: 16, ticks: shown, tickFormat };
}

/** A stretch is shaded. A range of one place, such as the best epoch, is a rule with its label above the chart. */
function rangeMarks({ ranges = [], x: axis }: Chart): Markish[] {
  const isLog = axis.scale === "log";
  const drawable = ranges.filter(({ from, to }) => [from, to].every((x) => isNumber(x) && (!isLog || x > 0)));
  const stretches = drawable.filter(({ from, to }) => from !== to).slice(0, MOST_RANGES);
  const places = drawable.filter(({ from, to }) => from === to).slice(0, MOST_RANGES);
  const middle = ({ from, to }: (typeof ranges)[number]) => (isLog ? Math.sqrt(from * to) : (from + to) / 2);
  const labels = { x: middle, text: ({ label }: { label: string }) => plain(label, 24), frameAnchor: "top" as const };
  return [
    rectX(stretches, { x1: "from", x2: "to", fill: "currentColor", fillOpacity: 0.08, inset: -2 }),
    text(stretches, { ...labels, dy: 4 }),
    ruleX(places, { x: "from", strokeDasharray: "3 3" }),
    text(places, { ...labels, dy: -13, fontWeight: "bold" }),
  ];
}

function seriesMarks({ points, style, stroke, dashes, width, symbol }: DrawnSeries): Markish[] {
  if (style === "points") {
    return [dot(points, { stroke, symbol, r: 2.5, strokeWidth: 1, strokeOpacity: points.length > 100 ? 0.6 : 1 })];
  }
  const path = line(points, { stroke, strokeWidth: width, strokeDasharray: dashes });
  return style !== "reference" && points.length <= 20 ? [path, dot(points, { fill: stroke, r: 2.5 })] : [path];
}

/** A label stands on the side of its point that has more room. One that would cover another is left out. */
function labelMarks({ labels = [], domains }: Figure): Markish[] {
  const share = (axis: 0 | 1, place: number): number => {
    const [low = 0, high = 1] = domains?.[axis] ?? [];
    return (place - low) / (high - low || 1);
  };
  const placed: typeof labels = [];
  for (const label of labels.filter(({ x, y }) => isNumber(x) && isNumber(y))) {
    const covers = ({ x, y }: typeof label) =>
      Math.abs(share(0, x) - share(0, label.x)) < 0.25 && Math.abs(share(1, y) - share(1, label.y)) < 0.06;
    if (!placed.some(covers)) placed.push(label);
  }
  return placed.map(({ x, y, text: name }) => {
    const side =
      share(0, x) > 0.5 ? ({ textAnchor: "end", dx: -6 } as const) : ({ textAnchor: "start", dx: 6 } as const);
    const halo = { fill: "currentColor", stroke: "var(--page)" };
    return text([[x, y]], { text: () => plain(name, 20), className: "point-label", ...side, ...halo });
  });
}

function drawSvg(figure: Figure, series: DrawnSeries[], cursor: number | undefined): string {
  const { chart, domains } = figure;
  const scale = (axis: Axis, index: 0 | 1): ScaleOptions => {
    const domain = domains?.[index];
    const values = domain ?? series.flatMap(({ points }) => points.map((point) => point[index]));
    return { ...chooseScale(axis, values), domain };
  };
  const hasCursor = cursor !== undefined;
  const svg = plot({
    ...FRAME,
    document: new DOMParser().parseFromString("<html></html>", "text/html") as unknown as Document,
    className: "plot",
    // The cursor moves by a share of the axis, whose ends must then not be rounded.
    x: { ...scale(chart.x, 0), ...(hasCursor && { nice: false }) },
    y: scale(chart.y, 1),
    marks: [
      rangeMarks(chart),
      series.map(seriesMarks),
      labelMarks(figure),
      hasCursor ? ruleX([cursor], { className: "cursor" }) : null,
    ],
  });
  svg.querySelector("style")?.remove();
  svg.setAttribute("role", "img");
  svg.setAttribute("style", `--span:${FRAME.width - FRAME.marginLeft - FRAME.marginRight}px`);
  // Positions to a hundredth of a pixel are enough, and halve the page.
  return svg.outerHTML.replace(/ (?:d|transform)="[^"<>]*"/g, (path) => path.replace(/(\.\d\d)\d+(?![\de])/g, "$1"));
}

function noteThinning(series: DrawnSeries[]): string {
  const longest = Math.max(...series.map(({ pointsGiven }) => pointsGiven));
  if (longest <= MOST_POINTS) return "";
  return `<p class="small">Thinned from ${plural(longest, "point")}, keeping the highest and lowest.</p>`;
}

/** A chart as a figure with its legend. With `cursor` it has a rule at that x, which `--at` (0 to 1) moves rightwards. */
export function chartToHtml(figure: Figure, cursor?: number): string {
  const series = prepareSeries(figure.chart);
  if (series.length === 0) return "";
  const title = escapeHtml(plain(figure.chart.title, 120));
  const svg = drawSvg(figure, series, cursor).replace("<svg", () => `<svg aria-label="${title}"`);
  return `<figure><figcaption><b>${title}</b>${legendToHtml(series)}</figcaption>${svg}${noteThinning(series)}</figure>`;
}
