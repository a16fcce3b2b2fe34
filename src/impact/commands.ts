// The commands that run some test files, by the runner of each.
import { existsSync } from "node:fs";
import path from "node:path";
import { groupBy, itemAt } from "../model/collections.js";
import { folderOf, type Project } from "./project.js";

/** Past this many, a Go package's tests all run. */
const MOST_NAMED_TESTS = 20;

/** Jest needs it for ES modules. */
const VM_MODULES = "--experimental-vm-modules";
/** The build tags that Go sets by itself, and `ignore`, which is never meant to be set. */
const GO_OWN_TAG =
  /^(ignore|go1\..*|goexperiment\..*|cgo|gc|gccgo|race|[am]san|unix|linux|darwin|windows|\w+bsd|dragonfly|solaris|illumos|aix|plan9|android|ios|js|wasm|wasip1|386|(amd64|arm|loong64|mips|ppc64|riscv64|s390x)(64)?(le)?(\..*)?)$/;

export interface Invocation {
  runner: string;
  /** Where it runs. */
  folder: string;
  env?: Record<string, string>;
  words: string[];
}

interface Runner extends Omit<Invocation, "words"> {
  /** The tests with one key share a command. */
  key: string;
  /** `mostNamed` limits how many test functions the command may list. */
  words(tests: readonly string[], mostNamed?: number): string[];
}

const quoted = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** For a POSIX shell at the root. */
export function shellCommand({ folder, env = {}, words }: Invocation): string {
  const command = [...Object.entries(env).map(([name, value]) => `${name}=${quoted(value)}`), ...words.map(quoted)];
  return folder === "." ? command.join(" ") : `(cd ${quoted(pathFrom(".", folder))} && ${command.join(" ")})`;
}

export class Commands {
  constructor(private readonly project: Project) {}

  /** Shell commands. `unknown` lists the tests whose runner is not known. */
  for(tests: readonly string[]): { commands: string[]; unknown: string[] } {
    const all = tests.map((test) => ({ test, runner: this.runnerOf(test) }));
    const known = all.flatMap(({ test, runner }) => (runner ? [{ test, runner }] : []));
    const commands = [...groupBy(known, ({ runner }) => `${runner.folder}\0${runner.key}`).values()].map((group) => {
      const { runner } = itemAt(group, 0);
      return shellCommand({ ...runner, words: runner.words(group.map(({ test }) => test)) });
    });
    return { commands, unknown: all.flatMap(({ test, runner }) => (runner ? [] : [test])) };
  }

  /** The command that runs one file's tests, and as few others as its runner allows. */
  alone(test: string): Invocation | undefined {
    const runner = this.runnerOf(test);
    return runner && { ...runner, words: runner.words([test], Number.POSITIVE_INFINITY) };
  }

  private runnerOf(test: string): Runner | undefined {
    const family = this.project.familyOf(test);
    if (family === "ecmascript") return this.node(test);
    if (family === "go") return this.go(test);
    if (family === "rust") return this.cargo(test);
    if (family !== "python") return /\.(java|kt|scala)$/.test(test) ? this.jvm(test) : undefined;
    const folder = this.foldersWith(test, ["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"])[0] ?? ".";
    return withPaths("pytest", folder, "pytest");
  }

