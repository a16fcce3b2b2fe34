import type { Language } from "../../languages/language.js";
import type { Languages } from "../../languages/languages.js";
import { unknownRules } from "../../lifecycle/driver.js";
import { count } from "../../model/text.js";
import { languageAt } from "../common/language-at.js";
import { headStart, runLifecycle } from "./lifecycle-run.js";
import { type DiagnosticsSource, notesOf } from "./source.js";

const ruled = new WeakMap<Language, boolean>();

export function hasLifecycleRules(languages: Languages, language: Language | undefined): boolean {
  if (!language) return false;
  const has =
    ruled.get(language) ?? Boolean(language.lifecycle.dialect ?? languages.capabilities(language.name).callbacks);
  ruled.set(language, has);
  return has;
}

/** Runs the lifecycle rules. A running server may refute a finding, but none is waited for. */
export const lifecycleDiagnosis: DiagnosticsSource = async (call, { files, named, asked }) => {
  const { languages } = call.engine;
  const hasRules = (path: string) => hasLifecycleRules(languages, languageAt(call, path));
  const { roles } = languages;
  const isOwnSource = (path: string) => {
    if (roles.isDependency(path) || roles.roleOf(path) === "vendored") return false;
    const file = call.snapshot.tryRead(path);
    return !file.ok || !roles.generatedKind(file.value);
  };
  const candidates = files.filter(hasRules);
  const start = headStart(call);
  const paths: string[] = [];
  for (const path of candidates) {
    if (!named.has(path) && !isOwnSource(path)) continue;
    paths.push(path);
    start(path);
  }
  const leftOut = candidates.length - paths.length;
  const remarks = [
    ...(leftOut > 0 ? [`left out ${count(leftOut, "generated or vendored file")}; name one to check it`] : []),
    ...unknownRules(call.engine.workspace.settings).map((id) => `the setting rules.${id} names no lifecycle rule`),
  ];
  const unsupported = asked ? [...named].filter((path) => !hasRules(path)) : [];
  const skipped =
    unsupported.length > 0 ? notesOf(new Map([["the language has no lifecycle rules", unsupported]])) : [];
  if (paths.length === 0) return { findings: [], checked: 0, gaps: skipped, remarks };
  const { gaps, ...report } = await runLifecycle(call, paths);
  return { ...report, gaps: [...gaps, ...skipped], remarks };
};
