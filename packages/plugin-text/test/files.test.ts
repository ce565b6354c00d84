import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareFiles, evaluateFile } from "@predgate/runner";
import { expect, test } from "vitest";
import { tempFolder } from "../../../test/support/repository.js";

/** Compares `base` with `head`, or measures `head` alone. A file called `ref` is the truth. */
async function run(files, task, options, settings = {}) {
  const directory = tempFolder();
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  const [base, head, truth] = ["base", "head", "ref"].map((stem) =>
    Object.keys(files).find((name) => name.startsWith(stem)),
  );
  const overrides = { task, ...(truth && { truth }), ...(options && { "task-options": options }), ...settings };
  const result = await (base
    ? compareFiles(base, head, { directory, overrides })
    : evaluateFile(head, { directory, overrides }));
  return { ...result.evaluations[0], error: result.errors[0] };
}

const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const table = (pairs) => jsonLines(pairs.map(([reference, hypothesis], id) => ({ id, reference, hypothesis })));
const finding = ({ findings }, code) => findings.find((each) => each.code === code);
const statuses = ({ gates }) => Object.fromEntries(gates.map(({ name, status }) => [name, status]));

test("in lines, quotes, tabs, commas and other line breaks are text, and an empty line is a row", async () => {
  const files = {
    "ref.txt": '\ufeffreference\n"a, b\tc\nd\u2028e\rf\n\n{"g": 1}\n',
    "head.txt": 'reference\r\n"a, b c\r\nd e f\r\nx\r\n{"g": 1}',
  };
  const { rows, metrics } = await run(files, "transcripts", { layout: "lines" });
  expect([rows, metrics.wer.head]).toEqual([5, 1 / 9]);
});

test("Kaldi's utterances join by id, an id is no word, and one that is missing is empty", async () => {
  const files = { "ref.txt": "u1 a b\nu2 c d\n\nu3\nu4 e f\n", "head.txt": "u3\nu2\tc x\r\nu1  a b\n" };
  const evaluation = await run(files, "transcripts", { layout: "kaldi" });
  expect([evaluation.rows, evaluation.metrics.wer.head]).toEqual([4, 3 / 6]);
  expect(finding(evaluation, "missing-utterances")).toMatchObject({ severity: "warning", data: { utterances: 1 } });
});

test("sclite's ids are the last brackets in any case, and the first alternative is read", async () => {
  const files = {
    "ref.trn": ";; a comment\n(um) a { b c / d } { @ / e } {f/g} {laugh} (U1)\n{ { h / i } / j } and/or (u2)\n",
    "head.trn": "h and/or (U2)\n(um) a b c f {laugh}(u1) \n",
  };
  const evaluation = await run(files, "transcripts", { layout: "trn" });
  expect([evaluation.metrics.cer.head, finding(evaluation, "alternatives").data.lines]).toEqual([0, 2]);
});

test.each([
  ["an utterance that the truth lacks", "kaldi", "u1 a\n", "u1 a\nu9 b\n", { file: "head.txt", line: 2 }, /`u9`/],
  ["a repeated id", "kaldi", "u1 a\n\nu1 b\n", "u1 a\n", { file: "ref.txt", line: 3 }, /`u1`/],
  ["an id repeated in another case", "trn", "a (u1)\n", "a (u1)\nb (U1)\n", { file: "head.txt", line: 2 }, /`U1`/],
  ["a line with no id", "trn", "a (u1)\n", "a (u1) b\n", { file: "head.txt", line: 1 }, /`a \(u1\) b`/],
  ["no utterance at all", "kaldi", "u1 a\n", "\n", { file: "head.txt" }, /no utterance/],
  ["a line too few", "lines", "a\nb\n\n", "a\nb\n", { file: "head.txt" }, /2 lines.*3/],
  [
    "plain text with no layout",
    undefined,
    "well, yes\nno, thanks\n",
    "well, yes\nno\n",
    { file: "head.txt" },
    /`layout`/,
  ],
  ["an unknown layout", "Kaldi", "u1 a\n", "u1 a\n", {}, /Did you mean `kaldi`/],
])("%s is an error", async (_, layout, references, outputs, place, words) => {
  const { error } = await run({ "ref.txt": references, "head.txt": outputs }, "transcripts", layout && { layout });
  expect(error).toMatchObject({ ...place, message: expect.stringMatching(words) });
});

