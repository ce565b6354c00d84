// Gives columns their roles: first by the settings, then by their names.
import { quote, type TaskRole } from "@predgate/core";
import type { Request } from "../columns/collect.js";
import type { RowSource } from "../formats/source.js";
import { looseName } from "../formats/words.js";
import { orGap, type ReadOptions, type RowOptions } from "../options.js";
import { errorAt } from "../place.js";
import {
  detectColumn,
  findColumn,
  isUnnamed,
  namedIdColumns,
  noSuchColumn,
  ROLES,
  type Role,
  settingFor,
} from "./roles.js";

/** Which columns of one file to read, by index. */
export interface Plan {
  source: RowSource;
  roles: Partial<Record<Role, number>>;
  /** The columns of an id that has several. */
  idParts: number[];
  group?: number;
  slices: Map<string, number>;
  /** By the measure's id. */
  measures: Map<string, number>;
  /** The roles of a task that a plugin adds. */
  cells: Map<string, Request & { of?: TaskRole["of"]; mayHoldObjects?: boolean; prose?: string[] }>;
  /** A column that both files have and that looks like an id. A join by position must agree with it. */
  witness?: number;
  /** The likeliest id, where none is named or detected. */
  guess?: number;
  /** Columns whose use showed only once rows were read, such as the scores of each class. */
  used: Set<number>;
}

/** The predictions' file, and the file of true labels if there is one. */
export type Plans = [main: Plan, truth?: Plan];

/** The roles that say which example a row is. Every task has them. */
const DESCRIBING: Role[] = ["id", "weight", "split", "count", "run"];

/** The columns that can fill no further role. */
export function takenColumns({ roles, idParts, cells }: Plan): Set<number> {
  return new Set([...Object.values(roles), ...idParts, ...[...cells.values()].map(({ index }) => index)]);
}

/** The named columns that have no use. */
export function spareColumns(plan: Plan): number[] {
  const { slices, measures, group, witness, used } = plan;
  const taken = new Set([...takenColumns(plan), ...slices.values(), ...measures.values(), group, witness, ...used]);
  return plan.source.columns.flatMap((name, index) => (taken.has(index) || isUnnamed(name) ? [] : [index]));
}

/** The files that may hold a role, the preferred one first: what describes the test set comes from the truth. */
function listHolders(role: Role, [main, truth]: Plans): Plan[] {
  if (!truth || role === "prediction" || role === "score" || role === "run") return [main];
  return role === "label" ? [truth] : [truth, main];
}

/** The first of the files that has a column, which a setting names. */
export function locateColumn<T extends Pick<Plan, "source">>(
  plans: (T | undefined)[],
  name: string,
  setting: string,
): [T, number] {
  const files = plans.filter((plan) => plan !== undefined);
  for (const plan of files) {
    const index = findColumn(plan.source, name, setting);
    if (index !== undefined) return [plan, index];
  }
  throw noSuchColumn(files.at(-1)!.source, name, setting);
}

function assignNamedRole(role: Role, plans: Plans, options: ReadOptions): void {
  const name = settingFor(role, options);
  if (name === undefined) return;
  const holders = listHolders(role, plans);
  locateColumn(holders, name, `${role}-column`);
  for (const plan of holders) {
    const index = findColumn(plan.source, name, `${role}-column`);
    if (index === undefined) continue;
    const other = ROLES.find((earlier) => plan.roles[earlier] === index);
    if (other) {
      const message = `\`${other}-column\` and \`${role}-column\` both name ${quote(name)}. Give each its own column.`;
      throw errorAt({ file: plan.source.name }, message);
    }
    plan.roles[role] = index;
  }
}

const hasOneColumn = ({ source }: Plan): boolean => source.columns.filter((name) => !isUnnamed(name)).length <= 1;

/** Both files need every part of the id, except a file of one value a line, which is joined by position. */
function assignIdParts(plans: Plans, names: string[]): void {
  const holders = listHolders("id", plans);
  const tables = holders.filter((plan) => !hasOneColumn(plan));
  for (const plan of tables.length > 0 ? tables : holders) {
    plan.idParts = names.map((name) => locateColumn([plan], name, "id-column")[1]);
  }
}

