// `predgate history`. This file, and the package behind it, load only for that command.
import { quote } from "@predgate/core";
import {
  type History,
  type HistoryOptions,
  renderHistoryHtml,
  renderHistoryMarkdown,
  renderHistoryText,
  traceHistory,
} from "@predgate/history";
import type { TextOptions } from "@predgate/report";
import { type OutputFlags, writeOutput } from "./output.js";
import { printable, progressLine, type Terminal, wantsColor } from "./terminal.js";

function render(history: History, format: OutputFlags["format"], options?: TextOptions): string | Promise<string> {
  if (format === "json") return `${JSON.stringify(history, null, 2)}\n`;
  if (format === "html") return renderHistoryHtml(history);
  return format === "markdown" ? renderHistoryMarkdown(history) : renderHistoryText(history, options);
}

export async function showHistory(options: HistoryOptions, { format, output }: OutputFlags, terminal: Terminal) {
  const progress = progressLine(terminal);
  const history = await traceHistory({
    ...options,
    handleSignals: true,
    onVersion: ({ name, done, total }) => progress.say(name, `version ${done + 1} of ${total}`),
  }).finally(progress.clear);

  if (format !== "text" || output !== undefined) {
    for (const { name, reason } of history.leftOut) {
      terminal.stderr.write(`note: ${printable(`${quote(name)} is left out. ${reason}`)}\n`);
    }
  }
  if (output === undefined) {
    terminal.stdout.write(
      await render(history, format, { color: wantsColor(terminal), width: terminal.stdout.columns }),
    );
  } else {
    await writeOutput(output, await render(history, format));
    terminal.stderr.write(`Wrote ${quote(output)}.\n`);
  }
}