test("a table is never scored as lines of text", async () => {
  const files = { "ref.txt": "id\na b\n", "head.csv": "id,hypothesis\n1,a b\n" };
  expect((await run(files, "transcripts", { layout: "lines" })).error.message).toMatch(/`layout`/);
});

test.each([
  ["a CSV", "head.csv", 'id,reference,hypothesis\n1,"007, a",7 a\n2,NA,\n'],
  ["a title and semicolons", "head.csv", "Run of Monday\n\nID;Reference;Hypothesis\n1;007, a;7 a\n2;NA;\n"],
  ["tabs in a text file", "head.txt", "sentence\ttranscript\n007, a\t7 a\nNA\t\n"],
  ["a JSON array", "head.json", '[{"text": "007, a", "pred_text": "7 a"}, {"text": "NA", "pred_text": ""}]'],
])("%s gives the same rate", async (_, name, content) => {
  expect((await run({ [name]: content }, "transcripts")).metrics.wer.head).toBe(2 / 3);
});

test("NeMo's manifests join on their audio files, in any order", async () => {
  const files = {
    "ref.json": jsonLines(["a", "b"].map((text) => ({ audio_filepath: `${text}.wav`, duration: 1, text }))),
    "head.json": jsonLines(["b", "a"].map((text) => ({ audio_filepath: `${text}.wav`, pred_text: text }))),
  };
  expect((await run(files, "transcripts")).metrics.wer.head).toBe(0);
});

test("more errors fail, split into their kinds by weight, with the confusions that grew and the places marked", async () => {
  const said = "lock the front door";
  const side = (outputs) =>
    jsonLines(outputs.map((hypothesis, id) => ({ id, reference: said, hypothesis, sample_weight: id + 1 })));
  const files = {
    "base.jsonl": side([said, said, `${said} now`]),
    "head.jsonl": side(["look the front door", "look the door", said]),
  };
  const evaluation = await run(files, "transcripts");
  expect(statuses(evaluation)).toMatchObject({ wer: "fail" });
  expect(finding(evaluation, "transcript-errors").data).toEqual({
    substitutions: { base: 0, head: 3 / 24 },
    deletions: { base: 0, head: 2 / 24 },
    insertions: { base: 3 / 24, head: 0 },
    confusions: [{ said: "lock", heard: "look", growth: 2 }],
  });
  expect(evaluation.changedRows[0]).toMatchObject({ id: "1", truth: said, base: said, head: "look the ∅ door" });
});

test("the base's script decides which rate is gated", async () => {
  const english = Array.from({ length: 5 }, () => ["a long English sentence", "a long English sentence"]);
  const files = {
    "base.jsonl": table([["猫坐在垫子上", "猫坐在垫子下"]]),
    "head.jsonl": table([["猫坐在垫子上", "狗站在垫子下"], ...english]),
  };
  const gates = statuses(await run(files, "transcripts"));
  expect([gates.cer, gates.wer]).toEqual(["fail", undefined]);
});

test.each([
  ["halves", "Hello, big World", undefined, true],
  ["does not halve", "Hello, bog word", undefined, false],
  ["is turned off", "Hello, big World", { normalise: "none" }, false],
])("where normalising %s, whether a notice names it", async (_, output, options, isNamed) => {
  const evaluation = await run({ "head.jsonl": table([["hello big world", output]]) }, "transcripts", options);
  expect(finding(evaluation, "not-normalised") !== undefined).toBe(isNamed);
});

test("worse translations fail both gates, and the report has their length and signature", async () => {
  const [first, second] = ["the cat sat on the mat", "a dog ran in the park"];
  const side = (output) =>
    table([
      [[first, "x"], first],
      [second, output],
    ]);
  const evaluation = await run({ "base.jsonl": side(second), "head.jsonl": side("") }, "translations");
  expect(statuses(evaluation)).toMatchObject({ bleu: "fail", chrf: "fail" });
  expect(evaluation.metrics.bleu.scale).toBe(100);
  expect(finding(evaluation, "output-length").data).toEqual({
    ratio: { base: 1, head: 0.5 },
    empty: { base: 0, head: 1 },
  });
  expect(finding(evaluation, "signature").data.bleu).toBe("nrefs:var|case:mixed|eff:no|tok:13a|smooth:exp");
});

test("in a CSV, a list of references is a list, and a text in brackets is a text", async () => {
  const csv = `references,translation\n"['x', 'a b c d']",a b c d\n[music] e f,[music] e f\n(1),(1)\n`;
  expect((await run({ "head.csv": csv }, "translations")).metrics.bleu.head).toBeCloseTo(100, 9);
});
