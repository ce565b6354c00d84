// Fills the slice columns that the plan names, so that core sees only plain ones.
import type { Categories, Side, TaskSide } from "@predgate/core";
import type { CutColumn } from "../settings/forms.js";
import { type Cells, cutIntoBins, cutIntoPeriods, cutIntoRange, cutOutEmpty, readNumbers } from "./cut.js";
import { quantileEdges } from "./edges.js";
import { crossedValue, cutColumns, isPlain, type SlicePart, type SlicePlan } from "./plan.js";

/** The edges of each cut by quantiles. The first side that is read fills it, and the others are cut in the same places. */
export type Quantiles = Map<string, number[]>;

/** One category for each combination that occurs. */
function cross(columns: Categories[], length: number): Categories {
  const codes = new Int32Array(length);
  let combinations: string[][] = [[]];
  for (const column of columns) {
    const codeByPair = new Map<number, number>();
    const extended: string[][] = [];
    for (let row = 0; row < length; row++) {
      const pair = codes[row]! * column.values.length + column.codes[row]!;
      if (!codeByPair.has(pair)) {
        codeByPair.set(pair, extended.length);
        extended.push([...combinations[codes[row]!]!, column.values[column.codes[row]!]!]);
      }
      codes[row] = codeByPair.get(pair)!;
    }
    combinations = extended;
  }
  // A blank and the word for it get one name, and so one code.
  const names = combinations.map(crossedValue);
  const codeByName = new Map([...new Set(names)].map((name, code) => [name, code]));
  const merged = names.map((name) => codeByName.get(name)!);
  return { values: [...codeByName.keys()], codes: codes.map((code) => merged[code]!) };
}

/** `onFault` gives what to do with the error of a slice that cannot be made. If that does not throw, the slice is left out. */
export async function deriveSlices<S extends Side | TaskSide>(
  side: S,
  plan: SlicePlan,
  quantiles: Quantiles,
  onFault: (slice: string) => (error: unknown) => void,
): Promise<S> {
  const { source: file, length, counts, slices: read = {} } = side.predictions;
  if ([...plan.slices].every(([name, parts]) => isPlain(parts) && Object.hasOwn(read, name))) return side;
  const toCut = cutColumns(plan);
  // One pass reads them all. If that fails, each slice asks for its own column, and so gets its own error.
  const columns = toCut.length > 0 ? await side.more!.read(toCut).catch(() => undefined) : undefined;
  const readColumn = async (name: string) => columns?.[name] ?? (await side.more!.read([name], "slice"))[name]!;

  const cutColumn = async (cut: CutColumn): Promise<Categories> => {
    const cells: Cells = { column: await readColumn(cut.column), length, file };
    if (cut.empty) return cutOutEmpty(cells);
    if (cut.by) return cutIntoPeriods(cells, cut);
    if (cut.bins === undefined) return cutIntoRange(cells, cut);
    if (Array.isArray(cut.bins)) return cutIntoBins(cells, cut, cut.bins);
    const key = JSON.stringify(cut);
    if (!quantiles.has(key)) quantiles.set(key, quantileEdges(readNumbers(cells, cut), cut.bins, counts));
    return cutIntoBins(cells, cut, quantiles.get(key)!);
  };
  const categoriesFor = async (part: SlicePart): Promise<Categories> => {
    if (typeof part !== "string") return cutColumn(part);
    if (!Object.hasOwn(read, part)) await readColumn(part);
    return read[part]!;
  };
  const slices: [string, Categories][] = [];
  for (const [name, parts] of plan.slices) {
    const made = await Promise.all(parts.map(categoriesFor)).catch(onFault(name));
    if (made) slices.push([name, made.length === 1 ? made[0]! : cross(made, length)]);
  }
  return { ...side, predictions: { ...side.predictions, slices: Object.fromEntries(slices) } };
}
