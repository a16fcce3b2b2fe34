import * as lsp from "vscode-languageserver-protocol";
import { remember, uniqueBy } from "../model/collections.js";
import type { Position } from "../model/lines.js";
import { nameAt } from "../model/names.js";
import { mapped, type Outcome } from "../model/result.js";
import { clip, oneLine } from "../model/text.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { SourceFile } from "../workspace/source-file.js";
import { howToTrust } from "../workspace/trust.js";
import { languageIdOf, type ServerDescription } from "./catalog.js";
import type { Client } from "./client.js";
import {
  callItemOf,
  changeOf,
  completionsOf,
  diagnosticOf,
  locationOf,
  locationsOf,
  signaturesOf,
  symbolsOf,
  textOf,
  toPosition,
  toRange,
  uriOf,
  workspaceSymbolOf,
} from "./convert.js";
import { diagnose } from "./diagnose.js";
import { Disclosure } from "./disclosure.js";
import { OTHER_LINE_BREAKS } from "./documents.js";
import { virtualPath } from "./libraries.js";
import {
  type CodeAction,
  type Completion,
  keyOf,
  type NamedLocation,
  OPERATIONS,
  type ProposedChange,
  type Range,
  type ServerCall,
  type ServerDiagnostic,
  type ServerLocation,
  type ServerSymbol,
  type Signature,
} from "./types.js";

const BUILD_ERROR_CHARACTERS = 160;

type Files = readonly SourceFile[];

/** Runs one operation under the call's time limit. */
export type Bounded = <T>(work: (signal: AbortSignal) => Promise<Outcome<T>>) => Promise<Outcome<T>>;

/** One call's use of one server. Every answer is about the text of the call's snapshot. */
export class ServerSession {
  readonly id: string;
  readonly server: ServerDescription;
  readonly disclosure: Disclosure;
  /** A report needs a file's symbols for each of its timers. */
  private readonly symbols = new Map<SourceFile, Promise<Outcome<ServerSymbol[]>>>();

  constructor(
    private readonly client: Client,
    private readonly snapshot: Snapshot,
    private readonly bounded: Bounded,
    private readonly fixedNotes: readonly string[] = [],
  ) {
    this.id = client.id;
    this.server = client.launch.server;
    this.disclosure = new Disclosure(this.server, snapshot, (file, position) => this.definitionFilesAt(file, position));
  }

  /** Warnings that apply to every answer of this server. */
  get notes(): readonly string[] {
    return [...this.fixedNotes, ...this.buildProblems()];
  }

  /** Errors that the server reported in a Maven or Gradle file, which mean that it did not load the project. */
  buildProblems(): string[] {
    const found = this.server.checks?.includes("java-build") ? this.client.documents.buildError() : undefined;
    const file = found && this.snapshot.tryRead(found.absolute);
    if (!found || !file?.ok) return [];
    const cause = clip(oneLine(textOf(found.error.message)), BUILD_ERROR_CHARACTERS);
    return [`${this.id} could not load ${file.value.path} (${cause}); get the build to run, with its dependencies`];
  }

  /** The LSP language id, if this server handles the file. */
  languageOf(file: string): string | undefined {
    return this.client.launch.admits(file) ? languageIdOf(this.server, file) : undefined;
  }

  /** The operations that the server offers. */
  operations(): string[] {
    return Object.entries(OPERATIONS).flatMap(([name, method]) => (this.client.supports(method) ? [name] : []));
  }

  /** Notes on what this server cannot do because the project is not trusted. */
  trustNotes(): string[] {
    const { untrustedLimit } = this.server;
    return untrustedLimit ? [`${this.id} ${untrustedLimit}; ${howToTrust(this.client.launch.project)}`] : [];
  }

  /** The text of a library source that is not a file, such as a class in a JAR. */
  async virtualFile(uri: string): Promise<SourceFile | undefined> {
    const [shown, method] = [virtualPath(this.server, uri), this.server.virtualFiles?.method];
    if (!shown || !method) return undefined;
    const text = await this.ask(new lsp.RequestType<object, unknown, unknown>(method), { uri }, [], false);
    return text.ok && typeof text.value === "string" && text.value ? new SourceFile(shown, uri, text.value) : undefined;
  }

