import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { renderMarkdown } from "@predgate/report";
import { compareFiles } from "@predgate/runner";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT } from "./support/cli.js";
import { tempFolder } from "./support/repository.js";

test.each(readdirSync(join(ROOT, "docs/tasks")))("the comment in %s is what its config gives", async (name) => {
  const page = readFileSync(join(ROOT, "docs/tasks", name), "utf8");
  const [, text] = /^```yaml\n(.*?)^```/ms.exec(page);
  const config = join(tempFolder(), "predgate.yml");
  writeFileSync(config, text);
  const { predictions } = parse(text);
  const result = await compareFiles(predictions.replace("/pr.", "/base."), predictions, { directory: ROOT, config });
  const quoted = [...page.matchAll(/^> (.+)/gm)].map((match) => match[1]);
  expect(quoted).not.toEqual([]);
  for (const line of quoted) expect(renderMarkdown(result)).toContain(line);
});
