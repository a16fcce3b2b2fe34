// The text that a call asks about: a file, its unsaved text, or inline code.
import type { Call } from "../../engine/call.js";
import { extensionFor, type ServerDescription } from "../../lsp/catalog.js";
import { SightlineError } from "../../model/errors.js";
import type { SourceFile } from "../../workspace/source-file.js";
import type { Answer } from "../tool.js";
import { type Arguments, badCall } from "./request.js";

/** Inline code gets a path in the root, so that its imports resolve. No file is written there. */
const INLINE_NAME = "sightline_inline_source";

export function fileOf({ snapshot, engine }: Call, { path, source, language }: Arguments): SourceFile | undefined {
  if (source === undefined) return path === undefined ? undefined : snapshot.read(path);
  if (Buffer.byteLength(source) > engine.workspace.settings.limits.fileBytes) {
    throw new SightlineError("too-large", "source is over the size of a source file", "Raise limits.fileBytes.");
  }
  if (path !== undefined) return snapshot.overlay(path, source);
  if (language === undefined) throw badCall("source has no language", "Give language, such as typescript, or a path.");
  return snapshot.overlay(INLINE_NAME + extensionOf(engine.servers.catalog, language), source);
}

export function extensionOf(catalog: readonly ServerDescription[], language: string): string {
  const ending = extensionFor(catalog, language);
  if (ending) return ending;
  throw badCall(`No language server is set up for ${language}`, "Give a language's name or file ending, such as py.");
}

/** Removes that made-up path from an answer or an error. */
export async function aboutInlineCode(answering: Promise<Answer>): Promise<Answer> {
  try {
    const { result, render } = await answering;
    return { result: JSON.parse(JSON.stringify(result), withoutInlineFile), render: () => withInlineName(render()) };
  } catch (error) {
    if (!(error instanceof SightlineError)) throw error;
    throw new SightlineError(error.code, withInlineName(error.problem), withInlineName(error.mend));
  }
}

/** Inline code is shown as `<source>`. */
function withInlineName(text: string): string {
  return text.replace(new RegExp(`(?:/[^\\s"':]*)?${INLINE_NAME}(?:\\.\\w+)?`, "g"), "<source>");
}

/** Inline code has no file, so it has no read handles. */
function withoutInlineFile(key: string, value: unknown): unknown {
  if (typeof value === "string") return withInlineName(value);
  const isHandle = key.startsWith("read") && value instanceof Object && "path" in value && value.path === "<source>";
  return isHandle ? undefined : value;
}