  documentSymbols(file: SourceFile): Promise<Outcome<ServerSymbol[]>> {
    return remember(this.symbols, file, async () =>
      mapped(await this.ask(lsp.DocumentSymbolRequest.type, about(file), [file], false), symbolsOf),
    );
  }

  async definition(file: SourceFile, position: Position): Promise<Outcome<ServerLocation[]>> {
    const found = await this.locate(lsp.DefinitionRequest.type, at(file, position), [file]);
    if (!this.server.referencesAtDeclaration || !found.ok || found.value.length > 0) return found;
    const isHere = ({ start, end }: Range) =>
      start.line === position.line && start.column <= position.column && position.column < end.column;
    const symbols = await this.documentSymbols(file);
    const own = symbols.ok ? symbols.value.find(({ selection }) => isHere(selection)) : undefined;
    if (own) return { ok: true, value: [{ absolute: file.absolute, ...own.selection }] };
    // The server answers from the text that it last compiled, so wait for this text's diagnostics and ask again.
    await this.protocolDiagnostics(file);
    return this.locate(lsp.DefinitionRequest.type, at(file, position), [file]);
  }

  declaration(file: SourceFile, position: Position): Promise<Outcome<ServerLocation[]>> {
    return this.locate(lsp.DeclarationRequest.type, at(file, position), [file]);
  }

  typeDefinition(file: SourceFile, position: Position): Promise<Outcome<ServerLocation[]>> {
    return this.locate(lsp.TypeDefinitionRequest.type, at(file, position), [file]);
  }

  implementation(file: SourceFile, position: Position, alsoOpen: Files = []): Promise<Outcome<ServerLocation[]>> {
    return this.locate(lsp.ImplementationRequest.type, at(file, position), [...alsoOpen, file]);
  }

  /** Includes the declaration. Opening the files in `alsoOpen` makes the server load their projects. */
  async references(file: SourceFile, position: Position, alsoOpen: Files = []): Promise<Outcome<ServerLocation[]>> {
    if (!this.server.referencesAtDeclaration) return this.referencesAt(file, position, alsoOpen);
    const found = await this.definition(file, position);
    const [declared] = found.ok ? found.value : [];
    if (!declared) return found;
    const home = this.snapshot.tryRead(declared.absolute);
    if (!home.ok) return { ok: false, reason: `${this.id} lists references only of the workspace's own symbols` };
    const uses = await this.referencesAt(home.value, declared.start, alsoOpen);
    return mapped(uses, (listed) => uniqueBy([declared, ...listed], keyOf));
  }

  private referencesAt(file: SourceFile, position: Position, alsoOpen: Files): Promise<Outcome<ServerLocation[]>> {
    const parameters = { ...at(file, position), context: { includeDeclaration: true } };
    return this.locate(lsp.ReferencesRequest.type, parameters, [...alsoOpen, file]);
  }

  /** Empty where the server has nothing to say. */
  async hover(file: SourceFile, position: Position): Promise<Outcome<string>> {
    const answer = await this.ask(lsp.HoverRequest.type, at(file, position), [file]);
    if (!answer.ok || !answer.value) return mapped(answer, () => "");
    const [refusal] = (await this.definitionFilesAt(file, position)).flatMap(
      (each) => this.disclosure.accessErrorOf(each) ?? [],
    );
    if (refusal) return { ok: false, reason: `it is defined in a file that may not be read: ${refusal.message}` };
    return { ok: true, value: await this.disclosure.masked(file, textOf(answer.value.contents)) };
  }

  /** Makes the server load the file's project, and treat it as the current one. */
  async visit(file: SourceFile): Promise<void> {
    await this.ask(lsp.HoverRequest.type, at(file, { line: 1, column: 1 }), [file]);
  }

  /** Undefined if there is nothing callable at the position. */
  async calls(
    direction: "incoming" | "outgoing",
    file: SourceFile,
    position: Position,
    alsoOpen: Files = [],
  ): Promise<Outcome<ServerCall[] | undefined>> {
    const files = [...alsoOpen, file];
    const prepared = await this.ask(lsp.CallHierarchyPrepareRequest.type, at(file, position), files);
    const item = prepared.ok ? prepared.value?.[0] : undefined;
    if (!item) return mapped(prepared, () => undefined);
    const callOf = (other: lsp.CallHierarchyItem, { uri }: lsp.CallHierarchyItem, sites: lsp.Range[]) => ({
      other: callItemOf(other),
      sites: sites.map((site) => locationOf(uri, site)),
    });
    if (direction === "incoming") {
      const calls = await this.ask(lsp.CallHierarchyIncomingCallsRequest.type, { item }, files);
      return mapped(calls, (list) => (list ?? []).map(({ from, fromRanges }) => callOf(from, from, fromRanges)));
    }
    const calls = await this.ask(lsp.CallHierarchyOutgoingCallsRequest.type, { item }, files);
    return mapped(calls, (list) => (list ?? []).map(({ to, fromRanges }) => callOf(to, item, fromRanges)));
  }