  private node(test: string): Runner | undefined {
    const packages = this.foldersWith(test, ["package.json"]);
    const [nearest = "."] = packages;
    const runners = [
      { name: "vitest", module: "vitest", command: "npx vitest run" },
      { name: "jest", module: "@jest/globals", command: "npx jest --runTestsByPath" },
      { name: "mocha", module: "mocha", command: "npx mocha" },
      { name: "ava", module: "ava", command: "npx ava" },
      { name: "playwright test", module: "@playwright/test", command: "npx playwright test" },
      { name: "bun test", module: "bun:test", command: "bun test" },
      { name: "--test", module: "node:test", command: "node --test" },
    ];
    const imported = this.project.imports.imports.get(test)?.unresolved ?? [];
    const manifests = packages.map((folder) => this.project.textOf(path.posix.join(folder, "package.json")));
    const script = manifests.map((text) => /"test"\s*:\s*"(.*?)(?<!\\)"/.exec(text)?.[1]).find(Boolean) ?? "";
    const configured = (name: string) =>
      this.foldersWith(
        test,
        ["ts", "mts", "js", "mjs", "cjs", "json"].map((ending) => `${name}.config.${ending}`),
      );
    const runner =
      runners.find(({ module }) => imported.includes(module)) ??
      runners.find(({ name }) => runs(script, name)) ??
      runners.find(({ name }) => configured(name).length > 0 || manifests.some((text) => text.includes(`"${name}":`)));
    if (!runner) return undefined;
    const step = script.split(/&&|;/).find((each) => runs(each, runner.name)) ?? "";
    const command = asInScript(runner.command, step);
    const folder =
      configured(runner.name)[0] ?? packages[manifests.findIndex((text) => text.includes(runner.name))] ?? nearest;
    const env = step.includes(VM_MODULES) && /vitest|jest/.test(command) ? { NODE_OPTIONS: VM_MODULES } : undefined;
    return { ...withPaths(runner.name === "--test" ? runner.module : runner.name, folder, command), env };
  }

  private go(test: string): Runner {
    const folder = this.foldersWith(test, ["go.mod"])[0] ?? ".";
    const tags = goTagsOf(this.project.textOf(test)).join(",");
    const namesIn = (file: string) =>
      (this.project.files.at(file)?.units ?? []).flatMap(({ handle }) =>
        /^(Test(?!Main$)|Example|Fuzz)\w*$/.test(handle) ? [handle] : [],
      );
    const words = (tests: readonly string[], mostNamed = MOST_NAMED_TESTS) => {
      const packages = [...new Set(tests.map(folderOf))];
      const isWhole = [...this.project.tests].every(
        (each) => !packages.includes(folderOf(each)) || tests.includes(each),
      );
      const names = [...new Set(tests.flatMap(namesIn))];
      // A suite's methods run under a test that may stand in another file.
      const hasSuite = tests.some((file) =>
        this.project.files.at(file)?.units.some(({ handle }) => /\.Test/.test(handle)),
      );
      const isNamed = !isWhole && !hasSuite && names.length > 0 && names.length <= mostNamed;
      const only = isNamed ? ["-run", `^(${names.join("|")})$`] : [];
      return [
        "go",
        "test",
        ...(tags ? [`-tags=${tags}`] : []),
        ...packages.map((each) => (each === folder ? "." : `./${path.posix.relative(folder, each)}`)),
        ...only,
      ];
    };
    return { runner: "go", folder, key: `go ${tags}`, words };
  }

  private cargo(test: string): Runner {
    const folder = this.foldersWith(test, ["Cargo.toml"])[0] ?? ".";
    const targetOf = (file: string) =>
      /^tests\/([^/]+?)(\.rs|\/main\.rs)$/.exec(path.posix.relative(folder, file))?.[1];
    if (targetOf(test)) {
      return {
        runner: "cargo",
        folder,
        key: "integration",
        words: (tests) => ["cargo", "test", ...tests.flatMap((each) => ["--test", targetOf(each) ?? ""])],
      };
    }
    // A unit test's name starts with the path of its module.
    const moduleOf = (file: string) =>
      /^src\/(?!bin\/|lib\.rs|main\.rs)(.*?)(\/mod)?\.rs$/.exec(path.posix.relative(folder, file))?.[1];
    const words = (tests: readonly string[]) => {
      const modules = tests.map(moduleOf);
      const filters = modules.every(Boolean) ? modules.map((each) => `${each?.replaceAll("/", "::")}::`) : [];
      return ["cargo", "test", ...(filters.length > 0 ? ["--", ...filters] : [])];
    };
    return { runner: "cargo", folder, key: "unit", words };
  }

