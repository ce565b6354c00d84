import { messageOf, quote } from "@predgate/core";
import type { Content } from "../bytes/file.js";
import { readPieces } from "../bytes/pieces.js";
import { LF, requireUtf8 } from "../bytes/text.js";
import { LIMITS, pastLimit } from "../limits.js";
import { errorAt, type Place } from "../place.js";
import { parseJson, parseJsonAsSpelt } from "./json-parse.js";
import { CLOSE_LIST, COMMA, measureValue, OPEN_LIST } from "./json-scan.js";

/** JSON text that holds records: as the items of one array, or one after another. */
export interface JsonText extends Pick<Content, "name" | "head" | "chunks"> {
  isArray: boolean;
  firstLine: number;
}

export interface Records {
  values: unknown[];
  lines: number[];
  /** The same values, with each number as the text that spells it. */
  asSpelt(): unknown[];
}

const NAME_THE_ROWS = "If one JSON document holds all the rows, name their list with `records`.";

/** Cuts a stream into its top-level values, or into the items of its one array, for `JSON.parse` to read. */
class Splitter {
  private line: number;
  private count = 0;
  private awaits: "open" | "first" | "item" | "comma" | "nothing";

  constructor(private readonly json: JsonText) {
    this.line = json.firstLine;
    this.awaits = json.isArray ? "open" : "item";
  }

  private get place(): Place {
    return this.locate(this.count, this.line);
  }

  private locate(record: number, line: number): Place {
    const file = this.json.name;
    return this.json.isArray && line === 1 ? { file, row: record + 1 } : { file, line };
  }

  /** Up to `most` complete records of `bytes`, and the bytes that are left. */
  split(bytes: Buffer, last: boolean, most: number): Records & { rest: Buffer } {
    const { name, isArray } = this.json;
    const firstLine = this.line;
    const lines: number[] = [];
    const bounds: number[] = [];
    let i = 0;
    while (i < bytes.length && lines.length < most) {
      const byte = bytes[i]!;
      if (byte === LF) this.line++;
      if (byte <= 32 || this.takePunctuation(byte)) {
        i++;
        continue;
      }
      const { end, breaks, depth } = measureValue(bytes, i);
      if (depth > LIMITS.nesting) throw pastLimit("nesting", this.place);
      if (end - i > LIMITS.rowBytes) throw pastLimit("rowBytes", this.place, isArray ? "" : NAME_THE_ROWS);
      if (end >= bytes.length && !last) break;
      bounds.push(i, end);
      lines.push(this.line);
      this.line += breaks;
      this.count++;
      if (isArray) this.awaits = "comma";
      i = end;
    }
    requireUtf8(bytes.subarray(0, i), name, firstLine);
    const values = this.parseAll(bytes, bounds, lines, parseJson);
    if (last && i === bytes.length && isArray && this.awaits !== "nothing") {
      throw errorAt(this.place, "the JSON array is never closed. Is the file cut short?");
    }
    const asSpelt = () => this.parseAll(bytes, bounds, lines, parseJsonAsSpelt);
    return { values, lines, asSpelt, rest: bytes.subarray(i) };
  }

  private takePunctuation(byte: number): boolean {
    const { awaits } = this;
    if (awaits === "item" || (awaits === "first" && byte !== CLOSE_LIST)) return false;
    if (awaits === "open" && byte === OPEN_LIST) this.awaits = "first";
    else if (awaits === "comma" && byte === COMMA) this.awaits = "item";
    else if (awaits !== "nothing" && byte === CLOSE_LIST) this.awaits = "nothing";
    else throw errorAt(this.place, "this is not valid JSON. Save one array of rows, or one row a line.");
    return true;
  }

  /** One call of `JSON.parse` for all the records is much quicker. One for each finds the place of a fault. */
  private parseAll(bytes: Buffer, bounds: number[], lines: number[], parse: typeof parseJson): unknown[] {
    if (lines.length === 0) return [];
    for (let at = 1; !this.json.isArray && at < bounds.length - 1; at += 2) {
      if (bounds[at] !== bounds[at + 1]) bytes[bounds[at]!] = COMMA;
    }
    try {
      const values = parse(`[${bytes.toString("utf8", bounds[0], bounds.at(-1))}]`) as unknown[];
      if (values.length === lines.length) return values;
    } catch {
      // The fault is reported below, with its place.
    }
    return lines.map((line, i) => {
      try {
        return (parse(`[${bytes.toString("utf8", bounds[2 * i], bounds[2 * i + 1])}]`) as unknown[])[0];
      } catch (error) {
        const place = this.locate(this.count - lines.length + i, line);
        throw errorAt(place, `this is not valid JSON (${quote(messageOf(error))}). Is the file cut short?`);
      }
    });
  }
}

/** The items of a JSON array, or the values of JSON Lines, in batches of a chunk, or of `most` if that is less. */
export async function* readRecords(json: JsonText, most = Infinity): AsyncGenerator<Records> {
  const splitter = new Splitter(json);
  for await (const piece of readPieces(json)) {
    for (let isFull = true; isFull; ) {
      const records = splitter.split(piece.bytes, piece.isLast, most);
      [piece.bytes, isFull] = [records.rest, records.values.length === most];
      yield records;
    }
  }
}
