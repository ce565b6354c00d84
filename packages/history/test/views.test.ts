import { expect, test } from "vitest";
import { renderBadges, renderHistoryHtml, renderHistoryMarkdown, renderHistoryText } from "../src/index.js";
import { history, model, repository } from "./repositories.js";

const SUBJECT = '<img src=x onerror="alert(1)"> @someone | [a](b) `x` ##[error] \x1b[31m (#7)';

async function twoModels() {
  const config = 'evaluations:\n  "up/<b>": { predictions: p.csv }\n  "Up <b>": { predictions: q.csv }\n';
  const repo = repository(
    { "predgate.yml": config, "p.csv": model(20), "q.csv": model(5) },
    { files: { "p.csv": model(10), "q.csv": model(30) }, subject: SUBJECT, tag: "<b>v1" },
  );
  repo.git("remote", "add", "origin", "https://someone:hunter2@github.example/acme/model.git");
  return history(repo);
}

test("subjects, names and tags stay text in every format, and a point links to its pull request", async () => {
  const traced = await twoModels();
  const [html, markdown] = [await renderHistoryHtml(traced), renderHistoryMarkdown(traced)];
  const text = renderHistoryText(traced);
  expect(html).not.toMatch(/<img|<b>v1|up\/<b>/);
  expect(html).toContain('<a class="step" href="https://github.example/acme/model/pull/7">');
  expect(markdown.replace(/`[^`]*`/g, "")).not.toMatch(/(?<!\\)<img|@someone|(?<!\\)\]\(b\)/);
  expect(markdown).toContain("(<https://github.example/acme/model/pull/7>)");
  for (const output of [html, markdown, text]) expect(output).not.toMatch(/hunter2|[^\P{Cc}\n]/u);
  expect(markdown + text).not.toContain("##[");
  expect(text.split("\n")[0]).toBe("Of 2 models, 1 improved and 1 got worse");
  expect(renderHistoryMarkdown(traced, { maxLength: 1000 }).length).toBeLessThan(1000);
});

test("each evaluation has a badge of its own, under a name that is safe for a file", async () => {
  const badges = await renderBadges(await twoModels());
  expect(Object.keys(badges)).toEqual(["up-b-.svg", "Up-b--2.svg"]);
  expect(badges["up-b-.svg"]).toContain("0.947 (+0.058)");
  expect(badges["Up-b--2.svg"]).not.toContain("<b>");
});

test("a chained change that is smaller than every step's margin of error is not called a rise or a fall", async () => {
  const retrained = (from, count) => ({
    "p.csv": model(0).replace(/^r(\d+),1,1$/gm, (line, row) =>
      row >= from && row < from + 2 * count ? `r${row},1,0` : line,
    ),
  });
  const headline = async (...commits) => {
    const traced = await history(repository(...commits), { overrides: { predictions: "p.csv" } });
    return renderHistoryText(traced).split("\n")[0];
  };
  expect(await headline(retrained(0, 20), retrained(50, 22), retrained(100, 21))).toMatch(/within noise/);
  expect(await headline(retrained(0, 20), retrained(50, 22), retrained(100, 45))).toMatch(/got worse/);
});
