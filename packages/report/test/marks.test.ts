import fc from "fast-check";
import { expect, test } from "vitest";
import { renderHtml, renderMarkdown } from "../src/index.js";
import { applyMarks, cutAround, markDifference } from "../src/marks.js";
import { all, commentOf, pageOf } from "./parsers.js";
import { answer, answers, one } from "./results.js";

const textOf = (stretches) => stretches.map(({ text }) => text).join("");
const markedIn = (stretches) => stretches.filter(({ mark, text }) => mark && text).map(({ text }) => text);
const words = fc.array(fc.constantFrom("a", "cat", " ", "\n", "猫", "😀", ",", "x".repeat(50)), { maxLength: 60 });
const texts = words.map((each) => each.join(""));

test.each([
  ["the cat sat down", "the dog ran down", ["cat sat"], ["dog ran"]],
  ["我喜欢猫和鱼", "我喜欢狗和鱼", ["猫"], ["狗"]],
  ['{"a":1,"b":2}', '{"a":1,"b":3}', ["2}"], ["3}"]],
  ["Paris", "no idea", [], []],
])("between %j and %j, %j and %j are marked", (before, after, ...marked) => {
  expect(markDifference(before, after).map(markedIn)).toEqual(marked);
});

test("marking loses no text, and cutting keeps to the limit and splits no character", () => {
  const property = fc.property(texts, texts, (before, after) => {
    const sides = markDifference(before, after);
    expect(sides.map(textOf)).toEqual([before, after]);
    for (const side of sides) {
      const cut = textOf(cutAround(side, 100));
      expect(cut.length).toBeLessThanOrEqual(100);
      expect(cut).not.toMatch(/\p{Cs}/u);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("long text is cut around each mark, and around the place where the other side has more", () => {
  const filler = "word ".repeat(2000);
  const text = `${filler}FIRST ${filler}SECOND ${filler}`;
  const marks = ["FIRST", "SECOND"].map((word) => [text.indexOf(word), text.indexOf(word) + word.length, "worse"]);
  expect(markedIn(cutAround(applyMarks(text, marks), 100))).toEqual(["FIRST", "SECOND"]);
  const [shorter] = markDifference(`${filler}here end`, `${filler}here new end`);
  expect(textOf(cutAround(shorter, 100))).toMatch(/^….*here end$/);
});

test("a task's marks are bold in the comment and highlighted on the page, even inside a word", async () => {
  const marks = {
    head: [
      [0, 2, "worse"],
      [2, 4, "better"],
      [6, 8, "worse"],
    ],
  };
  const result = one(answers({ changedRows: [answer("a", { head: "abcdefghij", marks })] }));
  const inComment = all(commentOf(renderMarkdown(result)), "td:last-child strong code");
  expect(inComment.map((node) => node.textContent)).toEqual(["ab", "cd", "gh"]);
  const onPage = all(pageOf(await renderHtml(result)), "mark");
  expect(onPage.map((node) => [node.textContent, node.className])).toEqual([
    ["ab", "worse"],
    ["cd", "better"],
    ["gh", "worse"],
  ]);
});
