import { describe, expect, test } from "vitest";
import { readPredictions } from "../src/index.js";
import { reconcileIds } from "../src/internal.js";
import { fileOf, fixture, plain, read, refusal } from "./files.js";

const lines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

describe("a dotted path", () => {
  test("reaches into objects and lists", async () => {
    const text = lines({ doc: { gold: "a" }, out: [["b"]] }, { doc: { gold: "b" }, out: [["b"]] });
    const found = await read(text, { labelColumn: "doc.gold", predictionColumn: "out.0.0" });
    expect(found).toMatchObject({ truth: ["a", "b"], predicted: ["b", "b"] });
  });

  test("yields to a key that holds a dot, at any depth", async () => {
    const text = lines({ "a.b": "x", a: { b: "no" }, m: { "f.1": "x", f: [0, "no"] } }).repeat(2);
    const found = await read(text, { labelColumn: "a.b", predictionColumn: "m.f.1" });
    expect(found).toMatchObject({ truth: ["x", "x"], predicted: ["x", "x"] });
  });

  test.each(["tag", "meta.tag"])("%s is found when only the last of many records has it", async (name) => {
    const row = { label: "a", prediction: "a", filler: "x".repeat(4000) };
    const text = lines(row).repeat(300) + lines({ ...row, tag: "late", meta: { tag: "late" } });
    const { slices } = await read(text, { slice: [name] });
    expect(slices[name].slice(-2)).toEqual(["", "late"]);
  });

  test.each([
    ["out.txt", /stops at `out`, whose keys are `text`/],
    ["list.3", /stops at `list`, which is a list of 1 item/],
    ["list.length", /stops at `list`/],
    ["out.constructor", /stops at `out`/],
  ])("%s finds nothing, and the error says where it stops", async (name, message) => {
    const text = lines({ label: "a", out: { text: "a" }, list: ["a"] }).repeat(2);
    expect(await refusal(read(text, { predictionColumn: name }))).toMatch(message);
  });
});

test.each([
  ["JSON Lines", (rows) => lines(...rows)],
  ["an array", (rows) => JSON.stringify(rows)],
])("in %s, a row of megabytes loses none of the rows after it", async (_, write) => {
  const rows = Array.from({ length: 1501 }, (_, row) => ({ label: row % 2, prediction: row % 3, filler: "" }));
  rows[500].filler = "x".repeat(5 * 2 ** 20);
  const { predicted } = await read(write(rows));
  expect(predicted).toEqual(rows.map(({ prediction }) => String(prediction)));
});

describe("records", () => {
  const rows = [
    { label: "a", prediction: "a" },
    { label: "b", prediction: "a" },
  ];
  const log = (results) => JSON.stringify({ note: 'a "}" ]', runs: [{}], results: { version: 3, results } }, null, 1);

  test("names the list of rows", async () => {
    expect((await read(log(rows), { records: "results.results" })).truth).toEqual(["a", "b"]);
  });

  test("keeps the lines of the document", async () => {
    const reading = read(log([rows[0], { label: "b", prediction: null }]), { records: "results.results" });
    expect(await refusal(reading)).toMatch(/line 13, column `prediction`/);
  });

  test("leaves a truth file of another layout alone", async () => {
    const truth = lines({ label: "x" }, { label: "a" });
    expect((await read(log(rows), { records: "results.results", truth })).truth).toEqual(["x", "a"]);
  });

  test.each([
    [log(rows), "results.rows", /no list at that path. `results` has the keys `version` and `results`/],
    [log(rows).slice(0, -30), "results.results", /not valid JSON. Is the file cut short/],
    [log(rows).repeat(2), "results.results", /needs one JSON document/],
    [log([]), "results.results", /no rows/],
  ])("refuses case %#", async (text, records, message) => {
    expect(await refusal(read(text, { records }))).toMatch(message);
  });

  test("is offered for a document that holds rows", async () => {
    expect(await refusal(read(log(rows)))).toMatch(/`records`.*`results.results`/);
  });
});

describe("Parquet ids", () => {
  const open = (name) => readPredictions(fixture(`exact/${name}`));

  test.each([
    ["duckdb-decimals", ["9007199254740992", "9007199254740993", "-7"]],
    ["polars-uint128", [2n ** 127n + 1n, 1n, 2n ** 128n - 7n].map(String)],
    ["polars-int128", ["1267650600228229401496703205376", "1267650600228229401496703205377", "-7"]],
  ])("are exact in %s", async (name, ids) => {
    expect(plain(await open(`${name}.parquet`)).ids).toEqual(ids);
  });

  test("are refused by name where their sign is unknown", async () => {
    expect(await refusal(open("both-128.parquet"))).toMatch(/column `id`.*UInt128/);
  });

  test.each(["duckdb-decimals", "duckdb-zoned", "pandas-times", "polars-times", "polars-int128"])(
    "match those in the CSV of %s",
    async (name) => {
      const [parquet, csv] = await Promise.all([open(`${name}.parquet`), open(`${name}.csv`)]);
      expect(reconcileIds(parquet.ids!, csv.ids!)).toEqual([parquet.ids, parquet.ids]);
    },
  );

  test("times that already match keep their spelling", async () => {
    const side = (...days) =>
      readPredictions(fileOf(`id,label,prediction\n${days.map((day) => `2024-03-0${day} 09:30:00,1,1\n`).join("")}`));
    const [base, head] = await Promise.all([side(1, 2, 3), side(3, 1)]);
    expect(reconcileIds(base.ids!, head.ids!)[0]).toBe(base.ids);
  });
});

describe("the error names the true cause for", () => {
  test.each([
    ["log.eval", "PK\x03\x04\x14\0", /--log-format json/],
    ["p.arff", "% Weka\n@RELATION r\n@attribute a {x,y}\n@data\nx\n", /ARFF file/],
    ["p.csv", "id,label,prediction\n1,a,a\n\ufeffid,label,prediction\n2,a,a\n", /line 3: the header is repeated/],
  ])("%s", async (name, text, message) => {
    expect(await refusal(read(text, { name }))).toMatch(message);
  });
});

test("a header over 1 MiB is read", async () => {
  const names = Array.from({ length: 2000 }, (_, column) => `${"f".repeat(600)}${column}`);
  const zeros = "0,".repeat(2000);
  const found = await read(`${names},label,prediction\n${zeros}a,a\n${zeros}b,a\n`);
  expect(found.truth).toEqual(["a", "b"]);
});

test("long questions that are the ids stay apart", async () => {
  const rows = ["a", "b"].map((end) => ({ id: `${"Why? ".repeat(2000)}${end}`, label: "a", prediction: "a" }));
  const { ids } = await read(lines(...rows));
  expect(ids[0]).toMatch(/^(Why\? ){40}… \w{32}$/);
  expect(ids[1]).not.toBe(ids[0]);
});
