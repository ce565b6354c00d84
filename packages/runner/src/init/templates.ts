// The text of the two files that `init` writes.

import { without } from "../settings/roles.js";
import type { Settings } from "../settings/schema.js";
import { type Choice, comment, flowYaml, indent, settingLines } from "../settings/write.js";

async function gateLines({ gates = [] }: Settings): Promise<string[]> {
  const advice = "Time and cost vary from run to run. To gate one, replace its line with the one below it.";
  const lines: string[] = [];
  for (const gate of gates) {
    if (gate === gates.find(({ level }) => level === "off")) lines.push(...comment(advice));
    lines.push(`- ${await flowYaml(gate)}`);
    if (gate.level === "off") lines.push(`# - ${await flowYaml({ metric: gate.metric, tolerance: "20%" })}`);
  }
  return lines.length === 0 ? [] : ["gates:", ...indent(lines)];
}

/** One entry of `evaluations`. */
export async function entryLines(name: string, settings: Settings, choices: Choice[]): Promise<string[]> {
  const lines = [...(await settingLines(without(settings, ["gates"]))), ...(await gateLines(settings))];
  for (const choice of choices)
    lines.push("", ...comment(choice.why), ...(await settingLines(choice.settings)).map((line) => `# ${line}`));
  return [`${await flowYaml(name)}:`, ...indent(lines)];
}

/** `name` is that of the workflow and its job. `folder` is where the config lies in the repository, with a slash at its end. */
export function workflowText(name: string, folder: string, ref: string): string {
  const inputs = `        with:\n          working-directory: ${JSON.stringify(folder.slice(0, -1))}\n`;
  const workflow = `name: ${name}
on:
  pull_request:
  # Without this, a merge queue waits for ever for a required check.
  merge_group:

permissions:
  contents: read
  pull-requests: write

jobs:
  ${name}:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/predgate@${ref}
`;
  return folder === "" ? workflow : workflow + inputs;
}
