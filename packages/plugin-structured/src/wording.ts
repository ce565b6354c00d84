import type { Item } from "./outcomes.js";

/** A task's own words for the reports. */
export interface Wording {
  /** The finding that lists the classes which got worse. */
  code: string;
  title: string;
  /** By the kind of outcome, what follows a count of it. */
  faults: Record<string, string>;
  /** What an item is called. */
  item: string;
  /** An item in words, the words for no item, and what goes before either. */
  show(item: Item): string;
  nothing: string;
  nameOf(label: string): string;
}
