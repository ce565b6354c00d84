import { type Column, quote, type TaskDefinition, type TaskPredictions, type TaskSettings } from "@predgate/core";
import { type MoreColumns, taskRows } from "@predgate/core/internal";
import type { RoleColumn } from "../columns/column.js";
import { openFile } from "../formats/open.js";
import { missingFinding } from "../meaning/missing-predictions.js";
import { type OwnColumns, openRows, type Rows } from "../meaning/rows.js";
import type { FileRef, RowOptions } from "../options.js";
import { errorAt } from "../place.js";
import { claimColumns, ownRoleFinder } from "./claim.js";
import { inFile } from "./faults.js";
import { gatherRows } from "./gather.js";
import type { RoleSettings } from "./role-collector.js";
import { joinWide, releaseWide } from "./wide.js";

/** A file's rows, before the task has arranged them. */
interface ReadRows {
  common: Omit<TaskPredictions, "kind" | "task" | "cells" | "missing">;
  roles: Map<string, RoleColumn>;
  more: MoreColumns;
}

/** What tells a task's columns, so that its files can be opened. */
export function describeRoles(
  task: TaskDefinition,
  settings: TaskSettings = { options: {} },
): Pick<OwnColumns, "roleOf" | "names"> {
  return {
    roleOf: ownRoleFinder(task, settings),
    names: Object.values(task.roles).flatMap(({ names = [] }) => names.filter((name) => name.includes("."))),
  };
}

function openTable(file: FileRef, task: TaskDefinition, options: RowOptions, reading: RoleSettings): Promise<Rows> {
  return openRows(file, options, {
    ...describeRoles(task, reading.settings),
    claim: (main, truth) => claimColumns(task, [main, truth], options, reading),
  });
}

async function openAnyLayout(
  file: FileRef,
  task: TaskDefinition,
  options: RowOptions,
  reading: RoleSettings,
): Promise<Rows> {
  if (!task.gather) return openTable(file, task, options, reading);
  const main = await openFile(file);
  const truth = options.truth === undefined ? undefined : await openFile(options.truth);
  return (
    (await gatherRows(task, [main, truth], options, reading)) ?? openTable(main, task, { ...options, truth }, reading)
  );
}

async function readRows(
  file: FileRef,
  task: TaskDefinition,
  options: RowOptions,
  reading: RoleSettings,
): Promise<ReadRows> {
  const { frame, common, more, plans } = await openAnyLayout(file, task, options, reading);
  const roles = joinWide(frame.cells, task.roles, reading.missingIsWrong);
  for (const plan of plans) if (plan) releaseWide(plan, roles);
  const columns = { ...common.columns };
  for (const [role, column] of frame.cells) {
    if (column.kind !== "cells") continue;
    roles.set(role, column);
    if (!("held" in more)) columns[role] = column.name;
  }
  return { common: { ...common, columns }, roles, more };
}

/** 1 for each row that is missing from any role. */
function mergeMissing(roles: Map<string, RoleColumn>): Uint8Array | undefined {
  const [first, ...others] = [...roles.values()].flatMap(({ missing }) => (missing?.includes(1) ? [missing] : []));
  return first?.map((flag, row) => Number(flag === 1 || others.some((missing) => missing[row] === 1)));
}

function countRows(column: Column): number | undefined {
  if (column.type === "numbers") return column.values.length;
  if (column.type === "categories") return column.codes.length;
  if (column.type !== "records") return column.offsets.length - 1;
  const [field] = Object.values(column.fields);
  return field && countRows(field);
}

function arrangeCells(
  task: TaskDefinition,
  { common: { source, length }, roles }: ReadRows,
  missing: Uint8Array | undefined,
  settings: TaskSettings,
): Record<string, Column> {
  const cells = Object.fromEntries([...roles].map(([role, { packed }]) => [role, packed]));
  if (!task.arrange) return cells;
  const arranged = task.arrange(taskRows(length, cells, missing), settings, (role, row, message) => {
    const [anyRole] = roles.values();
    const place = roles.get(role)?.at(row) ?? { file: source, ...anyRole?.at(row), column: undefined };
    return errorAt(place, message);
  });
  for (const [role, column] of Object.entries(arranged)) {
    if (Object.hasOwn(task.roles, role) && (countRows(column) ?? length) === length) continue;
    throw new Error(
      `\`arrange\` of the task ${quote(task.id)} gave ${quote(role)}, which is not a role with a cell for each row.`,
    );
  }
  return arranged;
}

/** Reads one side of a task that a plugin adds. Bad input throws an `InputError` with the place and the fix. */
export async function openTaskPredictions(
  file: FileRef,
  task: TaskDefinition,
  given: TaskSettings,
  options: RowOptions = {},
): Promise<{ predictions: TaskPredictions; more: MoreColumns }> {
  const settings = { ...given, threshold: given.threshold ?? task.threshold };
  const rows = await readRows(file, task, options, { settings, missingIsWrong: options.missingPrediction === "wrong" });
  const missing = mergeMissing(rows.roles);
  const cells = await inFile(rows.common.source, () => arrangeCells(task, rows, missing, settings));
  const { source, counts, findings = [] } = rows.common;
  const misses = missing?.reduce((sum, flag, row) => sum + flag * (counts?.[row] ?? 1), 0);
  if (misses) findings.push(missingFinding(misses, source));
  return { predictions: { ...rows.common, kind: "task", task: task.id, cells, missing, findings }, more: rows.more };
}
