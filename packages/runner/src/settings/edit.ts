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

/** Every node, with a way to find what stands in its place later. */
function listNodes({ visit, isPair, isSeq }: ConfigEditor["yaml"], document: Document): Map<Node, () => unknown> {
  const nodes = new Map<Node, () => unknown>();
  visit(document, {
    Node(key, node, path) {
      const parent = path.at(-1);
      nodes.set(node, () => (isPair(parent) ? parent.value : isSeq(parent) && parent.items[key as number]));
    },
  });
  return nodes;
}

/** `text` must be a config that `readConfig` accepts. */
export async function editConfig(text: string, edit: (editor: ConfigEditor) => void | Promise<void>): Promise<string> {
  const { default: yaml } = await import("yaml");
  const read = (source: string): Document =>
    liftComments(yaml, yaml.parseDocument(source, { schema: "failsafe", logLevel: "error" }));
  const document = read(text);
  const before = listNodes(yaml, document);
  await edit({ document, parse: (source) => read(source).contents!, yaml });

  // The comments of a node that is gone pass to the one in its place, or else to the file.
  const after = listNodes(yaml, document);
  for (const [node, findSuccessor] of before) {
    if (after.has(node)) continue;
    const successor = findSuccessor() as Node;
    for (const place of ["commentBefore", "comment"] as const) {
      const [heir, to] = after.has(successor) ? [successor, place] : [document, "comment" as const];
      if (node[place]) heir[to] = [heir[to] ?? [], node[place]].flat().join("\n");
    }
  }
  const edited = document.toString({ lineWidth: 0 });
  return text.includes("\r\n") ? edited.replace(/\r?\n/g, "\r\n") : edited;
}
