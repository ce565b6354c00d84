// Gives each role of a task its column.
import { quote, quoteList, type TaskDefinition, type TaskRole, type TaskSettings } from "@predgate/core";
import { looseName } from "../formats/words.js";
import { labelTest, readOpeningRows } from "../meaning/opening-rows.js";
import { type Plan, spareColumns, takenColumns } from "../meaning/plan.js";
import {
  columnsFound,
  detectColumn,
  findColumn,
  listColumnNames,
  namedIdColumns,
  noSuchColumn,
} from "../meaning/roles.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";
import { isList, isProse } from "./cells.js";
import { RoleCollector, type RoleSettings } from "./role-collector.js";
import { requestWide } from "./wide.js";

/** The roles that have usual names and a setting, with what messages call them. */
const BUILT_IN = { label: "the truth", prediction: "the prediction" };

const isBuiltIn = (name: string): name is keyof typeof BUILT_IN => Object.hasOwn(BUILT_IN, name);

/** A role that is looking for its column. */
interface Seeker {
  name: string;
  role: TaskRole;
  /** The files that may hold it, the preferred one first. */
  plans: Plan[];
}

/** One way to find a role's column in a file. */
type Finder = (seeker: Seeker, plan: Plan, options: ReadOptions) => number | undefined;

function namedBySetting(name: string, options: ReadOptions): string | undefined {
  return isBuiltIn(name) ? options[`${name}Column`] : undefined;
}

const bySetting: Finder = ({ name }, plan, options) => {
  const column = namedBySetting(name, options);
  if (column === undefined) return undefined;
  const index = findColumn(plan.source, column, `${name}-column`);
  if (index === undefined) throw noSuchColumn(plan.source, column, `${name}-column`);
  if (![...plan.cells.values()].some((request) => request.index === index)) return index;
  const message = `\`label-column\` and \`prediction-column\` both name ${quote(column)}. Give each its own column.`;
  throw errorAt({ file: plan.source.name }, message);
};

const byOwnName: Finder = ({ name, role }, plan) => {
  const taken = takenColumns(plan);
  for (const column of role.names ?? []) {
    const index = findColumn(plan.source, column, column);
    // What is only shown may as well be the id, as a question often is.
    if (index !== undefined && (!taken.has(index) || (role.of === "context" && !isBuiltIn(name)))) return index;
  }
  return undefined;
};

const byUsualName: Finder = ({ name }, plan) => {
  if (!isBuiltIn(name)) return undefined;
  return detectColumn(plan.source, name, takenColumns(plan));
};

/** The columns with no use. One that a setting names has a use, even if it is read from the other file. */
function freeColumns(plan: Plan, options: ReadOptions): number[] {
  const named = new Set(["index", "idx", ...listColumnNames(options).map(looseName)]);
  return spareColumns(plan).filter((index) => !named.has(looseName(plan.source.columns[index]!)));
}

/** Whether the predictions have several free columns, and the truth has each of them too. */
function sharesAllColumns(main: Plan, truth: Plan, options: ReadOptions): boolean {
  const known = new Set(truth.source.columns);
  const free = freeColumns(main, options);
  return free.length > 1 && free.every((index) => known.has(main.source.columns[index]!));
}

const isFlag = labelTest(["0", "1"]);

/** Whether the truth has this column of the predictions too, with nothing but 0 and 1 in its opening rows. */
async function isLabelColumn(index: number, main: Plan, truth: Plan): Promise<boolean> {
  const inTruth = truth.source.columns.indexOf(main.source.columns[index]!);
  if (inTruth < 0) return false;
  const [cells] = await readOpeningRows(truth.source, [inTruth]);
  return cells!.every(isFlag);
}

/** Frees the labels that were taken, by their names alone, for the split or for an id. */
async function freeLabels(main: Plan, truth: Plan, options: ReadOptions): Promise<void> {
  const { split } = main.roles;
  if (split !== undefined && options.splitColumn === undefined && (await isLabelColumn(split, main, truth))) {
    delete main.roles.split;
    delete truth.roles.split;
  }
  if (main.witness !== undefined && (await isLabelColumn(main.witness, main, truth))) {
    main.witness = undefined;
    truth.witness = undefined;
  }
}

/** Whether both files have a column for each label. One that is called `target` is then a label like the others. */
async function bothAreWide(output: Seeker, main: Plan, truth: Plan, options: ReadOptions): Promise<boolean> {
  const named = byOwnName(output, main, options) ?? byUsualName(output, main, options);
  if (named !== undefined && !(await isLabelColumn(named, main, truth))) return false;
  await freeLabels(main, truth, options);
  return sharesAllColumns(main, truth, options);
}

/** With a separate truth file, a file's only column besides the id takes the role. */
const byBeingAlone: Finder = ({ name, role }, plan, options) => {
  if (!isBuiltIn(name) || options.truth === undefined || (role.wide && plan.source.matrix)) return undefined;
  const free = freeColumns(plan, options);
  // Beside the columns that another role has claimed, it is not the only one.
  if (role.optional && plan.cells.size > 0) return undefined;
  return free.length === 1 ? free[0] : undefined;
};

