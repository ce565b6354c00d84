import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareFiles, evaluateFile } from "@predgate/runner";
import { describe, expect, test } from "vitest";
import { tempFolder } from "../../../test/support/repository.js";

const lines = (...rows) => `${rows.map((row) => (typeof row === "string" ? row : JSON.stringify(row))).join("\n")}\n`;

async function run({ base, head, truth }, settings = {}) {
  const directory = tempFolder();
  for (const [name, text] of Object.entries({ base, head, truth })) {
    if (text !== undefined) writeFileSync(join(directory, name), text);
  }
  const options = { directory, overrides: { task: "retrieval", ...(truth && { truth: "truth" }), ...settings } };
  const result = await (base ? compareFiles("base", "head", options) : evaluateFile("head", options));
  return { ...result.evaluations[0], error: result.errors[0]?.message };
}

const findingIn = ({ findings }, code) => findings.find((finding) => finding.code === code);

// The first query ranks c, a#1, b, and the second d, a.
const RUNS = {
  TREC: lines("q1 Q0 b 1 1.0 x", "q2 Q0 a 1 -inf x", "q1 Q0 a#1 2 2.5 x", "q1 Q0 c 3 2.5 x", "q2 Q0 d 2 -3 x"),
  "TREC as typed":
    "# a note\r\nq1\tQ0  b 1 1e0 x more\r\n\r\nq1 Q0 a#1 2 2.5 x\r\nq1 Q0 c 3 2.5 x\r\nq2 Q0 d 1 2 x\r\nq2 Q0 a 1 1 x",
  "a long table": lines("qid,query,docno,score", 'q1,"a, b",b,1', "q1,,a#1,2", "q1,,c,3", "q2,,d,2", "q2,,a,1"),
  "a spreadsheet": lines("Run 7", "qid;doc;score", "q1;b;1", "q1;a#1;1,5", "q1;c;3", "q2;d;2", "q2;a;1", ";;"),
  "nested JSON": JSON.stringify({ q1: { b: "1", "a#1": 2, c: 2 }, q2: { a: 1, d: 2 } }, null, 2),
  lists: lines({ id: "q1", retrieved: ["c", "a#1", "b"] }, { id: "q2", retrieved: [{ id: "d" }, { id: "a" }] }),
};
const TRUTHS = {
  qrels: lines("q2 0 a 1", "q1 0 x 1", "q1 0 a#1 2", "q1 0 c 0"),
  BEIR: lines("query-id\tcorpus-id\tscore", "q1\ta#1\t2", "q1\tx\t1", "q2\ta\t1"),
  "nested JSON": JSON.stringify({ q1: { x: 1, "a#1": 2 }, q2: { a: 1 } }),
  lists: lines({ id: "q1", relevant: { "a#1": 2, x: 1 } }, { id: "q2", relevant: ["a"] }),
};
const PAIRS = Object.keys(RUNS).flatMap((runForm) => Object.keys(TRUTHS).map((truthForm) => [runForm, truthForm]));

test.each(PAIRS)("a run as %s with judgements as %s gives the worked values", async (runForm, truthForm) => {
  const { metrics, rows } = await run({ head: RUNS[runForm], truth: TRUTHS[truthForm] });
  const second = 1 / Math.log2(3);
  expect([rows, metrics.recall.head, metrics.mrr.head, metrics.map.head]).toEqual([2, 0.75, 0.5, 0.375]);
  expect(metrics.ndcg.head).toBeCloseTo(((2 * second) / (2 + second) + second) / 2, 12);
});

test.each(["TREC", "lists"])(
  "in a run as %s, an absent query scores 0 and an unjudged one is left out",
  async (form) => {
    const truths = {
      TREC: lines("q1 0 c 1", "q3 0 a 1", "q4 0 a 0"),
      lists: lines({ id: "q1", relevant: ["c"] }, { id: "q3", relevant: ["a"] }, { id: "q4", relevant: { a: 0 } }),
    };
    const evaluation = await run({ head: RUNS[form], truth: truths[form] });
    expect([evaluation.rows, evaluation.metrics.recall.head]).toEqual([3, 1 / 3]);
    expect(findingIn(evaluation, "unjudged-queries").message).toContain("`q2`");
    expect(findingIn(evaluation, "missing-queries").message).toContain("`q3` and `q4`");
  },
);

test("a row with no judgement is left out and counted", async () => {
  const evaluation = await run({
    head: lines({ id: 1, relevant: ["a"], retrieved: ["a"] }, { id: 2, relevant: [], retrieved: ["a"] }),
  });
  expect([evaluation.rows, evaluation.metrics.recall.head]).toEqual([1, 1]);
  expect(findingIn(evaluation, "unjudged-queries").data.queries).toBe(1);
});

test("ids that never match withhold the tick", async () => {
  const evaluation = await run({ base: RUNS.TREC, head: RUNS.TREC, truth: lines("1 0 a 1") });
  expect(findingIn(evaluation, "nothing-found").doubt).toBeDefined();
});

