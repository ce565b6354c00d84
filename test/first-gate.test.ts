import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@predgate/core";
import { expect, test } from "vitest";
import { CLI, ROOT } from "./support/cli.js";
import { createRepository, TestRepository } from "./support/repository.js";

/** A simulated filter: each message has its own difficulty, and each training adds noise. */
function train(seed, skill) {
  const [difficulty, noise] = [seededRandom(1000), seededRandom(seed + 1)];
  const spread = (random) => random() + random() + random() - 1.5;
  const lines = Array.from({ length: 1000 }, (_, row) => {
    const isSpam = row % 3 === 0;
    const score = 1 / (1 + Math.exp(-((isSpam ? skill : -skill) + 4 * spread(difficulty) + 1.5 * spread(noise))));
    return `m${row},${isSpam ? "spam" : "ham"},${score >= 0.5 ? "spam" : "ham"},${score.toFixed(4)}\n`;
  });
  return `id,label,prediction,score\n${lines.join("")}`;
}

// `python train.py --seed N --output FILE [--small]` copies a model that was trained above.
const PROGRAMS = `
python() { mkdir -p eval; cp "$MODELS/$3$6.csv" "$5"; }
npx() { shift; "$NODE" "$CLI" "$@"; }
`;

test.skipIf(process.platform === "win32")("the commands of “Your first gate” do what the page says", () => {
  const models = new TestRepository();
  for (let seed = 0; seed <= 11; seed++) models.write({ [`${seed}.csv`]: train(seed, 3.5) });
  models.write({ "11--small.csv": train(11, 2.4) });
  const repository = createRepository({ "train.py": "" });
  const env = {
    ...process.env,
    NO_COLOR: "1",
    FORCE_COLOR: undefined,
    MODELS: models.root,
    NODE: process.execPath,
    CLI,
  };

  const page = readFileSync(join(ROOT, "docs/first-gate.md"), "utf8").replaceAll("/tmp/", '"$MODELS"/');
  const outputs = [];
  for (const [, language, block] of page.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    if (language === "text") {
      for (const line of block.trim().split("\n")) expect(outputs.at(-1)).toContain(line);
      continue;
    }
    const run = spawnSync("sh", ["-ec", PROGRAMS + block], { cwd: repository.root, env, encoding: "utf8" });
    expect(run.status, `${block}${run.stdout}${run.stderr}`).toBe(block.includes("# exits 1") ? 1 : 0);
    outputs.push(run.stdout);
  }

  const verdicts = outputs.flatMap((output) => /^(PASS|WARN|FAIL|ACCEPTED)\b/m.exec(output)?.[0] ?? []);
  expect(verdicts).toEqual(["PASS", "FAIL", "ACCEPTED"]);
  expect(outputs.find((output) => output.startsWith("FAIL"))).toContain("since `model-v1`");
  expect(repository.git("status", "--porcelain")).toBe("");
});
