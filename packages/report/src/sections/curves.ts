import { type Evaluation, formatCount, type OperatingPoint, plural, type Series, type Sides } from "@predgate/core";
import { type Block, type Figure, fold, note } from "../document.js";
import { quoteName } from "../names.js";
import { isNumber } from "./numbers.js";
import type { View } from "./view.js";

/** A result with fewer residuals than this has them all. */
const FEWEST_THINNED = 500;

const CHANCE: Series = {
  name: "Chance",
  style: "reference",
  points: [
    [0, 0],
    [1, 1],
  ],
};

export function nameSides<T>({ base, head }: Sides<T>): { name: string; data: T }[] {
  const sides = [
    { name: "Base", data: base },
    { name: base ? "PR" : "Model", data: head },
  ];
  return sides.flatMap(({ name, data }) => (data ? [{ name, data }] : []));
}

export function traceSides(sides: Sides<OperatingPoint[]>, x: keyof OperatingPoint, y: keyof OperatingPoint): Series[] {
  return nameSides(sides).map(({ name, data }) => ({
    name,
    points: data.flatMap((point): Series["points"] =>
      isNumber(point[x]) && isNumber(point[y]) ? [[point[x], point[y]]] : [],
    ),
  }));
}

export function chart(title: string, x: string, y: string, series: Series[]): Figure {
  return { type: "chart", chart: { title, x: { label: x }, y: { label: y }, series } };
}

export function curves({ evaluation: { curves }, format }: View): Block[] {
  if (!curves || format === "terminal") return [];
  const { points, label } = curves;
  const precisionRecall = chart("Precision–recall", "Recall", "Precision", traceSides(points, "recall", "precision"));
  if (format === "comment") return fold("Precision–recall curve", "reference", [precisionRecall]);
  const roc = chart("ROC", "False positive rate", "Recall", [
    ...traceSides(points, "falsePositiveRate", "recall"),
    CHANCE,
  ]);
  return fold("Curves", "reference", [precisionRecall, roc, note(`With ${quoteName(label)} as the positive class.`)]);
}

function noteThinning({ rows, residuals }: Evaluation): Block[] {
  const drawn = residuals?.head?.length ?? 0;
  if (drawn < FEWEST_THINNED || drawn >= rows) return [];
  return [
    note(`Thinned to ${formatCount(drawn)} of ${plural(rows, "row")}: the most extreme, and a spread of the rest.`),
  ];
}

/** A chart for each side, on the same axes: in one chart, the second cloud of dots would hide the first. */
export function residuals({ evaluation, format }: View): Block[] {
  if (!evaluation.residuals || format !== "page") return [];
  const sides = nameSides(evaluation.residuals);
  const extent = (axis: 0 | 1) => {
    const sorted = sides
      .flatMap(({ data }) => data.map((point) => point[axis]))
      .filter(isNumber)
      .sort((a, b) => a - b);
    return [sorted[0] ?? 0, sorted.at(-1) ?? 0];
  };
  const [x, [low = 0, high = 0]] = [extent(0), extent(1)];
  const zero: Series = { name: "No error", style: "reference", points: x.map((end) => [end, 0]) };
  const charts = sides.map(
    ({ name, data }): Figure => ({
      labels: (evaluation.outliers?.[name === "Base" ? "base" : "head"] ?? []).map(({ id, predicted, residual }) => ({
        x: predicted,
        y: residual,
        text: id,
      })),
      ...chart(name, "Predicted", "Truth − predicted", [
        { name: `${name}'s rows`, points: data, style: "points" },
        zero,
      ]),
      domains: [x, [Math.min(0, low), Math.max(0, high)]],
    }),
  );
  return fold("Residuals", "reference", [...charts, ...noteThinning(evaluation)]);
}
