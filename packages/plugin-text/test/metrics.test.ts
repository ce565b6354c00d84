import { readFileSync } from "node:fs";
import { measureTask, seededRandom } from "@predgate/core";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import plugin, { bleu, cer, chrf, wer } from "../src/index.js";
import { editDistance, findEdits } from "../src/transcripts/edits.js";

const { cases } = JSON.parse(readFileSync(new URL("reference/answers.json", import.meta.url), "utf8"));
const [transcripts] = plugin.tasks;
const closeTo = (values) =>
  Object.fromEntries(Object.entries(values).map(([id, value]) => [id, expect.closeTo(value, 10)]));
const inputError = expect.objectContaining({ name: "InputError" });

describe.each(cases)("$name", ({ references, outputs, ...expected }) => {
  const cells = { label: references.map(([first]) => first), prediction: outputs };

  test("the error rates, and their split into kinds, are jiwer's", () => {
    expect(measureTask(transcripts, cells).metrics).toEqual(closeTo(expected.transcripts));
    expect(measureTask(transcripts, cells, { options: { normalise: "basic" } }).metrics).toEqual(
      closeTo(expected.normalised),
    );
  });

  test("BLEU and chrF are sacreBLEU's", () => {
    const scores = Object.keys(expected.bleu).map((tokenize) => [tokenize, bleu(references, outputs, { tokenize })]);
    expect(Object.fromEntries(scores)).toEqual(closeTo(expected.bleu));
    expect(chrf(references, outputs)).toBeCloseTo(expected.chrf, 10);
  });
});

function plainDistance(said, heard) {
  let costs = Array.from({ length: heard.length + 1 }, (_, at) => at);
  for (const symbol of said) {
    const next = [costs[0] + 1];
    for (const [at, other] of heard.entries()) {
      next.push(Math.min(costs[at] + Number(symbol !== other), costs[at + 1] + 1, next[at] + 1));
    }
    costs = next;
  }
  return costs.at(-1);
}

test("the edits are as few as the plain table gives, and turn the reference into the hypothesis", () => {
  const symbols = fc.array(fc.nat(3), { maxLength: 200, size: "max" });
  const property = fc.property(symbols, symbols, (said, heard) => {
    const edited = [...said];
    let edits = 0;
    findEdits(said, heard, (edit, from, to) => {
      edits++;
      if (edit === 2) edited.splice(from + 1, 0, heard[to]);
      else edited.splice(from, 1, ...(edit === 0 ? [heard[to]] : []));
    });
    const fewest = plainDistance(said, heard);
    expect([edits, editDistance(said, heard), edited]).toEqual([fewest, fewest, heard]);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a long stretch that moves is found, however far the best way strays from the diagonal", () => {
  const random = seededRandom(8);
  for (const moved of [20, 63, 64, 65, 66, 130, 300]) {
    const said = Array.from({ length: 700 }, () => Math.floor(30 * random()));
    const heard = [...said.slice(moved), ...said.slice(0, moved - 10)];
    for (const pair of [
      [said, heard],
      [heard, said],
    ]) {
      let edits = 0;
      findEdits(...pair, () => edits++);
      expect([edits, editDistance(...pair)]).toEqual(new Array(2).fill(plainDistance(...pair)));
    }
  }
});

test("a long transcript of distinct words has exactly the errors that were put into it", () => {
  const random = seededRandom(5);
  const said = Array.from({ length: 5000 }, (_, at) => `w${at}`);
  const heard = said.map((word) => (random() < 0.1 ? "x" : word));
  expect(wer([said.join(" ")], [heard.join(" ")])).toBe(heard.filter((word) => word === "x").length / 5000);
});

test("an empty reference counts its insertions, and with no reference word there is no rate", () => {
  expect(wer(["a b", ""], ["a b", "c d e"])).toBe(1.5);
  expect([wer([" "], ["a"]), cer([""], ["a"]), wer([], [])]).toEqual([null, null, null]);
});

test("any run of white space is one space", () => {
  expect([wer(["a\tb  c"], [" a b\u00a0c\n"]), cer(["a\tb  c"], ["a b c"])]).toEqual([0, 0]);
});

test("a weight is that many rows", () => {
  const [references, outputs] = [
    ["a b c d e", "f g h i j k"],
    ["a b c d x", "f g h i j"],
  ];
  const twice = (texts) => [texts[0], ...texts];
  for (const metric of [wer, cer, bleu, chrf]) {
    expect(metric(references, outputs, { weights: [2, 1] })).toBeCloseTo(metric(twice(references), twice(outputs)), 10);
  }
});

test("an empty reference beside another does not excuse a short output", () => {
  const [reference, output] = ["a b c d e f g h i j", "a b c d"];
  expect(bleu([[reference, "", " ", null]], [output])).toBe(bleu([reference], [output]));
  expect(bleu([reference], [output])).toBeCloseTo(100 * Math.exp(1 - 10 / 4), 10);
});

test("BLEU needs a tokenizer only where over half of the letters are Chinese, Japanese or Thai", () => {
  expect(() => bleu(["猫猫猫 ab 123"], ["猫"])).toThrow(/`tokenize`/);
  expect([bleu(["猫猫 ab"], [""]), bleu(["한국어 말"], [""])]).toEqual([0, 0]);
});

test.each([
  ["no reference", () => bleu([[]], ["a"])],
  ["several references to a transcript", () => wer([["a", "b"]], ["a"])],
  ["an object for a text", () => wer(["a"], [{ text: "a" }])],
  ["a missing output", () => chrf(["a"], [null])],
  ["lists of unequal length", () => wer(["a"], [])],
  ["an unknown tokenizer", () => bleu(["a"], ["a"], { tokenize: "zh" })],
  ["an unknown option", () => wer(["a"], ["a"], { normalize: "basic" })],
  ["a text past the limit", () => wer(["a".repeat(500_001)], ["a"])],
])("%s is refused", (_, measure) => {
  expect(measure).toThrow(inputError);
});
