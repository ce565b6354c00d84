// A file that a task reads in its own way, such as a token a line.
import {
  type Cell,
  type Finding,
  type Gathering,
  idAt,
  quote,
  quoteList,
  type TaskDefinition,
  type TaskRole,
} from "@predgate/core";
import type { Collector, FileColumn, IdColumn } from "../columns/column.js";
import { IdCollector } from "../columns/ids.js";
import { type HeldTable, openHeld } from "../formats/held.js";
import { openFile } from "../formats/open.js";
import { LIMITS, pastLimit } from "../limits.js";
import { findEmptyId, findRepeat } from "../meaning/ids.js";
import { planColumns } from "../meaning/plan.js";
import { type FileRows, readRows } from "../meaning/rows.js";
import type { ReadOptions } from "../options.js";
import { errorAt, NO_ROWS, type Place } from "../place.js";
import { inFile } from "./faults.js";
import { joinMetadata, joinTable } from "./metadata.js";
import { RoleCollector, type RoleSettings } from "./role-collector.js";
import { type RoleTable, readRoleRows } from "./role-rows.js";
import { type Opened, toTaskFile } from "./task-file.js";

const PROGRESS_ROWS = 2 ** 14;
/** The key of the ids among the gathered columns. No role has it. */
const IDS = "";

/** The settings that name a column of the files themselves, and so need one of them to be a table. */
function listColumnSettings(options: ReadOptions): string[] {
  const roles = (["label", "prediction", "id"] as const).filter((role) => options[`${role}Column`] !== undefined);
  return [...roles, ...(options.idColumns?.length ? ["id"] : [])].map((role) => `${role}-column`);
}

const alreadyRead = (column: FileColumn): Collector => ({ addCells() {}, addValues() {}, finish: () => column });

/** For a role, the further column that holds its cells as they were written, or the parts of them that are unread. */
type Written = Map<string, { column: string; of: TaskRole["of"] }>;

/** Finds the slices, groups, weights and the like among the rows' further columns, as for any table. */
async function describeGathered(
  gathered: Map<string, FileColumn>,
  held: HeldTable,
  written: Written,
  options: ReadOptions,
): Promise<FileRows> {
  const withoutIds = { ...options, idColumn: undefined, idColumns: [], ignoreLabel: undefined };
  const plans = planColumns([openHeld(held)], withoutIds);
  for (const [role, column] of gathered) {
    const { column: name = "", of } = written.get(role) ?? {};
    const index = plans[0].source.columns.indexOf(name);
    plans[0].cells.set(role, { index, of, mayHoldObjects: of !== undefined, collector: () => alreadyRead(column) });
  }
  const rows = await readRows(plans, withoutIds);
  const ids = rows.frame.cells.get(IDS) as IdColumn | undefined;
  rows.frame.cells.delete(IDS);
  const empty = ids ? findEmptyId(ids.ids) : -1;
  if (empty >= 0) throw errorAt(ids!.at(empty), "this row has no id, though others have.");
  const [, repeat] = (ids && findRepeat(ids.ids, rows.frame)) ?? [];
  if (repeat) throw errorAt(ids!.at(repeat), `the id ${quote(idAt(ids!.ids, repeat))} is repeated. Remove one row.`);
  return { ...rows, common: { ...rows.common, ids: ids?.ids }, more: Object.assign(rows.more, { held }) };
}

