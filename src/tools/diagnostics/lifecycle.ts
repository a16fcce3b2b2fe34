import type { Call } from "../../engine/call.js";
import { Confirmer } from "../../entries/confirm.js";
import { analyse, findingsIn } from "../../entries/lifecycle.js";
import { originsFor } from "../../entries/origins.js";
import { groupBy } from "../../model/collections.js";
import { count } from "../../model/text.js";
import { languageAt } from "../common/language-at.js";
import { type DiagnosticsSource, notesOf } from "./source.js";

const FIRST_FILES = 16;

/** Code that runs later than what it uses is valid. A warm server may refute a finding, but none is waited for. */
export const lifecycleDiagnosis: DiagnosticsSource = async (call, { files, named, asked }) => {
  const { languages } = call.engine;
  const ruled = new Set(languages.names.filter((name) => languages.capabilities(name).callbacks));
  const hasRules = (path: string) => {
    const language = languageAt(call, path);
    return language !== undefined && (ruled.has(language.name) || language.lifecycle.rules !== undefined);
  };
  const { roles } = languages;
  const isPeoplesOwn = (path: string) => {
    if (roles.isDependency(path) || roles.roleOf(path) === "vendored") return false;
    const file = call.snapshot.tryRead(path);
    return !file.ok || !roles.machineMade(file.value);
  };
  const candidates = files.filter(hasRules);
  prepareParsers(call, candidates);
  const paths = candidates.filter((path) => named.has(path) || isPeoplesOwn(path));
  const passedOver = candidates.length - paths.length;
  const remarks =
    passedOver > 0 ? [`left out ${count(passedOver, "generated or vendored file")}; name one to check it`] : [];
  const unsupported = asked ? [...named].filter((path) => !hasRules(path)) : [];
  const skipped =
    unsupported.length > 0 ? notesOf(new Map([["the language has no lifecycle rules", unsupported]])) : [];
  if (paths.length === 0) return { findings: [], checked: 0, gaps: skipped, remarks };

  parseFirst(call, paths);
  const confirmer = new Confirmer(call, call.semantic);
  const origins = await originsFor(call, paths);
  const analysis = await analyse(call, { paths, follow: "none", judgesDropped: true, origins }, confirmer);
  // A command would wait for their end anyway, and this way they go while the rules run.
  if (call.oneShot) call.engine.syntax.pool.releaseIdle();
  const { subjects, gaps } = analysis.program;
  const findings = await findingsIn(analysis, new Set(paths), confirmer);
  return { findings, checked: subjects.length, gaps: [...gaps, ...skipped], remarks };
};

/** They start up while the files are read. */
function prepareParsers({ engine: { languages, syntax } }: Call, paths: readonly string[]): void {
  const byLanguage = groupBy(paths, (path) => languages.forPath(path));
  const [commonest] = [...byLanguage].sort(([, a], [, b]) => b.length - a.length);
  const [language, files = []] = commonest ?? [];
  for (let parser = 0; language && parser < Math.min(files.length, syntax.pool.size); parser++)
    syntax.prepare(language);
}

/** So that the parsers have work while the origins are searched for. */
function parseFirst({ engine: { syntax }, snapshot }: Call, paths: readonly string[]): void {
  const files = paths.slice(0, FIRST_FILES).map((path) => snapshot.tryRead(path));
  void Promise.allSettled(files.flatMap((file) => (file.ok ? syntax.factsOf(file.value) : [])));
}
