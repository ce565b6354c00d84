// Times a comparison of two detectors, at the size of COCO's validation set, beside pycocotools.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatCount } from "@predgate/core";
import { FOLDER } from "../speed/files.js";
import { checkAgreement, describeTiming, PREDGATE, PYTHON, type Timing, timeInTurns } from "../speed/process.js";
import { falling, sceneDrawer, toCoco } from "./detection/draw.js";

const WORLD = { shares: falling(80, 0.8), objects: 7, detections: 100 };

/** The base, the PR and the truth. They are kept between runs. */
function makeFiles(images: number): string[] {
  const folder = join(FOLDER, `detection-${images}`);
  const sides = ["base", "head", "truth"] as const;
  const paths = sides.map((side) => join(folder, `${side}.json`));
  if (paths.every(existsSync)) return paths;
  const scenes = Array.from({ length: images }, sceneDrawer(WORLD, images, 1));
  const texts = toCoco(
    scenes,
    WORLD.shares.map((_, at) => `class ${at + 1}`),
  );
  mkdirSync(folder, { recursive: true });
  for (const [at, side] of sides.entries()) writeFileSync(paths[at]!, texts[side]);
  return paths;
}

/** Prints a Markdown table of median wall time (CPU time) and peak memory. */
export function timeDetection(rounds: number): void {
  console.log("| Images, with 100 detections each | predgate | pycocotools | Speed against it |\n|---|--:|--:|--:|");
  for (const images of [500, 5000]) {
    const [base, head, truth] = makeFiles(images) as [string, string, string];
    const commands = [
      [...PREDGATE, "compare", base, head, "--task", "detection", "--truth", truth, "--format", "json"],
      [PYTHON, join(import.meta.dirname, "detection/with_pycocotools.py"), base, head, truth],
    ];
    const [own, peer] = timeInTurns(commands, rounds) as [Timing, Timing];
    checkAgreement(own, peer);
    const speed = (peer.seconds / own.seconds).toFixed(1);
    console.log(`| ${formatCount(images)} | ${describeTiming(own)} | ${describeTiming(peer)} | ${speed}× |`);
  }
}
