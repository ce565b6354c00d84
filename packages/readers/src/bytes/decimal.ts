const POWERS = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** A number whose one mark may separate either thousands or decimals. */
export const THOUSANDS = /^[+-]?[1-9]\d{0,2}[,.]\d{3}$/;

/** The number that the text spells in decimal, else NaN. Unlike `Number`, it takes neither "" nor "0x1f". */
export function numberOf(text: string): number {
  return DECIMAL.test(text) ? Number(text) : Number.NaN;
}

/** Whether a cell spells a number, with a decimal point or a decimal comma. */
export function isNumber(cell: string): boolean {
  return !Number.isNaN(numberOf(cell.trim().replace(",", ".")));
}

/** a·b − product, exactly, where product is a·b rounded (Dekker's product). */
function productError(a: number, b: number, product: number): number {
  const aHigh = a * 134217729 - (a * 134217729 - a);
  const bHigh = b * 134217729 - (b * 134217729 - b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

/** (high·shift + low) / divisor, correctly rounded, or NaN when it is too near a tie to tell. */
function divide(high: number, shift: number, low: number, divisor: number): number {
  const top = high * shift;
  const quotient = top / divisor;
  const back = quotient * divisor;
  const remainder = top - back - productError(quotient, divisor, back) + (productError(high, shift, top) + low);
  const above = quotient + (remainder / divisor) * (1 + 1e-9);
  return above === quotient + (remainder / divisor) * (1 - 1e-9) ? above : Number.NaN;
}

/** For up to 19 digits, with a sign and a modest exponent. */
function longNumber(bytes: Uint8Array, start: number, end: number, point: number): number {
  const negative = bytes[start] === 45;
  let i = negative ? start + 1 : start;
  let high = 0;
  let low = 0;
  let lowDigits = 0;
  let pointAt = -1;
  const first = i;
  for (; i < end; i++) {
    const digit = bytes[i]! - 48;
    if (digit >= 0 && digit <= 9) {
      if (high < 1e14) high = high * 10 + digit;
      else {
        low = low * 10 + digit;
        lowDigits++;
      }
    } else if (digit + 48 === point && pointAt < 0) pointAt = i;
    else break;
  }
  if (i - first <= (pointAt < 0 ? 0 : 1) || lowDigits > 4) return Number.NaN;
  let decimals = pointAt < 0 ? 0 : i - pointAt - 1;
  if (i < end) {
    // Only the exponent that printf writes: e, a sign and two digits.
    const tens = bytes[i + 2]! - 48;
    const ones = bytes[i + 3]! - 48;
    const sign = 44 - bytes[i + 1]!;
    if (end - i !== 4 || (bytes[i]! | 32) !== 101 || sign * sign !== 1) return Number.NaN;
    if (tens < 0 || tens > 9 || ones < 0 || ones > 9) return Number.NaN;
    decimals -= sign * (tens * 10 + ones);
  }
  if (decimals < 0 || decimals > 22) return Number.NaN;
  const value = lowDigits === 0 ? high / POWERS[decimals]! : divide(high, POWERS[lowDigits]!, low, POWERS[decimals]!);
  return negative ? -value : value;
}

/** This many digits fit in a 32-bit integer. */
const SHORT = 9;

/** The same double as `Number` gives, without making a string. NaN means "ask `numberOf`". */
export function quickNumber(bytes: Uint8Array, start: number, end: number, point: number): number {
  let digits = 0;
  let pointAt = -1;
  let at = start;
  for (const last = end - start > SHORT ? start : end; at < last; at++) {
    const digit = bytes[at]! - 48;
    if (digit >= 0 && digit <= 9) digits = (digits * 10 + digit) | 0;
    else if (digit + 48 === point && pointAt < 0 && at > start) pointAt = at;
    else break;
  }
  // The plus tells the engine that this is a number, so that it does not box every cell's value.
  if (at < end || at === start) return +longNumber(bytes, start, end, point);
  return pointAt < 0 ? digits : digits / POWERS[end - pointAt - 1]!;
}
