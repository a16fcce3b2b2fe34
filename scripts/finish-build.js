// The steps of the build that follow the compiler.
import { chmodSync, existsSync, readFileSync } from "node:fs";

const { bin } = JSON.parse(readFileSync("package.json", "utf8"));
if (existsSync(bin.sightline)) chmodSync(bin.sightline, 0o755);
