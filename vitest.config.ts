import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    setupFiles: "test/support/isolate.ts",
    // Importing the source again for each file would take a tenth of the run. `isolate.ts` resets what files share.
    isolate: false,
    unstubEnvs: true,
    // Most tests wait for a child process, so no core is kept free.
    maxWorkers: "100%",
    // Only a hang should reach these: real servers start slowly on a busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
