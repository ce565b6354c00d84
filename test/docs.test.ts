import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { predgate, ROOT } from "./support/cli.js";
import { runInProcess } from "./support/cli-in-process.js";
import { createRepository, tempFolder } from "./support/repository.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const PAGES = execFileSync("git", ["ls-files", "--cached", "--others", "--exclude-standard", "*.md"], {
  cwd: ROOT,
  encoding: "utf8",
})
  .split("\n")
  .filter((path) => path !== "" && !/^\.changeset|CHANGELOG/.test(path));

function samples(language) {
  return PAGES.flatMap((page) =>
    [...read(page).matchAll(/^```(\w+)\n(.*?)^```/gms)]
      .filter((block) => block[1] === language)
      .map((block, index) => [`${page} ${index + 1}`, block[2]]),
  );
}

const isWorkflow = ([, text]) => /\buses:/.test(text);

test.each(samples("js"))("the code in %s runs, and prints what it says", (_, source) => {
  const folder = tempFolder();
  for (const name of ["node_modules", "examples"]) symlinkSync(join(ROOT, name), join(folder, name));
  writeFileSync(join(folder, "sample.mjs"), source);
  const printed = execFileSync(process.execPath, ["sample.mjs"], {
    cwd: folder,
    encoding: "utf8",
    env: { NO_COLOR: "1" },
  });
  const wordsOf = (text) => text.match(/-?\d+(\.\d+)?|[a-z][\w-]*/gi) ?? [];
  const words = wordsOf(printed);
  for (const claim of wordsOf([...source.matchAll(/console\.log.*\/\/ (.*)/g)].map((match) => match[1]).join(" "))) {
    const digits = claim.split(".")[1]?.length;
    expect(digits ? words.map((word) => Number(word).toFixed(digits)) : words).toContain(claim);
  }
  expect(printed !== "").toBe(source.includes("console.log"));
});

const rows = (header, lineOf, length = 120) =>
  `${header}\n${Array.from({ length }, (_, row) => lineOf(row)).join("\n")}\n`;
const FILES = {
  "eval/spam.csv": rows("id,label,score,language,prompt", (row) => [
    row,
    row % 2 ? "spam" : "ham",
    row % 2 ? 0.9 : 0.1,
    row % 3 ? "en" : "de",
    `message ${row}`,
  ]).replace("score", "prob_spam"),
  "eval/pixels.csv": rows("image,label,before,prediction,pixels", (row) => [row >> 1, row % 2, 1, row % 2, 50 + row]),
  "eval/price.csv": rows("label,prediction", (row) => [row + 0.5, row]),
  "eval/seeds.csv": rows("id,seed,label,prediction", (row) => [row % 40, Math.floor(row / 40), row % 2, row % 2]),
  "eval/learning-curve.csv": "train_size,train_error,validation_error\n100,0,0.4\n200,0.01,0.3\n400,0.02,0.2\n",
  "eval/training.log": rows("epoch,loss,val_loss", (epoch) => [epoch, 1 / (epoch + 1), 1.1 / (epoch + 1)], 20),
};

test.each(samples("yaml").filter((sample) => !isWorkflow(sample)))(
  "the config in %s passes a check",
  async (_, config) => {
    const repository = createRepository(FILES);
    // A config needs only the examples that it names.
    for (const [path] of config.matchAll(/examples\/[\w./-]+/g)) {
      cpSync(join(ROOT, path), join(repository.root, path), { recursive: true });
    }
    const path = config.startsWith("version:") ? ".predgate/accept/sample.yml" : "predgate.yml";
    repository.commit({ [path]: config, "package.json": '{ "type": "module" }' });
    repository.git("tag", "v1.4");
    const flags = config.includes("predictions:") ? [] : ["--predictions", "eval/spam.csv"];
    expect(await runInProcess(repository.root, ["check", ...flags])).toMatchObject({ status: 0, stderr: "" });
  },
);

test.each(samples("yaml").filter(isWorkflow))(
  "the workflow in %s gives the Action only inputs that it has",
  (_, text) => {
    const content = parse(text);
    const steps = Array.isArray(content) ? content : Object.values(content.jobs).flatMap((job) => job.steps ?? job);
    const ours = steps.filter(({ uses }) => uses?.startsWith("OWNER/predgate"));
    expect(ours).not.toEqual([]);
    for (const step of ours) {
      const { inputs } = step.uses.includes("gate.yml")
        ? parse(read(".github/workflows/gate.yml")).on.workflow_call
        : parse(read("action.yml"));
      expect(Object.keys(inputs)).toEqual(expect.arrayContaining(Object.keys(step.with ?? {})));
    }
  },
);

test("the README's comment is what the example gives", () => {
  const { stdout } = predgate(
    join(ROOT, "examples/breast-cancer"),
    "compare",
    "base.csv",
    "pr.csv",
    "--positive",
    "malignant",
    "--format",
    "markdown",
  );
  const quoted = [...read("README.md").matchAll(/^> (.+)/gm)].map((match) => match[1]);
  expect(quoted.length).toBeGreaterThan(5);
  expect(stdout.split("\n")).toEqual(expect.arrayContaining(quoted));
});

test("links lead to files and headings that exist", () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
