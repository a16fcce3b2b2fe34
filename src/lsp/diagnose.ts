// The ways to get a file's diagnostics from a server.
import * as lsp from "vscode-languageserver-protocol";
import { mapped, type Outcome } from "../model/result.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { Client, Scope } from "./client.js";
import { uriOf } from "./convert.js";
import { within } from "./waiting.js";

type Diagnosis = Promise<Outcome<lsp.Diagnostic[]>>;

/** Some servers never publish for a clean file, so the wait needs a limit. */
const PUBLISH_MS = 10_000;
/** A server may publish in steps, such as syntax first and types next. */
const QUIET_MS = 250;

export async function diagnose(client: Client, file: SourceFile, scope: Scope): Diagnosis {
  if (client.launch.server.diagnostics === "tsserver") return askTsserver(client, file, scope);
  if (client.launch.server.diagnostics === "on-change") return afterAnalysis(client, file, scope);
  const refusal = await client.prepare(scope);
  if (refusal) return { ok: false, reason: refusal };

  const canPull = () => client.supports(lsp.DocumentDiagnosticRequest.method);
  const publishedAt = () => {
    const document = client.documents.get(file.absolute);
    return document?.file.text === file.text ? document.publishedAt : undefined;
  };
  if (!canPull()) client.documents.renew(file, await waitForDebounce(client, scope));
  const hasNews = () => canPull() || Boolean(publishedAt() ?? client.failure);
  await within(PUBLISH_MS, scope.signal, (late) => client.changes.until(hasNews, late));
  if (canPull()) return pull(client, file, scope);

  const quietIn = () => (publishedAt() ?? 0) + QUIET_MS - Date.now();
  while (quietIn() > 0 && !scope.signal.aborted && !client.failure) await client.pause(quietIn(), scope.signal);
  if (publishedAt()) return { ok: true, value: client.documents.lastPublished(file.absolute) };
  return { ok: false, reason: client.failure ?? `pending: ${client.id} has published no diagnostics yet` };
}

/**
 * Waits out the server's debounce delay, during which it may check one file against the old text of another. Returns
 * the time at which the delay ends.
 */
async function waitForDebounce(client: Client, { signal }: Scope): Promise<number> {
  const { diagnosticsDelayMs } = client.launch.server;
  const { lastChangeAt } = client.documents;
  if (!diagnosticsDelayMs || !lastChangeAt) return 0;
  const time = lastChangeAt + diagnosticsDelayMs + 2 * QUIET_MS;
  while (Date.now() < time && !signal.aborted && !client.failure) await client.pause(time - Date.now(), signal);
  return time;
}

/** For a server that publishes nothing for a clean file. A hover response shows that it has analysed the text. */
async function afterAnalysis(client: Client, file: SourceFile, scope: Scope): Diagnosis {
  const place = { textDocument: { uri: uriOf(file.absolute) }, position: lsp.Position.create(0, 0) };
  const answer = await client.request(lsp.HoverRequest.type, place, scope);
  if (!answer.ok) return answer;
  await client.pause(QUIET_MS, scope.signal);
  const refusal = await client.prepare(scope);
  return refusal ? { ok: false, reason: refusal } : { ok: true, value: client.documents.lastPublished(file.absolute) };
}

async function pull(client: Client, file: SourceFile, scope: Scope): Diagnosis {
  const textDocument = { uri: uriOf(file.absolute) };
  const report = await client.request(lsp.DocumentDiagnosticRequest.type, { textDocument }, scope);
  // We send no previous result id, so "unchanged" refers to what the server last published.
  return mapped(report, (answer) =>
    answer && "items" in answer ? (answer.items ?? []) : client.documents.lastPublished(file.absolute),
  );
}

interface TsserverDiagnostic {
  start: { line: number; offset: number };
  end: { line: number; offset: number };
  text: string;
  code: number;
  category: string;
}

/** typescript-language-server publishes in unversioned parts and never marks the last, so ask tsserver directly. */
async function askTsserver(client: Client, file: SourceFile, scope: Scope): Diagnosis {
  const found: TsserverDiagnostic[] = [];
  for (const kind of ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"]) {
    const parameters = { command: "typescript.tsserverRequest", arguments: [kind, { file: uriOf(file.absolute) }] };
    const answer = await client.request(lsp.ExecuteCommandRequest.type, parameters, scope);
    if (!answer.ok) return answer;
    if (!Array.isArray(answer.value?.body)) return { ok: false, reason: `${client.id} gave no diagnostics` };
    found.push(...answer.value.body);
  }
  const { Error: error, Warning: warning, Information: information } = lsp.DiagnosticSeverity;
  const value = found.map(({ start, end, text, code, category }) => ({
    range: lsp.Range.create(start.line - 1, start.offset - 1, end.line - 1, end.offset - 1),
    severity: category === "error" ? error : category === "warning" ? warning : information,
    code,
    message: text,
  }));
  return { ok: true, value };
}
