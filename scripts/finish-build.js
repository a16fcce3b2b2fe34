// The steps of the build that follow the compiler.
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { CATALOGUE_FILE } from "../dist/tools/catalogue.js";
import { TOOLS } from "../dist/tools/registry.js";

const { bin } = JSON.parse(readFileSync("package.json", "utf8"));
chmodSync(bin.sightline, 0o755);

const listings = TOOLS.map(({ name, aliases, description, parameters, requiresOneOf, writes }) => ({
  name,
  aliases,
  description,
  parameters,
  requiresOneOf,
  writes,
}));
writeFileSync(CATALOGUE_FILE, JSON.stringify(listings));
