// Changes a config's text, keeping its comments and every value as it was typed.
import type { Document, Node } from "yaml";

export interface ConfigEditor {
  /** Every scalar in it is text, so that `07` is not written back as `7`. */
  document: Document;
  /** The node for some YAML text, such as `flowYaml` gives. Add values only through this, so that each keeps its type. */
  parse(text: string): Node;
  yaml: typeof import("yaml");
}

/** The parser gives a list all the comments that follow it. Those after a blank line are about the list's mapping. */
function liftComments({ visit, isSeq }: ConfigEditor["yaml"], document: Document): Document {
  visit(document, {
    Map(_, map) {
      const list = map.items.at(-1)?.value;
      const gap = isSeq(list) ? (list.comment?.indexOf("\n\n") ?? -1) : -1;
      if (!isSeq(list) || gap < 0) return;
      map.comment = [list.comment!.slice(gap + 1), map.comment ?? []].flat().join("\n");
      list.comment = list.comment!.slice(0, gap);
    },
  });
  return document;
}

/** `text` must be a config that `readConfig` accepts. */
export async function editConfig(text: string, edit: (editor: ConfigEditor) => void | Promise<void>): Promise<string> {
  const { default: yaml } = await import("yaml");
  const read = (source: string): Document =>
    liftComments(yaml, yaml.parseDocument(source, { schema: "failsafe", logLevel: "error" }));
  const document = read(text);
  await edit({ document, parse: (source) => read(source).contents!, yaml });
  const edited = document.toString({ lineWidth: 0 });
  return text.includes("\r\n") ? edited.replace(/\r?\n/g, "\r\n") : edited;
}
