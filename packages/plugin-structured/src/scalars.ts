// One spelling for each value, so that equal values are equal texts.

const JSON_NUMBER = /^(-?)(0|[1-9]\d*)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;
const PLAIN_NUMBER = /^-?[1-9]\d{0,15}(?:\.\d{0,15}[1-9])?$/;
const PLAIN_TEXT = /^[!-~]+(?: [!-~]+)*$/;
/** A number with more zeros than this at either end keeps an exponent. */
const MOST_ZEROS = 30;

/** No text starts with a space, so a boolean equals no text. */
const BOOLEANS = [" false", " true"];

/** The exact decimal, with no needless zero: `12.50` and `1.25e1` give `12.5`. */
function spellNumber([, sign, whole, fraction = "", exponent = "0"]: RegExpExecArray): string {
  const all = `${whole}${fraction}`.replace(/^0+/, "");
  let end = all.length;
  while (end > 0 && all[end - 1] === "0") end--;
  if (end === 0) return "0";
  const digits = all.slice(0, end);
  const power = BigInt(exponent) + BigInt(all.length - end - fraction.length);
  const point = digits.length + Number(power);
  if (power > MOST_ZEROS || point < -MOST_ZEROS) return `${sign}${digits}e${power}`;
  if (power >= 0) return sign + digits.padEnd(point, "0");
  return point > 0
    ? `${sign}${digits.slice(0, point)}.${digits.slice(point)}`
    : `${sign}0.${"0".repeat(-point)}${digits}`;
}

export function spellScalar(value: unknown, ignoreCase: boolean): string {
  if (typeof value === "boolean") return BOOLEANS[Number(value)]!;
  const given = String(value);
  if (PLAIN_NUMBER.test(given)) return given;
  const cased = ignoreCase ? given.toLowerCase() : given;
  const isPlain = cased.length < 1000 && PLAIN_TEXT.test(cased);
  const text = isPlain
    ? cased
    : cased
        .normalize("NFC")
        .replace(/\p{White_Space}+/gu, " ")
        .trim();
  const number = JSON_NUMBER.exec(text);
  return number ? spellNumber(number) : text;
}

/** A value for a report. Text that could be taken for a boolean, or for nothing, is in quotes. */
export function showScalar(spelt: string): string {
  return /^(?:true|false|null|)$/.test(spelt) ? `"${spelt}"` : spelt.trimStart();
}
