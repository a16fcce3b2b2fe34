// A client's end of one request to a daemon.
import type { Socket } from "node:net";
import { systemCodeOf } from "../../model/errors.js";
import { type DaemonMessage, type Ending, errorOf, lineOf, type Request, type RequestOptions } from "./protocol.js";
import { type DaemonRecord, removeRecord } from "./records.js";

/** A daemon that takes longer to greet is busy or hung, so the caller uses its own engine. */
const GREETING_MS = 5_000;
const NOBODY_THERE = ["ENOENT", "ECONNREFUSED", "ECONNRESET"];

/** The daemon ended before it answered. */
export class ConnectionLost extends Error {}

/** Hands over each whole line that arrives. */
export function onLines(socket: Socket, listener: (line: string) => void): void {
  let rest = "";
  socket.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) listener(line);
  });
}

export class Connection {
  private constructor(
    private readonly socket: Socket,
    private readonly token: string,
  ) {}

  /** `gone` where nothing listens, and `silent` where no greeting comes or a sandbox forbids the socket. */
  static open({ socket: address, token }: DaemonRecord): Promise<Connection | "gone" | "silent"> {
    const socket = process.getBuiltinModule("node:net").connect(address);
    return new Promise((resolve) => {
      socket.on("error", (error) => resolve(NOBODY_THERE.includes(systemCodeOf(error) ?? "") ? "gone" : "silent"));
      socket.once("close", () => resolve("gone"));
      socket.setTimeout(GREETING_MS, () => {
        resolve("silent");
        socket.destroy();
      });
      socket.once("data", () => {
        socket.setTimeout(0);
        resolve(new Connection(socket, token));
      });
    });
  }

  /** Closing the socket is what cancels the request. */
  ask(message: Request | Ending, { signal, onProgress }: RequestOptions = {}): Promise<unknown> {
    const { socket } = this;
    const cancel = () => socket.destroy();
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener("abort", cancel);
      socket.once("close", () => reject(signal?.aborted ? signal.reason : new ConnectionLost()));
      onLines(socket, (line) => {
        const reply: DaemonMessage = JSON.parse(line);
        if (reply.kind === "progress") onProgress?.(reply.progress);
        else if (reply.kind === "answer") resolve(reply.answer);
        else if (reply.kind === "failure") reject(errorOf(reply.failure));
      });
      socket.write(lineOf({ ...message, token: this.token }));
    }).finally(() => {
      signal?.removeEventListener("abort", cancel);
      socket.destroy();
    });
  }
}

/**
 * Asks a daemon to end. A stopped one answers when its servers are gone. One that is silent loses its record,
 * which ends it as soon as it wakes.
 */
export async function endDaemon(
  file: string,
  record: DaemonRecord,
  kind: Ending["kind"],
): Promise<"ended" | "gone" | "silent"> {
  const connection = await Connection.open(record);
  if (typeof connection === "string") {
    removeRecord(file, record);
    return connection;
  }
  await connection.ask({ kind }).catch((error) => {
    if (!(error instanceof ConnectionLost)) throw error;
  });
  return "ended";
}
