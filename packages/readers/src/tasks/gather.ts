// A file that a task reads in its own way, such as a token a line.
import {
  type Finding,
  findRepeatedId,
  type Gathering,
  type Ids,
  idAt,
  quote,
  quoteList,
  type TaskDefinition,
} from "@predgate/core";
import type { RoleColumn } from "../columns/column.js";
import { IdCollector } from "../columns/ids.js";
import { LIMITS, pastLimit } from "../limits.js";
import type { ReadOptions } from "../options.js";
import { errorAt, NO_ROWS, type Place } from "../place.js";
import { inFile } from "./faults.js";
import { RoleCollector, type RoleSettings } from "./role-collector.js";
import { readRoleRows } from "./role-rows.js";
import { type Opened, toTaskFile } from "./task-file.js";

const COLUMN_OPTION = /^(?:(?:label|prediction|score|id|weight|split|count|run|group)Columns?|slice|measures)$/;
const PROGRESS_ROWS = 2 ** 14;

export interface Gathered {
  length: number;
  ids?: Ids;
  roles: Map<string, RoleColumn>;
  findings: Finding[];
}

/** The settings in use that name a column. */
function listColumnSettings(options: ReadOptions): string[] {
  const given = Object.entries(options).filter(([key, value]) => {
    if (!COLUMN_OPTION.test(key) || !value) return false;
    return Object.keys(value).length > 0;
  });
  return given.map(([key]) => key.replace(/Columns?$/, "-column"));
}

function checkIds(ids: Ids, length: number, at: (row: number) => Place): void {
  for (let row = 0; row < length; row++) {
    if (ids.offsets[row] === ids.offsets[row + 1]) throw errorAt(at(row), "this row has no id, though others have.");
  }
  const repeat = findRepeatedId(ids);
  if (repeat) throw errorAt(at(repeat[1]), `the id ${quote(idAt(ids, repeat[1]))} is repeated. Remove one row.`);
}

/** Lets the task read the files. It gives nothing where the task takes them for ordinary tables. */
export async function gatherRows(
  task: TaskDefinition,
  [main, truth]: [Opened, Opened?],
  options: ReadOptions,
  reading: RoleSettings,
): Promise<Gathered | undefined> {
  const file = main.name;
  const lines: (number | undefined)[] = [];
  const at = (row: number): Place => ({ file, line: lines[row], row: row + 1 });
  const inTruth = (row: number): Place => ({ file: truth!.name, row: row + 1 });
  const roles = Object.entries(task.roles).map(([name, role]) => {
    const origin = { name, at: truth && role.of === "test-set" ? inTruth : at };
    return { name, collector: new RoleCollector(origin, role, reading), isGiven: !role.optional };
  });
  const ids = new IdCollector({ name: "id", at });
  let hasIds = false;
  const findings: Finding[] = [];

  const add: Gathering["add"] = (cells, { id, line, parsed }) => {
    if (lines.push(line) > LIMITS.rows) throw pastLimit("rows", { file, line });
    for (const role of roles) {
      role.isGiven ||= cells[role.name] !== undefined;
      role.collector.add(cells[role.name] ?? null, parsed ? "parsed" : "typed");
    }
    hasIds ||= id !== undefined;
    ids.addValues([id], 1);
    if (lines.length % PROGRESS_ROWS === 0) options.onProgress?.({ name: file, rows: lines.length });
  };
  /** The settings that a table among the files has met. */
  const met = new Set<string>();
  const offer = (opened: Opened) =>
    toTaskFile(opened, options, (table, role) => {
      met.add("id-column").add(`${role}-column`);
      return readRoleRows(table, task, role, options, reading);
    });
  const files: Gathering = {
    predictions: offer(main),
    truth: truth && offer(truth),
    named: {},
    settings: reading.settings,
    add,
    note: (finding) => void findings.push(finding),
  };
  if (!(await inFile(file, () => task.gather?.(files)))) return undefined;

  const unmet = listColumnSettings(options).filter((setting) => !met.has(setting));
  if (unmet.length > 0) {
    const message =
      `the task ${quote(task.id)} reads this file in a layout of its own, which has no columns for ` +
      `${quoteList(unmet)} to name. Remove that from the settings, or save the rows as JSON Lines.`;
    throw errorAt({ file }, message);
  }
  if (lines.length === 0) throw errorAt({ file }, NO_ROWS);
  const packedIds = hasIds ? ids.finish().ids : undefined;
  if (packedIds) checkIds(packedIds, lines.length, at);
  const given = roles.filter(({ isGiven }) => isGiven);
  return {
    length: lines.length,
    ids: packedIds,
    roles: new Map(given.map(({ name, collector }) => [name, collector.finish()])),
    findings,
  };
}
