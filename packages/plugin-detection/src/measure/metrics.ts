// The twelve figures of pycocotools, in its order.
import type { Measured, TaskMetric, TaskRows, WeightedMetric } from "@predgate/core";
import { averageRecall } from "./curve.js";
import { OVERLAP_LIMITS } from "./match.js";
import type { Subset, Weighed } from "./subset.js";

export interface Figure {
  id: string;
  title: string;
  /** An index into `SIZES`. */
  size: number;
  /** For an average precision at one limit, that limit's index. */
  limit?: number;
  ofClass(weighed: Weighed): number;
}

const SIZE_NAMES = ["", "small", "medium", "large"];

const overLimits = ({ precisions }: Weighed): number =>
  precisions().reduce((sum, each) => sum + each) / OVERLAP_LIMITS.length;

const recallOf =
  (most: number) =>
  ({ curve, weights, total }: Weighed): number =>
    averageRecall(curve, weights, total, most);

function atLimit(percent: number): Figure {
  const limit = OVERLAP_LIMITS.indexOf(percent / 100);
  return {
    id: `map_${percent}`,
    title: `mAP@${percent}`,
    size: 0,
    limit,
    ofClass: ({ precisions }) => precisions()[limit]!,
  };
}

function bySize({ id, title, ofClass }: Figure): Figure[] {
  return [1, 2, 3].map((size) => ({
    id: `${id}_${SIZE_NAMES[size]}`,
    title: `${title} of ${SIZE_NAMES[size]} objects`,
    size,
    ofClass,
  }));
}

const MAP: Figure = { id: "map", title: "mAP", size: 0, ofClass: overLimits };
const MAR: Figure = { id: "mar", title: "mAR", size: 0, ofClass: recallOf(Infinity) };
const withMost = (most: number): Figure => ({
  id: `mar_${most}`,
  title: `mAR@${most}`,
  size: 0,
  ofClass: recallOf(most),
});

export const FIGURES = [MAP, atLimit(50), atLimit(75), ...bySize(MAP), withMost(1), withMost(10), MAR, ...bySize(MAR)];

const NO_SIZES = { undefined: "the images' sizes are unknown. Give them with the option `sizes`" };

function measureFigure({ size, ofClass }: Figure, subset: Subset): WeightedMetric {
  const nothing = { undefined: `the truth has no ${size > 0 ? `${SIZE_NAMES[size]} ` : ""}box` };
  const labelsOf = (label?: number): number[] => (label === undefined ? subset.labels : [label]);
  return {
    value(weights, only): Measured {
      let [sum, classes] = [0, 0];
      for (const label of labelsOf(only)) {
        const weighed = subset.weigh(weights, size, label);
        if (weighed.total === 0) continue;
        sum += ofClass(weighed);
        classes++;
      }
      return classes > 0 ? sum / classes : nothing;
    },
    holders(only) {
      if (only === undefined && size === 0) return null;
      return Int32Array.from(new Set(labelsOf(only).flatMap((label) => [...subset.curve(size, label).truth]))).sort();
    },
  };
}

/** `findSubset` gives nothing for a size that the side cannot tell. */
export function cocoMetrics(
  findSubset: (rows: TaskRows, picked: Int32Array, size: number) => Subset | undefined,
): TaskMetric[] {
  return FIGURES.map((figure) => ({
    id: figure.id,
    title: figure.title,
    better: "higher",
    gated: figure === MAP,
    shown: figure === MAP || figure.id === "map_50",
    perClass: figure === MAP,
    percentiles: true,
    ...(figure.size > 0 && figure.ofClass === overLimits && { partOf: MAP.id }),
    fromRows(rows, picked) {
      const subset = findSubset(rows, picked, figure.size);
      return subset ? measureFigure(figure, subset) : { value: () => NO_SIZES };
    },
  }));
}
