// Reads a file with a line for each query and document: a TREC run, qrels, or a table such as BEIR's.
import { formatCount, plural, quote, type TaskFile } from "@predgate/core";
import { NO_RANKS } from "../cells.js";
import type { Options } from "../options.js";
import { type Judgements, type Ranking, rankLines } from "../ranking.js";
import type { Entries } from "./entry.js";
import { type Content, isData, type Layout, splitFields } from "./layout.js";
import type { OtherColumns } from "./other-columns.js";

/** One query's lines. Its documents are joined, since millions of small strings would cost far more memory. */
interface QueryLines {
  /** Each document, followed by a line end. */
  joinedDocs: string;
  values: number[];
  /** Ranks are kept only once they stop counting up from the first, since most runs' do so throughout. */
  firstRank?: number;
  ranks?: number[];
  /** Where a value's line does not follow on from the one before: the value's index, and then its line. */
  jumps: number[];
}

const MOST_QUERIES = 1_000_000;

function lineAt({ jumps }: QueryLines, index: number): number {
  let at = jumps.length - 2;
  while (jumps[at]! > index) at -= 2;
  return jumps[at + 1]! + index - jumps[at]!;
}

interface LinesFile {
  file: TaskFile;
  layout: Layout;
  content: Content;
  others?: OtherColumns;
}

