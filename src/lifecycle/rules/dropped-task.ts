import { droppedUnder } from "../frameworks/must-keep.js";
import type { Rule } from "../rule.js";

export const droppedTask: Rule = {
  id: "dropped-task",
  severity: "warning",
  summary: "Nothing holds an asyncio task.",
  explanation: `The event loop holds a task only weakly, so it can be collected before it finishes. \`add_done_callback\` does not
change that. It is \`info\` where an unread local holds the task while its function awaits.`,
  example: {
    extension: "py",
    bad: "import asyncio\n\nasync def start():\n    asyncio.create_task(poll())",
    good: "import asyncio\n\nasync def start(self):\n    self.poller = asyncio.create_task(poll())",
  },
  check: (files) => droppedUnder("dropped-task", files),
};
