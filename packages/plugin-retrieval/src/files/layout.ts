// Tells from its first lines whether a file has a line for each document, and where the fields of such a line are.
import { RELEVANT_NAMES, RETRIEVED_NAMES } from "../cells.js";

export interface Layout {
  /** `null` for any white space. */
  separator: string | null;
  /** The number of the header's line, or 0. Nothing up to it is data. */
  header: number;
  /** The places of the fields, from 0. `value` is the score or the grade. */
  query: number;
  doc: number;
  value: number;
  /** −1 where a run has no ranks. */
  rank: number;
  /** The further columns that a header names. */
  others?: { name: string; place: number }[];
  /** How many fields a line must have, and may have. */
  minFields: number;
  maxFields: number;
  /** The fields in words, for an error. */
  form: string;
}

export type Content = "run" | "judgements";

const SAMPLED_LINES = 20;

const QUERY_HEADERS = ["queryid", "qid", "query", "topic", "topicid"];
const DOC_HEADERS = ["corpusid", "docid", "docno", "documentid", "doc", "document", "pid", "passageid"];
const RANK_HEADERS = ["rank", "position", "pos", "ranking"];
const VALUE_HEADERS = { run: ["score", "similarity"], judgements: ["relevance", "grade", "rel", "label", "score"] };

/** A field in quotes may hold the separator. */
export function splitFields(line: string, separator: string | null): string[] {
  if (separator === null) return line.match(/[^ \t\r\v\f]+/g) ?? [];
  if (!line.includes('"')) return line.split(separator).map((field) => field.trim());
  const fields = line.matchAll(new RegExp(`(?:^|${separator})(?: *"((?:[^"]|"")*)"|([^${separator}]*))`, "g"));
  return Array.from(fields, ([, quoted, plain]) => quoted?.replaceAll('""', '"') ?? plain!.trim());
}

/** In a TREC file any `#` that starts a line opens a comment. Under a header an id may start with one. */
export const isData = (fields: string[], hasHeader = false): boolean =>
  !(hasHeader ? fields[0] === "#" : fields[0]?.startsWith("#")) && fields.some((field) => field !== "");

function readHeader(line: string, number: number, content: Content): Layout | null {
  const separator = ["\t", ",", ";"].find((sign) => line.includes(sign)) ?? null;
  const fields = splitFields(line, separator);
  const names = fields.map((field) => field.toLowerCase().replace(/[-_ ]/g, ""));
  const find = (wanted: string[]): number => names.indexOf(wanted.find((name) => names.includes(name)) ?? "\n");
  const [query, doc, value] = [find(QUERY_HEADERS), find(DOC_HEADERS), find(VALUE_HEADERS[content])];
  if (query < 0 || doc < 0 || value < 0) return null;
  const rank = find(RANK_HEADERS);
  const others = fields
    .map((name, place) => ({ name, place }))
    .filter(({ name, place }) => name !== "" && ![query, doc, value, rank].includes(place));
  const minFields = Math.max(query, doc, value) + 1;
  // A further field after a comma may be the rest of a number, or of an id.
  const maxFields = separator === "," ? fields.length : Infinity;
  return {
    separator,
    header: number,
    query,
    doc,
    value,
    rank,
    others,
    minFields,
    maxFields,
    form: fields.join(" "),
  };
}

function namesListColumn(line: string): boolean {
  const names = line.toLowerCase().split(/[\t,;|]/);
  const lists = [...RELEVANT_NAMES, ...RETRIEVED_NAMES];
  return names.some((name) => lists.includes(name.replaceAll('"', "").trim()));
}

/** A header has no number, and a row of lists has brackets. */
function looksLikeTrec(fields: string[]): boolean {
  return fields.length >= 3 && (fields[1] === "Q0" || fields.slice(1).some((field) => !Number.isNaN(Number(field))));
}

function trecLayout(sample: string[][], content: Content): Layout {
  const widest = Math.max(...sample.map((fields) => fields.length));
  const shared = { separator: null, header: 0, query: 0, rank: content === "run" ? 3 : -1, maxFields: Infinity };
  if (content === "run") {
    return { ...shared, doc: 2, value: 4, minFields: widest === 5 ? 5 : 6, form: "query Q0 doc rank score tag" };
  }
  if (widest === 3) return { ...shared, doc: 1, value: 2, minFields: 3, maxFields: 3, form: "query doc grade" };
  return { ...shared, doc: 2, value: 3, minFields: 4, form: "query 0 doc grade" };
}

/** `null` for any other file, such as a table with a row for each query. */
export function findLayout(opening: string, content: Content): Layout | null {
  if (/^(?:\s*[[{]|PAR1|ARROW1)/.test(opening)) return null;
  const sample: string[][] = [];
  for (const [index, line] of opening.split("\n").entries()) {
    const fields = splitFields(line, null);
    if (!isData(fields)) continue;
    const header = readHeader(line, index + 1, content);
    // Lines above a header are a title, unless they are data themselves.
    if (header && !sample.some((above) => above[1] === "Q0" || above[1] === "0")) return header;
    if (namesListColumn(line)) return null;
    if (sample.push(fields) === SAMPLED_LINES) break;
  }
  const isTrec = sample[0] !== undefined && (looksLikeTrec(sample[0]) || sample.some((fields) => fields[1] === "Q0"));
  return isTrec ? trecLayout(sample, content) : null;
}
