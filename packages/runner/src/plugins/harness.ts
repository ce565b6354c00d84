// The setting `harness`: the tool's own file becomes a table, which is then read like any other.
import { InputError, isInputError, quote, type Side, type TaskSide } from "@predgate/core";
import { HARNESSES } from "@predgate/plugin-harnesses";
import { contentOf, openFile, readObjects } from "@predgate/readers/internal";
import type { Settings } from "../settings/schema.js";
import type { NamedFile } from "../workspace.js";

type Variants = Record<string, string[]>;

export async function readHarness<Read extends Side | TaskSide>(
  { harness, records, quote: mayQuote }: Settings,
  { path, name }: NamedFile,
  ofBase: Variants | undefined,
  open: (table: NamedFile) => Promise<Read>,
): Promise<Read & { variants?: Variants }> {
  const inFile = (message: string): InputError => new InputError(`${quote(name)}: ${message}`, { file: name });
  if (records) throw inFile("`harness` finds the rows by itself. Remove `records`.");
  const { content } = await openFile({ path, name });
  if (!content) throw inFile("this is a folder. With `harness`, name the one file that the tool wrote.");
  const read = (list?: string, omit?: string[]) => readObjects(content, list, omit);
  const { rows, findings, names } = await HARNESSES[harness!](read, {
    base: ofBase,
    isPrivate: mayQuote === false,
  }).catch((error: unknown) => {
    throw isInputError(error) && error.file === undefined ? inFile(error.message) : error;
  });
  const table = { path, name, content: contentOf(name, rows) };
  const side = await open(table);
  const placed = findings.map((finding) => ({ ...finding, message: `${quote(name)}: ${finding.message}` }));
  side.predictions.findings = [...(side.predictions.findings ?? []), ...placed];
  return Object.assign(side, { variants: names });
}
