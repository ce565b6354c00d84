// Which level each column holds. A level is kept as a percentage, so that every spelling gives the same number.
import { InputError, quote, quoteList, type TaskSettings } from "@predgate/core";

const PREFIXED = /^(?:q|p|quantile|percentile)[\s_-]?(\d+(?:[._]\d+)?|\.\d+)%?$/i;
const BARE = /^(0?\.\d+|[1-9]\d?(?:\.\d+)?)%?$/;

const USE_THE_OPTION = "Map each level to its column with the option `quantiles`, as in `{ 0.1: low, 0.9: high }`.";

/** The number in a name such as `q10`, as it is spelt. */
export const numberIn = (column: string): string | undefined =>
  (PREFIXED.exec(column.trim()) ?? BARE.exec(column.trim()))?.[1]?.replace("_", ".");

/** A number under 1 is the level, and any other is a percentage. */
function toPercent(number: string, isPercent = false): number {
  const value = Number(number);
  return value < 1 && !isPercent ? Number((value * 100).toPrecision(12)) : value;
}

const isLevel = (percent: number): boolean => percent > 0 && percent < 100;

const loose = (column: string): string => column.trim().toLowerCase();

/** The option `quantiles`, as pairs of a level and its column. */
function readOption({ options: { quantiles } }: TaskSettings): [number, string][] | undefined {
  if (quantiles === undefined) return undefined;
  const entries = typeof quantiles === "object" && !Array.isArray(quantiles) ? Object.entries(quantiles ?? {}) : [];
  const levels = entries.map(([level, column]): [number, string] => [toPercent(level), String(column)]);
  if (levels.length > 0 && levels.every(([percent]) => isLevel(percent))) return levels;
  throw new InputError(
    `The option \`quantiles\` is ${quote(JSON.stringify(quantiles))}. It must map levels between 0 and 1 to columns, as in \`{ 0.1: low, 0.9: high }\`.`,
  );
}

export function isQuantileColumn(column: string, settings: TaskSettings): boolean {
  return readOption(settings)?.some(([, name]) => loose(name) === loose(column)) ?? numberIn(column) !== undefined;
}

function readNames(columns: string[]): [number, string][] {
  const unclear = (names: string[], why: string): Error =>
    new InputError(`${quoteList(names)} ${why}. ${USE_THE_OPTION}`);
  const long = columns.filter((column) => /^\d{3}/.test(numberIn(column)!));
  if (long.length > 0) throw unclear(long, "could be read as more than one level");
  const quartiles = columns.filter((column) => /^q[\s_-]?[13]$/i.test(column.trim()));
  if (quartiles.length > 1) throw unclear(quartiles, "could be quartiles or percentiles");
  const levels = columns.map((column): [number, string] => [
    toPercent(numberIn(column)!, column.includes("%")),
    column,
  ]);
  const outside = levels.filter(([percent]) => !isLevel(percent)).map(([, column]) => column);
  if (outside.length > 0) throw unclear(outside, "cannot be a quantile, whose level lies between 0 and 1");
  return levels;
}

/** Each level with its column, the lowest first. `columns` are those that `isQuantileColumn` accepts. */
export function findLevels(columns: string[], settings: TaskSettings): [percent: number, column: string][] {
  const named = readOption(settings)?.map(([percent, name]): [number, string] => {
    const column = columns.includes(name) ? name : columns.find((each) => loose(each) === loose(name));
    if (column !== undefined) return [percent, column];
    throw new InputError(`the option \`quantiles\` names ${quote(name)}, but no free column has that name.`);
  });
  const levels = (named ?? readNames(columns)).sort(([a], [b]) => a - b);
  if (levels.length === 0)
    throw new InputError(`no column holds a quantile, as \`q10\` or \`q0.1\` would. ${USE_THE_OPTION}`);
  const repeat = levels.findIndex(([percent], at) => percent === levels[at + 1]?.[0]);
  if (repeat < 0) return levels;
  const [[percent, first], [, second]] = [levels[repeat]!, levels[repeat + 1]!];
  throw new InputError(`${quoteList([first, second])} both hold the ${percent}% quantile. ${USE_THE_OPTION}`);
}
