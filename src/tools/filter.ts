import type { Call } from "../engine/call.js";
import type { DefinitionFilter } from "../index/reader.js";
import { SightlineError } from "../model/errors.js";
import { likelyMeant } from "../model/schema.js";

interface FilterArguments {
  kinds?: readonly string[];
  paths?: readonly string[];
  language?: string;
}

/** A tool's arguments as the index takes them. Throws for a path that the fence refuses, or an unknown language. */
export function filterOf({ engine }: Call, { kinds, paths, language }: FilterArguments): DefinitionFilter {
  const { languages, workspace } = engine;
  const name = language && (languages.named(language.toLowerCase()) ?? languages.forPath(`file.${language}`))?.name;
  if (language && !name) {
    const meant = likelyMeant(language, languages.names);
    const mend = meant ? `Did you mean ${meant}?` : `The languages are ${languages.names.join(", ")}.`;
    throw new SightlineError("bad-argument", `There is no language named ${language}`, mend);
  }
  return {
    kinds,
    paths: paths?.map((given) => workspace.fence.locate(given).path),
    languages: name ? [name] : undefined,
  };
}
