import { collect, type Request } from "../columns/collect.js";
import type { FileColumn, IdColumn, NumberColumn, OutcomeColumn, TextColumn } from "../columns/column.js";
import { createHasher } from "../columns/hasher.js";
import { IdCollector } from "../columns/ids.js";
import { NumberCollector } from "../columns/numbers.js";
import { outcomeCollector } from "../columns/outcomes.js";
import { take } from "../columns/take.js";
import { TextCollector } from "../columns/text.js";
import type { RowSource } from "../formats/source.js";
import type { ReadOptions, RowOptions } from "../options.js";
import { measureCollector } from "./measures.js";
import { listChangedColumns } from "./opening-rows.js";
import { type Plan, spareColumns } from "./plan.js";
import { findUses, type HashedFile, listRead } from "./unread.js";

interface RoleColumns {
  label?: OutcomeColumn;
  prediction?: OutcomeColumn;
  score?: NumberColumn;
  id?: IdColumn;
  weight?: NumberColumn;
  split?: TextColumn;
  count?: NumberColumn;
  run?: TextColumn;
  group?: TextColumn;
  witness?: IdColumn;
  guess?: IdColumn;
}

/** The columns of one file, read but not yet judged. */
export interface Frame {
  name: string;
  length: number;
  columns: RoleColumns;
  slices: Map<string, TextColumn>;
  measures: Map<string, NumberColumn>;
  /** The roles of a task that a plugin adds. */
  cells: Map<string, FileColumn>;
  /** The file's row for each row here, once some have been dropped. */
  kept?: Int32Array;
  /** The truth file's row for each row here, unless they are the same. */
  truthRows?: Int32Array;
  /** Where rows were repeats of one example: `kept` and `truthRows` for them all, and each one's row here. */
  repeats?: { kept?: Int32Array; truthRows?: Int32Array; examples: Int32Array };
  /** The other columns of the predictions' file, and then of the truth's. */
  hashes: Omit<HashedFile, "read">[];
}

const text: Request["collector"] = (origin) => new TextCollector(origin);
const numbers: Request["collector"] = (origin) => new NumberCollector(origin);
const ids: Request["collector"] = (origin) => new IdCollector(origin);

const COLLECTORS: Record<keyof RoleColumns, Request["collector"]> = {
  label: (origin) => outcomeCollector(origin, "label-column"),
  prediction: (origin) => outcomeCollector(origin, "prediction-column"),
  score: numbers,
  id: ids,
  weight: numbers,
  split: text,
  count: numbers,
  run: text,
  group: (origin) => new TextCollector(origin, Infinity),
  witness: ids,
  guess: ids,
};

function mapValues<From, To>(map: Map<string, From>, make: (value: From, key: string) => To): Map<string, To> {
  return new Map([...map].map(([key, value]) => [key, make(value, key)]));
}

/** Reads the planned columns in one pass. The parts of an id come apart from the frame. */
export async function readFrame(plan: Plan, options: RowOptions): Promise<{ frame: Frame; idParts: IdColumn[] }> {
  const { group, witness, guess } = plan;
  const requests: Request[] = [];
  const ask = (request: Request): number => requests.push(request) - 1;
  const roles = Object.entries({ ...plan.roles, group, witness, guess }).flatMap(([role, index]) =>
    index === undefined ? [] : { role, at: ask({ index, collector: COLLECTORS[role as keyof RoleColumns] }) },
  );
  const idParts = plan.idParts.map((index) => ask({ index, collector: ids }));
  const slices = mapValues(plan.slices, (index) => ask({ index, collector: text }));
  const measures = mapValues(plan.measures, (index, id) =>
    ask({ index, collector: (origin) => measureCollector(origin, options.measures![id]!.values) }),
  );
  const cells = mapValues(plan.cells, ask);
  const read = listRead(plan);
  const other = spareColumns(plan).length > 0 && options.otherSide;
  const changed = other ? await listChangedColumns(plan.source, other).catch(() => []) : [];
  const hasher = createHasher(findUses(read, options), { changed });
  const { length, columns } = await collect(plan.source, requests, options.onProgress, hasher);
  const frame: Frame = {
    name: plan.source.name,
    length,
    columns: Object.fromEntries(roles.map(({ role, at }) => [role, columns[at]])),
    slices: mapValues(slices, (at) => columns[at] as TextColumn),
    measures: mapValues(measures, (at) => columns[at] as NumberColumn),
    cells: mapValues(cells, (at) => columns[at]!),
    hashes: [{ ...hasher.finish(), planned: [...read.keys()] }],
  };
  return { frame, idParts: idParts.map((at) => columns[at] as IdColumn) };
}

/** Reads further columns in a second pass. `rows` are the file's rows that the frame holds, if not all. */
export async function readLater<T extends FileColumn>(
  source: RowSource,
  indexes: number[],
  collector: Request<T>["collector"],
  rows: Int32Array | undefined,
  { onProgress }: ReadOptions = {},
): Promise<T[]> {
  const requests = indexes.map((index) => ({ index, collector }));
  const { columns } = await collect(source, requests, onProgress);
  return rows ? columns.map((column) => take(column, rows)) : columns;
}

/** The given rows of every column. */
export function takeFrame(frame: Frame, rows: Int32Array): Frame {
  const { kept, truthRows } = frame;
  const entries: [string, FileColumn | undefined][] = Object.entries(frame.columns);
  return {
    name: frame.name,
    length: rows.length,
    hashes: frame.hashes,
    columns: Object.fromEntries(entries.map(([role, column]) => [role, column && take(column, rows)])),
    slices: mapValues(frame.slices, (column) => take(column, rows)),
    measures: mapValues(frame.measures, (column) => take(column, rows)),
    cells: mapValues(frame.cells, (column) => take(column, rows)),
    kept: kept ? rows.map((row) => kept[row]!) : rows,
    truthRows: truthRows ? rows.map((row) => truthRows[row]!) : rows,
  };
}
