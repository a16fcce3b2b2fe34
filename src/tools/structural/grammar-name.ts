import type { Call } from "../../engine/call.js";
import type { Language } from "../../languages/language.js";
import { SightlineError } from "../../model/errors.js";
import { likelyMeant } from "../../model/schema.js";
import { Dialects } from "../../search/ast-grep/dialects.js";

/** One of Sightline's own grammars, by its name, an alias or a file ending. */
export function grammarNamed({ engine: { languages } }: Call, given: string): Language {
  const language =
    languages.named(given.toLowerCase()) ??
    languages.named(new Dialects(languages).canonical(given)) ??
    languages.forPath(`file.${given}`);
  if (language) return language;
  const meant = likelyMeant(given, languages.names);
  const mend = meant ? `Did you mean ${meant}?` : `The grammars are ${languages.names.join(", ")}.`;
  throw new SightlineError("bad-argument", `There is no grammar named ${given}`, mend);
}
