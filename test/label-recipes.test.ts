import { readFileSync } from "node:fs";
import { join } from "node:path";
import { renderMarkdown } from "@predgate/report";
import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.js";

test.each([
  ["multilabel", "overlaid-digits", "jsonl"],
  ["spans", "entities", "conll"],
  ["fields", "invoices", "jsonl"],
  ["tool-calls", "assistant", "jsonl"],
  ["transcripts", "dictation", "jsonl"],
  ["translations", "weather", "jsonl"],
])("the comment in the %s recipe is what its example gives", async (task, example, extension) => {
  const options = { directory: join(ROOT, "examples", example), overrides: { task } };
  const comment = renderMarkdown(await compareFiles(`base.${extension}`, `pr.${extension}`, options));
  const page = readFileSync(join(ROOT, "docs/tasks", `${task}.md`), "utf8");
  const quoted = [...page.matchAll(/^> (.+)/gm)].map((match) => match[1]);
  expect(quoted.length).toBeGreaterThan(1);
  expect(comment.split("\n")).toEqual(expect.arrayContaining(quoted));
});
