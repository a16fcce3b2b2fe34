// The checks for languages whose server leans on a build or a toolchain.
import { existsSync } from "node:fs";
import path from "node:path";
import { compilationDatabase } from "../toolchains/clang.js";
import { JAVA_BUILDS } from "../toolchains/java.js";
import { ask } from "../toolchains/probe.js";
import type { Check } from "./check.js";

export const goModules: Check = (place) => {
  const [manifest] = place.above("go.mod");
  if (!manifest || place.above(path.join("vendor", "modules.txt")).length > 0) return [];
  return place.shared(manifest, () => {
    const [cache] = place.shared("go", () => ask(place.surroundings, ["go"], ["env", "GOMODCACHE"]));
    if (!cache) return [{ text: "go is not on PATH, and gopls cannot load a package without it; install Go" }];
    const text = place.text(manifest) ?? "";
    const replaced = [...text.matchAll(/^(?:replace)?\s*(\S+)(?: v\S+)? =>/gm)].map(([, name]) => name);
    const direct = text.replace(/^exclude \([^)]*\)/gm, "").matchAll(/^(?:require)?\s+(\S+) (v\S+)\s*$/gm);
    // The cache spells a capital as `!` and the small letter.
    const isCached = (module: string) => existsSync(path.join(cache, module.replace(/[A-Z]/g, "!$&").toLowerCase()));
    const missing = [...direct].flatMap(([, name = "", version]) =>
      replaced.includes(name) || isCached(`${name}@${version}`) ? [] : name,
    );
    const follows = /^BrokenImport |could not import|no required module|module lookup disabled|missing go\.sum entry/;
    // A workspace may supply them from its own folders.
    const optional = place.above("go.work").length > 0;
    return place
      .notInstalled(manifest, missing, "run `go mod download`", follows)
      .map((each) => ({ ...each, optional }));
  });
};

export const rustSource: Check = (place) =>
  place.shared("rust-src", () => {
    const { surroundings } = place;
    const [sysroot] = ask(surroundings, ["rustc"], ["--print", "sysroot"]);
    const folders = [surroundings.env.RUST_SRC_PATH, sysroot && path.join(sysroot, "lib/rustlib/src/rust/library")];
    if (folders.some((folder) => folder && existsSync(path.join(folder, "core")))) return [];
    const text = "the source of Rust's standard library is not installed; run `rustup component add rust-src`";
    // With no prelude, even `None` is taken for a variable.
    return [{ text, explains: /^(?!syntax-error )/ }];
  });

export const compileCommands: Check = (place) => {
  const { root } = place.surroundings;
  const isDescribed =
    place.above("compile_commands.json", "compile_flags.txt", ".clangd").length > 0 ||
    place.shared(`database ${root}`, () => compilationDatabase(root));
  if (isDescribed) return [];
  const command =
    place.above("CMakeLists.txt").length > 0 ? "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON" : "bear -- make";
  const text = `there is no compile_commands.json, so clangd guesses include paths and macros; make one, as with \`${command}\``;
  return [{ text, explains: /^pp_file_not_found / }];
};

export const javaBuild: Check = (place) => {
  if (place.above(...JAVA_BUILDS).length > 0) return [];
  const text = "there is no Maven or Gradle build, so jdtls knows only the libraries in lib/; add one";
  return [{ text, explains: /^\d+ The import \S+ cannot be resolved/ }];
};

export const pub: Check = (place) => {
  const [manifest] = place.above("pubspec.yaml");
  if (!manifest || place.above(path.join(".dart_tool", "package_config.json")).length > 0) return [];
  const text = `the packages of ${place.shown(manifest)} are not resolved; run \`dart pub get\``;
  return [
    { text, explains: /^(uri_does_not_exist .*package:|undefined_|\w+_non_(class|type) |non_type_|not_a_type )/ },
  ];
};
