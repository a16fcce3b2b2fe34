import { existsSync } from "node:fs";
import path from "node:path";
import { type Check, valueIn } from "./check.js";

export const composer: Check = async (place) => {
  const [manifest] = place.above("composer.json");
  if (!manifest) return [];
  const { parse } = await import("jsonc-parser");
  const data: unknown = parse(place.text(manifest) ?? "");
  const vendor = String(Reflect.get(valueIn(data, "config"), "vendor-dir") ?? "vendor");
  // A package may be provided by another, so only Composer's own record tells that it has run.
  if (existsSync(path.resolve(path.dirname(manifest), vendor, "composer", "installed.json"))) return [];
  // The names without a vendor are PHP and its extensions.
  const names = ["require", "require-dev"]
    .flatMap((key) => Object.keys(valueIn(data, key)))
    .filter((name) => name.includes("/"));
  return place.notInstalled(
    manifest,
    names,
    "run `composer install`",
    /^\S+ (Undefined (?!variable)|Method '.*' is not compatible)/,
  );
};
