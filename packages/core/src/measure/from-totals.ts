// The delta method for a metric of totals: a row's influence is its tallies times the metric's slope in each total.
import type { Measured } from "../plugin.js";
import { once, remember } from "../rows/memo.js";
import { allPositions, type Rows, rowsWhere } from "../rows/rows.js";
import { addByRow, CASES, indexByClass, listPositions } from "./by-class.js";
import { type Draw, type Gauge, type Influences, largestWeighted, NO_ROWS, signedSides } from "./gauge.js";
import { linearise, type TotalsFormula } from "./slopes.js";
import { FALSE_ALARM, HIT, KINDS, MISS, slotFor } from "./slots.js";
import { addUp, type Book, type Ledger, totalsFor } from "./totals.js";

/** Two terms that cancel leave about this share of their size, since their slopes are numerical. */
const RESIDUE = 1e-5;

function influencesInClass(formula: TotalsFormula, draw: Draw, label: number): Influences {
  const slopes = new Float64Array(CASES);
  for (const [side, [rows, sign]] of signedSides(draw).entries()) {
    const { ofSlot } = linearise(formula, totalsFor(formula.ledger, rows), label);
    for (const kind of [HIT, MISS, FALSE_ALARM])
      slopes[side * KINDS + kind] = sign * ofSlot(slotFor(kind, label)).influence;
  }
  return addByRow(sharedWork(formula.ledger, draw).allByClass()(label), slopes);
}

type Linear = ReturnType<typeof linearise>;

function addInfluences(
  ledger: Ledger,
  { ofRow, ofSlot, atRow }: Linear,
  rows: Rows,
  sign: number,
  influences: Float64Array,
): void {
  // The quicker way needs every class's slopes, which costs more than it saves on a slice of few rows.
  if (!ledger.addInfluences || rows.length < ledger.classes) {
    for (let row = 0; row < influences.length; row++) influences[row]! += sign * atRow(rows, row).influence;
    return;
  }
  const slots = KINDS * Math.max(ledger.classes, ledger.sums.length);
  const slopes = Float64Array.from({ length: slots }, (_, slot) => sign * ofSlot(slot).influence);
  ledger.addInfluences(rows, slopes, sign * ofRow, influences);
}

/** What the metrics of one ledger share about a draw. */
function sharedWork(ledger: Ledger, draw: Draw) {
  return remember(draw.memo, ledger, () => {
    const { length, weights } = (draw.base ?? draw.head)!;
    const changed = once(() => rowsWhere(length, ledger.differs(draw.base!, draw.head!)).slice());
    return {
      changed,
      changedByClass: once(() => indexByClass(ledger, draw, changed())),
      allByClass: once(() => indexByClass(ledger, draw, allPositions(length))),
      midpoint: once(() => midpointBetween(ledger, draw.base!, draw.head!, weights)),
    };
  });
}

/** The totals halfway between the sides. Swapping a row between the sides leaves them as they are. */
function midpointBetween(ledger: Ledger, base: Rows, head: Rows, weights: Float64Array | null): Book {
  const [a, b] = [totalsFor(ledger, base), totalsFor(ledger, head)];
  if (a.labels)
    return addUp(
      ledger,
      [base, head],
      (weights ?? new Float64Array(base.length).fill(1)).map((w) => w / 2),
    );
  const mean = (key: "support" | "predicted" | "correct"): Float64Array =>
    a[key].map((total, place) => (total + b[key][place]!) / 2);
  const sums = Object.fromEntries(ledger.sums.map((name) => [name, (a.sums[name]! + b.sums[name]!) / 2]));
  return { ...a, sums, support: mean("support"), predicted: mean("predicted"), correct: mean("correct") };
}

type Measuring = Required<Pick<Gauge, "addsUp" | "value" | "effects" | "largestEffect" | "influences" | "reweigh">>;

export function fromTotals(formula: TotalsFormula): Measuring {
  const { ledger, evaluate, seesOtherClasses } = formula;
  const evaluateAny = (book: Book, label?: number): Measured =>
    book.rows > 0 || label !== undefined ? evaluate(book, label) : NO_ROWS;
  return {
    addsUp: true,
    value: (rows, label) => evaluateAny(totalsFor(ledger, rows), label),
    reweigh: (rows) => (weights) => evaluateAny(addUp(ledger, [rows], weights)),

    effects(pair, label) {
      const work = sharedWork(ledger, pair);
      const linear = once(() => linearise(formula, work.midpoint(), label));
      const effect = (position: number): number => {
        const { influence: before, size } = linear().atRow(pair.base, position);
        const change = linear().atRow(pair.head, position).influence - before;
        return Math.abs(change) <= RESIDUE * size && ledger.classes > 0 ? 0 : change;
      };
      // Among very few classes, one class's specificity moves with a row that names only another and an unknown label.
      const anyRow = label === undefined || (seesOtherClasses && ledger.classes < 10);
      const positions = anyRow ? work.changed() : listPositions(work.changedByClass()(label));
      const isSlow = label === undefined && positions.length > 0 && linear().isSlow;
      return { positions, effect, isSlow, changed: (position) => effect(position) !== 0 };
    },

    largestEffect({ base }) {
      const influenceAt = linearise(formula, totalsFor(ledger, base)).atRow;
      return largestWeighted(base, (position) => influenceAt(base, position).size);
    },

    influences(draw, label) {
      if (label !== undefined && !seesOtherClasses) return influencesInClass(formula, draw, label);
      const sides = signedSides(draw);
      const linear = sides.map(([rows]) => linearise(formula, totalsFor(ledger, rows), label));
      if (linear.some(({ isSlow }) => isSlow)) return null;
      const values = new Float64Array(sides[0]![0].length);
      for (const [side, [rows, sign]] of sides.entries()) addInfluences(ledger, linear[side]!, rows, sign, values);
      return { positions: null, values };
    },
  };
}
