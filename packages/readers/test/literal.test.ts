import fc from "fast-check";
import { expect, test } from "vitest";
import { parseLiteral } from "../src/columns/literal.js";

test.each([
  ["['a', 'b']", ["a", "b"]],
  ["['a' 'b'\n 'c']", ["a", "b", "c"]],
  ["[ 1.  -2.5  3e-02]", [1, -2.5, 0.03]],
  [
    "[[0 1]\n [2 3]]",
    [
      [0, 1],
      [2, 3],
    ],
  ],
  ["('a',)", ["a"]],
  ["()", []],
  ["{'a', 'b'}", ["a", "b"]],
  ["set()", []],
  ["frozenset({'a'})", ["a"]],
  ["[np.str_('a'), np.int64(3), np.True_]", ["a", 3, true]],
  ["array(['a', 'b'], dtype='<U1')", ["a", "b"]],
  ["array([], shape=(0, 2), dtype=object)", []],
  [`["it's", 'a \\'b\\' "c"', '\\xe9\\u200b\\U0001f600\\\\n']`, ["it's", `a 'b' "c"`, "é\u200b😀\\n"]],
  ["['...', 'a, b']", ["...", "a, b"]],
  ["[(0, 4, 'PER')]", [[0, 4, "PER"]]],
  ["[{'start': 0, 'score': np.float32(0.5), 'word': None}]", [{ start: 0, score: 0.5, word: null }]],
  ["{7: 1, 'b': nan}", { 7: 1, b: Number.NaN }],
  ["[9007199254740993, 007]", ["9007199254740993", "007"]],
])("parses %j", (text, value) => {
  expect(parseLiteral(text)).toEqual(value);
});

test.each([
  "['a'",
  "['a'] b",
  "[a, b]",
  "('a')",
  "['a', 'b' 'c']",
  "['a''b']",
  "{'a': 1, 'b'}",
  "[1,,2]",
  "[f(1)]",
  "[".repeat(9999),
])("refuses case %#", (text) => {
  expect(() => parseLiteral(text)).toThrow(expect.objectContaining({ isCut: false }));
});

test.each(["['a' ... 'z']", "[1, 2, ...]", "[[1]\n ...\n [9]]"])("knows that %j was cut", (text) => {
  expect(() => parseLiteral(text)).toThrow(expect.objectContaining({ isCut: true }));
});

test("parses JSON as JSON.parse does", () => {
  const text = fc.array(fc.jsonValue({ maxDepth: 3, stringUnit: "binary" })).map((list) => JSON.stringify(list));
  const agrees = fc.property(text, (json) => {
    fc.pre(!/\d{16}/.test(json.replace(/\.\d+/g, "")));
    expect(parseLiteral(json)).toEqual(JSON.parse(json));
  });
  fc.assert(agrees, { seed: 1, numRuns: 200 });
});
