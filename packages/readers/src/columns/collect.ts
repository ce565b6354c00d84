import { type Batch, isCellRanges, type Others, type RowSource } from "../formats/source.js";
import { LIMITS, pastLimit } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { errorAt, NO_ROWS, type Place } from "../place.js";
import type { Collector, ColumnInfo, FileColumn } from "./column.js";
import { addPlaces, findPlace, noPlaces, type Places } from "./places.js";

const WIDE_COLUMNS = 16;
const BLOCK_ROWS = 256;

export interface Request<T extends FileColumn = FileColumn> {
  index: number;
  collector(origin: ColumnInfo): Collector<T>;
  /** Numbers in JSON should come as the text that spells them. */
  asSpelt?: boolean;
  /** An empty cell is a value. Where that holds for all of a file's columns, a row of empty cells is an example. */
  mayBeEmpty?: boolean;
}

/** The place of each cell of a column. */
function locateCells(source: RowSource, places: Places, name: string): (row: number) => Place {
  const column = source.headerless ? undefined : name;
  return (row) => ({ ...findPlace(places, row), column });
}

/** Text is split by row and collected by column, so wide rows go in blocks that fit the processor's cache. */
function addBatch(collectors: Collector[], { columns, length }: Batch): void {
  const blockRows = columns.length > WIDE_COLUMNS ? BLOCK_ROWS : length;
  for (let first = 0; first < length; first += blockRows) {
    const count = Math.min(blockRows, length - first);
    columns.forEach((column, i) => {
      if (isCellRanges(column)) collectors[i]!.addCells({ ...column, rows: column.rows.subarray(first) }, count);
      else if (first === 0) collectors[i]!.addValues(column, length);
    });
  }
}

/** Reads the source once, and returns a column for each request. */
export async function collect<T extends FileColumn>(
  source: RowSource,
  requests: Request<T>[],
  onProgress: ReadOptions["onProgress"],
  others?: Others,
): Promise<{ length: number; columns: T[] }> {
  const places = noPlaces();
  let guess = 0;
  const expected = () => Math.min(guess, LIMITS.rows);
  const collectors = requests.map(({ index, collector }) => {
    const name = source.columns[index]!;
    const { semicolons, pointsMayGroup } = source;
    return collector({ name, semicolons, pointsMayGroup, expected, at: locateCells(source, places, name) });
  });
  const indexes = requests.map(({ index }) => index);
  const asSpelt = requests.map((request) => request.asSpelt === true);
  const keepEmptyRows = requests.filter(({ mayBeEmpty }) => mayBeEmpty).length === source.columns.length;
  for await (const batch of source.batches(indexes, { asSpelt, keepEmptyRows, others })) {
    if (batch.length === 0) continue;
    addPlaces(places, batch);
    guess = batch.expected ?? 0;
    if (places.length > LIMITS.rows) throw pastLimit("rows", { file: source.name });
    if (places.length * requests.length > LIMITS.scores * 2) throw pastLimit("scores", { file: source.name });
    others?.add(batch);
    addBatch(collectors, batch);
    onProgress?.({ name: source.name, rows: places.length });
  }
  if (places.length === 0) throw errorAt({ file: source.name }, NO_ROWS);
  return { length: places.length, columns: collectors.map((collector) => collector.finish()) };
}
