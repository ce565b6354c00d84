import { quote, quoteList, suggestion } from "@predgate/core";
import type { RoleOf, RowSource } from "../formats/source.js";
import { looseName } from "../formats/words.js";
import type { ReadOptions } from "../options.js";
import { errorAt } from "../place.js";

const NAMES = {
  label: "label labels y_true true_label truth ground_truth actual target gold obs y",
  prediction: "prediction predictions y_pred pred predicted predict predicted_label prediction_label .pred_class .pred",
  score: "score y_score prob proba probability y_prob prediction_score",
  id: "id row_id sample_id example_id .row",
  weight: "sample_weight",
  split: "split",
  count: "",
  run: "",
};

/** Names that count only where no column has one of the names above. */
const FALLBACK_NAMES: Partial<Record<Role, string[]>> = {
  label: ["true", "true_class", "y_test", "expected"],
  prediction: ["pred_label", "predicted_class", "y_hat", "forecast"],
};

/** These are also ordinary cells and keys, so they are no sign of a header. */
const PLAIN_WORDS = ["true", "expected", "forecast"];

export type Role = keyof typeof NAMES;

export const ROLES = Object.keys(NAMES) as Role[];

const DETECTED = new Map(ROLES.flatMap((role) => NAMES[role].split(" ").map((name) => [looseName(name), role])));
DETECTED.delete("");

/** `prob_a` and `p_red` score the classes a and red, though they are loosely `proba` and `pred`. */
export function detectedRole(name: string): Role | undefined {
  return /^(?:p|prob)[\s_.-]/i.test(name) ? undefined : DETECTED.get(looseName(name));
}

const FALLBACKS = new Map(ROLES.flatMap((role) => (FALLBACK_NAMES[role] ?? []).map((name) => [looseName(name), role])));

export const usualRole = (name: string): Role | undefined => detectedRole(name) ?? FALLBACKS.get(looseName(name));

/** Whether a name ends in the word `id` or `key`, as `patient_id` and `PassengerId` do and `valid` does not. */
export function looksLikeId(name: string): boolean {
  return /(?:^|[^\p{L}])(?:id|key)$/iu.test(name.trim()) || /\p{Ll}(?:ID|KEY)$|\p{L}(?:Id|Key)$/u.test(name.trim());
}

/** The columns that the settings make the id: none for `id-column: false`, and `undefined` where they do not say. */
export function namedIdColumns({ idColumns, idColumn }: ReadOptions): string[] | undefined {
  return idColumns ?? (idColumn === undefined ? undefined : [idColumn]);
}

/** The one column that the settings give a role. */
export function settingFor(role: Role, options: ReadOptions): string | undefined {
  if (role !== "id") return options[`${role}Column`];
  const names = namedIdColumns(options);
  return names?.length === 1 ? names[0] : undefined;
}

/** The columns that the settings name and that every row needs, each with its use. */
function listNamedColumns(options: ReadOptions): [name: string, use: string][] {
  const named: [string | undefined, string][] = [
    ...Object.entries(options.measures ?? {}).map(([id, { column }]): [string, string] => [column, `measure ${id}`]),
    ...(namedIdColumns(options) ?? []).map((name): [string, string] => [name, `id ${name}`]),
    [options.groupColumn, "group"],
    ...ROLES.map((role): [string | undefined, string] => [settingFor(role, options), role]),
  ];
  return named.filter((entry): entry is [string, string] => Boolean(entry[0]));
}

/** Every column name in the settings. */
export function listColumnNames(options: ReadOptions): string[] {
  const named = listNamedColumns(options).map(([name]) => name);
  return [...new Set([...named, ...(options.slice ?? []), ...(options.laterColumns ?? [])])];
}

/** Says what a column would be used for, so that a format can tell a header from a title. */
export function roleFinder(options: ReadOptions, ownRole?: RoleOf): RoleOf {
  const uses = new Map(listNamedColumns(options).map(([name, use]) => [looseName(name), use]));
  return (name) => {
    const loose = looseName(name);
    const use = uses.get(loose) ?? ownRole?.(name) ?? detectedRole(name);
    return use ?? (PLAIN_WORDS.includes(loose) ? undefined : FALLBACKS.get(loose));
  };
}

