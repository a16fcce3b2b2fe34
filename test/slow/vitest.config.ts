import { defineConfig } from "vitest/config";
import suite from "../../vitest.config.js";

// These servers take long to start, so `npm test` leaves them out.
export default defineConfig({
  test: { ...suite.test, include: ["test/slow/*.check.ts"], testTimeout: 400_000 },
});
