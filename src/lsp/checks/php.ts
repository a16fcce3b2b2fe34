import { existsSync } from "node:fs";
import path from "node:path";
import { type Check, valueIn } from "./check.js";

export const composer: Check = async (context) => {
  const [manifest] = context.above("composer.json");
  if (!manifest) return [];
  const { parse } = await import("jsonc-parser");
  const data: unknown = parse(context.text(manifest) ?? "");
  const vendor = String(Reflect.get(valueIn(data, "config"), "vendor-dir") ?? "vendor");
  // One package can replace another, so check for Composer's install record rather than for each package.
  if (existsSync(path.resolve(path.dirname(manifest), vendor, "composer", "installed.json"))) return [];
  // The names without a vendor are PHP and its extensions.
  const names = ["require", "require-dev"]
    .flatMap((key) => Object.keys(valueIn(data, key)))
    .filter((name) => name.includes("/"));
  return context.notInstalled(
    manifest,
    names,
    "run `composer install`",
    /^\S+ (Undefined (?!variable)|Method '.*' is not compatible)/,
  );
};
