import { compareFiles, evaluateFile } from "@predgate/runner";
import { expect, test } from "vitest";
import { TestRepository } from "./support/repository.js";

const CONLL = `Ada B-PER B-PER
Lovelace I-PER I-PER
met O O
# O O
Babbage B-PER B-PER

Acme B-ORG B-ORG
left O O
Paris B-LOC B-LOC
" O O
today O B-LOC
`;
const withoutTruth = (text) => text.replace(/ \S+( \S+)$/gm, "$1");
const withoutPredictions = (text) => text.replace(/ \S+$/gm, "");

async function run(files, settings = {}) {
  const folder = new TestRepository();
  folder.write(files);
  const truth = "truth" in files ? { truth: "truth" } : {};
  const options = { directory: folder.root, overrides: { task: "spans", ...truth, ...settings } };
  const result = await ("base" in files ? compareFiles("base", "pr", options) : evaluateFile("pr", options));
  const [evaluation] = result.evaluations;
  const gates = Object.fromEntries(evaluation?.gates.map(({ name, status }) => [name, status]) ?? []);
  const findings = Object.fromEntries(evaluation?.findings.map((finding) => [finding.code, finding]) ?? []);
  return { ...evaluation, error: result.errors[0]?.message, gates, findings };
}

const asTagLists = CONLL.trim()
  .split("\n\n")
  .map((sentence) => {
    const column = (index) => sentence.split("\n").map((line) => line.split(" ")[index]);
    return JSON.stringify({ tokens: column(0), ner_tags: column(1), predictions: column(2) });
  })
  .join("\n");

test.each([
  ["tabs, CRLF and a byte order mark", `\ufeff${CONLL.replaceAll(" ", "\t").replaceAll("\n", "\r\n")}`],
  ["the doubled CR of a CSV writer on Windows", CONLL.replaceAll("\n", "\r\r\n")],
  ["more columns, and spaces on blank lines", CONLL.replace(/^(\S+) /gm, "$1 NN  I-NP ").replace("\n\n", "\n \n\n")],
  ["document marks and comments", `-DOCSTART- -X- O O\n\n# sent_id = 1\n# text = plan B\n${CONLL}`],
  ["a header", `token\tlabel\tprediction\n${CONLL.replaceAll(" ", "\t")}`],
  ["no last line break", CONLL.trim()],
  ["BILOU", CONLL.replaceAll("I-", "L-").replace(/B-(?=LOC|ORG)/g, "U-")],
  ["lists of tags", asTagLists],
])("a file with %s holds the same test set and entities", async (_, pr) => {
  const { gates, metrics, rows } = await run({ base: CONLL, pr });
  expect([gates["test-set"], rows, metrics.precision.head, metrics.recall.head]).toEqual(["pass", 2, 0.8, 1]);
});

test("with the truth apart, the tokens' text need not match", async () => {
  const { metrics } = await run({ pr: withoutTruth(CONLL).replace("Ada", "ada"), truth: withoutPredictions(CONLL) });
  expect(metrics.precision.head).toBe(0.8);
});

test("a sentence may span the blocks that a large file is read in", async () => {
  const { metrics, rows } = await run({ pr: `${CONLL}\n`.repeat(12_000) });
  expect([rows, metrics.precision.head, metrics.recall.head]).toEqual([24_000, 0.8, 1]);
});

test.each([
  ["drops the token that it gets wrong", CONLL.replace("today O B-LOC\n", "")],
  ["merges two tokens", CONLL.replace("Ada B-PER B-PER\nLovelace I-PER I-PER", "AdaLovelace B-PER B-PER")],
  ["joins two sentences", CONLL.replace("\n\n", "\n")],
  ["splits a sentence", CONLL.replace("left O O\n", "left O O\n\n")],
  ["moves a sentence break", CONLL.replace("\n\nAcme B-ORG B-ORG\n", "\nAcme B-ORG B-ORG\n\n")],
])("a PR that %s has changed the test set", async (_, pr) => {
  expect((await run({ base: CONLL, pr })).gates["test-set"]).toBe("fail");
});

