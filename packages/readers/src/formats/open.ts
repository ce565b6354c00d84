import { stat } from "node:fs/promises";
import { attempt, type Content, openContent } from "../bytes/file.js";
import { markLength, SAVE_AS_UTF8 } from "../bytes/text.js";
import type { FileRef } from "../options.js";
import { errorAt } from "../place.js";
import { openCsv } from "./csv.js";
import { hasListALine } from "./csv-layout.js";
import { openFolder } from "./folder.js";
import { openJson } from "./json.js";
import { openNpy } from "./npy.js";
import { withPaths } from "./paths.js";
import type { Batch, BatchOptions, OpenOptions, RoleOf, RowSource } from "./source.js";

const WORKBOOK = "this is a workbook. Save the sheet as CSV (in Excel, “CSV UTF-8”).";
const SAVE = "Save the predictions as CSV, Parquet or `.npy`.";

const EVAL_LOG =
  "a `.eval` log is a zip archive, which is not read. Write the log with `--log-format json`, " +
  "or convert it with `inspect log convert --to json`.";

const PARQUET = "PAR1";
const NUMPY = "\x93NUMPY";
const JSON_OBJECT = /^\s*\{\s*["'}]/;
const JSON_ARRAY = /^\s*\[\s*(?:[[\]{"\d-]|true|false|null|NaN)/;

/** Files that are known by their first bytes, and are not read. */
// biome-ignore-start lint/suspicious/noControlCharactersInRegex: they are the formats' signatures
const REFUSED: [opening: RegExp, message: string][] = [
  [
    /^version https:\/\/git-lfs/,
    "this is a Git LFS pointer, not the data. Run `git lfs pull`, or check out with `lfs: true`.",
  ],
  [
    /^(?:\w+:.*\r?\n)*outs:\r?\n *- /,
    "this is a DVC pointer, not the data. Run `dvc pull`, and name the file that it fetches.",
  ],
  [/^PK\x03\x04.*(?:xl\/|\[Content_Types\]|opendocument)|^\xd0\xcf\x11\xe0/s, WORKBOOK],
  [/^PK\x03\x04/, `this is a zip archive, as \`.npz\` and \`.pt\` files are. ${SAVE}`],
  [/^\x80[\x02-\x05]/, `this is a Python pickle, which is never loaded because it can run code. ${SAVE}`],
  [/^(?:ARROW1|\x89HDF|ORC[^\w]|Obj\x01)/, `Arrow, HDF5, ORC and Avro files are not read. ${SAVE}`],
  [/^(?:\x28\xb5\x2f\xfd|BZh\d1AY|\xfd7zXZ)/, "only gzip is decompressed. Save the file plain, or with gzip."],
  [
    /^\s*<(?:!doctype|html|\?xml)/i,
    `this is a web page, perhaps from a failed download, or XML such as Pascal VOC, which is not read. ${SAVE}`,
  ],
  [/^(?:```|\/\/|# ).*\r?\n[[\s]*\{\s*"/, "there is a comment or a code fence above the JSON. Remove it."],
  [/^(?:\s|%.*\n)*@relation\s/i, "this is an ARFF file, which is not read. Save the predictions as CSV."],
  [/\0/, `it holds zero bytes, so ${SAVE_AS_UTF8}`],
];
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: end of the signatures

/** A file that may have been opened already, since a pipe can be opened only once. */
export type OpenedFile = FileRef | { path: string; name: string; content?: Content };

function readOpening({ head }: Content): string {
  return head.toString("latin1", markLength(head), 4096);
}

/** Whether the file is in a binary format that is read. It throws for one of a kind that is not read. */
export function isBinary(content: Content): boolean {
  const opening = readOpening(content);
  if (opening.startsWith(PARQUET) || opening.startsWith(NUMPY)) return true;
  const isEvalLog = opening.startsWith("PK") && /\.eval$/i.test(content.name);
  const refusal = isEvalLog ? EVAL_LOG : REFUSED.find(([pattern]) => pattern.test(opening))?.[1];
  if (refusal) throw errorAt({ file: content.name }, refusal);
  return false;
}

async function openFormat(content: Content, roleOf: RoleOf | undefined, options: OpenOptions): Promise<RowSource> {
  const { name, head } = content;
  const opening = readOpening(content);
  if (isBinary(content)) {
    return opening.startsWith(NUMPY) ? openNpy(content) : (await import("./parquet.js")).openParquet(content);
  }
  if (JSON_OBJECT.test(opening)) return openJson(content, false, roleOf, options);
  const isArray = JSON_ARRAY.test(opening) && !hasListALine(head);
  if (isArray) return openJson(content, true, roleOf, options);
  if (/\.(?:parquet|npy)$/i.test(name)) {
    throw errorAt({ file: name }, "its content is not of the format that its name gives. Save the file again.");
  }
  return openCsv(content, roleOf);
}

/** The source, with the other columns that are wanted in each batch. Each part of a folder may have its own. */
function withOthers(source: RowSource): RowSource {
  const { columns, headerless, stores = "rows" } = source;
  if (headerless || stores === "records") return source;
  const format = stores;
  async function* batches(wanted: number[], options: BatchOptions = {}): AsyncGenerator<Batch> {
    const others = [...columns.keys()].filter((index) => options.others?.wants(columns[index]!, format));
    for await (const batch of source.batches([...wanted, ...others], options)) {
      const cells = batch.columns.splice(wanted.length);
      yield { ...batch, others: others.map((index, at) => [columns[index]!, cells[at]!]) };
    }
  }
  return { ...source, batches };
}

/** Opens a file, and only looks whether a folder is there. */
export async function openFile(file: OpenedFile): Promise<{ path: string; name: string; content?: Content }> {
  if (typeof file !== "string" && "content" in file && file.content) return file;
  const { path, name } = typeof file === "string" ? { path: file, name: file } : file;
  if ((await attempt(path, name, () => stat(path))).isDirectory()) return { path, name };
  const content = await openContent(path, name);
  if (content.head.length === 0) throw errorAt({ file: name }, "the file is empty. Did the step that writes it fail?");
  return { path, name, content };
}

/** Opens a file or a folder of parts, whose format is judged from its content. A plain table has no `roleOf`. */
export async function openSource(file: OpenedFile, roleOf?: RoleOf, options: OpenOptions = {}): Promise<RowSource> {
  const { path, name, content } = await openFile(file);
  const open = async (part: Content) => withOthers(await openFormat(part, roleOf, options));
  const stored = await (content ? open(content) : openFolder(path, name, open, roleOf));
  return withPaths(stored, options.names ?? []);
}
