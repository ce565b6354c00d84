import { expect, test } from "vitest";
import { measureToolCalls } from "../src/index.js";

const metrics = (truth, output, options) => measureToolCalls([truth], [output], options).metrics;
const call = (name, given) => ({ name, arguments: given });
const FIND = call("find", { town: "Ely", seats: 2 });
const PING = call("ping", {});

test.each([
  [{ name: "find", args: { seats: "2.0", town: "Ely" } }],
  [{ name: "find", parameters: FIND.arguments }],
  [{ name: "find", function: null, arguments: null, input: FIND.arguments }],
  [
    [
      { type: "text", text: "One moment." },
      { type: "tool_use", id: "a", name: "find", input: FIND.arguments },
    ],
  ],
  [[{ id: "b", type: "function", function: call("find", JSON.stringify(FIND.arguments)) }]],
  [`\`\`\`json\n${JSON.stringify([FIND])}\n\`\`\``],
])("%j is the same call", (output) => {
  expect(metrics([FIND], output)).toMatchObject({ f1: 1, exact_match: 1, invalid_rate: 0 });
});

test.each([[null], [undefined], [[]], [""], ["[]"], ["null"], [[{ type: "text", text: "No." }]]])(
  "%j calls no tool",
  (none) => {
    expect(metrics(none, none)).toMatchObject({ exact_match: 1, invalid_rate: 0 });
    expect(metrics([FIND], none)).toMatchObject({ recall: 0, invalid_rate: 0 });
  },
);

test.each([
  [{}, undefined, true],
  [{}, "", true],
  [{ a: { b: 1 } }, { a: { b: 1, c: null }, d: null }, true],
  [{ a: [1, 2] }, { a: [2, 1] }, false],
  [{ a: [null, 1] }, { a: [1] }, false],
  [{}, { a: "" }, false],
  [{}, { a: [] }, false],
  [{}, { a: {} }, false],
  [{ id: 1, type: "a" }, { id: 2, type: "a" }, false],
  ['{"n": 9007199254740993}', '{"n": 9007199254740992}', false],
])("the arguments %j and %j are equal: %s", (truth, output, isEqual) => {
  expect(metrics(call("f", truth), call("f", output))).toMatchObject({
    f1: Number(isEqual),
    name_f1: 1,
    invalid_rate: 0,
  });
});

test("a true call is taken once", () => {
  expect(metrics([FIND, PING], [FIND, FIND])).toMatchObject({ precision: 0.5, recall: 0.5, name_f1: 0.5 });
});

test("calls have no order, unless they are paired by position", () => {
  expect(metrics([FIND, PING], [PING, FIND]).f1).toBe(1);
  expect(metrics([FIND, PING], [PING, FIND], { ordered: true })).toMatchObject({ f1: 0, name_f1: 0 });
});

test("ignore-case and skip reach the arguments, and not the tool's name", () => {
  const options = { ignoreCase: true, skip: ["seats"] };
  expect(metrics(FIND, call("find", { town: "ELY", seats: 9 }), options).f1).toBe(1);
  expect(metrics(FIND, call("Find", FIND.arguments), options).name_f1).toBe(0);
});

test("arguments that do not parse keep the name, are wrong, and make the row invalid", () => {
  expect(metrics([PING, FIND], [call("ping", '{"a": '), FIND])).toMatchObject({ f1: 0.5, name_f1: 1, invalid_rate: 1 });
});

test.each([[{ tool: "find" }], [{}], ["find"]])("%j is left out, and makes the row invalid", (stray) => {
  expect(metrics([FIND], [stray, FIND])).toMatchObject({ f1: 1, exact_match: 0, invalid_rate: 1 });
});

test.each([[[{ tool: "quince" }]], ["call quince"], [call("f", "{quince")], [{ name: "f", quince_params: { a: 1 } }]])(
  "%j in the truth is an error that quotes it",
  (truth) => {
    expect(() => metrics(truth, [])).toThrow(/index 0.*quince/);
  },
);
