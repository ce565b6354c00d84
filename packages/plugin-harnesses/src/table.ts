// A harness's file as a table: its own rows, with the columns that a gate needs added.
import { type Finding, InputError, plural, quote, quoteList } from "@predgate/core";
import type { Row } from "./cells.js";

/** The objects at a dotted path of a JSON document, or the lines of JSON Lines. `omit` names keys to let go of. */
export type ReadRows = (path?: string, omit?: string[]) => Promise<Row[]>;

/** What the PR's rows must be named after: the base's prompts, providers and variables. */
export type Names = Record<string, string[]>;

export interface Table {
  /** Each has an `output` and a `reason`, to show beside a row that changed. */
  rows: Row[];
  findings: Finding[];
  /** They are given back as `base`, when the PR's file is read. */
  names?: Names;
}

export interface HarnessOptions {
  base?: Names;
  /** Whether reports may not quote the file. A variant's name is always shown, so it must then hold none of its text. */
  isPrivate?: boolean;
}

export type Tabulate = (read: ReadRows, reading?: HarnessOptions) => Promise<Table>;

export function notWrittenBy(tool: string, lacks: string): InputError {
  return new InputError(`\`harness\` says that ${tool} wrote it, but it has no ${lacks}. Did the run finish?`);
}

/** Gives each thing its name, and adds ` #2` where a different thing has that name already. */
export function numberNamesakes(): (name: string, thing: string) => string {
  const things = new Map<string, Map<string, number>>();
  return (name, thing) => {
    const numbers = things.get(name) ?? new Map<string, number>();
    things.set(name, numbers);
    if (!numbers.has(thing)) numbers.set(thing, numbers.size + 1);
    return numbers.get(thing) === 1 ? name : `${name} #${numbers.get(thing)}`;
  };
}

const LONGEST_ID = 80;

/** Text that is short enough for an id. What is cut off is stood for by the whole text's FNV-1a hash. */
export function abridge(text: string): string {
  if (text.length <= LONGEST_ID) return text;
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${[...text.slice(0, LONGEST_ID)].slice(0, -10).join("")}… ${(hash >>> 0).toString(16)}`;
}

interface Failure {
  id: string;
  error: string;
}

/** Names the rows that the harness could not score. `what` follows their count, and `effect` is a sentence. */
export function describeFailures(failures: Failure[], what: string, effect: string): Finding[] {
  if (failures.length === 0) return [];
  const ids = [...new Set(failures.map(({ id }) => id))];
  const errors = [...new Set(failures.flatMap(({ error }) => error.trim().split("\n")[0] || []))];
  const examples = errors.slice(0, 3).map((error) => quote(error, 200));
  const cause = examples.length > 0 ? ` It reported ${examples.join(", ")}.` : "";
  return [
    {
      code: "harness-errors",
      severity: "warning",
      title: "The run has errors",
      message: `${plural(failures.length, "row")} ${what}: ${quoteList(ids, 5)}.${cause} ${effect}`,
      remedies: ["Run the evaluation again, if the errors were not the model's own"],
      data: { rows: failures.length },
    },
  ];
}
