/** The n-grams of an output, as a tree in which each extends a shorter one by a symbol. The root is n-gram 0. */
export class NGrams {
  /** For each n-gram: the one that it extends, its last symbol, and how often the output holds it. */
  private readonly parents: number[] = [0];
  private readonly symbols: number[] = [0];
  private readonly counts: number[] = [0];
  /** An open hash table of the n-grams. A `Map` takes several times as long. */
  private readonly places: Int32Array;
  private readonly shift: number;

  constructor(
    output: number[],
    private readonly longest: number,
  ) {
    this.shift = Math.clz32(2 * longest * output.length + 1);
    this.places = new Int32Array(2 ** (32 - this.shift));
    for (let start = 0; start < output.length; start++) {
      const end = Math.min(start + longest, output.length);
      for (let at = start, gram = 0; at < end; at++) {
        const place = this.placeOf(gram, output[at]!);
        gram = this.places[place] ||= this.add(gram, output[at]!);
        this.counts[gram]!++;
      }
    }
  }

  /** For each length from 1, how many of the output's n-grams are right. Each counts as often as one reference holds it. */
  countRight(references: number[][]): number[] {
    const right = new Array<number>(this.longest).fill(0);
    const credited = new Int32Array(this.counts.length);
    for (const reference of references) {
      const seen = new Int32Array(this.counts.length);
      for (let start = 0; start < reference.length; start++) {
        const end = Math.min(start + this.longest, reference.length);
        for (let at = start, gram = 0; at < end; at++) {
          gram = this.places[this.placeOf(gram, reference[at]!)]!;
          if (gram === 0) break;
          if (++seen[gram]! <= credited[gram]! || credited[gram] === this.counts[gram]) continue;
          credited[gram]!++;
          right[at - start]!++;
        }
      }
    }
    return right;
  }

  private add(parent: number, symbol: number): number {
    this.parents.push(parent);
    this.symbols.push(symbol);
    return this.counts.push(0) - 1;
  }

  /** Where an n-gram is, or the free place where it belongs. */
  private placeOf(parent: number, symbol: number): number {
    const { places, parents, symbols } = this;
    let place = Math.imul(Math.imul(parent, 0x85ebca6b) ^ symbol, 0x9e3779b1) >>> this.shift;
    for (let gram = places[place]!; gram !== 0; gram = places[place]!) {
      if (parents[gram] === parent && symbols[gram] === symbol) break;
      place = (place + 1) & (places.length - 1);
    }
    return place;
  }
}

/** How many n-grams of each length from 1 a list of `size` symbols has. */
export function countAll(size: number, longest: number): number[] {
  const counts: number[] = [];
  for (let shorter = 0; shorter < longest; shorter++) counts.push(Math.max(0, size - shorter));
  return counts;
}
