import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { QUARTER } from "../../examples/history/quarter.js";
import { writeRepository } from "../../examples/history/repository.js";
import { predgate } from "../support/cli.js";
import { TestRepository } from "../support/repository.js";

const ADDRESS = "https://github.example/acme/models";
let browser: Browser;

beforeAll(async () => {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({ executablePath });
});

afterAll(() => browser?.close());

async function openHistory(commits, options = {}) {
  const repo = new TestRepository();
  writeRepository(repo.root, commits);
  repo.git("remote", "add", "origin", ADDRESS);
  const { status, stderr } = predgate(repo.root, "history", "--format", "html", "--output", "history.html");
  expect(status, stderr).toBe(0);
  const page = await browser.newPage({ offline: true, ...options });
  onTestFinished(() => page.close());
  const url = pathToFileURL(join(repo.root, "history.html")).href;
  const strays = [];
  page.on("request", (request) => request.url() === url || strays.push(request.url()));
  page.on("console", (message) => strays.push(message.text()));
  page.on("pageerror", (error) => strays.push(error.message));
  await page.goto(url);
  return { page, strays };
}

test("the first screen says which models rose and fell, and one click on a point reaches its pull request", async () => {
  const { page, strays } = await openHistory(QUARTER, { viewport: { width: 1100, height: 700 } });
  const cards = await page
    .locator(".overview .card")
    .evaluateAll((all) =>
      all.map((card) => [
        card.querySelector("h3").textContent,
        card.className,
        card.getBoundingClientRect().bottom < innerHeight,
      ]),
    );
  expect(cards).toEqual([
    ["spam", "card worse", true],
    ["intents", "card better", true],
    ["delivery-time", "card better", true],
  ]);
  const intents = page.locator("#model-1");
  const count = (mark) => intents.locator(`.trend > svg ${mark}`).count();
  expect(await Promise.all([".step", ".whisker", ".test-set", ".tag"].map(count))).toEqual([10, 9, 2, 3]);
  expect(await page.locator("#model-2 .trend > svg .ring").count()).toBe(1);

  await intents.getByText("Rows that no version got right").click();
  await intents.getByRole("searchbox").first().fill("t-520");
  expect(await intents.locator(".explorer").first().locator("tbody tr").count()).toBe(1);
  expect(strays).toEqual([]);

  await page.route(`${ADDRESS}/**`, (route) => route.fulfill({ body: "A pull request" }));
  await intents.locator(".step .costliest").click();
  await page.waitForURL(`${ADDRESS}/pull/128`);
});

test.each(["light", "dark"])(
  "on a phone in %s, nothing overflows and the charts' text keeps its size",
  async (colorScheme) => {
    const { page } = await openHistory(QUARTER, { viewport: { width: 360, height: 740 }, colorScheme });
    const measured = await page.evaluate(() => {
      for (const fold of document.querySelectorAll("details")) fold.open = true;
      const boxes = [...document.querySelectorAll(".tick, .tag-name, .from, .to")].map((text) =>
        text.getBoundingClientRect(),
      );
      return {
        width: document.documentElement.scrollWidth,
        unreadable: boxes.filter(({ left, right, height }) => left < 0 || right > innerWidth || height < 11).length,
        isDark: Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)[0]) < 128,
      };
    });
    expect(measured).toEqual({ width: 360, unreadable: 0, isDark: colorScheme === "dark" });
  },
);

test("a commit's subject stays text", async () => {
  const subject = '</title></svg><img src="x" onerror="console.log(1)">';
  const { page, strays } = await openHistory(QUARTER.slice(0, 11).map((commit) => ({ ...commit, subject })));
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.locator(".step title").first().textContent()).toContain(subject);
  expect(strays).toEqual([]);
});
