// For files that are read whole and then reshaped, as a harness's output is.
import { type Content, cutIntoChunks } from "../bytes/file.js";
import { errorAt } from "../place.js";
import { type JsonText, readRecords } from "./json-records.js";
import { isRow, type Row } from "./json-rows.js";
import { selectRecords } from "./json-select.js";
import { isBinary } from "./open.js";

/** The objects at a dotted path of a JSON document, or with no path those of the file. A path that is not there has none. */
export async function readObjects(content: Content, path?: string, omit: string[] = []): Promise<Row[]> {
  const opening = isBinary(content) ? undefined : /^\ufeff?\s*([[{])/.exec(content.head.toString("utf8", 0, 4096))?.[1];
  if (!opening) throw errorAt({ file: content.name }, "this is not JSON or JSON Lines, as it must be here.");
  const whole: JsonText = { ...content, isArray: opening === "[", firstLine: 1 };
  const json = path === undefined ? whole : await selectRecords(content, path, true);
  if (json instanceof Error) return [];
  const rows: Row[] = [];
  for await (const { values } of readRecords(json)) {
    for (const row of values.filter(isRow)) {
      for (const key of omit) delete row[key];
      rows.push(row);
    }
  }
  return rows;
}

/** Rows as the content of a file: a JSON array on one line, so that an error gives the row's number and no line. */
export function contentOf(name: string, rows: Row[]): Content {
  const items = rows.map((row, at) => Buffer.from(`${at > 0 ? "," : ""}${JSON.stringify(row)}`));
  const bytes = Buffer.concat([Buffer.from("["), ...items, Buffer.from("]")]);
  return { name, head: bytes, isWhole: true, size: bytes.length, chunks: () => cutIntoChunks(bytes) };
}
