// Input `history`. This file, and the package behind it, load only when it is set.
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { context } from "@actions/github";
import { quote } from "@predgate/core";
import {
  type History,
  renderBadges,
  renderHistoryHtml,
  renderHistoryMarkdown,
  renderHistoryText,
  traceHistory,
} from "@predgate/history";
import { jobFolder } from "./folders.js";
import { runOptions } from "./gate.js";
import type { Inputs } from "./inputs.js";
import { info } from "./log.js";
import { addToSummary, output } from "./outputs.js";

const PROGRESS_EVERY_MS = 15_000;

async function writeFiles(history: History): Promise<void> {
  const folder = await jobFolder();
  const [json, site] = [join(folder, "history.json"), join(folder, "site")];
  await writeFile(json, `${JSON.stringify(history)}\n`);
  await mkdir(site);
  const files = { "index.html": await renderHistoryHtml(history), ...(await renderBadges(history)) };
  for (const [name, content] of Object.entries(files)) await writeFile(join(site, name), content);
  output("history-json", json);
  output("history-html", join(site, "index.html"));
  output("history-site", site);
}

/** Fetches the history, and gives it to the log, the job summary and the outputs. It throws on bad input. */
export async function publishHistory(inputs: Inputs): Promise<void> {
  let lastSaid = Date.now();
  const traced = await traceHistory({
    ...(await runOptions(inputs)),
    since: inputs["history-since"] || undefined,
    deepen: true,
    onVersion({ name, done, total }) {
      if (Date.now() - lastSaid < PROGRESS_EVERY_MS) return;
      lastSaid = Date.now();
      info(`History of ${quote(name)}: version ${done + 1} of ${total}`);
    },
  });
  const history = { ...traced, repository: `${context.serverUrl}/${context.repo.owner}/${context.repo.repo}` };
  info(renderHistoryText(history));
  await addToSummary((maxLength) => `\n${renderHistoryMarkdown(history, { maxLength })}`);
  await writeFiles(history);
}
