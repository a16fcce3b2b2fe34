import * as lsp from "vscode-languageserver-protocol";
import { uniqueBy } from "../model/collections.js";
import type { Position } from "../model/lines.js";
import type { Outcome } from "../model/result.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import { languageIdOf } from "./catalog.js";
import type { Client, Scope } from "./client.js";
import { locationsOf, symbolsOf, textOf, toPosition, uriOf } from "./convert.js";
import { OTHER_LINE_BREAKS } from "./documents.js";
import type { ServerLocation, ServerSymbol } from "./types.js";

/** Runs one operation within the time that the call may spend on it. */
export type Bounded = <T>(work: (signal: AbortSignal) => Promise<Outcome<T>>) => Promise<Outcome<T>>;

/** One call's use of one server. Every answer is about the text of the call's snapshot. */
export class ServerSession {
  readonly id: string;

  constructor(
    private readonly client: Client,
    private readonly snapshot: Snapshot,
    private readonly bounded: Bounded,
  ) {
    this.id = client.id;
  }

  /** The protocol's language id, if this server takes the file. */
  languageOf(file: string): string | undefined {
    return languageIdOf(this.client.launch.server, file);
  }

  async documentSymbols(file: SourceFile): Promise<Outcome<ServerSymbol[]>> {
    return mapped(await this.ask(lsp.DocumentSymbolRequest.type, about(file), [file], false), symbolsOf);
  }

  definition(file: SourceFile, position: Position): Promise<Outcome<ServerLocation[]>> {
    return this.locate(lsp.DefinitionRequest.type, at(file, position), [file]);
  }

  /** With the declaration. Files in `alsoOpen` make the server load the projects that they belong to. */
  references(
    file: SourceFile,
    position: Position,
    alsoOpen: readonly SourceFile[] = [],
  ): Promise<Outcome<ServerLocation[]>> {
    const parameters = { ...at(file, position), context: { includeDeclaration: true } };
    return this.locate(lsp.ReferencesRequest.type, parameters, [...alsoOpen, file]);
  }

  /** Empty where the server has nothing to say. */
  async hover(file: SourceFile, position: Position): Promise<Outcome<string>> {
    return mapped(await this.ask(lsp.HoverRequest.type, at(file, position), [file]), (hover) =>
      textOf(hover?.contents),
    );
  }

  private async locate<P, R extends Parameters<typeof locationsOf>[0]>(
    type: lsp.RequestType<P, R, unknown>,
    parameters: P,
    files: readonly SourceFile[],
  ): Promise<Outcome<ServerLocation[]>> {
    const first = mapped(await this.ask(type, parameters, files), locationsOf);
    const doubtful = first.ok ? this.countedOtherwise(first.value) : [];
    const answer =
      doubtful.length > 0 ? mapped(await this.ask(type, parameters, [...doubtful, ...files]), locationsOf) : first;
    return mapped(answer, (found) =>
      uniqueBy(found, ({ absolute, start }) => `${absolute}:${start.line}:${start.column}`),
    );
  }

  /** Files that the server read from disk, where a BOM or an odd line break may have shifted its positions. */
  private countedOtherwise(locations: readonly ServerLocation[]): SourceFile[] {
    const files = locations.flatMap(({ absolute, start }) => {
      if (this.client.documents.get(absolute) || !this.languageOf(absolute)) return [];
      const read = this.snapshot.tryRead(absolute);
      return read.ok && (start.line === 1 || read.value.text.search(OTHER_LINE_BREAKS) !== -1) ? [read.value] : [];
    });
    return [...new Set(files)];
  }

  private ask<P, R>(
    type: lsp.RequestType<P, R, unknown>,
    parameters: P,
    files: Scope["files"],
    crossFile = true,
  ): Promise<Outcome<R>> {
    return this.bounded((signal) =>
      this.client.request(type, parameters, { snapshot: this.snapshot, files, crossFile, signal }),
    );
  }
}

const about = (file: SourceFile) => ({ textDocument: { uri: uriOf(file.absolute) } });
const at = (file: SourceFile, position: Position) => ({ ...about(file), position: toPosition(position) });

function mapped<A, B>(outcome: Outcome<A>, convert: (value: A) => B): Outcome<B> {
  return outcome.ok ? { ok: true, value: convert(outcome.value) } : outcome;
}