  async completions(file: SourceFile, position: Position): Promise<Outcome<Completion[]>> {
    const answer = mapped(await this.ask(lsp.CompletionRequest.type, at(file, position), [file]), completionsOf);
    if (!answer.ok || !(await this.disclosure.accessErrorInImports(file))) return answer;
    // A completion can be a string's contents without quotes, which masking would miss, so drop those kinds.
    const names = answer.value.filter(
      ({ kind = "text" }) => !["constant", "value", "text", "enum_member"].includes(kind),
    );
    return { ok: true, value: names.map(({ label, kind }) => ({ label, kind })) };
  }

  async signatures(file: SourceFile, position: Position): Promise<Outcome<Signature[]>> {
    const answer = mapped(await this.ask(lsp.SignatureHelpRequest.type, at(file, position), [file]), signaturesOf);
    if (!answer.ok || !(await this.disclosure.accessErrorInImports(file))) return answer;
    const masked = answer.value.map(async ({ label, active }) => ({
      label: await this.disclosure.masked(file, label),
      active,
    }));
    return { ok: true, value: await Promise.all(masked) };
  }

  async rename(
    file: SourceFile,
    position: Position,
    newName: string,
    alsoOpen: Files = [],
  ): Promise<Outcome<ProposedChange>> {
    const change = mapped(
      await this.ask(lsp.RenameRequest.type, { ...at(file, position), newName }, [...alsoOpen, file]),
      changeOf,
    );
    return mapped(change, (each) => ({ ...each, edits: this.reportable(each.edits) }));
  }

  /**
   * The quick fixes and refactorings for a range. `wholeFile` adds source actions, such as organising imports, which
   * some servers offer only on request. Runs no command.
   */
  async codeActions(
    file: SourceFile,
    range: Range,
    wholeFile = false,
  ): Promise<Outcome<{ actions: CodeAction[]; gap?: string }>> {
    const found = await this.protocolDiagnostics(file);
    const diagnostics = (found.ok ? found.value : []).filter(
      (each) => each.range.start.line < range.end.line && range.start.line <= each.range.end.line + 1,
    );
    const parameters = { ...about(file), range: toRange(range), context: { diagnostics } };
    const offered = await this.ask(lsp.CodeActionRequest.type, parameters, [file]);
    if (!offered.ok) return offered;
    const context = { diagnostics, only: [lsp.CodeActionKind.Source] };
    const further = wholeFile
      ? await this.ask(lsp.CodeActionRequest.type, { ...parameters, context }, [file])
      : undefined;
    const all = [...(offered.value ?? []), ...((further?.ok && further.value) || [])];
    const provider = this.client.capabilities?.codeActionProvider;
    const resolves = typeof provider === "object" && provider.resolveProvider;
    const actions = all.map(async (action): Promise<CodeAction[]> => {
      if (lsp.Command.is(action)) return [{ title: action.title, run: this.runner(file, action.title, action) }];
      if (action.disabled) return [];
      const resolved =
        resolves && !action.edit ? await this.ask(lsp.CodeActionResolveRequest.type, action, [file]) : undefined;
      const { title, kind } = action;
      const { edit, command } = resolved?.ok ? resolved.value : action;
      return [{ title, kind, change: edit && changeOf(edit), run: command && this.runner(file, title, command) }];
    });
    return {
      ok: true,
      value: { actions: (await Promise.all(actions)).flat(), gap: found.ok ? undefined : found.reason },
    };
  }

  /** Some servers search only the current project, so this makes `within`'s project current first. */
  async workspaceSymbols(query: string, within: SourceFile): Promise<Outcome<NamedLocation[]>> {
    await this.visit(within);
    const found = await this.ask(lsp.WorkspaceSymbolRequest.type, { query }, [within]);
    return mapped(found, (symbols) => this.reportable((symbols ?? []).map(workspaceSymbolOf)));
  }

