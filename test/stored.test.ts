// What users stored with a release must open in every later one. The released command line wrote each accept entry
// and result here, for synthetic predictions. Never regenerate these fixtures; add a folder.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { renderHtml, renderMarkdown, renderText } from "@predgate/report";
import { check, compareFiles } from "@predgate/runner";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { fromJSONSchema } from "zod";
import schema from "../schemas/result.schema.json";
import { ROOT } from "./support/cli.js";
import { withCloseNumbers } from "./support/numbers.js";
import { createRepository, TestRepository } from "./support/repository.js";

const FIXTURES = join(ROOT, "test/fixtures");
const resultSchema = fromJSONSchema(schema);

const read = (...path) => readFileSync(join(FIXTURES, ...path), "utf8");
const list = (folder) => readdirSync(join(FIXTURES, folder)).map((name) => `${folder}/${name}`);
const readFolder = (folder) => Object.fromEntries(list(folder).map((path) => [path.split("/").at(-1), read(path)]));
const withoutAccept = (files) => ({ ...files, "predgate.yml": files["predgate.yml"].replace(/^accept:.*/ms, "") });

function compareStored(folder, edit = (files) => files) {
  const copy = new TestRepository();
  const files = edit(readFolder(folder));
  copy.write(files);
  const [base, pr] = ["base.", "pr."].map((side) => Object.keys(files).find((name) => name.startsWith(side)));
  return compareFiles(base, pr, { directory: copy.root, config: "predgate.yml" });
}

function checkStored(folder, edit = (files) => files) {
  const repository = createRepository(readFolder(`${folder}/base`)).branch("pr");
  repository.git("rm", "--quiet", "-r", ".");
  repository.commit(edit(readFolder(`${folder}/pr`)));
  return check({ directory: repository.root, base: "main" });
}

/** Gate `test-set` warns of rows that it cannot pair. A release that finds their ids may pass them. */
function promisedStatus({ name, status }) {
  return name === "test-set" && status === "warn" ? "pass" : status;
}

/** What a later release must repeat. It may add gates and metrics. */
function promised({ evaluations }) {
  const byName = (items, pick) => Object.fromEntries(items.map((item) => [item.name, pick(item)]));
  return byName(evaluations, ({ gates, metrics, task, rows, accepted }) => ({
    task,
    rows,
    accepted,
    gates: byName(gates, promisedStatus),
    metrics: Object.fromEntries(Object.entries(metrics).map(([id, { base, head }]) => [id, { base, head }])),
  }));
}

describe.each([
  ...["stored-v1", ...list("released/files")].map((folder) => [folder, compareStored, "predgate.yml"]),
  ...list("released/repositories").map((folder) => [folder, checkStored, "pr/predgate.yml"]),
])("%s", (folder, run, config) => {
  const stored = JSON.parse(read(folder, "result.json"));
  const { accept } = parse(read(folder, config));

  test("the accept entry holds, with the same gates and numbers", async () => {
    let result = await run(folder);
    // An entry for a missing base must now pin the gated metrics. The report offers them under the same digest.
    if (/(missing|unusable)-base/.test(folder)) {
      const worst = JSON.stringify(result.evaluations[0].acceptance.worst);
      result = await run(folder, (files) => ({ ...files, "predgate.yml": files["predgate.yml"].replace("{}", worst) }));
    }
    expect(result.errors).toEqual([]);
    const expected = promised(stored);
    // The release left the relabelled rows out of the figures. They are now scored against the PR's truth.
    if (folder.endsWith("changed-test-set"))
      expected.model = { ...expected.model, rows: result.evaluations[0].rows, metrics: {} };
    expect(promised(result)).toMatchObject(withCloseNumbers(expected));
    expect(result.verdict).toBe("pass");
  });

  test("without the entry the check fails, and offers the same digest", async () => {
    const { verdict, evaluations } = await run(folder, withoutAccept);
    const offered = evaluations.flatMap(({ acceptance }) => acceptance?.digest ?? []);
    expect([verdict, offered]).toEqual(["fail", accept.map(({ digest }) => digest)]);
  });

  test("the result fits the schema, and is drawn in every format", async () => {
    expect(resultSchema.safeParse(stored).error).toBeUndefined();
    for (const report of [renderMarkdown(stored), renderText(stored), await renderHtml(stored)]) {
      expect(report).toContain(accept[0].reason);
    }
  });
});
