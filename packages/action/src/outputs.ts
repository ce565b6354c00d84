import { appendFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setOutput } from "@actions/core";
import { messageOf, quote, type Result } from "@predgate/core";
import { renderHtml, renderMarkdown } from "@predgate/report";
import { jobFolder } from "./folders.js";
import type { OUTPUTS } from "./interface.js";
import { warn } from "./log.js";

/** GitHub drops a larger summary whole. */
const SUMMARY_BYTES = 2 ** 20;

export const output: (name: keyof typeof OUTPUTS, value: string | number) => void = setOutput;

/** `render` is told how long its text may be. One UTF-16 unit takes up to three bytes. */
export async function addToSummary(render: (maxLength: number) => string): Promise<void> {
  const path = process.env.GITHUB_STEP_SUMMARY;
  if (!path) return;
  await orWarn("the job summary", async () => {
    const used = (await stat(path).catch(() => null))?.size ?? 0;
    await appendFile(path, render(Math.floor((SUMMARY_BYTES - used) / 3)));
  });
}

/** Sets the outputs and writes the job summary. A failure to write is a warning, and leaves the verdict alone. */
export async function writeOutputs(result: Result): Promise<void> {
  output("verdict", result.verdict);
  if (result.evaluations.length === 1 && result.errors.length === 0) {
    for (const id of ["f1", "recall"] as const) {
      const { head, delta } = result.evaluations[0]!.metrics[id] ?? {};
      if (typeof head === "number") output(id, head);
      if (typeof delta === "number") output(`${id}-delta`, delta);
    }
  }

  await addToSummary((maxLength) => renderMarkdown(result, { maxLength }));
  let folder: string | undefined;
  const files = [
    ["result", "result.json", () => `${JSON.stringify(result)}\n`],
    ["report", "report.md", () => renderMarkdown(result)],
    ["html", "report.html", () => renderHtml(result)],
  ] as const;
  for (const [name, file, render] of files) {
    await orWarn(quote(file), async () => {
      folder ??= await jobFolder();
      await writeFile(join(folder, file), await render());
      output(name, join(folder, file));
    });
  }
}

async function orWarn(what: string, write: () => Promise<void>): Promise<void> {
  try {
    await write();
  } catch (error) {
    warn(`Cannot write ${what}: ${messageOf(error)}`);
  }
}
