import { existsSync, lstatSync, realpathSync } from "node:fs";
import path from "node:path";
import { foldersUpFrom } from "../../workspace/paths.js";
import type { Launch } from "../launch.js";
import { namesIn, type Prepared, textOf, withEnv } from "./probe.js";

export const JAVA_BUILDS = [
  "pom.xml",
  "build.gradle",
  "build.gradle.kts",
  "settings.gradle",
  "settings.gradle.kts",
  ".classpath",
];
const MAX_FOLDERS = 5_000;

/** Conda's scripts find the server and its Java through variables that only an activated environment has. */
export function jvm(launch: Launch): Prepared {
  const above = foldersUpFrom(realpathSync.native(launch.command[0] ?? ""));
  const prefix = above.find((folder) => existsSync(path.join(folder, "conda-meta")));
  if (!prefix) return { launch };
  const home = path.join(prefix, "lib", "jvm");
  const env = { CONDA_PREFIX: prefix, PATH: launch.env.PATH + path.delimiter + path.join(prefix, "bin") };
  return { launch: withEnv(launch, existsSync(home) ? { ...env, JAVA_HOME: home } : env) };
}

/**
 * Without a build file, jdtls takes the first file's folder as the source root and rejects every package declaration.
 */
export function java(given: Launch): Prepared {
  const { launch } = jvm(given);
  const own: { project?: object } = Reflect.get(launch.settings, "java") ?? {};
  if (JAVA_BUILDS.some((name) => existsSync(path.join(launch.root, name)))) return { launch };
  const project = { sourcePaths: sourceRoots(launch.root), ...own.project };
  const settings = { ...launch.settings, java: { ...own, project } };
  return { launch: { ...launch, settings, initializationOptions: { ...launch.initializationOptions, settings } } };
}

/** Infers the source roots from the package declaration of one file in each folder. */
function sourceRoots(root: string): string[] {
  const found = new Set<string>();
  const folders = [root];
  for (const folder of folders) {
    const entries = namesIn(folder).flatMap((name) => (/^\.|^node_modules$/.test(name) ? [] : path.join(folder, name)));
    if (folders.length < MAX_FOLDERS) {
      folders.push(...entries.filter((entry) => lstatSync(entry, { throwIfNoEntry: false })?.isDirectory()));
    }
    const file = entries.find((entry) => entry.endsWith(".java"));
    if (!file) continue;
    const steps = path.relative(root, folder).split(path.sep).filter(Boolean);
    const name = /^\s*package\s+([\p{L}\p{N}_$.]+)\s*;/mu.exec(textOf(file))?.[1]?.split(".") ?? [];
    const start = steps.length - name.length;
    if (start >= 0 && steps.slice(start).join() === name.join()) found.add(steps.slice(0, start).join("/") || ".");
  }
  return [...found];
}
