import { renderHtml } from "@predgate/report";
import { check } from "@predgate/runner";
import { expect, test } from "vitest";
import { predgate, ROOT } from "../../../test/support/cli.js";
import { createRepository } from "../../../test/support/repository.js";
import { hasTick } from "../../runner/test/stories.js";
import { run } from "./files.js";

const ids = Array.from({ length: 30 }, (_, at) => at + 1);
const LARGE = [
  [100, 100, 120, 120],
  [300, 100, 120, 120],
  [100, 300, 120, 120],
  [300, 300, 120, 120],
];
const boxes = ids.flatMap((id) => [
  ...LARGE.map((bbox, at) => ({ image_id: id, category_id: 1 + (at % 2), bbox })),
  ...(id % 2 ? [{ image_id: id, category_id: 1, bbox: [10, 10, 20, 20] }] : []),
]);
const truth = {
  images: ids.map((id) => ({ id, width: 640, height: 480 })),
  categories: [
    { id: 1, name: "<b>cat" },
    { id: 2, name: "dog" },
  ],
  annotations: boxes,
};
const perfect = boxes.map((box, at) => ({ ...box, score: 0.5 + (at % 37) / 100 }));
const isSmall = ({ bbox }) => bbox[2] < 32;
const statuses = ({ gates }) => Object.fromEntries(gates.map(({ name, status }) => [name, status]));
const finding = ({ findings }, wanted) => findings.find(({ code }) => code === wanted);

test("the kinds of mistake are told apart, and the page draws the image that lost most", async () => {
  const [first, second, third, fourth] = perfect.filter(({ image_id }) => image_id === 2);
  const p = [
    ...perfect.filter(({ image_id }) => image_id !== 2),
    { ...first, score: 0.1 },
    { ...second, category_id: 1 },
    { ...third, bbox: [100, 300, 120, 30] },
    ...[fourth, fourth, { ...fourth, bbox: [500, 0, 50, 50] }],
  ];
  const found = await run({ truth, base: perfect, p });
  const { data, pictures } = finding(found, "detection-mistakes");
  expect(data.head).toMatchObject({ missed: 1, wrongClass: 1, loose: 1, duplicate: 1, background: 1 });
  expect(pictures.map(({ title, width, panels }) => [title, width, panels.map((panel) => panel.boxes.length)])).toEqual(
    [["`2`", 640, [8, 9]]],
  );
  const page = await renderHtml(found.result);
  expect(page).toContain('<g class="box-wrong"><rect x="234.4" y="0.0" width="23.4" height="23.4">');
  expect(page).not.toContain("<b>cat");
});

test("a collapse on small objects is damage, though every overall gate passes", async () => {
  const base = perfect.filter((box, at) => isSmall(box) || at % 4 !== 0);
  const found = await run({ truth, base, p: perfect.filter((box) => !isSmall(box)) });
  expect(statuses(found)).toMatchObject({ map: "pass", f1: "pass", recall: "pass", damage: "fail" });
  expect(found.gates.find(({ name }) => name === "damage").metric).toBe("map_small");
});

test.each([
  [0.05, true],
  [0.06, false],
])("a lowest score of %s against 0.5 warns: %s", async (score, warns) => {
  const p = [...perfect, { image_id: 1, category_id: 1, bbox: [500, 0, 50, 50], score }];
  const found = await run({ truth, base: perfect, p });
  expect([Boolean(finding(found, "score-floor")), hasTick(found.result)]).toEqual([warns, !warns]);
});

test("masks that change while boxes are compared withhold the tick, and another order does not", async () => {
  const withMasks = (corner) =>
    perfect.map((box, at) => ({ id: at + corner, ...box, segmentation: [[0, 0, at, 0, corner, 9]] }));
  const changed = await run({ truth, base: withMasks(1), p: withMasks(2) });
  expect([hasTick(changed.result), finding(changed, "unread-change").message]).toEqual([
    false,
    expect.stringContaining("`segmentation`"),
  ]);
  expect(hasTick((await run({ truth, base: withMasks(1), p: withMasks(1).toReversed() })).result)).toBe(true);
});

async function checkPullRequest(before, after) {
  const save = (files) =>
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [
        name,
        typeof content === "string" ? content : JSON.stringify(content),
      ]),
    );
  const repo = createRepository(save({ "predgate.yml": CONFIG, "truth.json": truth, "p.json": perfect, ...before }));
  repo.branch("change").commit(save(after));
  const result = await check({ directory: repo.root, baseRef: "main" });
  expect(result.errors).toEqual([]);
  return { ...result.evaluations[0], tick: hasTick(result) };
}

const CONFIG = "task: detection\npredictions: p.json\ntruth: truth.json\n";

test("a PR may change its exporter, and sort the truth anew", async () => {
  const p = perfect.map(({ bbox: [x, y, w, h], ...box }) => ({
    ...box,
    category_id: box.category_id - 1,
    bbox: [x, y, x + w, y + h],
  }));
  const found = await checkPullRequest(
    {},
    {
      "predgate.yml": `${CONFIG}task-options: { box-format: xyxy, class-offset: 1 }\n`,
      "p.json": p,
      "truth.json": { ...truth, annotations: boxes.toReversed(), images: truth.images.toReversed() },
    },
  );
  expect([found.metrics.map.base, found.metrics.map.head, found.tick]).toEqual([1, 1, true]);
});

test("a PR cannot lower the overlap that it is judged by, and each side has its own threshold", async () => {
  const p = perfect.map((box) => ({
    ...box,
    score: box.score / 4,
    bbox: [...box.bbox.slice(0, 3), box.bbox[3] * (isSmall(box) ? 0.4 : 1)],
  }));
  const found = await checkPullRequest(
    {},
    { "predgate.yml": `${CONFIG}threshold: 0.1\ntask-options: { iou: 0.3 }\n`, "p.json": p },
  );
  expect([found.metrics.recall.base, found.metrics.recall.head]).toEqual([1, 120 / 135]);
  expect(finding(found, "rules-changed").data.pending).toEqual(["task-options"]);
});

test("a PR cannot weigh an image down through `metadata`", async () => {
  const table = (first) => `id,sample_weight\n${ids.map((id) => `${id},${id === 1 ? first : 1}`).join("\n")}`;
  const found = await checkPullRequest(
    { "predgate.yml": `${CONFIG}metadata: m.csv\n`, "m.csv": table(1) },
    { "m.csv": table(0), "p.json": perfect.slice(2) },
  );
  expect(statuses(found)["test-set"]).toBe("fail");
});

test.each([
  ["map", "shelves", "json", ["--task", "detection", "--truth", "examples/shelves/truth.json"]],
  ["pinball", "demand", "csv", ["--task", "quantiles"]],
])("the built command fails `%s` on the example", (metric, folder, ending, flags) => {
  const files = ["base", "pr"].map((side) => `examples/${folder}/${side}.${ending}`);
  const { status, stdout } = predgate(ROOT, "compare", ...files, ...flags, "--format", "json");
  expect([status, statuses(JSON.parse(stdout).evaluations[0])[metric]]).toEqual([1, "fail"]);
});
