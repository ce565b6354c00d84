// Hashes the columns that have no role, and the keys within them, while a file is read.
import { type HashedColumn, mix, namesMoment, readsAsName } from "@predgate/core/internal";
import { withRoom } from "../bytes/grow.js";
import { type Batch, type CellRanges, cellText, isCellRanges, type Others } from "../formats/source.js";
import { LIMITS, pastLimit } from "../limits.js";
import { hashCell, hashStretch, hashValue, numberIn } from "./cell-hash.js";
import { asText } from "./column.js";
import { parseLiteral } from "./literal.js";

const SAMPLE = 200;
/** An object with more keys than this is a mapping of data, whose other keys count as its own content. */
const MOST_KEYS = 50;
const MOST_NESTED = 500;
const UUID = /^(?:[a-z]+[-_])?[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i;
const TIME = /^(?:\d{4}[-/]\d\d[-/]\d\d|\d\d?[./]\d\d?[./]\d{4})[T ]\d\d?:\d\d/;
/** Seconds since 1970, or thousandths, millionths or billionths of them. */
const EPOCH = /^[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?$/;
/** Columns that may turn out to be the scores of classes. They are hashed later, if they do not. */
const MAY_SCORE = /^(?:\.?pred|prob|score|logit|p?_?\d+$)/i;

/** What becomes of a column or key. With neither `input` nor `unread`, it is left out. */
export interface Use {
  /** The entry of `input-column` that covers it. */
  input?: string;
  unread?: boolean;
  /** It is, or lies within, a cell that the task reads. */
  inside?: HashedColumn["inside"];
  prose?: string[];
}

export interface Uses {
  of(name: string, parent: Use): Use;
  /** Whether a setting names this path or one within it. */
  isNamed(name: string): boolean;
}

interface Sink extends Omit<HashedColumn, "holds"> {
  sample: string[];
}

/** A column, or a key within its cells. */
interface Node {
  name: string;
  use: Use;
  sink?: Sink;
  isSkipped: boolean;
  keys: Map<string | number, Node | null>;
}

/** One file's hashes, by its own rows. */
export interface FileHashes {
  unread: Map<string, HashedColumn>;
  inputs: Map<string, HashedColumn>;
  /** One hash over the bytes of many columns of delimited text. It spares reading each, where none has changed. */
  joint?: Int32Array;
  inJoint: string[];
  /** The columns that were left for a pass of their own. */
  left: string[];
}

function classify(name: string, sample: string[]): HashedColumn["holds"] {
  if (sample.length === 0) return "nothing";
  if (sample.every((text) => TIME.test(text) || (EPOCH.test(text) && namesMoment(name)))) return "times";
  if (sample.every((text) => UUID.test(text))) return "uuids";
  return sample.some((text) => Number.isNaN(numberIn(text))) ? "text" : "numbers";
}

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !(value instanceof Date);

/** The objects that a text holds, or else the text. The task reports a cell that does not parse. */
function parseObjects(text: string): unknown {
  if (text[0] !== "[" && text[0] !== "{") return text;
  try {
    return /^\[?\s*\{/.test(text) ? parseLiteral(text, false) : text;
  } catch {
    return text;
  }
}

/** With `only`, it hashes just those columns, each by itself. `changed` are known to differ from the other side's. */
export function createHasher(
  uses: Uses,
  { only, changed }: { only?: string[]; changed?: string[] },
): Others & { finish(): FileHashes } {
  const root: Node = { name: "", use: { unread: true }, isSkipped: false, keys: new Map() };
  const [unread, inputs] = [new Map<string, Sink>(), new Map<string, Sink>()];
  const [isJoint, left] = [new Map<string, boolean>(), new Set<string>()];
  let joint = new Int32Array(0);
  let [length, expected, nested] = [0, 0, 0];

  function addNode(parent: Node, key: string | number): Node | null {
    const name = parent === root ? String(key) : `${parent.name}.${key}`;
    const isColumn = typeof key === "string" && readsAsName(key) && parent.keys.size < MOST_KEYS;
    if (parent !== root && !uses.isNamed(name) && !(isColumn && nested++ < MOST_NESTED)) return null;
    const use = uses.of(name, parent.use);
    const isUnwanted = parent === root && only?.includes(name) === false;
    const isSkipped = isUnwanted || !(use.input || use.unread || use.inside || uses.isNamed(`${name}.`));
    const node: Node = { name, use, isSkipped, keys: new Map() };
    const sinks = use.input ? inputs : unread;
    if (!isSkipped && (use.input || use.unread)) {
      node.sink = sinks.get(use.input ?? name) ?? {
        hashes: new Int32Array(0),
        sample: [],
        inside: use.inside,
        prose: use.prose,
      };
      sinks.set(use.input ?? name, node.sink);
    }
    return node;
  }

  function findNode(parent: Node, key: string | number): Node | null {
    const known = parent.keys.get(key);
    if (known !== undefined) return known;
    const node = addNode(parent, key);
    if (node || parent.keys.size < 2 * MOST_KEYS) parent.keys.set(key, node);
    return node;
  }

  function addHash(sink: Sink, row: number, hash: number, salt: number): void {
    if (row >= sink.hashes.length) sink.hashes = withRoom(sink.hashes, row + 1, expected);
    if (hash !== 0) sink.hashes[row]! += mix(hash, salt);
  }

  /** `salt` stands for where in its column the value lies. */
  function addValue(node: Node, given: unknown, row: number, salt: number): void {
    if (node.isSkipped) return;
    const { sink, use } = node;
    const value = use.inside && typeof given === "string" ? parseObjects(given) : given;
    if (!isObject(value)) {
      const hash = sink ? hashValue(value) : 0;
      if (hash !== 0 && sink!.sample.length < SAMPLE) sink!.sample.push(asText(value).trim());
      if (hash !== 0) addHash(sink!, row, hash, salt);
    } else if (Array.isArray(value) || ArrayBuffer.isView(value)) {
      const items = value as ArrayLike<unknown>;
      if (use.inside && !sink && !isObject(items[0])) return;
      for (let at = 0; at < items.length; at++) {
        // The task judges the order of its own items, so one of those is known by its first value.
        const place = use.prose ? 0 : use.inside && !sink ? hashValue(Object.values(items[at] ?? {})[0]) : at;
        addValue((at < MOST_KEYS && findNode(node, at)) || node, items[at], row, mix(salt, place) || 1);
      }
    } else {
      for (const key in value) {
        const item = (value as Record<string, unknown>)[key];
        // A task's cell that maps names to numbers holds the scores of its labels or documents.
        const isScore = use.inside && !sink && salt === 0 && typeof item === "number";
        if (isScore && use.inside !== "model") continue;
        const inner = findNode(node, isScore ? "score" : key);
        const isSharing = isScore || !inner || (sink !== undefined && inner.sink === sink);
        addValue(inner ?? node, item, row, isSharing ? mix(salt, hashValue(key)) : salt);
      }
    }
  }

  /** What has changed is kept apart from the joint hash, and so is what may describe the run, which always does. */
  function startColumn({ name, sink, use }: Node, cells: CellRanges, rows: number): boolean {
    const opening = Array.from({ length: Math.min(rows, SAMPLE) }, (_, row) => cellText(cells, row));
    sink!.sample = opening.filter((text) => hashValue(text) !== 0);
    if (only || use.input || changed?.includes(name)) return false;
    const holds = classify(name, sink!.sample);
    return holds !== "times" && holds !== "uuids" && opening.some((text) => text !== opening[0]);
  }

  function addCells(node: Node, cells: CellRanges, rows: number): void {
    if (!node.sink) {
      for (let row = 0; row < rows; row++) addValue(node, cellText(cells, row), length + row, 0);
      return;
    }
    node.sink.hashes = withRoom(node.sink.hashes, length + rows, expected);
    const hashes = node.sink.hashes.subarray(length);
    for (let row = 0; row < rows; row++) {
      const hash = hashCell(cells, row);
      if (hash !== 0) hashes[row]! += mix(hash, 0);
    }
  }

  function add({ others = [], length: rows, file, expected: guess = 0 }: Batch): void {
    const stretches: [first: CellRanges, last: CellRanges][] = [];
    expected = Math.min(guess, LIMITS.rows);
    for (const [name, cells] of others) {
      const node = name === null ? root : findNode(root, name)!;
      if (!isCellRanges(cells)) {
        for (let row = 0; row < rows; row++) addValue(node, cells[row], length + row, 0);
        continue;
      }
      if (node.sink && !isJoint.has(node.name)) isJoint.set(node.name, startColumn(node, cells, rows));
      if (!isJoint.get(node.name)) addCells(node, cells, rows);
      else if (stretches.at(-1)?.[1].offset === cells.offset - 2) stretches.at(-1)![1] = cells;
      else stretches.push([cells, cells]);
    }
    if (stretches.length > 0) joint = withRoom(joint, length + rows, expected);
    for (const [first, last] of stretches) hashStretch(first, last, joint.subarray(length, length + rows));
    length += rows;
    const apart = unread.size - [...isJoint.values()].filter(Boolean).length;
    if (length * apart > LIMITS.unreadCells) throw pastLimit("unreadCells", { file });
  }

  function wants(name: string, format: "rows" | "columns"): boolean {
    const { isSkipped, use } = findNode(root, name)!;
    const canWait = !only && use.unread && !uses.isNamed(`${name}.`);
    if (canWait && (format === "columns" || MAY_SCORE.test(name))) left.add(name);
    return !isSkipped && !left.has(name);
  }

  function finish(): FileHashes {
    const inJoint = [...isJoint.keys()].filter((name) => isJoint.get(name));
    for (const name of [...inJoint, ...left]) unread.delete(name);
    const close = ([name, { hashes, sample, inside, prose }]: [string, Sink]): [string, HashedColumn] => [
      name,
      { hashes: withRoom(hashes, length).subarray(0, length), holds: classify(name, sample), inside, prose },
    ];
    const ofNames = hashValue(inJoint.join("\n"));
    return {
      unread: new Map([...unread].map(close)),
      inputs: new Map([...inputs].map(close)),
      joint:
        inJoint.length > 0
          ? withRoom(joint, length)
              .subarray(0, length)
              .map((hash) => hash ^ ofNames)
          : undefined,
      inJoint,
      left: [...left],
    };
  }
  return { wants, add, finish };
}
