import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { unescape as percentDecode } from "node:querystring";
import { type Finding, quote, quoteList } from "@predgate/core";
import { attempt, type Budget, type Content, openContent } from "../bytes/file.js";
import { errorAt } from "../place.js";
import type { Batch, BatchOptions, RoleOf, RowSource } from "./source.js";

interface PartFile {
  path: string;
  name: string;
  /** The columns that its folders give it, as in `split=test/part-0.parquet`. */
  partition: Map<string, string>;
}

const SAME_HEADER = "Every part needs the same header.";

/** Numbers compare by value, so that part-2 comes before part-10. */
const sortKey = (name: string) => name.replace(/\d+/g, (digits) => digits.padStart(20, "0"));

async function partsIn(folder: PartFile): Promise<PartFile[]> {
  const entries = await attempt(folder.path, folder.name, () => readdir(folder.path, { withFileTypes: true }));
  const parts: PartFile[] = [];
  for (const entry of entries.sort((a, b) => (sortKey(a.name) < sortKey(b.name) ? -1 : 1))) {
    if (/^[_.]/.test(entry.name)) continue;
    const part = {
      ...folder,
      path: join(folder.path, entry.name),
      name: `${folder.name.replace(/\/$/, "")}/${entry.name}`,
    };
    const [, key, value] = /^([^=]+)=(.*)$/.exec(entry.name) ?? [];
    if (entry.isFile()) parts.push(part);
    else if (entry.isDirectory() && key) {
      const text = value === "__HIVE_DEFAULT_PARTITION__" ? "" : percentDecode(value!);
      const partition = new Map([...folder.partition, [percentDecode(key), text]]);
      for (const inner of await partsIn({ ...part, partition })) parts.push(inner);
    } else {
      const what = entry.isSymbolicLink() ? "a symbolic link, which is never followed" : "not a part file";
      throw errorAt({ file: part.name }, `this is ${what}. A folder of predictions may hold only its parts.`);
    }
  }
  return parts;
}

/** A folder of parts, as Spark, Dask and BigQuery write. Names that start with `_` or `.` are not parts. */
export async function openFolder(
  path: string,
  name: string,
  open: (part: Content) => Promise<RowSource>,
  roleOf: RoleOf | undefined,
): Promise<RowSource> {
  const parts = await partsIn({ path, name, partition: new Map() });
  async function* sources(budget: Budget): AsyncGenerator<[PartFile, RowSource]> {
    for (const part of parts) {
      const content = await openContent(part.path, part.name, budget);
      if (content.head.length > 0) yield [part, await open(content)];
    }
  }
  const opened = await sources({ bytes: 0 }).next();
  if (opened.done) throw errorAt({ file: name }, "the folder has no part with rows. Did the step that writes it fail?");
  const [{ partition }, first] = opened.value;
  const columns = [...first.columns, ...[...partition.keys()].filter((key) => !first.columns.includes(key))];
  const findings: Finding[] = [];

  async function* batches(wanted: number[], options: BatchOptions = {}): AsyncGenerator<Batch> {
    const names = wanted.map((index) => columns[index]!);
    findings.length = 0;
    for await (const [part, source] of sources({ bytes: 0 })) {
      const stored = names.filter((column) => source.columns.includes(column));
      const lacking = names.filter((column) => !stored.includes(column) && !part.partition.has(column));
      if (lacking.length > 0) {
        const message = `it lacks ${quoteList(lacking)}, which ${quote(first.name)} has. ${SAME_HEADER}`;
        throw errorAt({ file: part.name }, message);
      }
      const added = [...source.columns, ...part.partition.keys()].find(
        (column) => roleOf?.(column) && !columns.includes(column),
      );
      if (added !== undefined) {
        const message = `it has ${quote(added)}, which ${quote(first.name)} lacks. ${SAME_HEADER}`;
        throw errorAt({ file: part.name }, message);
      }
      const indexes = stored.map((column) => source.columns.indexOf(column));
      const asSpelt = options.asSpelt?.filter((_, position) => stored.includes(names[position]!));
      for await (const batch of source.batches(indexes, { ...options, asSpelt })) {
        const constant = (column: string) => new Array(batch.length).fill(part.partition.get(column));
        yield { ...batch, columns: names.map((column) => batch.columns[stored.indexOf(column)] ?? constant(column)) };
      }
      findings.push(...(source.findings ?? []));
    }
  }
  const { headerless, matrix, semicolons, pointsMayGroup, explain } = first;
  return { name, columns, headerless, matrix, semicolons, pointsMayGroup, explain, findings, batches };
}
