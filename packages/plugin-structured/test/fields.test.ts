import fc from "fast-check";
import { expect, test } from "vitest";
import { measureFields } from "../src/index.js";

const measure = (truth, output, options) => measureFields([truth], [output], options);
const metrics = (truth, output, options) => measure(truth, output, options).metrics;
const inputError = expect.objectContaining({ name: "InputError" });

test.each([
  ["12.50", '"12.5"', true],
  ["300", "3e2", true],
  ["0.001", '" 1E-3 "', true],
  ["-0.0", "0", true],
  ["1e40", `1${"0".repeat(40)}`, true],
  ["1e999999999999999999", "10e999999999999999998", true],
  ["9007199254740993", '"9007199254740993.0"', true],
  ['"Caf\u00e9  au\\tlait "', '"Cafe\u0301 au\u00a0lait"', true],
  ["false", "false", true],
  ["9007199254740993", "9007199254740992", false],
  ["1e400", "2e400", false],
  ["7", '"007"', false],
  ["7", '"+7"', false],
  ["0.5", '".5"', false],
  ["3", "-3", false],
  ["true", "1", false],
  ["true", '"true"', false],
  ["true", '" true"', false],
  ['"a"', '"A"', false],
  ['"a"', '"a."', false],
  ['"a"', '["a"]', false],
])("%s against %s is equal: %s", (truth, output, isEqual) => {
  expect(metrics(`{"v": ${truth}}`, `{"v": ${output}}`)).toMatchObject({ f1: Number(isEqual), invalid_rate: 0 });
});

test.each([
  'Here it is:\n```json\n{"a": "b"}\n```\nAnything else?',
  'Here: ```json\r\n{"a": "b"}\r\n```',
  'So ```{"a": "b"}``` it is, or ```{"a": "c"}```',
  '```\n{"a": "b"}```\n```\n{"a": "c"}\n```',
  '````JSON\n{\n  "a": "b"\n}\n````',
  '~~~json\n{"a": "b"}\n~~~',
  '```json\n{"a": "b"}',
  '```json\n{"a": "b",\n"note": "``` and ```"}\n```',
  '{"a": "b", "note": "```\\n{}\\n```"}',
  '\ufeff {"a": "b"}\n',
])("%j is read", (output) => {
  expect(metrics({ a: "b" }, output, { skip: ["note"] }).exact_match).toBe(1);
});

test.each([
  "{'a': 1}",
  '{"a": 1,}',
  '{"a": NaN}',
  '{"a": 01}',
  'The answer is {"a": 1}',
  '```\nnone\n```\n```\n{"a": 1}\n```',
  '"```{}```"',
  "null",
  "3",
  true,
  "",
  "[".repeat(100_000),
])("%.40j is invalid, and no exact match even where nothing is expected", (output) => {
  expect(metrics({}, output)).toMatchObject({ invalid_rate: 1, exact_match: 0 });
  expect(() => measure(output, {})).toThrow(inputError);
});

test("a leaf's class is its path, and what is empty is no leaf", () => {
  const truth = {
    total: 0,
    paid: false,
    vendor: { name: "a", town: " " },
    items: [{ tags: ["x", null], price: [] }],
    n: {},
  };
  expect(Object.keys(measure(truth, { note: Number.NaN }).classes)).toEqual([
    "items[].tags[]",
    "paid",
    "total",
    "vendor.name",
  ]);
  expect(Object.keys(measure([{ name: "a" }, [1]], []).classes)).toEqual(["[].name", "[][]"]);
});

test("a wrong value costs both ways, and a field that no truth has costs only micro precision", () => {
  const [truth, output] = [
    { a: 1, b: 2 },
    { a: 1, b: 3, c: 4 },
  ];
  expect(metrics(truth, output)).toMatchObject({ precision: 1 / 3, recall: 1 / 2, exact_match: 0 });
  expect(metrics(truth, output, { average: "macro" }).precision).toBe(1 / 2);
});