/** The usual line of a TREC run, which needs no further check. Matching it is far quicker than splitting it. */
const SOUND_RUN_LINE =
  /([^\s#]\S*)[ \t]+\S+[ \t]+(\S+)[ \t]+(\d+)[ \t]+(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)[ \t]+\S[^\n]*\n/y;

const INFINITY = /^([-+]?)inf(?:inity)?$/i;

function parseValue(text: string, content: Content): number {
  const value = text === "" ? Number.NaN : Number(text);
  if (content === "judgements") return Number.isFinite(value) ? value : Number.NaN;
  return Number.isNaN(value) ? Number(text.replace(INFINITY, "$1Infinity") || Number.NaN) : value;
}

/** Says what is wrong with a line, if anything is. */
function findFault(fields: string[], value: number, layout: Layout, content: Content): string | null {
  if (fields.length < layout.minFields || fields.length > layout.maxFields) {
    return `it has ${plural(fields.length, "field")}`;
  }
  if (fields[layout.query] === "" || fields[layout.doc] === "") return "an id is empty";
  if (Number.isNaN(value)) {
    return `the ${content === "run" ? "score" : "grade"} ${quote(fields[layout.value]!)} is not a number`;
  }
  const shifted = content === "run" && layout.header === 0 && fields.length > 6;
  if (shifted && Number.isNaN(Number(fields[3])) && !Number.isNaN(Number(fields[5]))) return "an id holds a space";
  return null;
}

type AddLine = (query: string, doc: string, value: number, rank: number, line: number) => void;

/** Any line, with every check. */
function readLine(text: string, line: number, { file, layout, content, others }: LinesFile, add: AddLine): void {
  const fields = splitFields(text, layout.separator);
  if (line <= layout.header || !isData(fields, layout.header > 0)) return;
  const written = fields[layout.value] ?? "";
  // A spreadsheet separates fields by semicolons where its numbers have a decimal comma.
  const value = parseValue(layout.separator === ";" ? written.replace(",", ".") : written, content);
  const fault = findFault(fields, value, layout, content);
  if (fault !== null) {
    const message = `${quote(text.trim().replaceAll("\t", " "))} cannot be read, since ${fault}.`;
    throw file.errorAt(line, `${message} Write each line as ${quote(layout.form)}.`);
  }
  others?.add(fields);
  add(fields[layout.query]!, fields[layout.doc]!, value, Number(fields[layout.rank] || Number.NaN), line);
}

/** Reads a block whose first line has the number `line`, and returns the number of the next block's. */
function readBlock(text: string, line: number, source: LinesFile, add: AddLine): number {
  const isTrecRun = source.content === "run" && source.layout.header === 0;
  for (let start = 0; start < text.length; line++) {
    SOUND_RUN_LINE.lastIndex = start;
    const match = isTrecRun ? SOUND_RUN_LINE.exec(text) : null;
    const end = match ? SOUND_RUN_LINE.lastIndex : text.indexOf("\n", start) + 1 || text.length;
    if (match) add(match[1]!, match[2]!, Number(match[4]), Number(match[3]), line);
    else readLine(text.slice(start, end).replace("\n", ""), line, source, add);
    start = end;
  }
  return line;
}

const countUp = ({ firstRank, values }: QueryLines): number[] => values.map((_, index) => firstRank! + index);

function addRank(query: QueryLines, rank: number): void {
  query.firstRank ??= rank;
  if (!query.ranks && !Object.is(rank, query.firstRank + query.values.length)) query.ranks = countUp(query);
  query.ranks?.push(rank);
}

async function groupLines(source: LinesFile): Promise<Map<string, QueryLines>> {
  const queries = new Map<string, QueryLines>();
  const unjoined = new Map<QueryLines, string[]>();
  let last: { id: string; query: QueryLines; docs: string[] } | undefined;

  function turnTo(id: string, line: number): NonNullable<typeof last> {
    // The key is a copy, because a slice would keep the whole block in memory. `structuredClone` is far slower.
    if (!queries.has(id)) queries.set(` ${id}`.slice(1), { joinedDocs: "", values: [], jumps: [0, line] });
    if (queries.size > MOST_QUERIES) {
      throw source.file.errorAt(
        line,
        `past the limit of ${formatCount(MOST_QUERIES)} queries. Evaluate a sample of them.`,
      );
    }
    const query = queries.get(id)!;
    if (!unjoined.has(query)) unjoined.set(query, []);
    return { id, query, docs: unjoined.get(query)! };
  }

  const add: AddLine = (id, doc, value, rank, line) => {
    if (last?.id !== id) last = turnTo(id, line);
    last.docs.push(doc);
    const { values, jumps } = last.query;
    if (lineAt(last.query, values.length) !== line) jumps.push(values.length, line);
    addRank(last.query, rank);
    values.push(value);
  };

  const decoder = new TextDecoder();
  let line = 1;
  for await (const block of source.file.blocks()) {
    line = readBlock(decoder.decode(block), line, source, add);
    for (const [query, docs] of unjoined) {
      // A copy has no spare room, which is most of what a short list takes.
      if (query.joinedDocs === "") query.values = query.values.slice();
      query.joinedDocs += [...docs, ""].join("\n");
    }
    unjoined.clear();
    last = undefined;
  }
  return queries;
}

function unpackDocs(file: TaskFile, id: string, query: QueryLines, mayRepeat: boolean): string[] {
  const docs = query.joinedDocs.split("\n", query.values.length);
  if (mayRepeat) return docs;
  const seen = new Set<string>();
  const repeat = docs.findIndex((doc, index) => seen.add(doc).size === index);
  if (repeat < 0) return docs;
  const doc = docs[repeat]!;
  const first = lineAt(query, docs.indexOf(doc));
  const message = `the query ${quote(id)} has the document ${quote(doc)} twice, here and on line ${first}.`;
  throw file.errorAt(lineAt(query, repeat), `${message} Keep one of the two lines.`);
}

async function readLines<T>(source: LinesFile, read: (id: string, query: QueryLines) => T): Promise<Entries<T>> {
  const entries: Entries<T> = new Map();
  for (const [id, query] of await groupLines(source))
    entries.set(id, { line: lineAt(query, 0), read: () => read(id, query) });
  return entries;
}

export function readRunLines(
  file: TaskFile,
  layout: Layout,
  options: Options,
  others?: OtherColumns,
): Promise<Entries<Ranking>> {
  return readLines({ file, layout, content: "run", others }, (id, query) => {
    const ranks = query.ranks ?? countUp(query);
    const unranked = ranks.findIndex(Number.isNaN);
    if (unranked >= 0 && options.order === "rank") throw file.errorAt(lineAt(query, unranked), NO_RANKS);
    const docs = unpackDocs(file, id, query, options.duplicates !== undefined);
    return rankLines(docs, query.values, unranked < 0 ? ranks : undefined, options);
  });
}

export function readJudgementLines(file: TaskFile, layout: Layout): Promise<Entries<Judgements>> {
  return readLines({ file, layout, content: "judgements" }, (id, query) => {
    return new Map(unpackDocs(file, id, query, false).map((doc, at) => [doc, query.values[at]!]));
  });
}
