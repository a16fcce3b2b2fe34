/**
 * Replaces `AbortSignal.timeout`. Inside `AbortSignal.any`, Node 20 holds that signal only weakly, so it can be
 * garbage-collected before it fires.
 */
export function timeoutSignal(ms: number): AbortSignal {
  const stop = new AbortController();
  setTimeout(() => stop.abort(new DOMException(`${ms} ms have passed`, "TimeoutError")), ms).unref();
  return stop.signal;
}