test("the comment tells the four kinds of mistake apart, with the text", async () => {
  const pr = CONLL.replace("I-PER I-PER", "I-PER O")
    .replace("Babbage B-PER B-PER", "Babbage B-PER O")
    .replace("B-ORG B-ORG", "B-ORG B-LOC")
    .replace("met O O", "met O B-ORG");
  const { findings, changedRows } = await run({ base: CONLL, pr });
  expect(findings["span-examples"].message).toContain(
    "`PER` has 2 more mistakes, from wrong boundaries (0 → 1), misses",
  );
  const marked = ({ text, marks }) => marks.text.map(([start, end, tone]) => [text.slice(start, end), tone]);
  expect(changedRows.map(marked)).toEqual([
    [
      ["Ada Lovelace", "worse"],
      ["met", "differs"],
      ["Babbage", "worse"],
    ],
    [["Acme", "worse"]],
  ]);
  const alone = await run({ pr: pr.replace("today O B-LOC", "today O O") });
  expect(alone.findings["span-examples"].table.rows.map((row) => row.slice(1, 4))).toEqual([
    ["Wrong type", "`Acme (ORG)`", "`Acme (LOC)`"],
    ["Spurious", "nothing", "`met (ORG)`"],
    ["Wrong boundaries", "`Ada Lovelace (PER)`", "`Ada (PER)`"],
    ["Missed", "`Babbage (PER)`", "nothing"],
  ]);
  expect(findings["span-mistakes"].table.rows).toContainEqual(["`LOC`", "0", "0 → 1", "0", "1"]);
});

test("offsets count code points, and the text stays text", async () => {
  const row = (prediction) =>
    JSON.stringify({ text: "😀 `A`\n@b", label: [[2, 5, "X"]], prediction })
      .concat("\n")
      .repeat(2);
  const { changedRows } = await run({ base: row([[2, 5, "X"]]), pr: row([]) });
  expect(changedRows[0].text.slice(...changedRows[0].marks.text[0].slice(0, 2))).toBe("`A`");
  const { findings } = await run({ pr: row([]) });
  const [, , expected, , text] = findings["span-examples"].table.rows[0];
  expect([expected, text]).toEqual(["`ˋAˋ (X)`", "`😀 ˋAˋ @b`"]);
});

test("types that the truth never uses withhold the tick", async () => {
  const { findings } = await run({ pr: "Ada B-PER B-PERSON\nleft O O\n" });
  expect(findings["no-shared-types"].doubt).toBeDefined();
});

const truth = withoutPredictions(CONLL);

test.each([
  [{ pr: CONLL.replace("Paris B-LOC B-LOC", "Paris B-LOC LOC") }, /\b9\b.*`LOC` is not a tag.*`B-LOC`/],
  [{ pr: CONLL.replace("Ada B-PER B-PER", "Ada PER PER") }, /\b1\b.*`PER` is not a tag/],
  [{ pr: withoutTruth(CONLL) }, /`Ada` is not a tag.*give it as `truth`/],
  [{ pr: `token prediction label\n${CONLL}` }, /`label` is not a tag/],
  [{ pr: withoutTruth(CONLL).replace("left O\n", ""), truth }, /\b7\b.*4 tokens.*line 7 of `truth` has 5/],
  [{ pr: withoutTruth(CONLL).split("\n\n")[0], truth }, /1 sentence, but the truth `truth` has 2/],
  [{ pr: `${withoutTruth(CONLL)}\nmore O\n`, truth }, /\b13\b.*ends before this sentence/],
  [{ pr: "B-PER I-PER O O B-PER\nB-ORG O B-LOC O O\n", truth }, /tags of a whole sentence/],
  [{ pr: asTagLists, truth }, /same form/],
  [{ pr: "word,label,prediction\nAda,B-PER,B-PER\nLovelace,I-PER,O\n" }, /every row holds one tag/],
])("bad input is an error with the place and the fix: %#", async (files, message) => {
  expect((await run(files)).error).toMatch(message);
});
