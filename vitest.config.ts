import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@predgate\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@predgate\/([\w-]+)\/internal$/, replacement: `${packages}/$1/src/internal.ts` },
      { find: "@predgate/plugin-loss/quantiles", replacement: `${packages}/plugin-loss/src/quantiles/index.ts` },
    ],
  },
  test: {
    include: ["packages/*/test/**/*.test.ts", "test/**/*.test.ts"],
    // Tests spend part of their time waiting for git and for other processes, so a spare worker keeps the cores busy.
    maxWorkers: availableParallelism() + 1,
    // Loading the source once for each worker, not for each file, means that tests must undo what they change.
    isolate: false,
    unstubEnvs: true,
    env: {
      // These tests use no network, and extra certificates add a tenth of a second to every start of Node.
      NODE_EXTRA_CA_CERTS: "",
      // Starting git costs more the more memory a worker holds. This makes glibc give freed arrays back.
      MALLOC_MMAP_THRESHOLD_: "131072",
    },
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
