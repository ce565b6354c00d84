// Says which columns are inputs, ignored or unread, and offers their hashes row for row with the predictions.
import type { Column } from "@predgate/core";
import { type HashedColumn, type HashedColumns, take } from "@predgate/core/internal";
import { collect } from "../columns/collect.js";
import { createHasher, type FileHashes, type Use, type Uses } from "../columns/hasher.js";
import type { RowSource } from "../formats/source.js";
import { looseName } from "../formats/words.js";
import type { ReadOptions } from "../options.js";
import type { RowsInFiles } from "./more.js";
import { type Plan, takenColumns } from "./plan.js";
import { isUnnamed } from "./roles.js";

/** The columns that are measured. A task's own may hold keys that it does not read. */
export type ReadColumns = Map<string, Pick<Use, "inside" | "prose"> | undefined>;

/** What the first pass learnt of one file. It is plain data, so that it can pass between threads. */
export interface HashedFile extends FileHashes {
  /** The columns that were measured when the pass began, and those that are in the end. */
  planned: string[];
  read: ReadColumns;
}

const GLOB_PARTS: Record<string, string> = { "*": ".*", "?": ".", "{": "(?:", "}": ")", ",": "|" };

function fitsGlob(name: string, glob: string): boolean {
  if (!/[*?]|\{.*\}/.test(glob)) return looseName(name) === looseName(glob);
  const special = /^[^{}]*(?:\{[^{}]*\}[^{}]*)+$/.test(glob) ? "*?{}," : "*?";
  const pattern = glob.replace(/[\\^$.*+?()[\]{}|,]/g, (sign) =>
    special.includes(sign) ? GLOB_PARTS[sign]! : `\\${sign}`,
  );
  return new RegExp(`^(?:${pattern})$`, "is").test(name);
}

/** The most exact setting decides, and a key within a column follows that column. */
export function findUses(read: ReadColumns, { inputColumns = [], ignoreColumns = [] }: ReadOptions): Uses {
  const named = [...read.keys(), ...inputColumns, ...ignoreColumns];
  const prefixes = [...read.keys(), ...inputColumns];
  return {
    isNamed: (path) =>
      path.endsWith(".")
        ? inputColumns.some((name) => name.startsWith(path))
        : named.includes(path) || prefixes.some((name) => name.startsWith(`${path}.`)),
    of(name, parent): Use {
      const input = inputColumns.find((glob) => fitsGlob(name, glob));
      if (input !== undefined) return { input };
      if (read.has(name) && !parent.input) return { ...read.get(name) };
      if (parent.prose && !parent.unread && !parent.prose.includes(name.split(".").at(-1)!)) return {};
      const ignoring = ignoreColumns.filter((glob) => fitsGlob(name, glob));
      // `ignore-column: "*"` leaves an input whole.
      if (ignoring.some((glob) => !parent.input || !glob.startsWith("*")) || isUnnamed(name)) return {};
      return parent.inside ? { ...parent, unread: true } : parent;
    },
  };
}

/** A slice, a group and a text that is only shown are not measured: no gate sees them change. */
export function listRead(plan: Plan): ReadColumns {
  const { columns } = plan.source;
  const shown = [...plan.cells.values()].filter(({ of }) => of === "context").map(({ index }) => index);
  const measured = [...takenColumns(plan)].filter((index) => !shown.includes(index) || index === plan.roles.id);
  const read: ReadColumns = new Map();
  for (const index of [...measured, ...plan.measures.values(), ...plan.used]) read.set(columns[index]!, undefined);
  for (const { index, of, mayHoldObjects, prose } of plan.cells.values()) {
    if (mayHoldObjects && of !== "context") read.set(columns[index]!, { inside: of, prose });
  }
  return read;
}

/** The hashes of one file's rows, for the rows of the predictions. An example's repeats count as a set. */
function arrange(hashes: Int32Array, rows: RowsInFiles, file: number): Int32Array {
  const { kept, truthRows } = rows.repeats ?? rows;
  const examples = rows.repeats?.examples;
  const own = file === 0 ? kept : truthRows;
  const taken = own ? take(hashes, own) : hashes;
  if (!examples) return taken;
  const sums = new Int32Array(rows.kept!.length);
  const seen = new Set<number>();
  examples.forEach((example, row) => {
    if (seen.size < seen.add(example * 2 ** 32 + taken[row]!).size) sums[example]! += taken[row]!;
  });
  return sums;
}

/** One set of columns from those of each file. A name that both files have stands for the two. */
function merge(files: Map<string, HashedColumn>[], rows: RowsInFiles): Map<string, HashedColumn> {
  const merged = new Map<string, HashedColumn>();
  for (const [file, columns] of files.entries()) {
    for (const [name, column] of columns) {
      const [hashes, other] = [arrange(column.hashes, rows, file), merged.get(name)?.hashes];
      // Where the two agree, it makes no difference which of the files holds the column.
      merged.set(name, { ...column, hashes: other?.map((hash, row) => hash + 2 * (hashes[row]! - hash)) ?? hashes });
    }
  }
  return merged;
}

export function listInputs(files: FileHashes[], rows: RowsInFiles): Record<string, Column> {
  const inputs = [
    ...merge(
      files.map((file) => file.inputs),
      rows,
    ),
  ];
  return Object.fromEntries(
    inputs.map(([name, { hashes }]) => [name, { type: "numbers", values: Float64Array.from(hashes) }]),
  );
}

/** Completes the first pass's hashes, with one more pass if any column still needs it. */
async function completeHashes(
  file: HashedFile,
  open: () => Promise<RowSource>,
  options: ReadOptions,
  { withJoint, also }: Parameters<HashedColumns["columns"]>[0],
): Promise<Map<string, HashedColumn>> {
  const read = new Map([...file.read].filter(([name]) => !also.includes(name)));
  const isRead = (name: string) =>
    [...read].some(([own, inside]) => name === own || (!inside && name.startsWith(`${own}.`)));
  const known = [...file.unread].filter(([name]) => !isRead(name));
  const pending = [...file.left, ...file.planned, ...(withJoint ? file.inJoint : [])].filter((name) => !read.has(name));
  if (pending.length === 0) return new Map(known);
  const only = [...pending, ...pending.map((name) => name.split(".")[0]!)];
  const hasher = createHasher(findUses(read, options), { only });
  await collect(await open(), [], undefined, hasher);
  return new Map([...known, ...hasher.finish().unread]);
}

/** `open` gives the predictions' file for 0, and the truth's for 1. */
export function offerHashes(
  files: HashedFile[],
  rows: RowsInFiles,
  open: (file: number) => Promise<RowSource>,
  options: ReadOptions,
): HashedColumns {
  const joints = files.map(({ joint }) => new Map(joint && [["", { hashes: joint, holds: "text" as const }]]));
  return {
    read: files.flatMap(({ read }) => [...read.keys()]),
    joint: merge(joints, rows).get(""),
    async columns(wanted) {
      const complete = files.map((file, at) => completeHashes(file, () => open(at), options, wanted));
      return merge(await Promise.all(complete), rows);
    },
  };
}
