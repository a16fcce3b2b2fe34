import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import spawnProgram from "cross-spawn";
import { systemCodeOf } from "../model/errors.js";
import { clip, oneLine } from "../model/text.js";
import type { Launch } from "./launch.js";

/** The streams to and from one server. They do not keep the event loop alive. */
export interface Transport {
  input: Readable;
  output: Writable;
  /** Absent for a server that someone else runs, which must be left running. */
  pid?: number;
  /** Resolves with the cause, once the server's processes have exited. */
  ended: Promise<string>;
  end(): void;
}

const KEPT_ERROR_CHARACTERS = 200;
const STDERR_FLUSH_MS = 200;
/** The full path, because Windows looks for a bare name in the current folder first. */
const TASKKILL = path.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");

export function openTransport(launch: Launch): Transport {
  return launch.server.socket ? connectTo(launch.server.socket) : startProcess(launch);
}

function connectTo(address: string | number): Transport {
  const socket = typeof address === "number" ? net.connect(address, "127.0.0.1") : net.connect(address);
  const ended = new Promise<string>((resolve) => {
    socket.on("error", (error) => resolve(error.message)).on("close", () => resolve("it closed the socket"));
  });
  return { input: socket.unref(), output: socket, ended, end: () => socket.ref().destroy() };
}

function startProcess({ command: [program = "", ...args], env, root, trusted, cache }: Launch): Transport {
  if (cache) makeCacheFolder(cache);
  const scratch = mkdtempSync(path.join(os.tmpdir(), "sightline-server-"));
  const hasGroups = process.platform !== "win32";
  const child = spawnProgram.spawn(program, args, {
    // Version managers, and any script on Windows, can run programs from their working directory.
    cwd: trusted ? root : scratch,
    env: { ...env, TMPDIR: scratch, TEMP: scratch, TMP: scratch },
    detached: hasGroups,
    windowsHide: true,
  });
  const watchdog = child.pid && hasGroups ? startWatchdog(child.pid, scratch) : undefined;
  const end = () => {
    if (watchdog) watchdog.stdin?.end();
    else if (child.pid && child.exitCode === null)
      spawn(TASKKILL, ["/pid", `${child.pid}`, "/t", "/f"], { windowsHide: true, stdio: "ignore" }).on("error", () =>
        child.kill(),
      );
  };
  let stderrTail = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderrTail = (stderrTail + text).slice(-KEPT_ERROR_CHARACTERS);
  });
  // A write to a dead server fails; the cause is reported when it exits.
  child.stdin.on("error", end);
  const watchdogEnded = watchdog && endOf(watchdog);
  // Without the watchdog nothing could stop the server later, so kill it now. The next call starts another.
  watchdog?.on("exit", (_, signal) => {
    if (signal && child.pid && child.exitCode === null && child.signalCode === null)
      process.kill(-child.pid, "SIGKILL");
  });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const ended = endOf(child).then(async (cause) => {
    end();
    await Promise.all([watchdogEnded, Promise.race([closed, sleep(STDERR_FLUSH_MS)])]);
    // Windows cannot delete a folder while it is the working directory of an exiting process.
    await Promise.allSettled([rm(scratch, { recursive: true, force: true, maxRetries: 3 })]);
    return [cause, child.signalCode ? "" : clip(oneLine(stderrTail), KEPT_ERROR_CHARACTERS)].filter(Boolean).join(": ");
  });
  for (const part of [child, ...child.stdio, watchdog, watchdog?.stdin]) {
    if (part && "unref" in part && typeof part.unref === "function") part.unref();
  }
  return {
    input: child.stdout,
    output: child.stdin,
    pid: child.pid,
    ended,
    end() {
      child.ref();
      watchdog?.ref();
      end();
    },
  };
}

/** Some servers do not create their cache folder. A failure is ignored: a server that needs the folder will say so. */
function makeCacheFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    if (!systemCodeOf(error)) throw error;
  }
}

/**
 * Starts a shell that kills the server's process group when its stdin closes. That also happens when the host is killed
 * and cannot clean up. Windows needs none, since it ends a process's children with it.
 */
function startWatchdog(group: number, scratch: string): ChildProcess {
  const script = 'read line; kill -s KILL -- "-$1"; rm -rf -- "$2"';
  return spawn("/bin/sh", ["-c", script, "sightline-guard", `${group}`, scratch], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
}

function endOf(child: ChildProcess): Promise<string> {
  return new Promise((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("exit", (code, signal) => resolve(signal ? `killed by ${signal}` : `exit code ${code}`));
  });
}
