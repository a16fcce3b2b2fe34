// The comments by which code says that a finding is known.
import type { Report } from "./rule.js";
import type { CallSite, FlowFile } from "./values/graph.js";

/** `sightline-ignore`, then perhaps the rules that it is for, then perhaps a colon and the reason. */
const DIRECTIVE = /sightline-ignore(?![\w-])((?:[ \t,]+[a-z]+(?:-[a-z]+)+)*)/;
const STANDS_ALONE = /^[\s{]*[^\w\s"'`]+\s*sightline-ignore/;

/** By a comment at the use or at the first line of its callback: on that line, or alone on the line above. */
export function isSuppressed(rule: string, { file, at, subject }: Report): boolean {
  const unit = subject?.file.unitOf(subject.id);
  return (
    isWaived(file, at, rule) ||
    silences(file, file.lineAt(at), rule) ||
    (subject !== undefined && unit !== undefined && silences(subject.file, unit.startLine, rule))
  );
}

function silences({ source: { lines } }: FlowFile, line: number, rule: string): boolean {
  const above = line > 1 ? lines.slice(line - 1) : "";
  return [lines.slice(line), STANDS_ALONE.test(above) ? above : ""].some((text) => {
    const rules = DIRECTIVE.exec(text)?.[1];
    return rules !== undefined && (rules === "" || rules.split(/[ \t,]+/).includes(rule));
  });
}

function isWaived(file: FlowFile, at: number, rule: string): boolean {
  const waiver = file.language.lifecycle.waivers?.[rule];
  return waiver !== undefined && new RegExp(waiver).test(file.source.lines.slice(file.lineAt(at)));
}

/** Whoever switched off the linter's check of a hook's dependencies has thought about them. */
export function waivesDependencies({ file, call }: CallSite): boolean {
  const above = file.source.lines.slice(Math.max(1, file.lineAt(call.start) - 1));
  const own = file.source.text.slice(call.start, call.end);
  return own.includes("exhaustive-deps") || /disable-next-line.*exhaustive-deps/.test(above);
}
