import type { Call } from "../engine/call.js";
import { SightlineError } from "../model/errors.js";
import { timeoutSignal } from "../model/timeout.js";
import { listFiles } from "../search/ripgrep.js";

const SUGGESTED = 3;
/** Limits the search, which only improves an error message. */
const SEARCH_MS = 3_000;

/** Stack traces often give only the end of a path. If that is why a call failed, suggests the full paths. */
export async function withPathSuggestions(error: unknown, { path }: { path?: unknown }, call: Call): Promise<unknown> {
  if (!(error instanceof SightlineError) || error.problem !== `${path} does not exist`) return error;
  const signal = AbortSignal.any([call.signal, timeoutSignal(SEARCH_MS)]);
  try {
    const { files } = await listFiles(call.engine.workspace, { accept: (file) => file.endsWith(`/${path}`), signal });
    const more = files.length > SUGGESTED ? `, or one of ${files.length - SUGGESTED} more` : "";
    const fix = `Did you mean ${files.slice(0, SUGGESTED).join(" or ")}${more}?`;
    return files.length > 0 ? new SightlineError(error.code, error.problem, fix) : error;
  } catch (failure) {
    if (signal.aborted) return error;
    throw failure;
  }
}
