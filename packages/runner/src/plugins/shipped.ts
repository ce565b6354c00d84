import diagnostics from "@predgate/plugin-diagnostics";
import loss from "@predgate/plugin-loss";

export const DIAGNOSTICS = "@predgate/plugin-diagnostics";

type Importer = () => Promise<{ default: unknown }>;

interface Package {
  name: string;
  tasks: string[];
  load: Importer;
  /** Whether it is on unless the settings turn it off. Any other is a chunk that loads only when `task` names it. */
  isAlwaysOn?: true;
}

/** `init` asks them in this order, so the more particular come first: a list of tags is also a list of labels. */
const PACKAGES: Package[] = [
  { name: "@predgate/plugin-loss", tasks: [], load: async () => ({ default: loss }), isAlwaysOn: true },
  { name: DIAGNOSTICS, tasks: [], load: async () => ({ default: diagnostics }), isAlwaysOn: true },
  { name: "@predgate/plugin-harnesses", tasks: [], load: () => import("@predgate/plugin-harnesses") },
  { name: "@predgate/plugin-detection", tasks: ["detection"], load: () => import("@predgate/plugin-detection") },
  {
    name: "@predgate/plugin-loss/quantiles",
    tasks: ["quantiles"],
    load: () => import("@predgate/plugin-loss/quantiles"),
  },
  { name: "@predgate/plugin-retrieval", tasks: ["retrieval"], load: () => import("@predgate/plugin-retrieval") },
  { name: "@predgate/plugin-spans", tasks: ["spans"], load: () => import("@predgate/plugin-spans") },
  {
    name: "@predgate/plugin-structured",
    tasks: ["fields", "tool-calls"],
    load: () => import("@predgate/plugin-structured"),
  },
  {
    name: "@predgate/plugin-text",
    tasks: ["transcripts", "translations"],
    load: () => import("@predgate/plugin-text"),
  },
  { name: "@predgate/plugin-answers", tasks: ["answers"], load: () => import("@predgate/plugin-answers") },
  { name: "@predgate/plugin-multilabel", tasks: ["multilabel"], load: () => import("@predgate/plugin-multilabel") },
];

/** Every shipped plugin, by its package's name. */
export const SHIPPED = new Map(PACKAGES.map(({ name, load }) => [name, load]));
export const ALWAYS_ON = new Set(PACKAGES.filter(({ isAlwaysOn }) => isAlwaysOn).map(({ name }) => name));
/** The plugin of each shipped task. One plugin may hold several. */
export const SHIPPED_TASKS = new Map(PACKAGES.flatMap(({ tasks, load }) => tasks.map((task) => [task, load] as const)));

export const packageOfTask = (task: string): string => PACKAGES.find(({ tasks }) => tasks.includes(task))?.name ?? "";
