// Finds the saved results in a folder, and puts them in the order of their commits.
import { readdir, readFile, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { InputError, messageOf, quote, type Result } from "@predgate/core";
import * as z from "zod/mini";
import type { LeftOut } from "../types.js";

const LARGEST_MEBIBYTES = 256;

const number = z.nullable(z.number());
const change = z.object({
  base: number,
  head: number,
  delta: number,
  interval: z.nullable(z.tuple([z.number(), z.number()])),
});
const about = {
  title: z.string(),
  better: z.enum(["higher", "lower"]),
  shown: z.boolean(),
  neutral: z.optional(z.boolean()),
};
const cell = z.union([z.string(), z.number()]);

/** The parts of a result that a history uses. The rest is dropped as each file is read. */
const savedEvaluation = z.object({
  name: z.string(),
  rows: z.number(),
  unchanged: z.boolean(),
  thresholdOnly: z.optional(z.boolean()),
  assumed: z.object({
    predictions: z.optional(z.string()),
    baseline: z.optional(z.string()),
    baseCommit: z.optional(z.string()),
    pairing: z.optional(z.string()),
    quote: z.optional(z.boolean()),
  }),
  metrics: z.record(z.string(), z.extend(change, about)),
  newTestSet: z.optional(z.object({ rows: z.number(), values: z.record(z.string(), number) })),
  classes: z.array(z.object({ label: z.string(), metrics: z.record(z.string(), change) })),
  rowsFollow: z.optional(z.object({ reference: z.optional(z.string()) })),
  changedRows: z.array(z.object({ id: z.string(), change: z.string(), truth: cell, head: cell })),
  gates: z.array(
    z.object({
      name: z.string(),
      kind: z.string(),
      metric: z.nullable(z.string()),
      status: z.string(),
      class: z.optional(z.string()),
      slice: z.optional(z.string()),
    }),
  ),
  accepted: z.nullable(z.string()),
});

const savedResult = z.object({
  commit: z.object({
    id: z.string().check(z.regex(/^[0-9a-f]{7,64}$/)),
    date: z.iso.datetime({ offset: true }),
    subject: z.string(),
  }),
  errors: z.array(z.object({ message: z.string(), evaluation: z.optional(z.string()) })),
  evaluations: z.array(savedEvaluation),
});

export type SavedEvaluation = z.infer<typeof savedEvaluation>;
export type SavedResult = z.infer<typeof savedResult>;

/** The result, or why it is left out. */
async function readResult(path: string): Promise<SavedResult | string> {
  let json: Partial<Result> | null;
  try {
    if ((await stat(path)).size > LARGEST_MEBIBYTES * 2 ** 20) return `It is over ${LARGEST_MEBIBYTES} MiB.`;
    json = JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    return error instanceof SyntaxError ? "It is not valid JSON." : `It cannot be read: ${quote(messageOf(error))}.`;
  }
  if (json?.schemaVersion !== 1 || json.verdict === undefined) return "It is not a result of predgate.";
  if (!json.commit) return "It names no commit. Only `check` and the Action save one, and older releases did not.";
  const { data, error } = savedResult.safeParse(json);
  return data ?? `Its field ${quote(error.issues[0]!.path.join("."))} is not as a result has it.`;
}

/** Commits of the same second are ordered by `positions` where git knows them, and else by whose base is whose. */
function sortByCommit(results: SavedResult[], positions: Map<string, number>): SavedResult[] {
  const bases = new Map(results.map(({ commit, evaluations }) => [commit.id, evaluations[0]?.assumed.baseCommit]));
  const depth = (id: string): number => {
    // A result with only an error names no base. Unless it is another's base, nothing came after it.
    if (bases.get(id) === undefined && ![...bases.values()].includes(id)) return bases.size + 2;
    const passed = new Set<string | undefined>();
    for (let next: string | undefined = id; next !== undefined && !passed.has(next); next = bases.get(next))
      passed.add(next);
    return passed.size;
  };
  const areKnown = results.every(({ commit }) => positions.has(commit.id));
  return results.toSorted(({ commit: a }, { commit: b }) =>
    areKnown
      ? positions.get(a.id)! - positions.get(b.id)!
      : Date.parse(a.date) - Date.parse(b.date) || depth(a.id) - depth(b.id),
  );
}

/** Reads every `.json` file under a folder. `name` is for messages. */
export async function readResults(folder: string, name: string, positions: Map<string, number>) {
  const fix = "Save each run's result there, from `predgate check --format json` or the Action's `result` output.";
  const entries = await readdir(folder, { recursive: true }).catch(() => {
    throw new InputError(`\`results\` is ${quote(name)}, which is not a folder. ${fix}`);
  });
  const files = entries
    .filter((entry) => /\.json$/i.test(entry))
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  const results: SavedResult[] = [];
  const leftOut: LeftOut[] = [];
  for (const file of files) {
    const result = await readResult(join(folder, file));
    if (typeof result === "string") leftOut.push({ name: file.replaceAll(sep, "/"), reason: result });
    else results.push(result);
  }
  if (results.length > 0) return { results: sortByCommit(results, positions), leftOut };
  const example = leftOut[0] ? ` ${quote(leftOut[0].name)} is left out. ${leftOut[0].reason}` : "";
  throw new InputError(`${quote(name)} holds no results that can be used.${example} ${fix}`);
}
