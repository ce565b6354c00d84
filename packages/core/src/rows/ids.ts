import { hashBytes, shortHash } from "./hash.js";
import { sortByKeys } from "./radix.js";

/** Row ids as packed UTF-8: id `i` is `bytes[offsets[i]..offsets[i + 1])`. Ten million strings would fill the heap. */
export interface Ids {
  bytes: Uint8Array;
  offsets: Uint32Array;
  /** For a private file: the ids that `idAt` gives a hash for, or `all`, for which it gives the row's number. */
  hides?: RegExp | "all";
}

const decoder = new TextDecoder();

/** The id of one row, as text. */
export function idAt({ bytes, offsets, hides }: Ids, row: number): string {
  if (hides === "all") return `row ${row + 1}`;
  const id = decoder.decode(bytes.subarray(offsets[row], offsets[row + 1]));
  return hides?.test(id) ? shortHash(id) : id;
}

/** The ids of the given rows, in that order. */
export function takeIds(ids: Ids, rows: Int32Array): Ids {
  const offsets = new Uint32Array(rows.length + 1);
  for (let i = 0; i < rows.length; i++) {
    offsets[i + 1] = offsets[i]! + ids.offsets[rows[i]! + 1]! - ids.offsets[rows[i]!]!;
  }
  const bytes = new Uint8Array(offsets[rows.length]!);
  for (let i = 0, to = 0; i < rows.length; i++) {
    for (let from = ids.offsets[rows[i]!]!; to < offsets[i + 1]!; ) bytes[to++] = ids.bytes[from++]!;
  }
  return { ...ids, bytes, offsets };
}

export function sameId(a: Ids, rowA: number, b: Ids, rowB: number): boolean {
  const end = a.offsets[rowA + 1]!;
  let i = a.offsets[rowA]!;
  let j = b.offsets[rowB]!;
  if (end - i !== b.offsets[rowB + 1]! - j) return false;
  while (i < end) if (a.bytes[i++] !== b.bytes[j++]) return false;
  return true;
}

/** Whether both hold the same ids in the same order. */
export function idsLineUp(a: Ids, b: Ids): boolean {
  if (a === b) return true;
  if (a.offsets.length !== b.offsets.length) return false;
  for (let row = 0; row < a.offsets.length - 1; row++) if (!sameId(a, row, b, row)) return false;
  return true;
}

// Ids are matched by sorting their hashes. A Map is ten times slower and holds at most 2^24 keys, and a hash table in
// a typed array waits on memory for every row.
function sortedByHash({ bytes, offsets }: Ids, groups?: Int32Array): { rows: Int32Array; hashes: Uint32Array } {
  const rows = new Int32Array(offsets.length - 1);
  const hashes = new Uint32Array(rows.length);
  for (let row = 0; row < rows.length; row++) {
    rows[row] = row;
    hashes[row] = hashBytes(bytes, offsets[row]!, offsets[row + 1]!, groups ? groups[row]! : 0);
  }
  sortByKeys(rows, hashes);
  return { rows, hashes };
}

/** The first two rows that share an id, within one group where `groups` gives each row a number. */
export function findRepeatedId(ids: Ids, groups?: Int32Array): [first: number, second: number] | null {
  const { rows, hashes } = sortedByHash(ids, groups);
  let found: [number, number] | null = null;
  for (let i = 1; i < rows.length; i++) {
    const row = rows[i]!;
    for (let j = i - 1; j >= 0 && hashes[j] === hashes[i] && !(found && found[1] <= row); j--) {
      if (groups?.[rows[j]!] === groups?.[row] && sameId(ids, rows[j]!, ids, row)) found = [rows[j]!, row];
    }
  }
  return found;
}

/** For each id of `wanted`, the one row of `within` that can hold it, or −1. Most are not yet compared. */
function candidatesFor(wanted: Ids, within: Ids): Int32Array {
  const [own, other] = [sortedByHash(wanted), sortedByHash(within)];
  const { rows, hashes } = other;
  const matches = new Int32Array(own.rows.length);
  for (let i = 0, first = 0; i < matches.length; i++) {
    const hash = own.hashes[i]!;
    while (first < hashes.length && hashes[first]! < hash) first++;
    let at = first;
    while (at + 1 < hashes.length && hashes[at + 1] === hash && !sameId(wanted, own.rows[i]!, within, rows[at]!)) at++;
    matches[own.rows[i]!] = at < hashes.length && hashes[at] === hash ? rows[at]! : -1;
  }
  return matches;
}

const BLOCK = 256;

/** For each id of `wanted`, its row in `within` (whose ids are unique), or −1. */
export function matchIds(wanted: Ids, within: Ids): Int32Array {
  const matches = candidatesFor(wanted, within);
  const { bytes, offsets } = within;
  const fetched = new Uint8Array(BLOCK);
  for (let start = 0; start < matches.length; start += BLOCK) {
    const end = Math.min(start + BLOCK, matches.length);
    // Touching a block's scattered ids first lets the processor fetch them all at once.
    for (let row = start; row < end; row++) fetched[row - start] = bytes[offsets[Math.max(0, matches[row]!)]!]!;
    for (let row = start; row < end; row++)
      if (matches[row]! >= 0 && !sameId(wanted, row, within, matches[row]!)) matches[row] = -1;
  }
  return matches;
}
