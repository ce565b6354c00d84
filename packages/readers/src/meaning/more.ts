// Reads columns that have no role, when a report asks for them.
import { type Column, isInputError, messageOf } from "@predgate/core";
import { type MoreColumns, takeColumn } from "@predgate/core/internal";
import { isNumber } from "../bytes/decimal.js";
import { collect } from "../columns/collect.js";
import { asText, type Collector, type ColumnInfo, type RoleColumn } from "../columns/column.js";
import { NumberCollector } from "../columns/numbers.js";
import { createPacker } from "../columns/pack.js";
import { TextCollector } from "../columns/text.js";
import type { HeldTable } from "../formats/held.js";
import { type CellRanges, cellText, type RowSource } from "../formats/source.js";
import { isMissing } from "../formats/words.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";
import type { Frame } from "./frame.js";
import { readOpeningRows } from "./opening-rows.js";
import { locateColumn, type Plans, spareColumns } from "./plan.js";
import { type HashedFile, listRead, offerHashes } from "./unread.js";

/** Packs text of any length. */
function collectLongText(origin: ColumnInfo): Collector<RoleColumn> {
  const packer = createPacker("text");
  function add(length: number, textAt: (row: number) => string): void {
    try {
      for (let row = 0; row < length; row++) packer.add(textAt(row));
    } catch (error) {
      throw errorAt({ file: origin.at(0).file, column: origin.name }, messageOf(error));
    }
  }
  return {
    addCells: (cells, length) => add(length, (row) => cellText(cells, row)),
    addValues: (values, length) => add(length, (row) => asText(values[row])),
    finish: () => ({ ...origin, kind: "cells", packed: packer.finish() }),
  };
}

/** Codes such as `007`, and ids too long for a double, would lose their spelling as numbers. */
function isQuantity(cell: string): boolean {
  const text = cell.trim();
  return isMissing(text) || (isNumber(text) && !/^0\d+$|^\d{16,}$/.test(text));
}

type ColumnType = "numbers" | "categories" | "text";

/** Collects a column as one type, and gives up where it does not fit. */
class Attempt implements Collector<RoleColumn> {
  private collector: Collector | undefined;

  constructor(
    private readonly origin: ColumnInfo,
    private readonly type: ColumnType,
  ) {
    if (type === "numbers") this.collector = new NumberCollector(origin, { flagsAndGaps: true });
    else this.collector = type === "categories" ? new TextCollector(origin) : collectLongText(origin);
  }

  addCells(cells: CellRanges, length: number): void {
    this.attempt(() => this.collector?.addCells(cells, length));
  }

  addValues(values: ArrayLike<unknown>, length: number): void {
    this.attempt(() => this.collector?.addValues(values, length));
  }

  /** A column that did not fit is a record with no fields. */
  finish(): RoleColumn {
    const column = this.attempt(() => this.collector?.finish());
    let packed: Column = { type: "records", fields: {} };
    if (column?.kind === "cells") packed = column.packed;
    if (column?.kind === "text") packed = { type: "categories", values: column.values, codes: column.codes };
    if (column?.kind === "numbers" && !column.fault && column.vectors.length === 1) {
      packed = { type: "numbers", values: column.vectors[0]! };
    }
    return { ...this.origin, kind: "cells", packed };
  }

  private attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!isInputError(error) || this.type === "text") throw error;
      this.collector = undefined;
      return undefined;
    }
  }
}

/** Reads each column as the first type that holds all of it. Most take one pass, since their opening rows tell. */
async function readColumns(source: RowSource, indexes: number[]): Promise<Map<number, Column>> {
  const opening = await readOpeningRows(source, indexes);
  let pending = indexes.map((index, at): { index: number; type: ColumnType } => ({
    index,
    type: opening[at]!.every(isQuantity) ? "numbers" : "categories",
  }));
  const read = new Map<number, Column>();
  while (pending.length > 0) {
    const requests = pending.map(({ index, type }) => ({
      index,
      collector: (origin: ColumnInfo) => new Attempt(origin, type),
    }));
    const { columns } = await collect(source, requests, undefined);
    pending = pending.flatMap(({ index, type }, at) => {
      const { packed } = columns[at]!;
      if (packed.type === "records") return { index, type: type === "numbers" ? "categories" : "text" };
      read.set(index, packed);
      return [];
    });
  }
  return read;
}

/** Which row of each file stands for each row of the predictions. */
export type RowsInFiles = Pick<Frame, "kept" | "truthRows" | "repeats">;

export interface OfferedColumns extends MoreColumns {
  rowsInFiles: RowsInFiles;
  /** Where a task has gathered the rows in its own way, this stands for the files. */
  held?: HeldTable;
  hashedFiles: HashedFile[];
}

/** Reads more columns, row for row with the predictions. The truth file's come first, as for a slice. */
export async function readMore(
  sources: [main: RowSource, truth?: RowSource],
  { kept, truthRows }: RowsInFiles,
  names: string[],
  setting = "show",
): Promise<Record<string, Column>> {
  const main = { source: sources[0], rows: kept };
  const truth = sources[1] && { source: sources[1], rows: truthRows };
  const places = names.map((name) => locateColumn([truth, main], name, setting));
  const columns: [string, Column][] = [];
  for (const file of truth ? [main, truth] : [main]) {
    const indexes = places.filter(([holder]) => holder === file).map(([, index]) => index);
    const read = await readColumns(file.source, [...new Set(indexes)]);
    for (const [at, [holder, index]] of places.entries()) {
      if (holder !== file) continue;
      columns.push([names[at]!, file.rows ? takeColumn(read.get(index)!, file.rows) : read.get(index)!]);
    }
  }
  return Object.fromEntries(columns);
}

/** The other columns of the files. */
export function offerMore(
  [main, truth]: Plans,
  { kept, truthRows, repeats, hashes }: Frame,
  options: ReadOptions,
): OfferedColumns {
  const plans = truth ? [main, truth] : [main];
  const rowsInFiles = { kept, truthRows, repeats };
  return {
    rowsInFiles,
    sliced: plans.flatMap((plan) => [...plan.slices.keys()]),
    // Some columns get their use only after this, as the scores of each class do.
    get hashedFiles() {
      return plans.map((plan, at) => ({ ...hashes[at]!, read: listRead(plan) }));
    },
    get hashed() {
      return offerHashes(this.hashedFiles, rowsInFiles, async (at) => plans[at]!.source, options);
    },
    get unread() {
      const names = plans.flatMap((plan) => {
        const own = plan.source.headerless ? [] : spareColumns(plan).map((index) => plan.source.columns[index]!);
        return own.filter((name) => plan.source.columns.indexOf(name) === plan.source.columns.lastIndexOf(name));
      });
      return [...new Set(names)];
    },
    read: (names, setting) => readMore([main.source, truth?.source], rowsInFiles, names, setting),
  };
}
