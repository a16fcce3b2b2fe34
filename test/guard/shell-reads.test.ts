import { execSync } from "node:child_process";
import { expect, test } from "vitest";
import { recordShellReads } from "../../src/guard/ledger/shell-reads.js";
import { agentIn } from "../support/gates.js";

const TEXT = Array.from({ length: 30 }, (_, index) => `line ${index + 1};\n`).join("");

/** The ranges of `sub/a b.txt` that a command earns, when the host passes its real output through `cut`. */
function earned(command, cut = (output) => ({ output })) {
  const { ledger, workspace, absolute } = agentIn({ "sub/a b.txt": TEXT, "other.txt": "other\n" });
  const spelled = command.replaceAll("FILE", "'sub/a b.txt'");
  const output = execSync(spelled, { cwd: workspace.root, encoding: "utf8" });
  recordShellReads(ledger, { command: spelled, cwd: workspace.root, ...cut(output) });
  const passages = ledger.about(absolute("sub/a b.txt"));
  return passages.map(({ line, lines }) => `${line}-${line + lines.length - 1}`).join(" ");
}

test.each([
  ["cat FILE", "1-30"],
  ["cat -n other.txt FILE 2>/dev/null", "1-30"],
  ["sed -n '3,5p' FILE", "3-5"],
  ["sed -n '3p;8,+1p;29,$p' FILE 2>&1", "3-3 8-9 29-30"],
  ["sed -n -e 1,2p -e 5,6p FILE", "1-2 5-6"],
  ["sed -n '/^line 12/,/line 14;$/p' FILE", "12-14"],
  ["awk 'NR>=4 && NR<=6' FILE", "4-6"],
  ["head FILE", "1-10"],
  ["head -n 3 FILE; echo ---\ntail -2 < FILE", "1-3 29-30"],
  ["tail -n +20 FILE | head -n 2", "20-21"],
  ["nl -ba FILE | sed -n 7,9p", "7-9"],
  ["cd sub && head -1 a\\ b.txt # the first", "1-1"],
  ["head -2 FILE; grep 25 FILE", "1-2"],
])("%s earns %s", (command, ranges) => {
  expect(earned(command)).toBe(ranges);
});

test.each([
  "grep line FILE",
  "cat FILE | grep line",
  "sed -n '/line/p' FILE",
  "cat FILE | wc -l",
  "cat FILE > copy.txt",
  "sed -i 's/x/y/' FILE",
  "true || cat FILE",
  "echo cat FILE",
  "cat <<EOF\ncat FILE\nEOF",
])("%s earns nothing", (command) => {
  expect(earned(command)).toBe("");
});

test("what the host cut from the output earns nothing", () => {
  const without = (first, last) => (output) => ({
    output: output
      .split("\n")
      .toSpliced(first - 1, last - first + 1, "[cut]")
      .join("\n"),
  });
  expect(earned("cat FILE", without(1, 20))).toBe("21-30");
  expect(earned("cat FILE", without(6, 25))).toBe("1-5 26-30");
});

test("where the hook sees only the start of the output, the rest counts up to the host's limit", () => {
  const start = (deliveredAtMost) => (output) => ({ output: output.slice(0, 60), deliveredAtMost });
  expect(earned("cat FILE", start(1000))).toBe("1-30");
  expect(earned("cat FILE", start(TEXT.indexOf("line 21")))).toBe("1-20");
});
