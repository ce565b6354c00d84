import { type Column, quote, type TaskDefinition, type TaskPredictions, type TaskSettings } from "@predgate/core";
import { type MoreColumns, taskRows } from "@predgate/core/internal";
import type { RoleColumn } from "../columns/column.js";
import { openFile } from "../formats/open.js";
import { missingFinding } from "../meaning/missing-predictions.js";
import { planColumns } from "../meaning/plan.js";
import { type FileRows, openSources, readRows } from "../meaning/rows.js";
import type { FileRef, RowOptions } from "../options.js";
import { errorAt } from "../place.js";
import { claimColumns, ownRoleFinder } from "./claim.js";
import { inFile } from "./faults.js";
import { gatherRows } from "./gather.js";
import type { RoleSettings } from "./role-collector.js";
import { joinWide, releaseWide } from "./wide.js";

/** Opens a task's files as tables. */
export function openTaskSources(
  file: FileRef,
  task: TaskDefinition,
  options: RowOptions,
  settings?: TaskSettings,
): ReturnType<typeof openSources> {
  const paths = Object.values(task.roles).flatMap(({ names = [] }) => names.filter((name) => name.includes(".")));
  return openSources(file, options, ownRoleFinder(task, settings), paths);
}

async function openTable(
  file: FileRef,
  task: TaskDefinition,
  options: RowOptions,
  reading: RoleSettings,
): Promise<FileRows> {
  const plans = planColumns(await openTaskSources(file, task, options, reading.settings), options);
  await claimColumns(task, plans, options, reading);
  // A task that takes `ignore-label` applies it within its cells.
  return readRows(plans, { ...options, ignoreLabel: undefined });
}

async function openAnyLayout(
  file: FileRef,
  task: TaskDefinition,
  options: RowOptions,
  reading: RoleSettings,
): Promise<FileRows> {
  if (!task.gather) return openTable(file, task, options, reading);
  const main = await openFile(file);
  const truth = options.truth === undefined ? undefined : await openFile(options.truth);
  return (
    (await gatherRows(task, [main, truth], options, reading)) ?? openTable(main, task, { ...options, truth }, reading)
  );
}

/** The column of each role. It adds their names to `common.columns`. */
function settleRoles(
  { frame, common, more, plans }: FileRows,
  task: TaskDefinition,
  missingIsWrong: boolean,
): Map<string, RoleColumn> {
  const roles = joinWide(frame.cells, task.roles, missingIsWrong);
  for (const plan of plans) if (plan) releaseWide(plan, roles);
  for (const [role, column] of frame.cells) {
    if (column.kind !== "cells") continue;
    roles.set(role, column);
    if (!("held" in more)) common.columns[role] = column.name;
  }
  return roles;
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
  { source, length }: FileRows["common"],
  roles: Map<string, RoleColumn>,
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
  const missingIsWrong = options.missingPrediction === "wrong";
  const rows = await openAnyLayout(file, task, options, { settings, missingIsWrong });
  const { source, counts, findings } = rows.common;
  const roles = settleRoles(rows, task, missingIsWrong);
  const missing = mergeMissing(roles);
  const cells = await inFile(source, () => arrangeCells(task, rows.common, roles, missing, settings));
  const misses = missing?.reduce((sum, flag, row) => sum + flag * (counts?.[row] ?? 1), 0);
  if (misses) findings.push(missingFinding(misses, source));
  return { predictions: { ...rows.common, kind: "task", task: task.id, cells, missing, findings }, more: rows.more };
}
