// The setting `records`. Only the list that it names is parsed, so the document may be far larger than a row.
import { quote, quoteList } from "@predgate/core";
import { type Content, cutIntoChunks, gather } from "../bytes/file.js";
import { countLines, markLength, QUOTE } from "../bytes/text.js";
import { errorAt } from "../place.js";
import type { JsonText } from "./json-records.js";
import { CLOSE_LIST, CLOSE_OBJECT, COMMA, measureValue, OPEN_LIST, OPEN_OBJECT, skipSpace } from "./json-scan.js";
import { splitPath } from "./paths.js";

const COLON = 58;

interface Document {
  file: string;
  bytes: Buffer;
  /** The bytes that the value at the path may open with. */
  wanted: number[];
}

function invalidAt({ file, bytes }: Document, at: number): Error {
  return errorAt({ file, line: 1 + countLines(bytes, at) }, "this is not valid JSON. Is the file cut short?");
}

function readKey(document: Document, start: number): { key: string; valueStart: number } {
  const { bytes } = document;
  const { end } = measureValue(bytes, start);
  const colon = skipSpace(bytes, end);
  if (bytes[start] !== QUOTE || bytes[colon] !== COLON) throw invalidAt(document, start);
  try {
    return { key: JSON.parse(bytes.toString("utf8", start, end)), valueStart: skipSpace(bytes, colon + 1) };
  } catch {
    throw invalidAt(document, start);
  }
}

/** Where each member of an object or a list starts, by its key or position. Any other value has none. */
function findMembers(document: Document, start: number): Map<string, number> {
  const { bytes } = document;
  const members = new Map<string, number>();
  const isObject = bytes[start] === OPEN_OBJECT;
  if (!isObject && bytes[start] !== OPEN_LIST) return members;
  const close = isObject ? CLOSE_OBJECT : CLOSE_LIST;
  let at = skipSpace(bytes, start + 1);
  while (bytes[at] !== close) {
    const { key, valueStart } = isObject ? readKey(document, at) : { key: String(members.size), valueStart: at };
    members.set(key, valueStart);
    at = skipSpace(bytes, measureValue(bytes, valueStart).end);
    if (bytes[at] === COMMA) at = skipSpace(bytes, at + 1);
    else if (bytes[at] !== close) throw invalidAt(document, at);
  }
  return members;
}

/** Where the list at the path starts, or else a sentence on where the path stops. */
function findList(document: Document, start: number, path: string | undefined, passed: string[]): number | string {
  if (path === undefined && document.wanted.includes(document.bytes[start]!)) return start;
  const members = findMembers(document, start);
  const step = path === undefined ? undefined : splitPath(path).find(([key]) => members.has(key));
  if (step) return findList(document, members.get(step[0])!, step[1], [...passed, step[0]]);
  const holder = passed.length > 0 ? quote(passed.join(".")) : "The document";
  if (members.size === 0) return `${holder} has nothing within it.`;
  return `${holder} has the keys ${quoteList([...members.keys()], 30)}.`;
}

/** The list at a dotted path of a JSON document, or the error to throw if it must be there. */
export async function selectRecords(content: Content, path: string, orObject = false): Promise<JsonText | Error> {
  const { name: file } = content;
  const bytes = await gather(content.chunks(), file);
  const root = skipSpace(bytes, markLength(bytes));
  const wanted = orObject ? [OPEN_LIST, OPEN_OBJECT] : [OPEN_LIST];
  const start = findList({ file, bytes, wanted }, root, path, []);
  const isOneDocument = skipSpace(bytes, measureValue(bytes, root).end) === bytes.length;
  if (!isOneDocument) {
    return errorAt({ file }, "`records` needs one JSON document, but this file has several. Remove it for JSON Lines.");
  }
  if (typeof start === "string") {
    return errorAt({ file }, `\`records\` names ${quote(path)}, but there is no list at that path. ${start}`);
  }
  const list = bytes.subarray(start, measureValue(bytes, start).end);
  return {
    name: file,
    head: list,
    chunks: () => cutIntoChunks(list),
    isArray: list[0] === OPEN_LIST,
    firstLine: 1 + countLines(bytes, start),
  };
}