function assignOtherColumns([main, truth]: Plans, options: RowOptions): void {
  const { slice = [], groupColumn, measures = {}, otherNames } = options;
  const locateRenamed = (plans: (Plan | undefined)[], name: string, setting: string): [Plan, number] => {
    const isThere = plans.some((plan) => plan && findColumn(plan.source, name, setting) !== undefined);
    return locateColumn(plans, isThere ? name : (otherNames?.get(name) ?? name), setting);
  };
  for (const name of slice) {
    const place = orGap(options, "slice", name, () => locateColumn([truth, main], name, "slice"));
    place?.[0].slices.set(name, place[1]);
  }
  if (groupColumn !== undefined) {
    const place = orGap(options, "group", groupColumn, () => locateRenamed([truth, main], groupColumn, "group-column"));
    if (place) place[0].group = place[1];
  }
  for (const [id, { column }] of Object.entries(measures)) {
    const place = orGap(options, "measure", id, () => locateRenamed([main], column, "measures"));
    if (place) main.measures.set(id, place[1]);
  }
}

/** Gives a role that no setting names to the column whose name suggests it. */
export function detectRole(role: Role, plans: Plans, options: ReadOptions, excluded: number[] = []): void {
  // The two files may name their ids differently.
  if (settingFor(role, options) !== undefined && role !== "id") return;
  for (const plan of listHolders(role, plans)) {
    const outcomes = [options.labelColumn, options.predictionColumn];
    const named = outcomes.flatMap((name) => (name === undefined ? [] : plan.source.columns.indexOf(name)));
    const taken = new Set([...takenColumns(plan), ...named, ...excluded]);
    const index = plan.roles[role] ?? detectColumn(plan.source, role, taken);
    if (index !== undefined) plan.roles[role] = index;
  }
}

const MAY_ORDER_ROWS = /(?:^|[\s_.-])(?:id|idx|index|key)$|^file_?name$/i;

function findWitness(main: Plan, truth: Plan, options: ReadOptions): void {
  const lacking = [main, truth].filter((plan) => plan.roles.id === undefined && plan.idParts.length === 0);
  if (lacking.length === 0) return;
  const table = lacking.find((plan) => !hasOneColumn(plan));
  const named = settingFor("id", options);
  if (named !== undefined && table) throw noSuchColumn(table.source, named, "id-column");
  const idLike = (plan: Plan) =>
    spareColumns(plan).filter((index) => {
      const name = plan.source.columns[index]!;
      return MAY_ORDER_ROWS.test(name) || /[a-z]I[dD]$/.test(name);
    });
  for (const index of idLike(main)) {
    const name = looseName(main.source.columns[index]!);
    truth.witness = idLike(truth).find((other) => looseName(truth.source.columns[other]!) === name);
    if (truth.witness === undefined) continue;
    main.witness = index;
    return;
  }
}

function emptyPlan(source: RowSource): Plan {
  return { source, roles: {}, idParts: [], slices: new Map(), measures: new Map(), cells: new Map(), used: new Set() };
}

/** Plans the columns that every task shares. `namedRoles` are further roles to fill from their settings. */
export function planColumns(sources: [RowSource, RowSource?], options: ReadOptions, namedRoles: Role[] = []): Plans {
  const plans: Plans = [emptyPlan(sources[0]), sources[1] && emptyPlan(sources[1])];
  const [main, truth] = plans;
  const idColumns = namedIdColumns(options);
  for (const role of [...namedRoles, ...DESCRIBING]) assignNamedRole(role, plans, options);
  if (idColumns && idColumns.length > 1) assignIdParts(plans, idColumns);
  assignOtherColumns(plans, options);
  // A column that is called `id` but holds groups is no id, since its values repeat.
  const group = main.group === undefined || truth ? [] : [main.group];
  if (!idColumns || idColumns.length === 1) detectRole("id", plans, options, group);
  for (const role of ["weight", "split"] as const) detectRole(role, plans, options);
  if (truth) findWitness(main, truth, options);
  return plans;
}
