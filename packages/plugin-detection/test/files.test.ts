import { describe, expect, test } from "vitest";
import { heads, near, run } from "./files.js";

const NAMES = ["cat", "dog"];
const [WIDTH, HEIGHT] = [512, 256];
const STEMS = ["a.1", "000042", "empty"];
/** The image, the class from 0, left, top, width, height, and for a detection its score. */
const TRUTH = [
  [0, 0, 16, 16, 16, 16],
  [0, 1, 128, 32, 128, 128],
  [1, 0, 64, 64, 64, 64],
  [1, 1, 256, 0, 64, 32],
];
const FOUND = [
  [0, 0, 16, 16, 16, 14, 0.9],
  [0, 1, 136, 32, 128, 128, 0.8],
  [1, 0, 64, 64, 64, 40, 0.2],
  [2, 1, 0, 0, 32, 32, 0.85],
];

const corners = ([, , x, y, width, height]) => [x, y, x + width, y + height];
const coco = (more = {}) => ({
  images: STEMS.map((stem, at) => ({
    id: at + 1,
    file_name: `val/${stem}.jpg`,
    width: WIDTH,
    height: HEIGHT,
    camera: at ? "b" : "a",
  })),
  categories: NAMES.map((name, at) => ({ id: at + 1, name })),
  annotations: TRUTH.map(([image, label, ...bbox]) => ({ image_id: image + 1, category_id: label + 1, bbox })),
  ...more,
});
const results = (change = () => ({})) =>
  FOUND.map((box) => ({
    image_id: box[0] + 1,
    category_id: box[1] + 1,
    bbox: box.slice(2, 6),
    score: box[6],
    ...change(box),
  }));
const lines = (header, rows) => [header, ...rows].join("\n");

function yolo(folder, boxes) {
  const line = ([, label, x, y, width, height, score]) =>
    [label, (x + width / 2) / WIDTH, (y + height / 2) / HEIGHT, width / WIDTH, height / HEIGHT, score].join(" ");
  const file = (image) =>
    boxes
      .filter((box) => box[0] === image)
      .map(line)
      .join("\r\n");
  return Object.fromEntries(STEMS.map((stem, image) => [`${folder}/${stem}.txt`, file(image)]));
}

function byImage(boxes, more = () => ({})) {
  const line = (image) => {
    const own = boxes.filter((box) => box[0] === image);
    const scores = boxes === FOUND ? own.map((box) => box[6]) : undefined;
    return { id: image + 1, boxes: own.map(corners), labels: own.map((box) => box[1] + 1), scores, ...more(image) };
  };
  return STEMS.map((_, image) => JSON.stringify(line(image))).join("\n");
}

const SIZES = lines(
  "file_name,width,height",
  STEMS.map((stem) => `${stem}.jpg,${WIDTH},${HEIGHT}`),
);
const TRUTH_CSV = lines("filename,width,height,class,xmin,ymin,xmax,ymax", [
  ...TRUTH.map((box) => [`${STEMS[box[0]]}.jpg`, WIDTH, HEIGHT, NAMES[box[1]], corners(box)]),
  "empty.jpg,512,256,,,,,",
]);
const FOUND_CSV = lines(
  "Image;Label;Confidence;X;Y;Width;Height",
  FOUND.map(([image, label, ...rest]) =>
    [`${STEMS[image]}.jpg`, NAMES[label].toUpperCase(), String(rest.pop()).replace(".", ","), ...rest].join(";"),
  ),
);
const options = (given) => ({ "task-options": given });

