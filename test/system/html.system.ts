import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { renderHtml } from "@predgate/report";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { answer, answers, failing, forged, one } from "../../packages/report/test/results.js";

const folder = mkdtempSync(join(tmpdir(), "predgate-page-"));
const example = (name) => ["base", "pr"].map((side) => resolve("examples", name, `${side}.csv`));
const cancer = [...example("breast-cancer"), "--positive", "malignant"];
let browser: Browser;

beforeAll(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

function compare(args) {
  const output = join(folder, "report.html");
  rmSync(output, { force: true });
  const command = ["packages/cli/dist/predgate.js", "compare", ...args, "--format", "html", "--output", output];
  const { status, stderr } = spawnSync(process.execPath, command, { encoding: "utf8" });
  expect(status, stderr).toBe(1);
  return output;
}

async function open(path, options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  const events = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", (error) => events.push(error.message));
  const url = pathToFileURL(path).href;
  await page.goto(url);
  return { page, strays: () => events.filter((event) => event !== url) };
}

test("the page draws its charts, loads nothing and logs nothing", async () => {
  const { page, strays } = await open(compare(cancer));
  expect(await page.locator("h1").innerText()).toMatch(/Recall dropped/);
  for (const name of ["Precision–recall", "ROC"]) {
    const box = await page.getByRole("img", { name, exact: true }).locator('[aria-label="line"]').first().boundingBox();
    expect(box.width).toBeGreaterThan(200);
  }
  expect(strays()).toEqual([]);
});

function writeSides(files, extension = "csv") {
  return Object.entries(files).map(([side, content]) => {
    const path = join(folder, `${side}.${extension}`);
    writeFileSync(path, content);
    return path;
  });
}

async function draw(result) {
  const path = join(folder, "drawn.html");
  writeFileSync(path, await renderHtml(result));
  return path;
}

const sliderRows = async (page) =>
  (await page.locator(".slider tbody tr").allInnerTexts()).map((row) => row.split("\t"));

test("the slider opens at the threshold in use, and moves all but the rows as gated", async () => {
  const csv = (scores) => `id,label,score\n${scores.map((score, id) => `${id},${id < 2 ? 1 : 0},${score}\n`).join("")}`;
  const paths = writeSides({ base: csv([0.9, 0.6, 0.35, 0.1]), head: csv([0.9, 0.3, 0.2, 0.1]) });
  const { page } = await open(compare([...paths, "--threshold", "0.4567"]));
  const threshold = () => page.locator(".slider output").innerText();
  const rule = async () => (await page.locator(".cursor").boundingBox()).x;
  const asGated = [
    ["Base, as gated", "1.000", "1.000", "1.000"],
    ["PR, as gated", "1.000", "0.500", "0.667"],
  ];
  expect(await threshold()).toBe("0.4567");
  expect(await sliderRows(page)).toEqual([
    ...asGated,
    ["Base, at this threshold", "1.000", "1.000", "1.000"],
    ["PR, at this threshold", "1.000", "0.500", "0.667"],
  ]);
  const before = await rule();
  while (Number(await threshold()) > 0.3) await page.getByRole("slider").press("ArrowLeft");
  expect(await sliderRows(page)).toEqual([
    ...asGated,
    ["Base, at this threshold", "0.667", "1.000", "0.800"],
    ["PR, at this threshold", "1.000", "1.000", "1.000"],
  ]);
  expect(await rule()).toBeLessThan(before - 50);
});

test("the slider stops at the suggested threshold, and stays in step after Back", async () => {
  const { page } = await open(compare(cancer));
  const advice = /Threshold ([\d.]+) restores recall ([\d.]+) at precision ([\d.]+)/;
  const [, suggested, recall, precision] = (await page.locator("main").innerText()).match(advice);
  await page.getByRole("button", { name: "Suggested" }).click();
  expect(await page.locator(".slider output").innerText()).toBe(suggested);
  expect((await sliderRows(page)).at(-1).slice(1, 3)).toEqual([precision, recall]);

  await page.goto("about:blank");
  await page.goBack();
  const state = async () => [await page.locator(".slider output").innerText(), await sliderRows(page)];
  const restored = await state();
  await page.getByRole("slider").dispatchEvent("input");
  expect(await state()).toEqual(restored);
});

const changedRows = Array.from({ length: 5000 }, (_, row) =>
  answer(`q${row}`, {
    text: `Where is order ${row}?`,
    loss: row - 2500,
    classes: [["billing"], ["billing", "refund"]][row % 2],
    slices: { country: row % 5 === 0 ? "BR" : "DE" },
  }),
);

test("5,000 changed rows are filtered by class, slice and text, and sorted", async () => {
  const { page, strays } = await open(await draw(one(answers({ changedRows }))));
  const ids = () => page.locator(".explorer tbody tr td:first-child").allTextContents();
  await page.getByLabel("Class").selectOption({ label: "refund (2,500)" });
  await page.getByLabel("country").selectOption({ label: "BR (1,000)" });
  expect(await page.locator(".explorer output").innerText()).toBe("500 of 5,000");
  expect(await ids()).toHaveLength(200);
  await page.getByText("Show all 500").click();
  expect(await ids()).toHaveLength(500);
  await page.getByLabel("Search").fill("ORDER q49");
  expect(await ids()).toEqual(["q495", ...Array.from({ length: 10 }, (_, tens) => `q49${tens}5`)]);
  await page.getByLabel("Search").fill("95?");
  await page.getByRole("button", { name: "Loss change" }).click();
  expect((await ids()).slice(0, 2)).toEqual(["q95", "q195"]);
  await page.getByRole("button", { name: "Loss change" }).click();
  expect((await ids()).slice(0, 2)).toEqual(["q4995", "q4895"]);
  expect(strays()).toEqual([]);
});

test("sorting goes back to the top, and keeps every row on show", async () => {
  const { page } = await open(await draw(one(answers({ changedRows: changedRows.slice(0, 300) }))));
  const box = page.locator(".explorer .scroll");
  await page.getByText("Show all 300").click();
  await box.evaluate((node) => node.scrollBy(0, 2000));
  expect(await box.evaluate((node) => node.scrollTop)).toBeGreaterThan(1000);
  await page.getByRole("button", { name: "Loss change" }).click();
  expect([await box.evaluate((node) => node.scrollTop), await box.locator("tbody tr").count()]).toEqual([0, 300]);
});

test("a filter goes by the class that changed, names a blank slice, and says how much of it is left out", async () => {
  const lines = (keeps) =>
    Array.from({ length: 6000 }, (_, id) => {
      const own = id % 3 === 0 ? "rare" : "usual";
      const prediction = keeps ? ["always", own] : ["always"];
      return JSON.stringify({ id, label: ["always", own], prediction, area: id < 100 ? "" : "north" });
    }).join("\n");
  const paths = writeSides({ base: lines(true), head: lines(false) }, "jsonl");
  const { page } = await open(compare([...paths, "--task", "multilabel", "--slice", "area"]));
  const count = () => page.locator(".explorer output").innerText();
  expect(await count()).toBe("5,000 of 6,000");
  expect(await page.getByLabel("Class").locator("option").allInnerTexts()).toEqual([
    "All",
    "rare (1,667 of 2,000)",
    "usual (3,333 of 4,000)",
  ]);
  await page.getByLabel("Class").selectOption({ index: 1 });
  expect(await count()).toBe("1,667 of 2,000");
  await page.getByLabel("area").selectOption({ label: "(blank) (100)" });
  expect(await count()).toBe("34 of 5,000 listed");
});

test("a regression sorts by its error, and its chart names the outlier", async () => {
  const csv = (miss) =>
    `id,target,prediction\n${[1, 2, 3, 4].map((id) => `h${id},${id}.5,${id + miss(id)}\n`).join("")}`;
  const paths = writeSides({ base: csv(() => 0.25), head: csv((id) => (id === 2 ? 30.1 : id / 100)) });
  const { page } = await open(compare([...paths, "--task", "regression"]));
  for (const _ of ["ascending", "descending"]) await page.getByRole("button", { name: "PR error" }).click();
  expect(await page.locator(".explorer td:first-child").allInnerTexts()).toEqual(["h2", "h1", "h3", "h4"]);
  expect(await page.getByRole("img", { name: "PR" }).locator(".point-label").first().textContent()).toBe("h2");
});

test("long text is whole, and opens at what differs", async () => {
  const text = (word) => `${"The same words. ".repeat(400)}${word} ${"And more. ".repeat(400)}`;
  const { page } = await open(
    await draw(one(answers({ changedRows: [answer("a", { base: text("Paris"), head: text("Lyon") })] }))),
  );
  const cell = page.locator(".long:has(mark)").last();
  expect(await cell.textContent()).toBe(text("Lyon"));
  const [outer, inner] = [await cell.boundingBox(), await cell.locator("mark").boundingBox()];
  expect(inner.y > outer.y && inner.y < outer.y + outer.height).toBe(true);
});

test("every threshold of the slider, applied as displayed, gives the figures beside it", async () => {
  const { page } = await open(compare(cancer));
  const [, ...lines] = readFileSync(cancer[1], "utf8").trim().split("\n");
  const rows = lines.map((line) => line.split(",")).map(([, label, , score]) => [label === "malignant", Number(score)]);
  const stops = JSON.parse(await page.locator(".slider").getAttribute("data-stops"));
  expect(stops.length).toBeGreaterThan(150);
  for (const { text, cells } of stops) {
    const flagged = rows.filter(([, score]) => score >= Number(text));
    const hits = flagged.filter(([isPositive]) => isPositive).length;
    const [precision, recall] = cells.slice(-3).map(Number);
    expect([text, precision, recall]).toEqual([
      text,
      expect.closeTo(hits / flagged.length, 3),
      expect.closeTo(hits / 212, 3),
    ]);
  }
});

test("Copy works on a page opened from a file, where the clipboard is not granted", async () => {
  const { page } = await open(await draw(one(failing())));
  await page.getByText("How to accept it").click();
  const box = page.locator(".copyable", { hasText: "digest" });
  await box.getByRole("button", { name: "Copy" }).click();
  await box.getByRole("button", { name: "Copied" }).waitFor({ timeout: 5000 });
  await page.getByLabel("Search").press("ControlOrMeta+V");
  expect(await page.getByLabel("Search").inputValue()).toContain(failing().acceptance.digest);
});

test.each([360, 390])(
  "at %i px the gates, and what was expected beside what came, need no scrolling",
  async (width) => {
    const entities = ["base", "pr"].map((side) => resolve("examples/entities", `${side}.conll`));
    const isWithin = async (cell) => {
      const { x, width: own } = await cell.boundingBox();
      return x >= 0 && x + own <= width - 15;
    };
    const scores = (await open(compare(cancer), { viewport: { width, height: 740 } })).page;
    expect(await isWithin(scores.locator("td .badge").first())).toBe(true);
    const { page } = await open(compare([...entities, "--task", "spans"]), { viewport: { width, height: 740 } });
    const cells = await page.locator(".explorer tbody tr").first().locator("td").all();
    expect(await Promise.all(cells.map(isWithin))).toEqual(cells.map(() => true));
    expect(await cells[2].evaluate((cell) => getComputedStyle(cell, "::before").content)).toBe('"Expected"');
  },
);

test("the accept entry is copied with a button", async () => {
  const { page } = await open(await draw(one(failing())), { permissions: ["clipboard-read", "clipboard-write"] });
  await page.getByText("How to accept it").click();
  await page.getByRole("button", { name: "Copy" }).click();
  await page.getByRole("button", { name: "Copied" }).waitFor();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(parse(copied).accept[0]).toMatchObject(failing().acceptance);
});

test("without scripts the page has its rows and figures, and no control that would do nothing", async () => {
  const { page } = await open(await draw(one(failing())), { javaScriptEnabled: false });
  expect(await page.locator(".explorer").innerText()).toContain("p-031");
  expect(await sliderRows(page)).toHaveLength(4);
  expect(await page.locator(":is(input, select, button):visible").count()).toBe(0);
});

test("the matrix keeps its row labels when a phone scrolls it", async () => {
  const { page } = await open(compare(example("digits")), { viewport: { width: 360, height: 740 } });
  const matrix = page.locator(".scroll:has(.heat)");
  const labelEdge = async () => (await matrix.locator("td").first().boundingBox()).x;
  const before = await labelEdge();
  await matrix.evaluate((box) => box.scrollBy(1000, 0));
  expect(await matrix.evaluate((box) => box.scrollLeft)).toBeGreaterThan(50);
  expect(await labelEdge()).toBe(before);
});

test.each([
  ["scores", cancer],
  ["ten classes", example("digits")],
])("a page with %s is no wider than a phone", async (_, args) => {
  const { page } = await open(compare(args), { viewport: { width: 360, height: 740 } });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test.each([
  ["light", true],
  ["dark", false],
])("the %s scheme has text that stands out from its background", async (colorScheme, bright) => {
  const { page } = await open(compare(cancer), { colorScheme });
  const brightness = async (selector, property) => {
    const colour = await page
      .locator(selector)
      .first()
      .evaluate((node, name) => getComputedStyle(node)[name], property);
    return colour.match(/\d+/g).reduce((sum, channel) => sum + channel / 3, 0);
  };
  const background = await brightness("body", "backgroundColor");
  expect(background > 128).toBe(bright);
  for (const [selector, property] of [
    ["h1", "color"],
    ["td.worse", "color"],
    [".plot text", "fill"],
  ]) {
    expect(Math.abs((await brightness(selector, property)) - background)).toBeGreaterThan(120);
  }
});

test("markup in a result is shown as text", async () => {
  const markup = '"></title></script><img src=x onerror=console.log(1)>';
  const { page, strays } = await open(await draw(forged(markup)[1]));
  expect(await page.locator("main").innerText()).toContain(markup);
  expect(strays()).toEqual([]);
});

test("a million rows give a page under 2 MB", async () => {
  const paths = [0.3, 0.2].map((gap) => {
    const rows = Array.from({ length: 1e6 }, (_, id) => {
      const spread = ((id * 0.6180339887) % 1) * (1 - gap);
      return `${id},${id % 2},${(spread + (id % 2) * gap).toFixed(6)}\n`;
    });
    const path = join(folder, `million-${gap}.csv`);
    writeFileSync(path, `id,label,score\n${rows.join("")}`);
    return path;
  });
  const path = compare(paths);
  expect(statSync(path).size).toBeLessThan(2e6);
  const { page } = await open(path);
  expect(await page.locator("main").innerText()).toContain("1,000,000 rows");
});
