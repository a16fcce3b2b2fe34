import { createHash } from "node:crypto";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { Lines } from "../model/lines.js";

export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** One version of a file. Its text has no BOM and ends its lines in LF, however it was saved. */
export class SourceFile {
  readonly text: string;
  #hash?: string;
  #lines?: Lines;

  constructor(
    /** As results show it: relative to the root, with forward slashes. */
    readonly path: string,
    readonly absolute: string,
    text: string,
  ) {
    // ripgrep and hosts' read tools do not treat a stray CR as a line end, and our line numbers must match theirs.
    this.text = text.replace(text.includes("\n") ? /\r\n/g : /\r/g, "\n");
  }

  get hash(): string {
    this.#hash ??= createHash("sha1").update(this.text).digest("hex");
    return this.#hash;
  }

  get lines(): Lines {
    this.#lines ??= new Lines(this.text);
    return this.#lines;
  }
}
