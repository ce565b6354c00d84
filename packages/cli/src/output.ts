import { mkdir, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { InputError, messageOf, quote, type Result } from "@predgate/core";
import { headline, renderHtml, renderMarkdown, renderText, type TextOptions } from "@predgate/report";
import { refuseOverwrite } from "./overwrite.js";
import { printable, type Terminal, wantsColor } from "./terminal.js";

export const FORMATS = ["text", "markdown", "json", "html"] as const;

export interface OutputFlags {
  format: (typeof FORMATS)[number];
  output?: string;
}

const EXIT_CODES = { pass: 0, fail: 1, error: 2 };

function render(result: Result, format: OutputFlags["format"], options?: TextOptions): string | Promise<string> {
  if (format === "json") return `${JSON.stringify(result, null, 2)}\n`;
  if (format === "html") return renderHtml(result);
  return format === "markdown" ? renderMarkdown(result) : renderText(result, options);
}

export function printError({ stderr }: Terminal, message: string): void {
  stderr.write(`error: ${printable(message)}\n`);
}

/** Says why a report could not be written. `fix` is the advice for any cause but a full disk. */
export function cannotWrite(place: string, error: unknown, fix: string): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOSPC" || code === "EDQUOT") return `Cannot write ${place}: the disk is full. Free some space.`;
  return `Cannot write ${place}: ${quote(messageOf(error))}. ${fix}`;
}

async function writeReport(result: Result, format: OutputFlags["format"], output: string): Promise<void> {
  // The base commit's config can name files that neither the flags nor the working tree's config do.
  const read = result.evaluations.flatMap(({ assumed }) => [assumed.predictions, assumed.baseline, assumed.truth]);
  await refuseOverwrite(output, { paths: read.filter((path) => path !== undefined), mentions: [] });
  await writeOutput(output, await render(result, format));
}

export async function writeOutput(output: string, report: string): Promise<void> {
  const path = resolve(output);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, report);
  } catch (error) {
    throw new InputError(cannotWrite(quote(output), error, "Check `--output`."));
  }
}

/** Writes the report and the errors, and gives the exit code. */
export async function deliver(result: Result, { format, output }: OutputFlags, terminal: Terminal): Promise<number> {
  const several = result.errors.length + result.evaluations.length > 1;
  for (const { message, evaluation } of result.errors) {
    printError(terminal, several && evaluation ? `${quote(evaluation)}: ${message}` : message);
  }
  if (output !== undefined) {
    await writeReport(result, format, output);
    terminal.stderr.write(`${printable(headline(result))}. Wrote ${quote(output)}.\n`);
  } else if (format !== "text" || result.evaluations.length > 0) {
    const options = { color: wantsColor(terminal), width: terminal.stdout.columns };
    terminal.stdout.write(await render(result, format, options));
  }
  return EXIT_CODES[result.verdict];
}
