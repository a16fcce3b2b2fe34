// Finds the daemon of a workspace, or starts it.
import { systemCodeOf } from "../../model/errors.js";
import { fs, path } from "../../workspace/builtins.js";
import { cacheFolder, configFolder } from "../../workspace/folders.js";
import { Connection } from "./connection.js";
import { daemonKey, daemonScript } from "./identity.js";
import { hasRoomForDaemon, readRecord, recordFile, recordsFolder, removeRecord } from "./records.js";

/** No start takes longer, so an older lock was left by a process that was killed. */
const START_MS = 10_000;
const POLL_MS = 20;

/** Undefined where no daemon can be had, as with a read-only cache or a sandbox that forbids sockets. */
export async function connectToDaemon(roots: readonly string[]): Promise<Connection | undefined> {
  try {
    return await connectOrStart(recordFile(daemonKey(roots)), roots);
  } catch (error) {
    if (systemCodeOf(error)) return undefined;
    throw error;
  }
}

async function connectOrStart(file: string, roots: readonly string[]): Promise<Connection | undefined> {
  const lock = `${file}.lock`;
  for (let hasStarted = false; ; ) {
    const record = readRecord(file);
    const connection = record ? await Connection.open(record) : "gone";
    if (typeof connection !== "string") return connection;
    if (connection === "silent" || hasStarted) return undefined;
    if (!takeLock(lock)) {
      await new Promise((resume) => setTimeout(resume, POLL_MS));
      continue;
    }
    try {
      // Another caller may have started one since the record was read.
      if (readRecord(file)?.token !== record?.token) continue;
      if (record) removeRecord(file, record);
      if (!hasRoomForDaemon()) return undefined;
      await start(file, roots);
      hasStarted = true;
    } finally {
      fs.rmSync(lock, { force: true });
    }
  }
}

function takeLock(lock: string): boolean {
  fs.mkdirSync(recordsFolder(), { recursive: true, mode: 0o700 });
  try {
    fs.writeFileSync(lock, "", { flag: "wx" });
    return true;
  } catch (error) {
    if (systemCodeOf(error) !== "EEXIST") throw error;
    const madeAt = fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs;
    if (madeAt !== undefined && Math.abs(Date.now() - madeAt) > START_MS) fs.rmSync(lock, { force: true });
    return false;
  }
}

/** Resolves once the daemon has written its record, or has failed to. */
async function start(file: string, roots: readonly string[]): Promise<void> {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const daemon = spawn(process.execPath, [daemonScript(), file, ...roots], {
    // The daemon must not keep the caller's folder busy, nor its pipes open, or their reader would never finish.
    cwd: path.parse(process.execPath).root,
    stdio: ["ignore", "pipe", "ignore"],
    env: { ...process.env, SIGHTLINE_CACHE_DIR: cacheFolder(), SIGHTLINE_CONFIG_DIR: configFolder() },
    detached: true,
    windowsHide: true,
  });
  await new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, START_MS).unref();
    const done = () => {
      clearTimeout(timer);
      resolve();
    };
    daemon.once("error", done).stdout.once("data", done).once("close", done);
  });
  daemon.stdout.destroy();
  daemon.unref();
}
