// A pi extension for gate-cost.js, loaded after the gates. It prints how long each edit waited, and how long it took.
export default function editClock(pi) {
  let [start, waited] = [0, 0];
  const elapsed = () => Math.round(performance.now() - start);
  pi.on("tool_execution_start", () => {
    start = performance.now();
  });
  pi.on("tool_call", () => {
    waited = elapsed();
  });
  pi.on("tool_execution_end", ({ toolName, isError }) => {
    if (toolName === "edit" && !isError) process.stderr.write(`edit ${waited} ${elapsed()}\n`);
  });
}
