import type { Column, TaskRows } from "@predgate/core";

const LETTER = /\p{L}/u;
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}]/u;
/** In UTF-8, each letter of those scripts starts with this byte or a later one. */
const FIRST_WIDE_BYTE = 0xe0;
const BYTES_AT_ONCE = 2 ** 20;

function bytesOf(column: Column): Uint8Array {
  if (column.type === "lists") return bytesOf(column.items);
  return (column as Extract<Column, { type: "text" }>).bytes;
}

function hasWideCharacter(bytes: Uint8Array): boolean {
  for (let at = 0; at < bytes.length; at++) if (bytes[at]! >= FIRST_WIDE_BYTE) return true;
  return false;
}

/** How often each code point occurs, by its number. */
function countCodePoints(bytes: Uint8Array): Uint32Array {
  const counts = new Uint32Array(0x110000);
  const decoder = new TextDecoder();
  for (let start = 0; start < bytes.length; start += BYTES_AT_ONCE) {
    const text = decoder.decode(bytes.subarray(start, start + BYTES_AT_ONCE), { stream: true });
    // The second half of a surrogate pair is counted too, but is no letter.
    for (let at = 0; at < text.length; at++) counts[text.codePointAt(at)!]!++;
  }
  return counts;
}

/** Whether over half of the letters are Chinese, Japanese or Thai, which put no space between words. */
function isUnspaced(bytes: Uint8Array): boolean {
  if (!hasWideCharacter(bytes)) return false;
  const counts = countCodePoints(bytes);
  let lead = 0;
  for (let point = 0; point < counts.length; point++) {
    if (counts[point] === 0) continue;
    const character = String.fromCodePoint(point);
    if (LETTER.test(character)) lead += UNSPACED.test(character) ? counts[point]! : -counts[point]!;
  }
  return lead > 0;
}

export const hasUnspacedReferences = ({ columns }: TaskRows): boolean => isUnspaced(bytesOf(columns.label!));
export const isMostlyUnspaced = (texts: string[]): boolean => isUnspaced(new TextEncoder().encode(texts.join("")));
