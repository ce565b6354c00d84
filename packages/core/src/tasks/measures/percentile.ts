import { fromRows } from "../../measure/from-rows.js";
import { combineSides, type Gauge, signedSides } from "../../measure/gauge.js";
import { remember } from "../../rows/memo.js";
import { type Rows, scoredCount } from "../../rows/rows.js";

export const UNSCORED = { undefined: "no row has a value for it" };

/** The density at a percentile is read over this many standard errors of its rank, to each side. */
const BANDWIDTH = 1.5;
/** With fewer values beyond a percentile, the density there is unknown. */
const FEWEST_BEYOND = 5;

/** Every number of a measure, sorted. `places` is how many they stand for, and `parts` each one's share of its row. */
function sortNumbers({ measures, picked, length, weights, counts }: Rows, id: string) {
  const column = measures[id]!;
  const { values } = (column.type === "lists" ? column.items : column) as { values: Float64Array };
  const found: { value: number; row: number; part: number }[] = [];
  let places = 0;
  let weight = 0;
  for (let row = 0; row < length; row++) {
    const at = picked[row]!;
    const repeats = weights?.[row] === 0 ? 0 : scoredCount(column, at);
    const [start, end] = column.type === "lists" ? [column.offsets[at]!, column.offsets[at + 1]!] : [at, at + 1];
    for (let item = start; item < end && repeats > 0; item++) {
      if (!Number.isNaN(values[item])) found.push({ value: values[item]!, row, part: 1 / repeats });
    }
    places += repeats * (counts?.[row] ?? 1);
    weight += repeats > 0 ? (weights?.[row] ?? 1) : 0;
  }
  found.sort((a, b) => a.value - b.value);
  return {
    values: Float64Array.from(found, ({ value }) => value),
    rows: Int32Array.from(found, ({ row }) => row),
    parts: Float64Array.from(found, ({ part }) => part),
    places,
    weight,
  };
}

type Sorted = ReturnType<typeof sortNumbers>;

/** NumPy's linear percentile, or NaN. Weights stretch each value's place in the order, and repeats share their row's. */
function percentile(
  { values, rows, parts, places, weight }: Sorted,
  share: number,
  weights: Float64Array | null,
): number {
  const widthAt = (rank: number): number => (parts[rank]! * (weights ? weights[rows[rank]!]! : 1) * places) / weight;
  let total = 0;
  let last = -1;
  for (let rank = 0; rank < rows.length; rank++) {
    const width = widthAt(rank);
    total += width;
    if (width > 0) last = rank;
  }
  if (last < 0 || share === 1) return values[last] ?? Number.NaN;
  const place = Math.max(0, total - 1) * share;
  const below = Math.floor(place + 1e-9);
  let rank = 0;
  let reached = widthAt(0);
  const valueAt = (wanted: number): number => {
    while (rank < last && reached <= wanted * (1 + 1e-11) + 1e-9) reached += widthAt(++rank);
    return values[rank]!;
  };
  const low = valueAt(below);
  return low + Math.max(0, place - below) * (valueAt(below + 1) - low);
}

/** Woodruff's linearisation: the share of rows above the percentile, over the density there. `null` if that is unknown. */
function findInfluence(sorted: Sorted, share: number, { length, weights }: Rows): Float64Array | null {
  const { values, rows, parts, places, weight } = sorted;
  if (places * Math.min(share, 1 - share) < FEWEST_BEYOND - 1e-9) return null;
  const reach = BANDWIDTH * Math.sqrt((share * (1 - share)) / places);
  const [low, value, high] = [share - reach, share, share + reach].map((each) => percentile(sorted, each, weights)) as [
    number,
    number,
    number,
  ];
  if (low === value || value === high) return null;
  const slope = (high - low) / (2 * reach) / weight;
  const above =
    parts.reduce((sum, part, rank) => sum + (values[rank]! > value ? part * (weights?.[rows[rank]!] ?? 1) : 0), 0) /
    weight;
  const influence = new Float64Array(length);
  for (let rank = 0; rank < rows.length; rank++)
    influence[rows[rank]!]! += slope * parts[rank]! * (+(values[rank]! > value) - above);
  return influence;
}

/**
 * The interval is linearised where it can be, since reweighting a percentile gives too wide a one. The gate is still
 * reweighted, because a PR could inflate the density's estimate with a few absurd values.
 */
export function fromPercentile(
  id: string,
  share: number,
): Pick<Gauge, "value" | "effects" | "largestEffect" | "influences" | "reweigh"> {
  const sorted = (rows: Rows): Sorted => remember(rows.memo, `sorted ${id}`, () => sortNumbers(rows, id));
  const measuring = fromRows({
    reads: ({ measures }) => [measures[id]!],
    prepare: (rows) => ({
      value(weights) {
        const value = percentile(sorted(rows), share, weights);
        return Number.isNaN(value) ? UNSCORED : value;
      },
    }),
  });
  const influences: Gauge["influences"] = (draw) => {
    const sides = signedSides(draw).map(([rows, slope]) => ({
      values: findInfluence(sorted(rows), share, rows)!,
      centre: 0,
      slope,
    }));
    return sides.every(({ values }) => values) ? { positions: null, values: combineSides(sides) } : null;
  };
  return { ...measuring, influences };
}
