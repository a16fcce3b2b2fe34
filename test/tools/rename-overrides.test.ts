import { expect, test } from "vitest";
import { testWith } from "../support/programs.js";
import { project } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";

const FILES = {
  "base.py": "class Job:\n    def run(self):\n        pass\n\ndef start(job: Job):\n    job.run()\n",
  "mail.py": "from base import Job\n\nclass Mail(Job):\n    def run(self):\n        pass\n\nMail().run()\n",
  "loud.py": "from mail import Mail\n\nclass Loud(Mail):\n    def run(self):\n        super().run()\n",
  "sweep.py": "from base import Job\n\nclass Sweep(Job):\n    def run(self):\n        pass\n",
  "other.py": "class Horse:\n    def run(self):\n        pass\n",
};

testWith("pyright-langserver")("a rename takes a method's overrides and their callers along", async () => {
  const workspace = project(FILES);
  for (const symbol of ["Job.run", "Loud.run"]) {
    const answer = await workspace.json("lsp_navigation", { operation: "renamePreview", symbol, newName: "go" });
    expect(answer).toMatchObject({ status: "complete", left: [] });
    expect(answer.changes.map(({ path, edits }) => `${path} ${edits}`)).toEqual([
      "base.py 2",
      "loud.py 2",
      "mail.py 2",
      "sweep.py 1",
    ]);
    expect(answer.notes).toEqual(["it also leaves 1 match that the server resolves to other symbols"]);
  }
});

test("a rename says that it leaves a method that fulfils an interface by shape", async () => {
  useQuickServer();
  const workspace = project({
    "a.ts": "export interface Runs {\n  run(): void;\n}\n",
    "b.ts": "export class Horse {\n  run() {}\n}\n",
  });
  const args = { operation: "renamePreview", symbol: "Runs.run", newName: "go" };
  expect(await workspace.json("lsp_navigation", args)).toMatchObject({
    status: "partial",
    left: [{ path: "b.ts", line: 2 }],
  });
});