function noColumn({ name, role, plans }: Seeker, options: ReadOptions): Error {
  const { source } = plans.at(-1)!;
  const what = isBuiltIn(name) ? BUILT_IN[name] : `the task's ${quote(name)}`;
  const fixes: string[] = [];
  if (isBuiltIn(name)) fixes.push(`Name it with \`${name}-column\`.`);
  else if (role.names?.length) fixes.push(`Call it ${quote(role.names[0]!)}.`);
  if (name === "label" && options.truth === undefined) fixes.push("If it is in another file, give that as `truth`.");
  const others = role.names?.length ? ` The task's own names for it are ${quoteList(role.names, 8)}.` : "";
  const found = columnsFound(source) + (source.explain?.(name) ?? "");
  return errorAt({ file: source.name }, `no column holds ${what}.${others} ${found} ${fixes.join(" ")}`.trimEnd());
}

function listHolders(name: string, role: TaskRole, main: Plan, truth: Plan | undefined): Plan[] {
  if (!truth || role.of === "model") return [main];
  return name === "label" ? [truth] : [truth, main];
}

/** The role that a column would fill by the task's own names. It lets a format tell a header from a title. */
export function ownRoleFinder(
  task: TaskDefinition,
  settings: TaskSettings = { options: {} },
): (column: string) => string | undefined {
  const named = Object.entries(task.roles).flatMap(([name, { names = [] }]) =>
    names.map((column) => [looseName(column), name] as const),
  );
  const roles = new Map(named);
  // A row of data has numbers too, so a name such as `0.1` is no sign of a header.
  const claimer = (column: string) =>
    /\p{L}/u.test(column)
      ? Object.keys(task.roles).find((name) => task.roles[name]!.claims?.(column, settings))
      : undefined;
  return (column) => roles.get(looseName(column)) ?? (claimer(column) && column);
}

/** The task's own names for the id serve unless the settings name one, or every file has a usual one. */
function claimIds({ idNames = [] }: TaskDefinition, plans: Plan[], options: ReadOptions): void {
  if (namedIdColumns(options) || plans.every(({ roles }) => roles.id !== undefined)) return;
  for (const plan of plans) {
    const [index] = idNames.flatMap((name) => findColumn(plan.source, name, name) ?? []);
    if (index !== undefined && index !== plan.group) plan.roles.id = index;
  }
}

/** Adds a request to the plans for each role: by the settings, then the task's own names, then the usual ones. */
export async function claimColumns(
  task: TaskDefinition,
  [main, truth]: [Plan, Plan?],
  options: ReadOptions,
  reading: RoleSettings,
): Promise<void> {
  claimIds(task, truth ? [main, truth] : [main], options);
  let seekers = Object.entries(task.roles).map(
    ([name, role]): Seeker => ({ name, role, plans: listHolders(name, role, main, truth) }),
  );
  function tryFinder(seeker: Seeker, find: Finder): boolean {
    const { name, role } = seeker;
    for (const plan of seeker.plans) {
      const index = find(seeker, plan, options);
      if (index === undefined) continue;
      plan.cells.set(name, {
        index,
        collector: (origin) => new RoleCollector(origin, role, reading),
        of: role.of,
        mayHoldObjects: role.prose !== undefined || (role.shape !== "text" && role.shape !== "number"),
        prose: role.prose,
        asSpelt: isProse(role.shape),
        mayBeEmpty: role.of !== "context" && (role.shape === "text" || isList(role.shape)),
      });
      return true;
    }
    return false;
  }
  /** Gives a role the columns that it claims, or else all the free columns of its file. */
  function tryWide({ name, role, plans: [plan] }: Seeker): boolean {
    const claims = (index: number) => role.claims!(plan!.source.columns[index]!, reading.settings);
    const indexes = role.claims
      ? spareColumns(plan!).filter(claims)
      : role.wide && truth
        ? freeColumns(plan!, options)
        : [];
    for (const index of indexes) requestWide(plan!, name, index);
    return indexes.length > 0;
  }

  seekers = seekers.filter((seeker) => !tryFinder(seeker, bySetting));
  seekers = seekers.filter((seeker) => !(seeker.role.claims && tryWide(seeker)));
  const output = seekers.find(({ role }) => role.wide && role.of === "model");
  if (output && truth && (await bothAreWide(output, main, truth, options))) {
    seekers = seekers.filter((seeker) => !tryWide(seeker));
  }
  for (const find of [byOwnName, byUsualName, byBeingAlone]) {
    seekers = seekers.filter((seeker) => !tryFinder(seeker, find));
  }
  const lacking = seekers.find((seeker) => !tryWide(seeker) && !seeker.role.optional);
  if (lacking) throw noColumn(lacking, options);
}
