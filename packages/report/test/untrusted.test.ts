import { resultOf } from "@predgate/core/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { headline, renderHtml, renderMarkdown, renderText } from "../src/index.js";
import { all, commentOf, pageOf } from "./parsers.js";
import { forged } from "./results.js";

const PIECES = [
  ...[
    "@octocat",
    "#12",
    "GH-12",
    "a/b#3",
    "https://example.com",
    "www.example.com",
    "me@example.com",
    "&#64;x",
    ":tada:",
    "$x$",
  ],
  ...[
    "[a](b)",
    "![a](b)",
    "[^1]",
    "[a]: b",
    "[ ] a",
    "<img src=x onerror=a()>",
    "</details>",
    "</script>",
    "<!--",
    '">',
    "a5c3785ed8",
  ],
  ...[
    "`",
    "``",
    "```",
    "~~~",
    "|",
    "\\|",
    "\\",
    "*",
    "**",
    "_",
    "~~",
    "# ",
    "> ",
    "- ",
    "+ ",
    "1. ",
    "1)",
    "---",
    "===",
    "    ",
    ".",
  ],
  ...[
    "\n",
    "\n\n",
    "\r",
    "\u001b[31m",
    "\u009b",
    "\u202e",
    "\u0000",
    "\ud800",
    "::error::",
    "##[error]",
    " ",
    "a",
    "www",
    "猫",
  ],
];
const mixed = fc.array(fc.constantFrom(...PIECES), { minLength: 2, maxLength: 5 }).map((pieces) => pieces.join(""));
const texts = [...PIECES, "__proto__", "constructor", ...fc.sample(mixed, { seed: 3, numRuns: 20 })];

const shapeOf = (node, selector) =>
  all(node, selector)
    .map((element) => element.localName)
    .join(" ");
const BLOCKS = "h3, h4, table, tr, th, td, ul, pre, details, summary";

function expectInert(comment, text) {
  expect(shapeOf(comment, "a, img, script, input, em, del, hr, h1, h2, blockquote, ol, li li, sup"), text).toBe("");
  for (const code of all(comment, "code")) code.replaceWith(" ");
  expect(comment.textContent, text).not.toMatch(/@|#\d|GH-\d|:\/\/|www\.|\$|:tada:|\ba5c3785ed8\b/);
}

test("no text adds a link, mention, reference or element to the comment, or changes its structure", () => {
  const expected = shapeOf(commentOf(renderMarkdown(forged("plain")[0])), BLOCKS);
  for (const text of texts) {
    const comment = commentOf(renderMarkdown(forged(text)[0]));
    if (text.trim() !== "") expect(shapeOf(comment, BLOCKS), text).toBe(expected);
    expectInert(comment, text);
  }
});

test("an error's message stays text at the start of a paragraph and of a list item", () => {
  for (const text of [...texts, ...fc.sample(mixed, { seed: 4, numRuns: 200 })]) {
    const comment = commentOf(renderMarkdown(resultOf([], [{ message: `${text}\n${text}` }])));
    expect(shapeOf(comment, "h3, pre, table, strong"), text).toBe("h3");
    expectInert(comment, text);
  }
});

test("ordinary punctuation reads as it was written", () => {
  const message = "1. Use log_loss * 2 <or> [a] & b \\ c | d, for @me and #3.";
  expect(commentOf(renderMarkdown(resultOf([], [{ message }]))).querySelector("p").textContent).toBe(message);
});

test("no control character or workflow command reaches the terminal", () => {
  for (const text of texts) {
    for (const result of forged(text)) {
      const plain = renderText(result);
      expect(plain + headline(result), text).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}|\p{Cs}|^\s*::|##\[/mu);
      expect(headline(result)).not.toContain("\n");
    }
  }
});

test("no text adds an element or attribute to the page", async () => {
  const namesOf = async (text) => {
    const pages = await Promise.all(forged(text).map(renderHtml));
    const elements = pages.flatMap((html) => all(pageOf(html), "*"));
    const names = elements.flatMap((element) => [
      element.localName,
      ...element.getAttributeNames().map((name) => `${name}=`),
    ]);
    return { names: [...new Set(names)].sort(), scripts: names.filter((name) => name === "script").length };
  };
  const expected = await namesOf("plain text");
  for (const text of [
    '"><img src=x onerror=a()>',
    "</script><script>a()",
    '" onload="a()',
    "</title></svg><a href=x>",
    "`<i>`",
    "<!--",
    "$&$'",
  ]) {
    expect(await namesOf(text), text).toEqual(expected);
  }
});

test("a metric at a rank stays prose, and what only resembles one does not", () => {
  const message = "nDCG@10: Hit rate@5. Not a@1.example, (@10), me/repo@1234567 or @1.";
  const code = all(commentOf(renderMarkdown(resultOf([], [{ message }]))), "code").map((each) => each.textContent);
  expect(code).toEqual(["a@1.example", "(@10", "me/repo@1234567", "@1"]);
});
