import { expect, test } from "vitest";
import { config, csv, findingOf, project, statuses } from "./stories.js";

async function acceptAndMerge(settings, more = {}) {
  const story = project({ "p.csv": csv(15), "predgate.yml": settings, ...more });
  expect((await story.accept(await story.propose({ "p.csv": csv(10) }), settings)).verdict).toBe("pass");
  expect((await story.merge()).verdict).toBe("pass");
  return story;
}

test("accept, merge, revert, regress: the old entry does not count, and a new one does", async () => {
  const { repository, propose, merge, run } = await acceptAndMerge(config());
  expect((await propose({ "p.csv": csv(15) })).verdict).toBe("pass");
  await merge();
  const again = await propose({ "p.csv": csv(10) });
  expect([again.verdict, findingOf(again, "accept-outdated").message]).toEqual([
    "fail",
    expect.stringMatching(/`Meant`.*write a new entry/),
  ]);
  repository.commit({ "predgate.yml": repository.git("show", "HEAD:predgate.yml").replace("Meant", "Meant again") });
  expect((await run()).evaluations[0].accepted).toBe("Meant again");
});

test("with a pinned baseline the merged entry keeps later PRs green, down to its worst value", async () => {
  const { propose, merge } = await acceptAndMerge(config("baseline: bar.csv"), { "bar.csv": csv(15) });
  expect(statuses(await propose({ "p.csv": csv(11) })).recall).toBe("accepted");
  await propose({ "p.csv": csv(15) });
  await merge();
  expect((await propose({ "p.csv": csv(10) })).verdict).toBe("pass");
  expect((await propose({ "p.csv": csv(9) })).verdict).toBe("fail");
});

test.each([
  ["file", { "p.csv": "id,label,prediction\nr1,1,\n" }],
  ["config", { "predgate.yml": config("tolerence: 1") }],
])("accept a base with a broken %s, then get worse", async (_, broken) => {
  const { repository, propose, accept, run } = project({ "p.csv": csv(15), "predgate.yml": config(), ...broken });
  const failed = await propose({ "p.csv": csv(15), "predgate.yml": config() });
  expect(failed.evaluations[0].acceptance.worst).toMatchObject({ recall: 0.75 });
  expect((await accept(failed, config())).verdict).toBe("pass");
  repository.commit({ "p.csv": csv(16) });
  expect((await run()).verdict).toBe("pass");
  repository.commit({ "p.csv": csv(14) });
  expect(statuses(await run()).baseline).toBe("fail");
});

test("under a tracked baseline, a merged entry does not cover a later PR's damage to one slice", async () => {
  const rows = (isWrong) => {
    const lines = Array.from({ length: 600 }, (_, row) => [row, row % 2, (row + isWrong(row)) % 2, `z${row % 3}`]);
    return `id,label,prediction,zone\n${lines.join("\n")}\n`;
  };
  const settings = config("baseline: bar.csv, slice: zone");
  const sound = rows((row) => row < 60);
  const { propose, accept, merge } = project({ "p.csv": sound, "bar.csv": sound, "predgate.yml": settings });
  await accept(await propose({ "p.csv": rows((row) => row < 180) }), settings);
  await merge();
  expect((await propose({ "p.csv": rows((row) => row < 174) })).verdict).toBe("pass");
  const damaged = await propose({ "p.csv": rows((row) => row < 60 || (row < 360 && row % 3 === 0)) });
  expect([damaged.verdict, statuses(damaged).damage]).toEqual(["fail", "fail"]);
});

test("a released entry with no values opens, and neither stops nor excuses a later PR", async () => {
  const settings = `${config()}accept: [{ evaluation: spam, digest: v1-0123456789ab, reason: Old, worst: {} }]\n`;
  const { propose } = project({ "p.csv": csv(15), "predgate.yml": settings });
  expect((await propose({ "p.csv": csv(16) })).verdict).toBe("pass");
  expect((await propose({ "p.csv": csv(14) })).verdict).toBe("fail");
});
