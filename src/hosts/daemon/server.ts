// Serves the engine of one workspace to commands, hooks and MCP servers, until it is no longer wanted.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, utimesSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import os from "node:os";
import path from "node:path";
import { LocalBackend } from "../local-backend.js";
import { endDaemon, onLines } from "./connection.js";
import { folderIdentity } from "./identity.js";
import { type ClientMessage, type DaemonMessage, failureOf, lineOf } from "./protocol.js";
import { allRecords, type DaemonRecord, MOST_DAEMONS, readRecord, removeRecord, writeRecord } from "./records.js";

const IDLE_MS = 10 * 60_000;
const CHECK_EVERY_MS = 1_000;
/** macOS has the shortest limit on a socket's path, 104 bytes. This leaves room for the names added here. */
const LONGEST_SOCKET_FOLDER = 104 - "/sightline-XXXXXX/socket".length - 1;

export class DaemonServer {
  /** Resolves once its language servers and threads are gone. */
  readonly ended: Promise<void>;
  private markEnded = () => {};
  private readonly backend = new LocalBackend({ outlivesCalls: true });
  private readonly listener = createServer((socket) => this.accept(socket));
  private readonly record: DaemonRecord;
  private readonly identities: string;
  private readonly clients = new Set<Socket>();
  private usedAt = Date.now();
  private checks?: NodeJS.Timeout;
  private isRetired = false;
  private disposal?: Promise<void>;

  constructor(
    private readonly file: string,
    roots: string[],
    private readonly idleMs = IDLE_MS,
  ) {
    this.record = { pid: process.pid, roots, socket: newAddress(), token: randomBytes(16).toString("hex") };
    this.identities = roots.map(folderIdentity).join();
    this.ended = new Promise((resolve) => {
      this.markEnded = resolve;
    });
  }

  async listen(): Promise<void> {
    try {
      await once(this.listener.listen(this.record.socket), "listening");
      writeRecord(this.file, this.record);
    } catch (error) {
      this.retire();
      throw error;
    }
    this.checks = setInterval(() => this.isWanted() || this.retire(), CHECK_EVERY_MS);
    const others = allRecords().filter(({ file }) => file !== this.file);
    await Promise.all(others.slice(MOST_DAEMONS - 1).map(({ file, record }) => endDaemon(file, record, "retire")));
  }

  /** Cancels the calls under way. */
  stop(): Promise<void> {
    this.retire();
    return this.dispose();
  }

  /** Takes no more calls, and ends after those under way. */
  private retire(): void {
    if (this.isRetired) return;
    this.isRetired = true;
    clearInterval(this.checks);
    this.listener.close();
    removeRecord(this.file, this.record);
    this.endIfDone();
  }

  private endIfDone(): void {
    // sightline-ignore unhandled-rejection: the process ends either way, and a failure then shows its stack
    if (this.isRetired && this.clients.size === 0) void this.dispose().finally(this.markEnded);
  }

  private dispose(): Promise<void> {
    this.disposal ??= this.backend.dispose();
    return this.disposal;
  }

  /** Uses the wall clock, so that time spent suspended counts. A missing record means that the cache was deleted. */
  private isWanted(): boolean {
    return (
      (this.clients.size > 0 || Date.now() - this.usedAt < this.idleMs) &&
      this.record.roots.map(folderIdentity).join() === this.identities &&
      readRecord(this.file)?.token === this.record.token &&
      (process.platform === "win32" || folderIdentity(this.record.socket) !== undefined)
    );
  }

  private accept(socket: Socket): void {
    const cancel = new AbortController();
    const send = (message: DaemonMessage) => socket.writable && socket.write(lineOf(message));
    this.clients.add(socket);
    // Every error is followed by `close`.
    socket.on("error", () => {});
    socket.once("close", () => {
      cancel.abort();
      this.clients.delete(socket);
      this.usedAt = Date.now();
      this.endIfDone();
    });
    onLines(socket, async (line) => {
      try {
        const message: ClientMessage = JSON.parse(line);
        if (message.token !== this.record.token) return void socket.destroy();
        send({ kind: "answer", answer: await this.answer(message, cancel.signal, send) });
      } catch (error) {
        // If the daemon is stopping, it sends nothing, and the client retries the call.
        if (!this.disposal) send({ kind: "failure", failure: failureOf(error) });
      }
      socket.destroySoon();
    });
    send({ kind: "ready" });
  }

  private async answer(message: ClientMessage, signal: AbortSignal, send: (message: DaemonMessage) => void) {
    if (!("question" in message)) return message.kind === "stop" ? this.stop() : this.retire();
    // The record's time orders the daemons by last use. If the record is gone, the next check ends this daemon.
    if (folderIdentity(this.file)) utimesSync(this.file, new Date(), new Date());
    return this.backend.ask(this.record.roots, message, {
      signal,
      onProgress: (progress) => send({ kind: "progress", progress }),
    });
  }
}

/** `mkdtemp` makes a folder that only its user can enter. The cache's path may be too long for a socket. */
function newAddress(): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\sightline-${randomBytes(16).toString("hex")}`;
  const parent = Buffer.byteLength(os.tmpdir()) <= LONGEST_SOCKET_FOLDER ? os.tmpdir() : "/tmp";
  return path.join(mkdtempSync(path.resolve(parent, "sightline-")), "socket");
}