/** pandas' index and R's row names: often a row counter, so never an id. */
export function isUnnamed(name: string): boolean {
  return /^(?:|Unnamed: \d+|__index_level_\d+__|\.\.\.\d+)$/.test(name);
}

export function columnsFound({ columns, headerless }: RowSource): string {
  if (headerless) return "It has no header line.";
  return `Its columns are ${quoteList(columns.filter(Boolean), 30)}.`;
}

function indexesWhere({ columns }: RowSource, test: (name: string, index: number) => boolean): number[] {
  return columns.flatMap((name, index) => (test(name, index) ? [index] : []));
}

function namesAt({ columns }: RowSource, indexes: number[]): string {
  return quoteList(indexes.map((index) => columns[index]!));
}

/** The column that a setting names: its exact match, else its loose one. */
export function findColumn(source: RowSource, name: string, setting: string): number | undefined {
  if (source.headerless) return undefined;
  const exact = indexesWhere(source, (column) => column === name);
  const matches = exact.length > 0 ? exact : indexesWhere(source, (column) => looseName(column) === looseName(name));
  if (matches.length < 2) return matches[0];
  throw errorAt({ file: source.name }, `\`${setting}\` fits the columns ${namesAt(source, matches)}. Rename one.`);
}

export function noSuchColumn(source: RowSource, name: string, setting: string): Error {
  const hint = suggestion(name, source.columns.slice(0, 1000).filter(Boolean));
  const found = columnsFound(source) + (source.explain?.(name) ?? "") + hint;
  const message = `\`${setting}\` names ${quote(name)}, but there is no such column. ${found}`;
  return Object.assign(errorAt({ file: source.name }, message), { lacksColumn: true });
}

/** The columns, not yet taken, that have one of the role's usual names. */
export function usualCandidates(source: RowSource, role: Role, taken: Set<number>): number[] {
  return indexesWhere(source, (name, index) => !taken.has(index) && detectedRole(name) === role);
}

export function fallbackCandidates(source: RowSource, role: Role, taken: Set<number>): number[] {
  if (!FALLBACK_NAMES[role]) return [];
  return indexesWhere(source, (name, index) => !taken.has(index) && FALLBACKS.get(looseName(name)) === role);
}

/** The columns, not yet taken, whose names suggest the role. */
export function candidatesFor(source: RowSource, role: Role, taken: Set<number>): number[] {
  const usual = usualCandidates(source, role, taken);
  return usual.length > 0 ? usual : fallbackCandidates(source, role, taken);
}

/** The only candidate, or the one with the role's own name. `label` never wins a tie, since PyCaret 2 predicts in it. */
export function findFavourite(source: RowSource, role: Role, candidates: number[]): number | undefined {
  if (candidates.length < 2) return candidates[0];
  const own = candidates.filter((index) => looseName(source.columns[index]!) === role);
  return own.length === 1 && role !== "label" ? own[0] : undefined;
}

export function tiedColumns(source: RowSource, role: Role, candidates: number[]): Error {
  const twice = new Set(candidates.map((index) => source.columns[index])).size === 1;
  const fix = twice ? "Rename one." : `Choose one with \`${role}-column\`.`;
  const what = role === "label" ? "true label" : role;
  const message = `${namesAt(source, candidates)} could each be the ${what}. ${fix} ${columnsFound(source)}`;
  return errorAt({ file: source.name }, message);
}

/** The column for a role, by its name. A tie is an error. */
export function detectColumn(source: RowSource, role: Role, taken: Set<number>): number | undefined {
  const candidates = candidatesFor(source, role, taken);
  const favourite = findFavourite(source, role, candidates);
  if (favourite === undefined && candidates.length > 0) throw tiedColumns(source, role, candidates);
  return favourite;
}
