// A table's columns that hold no part of a box. They may describe the image, and a change in them must be seen.
import { type Cell, InputError, quote, type TaskTable } from "@predgate/core";
import type { Content } from "../cells/written.js";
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

/** FNV-1a. */
function hash(text: string): number {
  let state = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) state = Math.imul(state ^ text.charCodeAt(at), 0x01000193);
  return state >>> 0;
}

interface Follower {
  add(image: Image, cells: Cell[]): void;
  finish(content: Content): void;
}

/**
 * Gives each image its value in the columns `names`, which are among `columns`. What differs between the boxes of one
 * image does not describe it: the truth's is dropped, and the predictions' becomes a digest that ignores their order.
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
        const digest = hash(typeof cells[index] === "object" ? JSON.stringify(cells[index]) : String(cells[index]));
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
    finish(content) {
      for (const [image, own] of images) {
        for (const [at, { cell, sum }] of own.entries()) {
          if (!varying.has(at)) image.columns[names[at]!] = cell;
          else if (content === "predictions") image.columns[names[at]!] = `digest ${sum.toString(36)}`;
        }
      }
    },
  };
}
