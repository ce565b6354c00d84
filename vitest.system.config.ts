import { defineConfig } from "vitest/config";
import quick from "./vitest.config.js";

// These tests install packages, fill hundreds of megabytes, or need git-lfs, act, actionlint or Chromium.
export default defineConfig({
  ...quick,
  test: { include: ["test/system/**/*.system.ts"], testTimeout: 300_000, hookTimeout: 600_000, fileParallelism: false },
});