describe("a comparison", () => {
  const testSet = async (before, after) => {
    const side = (relevant) =>
      lines({ id: "q", relevant, retrieved: ["a"] }, { id: "r", relevant: ["a"], retrieved: [] });
    const { gates } = await run({ base: side(before), head: side(after) });
    return gates.find(({ name }) => name === "test-set").status;
  };

  test("takes the same judgements in another form or order for the same truth", async () => {
    expect(await testSet(["a", "b"], { b: 1, c: 0, a: 1 })).toBe("pass");
  });

  test.each([[{ a: 2, b: 1 }], [["a"]], [[]]])("fails when the judgements become %j", async (after) => {
    expect(await testSet(["a", "b"], after)).toBe("fail");
  });

  test("names the queries that lost most, and the documents that fell out of each top k", async () => {
    const ranking = (query, docs) => docs.map((doc, at) => `${query} Q0 ${doc} 0 ${-at} x`);
    const others = Array.from({ length: 30 }, (_, at) => `other${at}`);
    const { findings, metrics, changedRows } = await run(
      {
        base: lines(...ranking("small", ["a", "b"]), ...ranking("large", ["a", "b"])),
        head: lines(...ranking("small", ["b", "a"]), ...ranking("large", [...others, "a"])),
        truth: lines("small 0 a 1", "large 0 a 2", "large 0 b 1"),
      },
      { "task-options": { k: [2, 100] } },
    );
    const [top2, top100] = findings.filter(({ code }) => code === "queries-lost");
    expect(top2.data.queries.map(({ id }) => id)).toEqual(["large", "small"]);
    expect(changedRows[0]).toMatchObject({
      id: "large",
      base: "a (rank 1), b (rank 2)",
      head: "a (rank 31), b (not retrieved); first is other0",
      marks: {
        head: [
          [0, 11, "worse"],
          [13, 30, "worse"],
        ],
      },
    });
    expect(top100.data).toMatchObject({ k: 100, fellOut: 1 });
    expect([metrics.recall.head, metrics.recall_at_100.head]).toEqual([0.5, 0.75]);
  });
});

test.each([
  [{ head: lines("q1 Q0 a 1 2 x", "q1 Q0 b 2 1") }, /`head`.*line 2.*5 fields.*query Q0 doc rank score tag/],
  [{ head: lines("q1 Q0 a 1 2 x", "q1 Q0 b 2 nan x") }, /line 2.*score `nan`/],
  [{ head: lines("q1 Q0 a 1 2,5 x") }, /line 1.*score `2,5`/],
  [{ head: lines("q1 Q0 my doc 1 2 x") }, /line 1.*an id holds a space/],
  [{ head: lines("q1\ta\t1", "q1\tb\t2") }, /line 1.*3 fields/],
  [{ head: lines("q9 Q0 a 1 2 x", "q1 Q0 a 1 2 x", "q9 Q0 a 2 1 x") }, /line 3.*`q9`.*`a` twice.*line 1/],
  [
    {
      head: lines(
        "q1 Q0 a 1 5 x",
        "",
        "q1 Q0 b 2 4 x",
        "q1 Q0 c 3 3 x",
        "q9 Q0 a 1 2 x",
        "q1 Q0 d 4 2 x",
        "q1 Q0 c 5 1 x",
      ),
    },
    /line 7.*`q1`.*`c` twice.*line 4/,
  ],
  [{ head: '{"q1": {"a": "high"}}' }, /`q1`.*score of `a` is `high`/],
  [{ head: '{"q1": {"a": 1, "b": null}}' }, /`q1`.*`b` is null/],
  [{ truth: lines("query-id\tcorpus-id\tscore") }, /`truth`.*no queries/],
  [{ head: '{"q1": {"a": 1' }, /not valid JSON/],
  [{ truth: lines("q1 0 17", "q1 0 b 1") }, /`truth`.*line 1.*3 fields.*query 0 doc grade/],
  [{ truth: lines("q1 0 a 1", "q1 0 b yes") }, /line 2.*grade `yes`/],
  [{ truth: lines("q1 0 a 1", "q1 0 a 0") }, /line 2.*`a` twice/],
  [{ truth: undefined }, /Name their file with `truth`/],
])("the malformed %j is an error with its place", async (files, message) => {
  const { error } = await run({ head: RUNS.TREC, truth: TRUTHS.qrels, ...files });
  expect(error).toMatch(message);
});

test("a table that lacks its documents, beside TREC judgements, is the file's fault", async () => {
  const { error } = await run({ head: lines({ id: "q1", notes: ["a"], seen: 1 }), truth: lines("q1 0 a 1") });
  expect(error).toMatch(/`head`.*`prediction-column`/);
  expect(error).not.toMatch(/plugin/i);
});

