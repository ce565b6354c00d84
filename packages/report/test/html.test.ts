import { expect, test } from "vitest";
import { renderHtml, renderMarkdown } from "../src/index.js";
import { all, pageOf, rowsOf } from "./parsers.js";
import { failing, learningCurve, one, passing } from "./results.js";

const render = async (evaluation) => pageOf(await renderHtml(one(evaluation)));
const titlesOf = (page) => all(page, "figure > svg").map((svg) => svg.getAttribute("aria-label"));
const withChart = (chart) => passing({ findings: [{ code: "any", severity: "info", message: "See.", chart }] });

test("scores give the curves, and a slider that starts at the threshold in use", async () => {
  const page = await render(failing());
  expect(titlesOf(page)).toEqual(["Precision–recall", "ROC", "F1 by threshold"]);
  expect(page.querySelector(".slider output").textContent).toBe("0.4");
  expect(rowsOf(page.querySelector(".slider table")).slice(1)).toEqual([
    ["Base, as gated", "0.928", "0.928", "0.928"],
    ["PR, as gated", "0.928", "0.928", "0.928"],
    ["Base, at this threshold", "0.700", "0.936", "0.801"],
    ["PR, at this threshold", "0.700", "0.840", "0.764"],
  ]);
});

test("the heat map gives each change in figures as well as in colour", async () => {
  const cells = all(await render(failing()), "td.heat").map((cell) => [
    cell.textContent,
    cell.classList.contains("worse"),
  ]);
  expect(cells).toEqual([
    ["55 (+25)", true],
    ["265 (−25)", true],
  ]);
});

test("any finding's chart is drawn, with its ranges named and its lines told apart by dashes", async () => {
  const figure = (await render(withChart(learningCurve))).querySelector("figure");
  expect(figure.textContent).toMatch(/Training.*Validation.*overfits/s);
  const dashes = all(figure, '[aria-label="line"]').map((line) => line.getAttribute("stroke-dasharray"));
  expect(new Set(dashes).size).toBe(2);
});

test("ticks in the hundreds are written out", async () => {
  const ticks = all(await render(withChart(learningCurve)), '[aria-label="x-axis tick label"] text');
  expect(ticks.map((tick) => tick.textContent)).toContain("200");
});

test("points that have no place on an axis are left out", async () => {
  const series = [
    {
      name: "s",
      points: [
        [0, 1],
        [1, null],
        [10, 2],
        [100, 3],
      ],
    },
  ];
  const html = await renderHtml(one(withChart({ ...learningCurve, x: { label: "C", scale: "log" }, series })));
  expect(html).not.toMatch(/NaN|Infinity/);
  expect(pageOf(html).querySelector('[aria-label="line"] path').getAttribute("d")).toMatch(/^M[^L]+L[^L]+$/);
});

test("regression gets a dot for each residual of each side, on the same axes", async () => {
  const page = await render(
    passing({
      task: "regression",
      residuals: {
        base: [
          [1, 0.5],
          [2, -1],
        ],
        head: [[1, 0.2]],
      },
    }),
  );
  expect(titlesOf(page)).toEqual(["Base", "PR"]);
  const [base, head] = all(page, '[aria-label="y-axis tick label"]').map((axis) => axis.textContent);
  expect(head).toBe(base);
  expect(all(page, '[aria-label="dot"]').map((dots) => dots.children.length)).toEqual([2, 1]);
});

test("a long series is thinned", async () => {
  const points = Array.from({ length: 200_000 }, (_, x) => [x, Math.sin(x)]);
  const html = await renderHtml(one(withChart({ ...learningCurve, series: [{ name: "s", points }] })));
  expect(html.length).toBeLessThan(50_000);
});

test("the same result gives the same bytes", async () => {
  const result = one({ ...failing(), findings: withChart(learningCurve).findings });
  expect(await renderHtml(result)).toBe(await renderHtml(result));
});

const spiky = Array.from({ length: 50_000 }, (_, x) => [x, x === 12_345 ? 900 : 1]);

test("a thinned chart keeps its spike and says that it was thinned, on the page and in the comment", async () => {
  const evaluation = withChart({ ...learningCurve, series: [{ name: "Loss", points: spiky }] });
  const figure = (await render(evaluation)).querySelector("figure");
  expect(figure.querySelector('[aria-label="y-axis tick label"]').textContent).toContain("800");
  expect(figure.textContent).toContain("Thinned from 50,000 points");
  expect(renderMarkdown(one(evaluation))).toMatch(/line \[[1, ]+900, .*thinned to 41 points/s);
});

test("a range of one place is marked with a rule and its label", async () => {
  const page = await render(withChart({ ...learningCurve, ranges: [{ from: 200, to: 200, label: "best" }] }));
  expect(all(page, '[aria-label="rule"] line')).toHaveLength(1);
  expect(page.querySelector("figure").textContent).toContain("best");
});

test("a side has one colour in every chart, which no other series has", async () => {
  const names = ["PR recall", "Base precision", "Base recall", "Training"];
  const series = names.map((name) => ({ ...learningCurve.series[0], name }));
  const page = await render(failing({ findings: withChart({ ...learningCurve, series }).findings }));
  const keys = all(page, "figcaption span").map(
    (key) => `${key.textContent.trim().split(" ")[0]} ${key.querySelector("path").getAttribute("stroke")}`,
  );
  expect([...new Set(keys)].sort()).toEqual([
    "Base var(--series-0)",
    "Chance var(--muted)",
    "PR var(--series-1)",
    "Training var(--series-2)",
  ]);
});

test("with predictions from the file, the slider opens at the stop that gives the same figures", async () => {
  const stop = (threshold, f1) => ({ threshold, precision: f1, recall: f1, f1, falsePositiveRate: 0 });
  const stops = { base: null, head: [stop(0.001, 0.5), stop(0.0123456, 0.928), stop(0.5, 0.1)] };
  const page = await render(
    failing({ assumed: { threshold: null }, curves: { ...failing().curves, grid: { base: null, head: [] }, stops } }),
  );
  expect(page.querySelector(".slider output").textContent).toBe("0.0123456");
});