/** Lets the task read the files. It gives nothing where the task takes them for ordinary tables. */
export async function gatherRows(
  task: TaskDefinition,
  [main, truth]: [Opened, Opened?],
  options: ReadOptions,
  reading: RoleSettings,
): Promise<FileRows | undefined> {
  const file = main.name;
  const lines: (number | undefined)[] = [];
  const at = (row: number): Place => ({ file, line: lines[row], row: row + 1 });
  const inTruth = (row: number): Place => ({ file: truth!.name, row: row + 1 });
  const roles = Object.entries(task.roles).map(([name, role]) => {
    const origin = { name, at: truth && role.of === "test-set" ? inTruth : at };
    // What is only shown is also a further column, so that a change in it is seen.
    const isShown = role.of === "context" && Boolean(role.names?.length);
    return { name, collector: new RoleCollector(origin, role, reading), isGiven: !role.optional, isShown };
  });
  const ids = new IdCollector({ name: "id", at });
  let hasIds = false;
  let unpredicted = 0;
  const further = new Map<string, Cell[]>();
  const written: Written = new Map();
  const findings: Finding[] = [];

  function keep(column: string, cell: Cell, role?: string): void {
    if (role && !written.has(role)) written.set(role, { column, of: task.roles[role]!.of });
    if (!further.has(column)) further.set(column, []);
    further.get(column)![lines.length - 1] = cell;
  }
  const add: Gathering["add"] = (cells, origin) => {
    const { id, line, parsed, columns, unread } = origin;
    if (lines.push(line) > LIMITS.rows) throw pastLimit("rows", { file, line });
    for (const role of roles) {
      role.isGiven ||= cells[role.name] !== undefined;
      role.collector.add(cells[role.name] ?? null, parsed ? "parsed" : "typed");
      if (role.isShown && cells[role.name] !== undefined) keep(role.name, cells[role.name]!, role.name);
    }
    for (const name in columns) keep(name, columns[name]!);
    for (const role in unread) keep(task.roles[role]?.names?.[0] ?? role, unread[role]!, role);
    if (origin.unpredicted) unpredicted++;
    hasIds ||= id !== undefined;
    ids.addValues([id], 1);
    if (lines.length % PROGRESS_ROWS === 0) options.onProgress?.({ name: file, rows: lines.length });
  };
  /** The settings that a table among the files has met. */
  const met = new Set<string>(options.metadata ? ["id-column"] : []);
  const tables = new Map<string, RoleTable>();
  const offer = (opened: Opened) =>
    toTaskFile(opened, options, async (table, role) => {
      met.add("id-column").add(`${role}-column`);
      tables.set(role, await readRoleRows(table, task, role, options, reading));
      return tables.get(role)!.rows;
    });
  const named: Gathering["named"] = {};
  for (const [option, path] of Object.entries(options.optionFiles ?? {})) named[option] = offer(await openFile(path));
  const files: Gathering = {
    predictions: offer(main),
    truth: truth && offer(truth),
    named,
    settings: reading.settings,
    runColumn: options.runColumn,
    add,
    note: (finding) => void findings.push(finding),
  };
  if (!(await inFile(file, () => task.gather?.(files)))) return undefined;

  // A layout's own ids go by the name `id`, so that those of a private file can be shown.
  if (hasIds && options.idColumn === "id") met.add("id-column");
  const unmet = listColumnSettings(options).filter((setting) => !met.has(setting));
  if (unmet.length > 0) {
    const message =
      `the task ${quote(task.id)} reads this file in a layout of its own, which has no columns for ` +
      `${quoteList(unmet)} to name. Remove that from the settings, or save the rows as JSON Lines.`;
    throw errorAt({ file }, message);
  }
  if (lines.length === 0) throw errorAt({ file }, NO_ROWS);
  const given = roles.filter(({ isGiven }) => isGiven);
  const gathered = new Map<string, FileColumn>(given.map(({ name, collector }) => [name, collector.finish()]));
  const idColumn = hasIds ? ids.finish() : undefined;
  if (idColumn) gathered.set(IDS, idColumn);
  const listIds = () => idColumn && lines.map((_, row) => idAt(idColumn.ids, row));
  for (const [role, table] of idColumn ? tables : []) {
    const column = await joinTable(further, table, listIds()!, options);
    written.set(role, { column, of: task.roles[role]!.of });
  }
  let held: HeldTable = { name: (truth ?? main).name, length: lines.length, columns: further };
  if (options.metadata) held = await joinMetadata(held, listIds(), options.metadata, options);
  const rows = await describeGathered(gathered, held, written, options);
  return {
    ...rows,
    common: { ...rows.common, source: file, unpredicted, findings: [...findings, ...rows.common.findings] },
  };
}
