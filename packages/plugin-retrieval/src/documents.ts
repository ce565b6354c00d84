import { EMPTY_HASH, foldCode, hashText } from "./hash.js";

const LINE_FEED = 10;

/** A list of documents. A run has millions, and few of their ids are ever needed, so most work is done on hashes. */
export interface DocumentList {
  hashes: Int32Array;
  idAt(index: number): string;
}

export function listDocuments(ids: string[]): DocumentList {
  return { hashes: new Int32Array(ids.map(hashText)), idAt: (index) => ids[index]! };
}

/** From a text in which each of `count` ids is followed by a line end. */
export function splitDocuments(joined: string, count: number): DocumentList {
  const hashes = new Int32Array(count);
  const starts = new Int32Array(count + 1);
  for (let index = 0, at = 0; index < count; index++) {
    let hash = EMPTY_HASH;
    for (let code = joined.charCodeAt(at++); code !== LINE_FEED; code = joined.charCodeAt(at++)) {
      hash = foldCode(hash, code);
    }
    hashes[index] = hash;
    starts[index + 1] = at;
  }
  return { hashes, idAt: (index) => joined.slice(starts[index], starts[index + 1]! - 1) };
}

export function pickDocuments({ hashes, idAt }: DocumentList, order: number[]): DocumentList {
  const picked = new Int32Array(order.length);
  for (let at = 0; at < order.length; at++) picked[at] = hashes[order[at]!]!;
  return { hashes: picked, idAt: (at) => idAt(order[at]!) };
}

export const listIds = ({ hashes, idAt }: DocumentList): string[] => Array.from(hashes, (_, index) => idAt(index));

/** False rules a repeat out. True needs a look at the ids, since two may share a hash. A `Set` is ten times slower. */
export function mayRepeat({ hashes }: DocumentList): boolean {
  const shift = Math.clz32(hashes.length + 1) - 1;
  const table = new Int32Array(2 ** (32 - shift));
  for (let index = 0; index < hashes.length; index++) {
    // 0 marks a free slot.
    const hash = hashes[index]! || 1;
    let slot = Math.imul(hash, 0x9e3779b1) >>> shift;
    for (; table[slot] !== 0; slot = (slot + 1) & (table.length - 1)) if (table[slot] === hash) return true;
    table[slot] = hash;
  }
  return false;
}
