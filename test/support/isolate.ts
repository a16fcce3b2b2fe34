import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll } from "vitest";

// No test may see the developer's own settings or cache.
const home = mkdtempSync(path.join(os.tmpdir(), "sightline-home-"));
process.env.SIGHTLINE_CONFIG_DIR = path.join(home, "config");
process.env.SIGHTLINE_CACHE_DIR = path.join(home, "cache");
// A test of the daemon turns it on, and stops it.
process.env.SIGHTLINE_DAEMON = "off";
afterAll(() => rmSync(home, { recursive: true, force: true }));
