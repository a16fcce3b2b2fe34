// Where the CLI, hooks and MCP servers get their answers: from the workspace's daemon, or from an engine of their own.
import { Lifetime } from "../engine/lifetime.js";
import { SightlineError } from "../model/errors.js";
import { readCatalogue } from "../tools/catalogue.js";
import { realRoot } from "../workspace/root.js";
import { ConnectionLost } from "./daemon/connection.js";
import { connectToDaemon } from "./daemon/launch.js";
import type { Answers, Kind, Request, RequestOptions } from "./daemon/protocol.js";
import type { LocalBackend } from "./local-backend.js";

const DAEMON_ATTEMPTS = 2;

export class Backend {
  private readonly lifetime = new Lifetime();
  private local?: Promise<LocalBackend>;
  private usesDaemon: boolean;

  /** @param daemon False for `--no-daemon`. */
  constructor(daemon = true) {
    this.usesDaemon = daemon && !process.env.CI && process.env.SIGHTLINE_DAEMON !== "off";
  }

  ask<K extends Kind>(
    roots: readonly string[],
    request: Request<K>,
    options: RequestOptions = {},
  ): Promise<Answers[K]> {
    return this.lifetime.run(options.signal, async (signal) => {
      for (let attempt = 1; this.usesDaemon && attempt <= DAEMON_ATTEMPTS; attempt++) {
        const connection = await connectToDaemon(roots.map(realRoot));
        if (!connection) break;
        try {
          return (await connection.ask(request as Request, { ...options, signal })) as Answers[K];
        } catch (error) {
          if (!(error instanceof ConnectionLost)) throw error;
          if (writes(request as Request)) throw interruptedWrite();
        }
      }
      // The local engine is warm from here on, so later calls do not try the daemon again.
      this.usesDaemon = false;
      this.local ??= import("./local-backend.js").then(({ LocalBackend }) => new LocalBackend());
      return (await this.local).ask(roots, request, { ...options, signal });
    });
  }

  /** Cancels the calls under way, and ends what this process started for itself. A daemon stays. */
  async dispose(): Promise<void> {
    this.lifetime.end(new Error("Sightline is shutting down"));
    await (await this.local)?.dispose();
  }
}

function writes({ question }: Request): boolean {
  return "tool" in question && readCatalogue().some((tool) => tool.writes && tool.name === question.tool);
}

/** An interrupted change is not retried, since it may already have been written. */
function interruptedWrite(): SightlineError {
  const fix = "Either all of it was written or the next call restores every file. Read the code before you repeat it.";
  return new SightlineError("unavailable", "The shared engine was ended during this change", fix);
}
