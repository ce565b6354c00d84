// The curves of some images: all of them, or a slice. The twelve metrics share them, and the work on each reweighting.
import { averagePrecisions, type Curve, makeCurve, type Placed, trueWeight } from "./curve.js";
import type { MatchedSide } from "./match.js";
import { orderImages } from "./order.js";

/** One class at one size, under some weights. */
export interface Weighed {
  curve: Curve;
  weights: Float64Array;
  /** The weight of its true boxes. */
  total: number;
  /** The average precision at each limit. */
  precisions(): number[];
}

export interface Subset {
  /** The classes that have a true box in these images. */
  labels: number[];
  curve(size: number, label: number): Curve;
  weigh(weights: Float64Array | null, size: number, label: number): Weighed;
}

interface Listed {
  boxes: number[];
  positions: number[];
}

const toPlaced = ({ boxes, positions }: Listed): Placed => ({
  boxes: Int32Array.from(boxes),
  positions: Int32Array.from(positions),
});

/** Sorts by falling score, and keeps the order of equal scores. Sorting plain numbers is far quicker than comparing. */
function byFallingScore({ boxes, positions }: Listed, scores: Float64Array): Placed {
  const rising = new Float64Array(boxes.length);
  for (let at = 0; at < boxes.length; at++) rising[at] = -scores[boxes[at]!]!;
  rising.sort();
  const used = new Int32Array(boxes.length);
  const sorted = { boxes: new Int32Array(boxes.length), positions: new Int32Array(boxes.length) };
  for (let at = 0; at < boxes.length; at++) {
    const key = -scores[boxes[at]!]!;
    let first = 0;
    for (let end = boxes.length; first < end; ) {
      const middle = (first + end) >> 1;
      if (rising[middle]! < key) first = middle + 1;
      else end = middle;
    }
    const place = first + used[first]!++;
    sorted.boxes[place] = boxes[at]!;
    sorted.positions[place] = positions[at]!;
  }
  return sorted;
}

/** Each class's true boxes and detections, image by image. A class with no true box has no curve, and is left out. */
function listByClass({ truth, found, ranks, maxDetections }: MatchedSide, picked: Int32Array, order: number[]) {
  const classes: ({ truth: Listed; found: Listed } | undefined)[] = [];
  const add = (listed: Listed, box: number, position: number): void => {
    listed.boxes.push(box);
    listed.positions.push(position);
  };
  for (const position of order) {
    for (let box = truth.starts[picked[position]!]!; box < truth.starts[picked[position]! + 1]!; box++) {
      if (truth.crowds[box]) continue;
      classes[truth.labels[box]!] ??= { truth: { boxes: [], positions: [] }, found: { boxes: [], positions: [] } };
      add(classes[truth.labels[box]!]!.truth, box, position);
    }
  }
  for (const position of order) {
    for (let box = found.starts[picked[position]!]!; box < found.starts[picked[position]! + 1]!; box++) {
      const own = classes[found.labels[box]!];
      if (own && ranks[box]! < maxDetections) add(own.found, box, position);
    }
  }
  return classes.map((own) => own && { truth: toPlaced(own.truth), found: byFallingScore(own.found, found.scores) });
}

function makeSubset(side: MatchedSide, picked: Int32Array, places: Int32Array): Subset {
  const order = [...picked.keys()].sort((a, b) => places[picked[a]!]! - places[picked[b]!]!);
  const classes = listByClass(side, picked, order);
  const ones = new Float64Array(picked.length).fill(1);
  const curves = new Map<number, Curve>();
  const keyOf = (size: number, label: number): number => label * side.sizes.length + size;
  let last = { weights: ones as Float64Array, weighed: new Map<number, Weighed>() };

  function curve(size: number, label: number): Curve {
    const key = keyOf(size, label);
    const none = toPlaced({ boxes: [], positions: [] });
    if (!curves.has(key))
      curves.set(key, makeCurve(side, size, classes[label]?.truth ?? none, classes[label]?.found ?? none));
    return curves.get(key)!;
  }

  function weighAnew(weights: Float64Array, own: Curve): Weighed {
    const total = trueWeight(own, weights);
    let precisions: number[] | undefined;
    return { curve: own, weights, total, precisions: () => (precisions ??= averagePrecisions(own, weights, total)) };
  }

  return {
    labels: classes.flatMap((own, label) => (own ? [label] : [])),
    curve,
    weigh(given, size, label) {
      const weights = given ?? ones;
      if (weights !== last.weights) last = { weights, weighed: new Map() };
      const key = keyOf(size, label);
      if (!last.weighed.has(key)) last.weighed.set(key, weighAnew(weights, curves.get(key) ?? curve(size, label)));
      return last.weighed.get(key)!;
    },
  };
}

/** Gives the same subset whenever the same rows are picked. */
export function subsetFinder(side: MatchedSide): (picked: Int32Array) => Subset {
  const places = new Int32Array(side.rows.length);
  for (const [place, row] of orderImages(side.rows).entries()) places[row] = place;
  const known = new Map<string, Subset>();
  return (picked) => {
    const key = picked.join();
    if (!known.has(key)) known.set(key, makeSubset(side, picked, places));
    return known.get(key)!;
  };
}