  private jvm(test: string): Runner | undefined {
    const classOf = (file: string) => path.posix.basename(file).replace(/\.\w+$/, "");
    const wrapper = (folder: string, name: string, otherwise: string) =>
      this.has(folder, name) ? `./${name}` : otherwise;
    const maven = this.foldersWith(test, ["pom.xml"]).at(-1);
    if (maven !== undefined) {
      const options = ["test", "-Dsurefire.failIfNoSpecifiedTests=false"];
      const words = (tests: readonly string[]) => [
        wrapper(maven, "mvnw", "mvn"),
        ...options,
        `-Dtest=${tests.map(classOf).join(",")}`,
      ];
      return { runner: "Maven", folder: maven, key: "maven", words };
    }
    const [module] = this.foldersWith(test, ["build.gradle", "build.gradle.kts"]);
    if (module === undefined) return undefined;
    const folder = this.foldersWith(test, ["settings.gradle", "settings.gradle.kts"])[0] ?? module;
    const task = ["", ...path.posix.relative(folder, module).split("/").filter(Boolean), "test"].join(":");
    const words = (tests: readonly string[]) => [
      wrapper(folder, "gradlew", "gradle"),
      task,
      ...tests.flatMap((each) => ["--tests", classOf(each)]),
    ];
    return { runner: "Gradle", folder, key: task, words };
  }

  /** The folders above a file that contain any of these files, nearest first. */
  private foldersWith(file: string, names: readonly string[]): string[] {
    const folders: string[] = [];
    for (let at = file; folderOf(at) !== at; at = folderOf(at)) folders.push(folderOf(at));
    return folders.filter((folder) => names.some((name) => this.has(folder, name)));
  }

  private has(folder: string, name: string): boolean {
    const { fence, root } = this.project.index.call.engine.workspace;
    const absolute = path.resolve(root, folder, name);
    return fence.contains(absolute) && existsSync(absolute);
  }
}

/** Without the tags that its constraint asks for, `go test` leaves a file out and passes. */
function goTagsOf(text: string): string[] {
  const [, constraint = ""] = /^\/\/go:build (.*)/m.exec(text.split(/^package /m, 1).join("")) ?? [];
  const wanted = constraint.replace(/!\s*(\([^)]*\)|[\w.]+)/g, "").match(/[\w.]+/g) ?? [];
  return wanted.filter((tag) => !GO_OWN_TAG.test(tag)).sort();
}

const runs = (script: string, name: string) =>
  script.split(/[\s&;/]+/).some((word) => word.replace(/\.js$/, "") === name);

/** A runner's command with the settings, loaders and flags that the project's own script gives it. */
function asInScript(command: string, script: string): string {
  const config = script.match(/(?<= )(--config|-c)[ =][\w@./-]+/g) ?? [];
  const loaders: string[] = script.match(/--(import|require|loader)[ =][\w@./-]+|--experimental-[\w-]+/g) ?? [];
  if (command === "node --test") {
    return [/\btsx .*--test/.test(script) && loaders.length === 0 ? "npx tsx --test" : command, ...loaders].join(" ");
  }
  if (command === "npx mocha")
    return [command, ...config.filter((each) => each.startsWith("--")), ...loaders].join(" ");
  return [command, ...(/vitest|jest/.test(command) ? config : [])].join(" ");
}

/** A path that starts with a dash would be taken for an option. */
const pathFrom = (folder: string, file: string) => path.posix.relative(folder, file).replace(/^[-@]/, "./$&");

function withPaths(runner: string, folder: string, command: string): Runner {
  return {
    runner,
    folder,
    key: command,
    words: (tests) => [...command.split(" "), ...tests.map((test) => pathFrom(folder, test))],
  };
}
