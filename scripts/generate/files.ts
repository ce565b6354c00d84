import { join } from "node:path";
import { configJsonSchema } from "@predgate/runner";
import { createGenerator } from "ts-json-schema-generator";
import { settingsPage } from "./settings-page.js";
import { actionMetadata, reusableWorkflow } from "./workflows.js";

/** The content of each generated file, by its path from the repository's root. */
export function generatedFiles(): Record<string, string> {
  return {
    "action.yml": actionMetadata(),
    ".github/workflows/gate.yml": reusableWorkflow(),
    "docs/settings.md": settingsPage(),
    "schemas/config.schema.json": `${JSON.stringify(configJsonSchema(), null, 2)}\n`,
    "schemas/result.schema.json": schemaOf("Result", "core/src/result.ts"),
    "schemas/history.schema.json": schemaOf("History", "history/src/types.ts"),
  };
}

function schemaOf(type: string, file: string): string {
  const schema = createGenerator({
    path: join(import.meta.dirname, "../../packages", file),
    tsconfig: join(import.meta.dirname, "../../tsconfig.json"),
    type,
    // A later version may add fields.
    additionalProperties: true,
    skipTypeCheck: true,
    // Generic types would get definitions named after their place in the source.
    expose: "none",
    topRef: false,
  }).createSchema(type);
  return `${JSON.stringify(schema, null, 2)}\n`;
}
