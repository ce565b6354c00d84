// One role of an ordinary table, for a task that gathers the other file in its own way.
import { type Cell, idAt, quote, type TaskDefinition } from "@predgate/core";
import { collect } from "../columns/collect.js";
import type { Collector, ColumnInfo, IdColumn, RoleColumn } from "../columns/column.js";
import { IdCollector } from "../columns/ids.js";
import { type OpenedFile, openSource } from "../formats/open.js";
import { planColumns } from "../meaning/plan.js";
import { columnsFound, listColumnNames, looksLikeId, namedIdColumns, roleFinder } from "../meaning/roles.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";
import { claimColumns, ownRoleFinder } from "./claim.js";
import { RoleCollector, type RoleSettings } from "./role-collector.js";

interface RoleRow {
  id: string;
  /** As the task's `parse` would be given it, or `null` for a missing prediction that counts as wrong. */
  cell: Cell;
  line?: number;
}

export interface RoleTable {
  file: OpenedFile;
  rows: RoleRow[];
  idColumn: string;
  roleColumn: string;
}

/** The id and the unparsed cell of each row. The id is the usual one, or else the first column that looks like one. */
export async function readRoleRows(
  file: OpenedFile,
  task: TaskDefinition,
  name: string,
  options: ReadOptions,
  reading: RoleSettings,
): Promise<RoleTable> {
  const role = task.roles[name]!;
  const opening = { records: options.records, mayLackRecords: true, names: listColumnNames(options) };
  const source = await openSource(file, roleFinder(options, ownRoleFinder(task)), opening);
  const [plan] = planColumns([source], { idColumns: namedIdColumns(options) });
  const id = plan.roles.id ?? source.columns.findIndex(looksLikeId);
  if (id < 0) {
    const message = `no column holds the rows' ids. ${columnsFound(source)} Name one with \`id-column\`.`;
    throw errorAt({ file: source.name }, message);
  }
  plan.roles.id = id;
  await claimColumns({ ...task, roles: { [name]: { ...role, optional: false } } }, [plan], options, reading);

  const cells: Cell[] = [];
  const keep = (cell: Cell) => {
    cells.push(cell);
    return null;
  };
  const keeping = (origin: ColumnInfo): Collector<RoleColumn> =>
    new RoleCollector(origin, { ...role, parse: keep }, reading);
  const { length, columns } = await collect(
    source,
    [
      { index: id, collector: (origin) => new IdCollector(origin) as Collector },
      { ...plan.cells.get(name)!, collector: keeping },
    ],
    options.onProgress,
  );
  const [ids, { at, missing }] = columns as [IdColumn, RoleColumn];
  const seen = new Set<string>();
  let next = 0;
  const rows = Array.from({ length }, (_, row) => {
    const key = idAt(ids.ids, row);
    if (key === "") throw errorAt(ids.at(row), "the cell is empty. Every row needs an id.");
    if (seen.has(key)) throw errorAt(ids.at(row), `the id ${quote(key)} is repeated. Remove one row.`);
    seen.add(key);
    return { id: key, cell: missing?.[row] ? null : cells[next++]!, line: at(row).line };
  });
  return { file, rows, idColumn: source.columns[id]!, roleColumn: source.columns[plan.cells.get(name)!.index]! };
}
