import type { Measured } from "../plugin.js";
import { mix } from "../rows/hash.js";
import type { Rows } from "../rows/rows.js";
import { numberOf } from "./gauge.js";
import { type AddToSlot, FALSE_ALARM, HIT, indexIn, KINDS, kindIn, MISS, SUM, slotFor } from "./slots.js";
import type { Book, Ledger } from "./totals.js";

/** The derivatives of a metric in the three totals at one place. They spare the host numerical ones over many classes. */
export type ClassSlopes = (place: number) => [support: number, predicted: number, correct: number];

export interface TotalsFormula {
  ledger: Ledger;
  evaluate(book: Book, label?: number): Measured;
  slopes?(book: Book): ClassSlopes | undefined;
  /** Whether a class's value also depends on rows that never name that class. */
  seesOtherClasses?: boolean;
}

/** Numerical slopes take one evaluation for each total, which is quadratic in the classes. */
const MOST_CLASSES = 3000;
/** The steps of a numerical slope, as shares of the total. A rare class barely moves an average, so its step is longer. */
const [SUM_STEP, CLASS_STEP] = [1e-5, 1e-3];

/** The slope of a metric in one of its totals, by a central difference. */
function slopeIn<Key extends PropertyKey>(
  totals: Record<Key, number>,
  key: Key,
  share: number,
  evaluate: () => Measured,
): number {
  const total = totals[key];
  const step = share * (Math.abs(total) || 1);
  const valueAt = (moved: number): number => {
    totals[key] = moved;
    return numberOf(evaluate()) ?? Number.NaN;
  };
  const slope = (valueAt(total + step) - valueAt(total - step)) / (2 * step);
  totals[key] = total;
  return slope;
}

/**
 * The slopes in the classes' totals, where they are known without a numerical one for each class. A metric that stays
 * as it is when every total moves by a share of its own, such as a mean of rows, has none.
 */
function knownSlopes({ evaluate, slopes }: TotalsFormula, book: Book): ClassSlopes | undefined {
  const given = slopes?.(book);
  // A plugin may bring another version of `classMetrics`, whose slopes have another form.
  if (typeof given === "function") return given;
  const shake = (totals: Float64Array, seed: number): Float64Array =>
    totals.map((total, place) => total * (1 + mix(seed, place) / 2 ** 33));
  const shaken = {
    support: shake(book.support, 1),
    predicted: shake(book.predicted, 2),
    correct: shake(book.correct, 3),
  };
  const value = numberOf(evaluate(book));
  return value !== null && value === evaluate({ ...book, ...shaken }) ? () => [0, 0, 0] : undefined;
}

/** An influence, and the summed size of the terms in it. Against that size, it can be told from rounding. */
interface RowInfluence {
  influence: number;
  size: number;
}

const addTerms = (a = 0, b = 0, c = 0): RowInfluence => ({
  influence: a + b + c,
  size: Math.abs(a) + Math.abs(b) + Math.abs(c),
});

/** A metric, overall or for the class `label`, as a linear function of what each row adds to the totals. */
export function linearise(formula: TotalsFormula, book: Book, label?: number) {
  const { ledger, evaluate, seesOtherClasses } = formula;
  const value = (): Measured => evaluate(book, label);
  const exact = label === undefined ? knownSlopes(formula, book) : undefined;
  const ofRow = slopeIn(book, "rows", SUM_STEP, value);
  const none = addTerms();
  // An array that is filled out of order is slow unless it has its length from the start.
  const known = new Array<RowInfluence>(label === undefined && !book.labels ? KINDS * ledger.classes : 0);

  /** A class's slopes are worked out when a row first names it, since a few rows often settle the matter. */
  function findSlopes(index: number): void {
    const place = book.place(index);
    const slopes = exact?.(place);
    const slopeOf = (totals: Float64Array, at: number): number =>
      totals[place] ? (slopes?.[at] ?? slopeIn(totals, place, CLASS_STEP, value)) : 0;
    const [support, predicted, correct] = [book.support, book.predicted, book.correct].map(slopeOf);
    known[slotFor(HIT, index)] = addTerms(support, predicted, correct);
    known[slotFor(MISS, index)] = addTerms(support);
    known[slotFor(FALSE_ALARM, index)] = addTerms(predicted);
  }

  function ofSlot(slot: number): RowInfluence {
    const index = indexIn(slot);
    if (kindIn(slot) === SUM) {
      known[slot] ??=
        index < ledger.sums.length ? addTerms(slopeIn(book.sums, ledger.sums[index]!, SUM_STEP, value)) : none;
    } else if (label !== undefined && index !== label && !seesOtherClasses) return none;
    else if (!known[slot]) findSlopes(index);
    return known[slot]!;
  }

  const found = addTerms();
  const add: AddToSlot = (slot, amount) => {
    const { influence, size } = known[slot] ?? ofSlot(slot);
    found.influence += amount * influence;
    found.size += Math.abs(amount) * size;
  };
  /** The answer is overwritten by the next call. */
  function atRow(rows: Rows, position: number): RowInfluence {
    found.influence = ofRow;
    found.size = Math.abs(ofRow);
    ledger.visit(rows, position, add);
    return found;
  }
  return { ofRow, ofSlot, atRow, isSlow: !exact && book.support.length > MOST_CLASSES };
}
