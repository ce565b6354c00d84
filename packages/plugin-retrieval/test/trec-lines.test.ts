import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@predgate/core";
import { evaluateFile } from "@predgate/runner";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/repository.js";
import { numberIn } from "../src/files/fields.js";
import { hashText } from "../src/hash.js";

async function evaluate(run, qrels) {
  const directory = tempFolder();
  writeFileSync(join(directory, "run"), run.join("\n"));
  writeFileSync(join(directory, "qrels"), qrels.join("\n"));
  const { evaluations, errors } = await evaluateFile("run", {
    directory,
    overrides: { task: "retrieval", truth: "qrels" },
  });
  return { mrr: evaluations[0]?.metrics.mrr.head, error: errors[0] };
}

test("a number's bytes give the same double as its text", () => {
  const random = seededRandom(1);
  const drawn = Array.from({ length: 5000 }, (_, at) => ((random() - 0.5) * 10 ** (at % 9)).toFixed(at % 19));
  for (const text of [...drawn, "-0", ".5", "5.", "+1", "1e-7", "-", ".", "1.2.3", "1,5", "9007199254740993", "1é"]) {
    const bytes = Buffer.from(text);
    expect(numberIn(bytes, 0, bytes.length), text).toBe(Number(text));
  }
});

test("two documents that share a hash are still two", async () => {
  expect(hashText("costarring")).toBe(hashText("liquid"));
  const docs = [..."abcdefghij", "costarring", "liquid"];
  const run = docs.map((doc, at) => `q Q0 ${doc} ${at + 1} ${-at} x`);
  expect((await evaluate(run, ["q 0 liquid 1"])).mrr).toBe(1 / 12);
});

test("ids in any script keep their queries apart", async () => {
  const run = ["é Q0 東京 1 2 x", "Ã© Q0 東京 1 2 x", "é Q0 😀 2 1 x"];
  expect((await evaluate(run, ["é 0 😀 1", "Ã© 0 東京 1"])).mrr).toBe(0.75);
});

test("a query's lines may lie anywhere in a large file", async () => {
  const tag = "x".repeat(500);
  const run = Array.from({ length: 3000 }, (_, at) => `q${Math.floor(at / 7) % 2} Q0 d${at} ${at + 1} ${-at} ${tag}`);
  expect((await evaluate(run, ["q0 0 d2800 1"])).mrr).toBe(1 / 1401);
  const { error } = await evaluate([...run, "q0 Q0 d2801 1 1 x"], ["q0 0 d0 1"]);
  expect([error.line, error.message]).toEqual([3001, expect.stringContaining("2802")]);
});