  /** Fails with "pending" if the server has published nothing for this text yet. */
  async diagnostics(file: SourceFile): Promise<Outcome<ServerDiagnostic[]>> {
    const answer = await this.protocolDiagnostics(file);
    if (!answer.ok) return answer;
    const masked = answer.value
      .map(diagnosticOf)
      .map(async (each) => ({ ...each, message: await this.disclosure.masked(file, each.message) }));
    return { ok: true, value: await Promise.all(masked) };
  }

  private async definitionFilesAt(file: SourceFile, position: Position): Promise<string[]> {
    const answer = await this.ask(lsp.DefinitionRequest.type, at(file, position), [file]);
    return answer.ok ? locationsOf(answer.value).map(({ absolute }) => absolute) : [];
  }

  /** A command may run tests or write files, so only those in the server's `editCommands` can be run. */
  private runner(file: SourceFile, title: string, command: lsp.Command): CodeAction["run"] {
    const { editCommands } = this.server;
    if (!editCommands || !new RegExp(editCommands).test(`${command.command} ${title}`)) return undefined;
    const scope = { snapshot: this.snapshot, files: [file], crossFile: true };
    return async () => {
      const edits = await this.bounded((signal) => this.client.editsOf(command, { ...scope, signal }));
      if (!edits.ok) return edits;
      // The positions of a second edit would refer to the text after the first.
      if (edits.value.length > 1) return { ok: false, reason: `${this.id} makes this change in several steps` };
      return { ok: true, value: changeOf(edits.value[0] ?? null) };
    };
  }

  private protocolDiagnostics(file: SourceFile): Promise<Outcome<lsp.Diagnostic[]>> {
    const scope = { snapshot: this.snapshot, files: [file], crossFile: true };
    return this.bounded((signal) => diagnose(this.client, file, { ...scope, signal }));
  }

  private async locate<P, R extends Parameters<typeof locationsOf>[0]>(
    type: lsp.RequestType<P, R, unknown>,
    parameters: P,
    files: Files,
  ): Promise<Outcome<ServerLocation[]>> {
    const first = mapped(await this.ask(type, parameters, files), locationsOf);
    const doubtful = first.ok ? this.filesWithShiftedPositions(first.value) : [];
    const answer =
      doubtful.length > 0 ? mapped(await this.ask(type, parameters, [...doubtful, ...files]), locationsOf) : first;
    return mapped(answer, (found) => uniqueBy(this.reportable(found), keyOf));
  }

  /** Drops locations in deleted files, and in the helpers with which the server wraps the user's code. */
  private reportable<L extends ServerLocation>(locations: readonly L[]): L[] {
    const { internalFiles } = this.server;
    const isInternal = (file: string) => internalFiles && new RegExp(internalFiles).test(file.replaceAll("\\", "/"));
    return locations.filter(({ absolute }) => !this.client.documents.isDeleted(absolute) && !isInternal(absolute));
  }

  /**
   * Files that the server read from disk, and in which a BOM or an unusual line break may have shifted its positions.
   */
  private filesWithShiftedPositions(locations: readonly ServerLocation[]): SourceFile[] {
    const files = locations.flatMap(({ absolute, start }) => {
      if (this.client.documents.get(absolute) || !this.languageOf(absolute)) return [];
      const read = this.snapshot.tryRead(absolute);
      if (!read.ok) return [];
      const { text, lines } = read.value;
      const isOffItsName = start.line === 1 && nameAt(lines.slice(1), start.column)?.column !== start.column;
      return isOffItsName || text.search(OTHER_LINE_BREAKS) !== -1 ? [read.value] : [];
    });
    return [...new Set(files)];
  }

  private ask<P, R>(
    type: lsp.RequestType<P, R, unknown>,
    parameters: P,
    files: Files,
    crossFile = true,
  ): Promise<Outcome<R>> {
    return this.bounded((signal) =>
      this.client.request(type, parameters, { snapshot: this.snapshot, files, crossFile, signal }),
    );
  }
}

const about = (file: SourceFile) => ({ textDocument: { uri: uriOf(file.absolute) } });
const at = (file: SourceFile, position: Position) => ({ ...about(file), position: toPosition(position) });
