import { defineConfig } from "vitest/config";
import suite from "../../vitest.config.js";

// These take long, so `npm test` leaves them out.
export default defineConfig({
  test: { ...suite.test, include: ["test/slow/*.check.ts"], testTimeout: 400_000 },
});
