import type { Picked, Tally, TaskRows } from "@predgate/core";

/** Every metric here is a function of what its rows count. Each row is counted once, for the scorer and the findings. */
export interface RowCounts<Name extends string> {
  at(rows: TaskRows, row: number, name: Name): number;
  tally(rows: TaskRows, row: number, tally: Tally): void;
  /** The weighted sum of one count over the measured rows. */
  total(side: Picked, name: Name): number;
}

/** `count` gives a row's numbers in the order of `names`. */
export function countRows<Name extends string>(
  sides: TaskRows[],
  names: readonly Name[],
  count: (rows: TaskRows, row: number) => number[],
): RowCounts<Name> {
  const tables = new Map<TaskRows, Int32Array>();
  for (const rows of sides) {
    const table = new Int32Array(rows.length * names.length);
    for (let row = 0; row < rows.length; row++) table.set(count(rows, row), row * names.length);
    tables.set(rows, table);
  }
  const at = (rows: TaskRows, row: number, name: Name): number =>
    tables.get(rows)![row * names.length + names.indexOf(name)]!;
  return {
    at,
    tally(rows, row, tally) {
      const table = tables.get(rows)!;
      for (let place = 0; place < names.length; place++) tally.add(names[place]!, table[row * names.length + place]!);
    },
    total: ({ rows, picked, weights }, name) =>
      picked.reduce((sum, row, position) => sum + (weights?.[position] ?? 1) * at(rows, row, name), 0),
  };
}