test("keys that every object inherits are keys like any other", () => {
  const truth = '{"__proto__": {"a": 1}, "constructor": "x", "toString": [{"valueOf": 1}]}';
  expect([metrics(truth, truth).f1, metrics(truth, { toString: [{ b: 1 }] }).f1]).toEqual([1, 0]);
});

test("ordered pairs by position, in which an empty item keeps its place", () => {
  expect(metrics(["a", null, "b"], ["a", "b"], { ordered: true }).recall).toBe(0.5);
  expect(metrics(["a", "b", null], ["a", "b"], { ordered: true }).exact_match).toBe(1);
});

test("ignore-case lowers values and not keys, and skip leaves out a path with all that is under it", () => {
  const options = { ignoreCase: true, skip: ["why", "items[].note"] };
  const truth = { name: "Café", Town: "a", why: { a: 1 }, why_not: 1, items: [{ note: "x", sku: 1 }] };
  const output = { name: "CAFÉ", town: "a", why: "b", why_not: 1, items: [{ note: "y", sku: 1 }] };
  expect(metrics(truth, output, options)).toMatchObject({ precision: 3 / 4, recall: 3 / 4 });
});

const permutations = (items) =>
  items.length <= 1
    ? [items]
    : items.flatMap((item, at) => permutations(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const isBranch = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** The most leaves that any pairing gets right, by trying them all. */
function mostRight(truth, output) {
  if (Array.isArray(truth) && Array.isArray(output)) {
    const padded = [...output, ...truth.slice(output.length).map(() => null)];
    return Math.max(...permutations(padded).map((order) => sum(truth.map((item, at) => mostRight(item, order[at])))));
  }
  if (isBranch(truth) && isBranch(output))
    return sum(Object.keys(truth).map((key) => mostRight(truth[key], output[key])));
  return Number(truth === output);
}

const leaf = fc.constantFrom(1, 2, "x", true);
const pair = fc.record({ a: leaf, b: leaf }, { requiredKeys: [] });
const item = fc.record({ a: leaf, b: leaf, c: fc.array(fc.oneof(leaf, pair), { maxLength: 3 }) }, { requiredKeys: [] });
const record = fc.record({ id: leaf, items: fc.array(fc.oneof(item, item, leaf), { maxLength: 4 }) });

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed).reverse();
  return isBranch(value)
    ? Object.fromEntries(
        Object.entries(value)
          .map(([key, part]) => [key, reversed(part)])
          .reverse(),
      )
    : value;
}

test("items are paired so that the most leaves are right, and their order changes no field's figures", () => {
  const property = fc.property(record, record, (truth, output) => {
    const measured = measure(truth, output);
    const leaves = sum(Object.values(measured.classes).map(({ support }) => support));
    expect(measured.metrics.recall * leaves).toBeCloseTo(mostRight(truth, output), 9);
    expect([measure(reversed(truth), output), measure(truth, reversed(output))]).toEqual([measured, measured]);
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

const nested = (depth) => `${"[".repeat(depth)}1${"]".repeat(depth)}`;
const objects = (length) => Array.from({ length }, (_, id) => ({ id }));

test.each([
  ["nesting", nested(100), nested(100_000)],
  ["items to pair", objects(2000), [objects(1001), objects(1000)]],
  ["a path's length", { ["k".repeat(1000)]: 1 }, { ["k".repeat(1001)]: 1 }],
  ["values", new Array(1000).fill(1), new Array(200_000).fill(1)],
])("the limit on %s is a refusal", (_, within, past) => {
  expect(metrics(within, within).f1).toBe(1);
  expect(() => measure({}, past)).toThrow(/index 0: past the limit/);
});

test.each([{ ordered: "maybe" }, { skip: ["items[0].note"] }, { skip: 3 }, { sorted: true }])(
  "the option %j is refused",
  (options) => {
    expect(() => measure({}, {}, options)).toThrow(inputError);
  },
);
