import * as lsp from "vscode-languageserver-protocol/node";
import { messageOf } from "../model/errors.js";
import type { Outcome } from "../model/result.js";
import { clip, oneLine } from "../model/text.js";
import type { Limits } from "../workspace/settings-schema.js";
import type { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import { howToTrust } from "../workspace/trust.js";
import { pathOf, uriOf } from "./convert.js";
import { Documents } from "./documents.js";
import { answerRequests, capabilityFor, initializeParameters } from "./handshake.js";
import type { Launch } from "./launch.js";
import { Readiness } from "./readiness.js";
import { openTransport, type Transport } from "./transport.js";
import { aborted, Changes, within } from "./waiting.js";

/** What a request is about. */
export interface Scope {
  snapshot: Snapshot;
  /** These are open in the server while it answers; of too many, the last ones. */
  files: readonly SourceFile[];
  /** Whether the answer depends on other files, and so must wait until the server is ready. */
  crossFile: boolean;
  signal: AbortSignal;
}

const SHUTDOWN_MS = 500;
const RETRY_MS = 100;
const ERROR_CHARACTERS = 300;
const INDEXING = "is still indexing";
const ASK_AGAIN: readonly number[] = [
  lsp.LSPErrorCodes.ContentModified,
  lsp.LSPErrorCodes.ServerCancelled,
  lsp.LSPErrorCodes.RequestCancelled,
];

/** The conversation with one running server. */
export class Client {
  readonly id: string;
  readonly changes = new Changes();
  readonly documents: Documents;
  /** Set once the server has answered `initialize`. */
  capabilities?: lsp.ServerCapabilities;
  /** Methods that the server took on after that. */
  private readonly registered = new Set<string>();
  /** Why it can answer no more. */
  failure?: string;
  /** Rises when the server is told of something, and when its readiness changes. */
  revision = 0;
  /** Resolves once nothing of the server is left. */
  readonly ended: Promise<void>;
  private readonly transport: Transport;
  private readonly connection: lsp.MessageConnection;
  private readonly readiness: Readiness;
  private inFlight = 0;
  private answered = false;
  private changesTakenIn?: Promise<void>;
  private lastNotice?: Promise<void>;
  /** Collects the edits of the command that is running. At any other time a server's edits are refused. */
  private proposed?: lsp.WorkspaceEdit[];

  constructor(
    readonly launch: Launch,
    private readonly limits: Limits,
  ) {
    this.id = launch.server.id;
    this.transport = openTransport(launch);
    this.connection = lsp.createMessageConnection(
      new lsp.StreamMessageReader(this.transport.input),
      new ForgivingWriter(this.transport.output),
    );
    this.readiness = new Readiness(launch.server.ready, () => {
      this.revision++;
      this.changes.changed();
    });
    this.documents = new Documents(launch.server, limits.serverDocuments, (method, parameters) =>
      this.notify(method, parameters),
    );
    this.ended = this.transport.ended.then((cause) => {
      this.fail(`${this.id} ${this.capabilities ? "crashed" : "failed to start"} (${cause})`);
      this.connection.dispose();
    });
    this.listen();
    this.initialize().catch((error) => {
      // When the connection went down, the transport knows the better cause.
      if (!this.isConnected) return;
      this.fail(`${this.id} failed to start (${briefly(error)})`);
      this.transport.end();
    });
  }

  get pid(): number | undefined {
    return this.transport.pid;
  }

  /** False from the moment that the server is gone, which is before the cause is known. */
  get isConnected(): boolean {
    return this.transport.input.readable;
  }

  /** Whether it has loaded the project, so that a request would not have to wait. */
  get isWarm(): boolean {
    return this.answered && this.readiness.isReady && !this.failure;
  }

  /** Syncs the scope's text and asks. A request that outlasts the scope's signal is cancelled. */
  async request<P, R>(type: lsp.RequestType<P, R, unknown>, parameters: P, scope: Scope): Promise<Outcome<R>> {
    const { server, trusted, project } = this.launch;
    const why = server.withheld?.includes(type.method) && !trusted ? ` without trust; ${howToTrust(project)}` : "";
    const unsupported = { ok: false, reason: `${this.id} does not support ${type.method}${why}` } as const;
    for (;;) {
      const refusal = await this.takeTurn(scope);
      if (refusal) return { ok: false, reason: refusal };
      try {
        if (!this.supports(type.method)) return unsupported;
        if (server.onChange === "ask") await this.askAboutChanges(scope.signal);
        return await this.exchange<R>(type.method, parameters, scope.signal);
      } catch (error) {
        const code = error instanceof lsp.ResponseError ? error.code : undefined;
        if (code === lsp.ErrorCodes.MethodNotFound) return unsupported;
        if (!code || !ASK_AGAIN.includes(code)) return { ok: false, reason: `${this.id} answered: ${briefly(error)}` };
      } finally {
        this.endTurn();
      }
      await this.pause(RETRY_MS, scope.signal);
    }
  }

  /** Runs a command, and gives the edits that the server asks for meanwhile. None of them is applied. */
  async editsOf({ command, arguments: args }: lsp.Command, scope: Scope): Promise<Outcome<lsp.WorkspaceEdit[]>> {
    if (this.proposed) return { ok: false, reason: `${this.id} is running another command` };
    const proposed: lsp.WorkspaceEdit[] = [];
    this.proposed = proposed;
    try {
      const answer = await this.request(lsp.ExecuteCommandRequest.type, { command, arguments: args }, scope);
      return answer.ok ? { ok: true, value: proposed } : answer;
    } finally {
      this.proposed = undefined;
    }
  }

  /** Syncs the scope's text and waits as a request would, without asking anything. Else gives the reason. */
  async prepare(scope: Scope): Promise<string | undefined> {
    const refusal = await this.takeTurn(scope);
    if (!refusal) this.endTurn();
    return refusal;
  }

  /** Whether the server has said that it takes a method. */
  supports(method: string): boolean {
    if (this.launch.server.withheld?.includes(method)) return false;
    const capability = capabilityFor(method);
    return !capability || Boolean(this.capabilities?.[capability]) || this.registered.has(method);
  }

  async pause(ms: number, signal: AbortSignal): Promise<void> {
    await within(ms, signal, (over) => this.changes.until(() => Boolean(this.failure), over));
  }

  async stop(): Promise<void> {
    const farewell = this.capabilities && !this.failure && this.isConnected ? this.sayFarewell() : undefined;
    this.fail(`${this.id} was stopped`);
    // Whatever it answers, and however late, it is ended next.
    await within(SHUTDOWN_MS, undefined, (late) => Promise.race([Promise.allSettled([farewell]), aborted(late)]));
    this.transport.end();
    await this.ended;
  }

  private async sayFarewell(): Promise<unknown> {
    if (this.pid) return this.connection.sendRequest(lsp.ShutdownRequest.type);
    // Someone else's server goes on, so it only gets its files back.
    this.documents.closeAll();
    return this.lastNotice;
  }

  /** Waits for a place among the requests in flight, with the scope's text synced. Else gives the reason. */
  private async takeTurn({ snapshot, files, crossFile, signal }: Scope): Promise<string | undefined> {
    const isFree = () =>
      this.inFlight === 0 || (this.inFlight < this.limits.serverRequests && !this.documents.conflictsWith(snapshot));
    const obstacle = () => {
      if (!this.capabilities) return "is still starting";
      if (!isFree()) return "is still busy";
      // Some servers load nothing until a file is open, so this comes before the wait for readiness.
      this.documents.sync(
        snapshot,
        files.filter(({ absolute }) => this.launch.admits(absolute)),
      );
      return crossFile && !this.readiness.isReady ? INDEXING : undefined;
    };
    for (;;) {
      if (this.failure) return this.failure;
      const state = obstacle();
      if (signal.aborted) return `${this.id} ${state ?? "did not answer in time"}`;
      if (!state) break;
      const mayGoOn = () => Boolean(this.capabilities) && isFree() && (state !== INDEXING || this.readiness.isReady);
      await this.changes.until(() => Boolean(this.failure) || mayGoOn(), signal);
    }
    this.inFlight++;
    return undefined;
  }

  /** Some servers put off a changed text until they are asked about its file. */
  private async askAboutChanges(signal: AbortSignal): Promise<void> {
    const position = lsp.Position.create(0, 0);
    const asked = this.documents
      .takeChanged()
      .map((file) =>
        this.exchange(lsp.DefinitionRequest.method, { textDocument: { uri: uriOf(file) }, position }, signal),
      );
    if (asked.length > 0) this.changesTakenIn = Promise.allSettled([this.changesTakenIn, ...asked]).then(() => {});
    await this.changesTakenIn;
  }

  private endTurn(): void {
    this.inFlight--;
    this.changes.changed();
  }

  private async exchange<R>(method: string, parameters: unknown, signal: AbortSignal): Promise<Outcome<R>> {
    const cancellation = new lsp.CancellationTokenSource();
    let settled = false;
    const send = async () => this.connection.sendRequest<R>(method, parameters, cancellation.token);
    const answer = send();
    const settle = () => {
      // On a dead connection the request waits for the cause of death instead.
      settled = this.isConnected;
      this.changes.changed();
    };
    answer.then(settle, settle);
    await this.changes.until(() => settled || Boolean(this.failure), signal);
    if (settled) {
      this.answered = true;
      return { ok: true, value: await answer };
    }
    if (this.isConnected) cancellation.cancel();
    return {
      ok: false,
      reason: this.failure ?? `${this.id} ${this.answered ? "did not answer in time" : "is still loading the project"}`,
    };
  }

  private listen(): void {
    const { connection } = this;
    answerRequests(connection, this.launch, (method) => {
      this.registered.add(method);
      this.changes.changed();
    });
    connection.onRequest(lsp.ApplyWorkspaceEditRequest.type, ({ edit }) => {
      this.proposed?.push(edit);
      return this.proposed ? { applied: true } : { applied: false, failureReason: "Nobody asked for an edit" };
    });
    connection.onNotification(lsp.PublishDiagnosticsNotification.type, (published) => {
      this.documents.published(pathOf(published.uri), published);
      this.changes.changed();
    });
    connection.onNotification(lsp.LogMessageNotification.type, ({ message }) => {
      const { deadWhenLogged } = this.launch.server;
      // From here on it would answer every question with an empty list.
      const lastWords = deadWhenLogged && new RegExp(deadWhenLogged).exec(message)?.[0];
      if (lastWords) this.fail(`${this.id} crashed (${briefly(lastWords)})`);
      this.readiness.logged(message);
    });
    connection.onNotification((method, parameters) => this.readiness.notified(method, parameters));
    connection.onUnhandledProgress(({ token, value }) => this.readiness.progressed(token, value?.kind));
    connection.onClose(() => setTimeout(() => this.transport.end(), SHUTDOWN_MS).unref());
    connection.listen();
  }

  private async initialize(): Promise<void> {
    const { capabilities } = await this.connection.sendRequest(
      lsp.InitializeRequest.type,
      initializeParameters(this.launch),
    );
    this.notify(lsp.InitializedNotification.method, {});
    for (const method of this.launch.server.notifications ?? []) this.notify(method, {});
    this.notify(lsp.DidChangeConfigurationNotification.method, { settings: this.launch.settings });
    this.capabilities = capabilities;
    const sync = capabilities.textDocumentSync;
    this.documents.syncKind = typeof sync === "object" ? sync.change : sync;
    this.readiness.begin();
    this.changes.changed();
  }

  private notify(method: string, parameters: object): void {
    this.revision++;
    if (!this.failure && this.isConnected) this.lastNotice = this.connection.sendNotification(method, parameters);
  }

  private fail(reason: string): void {
    this.failure ??= reason;
    this.changes.changed();
  }
}

/** A write fails only when the server is gone, which its transport reports. Here it would be an unhandled rejection. */
class ForgivingWriter extends lsp.StreamMessageWriter {
  override write(message: lsp.Message): Promise<void> {
    return super.write(message).catch(() => {});
  }
}

/** A server's error, without its stack. */
function briefly(error: unknown): string {
  return clip(oneLine(messageOf(error).replace(/\n\s*(Error: .*\n\s*)?at [\s\S]*/, "")), ERROR_CHARACTERS);
}
