// Simulated images, and a detector that sees each object through noise.
import { seededRandom } from "@predgate/core";
import { randomNormal } from "d3-random";

/** `box` is left, top, width and height in pixels. */
export interface Thing {
  label: number;
  box: number[];
  score: number;
}

export interface Scene {
  truth: Thing[];
  base: Thing[];
  head: Thing[];
}

export interface World {
  /** How common each class is. */
  shares: number[];
  /** The mean number of true boxes in an image. */
  objects: number;
  /** Each image is filled up to so many detections, with false ones of low score. */
  detections: number;
}

const [WIDTH, HEIGHT] = [640, 480];

const round = (value: number, digits: number): number => Number(value.toFixed(digits));

/** Gives one image at each call. `damage` is 0 for a PR that is as good as the base, and 1 for a worse one. */
export function sceneDrawer({ shares, objects, detections }: World, seed: number, damage: number): () => Scene {
  const random = seededRandom(seed);
  const normal = randomNormal.source(random)();
  const total = shares.reduce((sum, share) => sum + share);

  function drawLabel(): number {
    let rest = random() * total;
    const label = shares.findIndex((share) => {
      rest -= share;
      return rest <= 0;
    });
    return 1 + Math.max(0, label);
  }
  function drawBox(): number[] {
    const size = 12 * 20 ** random();
    const [width, height] = [size * (0.6 + 0.8 * random()), size * (0.6 + 0.8 * random())];
    return [random() * (WIDTH - width), random() * (HEIGHT - height), width, height].map((side) => round(side, 2));
  }
  function blur([x, y, width, height]: number[], noise: number): number[] {
    const sides = [x! + width! * noise * normal(), y! + height! * noise * normal()];
    return [...sides, width! * Math.exp(noise * normal()), height! * Math.exp(noise * normal())].map((side) =>
      round(side, 2),
    );
  }
  /** Both models find the same objects hard, so their mistakes are partly shared. */
  function detect(truth: Thing[], eases: number[], worse: number): Thing[] {
    const found = truth.flatMap(({ label, box }, at): Thing[] => {
      const ease = eases[at]! + 0.6 * normal() - 0.3 * worse;
      if (ease < -1) return [];
      const score = 1 / (1 + Math.exp(-1.5 * ease));
      const best = { label: random() < 0.05 ? drawLabel() : label, box: blur(box, 0.05 + 0.008 * worse), score };
      return random() < 0.3 ? [best, { label, box: blur(box, 0.15), score: score * random() ** 2 }] : [best];
    });
    while (found.length < detections)
      found.push({ label: drawLabel(), box: drawBox(), score: random() ** (detections / 2) * 0.6 });
    return found.map((thing) => ({ ...thing, score: round(0.001 + 0.999 * thing.score, 5) }));
  }
  return () => {
    const count = Math.floor(random() * (2 * objects + 1));
    const truth = Array.from({ length: count }, () => ({ label: drawLabel(), box: drawBox(), score: 1 }));
    const ofImage = 0.5 * normal();
    const eases = truth.map(() => 0.5 + ofImage + 0.7 * normal());
    return { truth, base: detect(truth, eases, 0), head: detect(truth, eases, damage) };
  };
}

export const falling = (classes: number, power: number): number[] =>
  Array.from({ length: classes }, (_, rank) => (rank + 1) ** -power);

/** A COCO truth, and a list of results for each side. */
export function toCoco(scenes: Scene[], names: string[]): Record<keyof Scene, string> {
  const list = (side: keyof Scene) =>
    scenes.flatMap((scene, at) =>
      scene[side].map(({ label, box, score }) => ({ image_id: at + 1, category_id: label, bbox: box, score })),
    );
  const annotations = list("truth").map(({ score: _, ...box }, at) => ({
    id: at + 1,
    ...box,
    area: round(box.bbox[2]! * box.bbox[3]!, 2),
    iscrowd: 0,
  }));
  const images = scenes.map((_, at) => ({ id: at + 1, file_name: `${at + 1}.jpg`, width: WIDTH, height: HEIGHT }));
  const categories = names.map((name, at) => ({ id: at + 1, name }));
  return {
    truth: JSON.stringify({ info: {}, images, categories, annotations }),
    base: JSON.stringify(list("base")),
    head: JSON.stringify(list("head")),
  };
}
