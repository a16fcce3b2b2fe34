import { defineConfig } from "vitest/config";
import suite from "../../vitest.config.js";

// These checks install packages, so `npm test` leaves them out. They install the last commit, not the work tree.
export default defineConfig({
  test: { ...suite.test, include: ["test/installs/*.check.ts"], testTimeout: 900_000, fileParallelism: false },
});
