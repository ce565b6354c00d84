import { readFileSync } from "node:fs";
import { isInputError } from "@predgate/core";
import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { quickNumber } from "../src/bytes/decimal.js";
import { emptyRows, splitRows } from "../src/formats/csv-rows.js";
import { readPredictions, readTable } from "../src/index.js";
import { fileOf, fixture, plain } from "./files.js";

const seed = 7;

function splitInPieces(text: string, separator: string, cut: number) {
  const rows: string[][] = [];
  const split = emptyRows(1);
  const whole = Buffer.from(text);
  const take = (bytes: Buffer, last: boolean) => {
    splitRows(bytes, separator.charCodeAt(0), last, split);
    for (let row = 0; row < split.length; row++) {
      const bounds = split.bounds.subarray(split.rows[row], split.rows[row + 1]);
      rows.push(
        Array.from({ length: bounds.length / 2 }, (_, i) => bytes.toString("utf8", bounds[2 * i], bounds[2 * i + 1])),
      );
    }
    return bytes.subarray(split.end);
  };
  const rest = take(Buffer.from(whole.subarray(0, cut % whole.length)), false);
  take(Buffer.concat([rest, whole.subarray(cut % whole.length)]), true);
  return { rows, fault: split.fault };
}

test("CSV splits as papaparse splits it, wherever a chunk ends, with CRLF in a cell read as LF", () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab1,;\t"\n\r é語\\'), maxLength: 6 });
  const table = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { minLength: 1, maxLength: 5 });
  const style = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t"),
    newline: fc.constantFrom("\n", "\r\n"),
    quotes: fc.boolean(),
  });
  const property = fc.property(table, style, fc.nat(), (rows, options, cut) => {
    const text = Papa.unparse(rows, options);
    const expected = Papa.parse<string[]>(text, options).data.map((row) =>
      row.map((value) => value.replace(/ +$/, "").replaceAll("\r\n", "\n")),
    );
    expect(splitInPieces(text, options.delimiter, cut)).toEqual({ rows: expected, fault: undefined });
  });
  fc.assert(property, { seed, numRuns: 2000 });
});

test("the quick number parser gives Number's double, and seldom declines", () => {
  const digits = fc.bigInt(0n, 10n ** 19n).chain((whole) =>
    fc.nat(22).map((point) =>
      String(whole)
        .padStart(point + 1, "0")
        .replace(new RegExp(`(\\d{${point}})$`), ".$1"),
    ),
  );
  const double = fc
    .tuple(fc.nat(), fc.nat(), fc.integer({ min: -4, max: 8 }))
    .map(([a, b, power]) => ((a - 2 ** 30) / (b + 1)) * 10 ** power);
  const printed = double.map((value) => value.toExponential(18).replace(/e([+-])(\d)$/, "e$10$2"));
  const ties = fc.nat().map((n) => `${2n ** 53n + 2n * BigInt(n) + 1n}.0`);
  const texts = fc.sample(fc.oneof(digits, double.map(String), printed, ties), { seed, numRuns: 25_000 });
  const parsed = texts.map((text) => [text, quickNumber(Buffer.from(text), 0, text.length, 46)] as const);
  const answered = parsed.filter(([, value]) => !Number.isNaN(value));
  expect(answered.filter(([text, value]) => value !== Number(text))).toEqual([]);
  expect(answered.length / texts.length).toBeGreaterThan(0.6);
});

test.each(["", "-", ".", "1.2.3", "1e", "1e+0x", "1 2", "0x10", "--1"])("%j is not a quick number", (text) => {
  expect(quickNumber(Buffer.from(text), 0, text.length, 46)).toBeNaN();
});

const SAMPLES = [
  ..."european.csv arrays.csv tabs.tsv.gz lines.jsonl records.json split.json default.parquet"
    .split(" ")
    .map((name) => `pandas/${name}`),
  ..."none groups pages brotli decimals".split(" ").map((name) => `arrow/${name}.parquet`),
  ..."default lz4 array".split(" ").map((name) => `polars/${name}.parquet`),
  ..."matrix.npy strings.npy matrix.txt".split(" ").map((name) => `numpy/${name}`),
  "spark/json/part-00000.json",
  "spark/parquet/part-00000.snappy.parquet",
  "r/table.txt",
];

const readSample = (name: string, bytes: Uint8Array) =>
  readPredictions(fileOf(bytes, name), name.startsWith("numpy") ? { truth: fixture("numpy/truth.npy") } : {});

function allowInputError(error: unknown) {
  if (!isInputError(error)) throw error;
}

test.each(SAMPLES)("damaged %s gives a sound result or an InputError", async (name) => {
  const original = readFileSync(fixture(name));
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('",;\n[]{}\\-.e\0')));
  const edit = fc.tuple(fc.noBias(fc.nat(original.length - 1)), fc.nat(2), fc.array(byte, { maxLength: 2 }));
  const property = fc.asyncProperty(
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    fc.boolean(),
    async (edits, inPlace) => {
      const bytes = [...original];
      for (const [at, removed, added] of edits) bytes.splice(at, inPlace ? added.length : removed, ...added);
      await readTable(fileOf(Uint8Array.from(bytes))).catch(allowInputError);
      const result = await readSample(name, Uint8Array.from(bytes)).catch(allowInputError);
      if (!result) return;
      const { truth, predicted, scores = {} } = plain(result);
      for (const column of [truth, predicted ?? truth, ...Object.values(scores)]) {
        expect(column).toHaveLength(result.length);
        expect(column.filter((value) => value === undefined || Number.isNaN(value))).toEqual([]);
      }
    },
  );
  await fc.assert(property, { seed, numRuns: 25 });
});

test.each(SAMPLES.filter((name) => /\.(?:gz|parquet|npy)$|pandas.*json$/.test(name)))(
  "cut %s is always refused",
  async (name) => {
    const original = readFileSync(fixture(name));
    const property = fc.asyncProperty(fc.noBias(fc.nat(original.length - 1)), async (length) => {
      await expect(readSample(name, original.subarray(0, length))).rejects.toSatisfy(isInputError);
    });
    await fc.assert(property, { seed, numRuns: 25 });
  },
);
