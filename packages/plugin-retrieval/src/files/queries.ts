// Holds the lines of a file by their query. Millions of small strings and lists would cost far more time and memory.
import { formatCount, type TaskFile } from "@predgate/core";
import { type DocumentList, splitDocuments } from "../documents.js";

const MOST_QUERIES = 1_000_000;
const LINE_FEED = 10;
/** No line with data has fewer bytes than `q d 1` and its end. */
const SHORTEST_LINE = 6;

export const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

/** The data of some consecutive lines, column by column. */
interface Block {
  /** Each document, followed by a line end. */
  docs: Uint8Array;
  values: Float64Array;
  ranks: Float64Array;
}

/** Consecutive lines of one query, within one block. */
export interface Stretch {
  block: Block;
  line: number;
  /** Its place in the block's values and ranks, and then in its documents. */
  first: number;
  count: number;
  start: number;
  end: number;
  /** The same query's stretch before this one. */
  earlier: Stretch | undefined;
}

function roomFor(bytes: number): Block {
  const lines = Math.ceil(bytes / SHORTEST_LINE);
  return { docs: new Uint8Array(bytes), values: new Float64Array(lines), ranks: new Float64Array(lines) };
}

/** Takes a file's lines, a block at a time. */
export class QueryCollector {
  /** Each query's last stretch. */
  readonly queries = new Map<string, Stretch>();
  /** The query of the line that comes next. */
  query = "";
  /** Where a block is put together, so that what is kept has no spare room. */
  private draft = roomFor(0);
  private block = roomFor(0);
  private stretch: Stretch | undefined;
  private stretchQuery = "";

  constructor(private readonly file: TaskFile) {}

  startBlock(bytes: number): void {
    if (bytes > this.draft.docs.length) this.draft = roomFor(bytes);
    this.block = roomFor(0);
    this.stretch = undefined;
  }

  /** A line whose document is `bytes[start..end)`. */
  add(bytes: Uint8Array, start: number, end: number, value: number, rank: number, line: number): void {
    const stretch = this.stretchFor(line);
    const { docs } = this.draft;
    let to = stretch.end;
    for (let from = start; from < end; from++) docs[to++] = bytes[from]!;
    this.endLine(stretch, to, value, rank);
  }

  addText(doc: string, value: number, rank: number, line: number): void {
    const stretch = this.stretchFor(line);
    const { written } = encoder.encodeInto(doc, this.draft.docs.subarray(stretch.end));
    this.endLine(stretch, stretch.end + written, value, rank);
  }

  finishBlock(): void {
    if (!this.stretch) return;
    const { first, count, end } = this.stretch;
    this.block.docs = this.draft.docs.slice(0, end);
    this.block.values = this.draft.values.slice(0, first + count);
    this.block.ranks = this.draft.ranks.slice(0, first + count);
  }

  private endLine(stretch: Stretch, docEnd: number, value: number, rank: number): void {
    const { docs, values, ranks } = this.draft;
    const at = stretch.first + stretch.count++;
    docs[docEnd] = LINE_FEED;
    stretch.end = docEnd + 1;
    values[at] = value;
    ranks[at] = rank;
  }

  private stretchFor(line: number): Stretch {
    const { stretch: last, block, query, queries } = this;
    if (last && query === this.stretchQuery && line === last.line + last.count) return last;
    const [first, start] = last ? [last.first + last.count, last.end] : [0, 0];
    this.stretch = { block, line, first, count: 0, start, end: start, earlier: queries.get(query) };
    this.stretchQuery = query;
    if (queries.set(query, this.stretch).size <= MOST_QUERIES) return this.stretch;
    throw this.file.errorAt(line, `past the limit of ${formatCount(MOST_QUERIES)} queries. Evaluate a sample of them.`);
  }
}

/** One query's lines, in the file's order. */
export interface QueryLines {
  docs: DocumentList;
  values: Float64Array;
  ranks: Float64Array;
  lineAt(index: number): number;
}

function listStretches(last: Stretch): Stretch[] {
  const stretches = [last];
  for (let stretch = last.earlier; stretch; stretch = stretch.earlier) stretches.push(stretch);
  return stretches.reverse();
}

/** The line of one of a query's documents. */
export function findLine(last: Stretch, index: number): number {
  const stretches = listStretches(last);
  let at = 0;
  while (index >= stretches[at]!.count) index -= stretches[at++]!.count;
  return stretches[at]!.line + index;
}

export function unpackQuery(last: Stretch): QueryLines {
  const stretches = listStretches(last);
  const length = stretches.reduce((sum, { count }) => sum + count, 0);
  const [values, ranks] = [new Float64Array(length), new Float64Array(length)];
  let to = 0;
  for (const { block, first, count } of stretches) {
    for (let from = first; from < first + count; from++, to++) {
      values[to] = block.values[from]!;
      ranks[to] = block.ranks[from]!;
    }
  }
  const joined = stretches.map(({ block, start, end }) => decoder.decode(block.docs.subarray(start, end))).join("");
  return { docs: splitDocuments(joined, length), values, ranks, lineAt: (index) => findLine(last, index) };
}
