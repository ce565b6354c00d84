// Lists and mappings that a file holds as text: as JSON, or as Python and NumPy print them.
import type { Cell } from "@predgate/core";
import { LIMITS } from "../limits.js";

/** Why a text is not a list or mapping. */
export class LiteralError extends Error {
  /** Whether it was printed with `...` in place of some items. */
  constructor(
    message: string,
    readonly isCut = false,
  ) {
    super(message);
  }
}

const CLOSERS: Record<string, string> = { "[": "]", "(": ")", "{": "}" };
const WORDS = new Map<string, Cell>([
  ...["True", "true", "np.True_"].map((word): [string, Cell] => [word, true]),
  ...["False", "false", "np.False_"].map((word): [string, Cell] => [word, false]),
  ...["None", "null"].map((word): [string, Cell] => [word, null]),
  ...["nan", "NaN"].map((word): [string, Cell] => [word, Number.NaN]),
  ...["inf", "Infinity"].map((word): [string, Cell] => [word, Infinity]),
  ...["-inf", "-Infinity"].map((word): [string, Cell] => [word, -Infinity]),
]);
const ESCAPES: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  b: "\b",
  f: "\f",
  "\\": "\\",
  "/": "/",
  "'": "'",
  '"': '"',
};
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(000[\da-fA-F]{5}|0010[\da-fA-F]{4})|(.))/gs;

const NUMBER = /[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?![\w.])/y;
const WORD = /-?[A-Za-z_][\w.]*/y;
/** A call that only wraps its first argument. Any further argument is a keyword, such as `dtype=object`. */
const WRAPPER = /^(?:(?:np|numpy)\.\w+|array|tensor|list|tuple|set|frozenset)$/;
const KEYWORDS = /(?:,\s*\w+=(?:\([^()]*\)|[^(),]+))*\s*\)/y;
const OPENING = /^(?:[[({]|(?:array|tensor|list|tuple|set|frozenset)\()/;

function unescapeText(text: string): string {
  return text.replace(ESCAPE, (all, byte, short, long, letter) => {
    if (letter !== undefined) return ESCAPES[letter] ?? all;
    return String.fromCodePoint(Number.parseInt(byte ?? short ?? long, 16));
  });
}

class Parser {
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly asSpelt: boolean,
  ) {}

  readAll(): Cell {
    const value = this.readValue(0);
    if (this.peek() !== undefined) throw this.unexpected();
    return value;
  }

  /** The next character that is not white space. */
  private peek(): string | undefined {
    while (this.text.charCodeAt(this.at) <= 32) this.at++;
    return this.text[this.at];
  }

  private take(character: string): boolean {
    const found = this.peek() === character;
    if (found) this.at++;
    return found;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return undefined;
    const start = this.at;
    this.at = pattern.lastIndex;
    return this.text.slice(start, this.at);
  }

  private unexpected(): LiteralError {
    if (this.at >= this.text.length) return new LiteralError("it is never closed");
    const isCut = this.text.startsWith("...", this.at) || this.text[this.at] === "…";
    return new LiteralError(`it goes wrong at character ${this.at + 1}`, isCut);
  }

  private readValue(depth: number): Cell {
    if (depth > LIMITS.nesting) throw new LiteralError(`it nests past the limit of ${LIMITS.nesting} levels`);
    const first = this.peek();
    if (first === "'" || first === '"') return this.readText(first);
    if (first === "[" || first === "(" || first === "{") return this.readGroup(first, depth + 1);
    const number = this.match(NUMBER);
    if (number === undefined) return this.readWord(depth + 1);
    // A double would round a long integer, and an id such as 007 has to keep its zeros.
    return this.asSpelt || /^-?(?:\d{16,}|0\d+)$/.test(number) ? number : Number(number);
  }

  private readText(quote: string): string {
    const { text } = this;
    const start = this.at + 1;
    let escaped = false;
    for (this.at = start; text[this.at] !== quote; this.at++) {
      if (this.at >= text.length) throw this.unexpected();
      if (text[this.at] !== "\\") continue;
      escaped = true;
      this.at++;
    }
    const inner = text.slice(start, this.at++);
    return escaped ? unescapeText(inner) : inner;
  }

  private readWord(depth: number): Cell {
    const start = this.at;
    const word = this.match(WORD) ?? "";
    if (WORDS.has(word)) return WORDS.get(word)!;
    const next = this.text[this.at];
    if ((word === "u" || word === "b") && (next === "'" || next === '"')) return this.readText(next);
    if (!WRAPPER.test(word) || !this.take("(")) {
      this.at = start;
      throw this.unexpected();
    }
    const value = this.peek() === ")" ? [] : this.readValue(depth);
    if (this.match(KEYWORDS) === undefined) throw this.unexpected();
    return value;
  }

  /** A list, tuple, set or mapping. NumPy separates items with spaces, and Python with commas. */
  private readGroup(opener: string, depth: number): Cell {
    const closer = CLOSERS[opener]!;
    const items: Cell[] = [];
    const keys: string[] = [];
    let commas = 0;
    this.at++;
    while (!this.take(closer)) {
      const item = this.readValue(depth);
      const isKey = opener === "{" && keys.length === items.length && typeof item !== "object" && this.take(":");
      if (isKey) keys.push(String(item));
      else if (keys.length > 0) throw this.unexpected();
      items.push(isKey ? this.readValue(depth) : item);
      if (this.take(",")) commas++;
      else if (this.peek() !== closer && (opener !== "[" || commas > 0 || this.text.charCodeAt(this.at - 1) > 32)) {
        throw this.unexpected();
      }
    }
    if (opener === "(" && items.length === 1 && commas === 0) throw new LiteralError("a tuple of one needs a comma");
    if (opener !== "{" || keys.length < items.length) return items;
    return Object.fromEntries(keys.map((key, index) => [key, items[index]!]));
  }
}

/** Whether a text starts as a list or mapping does. */
export function opensLiteral(text: string): boolean {
  return OPENING.test(text);
}

/** Parses a list or mapping, or throws a `LiteralError`. With `asSpelt`, numbers stay the text that spells them. */
export function parseLiteral(text: string, asSpelt = false): Cell {
  return new Parser(text, asSpelt).readAll();
}
