// Synthetic test sets for the tasks whose output is text or JSON. Rows differ in difficulty, and two models share
// about half of their mistakes. `damage` is 0 for a PR that is as good as the base.
import { seededRandom } from "@predgate/core";

type Random = () => number;

interface Drawn {
  truth: unknown[];
  base: unknown[];
  head: unknown[];
}

export type Draw = (rows: number, seed: number, damage: number) => Drawn;

const SYLLABLES = "ba ce di fo gu ha je ki lo mu na pe ri so tu va".split(" ");
const VOCABULARY = Array.from({ length: 20_000 }, (_, rank) =>
  [...rank.toString(16)].map((digit) => SYLLABLES[Number.parseInt(digit, 16)]).join(""),
);

/** Common words are short, and a word's frequency falls with its rank, as in Zipf's law. */
const drawWord = (random: Random): string => VOCABULARY[Math.floor(VOCABULARY.length ** random()) - 1]!;
const repeat = <T>(times: number, make: () => T): T[] => Array.from({ length: Math.floor(times) }, make);

/** `spoil` copies a truth, and asks `errs` at each part of it. */
function drawRows<T>(
  rate: number,
  make: (random: Random) => T,
  spoil: (truth: T, errs: () => boolean, random: Random) => unknown,
) {
  return (rows: number, seed: number, damage: number) => {
    const random = seededRandom(seed);
    const drawn = repeat(rows, () => {
      const truth = make(random);
      const difficulty = -Math.log(1 - random());
      const shared: number[] = [];
      const [base, head] = [1, 1 + 0.1 * damage].map((weakness) => {
        let part = 0;
        function errs(): boolean {
          shared[part] ??= random();
          const luck = random() < 0.7 ? shared[part]! : random();
          part++;
          return luck < rate * weakness * difficulty;
        }
        return spoil(truth, errs, random);
      });
      return { truth, base, head };
    });
    return {
      truth: drawn.map(({ truth }) => truth),
      base: drawn.map(({ base }) => base),
      head: drawn.map(({ head }) => head),
    };
  };
}

function spoilWords(text: string, errs: () => boolean, random: Random): string {
  const words = text.split(" ").flatMap((word) => {
    if (!errs()) return [word];
    const kind = random();
    return kind < 0.2 ? [] : kind < 0.4 ? [word, drawWord(random)] : [drawWord(random)];
  });
  return words.join(" ");
}

const drawSentence = (random: Random, longest: number): string[] =>
  repeat(3 + (longest - 2) * random(), () => drawWord(random));

/** Utterances of 3 to 30 words, with about one word in nine wrong. */
export const drawTranscripts: Draw = drawRows(0.11, (random) => drawSentence(random, 30).join(" "), spoilWords);

/** Sentences of 3 to 45 words with punctuation. Outputs are about as long as their references, where BLEU has its kink. */
export const drawTranslations: Draw = drawRows(
  0.4,
  (random) =>
    `${drawSentence(random, 45)
      .map((word) => (random() < 0.08 ? `${word},` : word))
      .join(" ")}.`,
  spoilWords,
);

/** Each wrong leaf is left out, or has another value. */
function spoilJson(value: unknown, errs: () => boolean, random: Random): unknown {
  if (Array.isArray(value)) return value.map((item) => spoilJson(item, errs, random));
  if (typeof value !== "object") return errs() ? (random() < 0.3 ? null : drawWord(random)) : value;
  return Object.fromEntries(Object.entries(value!).map(([key, part]) => [key, spoilJson(part, errs, random)]));
}

const drawPrice = (random: Random): number => Math.floor(1e4 * random()) / 100;

/** Invoices of one to eight lines, which the models list in another order. */
export const drawInvoices: Draw = drawRows(
  0.1,
  (random) => ({
    vendor: { name: drawWord(random), town: drawWord(random) },
    total: drawPrice(random),
    items: repeat(1 + 8 * random(), () => ({
      name: drawWord(random),
      count: Math.ceil(5 * random()),
      price: drawPrice(random),
    })),
  }),
  (invoice, errs, random) => spoilJson({ ...invoice, items: invoice.items.toReversed() }, errs, random),
);

/** Up to three calls to ten tools. The models answer in OpenAI's shape. */
export const drawCalls: Draw = drawRows(
  0.08,
  (random) =>
    repeat(4 * random(), () => ({
      name: `tool_${Math.floor(10 * random())}`,
      arguments: { town: drawWord(random), limit: Math.ceil(20 * random()) },
    })),
  (calls, errs, random) =>
    calls.map((call) => ({
      type: "function",
      function: {
        name: errs() ? "tool_0" : call.name,
        arguments: JSON.stringify(spoilJson(call.arguments, errs, random)),
      },
    })),
);
