import { init } from "@predgate/runner";
import { expect, test } from "vitest";
import { createRepository } from "../../../test/support/repository.js";

const box = { xmin: 1, ymin: 2, xmax: 3, ymax: 4 };

test.each([
  ["keypoints", (id) => ({ image_id: id, category_id: 1, keypoints: [1, 2, 1], score: id / 10 })],
  [
    "an object for each box",
    (id) => ({ id, label: [{ label: "cat", box }], prediction: [{ label: "cat", box, score: 0.5 }] }),
  ],
])("`init` gives no other task to detections saved as %s", async (_, makeRow) => {
  const { root } = createRepository({ "p.json": JSON.stringify([1, 2, 3].map(makeRow)) });
  await expect(init("p.json", { directory: root })).rejects.toThrow(/`detection`/);
});
