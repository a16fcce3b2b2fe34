// Comments in the analysed code that silence a finding.
import type { Report } from "./rule.js";
import type { CallSite, FlowFile } from "./values/graph.js";

/** `sightline-ignore [rule, ...][: reason]` */
const DIRECTIVE = /sightline-ignore(?![\w-])((?:[ \t,]+[a-z]+(?:-[a-z]+)+)*)/;
const STANDS_ALONE = /^[\s{]*[^\w\s"'`]+\s*sightline-ignore/;

/** A directive counts on the line of the use or the first line of its callback, or alone on the line above either. */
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

/** Whether a hook has the `exhaustive-deps` lint switched off, which shows that its dependencies are deliberate. */
export function waivesDependencies({ file, call }: CallSite): boolean {
  const above = file.source.lines.slice(Math.max(1, file.lineAt(call.start) - 1));
  const own = file.source.text.slice(call.start, call.end);
  return own.includes("exhaustive-deps") || /disable-next-line.*exhaustive-deps/.test(above);
}
