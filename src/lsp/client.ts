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
import { aborted, ChangeSignal, within } from "./waiting.js";

/** The context of a request. */
export interface Scope {
  snapshot: Snapshot;
  /** Opened in the server before the request. If there are too many, only the last ones are. */
  files: readonly SourceFile[];
  /** Whether the answer depends on other files, and so must wait until the server is ready. */
  crossFile: boolean;
  signal: AbortSignal;
}

const SHUTDOWN_MS = 500;
const RETRY_MS = 100;
const ERROR_CHARACTERS = 300;
const INDEXING = "is still indexing";
const RETRYABLE_CODES: readonly number[] = [
  lsp.LSPErrorCodes.ContentModified,
  lsp.LSPErrorCodes.ServerCancelled,
  lsp.LSPErrorCodes.RequestCancelled,
];

/** The JSON-RPC connection to one running server. */
export class Client {
  readonly id: string;
  readonly changes = new ChangeSignal();
  readonly documents: Documents;
  /** Set once the server has answered `initialize`. */
  capabilities?: lsp.ServerCapabilities;
  /** Methods that the server registered dynamically afterwards. */
  private readonly registered = new Set<string>();
  /** Set once the server has crashed or been stopped, with the reason. */
  failure?: string;
  /** Incremented with each notification that we send, and each change in readiness. */
  revision = 0;
  /** Resolves once the server's processes have exited. */
  readonly ended: Promise<void>;
  private readonly transport: Transport;
  private readonly connection: lsp.MessageConnection;
  private readonly readiness: Readiness;
  private inFlight = 0;
  private answered = false;
  private changesProcessed?: Promise<void>;
  private lastNotification?: Promise<void>;
  /** Collects the edits requested by the running command. At any other time `workspace/applyEdit` is refused. */
  private proposed?: lsp.WorkspaceEdit[];