describe("second readings", () => {
  const truth = lines("#q 0 b 1", "q 0 a 2", "q 0 c 1");
  const ranked = (...docs) => lines("#mine", ...docs.map(([doc, rank, score]) => `q Q0 ${doc} ${rank} ${score} x`));
  const good = ranked(["a", 1, 3], ["b", 2, 2], ["c", 3, 1]);
  const reranked = ranked(["b", 1, 2], ["c", 2, 1], ["a", 3, 3]);
  const readingOf = ({ gates }) => gates.find(({ name }) => name === "reading")?.status;
  const withOptions = (options) => ({ "task-options": options });

  test("a reranker that keeps the old scores fails until `order` is set", async () => {
    const files = { base: good, head: reranked, truth };
    const unsettled = await run(files);
    expect([readingOf(unsettled), unsettled.unchanged, unsettled.metrics.mrr.head]).toEqual(["fail", false, 1]);
    expect(readingOf(await run({ base: reranked, head: good, truth }))).toBe("pass");
    const [byScore, byRank] = await Promise.all(["score", "rank"].map((order) => run(files, withOptions({ order }))));
    expect([readingOf(byScore), readingOf(byRank)]).toEqual([undefined, undefined]);
    expect([byScore.metrics.mrr.head, byRank.metrics.mrr.head]).toEqual([1, 0.5]);
  });

  test.each([
    ["ties that are broken in another way", ranked(["a", 1, 3], ["b", 2, 3], ["c", 3, 1]), undefined],
    ["ranks that are all the same", ranked(["c", 0, 1], ["b", 0, 2], ["a", 0, 3]), undefined],
    ["scores that are all the same", ranked(["b", 1, 0], ["a", 2, 0], ["c", 3, 0]), "fail"],
  ])("%s", async (_, head, status) => {
    expect(readingOf(await run({ base: good, head, truth }))).toBe(status);
  });

  test("repeats that push a document out of the top fail until `duplicates` is set", async () => {
    const list = (...retrieved) => lines(...[1, 2].map((id) => ({ id, relevant: ["b"], retrieved })));
    const files = { base: list("a", "b"), head: list("a", "a", "a", "b") };
    expect(readingOf(await run(files))).toBe("fail");
    const [dropped, kept] = await Promise.all(
      ["drop", "keep"].map((duplicates) => run(files, withOptions({ duplicates }))),
    );
    expect([dropped.metrics.mrr.head, kept.metrics.mrr.head, readingOf(kept)]).toEqual([0.5, 0.25, undefined]);
  });

  test("`relevant-from` moves recall and leaves nDCG alone, as trec_eval's `-l` does", async () => {
    const files = { head: ranked(["c", 1, 1]), truth };
    const [all, high] = [await run(files), await run(files, withOptions({ "relevant-from": 2 }))];
    expect([all.rows, all.metrics.recall.head, high.metrics.recall.head]).toEqual([1, 0.5, 0]);
    expect(high.metrics.ndcg.head).toBe(all.metrics.ndcg.head);
  });

  test.each([
    [{ head: "id,relevant,retrieved\n1,['a'],\"{'b', 'a'}\"\n" }, {}, /no order/],
    [{ head: '{"q": {"a": 1}}', truth }, { order: "rank" }, /only scores/],
    [{ head: good, truth }, { order: "distance" }, /`score` or `rank`/],
  ])("%j with %j is refused", async (files, options, message) => {
    expect((await run(files, withOptions(options))).error).toMatch(message);
  });
});

describe("a run with a line for each document, and further columns", () => {
  const truth = lines("q1 0 a 1", "q2 0 b 1", "q3 0 b 1");
  const [header, ...rows] = [
    "qid,docno,score,answer,passage,label,run",
    "q1,a,2,Paris,On France,1,first",
    "q1,b,1,Paris,On Italy,0,first",
    "q2,b,3,Rome,On Italy,1,first",
  ];
  const base = lines(header, ...rows);

  test.each([
    ["Paris", "I cannot help", /answer`/],
    ["On France", "On Spain", /passage`/],
  ])("names the column in which %s changes", async (was, is, column) => {
    const evaluation = await run({ base, head: base.replaceAll(was, is), truth });
    expect(evaluation.unchanged).toBe(false);
    expect(findingIn(evaluation, "unread-change")).toMatchObject({
      severity: "warning",
      message: expect.stringMatching(column),
    });
  });

  test("is unchanged in another order", async () => {
    expect((await run({ base, head: lines(header, ...rows.toReversed()), truth })).unchanged).toBe(true);
  });

  test("keeps the tick for a better ranking", async () => {
    const worse = base.replace("q1,a,2,Paris,On France,1", "q1,c,2,Paris,On Peru,0").replaceAll("first", "zeroth");
    const { findings, metrics } = await run({ base: worse, head: base, truth });
    expect([metrics.recall.delta, findings.filter(({ severity }) => severity === "warning")]).toEqual([
      expect.closeTo(1 / 3),
      [],
    ]);
  });
});
