// The further columns of a run with a line for each document, so that a change in one is named.
import { hashText } from "../hash.js";
import type { Layout } from "./layout.js";

export interface OtherColumns {
  add(fields: string[]): void;
  /** The columns that have one value in the whole file, such as the run's name. */
  ofRun(): Record<string, string>;
  /** A digest of one query's cells in each of the rest. The order of the lines is no part of it. */
  ofQuery(id: string): Record<string, string>;
}

export function collectOtherColumns({ query, doc, others = [] }: Layout): OtherColumns {
  const columns = others.map((column) => ({ ...column, varies: false }));
  const sumsByQuery = new Map<string, number[]>();
  let firstLine: string[] | undefined;
  return {
    add(fields) {
      firstLine ??= fields;
      const id = fields[query]!;
      // The key is a copy, because a slice would keep its whole block in memory.
      if (!sumsByQuery.has(id)) sumsByQuery.set(structuredClone(id), new Array(columns.length).fill(0));
      const sums = sumsByQuery.get(id)!;
      for (const [at, column] of columns.entries()) {
        sums[at]! += hashText(`${fields[doc]}\n${fields[column.place]}`) >>> 0;
        column.varies ||= fields[column.place] !== firstLine[column.place];
      }
    },
    ofRun() {
      const constant = columns.filter(({ varies }) => !varies);
      return Object.fromEntries(constant.map(({ name, place }) => [name, firstLine?.[place] ?? ""]));
    },
    ofQuery(id) {
      const sums = sumsByQuery.get(id) ?? [];
      return Object.fromEntries(
        sums.flatMap((sum, at) => (columns[at]!.varies ? [[columns[at]!.name, `digest ${sum}`]] : [])),
      );
    },
  };
}
