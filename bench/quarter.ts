// The marks that a quarter's pull requests get from the real `check`: `npm run simulate:quarter [-- QUARTERS]`.
// A sound PR is merged unless it is red, and a bug never is.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatCount } from "@predgate/core";
import { headline, renderMarkdown } from "@predgate/report";
import { check } from "@predgate/runner";
import { line, percent } from "./gates/table.js";
import { KINDS, openQuarter } from "./quarter/repository.js";
import { WORLDS } from "./quarter/world.js";

const QUARTERS = Number(process.argv[2] ?? 40);
const MARKS = ["✅", "⚠️", "❌"];

const outcomes: { kind: string; isBug: boolean; mark: string }[] = [];
for (let quarter = 1; quarter <= QUARTERS; quarter++) {
  const directory = mkdtempSync(join(tmpdir(), "predgate-quarter-"));
  try {
    for await (const { kind, isBug, merge } of openQuarter(directory, WORLDS[quarter % WORLDS.length]!, quarter)) {
      const result = await check({ directory, base: "main" });
      const mark = MARKS.find((each) => renderMarkdown(result).startsWith(`### ${each}`));
      if (!mark) throw new Error(`Quarter ${quarter}, ${kind}: ${result.errors[0]?.message ?? headline(result)}`);
      if (mark !== (isBug ? "❌" : "✅")) console.error(`Quarter ${quarter}, ${kind}: ${mark} ${headline(result)}`);
      if (!isBug && result.verdict === "pass") merge();
      outcomes.push({ kind, isBug, mark });
    }
  } finally {
    rmSync(directory, { recursive: true });
  }
}

function report(title: string, own: typeof outcomes): void {
  const shares = MARKS.map((wanted) => percent(own.filter(({ mark }) => mark === wanted).length, own.length));
  line([title, formatCount(own.length), ...shares]);
}

line(["The PR", "PRs", ...MARKS]);
line(["---", "--:", "--:", "--:", "--:"]);
for (const wanted of [false, true]) {
  const own = outcomes.filter(({ isBug }) => isBug === wanted);
  report(wanted ? "**All bugs**" : "**All sound PRs**", own);
  for (const { name } of KINDS.filter(({ isBug = false }) => isBug === wanted))
    report(
      name,
      own.filter(({ kind }) => kind === name),
    );
}
