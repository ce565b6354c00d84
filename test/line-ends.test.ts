import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.js";
import { runInProcess } from "./support/cli-in-process.js";
import { createRepository } from "./support/repository.js";

function example(folder: string) {
  const names = readdirSync(join(ROOT, "examples", folder)).filter((name) => !/^pr\.|\.py$/.test(name));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(ROOT, "examples", folder, name))]));
}

test.each([
  ["ids of several lines", { "p.csv": 'id,label,prediction\n"a\nb",1,1\n"c\n\nd",0,0\n"e\n",1,0\n' }, "p.csv", []],
  ["labels of several lines", { "p.csv": 'label,prediction\n"a\nb","a\nb"\nc,"a\nb"\nd,d\n' }, "p.csv", []],
  ["CoNLL", example("entities"), "base.conll", ["--task", "spans"]],
  ["TREC", example("doc-search"), "base.run", ["--task", "retrieval", "--truth", "qrels.txt"]],
  ["JSON lines", example("order-questions"), "base.jsonl", ["--task", "answers"]],
])("a checkout with CRLF reads as its commit does: %s", async (_, files, predictions, flags) => {
  const repo = createRepository(files);
  repo.git("config", "core.autocrlf", "true");
  repo.write(Object.fromEntries(Object.keys(files).map((name) => [name, null])));
  repo.git("checkout", "--", ".");
  repo.branch("docs").commit({ "README.md": "Words" });
  expect(readFileSync(join(repo.root, predictions), "utf8")).toContain("\r\n");
  const args = ["check", "--predictions", predictions, ...flags, "--base-ref", "main", "--format", "json"];
  const { status, stdout } = await runInProcess(repo.root, args);
  expect([status, JSON.parse(stdout).evaluations[0].unchanged]).toEqual([0, true]);
});
