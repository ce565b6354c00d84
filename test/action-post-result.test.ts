import { readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { FORK_ID } from "./support/github.js";
import {
  copyAction,
  FILE,
  openPullRequest,
  openRegression,
  predictions,
  ROOT,
  runAction,
  runFromSource,
} from "./support/github-runner.js";
import { tempFolder } from "./support/repository.js";

runFromSource();

const RUN = 5000;

async function forkPullRequest(base = { [FILE]: predictions(2) }, head = { [FILE]: predictions(5) }) {
  const pull = await openPullRequest(base, head, { fork: true });
  const upload = (result) => {
    const json = () => (typeof result === "string" ? result : JSON.stringify(result));
    const files = result instanceof Uint8Array ? result : { "result.json": json() };
    pull.github.addArtifact("predgate-result", files, { run: RUN });
  };
  /** The second workflow: a writable token, and nothing checked out. */
  const post = (run = {}, step = {}) => {
    pull.github.readOnly = false;
    const workflow_run = {
      id: RUN,
      event: "pull_request",
      conclusion: "failure",
      head_sha: pull.head,
      head_branch: "feature",
      head_repository: { id: FORK_ID, owner: { login: "contributor" } },
      pull_requests: [],
      ...run,
    };
    const inputs = { "post-result": "predgate-result" };
    const workspace = { root: tempFolder() };
    return runAction({
      github: pull.github,
      workspace,
      event: "workflow_run",
      payload: { workflow_run },
      inputs,
      runId: 9999,
      ...step,
    });
  };
  return Object.assign(pull, { upload, post });
}

/** A zip whose index gives `result.json` a size, which saves the time to pack that many bytes. */
function zipOfSize(bytes) {
  const zip = Buffer.from(zipSync({ "result.json": Buffer.from("{}") }, { level: 0 }));
  zip.writeUInt32LE(bytes, zip.indexOf("PK\x01\x02") + 24);
  return zip;
}

test("a fork's result becomes the same comment, and the failing check stays in the first workflow", async () => {
  const pull = await forkPullRequest();
  const first = await pull.run();
  pull.upload({ ...first.result, fieldOfALaterVersion: 1, pullRequest: 7 });
  const second = await pull.post({}, { action: copyAction() });
  expect([first.code, second.code, second.outputs.verdict]).toEqual([1, 0, "fail"]);
  expect(pull.github.comments).toMatchObject([{ issue: 1, body: expect.stringContaining(first.summary) }]);
  expect(pull.github.comments[0].body).toContain(`run=${RUN} `);
});

test("the comment links to a new accept file on the fork's branch, and a forged folder cannot leave the repository", async () => {
  const pull = await forkPullRequest();
  const { result } = await pull.run();
  result.evaluations[0].assumed.directory = "../ml&x=/";
  pull.upload(result);
  const html_url = "https://github.com/contributor/fork";
  await pull.post({ head_repository: { id: FORK_ID, html_url, owner: { login: "contributor" } } });
  expect(pull.github.comments[0].body).toContain(`(<${html_url}/new/feature?filename=ml%26x%3D/.predgate/accept/`);
});

test("a run that timed out after its check still gets its comment", async () => {
  const pull = await forkPullRequest();
  pull.upload((await pull.run()).result);
  expect((await pull.post({ conclusion: "timed_out" })).code).toBe(0);
  expect(pull.github.comments[0].body).toContain("### ❌");
});

test("a fork's error reaches the comment too", async () => {
  const pull = await forkPullRequest();
  pull.push({ [FILE]: "id,label\n" });
  const first = await pull.run();
  pull.upload(first.result);
  expect([first.code, (await pull.post()).code]).toEqual([2, 0]);
  expect(pull.github.comments[0].body).toContain(first.summary);
});

test("no text in a forged result can mention, link or issue a command", async () => {
  const pull = await forkPullRequest();
  const { result } = await pull.run();
  const FIXED = /^(verdict|mode|task|better|kind|status|severity|change|average|pairing|noise|excuse|scale|style)$/;
  const text = "@team [x](https://example.invalid) <img src=x>\n::error::x ##[error]";
  pull.upload(JSON.stringify(result, (key, value) => (typeof value === "string" && !FIXED.test(key) ? text : value)));
  const { code, log } = await pull.post({}, { action: copyAction() });
  expect(code).toBe(0);
  expect(log).not.toMatch(/^\s*::|##\[/m);
  const [{ body }] = pull.github.comments;
  expect(body).toContain("@team");
  const outsideCode = body
    .replaceAll(/^(`{3,}).*\n[\s\S]*?^\1$/gm, "")
    .replaceAll(/`[^`\n]+`|<code>[^<]+<\/code>/g, "");
  expect(outsideCode).not.toMatch(/@team|https:\/\/|(?<!\\)<img/);
});

describe("an earlier green comment gives way to an error when the artifact", () => {
  const empty = { schemaVersion: 1, verdict: "pass", errors: [], evaluations: [] };
  test.each([
    ["is missing", null, /left no artifact/],
    ["is not JSON", "### ✅ Fine", /no valid result/],
    ["has the wrong shape", { ...empty, evaluations: [{ name: 1 }] }, /evaluations\.0\.name/],
    ["is of another schema version", { ...empty, schemaVersion: 2 }, /schemaVersion/],
    ["hides its errors under a pass", { ...empty, errors: [{ message: "x" }] }, /verdict does not follow/],
    ["passes with nothing compared", empty, /no evaluation/],
    ["unpacks to too much", zipOfSize(257 * 2 ** 20), /more than 256 MiB/],
  ])("%s", async (_, content, message) => {
    const pull = await forkPullRequest();
    const comment = pull.github.addComment("<!-- predgate key=default run=1 -->\n### ✅", "github-actions[bot]");
    if (content) pull.upload(content);
    expect((await pull.post()).code).toBe(2);
    expect(comment.body).toMatch(message);
    expect(comment.body).not.toMatch(/^### ✅/m);
  });
});

describe("nothing is posted for a run", () => {
  test.each([
    ["whose commit is no longer the head", { head_sha: "f".repeat(40) }],
    [
      "from another repository with the same branch and commit",
      { head_repository: { id: 300, owner: { login: "contributor" } } },
    ],
    ["of a push", { event: "push" }],
    ["that was cancelled", { conclusion: "cancelled" }],
    ["that awaits approval", { conclusion: "action_required" }],
  ])("%s", async (_, run) => {
    const pull = await forkPullRequest();
    const { code, log } = await pull.post(run);
    expect([code, pull.github.comments]).toEqual([0, []]);
    expect(log).toContain("Nothing to post");
  });

  test("that two pull requests share", async () => {
    const pull = await forkPullRequest();
    pull.github.pulls.push({ ...pull.github.pulls[0], number: 2 });
    expect([(await pull.post()).code, pull.github.comments]).toEqual([0, []]);
  });
});

test("post-result on another event is an error", async () => {
  const { code, result } = await (await openRegression()).run({ "post-result": "predgate-result" });
  expect(code).toBe(2);
  expect(result.errors[0].message).toContain("needs a `workflow_run` event");
});

describe("the schema lets through the real result of", () => {
  const example =
    (name, ending = "csv") =>
    (side) =>
      readFileSync(join(ROOT, "examples", name, `${side}.${ending}`), "utf8");
  const table = (header, row) => (side) =>
    `${header}\n${Array.from({ length: 60 }, (_, index) => row(index, side === "pr" ? 1 : 0)).join("\n")}\n`;
  test.each([
    ["scores", example("breast-cancer"), { positive: "malignant" }],
    ["many classes", example("digits"), { noise: "rows" }],
    [
      "regression by slice",
      table("id,y_true,y_pred,site", (i, off) => [i, i / 7, i / 6 + off, i % 2]),
      { slice: "site" },
    ],
    ["multilabel", example("overlaid-digits", "jsonl"), { task: "multilabel" }],
    ["spans", example("entities", "conll"), { task: "spans" }],
    [
      "retrieval",
      table("id,label,prediction", (i, off) => [i, `"['d${i % 3}']"`, `"['d${off * 9}', 'd1', 'd2']"`]),
      { task: "retrieval" },
    ],
    [
      "measures, with groups and shown columns",
      table("id,cost,topic,question", (i, off) => [i, i + off, i % 12, `Question ${i}`]),
      { measures: "cost:lower\ncost:p95:lower", "group-column": "topic", show: "question", "max-dropped": "10%" },
    ],
    [
      "several runs",
      table("id,label,prediction,seed", (i, off) => [i % 20, i % 2, i % (7 - off) ? i % 2 : 0, Math.floor(i / 20)]),
      { "run-column": "seed", noise: "runs" },
    ],
  ])("%s", async (_, fileOf, inputs) => {
    const pull = await forkPullRequest({ [FILE]: fileOf("base") }, { [FILE]: fileOf("pr") });
    const first = await pull.run(inputs);
    expect(first.evaluation.mode).toBe("compared");
    pull.upload(first.result);
    expect(await pull.post()).toMatchObject({ code: 0, summary: first.summary });
  });
});

test("a result with the most changed rows, all of long texts, is posted", async () => {
  const answers = (guess) =>
    `id,label,prediction\n${Array.from({ length: 20 }, (_, id) => `${id},Paris,${guess}`).join("\n")}\n`;
  const pull = await forkPullRequest({ [FILE]: answers("Paris") }, { [FILE]: answers("Lyon") });
  const { result, evaluation } = await pull.run({ task: "answers" });
  const text = "a long answer ".repeat(143);
  evaluation.changedRows = Array(5000).fill({ ...evaluation.changedRows[0], base: text, head: text });
  pull.upload(zipSync({ "result.json": Buffer.from(JSON.stringify(result)) }, { level: 0 }));
  expect((await pull.post()).code).toBe(0);
  expect(pull.github.comments[0].body).toContain("### ❌");
});
