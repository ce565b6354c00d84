import { Scalar, stringify } from "yaml";
import { ACTION_INPUTS, type Input, OUTPUTS, SETTING_INPUTS } from "../../packages/action/src/interface.js";

const INPUTS: readonly Input[] = [...SETTING_INPUTS, ...ACTION_INPUTS];

// The token comes as a secret. The artifact inputs belong in jobs that make predictions or check nothing out.
const NOT_IN_WORKFLOW = ["github-token", "baseline-artifact", "post-result"];
const PATH_OUTPUTS = ["result", "report", "html", "history-html", "history-site", "history-json"];

/** `action.yml`. Settings get no default, which would override the config file. */
export function actionMetadata(): string {
  return yamlFile({
    name: "predgate",
    description: "Fails a pull request whose model predictions got worse, and says why",
    branding: { icon: "check-square", color: "green" },
    inputs: byName(INPUTS, (input) => ({ description: describe(input), default: input.default })),
    outputs: byName(outputs(), ({ description }) => ({ description })),
    runs: { using: "node24", main: "packages/action/launch.js" },
  });
}

/** `.github/workflows/gate.yml`, which other repositories call. */
export function reusableWorkflow(): string {
  const inputs = INPUTS.filter(({ name }) => !NOT_IN_WORKFLOW.includes(name));
  const scalars = outputs().filter(({ name }) => !PATH_OUTPUTS.includes(name));
  const upload = {
    name: "result-artifact",
    description: "Uploads the result as an artifact of this name, for `post-result`",
  };
  return yamlFile({
    name: "Gate predictions",
    on: {
      workflow_call: {
        inputs: byName([...inputs, upload], workflowInput),
        secrets: { token: { description: "A token to use in place of the job's own", required: false } },
        outputs: byName(scalars, ({ name, description }) => ({
          description,
          value: expression(`jobs.gate.outputs.${name}`),
        })),
      },
    },
    // It names no permissions, and so has its caller's. Asking for more than the caller grants would fail at the start.
    jobs: {
      gate: {
        "runs-on": "ubuntu-latest",
        outputs: byName(scalars, ({ name }) => expression(`steps.predgate.outputs.${name}`)),
        steps: [
          {
            uses: pinned("actions/checkout", "v7.0.1", "3d3c42e5aac5ba805825da76410c181273ba90b1"),
            with: { "persist-credentials": false },
          },
          {
            id: "predgate",
            // A release pins this to its own version.
            uses: "OWNER/predgate@main",
            with: {
              ...byName(inputs, ({ name }) => expression(`inputs.${name}`)),
              "github-token": expression("secrets.token || github.token"),
            },
          },
          {
            if: expression("!cancelled() && inputs.result-artifact && steps.predgate.outputs.result"),
            uses: pinned("actions/upload-artifact", "v7.0.1", "043fb46d1a93c77aae656e7c1c64a875d1fc6a0a"),
            with: {
              name: expression("inputs.result-artifact"),
              path: expression("steps.predgate.outputs.result"),
              overwrite: true,
            },
          },
        ],
      },
    },
  });
}

/** An input's description, with its choices unless it names them already. */
export function describe({ description, choices = [] }: Input): string {
  if (choices.every((choice) => description.includes(`\`${choice}\``))) return description;
  return `${description.replace(/\.$/, "")}. One of ${choices.map((choice) => `\`${choice}\``).join(", ")}`;
}

// Settings are strings even where they hold a number or a flag: GitHub turns an unset one into 0 or false.
function workflowInput(input: Input): object {
  const description = describe(input);
  if (input.default === "true" || input.default === "false")
    return { description, type: "boolean", default: input.default === "true" };
  return { description, type: "string", default: input.default };
}

function outputs(): Input[] {
  return Object.entries(OUTPUTS).map(([name, description]) => ({ name, description }));
}

function byName(items: readonly Input[], make: (item: Input) => unknown): Record<string, unknown> {
  return Object.fromEntries(items.map((item) => [item.name, make(item)]));
}

/** An action by its commit, since a tag can be moved, and a caller's repository may allow only pinned actions. */
function pinned(action: string, version: string, commit: string): Scalar {
  return Object.assign(new Scalar(`${action}@${commit}`), { comment: ` ${version}` });
}

function expression(text: string): string {
  return `\${{ ${text} }}`;
}

function yamlFile(content: object): string {
  const notice = "# Written by `npm run generate`: edit scripts/generate/workflows.ts.";
  return `${notice}\n${stringify(content, { lineWidth: 0 })}`;
}
