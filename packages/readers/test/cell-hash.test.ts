import { expect, test } from "vitest";
import { hashCell, hashValue } from "../src/columns/cell-hash.js";

test.each([
  "",
  "12",
  "007",
  "1.5e-7",
  "123e-4",
  "2026-03-14",
  "2026-03-14T09:30:00Z",
  "2026-03 ",
  "2026-é",
  "NA",
  "word",
])("the bytes of %j have the hash of its text", (text) => {
  const bytes = Buffer.from(text);
  const cells = { bytes, bounds: Int32Array.of(0, bytes.length), rows: Int32Array.of(0), offset: 0 };
  expect(hashCell(cells, 0)).toBe(hashValue(text));
});
