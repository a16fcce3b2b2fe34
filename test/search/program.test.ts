import { expect, test } from "vitest";
import { inBatches, runProgram } from "../../src/search/program.js";

const node = (script, run = {}) =>
  runProgram(process.execPath, ["-e", script], { cwd: ".", onRecord() {}, onErrorLine() {}, ...run });
const PRINT_PID_AND_WAIT = "console.log(process.pid); setInterval(() => {}, 1000)";

test("passes input in, and gives whole records and the exit code", async () => {
  const lines = ["é".repeat(200_000), "", "last"];
  const seen = [];
  const code = await node("process.stdin.pipe(process.stdout); console.error('oh'); process.exitCode = 3", {
    input: lines.join("\n"),
    onRecord: (record) => seen.push(record.toString()),
    onErrorLine: (line) => expect(line).toBe("oh"),
  });
  expect({ code, seen }).toEqual({ code: 3, seen: lines });
});

test.each(["cancelled", "thrown"])("a run that is %s out of leaves no process", async (how) => {
  const stop = new AbortController();
  let pid = 0;
  const onRecord = (record) => {
    pid = Number(record.toString());
    if (how === "thrown") throw new Error(how);
    stop.abort(new Error(how));
  };
  await expect(node(PRINT_PID_AND_WAIT, { signal: stop.signal, onRecord })).rejects.toThrow(how);
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("a program that is missing or is killed says so", async () => {
  const run = { cwd: ".", onRecord() {}, onErrorLine() {} };
  await expect(runProgram("/absent/program", [], run)).rejects.toThrow("program did not start");
  await expect(node("process.kill(process.pid, 'SIGKILL')")).rejects.toThrow("was ended by SIGKILL");
});

test("batches keep every argument, in order", () => {
  const args = Array.from({ length: 5_000 }, (_, at) => `src/file-${at}.ts`);
  const batches = [...inBatches(args)];
  expect(batches.flat()).toEqual(args);
  expect(Math.max(...batches.map((batch) => batch.join(" ").length))).toBeLessThan(32_767);
});
