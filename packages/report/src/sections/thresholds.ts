import type { Curves, Evaluation, OperatingPoint, Sides } from "@predgate/core";
import { type Block, fold, note, paragraph, type Slider, table } from "../document.js";
import { quoteName } from "../names.js";
import { chart, nameSides, traceSides } from "./curves.js";
import { gravestFirst } from "./findings.js";
import { isNumber, value } from "./numbers.js";
import type { View } from "./view.js";

const MOST_STOPS = 1000;
const USUAL_THRESHOLD = 0.5;
const MEASURES = ["precision", "recall", "f1"] as const;
const TITLES = ["Precision", "Recall", "F1"];

type Figures = Partial<Record<(typeof MEASURES)[number], number | null>>;

const formatFigures = (figures: Figures | undefined) => MEASURES.map((id) => value(figures?.[id]));

/** Says so when a PR keeps every score and only moves the threshold. */
export function thresholdChange({ thresholdOnly, assumed }: Evaluation): Block[] {
  if (!thresholdOnly) return [];
  const { baseThreshold, threshold } = assumed;
  const move = isNumber(baseThreshold) && isNumber(threshold) ? `, from ${baseThreshold} to ${threshold}` : "";
  return [paragraph(`The scores are the same on both sides. Only the threshold changed${move}.`)];
}

/** The positive class as the gates saw it, whatever made the predictions. */
function gatedFigures({ classes, curves }: Evaluation, side: "base" | "head"): Figures | null {
  const metrics = classes.find(({ label }) => label === curves!.label)?.metrics;
  const figures = Object.fromEntries(MEASURES.map((id) => [id, metrics?.[id]?.[side]]));
  return Object.values(figures).some(isNumber) ? figures : null;
}

/** The stop at the threshold in use. Where the file has its own predictions, the one that comes nearest to them. */
function findStart(points: OperatingPoint[], threshold: number | null | undefined, gated: Figures | null): number {
  const distance = (point: OperatingPoint) => {
    if (isNumber(threshold) || !gated) return Math.abs(point.threshold - (threshold ?? USUAL_THRESHOLD));
    return MEASURES.reduce((sum, id) => sum + Math.abs((point[id] ?? 0) - (gated[id] ?? 0)), 0);
  };
  const distances = points.map(distance);
  const least = Math.min(...distances);
  const usual = points.findIndex((point) => point.threshold === USUAL_THRESHOLD);
  return distances[usual] === least ? usual : Math.max(0, distances.indexOf(least));
}

function nameThresholds({ assumed, findings }: Evaluation): Map<unknown, string> {
  const advice = gravestFirst(findings).find(({ data }) => isNumber(data?.threshold));
  return new Map<unknown, string>([
    [advice?.data?.threshold, "Suggested"],
    [assumed.baseThreshold, "The base's"],
    [assumed.threshold, "In use"],
  ]);
}

/** The stops from the scores, with the grid's round thresholds between them. Older results have only the grid. */
function mergeStops({ stops, grid }: Curves): Sides<OperatingPoint[]> {
  const merge = (fromScores: OperatingPoint[] | null | undefined, round: OperatingPoint[] | null) => {
    if (!fromScores?.length) return round;
    const taken = new Set(fromScores.map(({ threshold }) => threshold));
    const [lowest, highest] = [fromScores[0]!.threshold, fromScores.at(-1)!.threshold];
    const between = (round ?? []).filter(
      ({ threshold }) => threshold > lowest && threshold < highest && !taken.has(threshold),
    );
    return [...fromScores, ...between].sort((a, b) => a.threshold - b.threshold);
  };
  return { base: merge(stops?.base, grid.base), head: merge(stops?.head, grid.head) };
}

export function thresholdSlider({ evaluation, format }: View): Block[] {
  const { curves, assumed } = evaluation;
  if (!curves || format !== "page") return [];
  const sides = mergeStops(curves);
  const points = (sides.head ?? []).slice(0, MOST_STOPS);
  if (points.length < 2 || !points.every(({ threshold }) => isNumber(threshold))) return [];

  const gated = { base: gatedFigures(evaluation, "base"), head: gatedFigures(evaluation, "head") };
  const fixedRows = nameSides(gated).map(({ name, data }) => [`${name}, as gated`, ...formatFigures(data)]);
  const movingRows = (index: number) =>
    nameSides(sides).map(({ name, data }) => [`${name}, at this threshold`, ...formatFigures(data[index])]);
  const names = nameThresholds(evaluation);
  const stops = points.map(({ threshold }, index) => {
    // Never rounded: a rounded threshold could fall on the other side of a score, and give other figures.
    return { threshold, text: String(threshold), name: names.get(threshold), cells: movingRows(index).flat() };
  });
  const start = findStart(points, assumed.threshold, gated.head);
  const [startTable] = table([...fixedRows, ...movingRows(start)], Infinity, [
    { title: "Side", align: "left", cell: (row) => row[0]! },
    ...TITLES.map((title, index) => ({ title, cell: (row: string[]) => row[index + 1]! })),
  ]);
  const slider: Slider = {
    type: "slider",
    chart: chart("F1 by threshold", "Threshold", "F1", traceSides(sides, "threshold", "f1")).chart,
    table: startTable!,
    stops,
    start,
  };
  const ownPredictions = " The file has its own predictions, so the slider opens at the threshold nearest to them.";
  const remark = `The figures are for class ${quoteName(curves.label)}.`;
  return fold("Try a threshold", "reference", [
    slider,
    note(assumed.threshold === null ? remark + ownPredictions : remark),
  ]);
}
