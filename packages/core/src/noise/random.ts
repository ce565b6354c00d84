import { randomLcg, randomNormal } from "d3-random";
import { mix } from "../rows/hash.js";

/** Uniform draws in [0, 1) that are the same for the same seed, on every machine: `seededRandom(7)()`. */
export function seededRandom(seed: number): () => number {
  // Mixed first, since neighbouring seeds of a linear generator start with neighbouring draws.
  return randomLcg((mix(0x5eed, seed) >>> 0) / 2 ** 32);
}

/** Above this mean, the normal approximation takes the place of adding up the chances. */
const LARGEST_MEAN = 64;
/** Uniform draws are rounded to so many steps, which keeps the sum of chances from falling short of one. */
const STEPS = 4096;

/** Poisson draws, for a bootstrap in which n rows are drawn Poisson(n) times. Every call starts the same series. */
export function poissonDraws(): (mean: number) => number {
  const random = seededRandom(1);
  const normal = randomNormal.source(random)();
  return (mean) => {
    if (mean > LARGEST_MEAN) {
      // The last term is Cornish and Fisher's, for skew.
      const z = normal();
      return Math.round(mean + Math.sqrt(mean) * z + (z * z - 1) / 6);
    }
    const share = (Math.floor(random() * STEPS) + 0.5) / STEPS;
    let count = 0;
    for (let chance = Math.exp(-mean), below = chance; below < share; below += chance) chance *= mean / ++count;
    return count;
  };
}
