// Project checks for Go, Rust, C, Java and Dart.
import { existsSync } from "node:fs";
import path from "node:path";
import { compilationDatabase } from "../toolchains/clang.js";
import { JAVA_BUILDS } from "../toolchains/java.js";
import { runProbe } from "../toolchains/probe.js";
import type { Check } from "./check.js";

export const goModules: Check = (context) => {
  const [manifest] = context.above("go.mod");
  if (!manifest || context.above(path.join("vendor", "modules.txt")).length > 0) return [];
  return context.shared(manifest, () => {
    const [cache] = context.shared("go", () => runProbe(context.environment, ["go"], ["env", "GOMODCACHE"]));
    if (!cache) return [{ text: "go is not on PATH, and gopls cannot load a package without it; install Go" }];
    const text = context.text(manifest) ?? "";
    const replaced = [...text.matchAll(/^(?:replace)?\s*(\S+)(?: v\S+)? =>/gm)].map(([, name]) => name);
    const direct = text.replace(/^exclude \([^)]*\)/gm, "").matchAll(/^(?:require)?\s+(\S+) (v\S+)\s*$/gm);
    // The module cache writes a capital letter as `!` and the lower-case letter.
    const isCached = (module: string) => existsSync(path.join(cache, module.replace(/[A-Z]/g, "!$&").toLowerCase()));
    const missing = [...direct].flatMap(([, name = "", version]) =>
      replaced.includes(name) || isCached(`${name}@${version}`) ? [] : name,
    );
    const causedErrors =
      /^BrokenImport |could not import|no required module|module lookup disabled|missing go\.sum entry/;
    // A workspace may supply them from its own folders.
    const optional = context.above("go.work").length > 0;
    return context
      .notInstalled(manifest, missing, "run `go mod download`", causedErrors)
      .map((each) => ({ ...each, optional }));
  });
};

export const rustSource: Check = (context) =>
  context.shared("rust-src", () => {
    const { environment } = context;
    const [sysroot] = runProbe(environment, ["rustc"], ["--print", "sysroot"]);
    const folders = [environment.env.RUST_SRC_PATH, sysroot && path.join(sysroot, "lib/rustlib/src/rust/library")];
    if (folders.some((folder) => folder && existsSync(path.join(folder, "core")))) return [];
    const text = "the source of Rust's standard library is not installed; run `rustup component add rust-src`";
    // Without the prelude, even `None` looks like a variable, so any error but a syntax error may be false.
    return [{ text, explains: /^(?!syntax-error )/ }];
  });

export const compileCommands: Check = (context) => {
  const { root } = context.environment;
  const isDescribed =
    context.above("compile_commands.json", "compile_flags.txt", ".clangd").length > 0 ||
    context.shared(`database ${root}`, () => compilationDatabase(root));
  if (isDescribed) return [];
  const command =
    context.above("CMakeLists.txt").length > 0 ? "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON" : "bear -- make";
  const text = `there is no compile_commands.json, so clangd guesses include paths and macros; make one, as with \`${command}\``;
  return [{ text, explains: /^pp_file_not_found / }];
};

export const javaBuild: Check = (context) => {
  if (context.above(...JAVA_BUILDS).length > 0) return [];
  const text = "there is no Maven or Gradle build, so jdtls knows only the libraries in lib/; add one";
  return [{ text, explains: /^\d+ The import \S+ cannot be resolved/ }];
};

export const pub: Check = (context) => {
  const [manifest] = context.above("pubspec.yaml");
  if (!manifest || context.above(path.join(".dart_tool", "package_config.json")).length > 0) return [];
  const text = `the packages of ${context.shown(manifest)} are not resolved; run \`dart pub get\``;
  return [
    { text, explains: /^(uri_does_not_exist .*package:|undefined_|\w+_non_(class|type) |non_type_|not_a_type )/ },
  ];
};
