import { describe, expect, test } from "vitest";
import { readPredictions } from "../src/index.js";
import { fileOf, read, refusal } from "./files.js";

const rows = { truth: ["1", "0"], predicted: ["1", "1"], scores: { null: [0.9, 0.25] } };

describe("delimited text", () => {
  test.each([
    ["Excel's BOM, CRLF and trailing separators", "\ufefflabel,prediction,score,\r\n1,1,0.9,\r\n0,1,0.25,\r\n"],
    ["a declared separator", "sep=;\r\nlabel;prediction;score\r\n1;1;0,9\r\n0;1;0,25\r\n"],
    [
      "titles and empty rows",
      "Results; final, v2,,\nmodel,forest,\n,,\nlabel,prediction,score\n1,1,0.9\n\n,,\n0,1,0.25\n,,\n",
    ],
    ["comments", "# label and prediction of run 7\nlabel,prediction,score\n1,1,0.9\n0,1,0.25"],
    ["separators after the data only", "label,prediction,score\n1,1,0.9,,\n0,1,0.25,\n"],
    ["carriage returns alone", "label,prediction,score\r1,1,0.9\r0,1,0.25\r"],
    ["pipes", "label|prediction|score\n1|1|0.9\n0|1|0.25\n"],
    ["tabs and decimal commas", "label\tprediction\tscore\n1,0\t1,0\t0,9\n0,0\t1,0\t0,25\n"],
    ["quoted decimal commas", 'label,prediction,score\n1,1,"0,9"\n0,1,"0,25"\n'],
    ["spaces around cells", ' label , "prediction" , score\n 1 , "1" , 9e-1\n0,1, .25 \n'],
    ["aligned columns", "label  prediction  score\n    1           1   0.90\n    0           1   0.25\n"],
    ["quoted breaks", 'text,label,prediction,score\n"a,\n""b""",1,1,0.9\n"C:\\",0,1,0.25\n'],
    ["stray quotes within a line", 'text\tlabel\tprediction\tscore\n"Hi" he said\t1\t1\t0.9\n5" disk\t0\t1\t0.25\n'],
  ])("%s", async (_, text) => {
    expect(await read(text)).toMatchObject(rows);
  });

  test("titles and rows of separators alone are counted", async () => {
    expect((await read("Run 7\nlabel,prediction\n1,1\n,\n0,0\n")).findings).toEqual(["title-rows", "empty-rows"]);
  });

  test.each([
    ["a short row", "id,label,prediction\na,1,1\nb,0", /line 3: this row has 2 cells, but the header has 3/],
    ["a long row", "label,score\n1,0,9\n0,0,2\n", /line 2: this row has 3 cells/],
    ["an open quote", 'label,prediction\n1,1\n"0,0\n1,1\n', /line 3: a quote opens/],
    ["a quote that swallows rows", 'text,label,prediction\n"a,1,1\n"b,0,0\n', /line 2: a quote opens/],
    ["a line after breaks and blanks", 'text,label,prediction\n"a\nb",1,1\n\nc,0,\n', /line 5, column `prediction`/],
    ["a second header", "label,prediction\ncat,cat\nlabel,prediction\ndog,cat\n", /line 3.*header/],
    ["mixed decimal marks", "label;score\n1;0.5\n0;0,25\n", /line 3.*decimal mark/],
    ["only such points, among semicolons", "label;prediction\n1.520;1.234\n760;980\n", /point.*decimals or thousands/],
    ["a comma that may mark thousands", 'label,prediction\n1.5,"1,234"\n2.5,17\n', /line 2.*decimals or thousands/],
    ["a point that may mark thousands", "label;prediction\n1,5;1.234\n2,5;17,5\n", /line 2.*decimals or thousands/],
    ["a row of totals", "id,label,prediction\na,1.5,1\nb,2,3\nTotal,3.5,4\n", /line 4.*total/],
    ["spaces between thousands", "label;prediction\n1 250,5;1 190\n24 000;7\n", /line 2.*`1 250,5`/],
    ["prices", "label,prediction\n$1.50,$2\n$3,$4\n", /line 2.*plain numbers.*`task`/],
    ["no header", "1,1\n0,0\n", /no header line/],
  ])("refuses %s", async (_, text, message) => {
    expect(await refusal(read(text))).toMatch(message);
  });

  test("rows and characters that straddle chunks stay whole, and lines stay right", async () => {
    const count = 60_000;
    const text = `id,text,label,prediction\r\n${Array.from({ length: count }, (_, i) => `é${i},"${"語".repeat(i % 23)}\r\n""",猫,犬\r\n`).join("")}`;
    const result = await read(text);
    expect(result.labels).toEqual(["犬", "猫"]);
    expect(result.ids).toEqual(Array.from({ length: count }, (_, i) => `é${i}`));
    expect(await refusal(read(`${text}x,,猫,`))).toContain(`line ${2 * count + 2},`);
  });

  test("progress counts the rows so far", async () => {
    const seen: number[] = [];
    const file = fileOf(`label,prediction\n${"1,1\n0,1\n".repeat(300_000)}`);
    await readPredictions(file, { onProgress: ({ rows }) => seen.push(rows) });
    expect(seen.length).toBeGreaterThan(1);
    expect(seen.at(-1)).toBe(600_000);
  });
});

