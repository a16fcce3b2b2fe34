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

/** The byte streams of one server. They never keep the host alive. */
export interface Transport {
  input: Readable;
  output: Writable;
  /** Absent for a server that someone else runs, which must be left running. */
  pid?: number;
  /** Resolves, with the cause, once nothing of it is left. */
  ended: Promise<string>;
  end(): void;
}

const KEPT_ERROR_CHARACTERS = 200;
const LAST_WORDS_MS = 200;
/** By its bare name, Windows would look for it in the project first. */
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
    // Version managers, and on Windows any script, take programs from the folder in which they start.
    cwd: trusted ? root : scratch,
    env: { ...env, TMPDIR: scratch, TEMP: scratch, TMP: scratch },
    detached: hasGroups,
    windowsHide: true,
  });
  const guard = child.pid && hasGroups ? startGuard(child.pid, scratch) : undefined;
  const end = () => {
    if (guard) guard.stdin?.end();
    else if (child.pid && child.exitCode === null)
      spawn(TASKKILL, ["/pid", `${child.pid}`, "/t", "/f"], { windowsHide: true, stdio: "ignore" }).on("error", () =>
        child.kill(),
      );
  };
  let lastWords = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    lastWords = (lastWords + text).slice(-KEPT_ERROR_CHARACTERS);
  });
  // A write to a dead server fails; its exit tells why.
  child.stdin.on("error", end);
  const guardEnded = guard && endOf(guard);
  // Without its guard nothing could end the server, so it goes at once and the next call starts another.
  guard?.on("exit", (_, signal) => {
    if (signal && child.pid && child.exitCode === null && child.signalCode === null)
      process.kill(-child.pid, "SIGKILL");
  });
  const closed = new Promise((resolve) => child.on("close", resolve));
  const ended = endOf(child).then(async (cause) => {
    end();
    await Promise.all([guardEnded, Promise.race([closed, sleep(LAST_WORDS_MS)])]);
    // Windows keeps a folder while a process that is ending still stands in it.
    await Promise.allSettled([rm(scratch, { recursive: true, force: true, maxRetries: 3 })]);
    return [cause, child.signalCode ? "" : clip(oneLine(lastWords), KEPT_ERROR_CHARACTERS)].filter(Boolean).join(": ");
  });
  for (const part of [child, ...child.stdio, guard, guard?.stdin]) {
    if (part && "unref" in part && typeof part.unref === "function") part.unref();
  }
  return {
    input: child.stdout,
    output: child.stdin,
    pid: child.pid,
    ended,
    end() {
      child.ref();
      guard?.ref();
      end();
    },
  };
}

/** Some servers keep nothing unless the folder is there. One that cannot do without it says so itself. */
function makeCacheFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    if (!systemCodeOf(error)) throw error;
  }
}

/**
 * A shell that ends the server's whole process group when its own input closes. That happens when the host asks,
 * and also when the host is killed and can do nothing. Windows ends a process's children by itself.
 */
function startGuard(group: number, scratch: string): ChildProcess {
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
