import { type Ids, idAt, quote } from "@predgate/core";
import { findRepeatedId } from "@predgate/core/internal";
import type { IdColumn } from "../columns/column.js";
import { LIMITS, pastLimit } from "../limits.js";
import { describePosition, errorAt } from "../place.js";
import type { Frame } from "./frame.js";

const [BAR, BACKSLASH] = [124, 92];

const needsEscape = (byte: number): boolean => byte === BAR || byte === BACKSLASH;

/** One id from several columns, as in `store7|monday`. A bar in a part is escaped, so different rows stay apart. */
export function combineIds(parts: IdColumn[]): IdColumn {
  const first = parts[0]!;
  const length = first.ids.offsets.length - 1;
  let size = length * parts.length;
  for (const { ids } of parts) size += ids.bytes.reduce((sum, byte) => sum + (needsEscape(byte) ? 2 : 1), 0);
  if (size > LIMITS.bytesAtOnce) throw pastLimit("bytesAtOnce", { file: first.at(0).file });
  const bytes = new Uint8Array(size);
  const offsets = new Uint32Array(length + 1);
  for (let row = 0; row < length; row++) {
    let to = offsets[row]!;
    for (const { ids } of parts) {
      for (let from = ids.offsets[row]!; from < ids.offsets[row + 1]!; from++) {
        if (needsEscape(ids.bytes[from]!)) bytes[to++] = BACKSLASH;
        bytes[to++] = ids.bytes[from]!;
      }
      bytes[to++] = BAR;
    }
    const isEmpty = to - offsets[row]! === parts.length;
    offsets[row + 1] = isEmpty ? offsets[row]! : to - 1;
  }
  const name = parts.map((part) => part.name).join(", ");
  const at = (row: number) => ({ ...first.at(row), column: name });
  return { kind: "ids", name, at, ids: { bytes: bytes.subarray(0, offsets[length]), offsets } };
}

/** Ids that rise, by length and then by their bytes, are unique. That is far quicker to see than a repeat. */
function areRising({ bytes, offsets }: Ids): boolean {
  for (let row = 1; row < offsets.length - 1; row++) {
    let before = offsets[row - 1]!;
    let here = offsets[row]!;
    const end = offsets[row + 1]!;
    const longer = end - here - (here - before);
    if (longer > 0) continue;
    while (here < end && bytes[here] === bytes[before]) {
      here++;
      before++;
    }
    if (longer < 0 || here === end || bytes[here]! < bytes[before]!) return false;
  }
  return true;
}

/** A number for each row's run and split, where the file has either. An id may return in another run or split. */
export function numberParts({ columns: { run, split } }: Frame): Int32Array | undefined {
  if (!run || !split) return (run ?? split)?.codes;
  return run.codes.map((code, row) => code * 3 + split.codes[row]!);
}

/** The first row whose id is empty, or −1. */
export function findEmptyId({ offsets }: Ids): number {
  for (let row = 0; row < offsets.length - 1; row++) if (offsets[row] === offsets[row + 1]) return row;
  return -1;
}

/** The first two rows that share an id within a run and split. */
export function findRepeat(ids: Ids, frame: Frame): [first: number, second: number] | null {
  return areRising(ids) ? null : findRepeatedId(ids, numberParts(frame));
}

export function refuseEmptyId({ columns: { id } }: Frame): void {
  const row = id ? findEmptyId(id.ids) : -1;
  if (row >= 0) throw errorAt(id!.at(row), "the cell is empty. Every row needs an id.");
}

export function refuseRepeatedId(frame: Frame, mayHaveRepeats: boolean): void {
  const { id, run } = frame.columns;
  const repeat = id && findRepeat(id.ids, frame);
  if (!repeat) return;
  const [first, second] = [id.at(repeat[0]), id.at(repeat[1])];
  const otherFile = first.file === second.file ? "" : ` of ${quote(first.file)}`;
  const sentences = [
    `the id ${quote(idAt(id.ids, repeat[0]))} is repeated from ${describePosition(first)}${otherFile}.`,
    "Remove one row, or name a column of unique ids with `id-column`, which may also be a list of columns.",
  ];
  if (mayHaveRepeats) sentences.push("If each example was run several times, set `repeats: true`.");
  else if (!run) sentences.push("For several training runs in one file, set `run-column`.");
  throw errorAt(second, sentences.join(" "));
}