describe("one value a line", () => {
  test.each([
    ["numbers", "1\n0\n", ["1", "0"]],
    ["a header over numbers", "Survived\n1\n0\n", ["1", "0"]],
    ["a known header over words", "prediction\ncat\ndog\n", ["cat", "dog"]],
    ["pandas' header over words", "0\ncat\ndog\n", ["cat", "dog"]],
    ["a label that is also a column's name", "gold\nsilver\n", ["gold", "silver"]],
    ["labels with spaces", "sea lion\nred fox\n", ["sea lion", "red fox"]],
    ["a label with a comma", "crane, bird\nfox\n", ["crane, bird", "fox"]],
    ["printed tensors", "tensor(1)\ntensor(0)\n", ["1", "0"]],
    ["a column vector", "[1]\n[0]\n", ["1", "0"]],
  ])("%s", async (_, text, labels) => {
    expect(await read(text, { truth: text })).toMatchObject({ truth: labels, predicted: labels });
  });

  test("decimal commas are one value", async () => {
    expect((await read("score\n0,25\n0,9\n", { truth: "0\n1\n" })).scores).toEqual({ null: [0.25, 0.9] });
  });

  test("pandas' missing value is not an empty row", async () => {
    expect(await refusal(read('prediction\n1\n""\n', { truth: "1\n0\n" }))).toMatch(/line 3.*empty/);
  });

  test.each(["species", '"x"', "class"])("%s over words is a header", async (name) => {
    const result = await read(`${name}\ncat\ndog\ncat`, { truth: `${name}\ncat\ndog\ndog` });
    expect(result).toMatchObject({ labels: ["cat", "dog"], truth: ["cat", "dog", "dog"] });
  });

  test.each([
    ["guess\ncat\ndog\ncat", "animal\ncat\ndog\ndog", true],
    ["cat\ndog\ncat", "cat\ndog\ndog", false],
  ])("in short files %j and %j, a warning of a header is %s", async (text, truth, warns) => {
    expect((await read(text, { truth })).findings.includes("possible-header")).toBe(warns);
  });

  test.each(["", '"x"\n', "mine\n"])("probabilities with decimal commas are one column under %j", async (header) => {
    expect((await read(`${header}0,9\n0,1\n0,6`, { truth: "1\n0\n1" })).scores).toEqual({ null: [0.9, 0.1, 0.6] });
  });

  test("other pairs of whole numbers are one-hot rows, or need a header", async () => {
    expect((await read("0,1\n1,0", { truth: "1\n0" })).scores).toEqual({ 0: [0, 1], 1: [1, 0] });
    expect(await refusal(read("12,5\n3,25", { truth: "12\n3" }))).toMatch(/line 1.*decimal comma/);
    expect((await read('"x"\n12,5\n3,25', { truth: "12\n3" })).predicted).toEqual([12.5, 3.25]);
  });

  test("a first line that may be a header is pointed out", async () => {
    const text = `animal\n${"cat\ndog\n".repeat(10)}`;
    expect((await read(text, { truth: text })).findings).toContain("possible-header");
  });
});

