// Writes settings as lines of a config.
import type { Settings } from "./schema.js";

/** Settings that are written as a comment, for the user to take or leave. */
export interface Choice {
  why: string;
  settings: Settings;
}

const COMMENT_WIDTH = 110;

export const indent = (lines: string[]): string[] => lines.map((line) => line && `  ${line}`);

/** A sentence as comment lines. No line break in a user's text can end the comment. */
export function comment(sentence: string): string[] {
  const lines: string[] = [];
  for (const word of sentence.split(/[\s\p{Cc}]+/u)) {
    const last = lines.at(-1);
    if (last && last.length + word.length < COMMENT_WIDTH) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(`# ${word}`);
  }
  return lines;
}

/** A value on one line: `{ metric: f1, tolerance: 0.01 }`. */
export async function flowYaml(value: unknown): Promise<string> {
  const { default: yaml } = await import("yaml");
  const document = new yaml.Document(value, { aliasDuplicateObjects: false });
  yaml.visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === "string" && /[\p{Cc}\u2028\u2029]/u.test(scalar.value)) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document
    .toString({ collectionStyle: "flow", lineWidth: 0, doubleQuotedAsJSON: true })
    .trimEnd()
    .replace(/\n\s*/g, " ");
}

/** A line for each setting, and for each gate, measure and plugin. */
export async function settingLines(settings: Settings): Promise<string[]> {
  const lines: string[] = [];
  for (const [name, value] of Object.entries(settings)) {
    if (value === undefined) continue;
    const isBlock = ["gates", "measures", "plugins"].includes(name) && Object.keys(value).length > 0;
    lines.push(isBlock ? `${name}:` : `${name}: ${await flowYaml(value)}`);
    for (const [key, item] of isBlock ? Object.entries(value) : [])
      lines.push(`  ${Array.isArray(value) ? "-" : `${await flowYaml(key)}:`} ${await flowYaml(item)}`);
  }
  return lines;
}
