import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { renderMarkdown } from "@predgate/report";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { config, csv, hasTick, project, statuses } from "../packages/runner/test/stories.js";
import { runInProcess } from "./support/cli-in-process.js";

function accepting(files) {
  const story = project(files);
  const folder = join(story.repository.root, ".predgate/accept");
  return {
    ...story,
    read: () => readdirSync(folder).map((name) => parse(readFileSync(join(folder, name), "utf8"))),
    async command(reason = "Meant") {
      const outcome = await runInProcess(story.repository.root, ["accept", "--base-ref", "main", "--reason", reason]);
      story.repository.commit();
      return outcome.status;
    },
  };
}

test("`accept` writes a file for each failed evaluation, with the values before and the reason as typed", async () => {
  const settings = `# Ours\n${config()}  "a/../b": { predictions: q.csv }\n`;
  const story = accepting({ "p.csv": csv(15), "q.csv": csv(15), "predgate.yml": settings });
  await story.propose({ "p.csv": csv(10), "q.csv": csv(12) });
  const reason = 'See #12: "smaller", `v2`\nC:\\u0023';
  expect(await story.command(reason)).toBe(0);
  expect(story.read()).toMatchObject([
    { version: 1, evaluation: "a/../b", worst: { recall: 0.6 }, before: { recall: 0.75 }, reason },
    { version: 1, evaluation: "spam", worst: { recall: 0.5 }, before: { recall: 0.75 }, reason },
  ]);
  expect((await story.run()).evaluations.map(({ accepted }) => accepted)).toEqual([reason, reason]);
  expect(story.repository.git("diff", "main", "--", "predgate.yml")).toBe("");
  expect([await story.command(), story.read().length]).toEqual([0, 2]);
  expect(await story.command(" ")).toBe(2);
});

test("after a revert the old file does not count, and `accept` adds one with the same reason beside it", async () => {
  const { propose, command, merge, run, read } = accepting({ "p.csv": csv(15), "predgate.yml": config() });
  await propose({ "p.csv": csv(10) });
  await command();
  await merge();
  await propose({ "p.csv": csv(15) });
  await merge();
  expect((await propose({ "p.csv": csv(10) })).verdict).toBe("fail");
  await command();
  expect([(await run()).verdict, read().length]).toEqual(["pass", 2]);
});

test("the newest accepted value takes the place of the reference that it was accepted against", async () => {
  const settings = config("tolerance: 0.06, reference: ref.csv");
  const { propose, command, merge } = accepting({ "p.csv": csv(18), "ref.csv": csv(18), "predgate.yml": settings });
  const land = async (changes) => {
    await propose(changes);
    await command();
    await merge();
  };
  await land({ "p.csv": csv(10) });
  expect(hasTick(await propose({ "p.csv": csv(9) }))).toBe(true);
  await merge();
  expect(statuses(await propose({ "p.csv": csv(8) }))["recall@reference"]).toBe("fail");

  await land({ "p.csv": csv(18) });
  await land({ "p.csv": csv(14) });
  await land({ "p.csv": csv(13) });
  expect(statuses(await propose({ "p.csv": csv(12) }))["recall@reference"]).toBe("fail");

  await land({ "p.csv": csv(14) });
  await land({ "ref.csv": csv(19) });
  expect(statuses(await propose({ "p.csv": csv(13) }))["recall@reference"]).toBe("fail");
});

test("with a fetched baseline, a merged entry covers only the predictions that it accepted", async () => {
  const settings = config("baseline: ci/base.csv", "spam", "ci/pr.csv");
  const { propose, command, merge } = accepting({ ".gitignore": "ci/", "predgate.yml": settings });
  await propose({ "ci/base.csv": csv(18), "ci/pr.csv": csv(10) });
  await command();
  await merge();
  expect((await propose({ "notes.txt": "x" })).evaluations[0].accepted).toBe("Meant");
  expect((await propose({ "ci/pr.csv": csv(12) })).verdict).toBe("fail");
});

test.each([
  ["evaluation: spam\nworst: [\n", 3],
  ["evaluation: spam\ndigest: v1-00\nreason: Meant\nwrost: {}\n", 4],
  ["version: 2\nevaluation: spam\ndigest: v1-00\nreason: Meant\n", 1],
  ["evaluation: spam\ndigest: v1-00\nreason:\n", 3],
  ["evaluation: spam\ndigest: v1-00\n", 1],
  ["", 1],
])("a malformed file is an error with its name and line: %j", async (text, line) => {
  const { propose, command } = accepting({ "p.csv": csv(15), "predgate.yml": config() });
  const { errors } = await propose({ ".predgate/accept/a.yml": text, ".predgate/accept/README.md": "# Notes: [" });
  expect([errors, await command()]).toMatchObject([[{ file: ".predgate/accept/a.yml", line }], 2]);
});

test("the comment's link holds a file that accepts the change, in the working directory", async () => {
  const { repository, propose, run } = project({ "m l/p.csv": csv(15), "m l/predgate.yml": config() });
  const options = { directory: join(repository.root, "m l") };
  const branch = { repository: "https://github.com/fork/repo", name: "fix/#1>(a)" };
  const comment = renderMarkdown(await propose({ "m l/p.csv": csv(10) }, options), { branch });
  const { pathname, searchParams } = new URL(/\]\(<(.*?)>\)/.exec(comment)[1]);
  expect(decodeURIComponent(pathname)).toBe("/fork/repo/new/fix/#1>(a)");
  repository.commit({ [searchParams.get("filename")]: searchParams.get("value") });
  expect(statuses(await run(options)).recall).toBe("accepted");
});
