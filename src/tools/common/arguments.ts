// Resolves the paths and languages in a call's arguments.
import { statSync } from "node:fs";
import type { Call } from "../../engine/call.js";
import type { DefinitionFilter } from "../../index/reader.js";
import type { Language } from "../../languages/language.js";
import { SightlineError } from "../../model/errors.js";
import { likelyMeant } from "../../model/schema.js";
import { count } from "../../model/text.js";
import { Dialects } from "../../search/ast-grep/dialects.js";
import type { SourceFile } from "../../workspace/source-file.js";

interface FilterArguments {
  kinds?: readonly string[];
  paths?: readonly string[];
  language?: string;
}

/** A tool's arguments as an index filter. Throws for a forbidden path or an unknown language. */
export function filterOf(call: Call, { kinds, paths, language }: FilterArguments): DefinitionFilter {
  return {
    kinds,
    languages: language ? [languageNamed(call, language).name] : undefined,
    paths: paths?.map((given) => call.engine.workspace.fence.locate(given).path),
  };
}

/** The paths that are files rather than folders, as results show them. */
export function namedFiles({ engine }: Call, paths: readonly string[] = []): string[] {
  const located = paths.map((given) => engine.workspace.fence.locate(given));
  return located.filter(({ absolute }) => !statSync(absolute).isDirectory()).map(({ path }) => path);
}

/** A language by its name, an alias or a file extension. */
export function languageNamed({ engine: { languages } }: Call, given: string): Language {
  const language =
    languages.named(given.toLowerCase()) ??
    languages.named(new Dialects(languages).canonical(given)) ??
    languages.forPath(`file.${given}`);
  if (language) return language;
  const meant = likelyMeant(given, languages.names);
  const fix = meant ? `Did you mean ${meant}?` : `The languages are ${languages.names.join(", ")}.`;
  throw new SightlineError("bad-argument", `There is no language named ${given}`, fix);
}

export function linePastEnd({ path, lines }: SourceFile, line: number): SightlineError {
  const problem = `Line ${line} is past the end of ${path}, which has ${count(lines.count, "line")}`;
  return new SightlineError("bad-argument", problem, `Give a line from 1 to ${lines.count}.`);
}