test.each([
  ["ids and classes as decimals", { truth: coco(), p: JSON.stringify(results()).replace(/_id":(\d)/g, '_id":$1.0') }],
  [
    "stems, where 000042 is 42",
    { truth: coco(), p: results(([image]) => ({ image_id: image === 1 ? 42 : STEMS[image] })) },
  ],
  [
    "file names, which overrule ids",
    { truth: coco(), p: results(([image]) => ({ image_id: 1, file_name: `${STEMS[image]}.jpg` })) },
  ],
  ["corners", { truth: coco(), p: results((box) => ({ bbox: corners(box) })) }, { "box-format": "xyxy" }],
  ["classes from 0", { truth: coco(), p: results((box) => ({ category_id: box[1] })) }, { "class-offset": "coco80" }],
  ["a whole COCO document", { truth: coco(), p: coco({ annotations: results() }) }],
  ["YOLO against COCO", { truth: coco(), ...yolo("p", FOUND) }, { "class-offset": 1 }],
  [
    "YOLO with sizes",
    { ...yolo("truth", TRUTH), ...yolo("p", FOUND), "truth/classes.txt": "cat", s: SIZES },
    { sizes: "s" },
  ],
  [
    "pixels against YOLO",
    { ...yolo("truth", TRUTH), p: results(([image]) => ({ image_id: STEMS[image] })), s: SIZES },
    { sizes: "s", "class-offset": -1 },
  ],
  ["a line for each box", { truth: TRUTH_CSV, p: FOUND_CSV }],
  ["R's empty cells", { truth: TRUTH_CSV.replace(",,,,,", ",NA,NA,NA,NA,NA"), p: FOUND_CSV }],
  ["a line for each box, against COCO", { truth: coco(), p: FOUND_CSV }],
  ["a line for each image", { truth: byImage(TRUTH), p: byImage(FOUND) }],
])("%s gives the figures of plain COCO files", async (_, files, given = {}) => {
  const [found, plain] = [await run(files, options(given)), await run({ truth: coco(), p: results() })];
  expect(plain.metrics.recall.head).toBe(0.5);
  expect(heads(found)).toEqual(near(heads(plain)));
  expect(found.findings.filter(({ severity }) => severity === "warning")).toEqual([]);
});

test("shares with no sizes have mAP, but none by size", async () => {
  const [{ metrics }, plain] = [
    await run({ ...yolo("truth", TRUTH), ...yolo("p", FOUND) }),
    await run({ truth: coco(), p: results() }),
  ];
  expect([metrics.map.head, metrics.map_small.head]).toEqual([expect.closeTo(plain.metrics.map.head, 11), null]);
});

test("equal scores go by numbers as numbers, and by text as bytes", async () => {
  const measure = async (ids) => {
    const box = { category_id: 1, bbox: [0, 0, 9, 9] };
    const truth = coco({ images: ids.map((id) => ({ id })), annotations: [{ image_id: ids[0], ...box }] });
    return (await run({ truth, p: ids.map((id) => ({ image_id: id, score: 0.5, ...box })) })).metrics.map.head;
  };
  expect([await measure([10, 9]), await measure(["10", "9"])]).toEqual([0.5, 1]);
});

const withBox = (change) => ({ truth: coco(), p: results((box) => (box === FOUND[1] ? change : {})) });
const inYolo = (line, folder = "p") => ({ "truth/a.txt": "", "p/a.txt": "", [`${folder}/a.txt`]: `\n${line}` });
const MASK = { shape: "mask" };
const masked = (segmentation) => ({ truth: coco({ annotations: [] }), p: results(() => ({ segmentation })) });

test.each([
  [withBox({ image_id: 77 }), /row 2.*`77`/],
  [withBox({ category_id: 0 }), /row 2.*`0`.*`class-offset`/],
  [withBox({ score: null }), /row 2.*score is missing/],
  [withBox({ bbox: [1, 1, -2, 2] }), /row 2.*`\[1,1,-2,2\]`.*negative/],
  [withBox({ bbox: [1, 1, 2, 2, 45] }), /row 2.*Rotated boxes are not read/],
  [withBox({ keypoints: [1, 1, 2] }), /Keypoints are not read/],
  [{ truth: coco(), p: JSON.stringify(results()).replace("0.8}", "NaN}") }, /row 2.*NaN/],
  [{ truth: JSON.stringify(coco()).replace("[128,", "[NaN,"), p: [] }, /item 2 of `annotations`.*`NaN`/],
  [{ truth: coco({ images: [] }), p: [] }, /item 1 of `annotations`.*`1` is not among `images`/],
  [{ truth: coco(), p: results(() => ({ score: undefined })) }, /no column holds the score/],
  [{ truth: coco(), p: results(() => ({ bbox: [0.1, 0.1, 0.5, 0.5] })) }, /shares.*pixels.*`sizes`/],
  [{ truth: byImage(TRUTH), p: byImage(FOUND, () => ({ scores: [1, 1] })) }, /line 2.*`boxes` has 1.*`scores` has 2/],
  [{ truth: byImage(TRUTH), p: byImage(FOUND, () => ({ id: 1 })) }, /line 2.*`1` is repeated/],
  [{ truth: TRUTH_CSV, p: FOUND_CSV.replaceAll("CAT", "0") }, /line \d.*names on both sides/],
  [{ ...yolo("truth", TRUTH), p: results(([image]) => ({ image_id: STEMS[image] })) }, /pixels.*shares.*`sizes`/],
  [{ ...yolo("truth", TRUTH), "p/other.txt": "" }, /`other`.*empty label file/],
  [{ ...yolo("truth", TRUTH), "p/labels/a.1.txt": "" }, /`labels`, but no `.txt` file/],
  [
    { ...yolo("truth", TRUTH), p: [], s: SIZES.replace("empty", "full") },
    /no width and height for the image `empty`/,
    { sizes: "s" },
  ],
  [
    { truth: TRUTH_CSV.replace("width", "sample_weight").replace("512", "2"), p: [] },
    /line 3.*`sample_weight` differs/,
  ],
  [inYolo("0 .5 .5 .1 .1"), /p\/a.txt`, line 2.*save_conf/],
  [inYolo("0 50 50 10 10 .9"), /line 2.*`50` is not a share/],
  [inYolo("0 0 0 0 1 1 1 1 0 .9"), /line 2.*Rotated boxes.*not read/],
  [inYolo("0 .5 .5 .1 .1 .5 .5 2", "truth"), /line 2.*Keypoints are not read/],
  [{ "truth/a.xml": "<annotation/>", p: [] }, /Pascal VOC XML is not read/],
  [{ truth: '<?xml version="1.0"?><annotation/>', p: [] }, /Pascal VOC, which is not read/],
  [masked(undefined), /row 1.*no `segmentation`/, MASK],
  [masked({ size: [WIDTH, HEIGHT], counts: [WIDTH * HEIGHT] }), /row 1.*its image is 512 by 256/, MASK],
  [masked({ size: [HEIGHT, WIDTH], counts: "5" }), /row 1.*add up/, MASK],
  [masked([[0, 0, 1e9, 0, 5, 5]]), /row 1.*limit of 32,768/, MASK],
  [{ truth: coco(), p: new Array(30_001).fill(results()[0]) }, /limit of 30,000 detections/],
  [{ truth: coco(), p: [] }, /`iou` is `50`/, { iou: 50 }],
])("bad input %# is refused with its place: $1", async (files, message, given = {}) => {
  expect((await run(files, options(given))).error).toMatch(message);
});

test.each([
  [
    "box-format",
    results((box) => ({ bbox: corners(box).map((side, at) => side + 200 * Number(at > 1 && box[0] === 2)) })),
    { "box-format": "xyxy" },
  ],
  ["classes-shifted", results((box) => ({ category_id: box[1] })), { "class-offset": 1 }],
])("%s is measured as written, and warns even where the base has it too", async (code, p, data) => {
  const truth = coco({ categories: [{ id: 0, name: "things" }, ...coco().categories] });
  const { findings, metrics } = await run({ truth, base: p, p: p.toReversed() });
  expect(metrics.map_50.head).toBeLessThan(0.3);
  expect(findings.find((each) => each.code === code)).toMatchObject({ doubt: expect.any(String), data });
});

describe("what describes an image", () => {
  const recalls = ({ slices, error }) =>
    error ?? Object.fromEntries(slices.map(({ name, metrics }) => [name, metrics.recall.head]));
  const TABLE = lines("file_name,camera,sample_weight", [
    "unused.jpg,c,1",
    "empty.jpg,b,1",
    "000042.jpg,b,3",
    "a.1.jpg,a,1",
  ]);

  test.each([
    ["COCO's images", { truth: coco(), p: results() }],
    ["a line of the truth", { truth: byImage(TRUTH, (image) => ({ camera: image ? "b" : "a" })), p: byImage(FOUND) }],
  ])("is taken from %s", async (_, files) => {
    expect(recalls(await run(files, { slice: "camera" }))).toEqual({ "camera=a": 1, "camera=b": 0 });
  });

  test.each([
    ["YOLO", { ...yolo("truth", TRUTH), ...yolo("p", FOUND) }],
    ["COCO", { truth: coco(), p: results() }],
  ])("is taken from `metadata` for %s", async (_, files) => {
    const found = await run({ ...files, m: TABLE }, { slice: "camera", metadata: "m" });
    expect([recalls(found), found.metrics?.recall.head]).toEqual([{ "camera=a": 1, "camera=b": 0 }, 2 / 8]);
  });

  test("must be there for every image", async () => {
    const files = { ...yolo("truth", TRUTH), ...yolo("p", FOUND), m: TABLE.replace("empty", "full") };
    expect((await run(files, { metadata: "m" })).error).toMatch(/`m`.*no line has the id `empty`/);
  });
});

test("with `run-column`, each run is measured on every image", async () => {
  const p = [...results(() => ({ seed: 1 })), { ...results()[0], seed: 2 }];
  const { metrics, assumed } = await run({ truth: coco(), p }, { "run-column": "seed" });
  expect([metrics.recall.head, assumed.runs.head]).toEqual([(2 / 4 + 1 / 4) / 2, 2]);
});
