import { quote } from "@predgate/core";
import type { Content } from "../bytes/file.js";
import { LIMITS, pastLimit } from "../limits.js";
import { errorAt, NO_ROWS } from "../place.js";
import { findTable, suggestRecords } from "./json-document.js";
import { type JsonText, type Records, readRecords } from "./json-records.js";
import { collectKeys, isRow, type Row, readField } from "./json-rows.js";
import { selectRecords } from "./json-select.js";
import { splitPath } from "./paths.js";
import { type Batch, type BatchOptions, ONLY_COLUMN, type OpenOptions, type RoleOf, type RowSource } from "./source.js";
import { looseName } from "./words.js";

/** The objects of a small batch are gone before the garbage collector has to move them. */
const BATCH_ROWS = 500;

/** What the first records show of a file. */
interface FirstRecords {
  keys: Set<string>;
  count: number;
  /** The first batch that is not empty. */
  first?: Records;
  /** An array on one line has no lines to tell its rows by. */
  onOneLine: boolean;
}

/** Whether the text may hold a key that starts so. Looking for its bytes is far quicker than parsing. */
async function mayHoldKey(json: JsonText, name: string): Promise<boolean> {
  // Any other character may be written as an escape.
  const opening = `"${/^[\w -]*/.exec(name)![0]}`;
  let tail: Buffer = Buffer.alloc(0);
  for await (const chunk of json.chunks()) {
    const bytes = Buffer.concat([tail, chunk]);
    if (bytes.includes(opening)) return true;
    tail = bytes.subarray(-opening.length);
  }
  return false;
}

function isAmong(keys: Set<string>, name: string): boolean {
  const loose = looseName(name);
  return splitPath(name).some(([key]) => keys.has(key)) || [...keys].some((key) => looseName(key) === loose);
}

/** Reads a batch of records, and more until each name is found. A log is read whole, as its keys start anywhere. */
async function takeSample(json: JsonText, names: string[], whole: boolean): Promise<FirstRecords> {
  const sample: FirstRecords = { keys: new Set(), count: 0, onOneLine: json.isArray };
  let sought: string[] | undefined;
  for await (const records of readRecords(json)) {
    collectKeys(records.values, json.name, sample.keys);
    if (records.values.length > 0) sample.first ??= records;
    sample.count += records.values.length;
    sample.onOneLine &&= records.lines.every((line) => line === json.firstLine);
    if (whole && sample.count * Math.max(1, sample.keys.size) > LIMITS.tableCells) {
      throw pastLimit("tableCells", { file: json.name });
    }
    if (whole || sample.count < 2) continue;
    const absent = (sought ?? names).filter((name) => !isAmong(sample.keys, name));
    const possible = await Promise.all(absent.map((name) => sought !== undefined || mayHoldKey(json, name)));
    sought = absent.filter((_, index) => possible[index]);
    if (sought.length === 0) break;
  }
  return sample;
}

function holdsNumber(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "number";
  return Object.values(value).some(holdsNumber);
}

/** The source for a file that is one object which holds a table, if it is one. */
function openDocument(file: string, records: Records, roleOf: RoleOf | undefined): RowSource | undefined {
  const [document] = records.values;
  if (!isRow(document) || /\.(?:jsonl|ndjson)(?:\.gz)?$/i.test(file)) return undefined;
  const isExample = Object.entries(document).some(
    ([key, value]) => roleOf?.(key) === "label" && typeof value !== "object",
  );
  const table = isExample ? undefined : findTable(file, document);
  if (!table) return undefined;
  return {
    name: file,
    columns: table.columns,
    explain: () => suggestRecords(document),
    async *batches(wanted, { asSpelt = [] } = {}) {
      const spelt = asSpelt.includes(true) ? findTable(file, records.asSpelt()[0] as Row)! : table;
      const columns = wanted.map((index, position) => (asSpelt[position] ? spelt : table).values(index));
      yield { file, length: table.length, columns };
    },
  };
}

function openRecords(
  json: JsonText,
  { keys, first, count, onOneLine }: FirstRecords,
  roleOf: RoleOf | undefined,
): RowSource {
  const file = json.name;
  if (!first) throw errorAt({ file }, NO_ROWS);
  const [example] = first.values;
  const headerless = !isRow(example);
  const columns = headerless ? [ONLY_COLUMN] : [...keys];

  function checkRows({ values, lines }: Records, before: number, known: Set<string>): void {
    const at = (row: number) => (onOneLine ? { file, row: before + row + 1 } : { file, line: lines[row] });
    values.forEach((value, row) => {
      if (!isRow(value)) throw errorAt(at(row), "this is not an object, as the first row is. Save one object a row.");
      for (const key in value) {
        if (known.has(key)) continue;
        if (roleOf?.(key)) throw errorAt(at(row), `${quote(key)} first appears here. Give it in every row.`);
        if (known.size < LIMITS.columns) known.add(key);
      }
    });
  }

  function pickColumn(values: unknown[], index: number): unknown[] {
    if (headerless) return values;
    const key = columns[index]!;
    // Only a key such as `constructor` can be inherited, and looking for that is slow.
    if (key in Object.prototype) return values.map((row) => readField(row as Row, key));
    return values.map((row) => (row as Row)[key] ?? null);
  }

  async function* batches(wanted: number[], { asSpelt = [] }: BatchOptions = {}): AsyncGenerator<Batch> {
    const known = new Set(keys);
    let before = 0;
    for await (const records of readRecords(json, BATCH_ROWS)) {
      const { values, lines } = records;
      if (!headerless) checkRows(records, before, known);
      let spelt: unknown[] | undefined;
      const cells = wanted.map((index, position) => {
        const column = pickColumn(values, index);
        if (!asSpelt[position] || !column.some(holdsNumber)) return column;
        spelt ??= records.asSpelt();
        return pickColumn(spelt, index);
      });
      before += values.length;
      const others: Batch["others"] = headerless ? [] : [[null, values]];
      yield { file, length: values.length, lines: onOneLine ? undefined : lines, columns: cells, others };
    }
  }
  const advice = count === 1 && !json.isArray && isRow(example) ? suggestRecords(example) : "";
  return { name: file, columns, headerless, stores: "records", explain: () => advice, batches };
}

/** JSON Lines, an array of rows or values, or one object that holds a table. */
export async function openJson(
  content: Content,
  isArray: boolean,
  roleOf: RoleOf | undefined,
  { records, mayLackRecords, names = [] }: OpenOptions,
): Promise<RowSource> {
  let json: JsonText = { ...content, isArray, firstLine: 1 };
  if (records) {
    const selected = await selectRecords(content, records);
    if (!(selected instanceof Error)) json = selected;
    else if (!mayLackRecords) throw selected;
  }
  const sample = await takeSample(json, names, roleOf === undefined);
  const isDocument = !json.isArray && sample.count === 1;
  return (isDocument && openDocument(json.name, sample.first!, roleOf)) || openRecords(json, sample, roleOf);
}
