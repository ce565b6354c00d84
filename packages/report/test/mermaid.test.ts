import { emptyEvaluation } from "@predgate/core/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { renderMarkdown } from "../src/index.js";
import { fenced, loadMermaid } from "./parsers.js";
import { failing, forged, learningCurve, one } from "./results.js";

const mermaid = loadMermaid();
const commentWith = (chart) =>
  renderMarkdown(
    one({
      ...emptyEvaluation("x", "diagnosis"),
      findings: [{ code: "any", severity: "info", message: "See.", chart }],
    }),
  );
const linesOf = (source) => source.match(/(?<=line )\[.*\]/g).map((line) => JSON.parse(line));
const lineChart = (points, x = {}) => ({
  title: "T",
  x: { label: "x", ...x },
  y: { label: "y" },
  series: [{ name: "s", points }],
});

test("Mermaid refuses a broken chart, so the tests below can fail", async () => {
  await expect(mermaid.parse('xychart-beta\n  x-axis "a"b" 0 --> 1\n  line [1, 2]')).rejects.toThrow(/error on line/);
});

test("both precision–recall curves are drawn with a few dozen points, and named in text", async () => {
  const markdown = renderMarkdown(one(failing()));
  const [source] = fenced(markdown, "mermaid");
  expect(await mermaid.parse(source)).toMatchObject({ diagramType: "xychart" });
  expect(linesOf(source).map((line) => line.length)).toEqual([41, 41]);
  expect(markdown).toContain("🟦 Base · 🟧 PR");
});

test("unevenly spaced points land at their true place on the axis", () => {
  const [source] = fenced(
    commentWith(
      lineChart([
        [0, 0],
        [10, 1],
        [40, 4],
      ]),
    ),
    "mermaid",
  );
  expect(source).toContain('x-axis "x" 0 --> 40');
  expect(linesOf(source)[0]).toEqual(Array.from({ length: 41 }, (_, x) => x / 10));
});

test("a short sweep on a log axis keeps its own settings", () => {
  const [source] = fenced(
    commentWith(
      lineChart(
        [
          [0.01, 3],
          [1, 1],
          [100, 2],
        ],
        { scale: "log" },
      ),
    ),
    "mermaid",
  );
  expect(source).toContain('["0.01", "1", "100"]');
  expect(linesOf(source)).toEqual([[3, 1, 2]]);
});

test("a chart's ranges are given in text", () => {
  expect(commentWith(learningCurve)).toContain("overfits: 100 to 200");
});

test("no line is drawn beyond its data", () => {
  const chart = lineChart([
    [0, 1],
    [10, 2],
  ]);
  chart.series.push({
    name: "shorter",
    points: [
      [2, 1],
      [6, 2],
    ],
  });
  expect(fenced(commentWith(chart), "mermaid")[0]).toContain("2 --> 6");
});

test("Mermaid parses the chart whatever its numbers are", async () => {
  const number = fc.oneof(fc.double(), fc.integer({ min: -5, max: 5 }), fc.constantFrom(1e-9, 1e19, null));
  let drawn = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(number, number)), fc.constantFrom("linear", "log"), async (points, scale) => {
      for (const source of fenced(commentWith(lineChart(points, { scale })), "mermaid")) {
        await mermaid.parse(source);
        drawn++;
      }
    }),
    { seed: 2, numRuns: 150 },
  );
  expect(drawn).toBeGreaterThan(30);
});

test.each(['a"b', "%%{init: {}}%%", "x\nline [1]", "```", "<img src=x>", "#35; $$x$$", "猫, 狗]", ""])(
  "Mermaid parses a chart labelled %j",
  async (text) => {
    const sources = fenced(renderMarkdown(forged(text)[0]), "mermaid");
    expect(sources).toHaveLength(2);
    for (const source of sources) {
      await mermaid.parse(source);
      expect(source.split("\n").slice(1).join("\n").replaceAll("-->", "")).not.toMatch(/[<>`#$%]/);
    }
  },
);
