import { type Column, idAt, matchIds, quote } from "@predgate/core";
import { describePosition, errorAt } from "../place.js";
import { type Frame, takeFrame } from "./frame.js";
import { numberParts } from "./ids.js";

/** For each row, the number of its example. Examples are numbered in the order of their first rows. */
function numberExamples(frame: Frame): { examples: Int32Array; firstRows: Int32Array } {
  const { ids } = frame.columns.id!;
  // Rows that share an id all match the same row.
  const matches = matchIds(ids, ids);
  const parts = numberParts(frame);
  const numbers = new Map<number, number>();
  const firstRows: number[] = [];
  const examples = matches.map((match, row) => {
    const key = match + frame.length * (parts?.[row] ?? 0);
    if (!numbers.has(key)) numbers.set(key, firstRows.push(row) - 1);
    return numbers.get(key)!;
  });
  return { examples, firstRows: Int32Array.from(firstRows) };
}

/** An example has one weight, one group and one value of each slice. */
function refuseDisagreement(frame: Frame, examples: Int32Array, firstRows: Int32Array): void {
  const { id, weight, count, group } = frame.columns;
  for (const column of [weight, count, group, ...frame.slices.values()]) {
    if (!column) continue;
    const cells = column.kind === "text" ? column.codes : column.vectors[0]!;
    const row = examples.findIndex((example, at) => !Object.is(cells[at], cells[firstRows[example]!]));
    if (row < 0) continue;
    const first = describePosition(column.at(firstRows[examples[row]!]!));
    const message =
      `this differs from ${first}, which has the same id, ${quote(idAt(id!.ids, row))}. ` +
      "If the rows are different examples, add this column to `id-column`.";
    throw errorAt(column.at(row), message);
  }
}

/** Each list is sorted, so that the order of a file's rows does not matter. */
function packLists(values: Float64Array, examples: Int32Array, offsets: Uint32Array): Column {
  const items = new Float64Array(values.length);
  const next = offsets.slice();
  for (let row = 0; row < values.length; row++) items[next[examples[row]!]!++] = values[row]!;
  for (let at = 0; at < offsets.length - 1; at++) items.subarray(offsets[at], offsets[at + 1]).sort();
  return { type: "lists", offsets, items: { type: "numbers", values: items } };
}

/** Makes one row of the rows that share an id within a run and split. Each of its measures is a list. */
export function gatherRepeats(
  frame: Frame,
  measures: [id: string, values: Float64Array][],
): { frame: Frame; measures: [id: string, column: Column][] } {
  const { examples, firstRows } = numberExamples(frame);
  refuseDisagreement(frame, examples, firstRows);
  const offsets = new Uint32Array(firstRows.length + 1);
  for (const example of examples) offsets[example + 1]!++;
  for (let at = 1; at < offsets.length; at++) offsets[at]! += offsets[at - 1]!;
  return {
    frame: { ...takeFrame(frame, firstRows), repeats: { kept: frame.kept, truthRows: frame.truthRows, examples } },
    measures: measures.map(([id, values]) => [id, packLists(values, examples, offsets)]),
  };
}
