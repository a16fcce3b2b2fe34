// Facts on disk, by content, so that every process, worktree and branch parses a version of a file once.
import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import type { Language } from "../languages/language.js";
import { remember } from "../model/collections.js";
import { unlessRefused } from "../model/errors.js";
import { cacheFolder } from "../workspace/folders.js";
import { packageJson } from "../workspace/package.js";
import type { JobName } from "./jobs.js";
import { workerScript } from "./parser-thread.js";

const WEEK_MS = 7 * 24 * 3_600_000;
const FASTEST = { params: { [constants.BROTLI_PARAM_QUALITY]: constants.BROTLI_MIN_QUALITY } };
/** What the parser threads read for all languages. */
const SHARED_TABLES = ["events.json", "token-types.json"];
const CIPHER = "aes-256-gcm";
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

/** Where the output of one job on one text is kept. */
export interface Slot {
  name: string;
  key: Buffer;
}

/**
 * Each entry is encrypted with a key made from its file's text. So it says nothing of code that was deleted or denied
 * since, and damage shows. Entries lie in a folder for the week of their last use, and older weeks are removed.
 * Without a cache that can be read and written, files are simply parsed again.
 */
export class FactStore {
  private readonly folder = path.join(cacheFolder(), "facts");
  private readonly recipes = new Map<Language, string>();
  /** Read now, or threads that outlive an upgrade would store their facts under the new build's name. */
  private readonly build = statSync(workerScript());

  slotOf(job: JobName, language: Language, text: string): Slot {
    const recipe = remember(this.recipes, language, () => recipeOf(language, this.build));
    const key = createHash("sha256").update(`${job} ${recipe}`).update(text).digest();
    return { key, name: createHash("sha256").update(key).digest("hex").slice(0, 32) };
  }

  read({ name, key }: Slot): Buffer | undefined {
    const [current, previous] = [path.join(this.week(0), name), path.join(this.week(-1), name)];
    const found = [current, previous].find((file) => unlessRefused(() => statSync(file, { throwIfNoEntry: false })));
    const sealed = found && unlessRefused(() => readFileSync(found));
    if (found === previous) this.inCurrentWeek(() => renameSync(previous, current));
    return sealed ? unseal(sealed, key) : undefined;
  }

  write({ name, key }: Slot, facts: Uint8Array): void {
    this.inCurrentWeek(() => writeFileSync(path.join(this.week(0), name), seal(facts, key)));
  }

  private week(offset: number): string {
    return path.join(this.folder, String(Math.floor(Date.now() / WEEK_MS) + offset));
  }

  private inCurrentWeek(change: () => void): void {
    unlessRefused(() => {
      const isNew = mkdirSync(this.week(0), { recursive: true, mode: 0o700 }) !== undefined;
      change();
      const others = isNew ? readdirSync(this.folder).map((name) => path.join(this.folder, name)) : [];
      for (const old of others.filter((each) => each !== this.week(0) && each !== this.week(-1))) {
        rmSync(old, { recursive: true, force: true });
      }
    });
  }
}

/** Differs for another build of the parser, another grammar, and other queries or models. */
function recipeOf(language: Language, { size, ctimeMs }: Stats): string {
  const tables = SHARED_TABLES.map((name) => packageJson("grammars", name));
  return createHash("sha1")
    .update(JSON.stringify([size, ctimeMs, process.versions.v8, language, tables]))
    .digest("hex");
}

function seal(plain: Uint8Array, key: Buffer): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  return Buffer.concat([nonce, cipher.update(brotliCompressSync(plain, FASTEST)), cipher.final(), cipher.getAuthTag()]);
}

/** Undefined for an entry that is damaged, or that another process is still writing. */
function unseal(sealed: Buffer, key: Buffer): Buffer | undefined {
  try {
    const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    const plain = decipher.setAuthTag(sealed.subarray(-TAG_BYTES)).update(sealed.subarray(NONCE_BYTES, -TAG_BYTES));
    decipher.final();
    return brotliDecompressSync(plain);
  } catch {
    return undefined;
  }
}
