import { remember } from "../rows/memo.js";
import type { Rows } from "../rows/rows.js";
import type { Totals } from "../task.js";
import { totalWeight } from "./gauge.js";
import { type AddToSlot, FALSE_ALARM, HIT, indexIn, KINDS, kindIn, MISS, SUM, slotFor } from "./slots.js";

/** What each row adds to the totals. */
export interface Ledger {
  sums: string[];
  classes: number;
  /** For a ledger with no sums: totals may leave out the classes that their rows lack, which keeps small slices cheap. */
  sparse?: boolean;
  visit(rows: Rows, position: number, add: AddToSlot): void;
  /** The counts of these rows under their own weights, where the task has a quicker way to them. */
  counts?(rows: Rows): Pick<Totals, "support" | "predicted" | "correct"> | null;
  /** A quicker way to add each row's influence to `influences`: `ofRow`, and each amount times its slot's slope. */
  addInfluences?(rows: Rows, slopes: Float64Array, ofRow: number, influences: Float64Array): void;
  /** Whether a paired row can add something else on each side. */
  differs(base: Rows, head: Rows): (position: number) => boolean;
}

export interface Book extends Totals {
  /** Where the totals hold a class. All classes that the rows lack may share one empty place. */
  place(label: number): number;
  /** The class at each place, where they are renumbered. */
  labels: number[] | null;
}

const MANY_CLASSES = 64;

function numberClasses(ledger: Ledger, sides: Rows[]): Pick<Book, "place" | "labels"> {
  const dense = !ledger.sparse || ledger.classes <= Math.max(MANY_CLASSES, 2 * sides[0]!.length);
  if (dense) return { place: (label) => label, labels: null };
  const seen = new Set<number>();
  const collect: AddToSlot = (slot) => seen.add(indexIn(slot));
  for (const rows of sides) for (let row = 0; row < rows.length; row++) ledger.visit(rows, row, collect);
  const labels = [...seen].sort((a, b) => a - b);
  const places = new Map(labels.map((label, place) => [label, place]));
  return { place: (label) => places.get(label) ?? labels.length, labels };
}

/** Adds up the rows of one side, or of both, under the given weights. */
export function addUp(ledger: Ledger, sides: Rows[], weights: Float64Array | null): Book {
  const { place, labels } = numberClasses(ledger, sides);
  const places = labels ? labels.length + 1 : ledger.classes;
  const totals = new Float64Array(KINDS * Math.max(places, ledger.sums.length));
  // Kahan's compensation, so that the order of the rows cannot decide a strict gate.
  const lost = new Float64Array(totals.length);
  let weight = 1;
  const add: AddToSlot = (slot, amount) => {
    const at = labels ? slotFor(kindIn(slot), place(indexIn(slot))) : slot;
    const term = weight * amount - lost[at]!;
    const next = totals[at]! + term;
    lost[at] = Number.isFinite(next) ? next - totals[at]! - term : 0;
    totals[at] = next;
  };
  for (const rows of sides) {
    for (let row = 0; row < rows.length; row++) {
      if (weights) weight = weights[row]!;
      if (weight !== 0) ledger.visit(rows, row, add);
    }
  }
  const [support, predicted, correct] = [new Float64Array(places), new Float64Array(places), new Float64Array(places)];
  for (let at = 0; at < places; at++) {
    correct[at] = totals[slotFor(HIT, at)]!;
    support[at] = correct[at]! + totals[slotFor(MISS, at)]!;
    predicted[at] = correct[at]! + totals[slotFor(FALSE_ALARM, at)]!;
  }
  const sums = Object.fromEntries(ledger.sums.map((name, index) => [name, totals[slotFor(SUM, index)]!]));
  const rows = sides.length * totalWeight({ weights, length: sides[0]!.length });
  return { rows, sums, support, predicted, correct, place, labels };
}

/** The weighted totals of some rows. They are added up once, and shared by every metric. */
export function totalsFor(ledger: Ledger, rows: Rows): Book {
  return remember(rows.memo, ledger, (): Book => {
    const counts = ledger.counts?.(rows);
    if (!counts) return addUp(ledger, [rows], rows.weights);
    return { ...counts, rows: totalWeight(rows), sums: {}, place: (label) => label, labels: null };
  });
}

/** The totals with counts expanded and weights left out. */
export function plainTotals(ledger: Ledger, rows: Rows): Book {
  if (rows.weights === rows.counts) return totalsFor(ledger, rows);
  return remember(rows.memo, "plain totals", () => addUp(ledger, [rows], rows.counts));
}

/** The classes that the truth holds. */
export function classesInTruth({ support, labels }: Book): number[] {
  return [...support.keys()].filter((place) => support[place]! > 0).map((place) => labels?.[place] ?? place);
}
