// Reads a file with a line for each query and document: a TREC run, qrels, or a table such as BEIR's.
import { plural, quote, type TaskFile } from "@predgate/core";
import { NO_RANKS } from "../cells.js";
import { listIds, mayRepeat } from "../documents.js";
import type { Options } from "../options.js";
import { type Judgements, type Ranking, rankLines } from "../ranking.js";
import type { Entries } from "./entry.js";
import { type Fields, findFields, noFields, numberIn } from "./fields.js";
import { type Content, isData, type Layout, splitFields } from "./layout.js";
import type { OtherColumns } from "./other-columns.js";
import { decoder, findLine, QueryCollector, type QueryLines, unpackQuery } from "./queries.js";

interface LinesFile {
  file: TaskFile;
  layout: Layout;
  content: Content;
  others?: OtherColumns;
}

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

/** Any line, with every check. */
function readLine(
  text: string,
  line: number,
  { file, layout, content, others }: LinesFile,
  into: QueryCollector,
): void {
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
  // The id is a copy, because a slice would keep the whole text in memory. `structuredClone` is far slower.
  if (into.query !== fields[layout.query]) into.query = ` ${fields[layout.query]}`.slice(1);
  into.addText(fields[layout.doc]!, value, Number(fields[layout.rank] || Number.NaN), line);
}

const HASH_SIGN = 35;

/** Whether a part of the bytes spells a text in ASCII. */
function spells(bytes: Uint8Array, start: number, end: number, text: string): boolean {
  if (end - start !== text.length) return false;
  for (let at = start; at < end; at++) if (bytes[at] !== text.charCodeAt(at - start) || bytes[at]! > 127) return false;
  return true;
}

/** Reads the usual line of a TREC file, which needs no further check, and says whether it was one. */
function readSoundLine(bytes: Uint8Array, fields: Fields, line: number, layout: Layout, into: QueryCollector): boolean {
  const { count, starts, ends } = fields;
  if (count < layout.minFields || count > layout.maxFields || bytes[starts[0]!] === HASH_SIGN) return false;
  const value = numberIn(bytes, starts[layout.value]!, ends[layout.value]!);
  const rank = layout.rank < 0 ? 0 : numberIn(bytes, starts[layout.rank]!, ends[layout.rank]!);
  if (!Number.isFinite(value) || Number.isNaN(rank)) return false;
  if (!spells(bytes, starts[0]!, ends[0]!, into.query)) into.query = decoder.decode(bytes.subarray(starts[0], ends[0]));
  into.add(bytes, starts[layout.doc]!, ends[layout.doc]!, value, rank, line);
  return true;
}

/** Reads a block whose first line has the number `line`, and returns the number of the next block's. */
function readTrecBlock(bytes: Uint8Array, line: number, source: LinesFile, into: QueryCollector): number {
  const fields = noFields();
  for (let start = 0; start < bytes.length; line++) {
    const end = findFields(bytes, start, fields);
    const isRead = readSoundLine(bytes, fields, line, source.layout, into);
    if (!isRead) readLine(decoder.decode(bytes.subarray(start, end)), line, source, into);
    start = end + 1;
  }
  return line;
}

/** The same for a file with a header. */
function readTableBlock(bytes: Uint8Array, line: number, source: LinesFile, into: QueryCollector): number {
  const texts = decoder.decode(bytes).split("\n");
  if (texts.at(-1) === "") texts.pop();
  for (const text of texts) readLine(text, line++, source, into);
  return line;
}

function refuseRepeat(file: TaskFile, id: string, { docs, lineAt }: QueryLines): void {
  const ids = mayRepeat(docs) ? listIds(docs) : [];
  const seen = new Set<string>();
  const repeat = ids.findIndex((doc, index) => seen.add(doc).size === index);
  if (repeat < 0) return;
  const doc = ids[repeat]!;
  const message = `the query ${quote(id)} has the document ${quote(doc)} twice, here and on line ${lineAt(ids.indexOf(doc))}.`;
  throw file.errorAt(lineAt(repeat), `${message} Keep one of the two lines.`);
}

async function readLines<T>(source: LinesFile, read: (id: string, query: QueryLines) => T): Promise<Entries<T>> {
  const collector = new QueryCollector(source.file);
  const readBlock = source.layout.header === 0 ? readTrecBlock : readTableBlock;
  let line = 1;
  for await (const bytes of source.file.blocks()) {
    collector.startBlock(bytes.length);
    line = readBlock(bytes, line, source, collector);
    collector.finishBlock();
  }
  const entries: Entries<T> = new Map();
  for (const [id, last] of collector.queries)
    entries.set(id, { line: findLine(last, 0), read: () => read(id, unpackQuery(last)) });
  return entries;
}

export function readRunLines(
  file: TaskFile,
  layout: Layout,
  options: Options,
  others?: OtherColumns,
): Promise<Entries<Ranking>> {
  return readLines({ file, layout, content: "run", others }, (id, query) => {
    const { docs, values, ranks, lineAt } = query;
    const unranked = ranks.includes(Number.NaN) ? ranks.findIndex(Number.isNaN) : -1;
    if (unranked >= 0 && options.order === "rank") throw file.errorAt(lineAt(unranked), NO_RANKS);
    if (options.duplicates === undefined) refuseRepeat(file, id, query);
    return rankLines(docs, values, unranked < 0 ? ranks : undefined, options);
  });
}

export function readJudgementLines(file: TaskFile, layout: Layout): Promise<Entries<Judgements>> {
  return readLines({ file, layout, content: "judgements" }, (id, query) => {
    refuseRepeat(file, id, query);
    return new Map(listIds(query.docs).map((doc, at) => [doc, query.values[at]!]));
  });
}
