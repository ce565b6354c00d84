// From the providers' shapes of a tool call to one.
import { type Cell, InputError, quote, type TaskSettings } from "@predgate/core";
import { isObject, readJson, spell } from "../json.js";
import { checkLimit } from "../limits.js";
import { type Options, readOptions } from "../options.js";
import { type Item, UNPARSED } from "../outcomes.js";
import { compareText, toValue } from "../values.js";

/** A row's calls. Each has its tool as the label, and as the text its arguments, or `UNPARSED` and what was written. */
export interface Calls {
  calls: Item[];
  /** The items that are no call, as they were written. */
  strays: string[];
}

const ARGUMENT_KEYS = ["arguments", "args", "input", "parameters"];
const SHAPES = "Write each as `{ name, arguments }`, and `[]` where no tool is called.";

const isAbsent = (value: unknown): boolean =>
  value === null || value === undefined || (typeof value === "string" && /^\s*(?:null\s*)?$/.test(value));

/** The object that holds an item's name and arguments, if it is a call. */
function findCall(item: unknown): (Record<string, unknown> & { name: string }) | undefined {
  const holders = isObject(item) ? [item.function, item] : [];
  return holders.find((holder) => isObject(holder) && typeof holder.name === "string" && holder.name !== "") as never;
}

export const isCall = (item: unknown): boolean => findCall(item) !== undefined;
export const hasArguments = (item: unknown): boolean => ARGUMENT_KEYS.some((key) => key in (findCall(item) ?? {}));

const holdsCalls = (item: object): boolean => Object.values(item).flat().some(hasArguments);

/** Anthropic's `text` and `thinking` blocks. A whole message has a `type` too, but its calls must not be lost unsaid. */
const isOtherBlock = (item: unknown): boolean =>
  item === null || (isObject(item) && !isAbsent(item.type) && !holdsCalls(item));

/** The key of a call that has no arguments, where they seem to be instead. */
function findUnreadKey(call: Record<string, unknown>): string | undefined {
  if (ARGUMENT_KEYS.some((key) => !isAbsent(call[key]))) return undefined;
  return Object.keys(call).find((key) => /args|argument|param|input/i.test(key) && !isAbsent(call[key]));
}

function readArguments(call: Record<string, unknown>, { ignoreCase, skip }: Options): string {
  const unread = findUnreadKey(call);
  if (unread !== undefined) return UNPARSED + spellStray({ [unread]: call[unread] });
  const given = ARGUMENT_KEYS.map((key) => call[key]).find((value) => !isAbsent(value)) ?? {};
  const json = readJson(given);
  return json
    ? JSON.stringify(toValue(json, { ignoreCase, skip, keepsEmpty: true, keepsOrder: true }))
    : UNPARSED + spell(given);
}

/** The cell's items, or `undefined` where it does not parse. */
export function listItems(cell: unknown): unknown[] | undefined {
  const json = isAbsent(cell) || Number.isNaN(cell) ? [] : readJson(cell);
  return json && (Array.isArray(json) ? json : [json]);
}

function readCalls(items: unknown[], options: Options): Calls {
  checkLimit("values", items.length);
  const read: Calls = { calls: [], strays: [] };
  for (const item of items) {
    const call = findCall(item);
    checkLimit("nameLength", call?.name.length ?? 0);
    if (call) read.calls.push({ label: call.name, text: readArguments(call, options) });
    else if (!isOtherBlock(item)) read.strays.push(spellStray(item));
  }
  if (!options.ordered) read.calls.sort((a, b) => compareText(a.label, b.label) || compareText(a.text, b.text));
  return read;
}

function spellStray(item: unknown): string {
  // This refuses an item that is too deep to be spelt.
  toValue(item, { ignoreCase: false, skip: new Set(), keepsEmpty: true, keepsOrder: true });
  return spell(item);
}

/** True arguments under another key would be taken for none, and then any arguments under that key would be right. */
function refuseUnreadArguments(item: unknown): void {
  const call = findCall(item);
  const key = call && findUnreadKey(call);
  if (!call || key === undefined) return;
  throw new InputError(
    `the call to ${quote(call.name)} has its arguments under ${quote(key)}, which is not read. Name that key \`arguments\`.`,
  );
}

export function parseTrueCalls(cell: Cell, settings: TaskSettings): string {
  const items = listItems(cell);
  if (!items) throw new InputError(`${quote(spell(cell))} is not JSON for a call or a list of calls. ${SHAPES}`);
  const read = readCalls(items, readOptions(settings));
  if (read.strays.length > 0) throw new InputError(`${quote(read.strays[0]!)} is not a tool call. ${SHAPES}`);
  items.forEach(refuseUnreadArguments);
  const unparsed = read.calls.find(({ text }) => text.startsWith(UNPARSED));
  if (!unparsed) return JSON.stringify(read);
  const written = quote(unparsed.text.slice(UNPARSED.length));
  throw new InputError(
    `the arguments ${written} of ${quote(unparsed.label)} are not JSON. Write them with \`json.dumps\`.`,
  );
}

export function parseCalls(cell: Cell, settings: TaskSettings): string {
  const items = listItems(cell);
  return items ? JSON.stringify(readCalls(items, readOptions(settings))) : UNPARSED + spell(cell);
}
