/** A task's own words for the reports. */
export interface Wording {
  /** The finding that lists the classes which got worse. */
  code: string;
  title: string;
  /** By the kind of outcome, what follows a count of it. */
  faults: Record<string, string>;
  /** What an item is called. */
  item: string;
  /** An item in words: its name, and the text in which differences are marked. `text` is absent for no item. */
  show(label: string, text: string | undefined): [name: string, value: string];
}
