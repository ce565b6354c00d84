// The setting `ignore-label`: a cell of the truth that holds it, such as −100, was never judged.
import { canonicalLabel, type TaskSettings } from "@predgate/core";
import { listFrom, type Matrix } from "./forms.js";
import type { LabelSets } from "./sets.js";

export const readMarker = ({ ignoreLabel }: TaskSettings): string | undefined =>
  ignoreLabel === undefined ? undefined : canonicalLabel(ignoreLabel);

/** The truth with 0 in those cells, and for each row the labels that they stand for. */
export function takeIgnored(truth: Matrix, length: number, marker: number): { truth: Matrix; ignored: LabelSets } {
  const mapCells = (change: (value: number) => number): Matrix =>
    new Map([...truth].map(([label, values]) => [label, values.map(change)]));
  return {
    truth: mapCells((value) => (value === marker ? 0 : value)),
    ignored: listFrom(
      mapCells((value) => Number(value === marker)),
      length,
      () => 1,
    ),
  };
}

/** The sets without the labels that `drops` picks for a row. */
export function dropLabels(
  { names, codes, offsets }: LabelSets,
  drops: (row: number, label: string) => boolean,
): LabelSets {
  const kept: number[] = [];
  const ends = new Uint32Array(offsets.length);
  for (let row = 0; row < offsets.length - 1; row++) {
    for (const code of codes.subarray(offsets[row], offsets[row + 1])) if (!drops(row, names[code]!)) kept.push(code);
    ends[row + 1] = kept.length;
  }
  return { names, codes: Int32Array.from(kept), offsets: ends };
}

export function holdsLabel({ names, codes, offsets }: LabelSets, row: number, label: string): boolean {
  for (let at = offsets[row]!; at < offsets[row + 1]!; at++) if (names[codes[at]!] === label) return true;
  return false;
}
