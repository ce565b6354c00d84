// The libraries that have Student's quantile are larger than all of core, and would be parsed at every start.

/** The chance, in one direction, that noise alone takes a change beyond its 95% interval. */
export const TAIL = 0.025;

/** With this many degrees of freedom, Student's distribution is the normal one to the last digit. */
const NORMAL = 1e17;

/** The density at 0: an asymptotic series, which fewer degrees reach by the gamma function's recurrence. */
function peak(degrees: number): number {
  if (degrees < 200) return (peak(degrees + 2) * Math.sqrt(degrees * (degrees + 2))) / (degrees + 1);
  return Math.exp(-1 / (4 * degrees) + 1 / (24 * degrees ** 3)) / Math.sqrt(2 * Math.PI);
}

/** The hypergeometric series ₂F₁(a, 1; c; z). */
function series(a: number, c: number, z: number): number {
  let sum = 1;
  for (let k = 0, term = 1; term > 1e-17 * sum; k++) {
    term *= (z * (a + k)) / (c + k);
    sum += term;
  }
  return sum;
}

/** Newton's method. The tail is convex, so the steps rise from 0 to the answer. */
function solveForTail(tail: number, degrees: number): number {
  const [top, a] = [peak(degrees), (degrees + 1) / 2];
  let t = 0;
  for (let step = Infinity; step > 1e-12 * t; t += step) {
    const density = top * Math.exp(-a * Math.log1p((t * t) / degrees));
    const z = (t * t) / (degrees + t * t);
    // Each form converges quickly on its own side of z = 1/2.
    const beyond =
      z < 0.5 ? 0.5 - density * t * series(a, 1.5, z) : ((density * t) / degrees) * series(a, a + 0.5, 1 - z);
    step = (beyond - tail) / density;
  }
  return t;
}

const known = new Map<string, number>();

/** The value that Student's t exceeds with the chance `tail`, which is at most a half. It is NaN with no degree of freedom. */
export function studentQuantile(tail: number, degrees: number): number {
  const key = `${tail} ${degrees}`;
  if (known.size > 10_000) known.clear();
  if (!known.has(key)) known.set(key, degrees > 0 ? solveForTail(tail, Math.min(degrees, NORMAL)) : Number.NaN);
  return known.get(key)!;
}