  constructor(
    readonly launch: Launch,
    private readonly limits: Limits,
  ) {
    this.id = launch.server.id;
    this.transport = openTransport(launch);
    this.connection = lsp.createMessageConnection(
      new lsp.StreamMessageReader(this.transport.input),
      new QuietWriter(this.transport.output),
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
      // If the connection closed, the transport reports a more useful cause.
      if (!this.isConnected) return;
      this.fail(`${this.id} failed to start (${shortMessage(error)})`);
      this.transport.end();
    });
  }

  get pid(): number | undefined {
    return this.transport.pid;
  }

  /** Turns false as soon as the server is gone, which is before `failure` has the cause. */
  get isConnected(): boolean {
    return this.transport.input.readable;
  }

  /** Whether it has loaded the project, so that a request would not have to wait. */
  get isWarm(): boolean {
    return this.answered && this.readiness.isReady && !this.failure;
  }

  /** Syncs the scope's files and sends a request, which is cancelled if the scope's signal aborts. */
  async request<P, R>(type: lsp.RequestType<P, R, unknown>, parameters: P, scope: Scope): Promise<Outcome<R>> {
    const { server, trusted, project } = this.launch;
    const why = server.withheld?.includes(type.method) && !trusted ? ` without trust; ${howToTrust(project)}` : "";
    const unsupported = { ok: false, reason: `${this.id} does not support ${type.method}${why}` } as const;
    for (;;) {
      const refusal = await this.beginRequest(scope);
      if (refusal) return { ok: false, reason: refusal };
      try {
        if (!this.supports(type.method)) return unsupported;
        if (server.onChange === "ask") await this.askAboutChanges(scope.signal);
        return await this.exchange<R>(type.method, parameters, scope.signal);
      } catch (error) {
        const code = error instanceof lsp.ResponseError ? error.code : undefined;
        if (code === lsp.ErrorCodes.MethodNotFound) return unsupported;
        if (!code || !RETRYABLE_CODES.includes(code))
          return { ok: false, reason: `${this.id} answered: ${shortMessage(error)}` };
      } finally {
        this.endRequest();
      }
      await this.pause(RETRY_MS, scope.signal);
    }
  }

  /** Runs a command and returns the edits that the server requests while it runs, without applying them. */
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

  /** Syncs and waits as `request` does, but sends nothing. Returns the reason if it fails. */
  async prepare(scope: Scope): Promise<string | undefined> {
    const refusal = await this.beginRequest(scope);
    if (!refusal) this.endRequest();
    return refusal;
  }

  /** Whether the server offers a method. */
  supports(method: string): boolean {
    if (this.launch.server.withheld?.includes(method)) return false;
    const capability = capabilityFor(method);
    return !capability || Boolean(this.capabilities?.[capability]) || this.registered.has(method);
  }

  async pause(ms: number, signal: AbortSignal): Promise<void> {
    await within(ms, signal, (over) => this.changes.until(() => Boolean(this.failure), over));
  }

  async stop(): Promise<void> {
    const shutdown = this.capabilities && !this.failure && this.isConnected ? this.requestShutdown() : undefined;
    this.fail(`${this.id} was stopped`);
    // The process is killed next, whether or not it answers in time.
    await within(SHUTDOWN_MS, undefined, (late) => Promise.race([Promise.allSettled([shutdown]), aborted(late)]));
    this.transport.end();
    await this.ended;
  }

  private async requestShutdown(): Promise<unknown> {
    if (this.pid) return this.connection.sendRequest(lsp.ShutdownRequest.type);
    // A server that we did not start keeps running, so only close our documents.
    this.documents.closeAll();
    return this.lastNotification;
  }

  /** Waits until a request may be sent, and syncs the scope's files. Returns the reason if it fails. */
  private async beginRequest({ snapshot, files, crossFile, signal }: Scope): Promise<string | undefined> {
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
      const canProceed = () => Boolean(this.capabilities) && isFree() && (state !== INDEXING || this.readiness.isReady);
      await this.changes.until(() => Boolean(this.failure) || canProceed(), signal);
    }
    this.inFlight++;
    return undefined;
  }

  /** Some servers do not process a changed file until they get a request about it. */
  private async askAboutChanges(signal: AbortSignal): Promise<void> {
    const position = lsp.Position.create(0, 0);
    const asked = this.documents
      .takeChanged()
      .map((file) =>
        this.exchange(lsp.DefinitionRequest.method, { textDocument: { uri: uriOf(file) }, position }, signal),
      );
    if (asked.length > 0) this.changesProcessed = Promise.allSettled([this.changesProcessed, ...asked]).then(() => {});
    await this.changesProcessed;
  }

  private endRequest(): void {
    this.inFlight--;
    this.changes.changed();
  }

  private async exchange<R>(method: string, parameters: unknown, signal: AbortSignal): Promise<Outcome<R>> {
    const cancellation = new lsp.CancellationTokenSource();
    let settled = false;
    const send = async () => this.connection.sendRequest<R>(method, parameters, cancellation.token);
    const answer = send();
    const settle = () => {
      // If the connection closed, keep waiting for `failure`, which has the real cause.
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
      // The process is still running, but would answer every request with an empty list.
      const crashMessage = deadWhenLogged && new RegExp(deadWhenLogged).exec(message)?.[0];
      if (crashMessage) this.fail(`${this.id} crashed (${shortMessage(crashMessage)})`);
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
    if (!this.failure && this.isConnected) this.lastNotification = this.connection.sendNotification(method, parameters);
  }

  private fail(reason: string): void {
    this.failure ??= reason;
    this.changes.changed();
  }
}

/** Ignores failed writes. They happen only when the server is gone, which the transport reports. */
class QuietWriter extends lsp.StreamMessageWriter {
  override write(message: lsp.Message): Promise<void> {
    return super.write(message).catch(() => {});
  }
}

/** A server's error, without its stack. */
function shortMessage(error: unknown): string {
  return clip(oneLine(messageOf(error).replace(/\n\s*(Error: .*\n\s*)?at [\s\S]*/, "")), ERROR_CHARACTERS);
}
