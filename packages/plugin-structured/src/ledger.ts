// Each row is judged once, before the classes are known, and its counts are kept for the scorer.
import { sortLabels, type Tally, type TaskRows } from "@predgate/core";
import { checkLimit } from "./limits.js";
import { type Judge, labelOf, type Verdict } from "./outcomes.js";

/**
 * `items` counts the true and the predicted items, and `named` those that are paired with one of their class. `empty`
 * counts the rows that expect nothing, and `left_empty` those of them that are right.
 */
export const SUMS = ["exact", "invalid", "items", "named", "empty", "left_empty"];

/** One kind of fault in one class. `parts` are the wrong arguments, or the tool that was called instead. */
interface Fault {
  label: string;
  kind: string;
  parts: string[];
}

export interface Ledger {
  classes: string[];
  hasEmptyRows: boolean;
  /** Tallies a row, and gives its loss: 1 less the mean of its F1 and its exact match. */
  score(rows: TaskRows, row: number, tally: Tally): number;
  faults(rows: TaskRows, row: number): Fault[];
  isInvalid(rows: TaskRows, row: number): boolean;
  predictsAny(rows: TaskRows, row: number): boolean;
}

/** A row's entry holds these numbers, and then four for each of its classes: which, support, predicted and correct. */
const [INVALID, TRUE, PREDICTED, NAMED, RIGHT, FIRST_CLASS] = [0, 1, 2, 3, 4, 5];

function enter({ outcomes, isInvalid }: Verdict, codes: Map<string, number>): number[] {
  const entry = [Number(isInvalid), 0, 0, 0, 0];
  const places = new Map<string, number>();
  function placeOf(label: string): number {
    const known = places.get(label);
    if (known !== undefined) return known;
    if (!codes.has(label)) checkLimit("classes", codes.set(label, codes.size).size);
    places.set(label, entry.length);
    return entry.push(codes.get(label)!, 0, 0, 0) - 4;
  }
  function count(total: number, label: string, offset: number): void {
    entry[total]!++;
    entry[placeOf(label) + offset]!++;
  }
  for (const { kind, truth, output } of outcomes) {
    if (truth) count(TRUE, truth.label, 1);
    if (output) count(PREDICTED, output.label, 2);
    if (kind === "right") count(RIGHT, truth!.label, 3);
    if (truth?.label === output?.label) entry[NAMED]! += 2;
  }
  return entry;
}

/** Equal faults are one object, which `known` holds. */
function listFaults({ outcomes }: Verdict, known: Map<string, Fault>): Fault[] {
  const wrong = outcomes.filter(({ kind }) => kind !== "right");
  return wrong.map((outcome) => {
    const { kind, truth, output } = outcome;
    const instead = truth && output && truth.label !== output.label ? [output.label] : [];
    const fault = { label: labelOf(outcome), kind, parts: outcome.parts ?? instead };
    const key = JSON.stringify(fault);
    if (!known.has(key)) known.set(key, fault);
    return known.get(key)!;
  });
}

export function judgeRows(sides: TaskRows[], judge: Judge): Ledger {
  const codes = new Map<string, number>();
  const known = new Map<string, Fault>();
  const entries = new Map(sides.map((rows): [TaskRows, number[][]] => [rows, []]));
  const faults = new Map(sides.map((rows): [TaskRows, Fault[][]] => [rows, []]));
  const longest = Math.max(...sides.map(({ length }) => length));
  // The sides take turns, so that a judge can use one row's truth for both.
  for (let row = 0; row < longest; row++) {
    for (const rows of sides) {
      if (row >= rows.length) continue;
      const verdict = judge(rows, row);
      entries.get(rows)![row] = enter(verdict, codes);
      faults.get(rows)![row] = listFaults(verdict, known);
    }
  }
  const classes = sortLabels(codes.keys());
  const sorted = new Int32Array(classes.length);
  for (const [index, label] of classes.entries()) sorted[codes.get(label)!] = index;
  return {
    classes,
    hasEmptyRows: [...entries.values()].some((own) => own.some((entry) => entry[TRUE] === 0)),
    faults: (rows, row) => faults.get(rows)![row]!,
    isInvalid: (rows, row) => entries.get(rows)![row]![INVALID] === 1,
    predictsAny: (rows, row) => entries.get(rows)![row]![PREDICTED]! > 0,
    score(rows, row, tally) {
      const entry = entries.get(rows)![row]!;
      for (let at = FIRST_CLASS; at < entry.length; at += 4) {
        tally.count(sorted[entry[at]!]!, entry[at + 1]!, entry[at + 2]!, entry[at + 3]!);
      }
      const items = entry[TRUE]! + entry[PREDICTED]!;
      const isExact = entry[INVALID] === 0 && 2 * entry[RIGHT]! === items;
      tally.add("exact", Number(isExact));
      tally.add("invalid", entry[INVALID]!);
      tally.add("items", items);
      tally.add("named", entry[NAMED]!);
      if (entry[TRUE] === 0) {
        tally.add("empty", 1);
        tally.add("left_empty", Number(isExact));
      }
      return isExact ? 0 : 1 - entry[RIGHT]! / Math.max(1, items);
    },
  };
}
