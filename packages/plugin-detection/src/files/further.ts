// A table's columns that hold no part of a box. They may describe the image, and a change in them must be seen.
import { type Cell, InputError, quote, type TaskTable } from "@predgate/core";
import { type Content, isRecord } from "../cells/written.js";
import type { Image } from "./box-file.js";
import type { Layout } from "./layout.js";

/** In a line for each detection, these only number the lines, follow from the box, or are the truth's to say. */
const OF_NO_USE = ["id", "area", "file_name", "width", "height", "split", "sample_weight"];

/** These apply by their names alone, and so must not be dropped. */
const OF_THE_IMAGE = /^(split|sample.?weight)$/i;

export function listOthers(table: TaskTable, { hasLists, image, fields, sides }: Layout, content: Content): string[] {
  const useless = content === "predictions" && !hasLists ? OF_NO_USE.map((name) => table.find([name])) : [];
  const taken = [image, ...Object.values(fields), ...sides, ...useless];
  return table.columns.filter((name) => !taken.includes(name));
}

const fold = (state: number, part: number): number => Math.imul(state ^ (state >>> 15) ^ part, 0x01000193);
const single = new Float32Array(1);
const singleBits = new Int32Array(single.buffer);

/** One value has one digest, whatever its precision, the order of its keys, or whether a number is saved as text. */
function hash(cell: Cell | undefined): number {
  if (cell === null || cell === undefined) return 0;
  if (Array.isArray(cell)) return cell.reduce<number>((state, item) => fold(state, hash(item)), 0);
  if (isRecord(cell)) return Object.keys(cell).reduce((sum, key) => (sum + fold(hash(key), hash(cell[key]))) | 0, 0);
  single[0] = Number(cell);
  if (!Number.isNaN(single[0])) return fold(1, singleBits[0]! ^ (singleBits[0]! >>> 15));
  const text = String(cell);
  let state = 1;
  for (let at = 0; at < text.length; at++) state = fold(state, text.charCodeAt(at));
  return state;
}

/** Adds a key of one box to its image's digest, which ignores the order of the boxes. */
export function addUnread(image: Image, key: string, cell: Cell): void {
  image.unread ??= new Map();
  image.unread.set(key, (image.unread.get(key) ?? 0) + hash(cell));
}

export const listUnread = (image: Image | undefined): Record<string, Cell> =>
  Object.fromEntries([...(image?.unread ?? [])].map(([key, digest]) => [key, digest ? `digest ${digest}` : null]));

interface Follower {
  add(image: Image, cells: Cell[]): void;
  finish(): void;
}

/**
 * Gives each image its value in the columns `names`, which are among `columns`. What differs between the boxes of one
 * image does not describe it, and becomes a digest. A box's `id` only numbers the lines.
 */
export function followColumns(names: string[], columns: string[]): Follower {
  const indexes = names.map((name) => columns.indexOf(name));
  const images = new Map<Image, { cell: Cell; first: number; sum: number }[]>();
  const varying = new Set<number>();
  return {
    add(image, cells) {
      if (names.length === 0) return;
      const own = images.get(image) ?? [];
      images.set(image, own);
      for (const [at, index] of indexes.entries()) {
        const digest = hash(cells[index]);
        own[at] ??= { cell: cells[index]!, first: digest, sum: 0 };
        own[at].sum += digest;
        if (digest === own[at].first) continue;
        if (OF_THE_IMAGE.test(names[at]!)) {
          throw new InputError(
            `${quote(names[at]!)} differs from an earlier line of this image. Give each image one value.`,
          );
        }
        varying.add(at);
      }
    },
    finish() {
      for (const [image, own] of images) {
        for (const [at, { cell, sum }] of own.entries()) {
          if (!varying.has(at)) image.columns[names[at]!] = cell;
          else if (names[at] !== "id") image.unread = (image.unread ?? new Map()).set(names[at]!, sum);
        }
      }
    },
  };
}