describe("JSON", () => {
  const objects = [
    { label: 1, prediction: "1", score: 0.9, note: '}],"\\' },
    { score: "0.25", prediction: true, label: 0 },
  ];

  test.each([
    ["lines", objects.map((row) => JSON.stringify(row)).join("\r\n\r\n")],
    ["an array", `\ufeff${JSON.stringify(objects)}`],
    ["an indented array", JSON.stringify(objects, null, 2)],
    ["rows under a key", JSON.stringify({ model: "forest", rows: objects })],
    ["a list for each column", '{"model":"forest","label":[1,0],"prediction":[1,1],"score":[0.9,0.25]}'],
  ])("%s", async (_, text) => {
    expect(await read(text, { name: "p.json" })).toMatchObject(rows);
  });

  test("an array of values or vectors is one column", async () => {
    expect((await read("[1, 1]", { truth: "[1,0]" })).predicted).toEqual(["1", "1"]);
    expect((await read("[[0.25,0.75],\n[1,0]]", { truth: "[1,0]" })).scores).toEqual({ 0: [0.25, 1], 1: [0.75, 0] });
  });

  test("a lone row with two lists is not a table of columns", async () => {
    const text = '{"label":1,"raw":[-1,1],"probability":[0.25,0.75]}';
    expect((await read(text, { name: "part-0.json" })).scores).toEqual({ 0: [0.25], 1: [0.75] });
  });

  test("a slice that some rows leave out is empty there", async () => {
    const text = '{"label":1,"prediction":1}\n{"label":0,"prediction":1,"lang":"de"}\n';
    expect((await read(text, { slice: ["lang"] })).slices).toEqual({ lang: ["", "de"] });
  });

  test.each([
    ["Python's NaN", '{"label":1,"score":0.5}\n{"label":0,"score":NaN}\n', /line 2, column `score`: `NaN`/],
    ["a comment", '// run 7\n[{"label":1,"prediction":1}]', /comment/],
    ["a missing key", '{"label":1,"prediction":1}\n{"label":0}\n', /line 2, column `prediction`/],
    ["null on one line", '[{"label":1,"prediction":1},{"label":null,"prediction":1}]', /row 2, column `label`/],
    [
      "a broken line",
      '{"label":1,"prediction":1}\n{"label":0,,}\n{"label":1,"prediction":1}',
      /line 2: this is not valid/,
    ],
    ["a cut array", '[{"label":1,"prediction":1},\n{"label":0,"prediction":1}', /never closed/],
    ["a row that is no object", '{"label":1,"prediction":1}\n7\n', /line 2: this is not an object/],
    ["uneven columns", '{"label":[1,0,1],"prediction":[1,0]}', /3 values.*has 2/],
    [
      "an object as a label",
      '{"label":{"a":1},"prediction":1}\n{"label":{"a":1},"prediction":1}',
      /line 1.*task: multilabel/,
    ],
  ])("refuses %s", async (_, text, message) => {
    expect(await refusal(read(text))).toMatch(message);
  });

  test("a role that first appears late is not passed over", async () => {
    const text = `${'{"label":1,"prediction":1}\n'.repeat(50_000)}{"label":1,"prediction":1,"split":"train"}`;
    expect(await refusal(read(text))).toMatch(/line 50001: `split` first appears here/);
  });
});
